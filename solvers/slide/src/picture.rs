//! Boards and solutions, drawn as text.

use solverd_text::draw;

use crate::notation::Notation;
use crate::{Board, Move};

pub const BLANK: &str = "·";

/// What a picture that wasn't asked for by `show` may take.
const MOST_STEPS: usize = 80;
const MOST_CELLS: usize = 3000;
const LONGEST_SIDE: usize = 20;

fn panel(caption: &str, board: &Board) -> String {
    let name = |&tile: &u16| if tile == 0 { BLANK.into() } else { tile.to_string() };
    let frame =
        draw::framed(&board.tiles().iter().map(name).collect::<Vec<_>>(), board.shape().cols);
    if caption.is_empty() { frame } else { format!("{caption}\n{frame}") }
}

/// A panel for the board, and one for each legal move.
pub fn steps(
    mut board: Board,
    moves: Vec<Move>,
    notation: Notation,
) -> impl Iterator<Item = String> {
    let first = panel(if moves.is_empty() { "" } else { "start" }, &board);
    let later = moves.into_iter().zip(1_usize..).map(move |(step, count)| {
        let caption = format!("{count}: {}", notation.spell(&board, &[step]).text());
        board.slide(step);
        panel(&caption, &board)
    });
    [first].into_iter().chain(later)
}

/// Boards of one shape with their captions, if they fit a terminal.
pub fn glance(boards: &[(&str, &Board)]) -> String {
    let shape = boards[0].1.shape();
    if shape.rows.max(shape.cols) > LONGEST_SIDE {
        return format!("A {shape} board; `slide show` draws it.\n");
    }
    draw::side_by_side(
        &boards.iter().map(|(caption, board)| panel(caption, board)).collect::<Vec<_>>(),
    )
}

/// Every step if they are few, and otherwise the start.
pub fn solution(board: &Board, moves: &[Move], notation: Notation) -> String {
    if moves.len() > MOST_STEPS || (moves.len() + 1) * board.tiles().len() > MOST_CELLS {
        return glance(&[("start", board)]) + "With moves=, `slide show` draws every step.\n";
    }
    draw::side_by_side(&steps(board.clone(), moves.to_vec(), notation).collect::<Vec<_>>())
}

//! The commands for people who make or play puzzles: `hint`, `random` and `show`.

use std::sync::Arc;

use solverd_api::{
    Action, Call, Command, Effect, Field, Kind, Outcome, Param, Result, Status, Type, options,
};

use super::{GRID, SOLUTION, Sudoku, UNIQUE, grid, solution, weights, write_unsolvable};
use crate::generate::CLUES;
use crate::{Difficulty, Puzzle, Technique, Weights, draw, random_puzzle, solve};

const CLUE_COUNT: Param = Param::option(
    "clues",
    Kind::Int(*CLUES.start() as u64, *CLUES.end() as u64),
    "the number of givens; if not given, none can be spared",
);
const DIFFICULTY: Param = Param::option(
    "difficulty",
    Kind::Choice(&Difficulty::NAMES),
    "easy needs singles; medium locked candidates, pairs or triples; hard more",
);
const FORMAT: Param =
    Param::option("format", Kind::Choice(&["text", "svg"]), "the kind of picture").default("text");
const RINGS: Param = Param::option("rings", Kind::Bool, "in SVG, shade the target's rings");
const SHADES: Param = super::WEIGHTS.help("in SVG, shade the cells by these 81 weights");

pub const HINT: Action<Sudoku> = Action {
    command: Command::new("hint", Effect::Pure, "a cell that a person can deduce next, and how")
        .params(&[GRID])
        .fields(&[
            Field::new("row", Type::Int, "the cell's row, from 1"),
            Field::new("col", Type::Int, "the cell's column, from 1"),
            Field::new("digit", Type::Int, "its digit"),
            Field::new("technique", Type::Text, "the hardest technique in the reason, if any applies"),
            Field::new("forced", Type::Bool, "whether every solution has that digit there"),
            UNIQUE,
            Field::new("status", Type::Text, "solved or unsolvable, if there is no cell to give"),
            Field::new("reason", Type::Text, "the deduction, or why there is none"),
        ])
        .examples(&[
            "sudoku hint 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79",
        ]),
    start: hint,
};

pub const RANDOM: Action<Sudoku> = Action {
    command: Command::new("random", Effect::Random, "a puzzle with one solution")
        .params(&[CLUE_COUNT, DIFFICULTY, options::SEED])
        .fields(&[
            Field::new("grid", Type::Text, "81 cells, with . for an empty one"),
            Field::new("clues", Type::Int, "the number of givens"),
            Field::new("difficulty", Type::Text, "easy, medium or hard"),
            Field::new("technique", Type::Text, "the hardest technique that it needs"),
            Field::SEED,
        ])
        .examples(&["sudoku random", "sudoku random clues=30 difficulty=medium seed=1"]),
    start: random,
};

pub const SHOW: Action<Sudoku> = Action {
    command: Command::new("show", Effect::Pure, "a picture of a grid")
        .params(&[GRID, SOLUTION, FORMAT, RINGS, SHADES])
        .prints()
        .examples(&[
            "sudoku show 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79",
        ]),
    start: show,
};

fn hint(_: &Arc<Sudoku>, call: &mut Call<'_>) -> Result<Outcome> {
    let puzzle = grid(call)?;
    let Some(solved) = solve(&puzzle, call.budget)? else {
        write_unsolvable(&mut call.reply.ok(), &puzzle);
        return Ok(Outcome::Done);
    };
    let Some(hint) = crate::hint(&puzzle, &solved, call.budget)? else {
        call.reply.ok().status(Status::Solved).field("reason", "the grid is already full");
        return Ok(Outcome::Done);
    };
    if call.draws() {
        let mut next = puzzle;
        next.0[hint.cell.0] = hint.digit;
        call.reply.text(&draw::before_and_after(&puzzle, &next));
    }
    call.reply
        .ok()
        .field("row", hint.cell.row() + 1)
        .field("col", hint.cell.column() + 1)
        .field("digit", hint.digit)
        .optional("technique", hint.technique.map(Technique::name))
        .field("forced", hint.forced)
        .field("unique", solved.unique)
        .field("reason", hint.reason);
    Ok(Outcome::Done)
}

fn random(_: &Arc<Sudoku>, call: &mut Call<'_>) -> Result<Outcome> {
    let (seed, mut rng) = call.rng();
    let difficulty =
        Difficulty::ALL.into_iter().find(|d| call.args.get(&DIFFICULTY) == Some(d.name()));
    let Puzzle { grid, technique } =
        random_puzzle(&mut rng, call.args.get(&CLUE_COUNT), difficulty, call.budget)?;
    if call.draws() {
        call.reply.text(&draw::text(&grid));
    }
    call.reply
        .ok()
        .field("grid", &grid)
        .field("clues", grid.clues())
        .field("difficulty", technique.difficulty().name())
        .field("technique", technique.name())
        .field("seed", seed);
    Ok(Outcome::Done)
}

fn show(_: &Arc<Sudoku>, call: &mut Call<'_>) -> Result<Outcome> {
    let (puzzle, filled) = (grid(call)?, solution(call)?);
    let shades = weights(call)?.or((call.args.get(&RINGS) == Some(true)).then_some(Weights::RINGS));
    call.reply.text(&match (call.args.need(&FORMAT)?, filled) {
        ("svg", _) => draw::svg(&puzzle, &filled.unwrap_or(puzzle), shades.as_ref()),
        (_, Some(filled)) => draw::before_and_after(&puzzle, &filled),
        (_, None) => draw::text(&puzzle),
    });
    call.reply.ok();
    Ok(Outcome::Done)
}

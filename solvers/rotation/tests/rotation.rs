use std::sync::LazyLock;

use solverd_api::{Budget, Rng};
use solverd_explain::Effort;
use solverd_rotation::{Board, Move, Perimeter, Table, textbook};

static TABLE: LazyLock<Table> = LazyLock::new(|| Table::build(&Budget::unlimited()).unwrap());

fn by_textbook(board: &Board) -> (Vec<Move>, u64) {
    let budget = Budget::unlimited();
    let mut effort = Effort::new(&budget);
    (textbook::idastar(board, &mut effort).unwrap().unwrap(), effort.expanded)
}

#[test]
fn the_table_has_the_known_counts_by_depth() {
    let known =
        [1, 8, 44, 208, 876, 3220, 10498, 30236, 73982, 146466, 208170, 178588, 72941, 10045, 188];
    assert_eq!(TABLE.depth_counts(), known);
}

#[test]
fn every_answer_fills_the_centre_with_its_digit() {
    let mut rng = Rng::with_seed(1);
    for board in (0..20_000).map(|_| Board::random(&mut rng)) {
        let solution = TABLE.solve(&board);
        assert_eq!(board.after(solution.moves()).centre_digit(), Some(solution.digit()));
    }
}

#[test]
fn a_search_to_the_perimeter_gives_the_tables_answer() {
    let (mut rng, perimeter) = (Rng::with_seed(5), Perimeter::build());
    for moves in (0..30).cycle().take(1500) {
        let board =
            if moves < 15 { Board::scrambled(&mut rng, moves) } else { Board::random(&mut rng) };
        assert_eq!(
            perimeter.solve(&board, &Budget::unlimited()),
            Ok(TABLE.solve(&board)),
            "{board}"
        );
    }
}

#[test]
fn agrees_with_the_textbook_also_where_digits_tie() {
    let (mut rng, mut ties_won_by_a_higher_digit) = (Rng::with_seed(2), 0);
    while ties_won_by_a_higher_digit < 20 {
        let board = Board::random(&mut rng);
        let solution = TABLE.solve(&board);
        if solution.length() <= 8 {
            assert_eq!(solution.moves().collect::<Vec<_>>(), by_textbook(&board).0, "{board}");
            let rests = Move::ALL.map(|step| TABLE.solve(&board.moved(step)));
            let mut ties = rests.iter().filter(|rest| rest.length() < solution.length());
            ties_won_by_a_higher_digit += u32::from(ties.any(|tie| tie.digit() < solution.digit()));
        }
    }
}

#[test]
fn the_textbook_search_expands_a_fixed_number_of_nodes() {
    let (moves, expanded) = by_textbook(&"123123123123123123123123".parse().unwrap());
    assert_eq!((moves.len(), expanded), (9, 4979));
}

#[test]
fn each_move_has_an_undo() {
    let board = Board::random(&mut Rng::with_seed(3));
    for step in Move::ALL {
        assert_ne!(board.moved(step), board);
        assert_eq!(board.after([step, step.undo()]), board);
    }
}

#[test]
fn any_separators_give_the_same_board_and_no_damage_panics() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..2000 {
        let board = Board::random(&mut rng);
        let gaps = ["", " ", ", ", "\r\n", "/", "],[", "\t", " │ ", "\u{a0}", ";"];
        let spelled = |digit: u8| format!("{digit}{}", gaps[rng.usize(..gaps.len())]);
        let text = board.digits().map(spelled).concat();
        assert_eq!(text.parse(), Ok(board), "{text}");
        let mut damaged: Vec<char> = text.chars().collect();
        damaged.insert(rng.usize(..=damaged.len()), rng.choice(['0', '2', '4', 'x', 'é']).unwrap());
        assert!(String::from_iter(damaged).parse::<Board>().is_err());
    }
}

//! Seeded property tests of the library.

mod exact;
mod parts;
mod read;

use solverd_api::Budget;
use solverd_booksort::{Move, Shelf, Solution, solve};

fn assert_valid(shelf: &Shelf, solution: &Solution) {
    let mut ranks = shelf.ranks().to_vec();
    solution.moves.iter().for_each(|step| step.apply(&mut ranks));
    if shelf.is_circular() {
        let first = ranks.iter().position(|&rank| rank == 0).unwrap();
        ranks.rotate_left(first);
    }
    assert!(ranks.is_sorted(), "{shelf:?}");
    let length = solution.moves.len();
    assert!(solution.bound <= length && 2 * length <= 3 * solution.bound, "{shelf:?}");
}

fn distance(shelf: &Shelf) -> usize {
    let solution = solve(shelf, &Budget::unlimited()).unwrap();
    assert_valid(shelf, &solution);
    assert!(solution.is_optimal());
    solution.bound
}

fn all_moves(books: usize) -> impl Iterator<Item = Move> {
    let from = move |least| least..=books + 1;
    from(1).flat_map(move |i| {
        from(i + 1).flat_map(move |j| from(j + 1).map(move |k| Move { i, j, k }))
    })
}

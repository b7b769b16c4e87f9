//! Exact sorting by transpositions: the fewest swaps of neighbouring blocks that sort a shelf.
//!
//! ```
//! use solverd_api::Budget;
//! use solverd_booksort::{Shelf, solve};
//!
//! let mut shelf: Shelf = "1 3 4 6 2 5".parse()?;
//! let solution = solve(&shelf, &Budget::unlimited())?;
//! assert!(solution.is_optimal() && solution.moves.len() == 2);
//! solution.moves.iter().for_each(|&step| shelf.apply(step));
//! assert!(shelf.is_sorted());
//! # Ok::<(), solverd_api::Error>(())
//! ```

mod approximate;
mod bounds;
mod commands;
mod graph;
mod judge;
mod picture;
mod places;
mod plan;
mod read;
mod search;
mod shelf;
mod shift;
mod solve;
pub mod textbook;
mod vector;
mod zipper;

pub use bounds::{inversion_bound, odd_cycle_bound};
pub use commands::Booksort;
pub use read::Books;
pub use shelf::{Move, Shelf};
pub use solve::{Solution, distance_within, solve, solve_fast};

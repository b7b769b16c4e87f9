//! Zero-aware pattern databases, at one bit an entry.
//!
//! A pattern is a set of tiles. Its table knows how many moves of those tiles bring them home,
//! from each placing of them and each region that they can shut the blank in. Every move belongs
//! to one tile, so the distances of disjoint patterns add up to a lower bound.
//!
//! A move of a pattern's tile changes its distance by exactly one, and the distance's parity
//! follows from the tiles' cells. So its second bit is all that is stored: that says up or down.

mod build;
mod guide;
mod large;
mod layout;
mod order;
mod plan;
mod table;

pub use guide::{Guide, MOST_PATTERNS};
pub use large::{LARGE, Large, Policy};
pub use layout::Shift;
pub use order::rank;
pub use plan::{MOST_CELLS, Plan};
pub use table::{Part, Table};

//! The searches. Each takes a [`Puzzle`](crate::puzzle::Puzzle), and gives moves in its frame.

mod automaton;
pub mod beam;
pub mod descent;
mod expand;
mod frontier;
pub mod guided;
mod lure;
mod node;
pub mod peel;
pub mod plain;
pub mod strain;
mod tour;
mod trail;

pub use automaton::{Automaton, Step};
pub use node::Root;

use crate::Move;

/// What one round of IDA* came to.
pub struct Round {
    pub moves: Option<Vec<Move>>,
    /// How many boards it generated.
    pub nodes: u64,
}

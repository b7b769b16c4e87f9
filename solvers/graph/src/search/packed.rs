//! A tree's two arrays, in narrow numbers where those will do. Each tree that is cached takes
//! memory that was never used before, and that is a good part of its time.

use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use solverd_api::{Budget, Stop};

use crate::arrays::{STRIDE, bytes_of, filled_with, mapped};

#[derive(Debug)]
pub enum Costs {
    /// Each is one more, so that `CLOSED` is 0.
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl Costs {
    /// With `places`, each node's cost lies at its place among `costs`.
    pub fn new(costs: Vec<u64>, places: Option<&[u32]>, budget: &Budget) -> Result<Self, Stop> {
        let mut all_bits = 0;
        for piece in costs.chunks(STRIDE) {
            budget.check()?;
            all_bits = piece.iter().fold(all_bits, |bits, cost| bits | cost.wrapping_add(1));
        }
        let narrow = |cost: u64| cost.wrapping_add(1) as u32;
        let cost_at = |place: u32| costs[place as usize];
        Ok(match (u32::try_from(all_bits).is_ok(), places) {
            (true, Some(places)) => Self::Narrow(mapped(places, |at| narrow(cost_at(at)), budget)?),
            (true, None) => Self::Narrow(mapped(&costs, narrow, budget)?),
            (false, Some(places)) => Self::Wide(mapped(places, cost_at, budget)?),
            (false, None) => Self::Wide(costs),
        })
    }

    #[inline]
    pub fn get(&self, node: u32) -> u64 {
        match self {
            Self::Narrow(costs) => u64::from(costs[node as usize]).wrapping_sub(1),
            Self::Wide(costs) => costs[node as usize],
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Narrow(costs) => bytes_of(costs),
            Self::Wide(costs) => bytes_of(costs),
        }
    }
}

/// A number for each node, at first 0, that any thread may set.
#[derive(Debug)]
pub enum Notes {
    Narrow(Vec<AtomicU8>),
    Wide(Vec<AtomicU32>),
}

impl Notes {
    pub fn new(nodes: usize, largest: u32, budget: &Budget) -> Result<Self, Stop> {
        match u8::try_from(largest) {
            Ok(_) => filled_with(nodes, AtomicU8::default, budget).map(Self::Narrow),
            Err(_) => filled_with(nodes, AtomicU32::default, budget).map(Self::Wide),
        }
    }

    #[inline]
    pub fn get(&self, node: u32) -> u32 {
        match self {
            Self::Narrow(notes) => notes[node as usize].load(Relaxed).into(),
            Self::Wide(notes) => notes[node as usize].load(Relaxed),
        }
    }

    #[inline]
    pub fn set(&self, node: u32, note: u32) {
        match self {
            Self::Narrow(notes) => notes[node as usize].store(note as u8, Relaxed),
            Self::Wide(notes) => notes[node as usize].store(note, Relaxed),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Narrow(notes) => bytes_of(notes),
            Self::Wide(notes) => bytes_of(notes),
        }
    }
}

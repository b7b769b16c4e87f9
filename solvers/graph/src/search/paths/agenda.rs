//! The sets of paths that wait to be searched, each under a bound on its cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Fork;
use crate::arrays::bytes_of;

#[derive(Clone, Debug)]
pub enum Task {
    /// The paths that leave the tree at one of a leg's `spots`, of which `best` looks cheapest.
    Stretch { best: Fork, spots: Range<u32> },
    /// The paths that leave a fork by one of `exits`, other than the edge `taken`.
    Exits { fork: Fork, exits: Range<u32>, taken: u32 },
    /// The paths that leave a fork by one exit.
    Search { fork: Fork, exit: u32, allowance: u32 },
    /// A path, by the legs that are its own.
    Found { legs: Range<u32> },
}

/// A bound, and the place of its task, in one number that compares without branches. Among ties a
/// path that is found comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

impl Key {
    fn new(bound: u64, is_open: bool, place: u32) -> Self {
        Self(u128::from(bound) << 64 | u128::from(is_open) << 32 | u128::from(place))
    }

    fn bound_and_place(self) -> (u64, u32) {
        ((self.0 >> 64) as u64, self.0 as u32)
    }
}

#[derive(Default)]
pub struct Agenda {
    queue: BinaryHeap<Reverse<Key>>,
    tasks: Vec<Task>,
    free_tasks: Vec<u32>,
    /// No path that is still to come costs less.
    pub floor: u64,
}

impl Agenda {
    #[inline]
    pub fn push(&mut self, bound: u64, task: Task) {
        let is_open = !matches!(task, Task::Found { .. });
        let place = self.free_tasks.pop().unwrap_or(self.tasks.len() as u32);
        match self.tasks.get_mut(place as usize) {
            Some(slot) => *slot = task,
            None => self.tasks.push(task),
        }
        self.queue.push(Reverse(Key::new(bound.max(self.floor), is_open, place)));
    }

    /// The task with the least bound, which becomes the floor.
    #[inline]
    pub fn pop(&mut self) -> Option<Task> {
        let (bound, place) = self.queue.pop()?.0.bound_and_place();
        self.floor = bound;
        self.free_tasks.push(place);
        Some(self.tasks[place as usize].clone())
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.tasks) + bytes_of(self.queue.as_slice())
    }
}

//! What searches have proved about their exits.
//!
//! Paths that differ only far away run into the same dead ends, each by a search of its own. But a
//! search learns of the path only where that blocks it, at its walls. So its bound holds for every
//! path that covers those walls too, and has no more hops left.

use foldhash::HashMap;

use crate::arrays::bytes_of;

/// The newest ones stay.
const LESSONS_PER_EXIT: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// The least cost from the exit's end to the target; `CLOSED` if there is no way.
    pub rest: u64,
    pub hops: u32,
    /// With a smaller allowance, a search would learn no more.
    pub allowance: u32,
}

/// A lesson, and the spots of its walls.
type Kept = (Lesson, Box<[u32]>);

#[derive(Default)]
pub struct Lessons {
    by_exit: HashMap<u32, Vec<Kept>>,
    wall_bytes: usize,
}

impl Lessons {
    /// The one with the highest bound among those that hold.
    #[inline]
    pub fn recall(&self, exit: u32, hops: u32, is_blocked: impl Fn(u32) -> bool) -> Option<Lesson> {
        let holds = |(lesson, walls): &&Kept| {
            hops <= lesson.hops && walls.iter().all(|&wall| is_blocked(wall))
        };
        let lessons = self.by_exit.get(&exit)?.iter().filter(holds).map(|&(lesson, _)| lesson);
        lessons.max_by_key(|lesson| lesson.rest)
    }

    pub fn keep(&mut self, exit: u32, lesson: Lesson, walls: &[u32]) {
        let lessons = self.by_exit.entry(exit).or_default();
        if lessons.len() == LESSONS_PER_EXIT {
            self.wall_bytes -= bytes_of(&lessons.remove(0).1);
        }
        self.wall_bytes += bytes_of(walls);
        lessons.push((lesson, walls.into()));
    }

    pub fn bytes(&self) -> usize {
        let per_exit = (LESSONS_PER_EXIT + 1) * size_of::<Kept>();
        self.by_exit.capacity() * per_exit + self.wall_bytes
    }
}

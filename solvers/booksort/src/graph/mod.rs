//! The cycle graph, on which every search and bound works. The manual gives the arguments.
//!
//! A *point* is the gap before a book of the ring. It leads to the gap before the book that
//! belongs in it, so the points fall into cycles. A point that leads to itself is never worth
//! cutting, and is left out: the graph of a sorted shelf is empty.

mod cycles;
mod enclaves;
mod inversion;
mod parts;
mod walk;

pub use cycles::Cycles;
pub use enclaves::{DOOR, FEWEST_TO_REORDER, Strands};
pub use inversion::arf_invariant;
pub use parts::Parts;
pub use walk::Walk;

use crate::Shelf;
use crate::shift::{Cut, Shift, ascending, in_ring_order};

/// A move, as the names of the three points that it cuts. Unlike places, these mean the same
/// in a part of a graph as in the whole.
pub type Step = [u16; 3];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// For the point at each place, the place of the point that it leads to.
    pub next: Vec<u16>,
    /// For the point at each place, its place on the first shelf.
    pub names: Vec<u16>,
}

impl Graph {
    pub fn of(shelf: &Shelf) -> Self {
        let size = shelf.ring_size();
        let mut places = vec![0; size];
        shelf.ring().zip(0..).for_each(|(rank, place)| places[usize::from(rank)] = place);
        places.extend(places.first().copied());
        let before = shelf.ring().next_back().into_iter().chain(shelf.ring()).take(size);
        let next = before.map(|rank| places[usize::from(rank) + 1]).collect();
        let whole = Self { next, names: (0..size as u16).collect() };
        whole.only(&whole.places().filter(|&place| whole.next(place) != place).collect::<Vec<_>>())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.next.len()
    }

    pub fn is_empty(&self) -> bool {
        self.next.is_empty()
    }

    #[inline]
    pub fn places(&self) -> std::ops::Range<u16> {
        0..self.len() as u16
    }

    #[inline]
    pub fn next(&self, place: u16) -> u16 {
        self.next[usize::from(place)]
    }

    /// The places of the books in the order of the goal, from the one that belongs in the first gap.
    pub fn goal_order(&self) -> impl Iterator<Item = u16> {
        let after =
            |&place: &u16| Some(*self.next.get(usize::from(place) + 1).unwrap_or(&self.next[0]));
        std::iter::successors(self.next.first().copied(), after).take(self.len())
    }

    pub fn step(&self, cut: Cut) -> Step {
        cut.map(|place| self.names[usize::from(place)])
    }

    pub fn places_by_name(&self) -> Vec<Option<u16>> {
        let mut places =
            vec![None; self.names.iter().max().map_or(0, |&last| usize::from(last) + 1)];
        self.names
            .iter()
            .zip(0..)
            .for_each(|(&name, place)| places[usize::from(name)] = Some(place));
        places
    }

    /// The graph of the points at these places, in this order. They must be whole cycles.
    pub fn only(&self, places: &[u16]) -> Self {
        self.only_with(places, &mut vec![0; self.len()])
    }

    fn only_with(&self, places: &[u16], renumbered: &mut [u16]) -> Self {
        places.iter().zip(0..).for_each(|(&old, new)| renumbered[usize::from(old)] = new);
        Self {
            next: places.iter().map(|&old| renumbered[usize::from(self.next(old))]).collect(),
            names: places.iter().map(|&old| self.names[usize::from(old)]).collect(),
        }
    }

    /// The move that cuts here and at the next two points of the cycle, if it mends two of the
    /// gaps. Such a move is never wasteful.
    #[inline]
    pub fn double_mend(&self, place: u16) -> Option<Cut> {
        let second = self.next(place);
        let third = self.next(second);
        in_ring_order(place, second, third).then(|| ascending([place, second, third]))
    }

    pub fn after(&self, cut: Cut) -> Self {
        let mut after =
            Self { next: Vec::with_capacity(self.len()), names: Vec::with_capacity(self.len()) };
        self.write_after(cut, &mut after);
        after
    }

    /// As [`after`](Self::after), reusing the memory of `after`.
    pub fn write_after(&self, cut: Cut, after: &mut Self) {
        let targets = [cut[2], cut[0], cut[1]].map(|place| self.next(place));
        let mended = [0, 1, 2].map(|i| targets[i] == cut[i]);
        let [a, b, c] = cut.map(usize::from);
        after.next.clear();
        after.names.clear();
        after.next.extend_from_slice(&self.next[..a]);
        after.names.extend_from_slice(&self.names[..a]);
        for (i, start, end) in [(1, b, c), (0, a, b), (2, c, self.len())] {
            if !mended[i] {
                after.next.push(targets[i]);
            }
            after.next.extend_from_slice(&self.next[start + 1..end]);
            after.names.extend_from_slice(&self.names[start + usize::from(mended[i])..end]);
        }
        Shift::closing_up(cut, mended).apply(&mut after.next);
    }
}

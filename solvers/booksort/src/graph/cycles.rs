//! A graph's cycles, the bound that they give, and what a move wastes against it.

use std::ops::Range;

use super::Graph;
use crate::shift::{Cut, in_ring_order};

const UNSEEN: u16 = u16::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    start: u16,
    len: u16,
    /// Its lowest place and its highest.
    pub extent: (u16, u16),
}

impl Cycle {
    /// Where its points are in [`Cycles::order`].
    pub fn slots(self) -> Range<usize> {
        usize::from(self.start)..usize::from(self.start + self.len)
    }

    pub fn is_even(self) -> bool {
        self.len.is_multiple_of(2)
    }
}

pub struct Cycles {
    /// The places, cycle after cycle, each cycle in the order in which its points lead on.
    pub order: Vec<u16>,
    /// By their lowest places.
    pub all: Vec<Cycle>,
    /// For each place, its cycle's number and its slot in `order`.
    homes: Vec<(u16, u16)>,
    even: usize,
    /// The lowest place and the highest of all the even cycles.
    even_extent: (u16, u16),
}

impl Cycles {
    pub fn of(graph: &Graph) -> Self {
        let mut homes = vec![(UNSEEN, 0); graph.len()];
        let (mut order, mut all) =
            (Vec::with_capacity(graph.len()), Vec::with_capacity(graph.len() / 2));
        for lowest in graph.places() {
            let (start, mut place, mut highest) = (order.len() as u16, lowest, lowest);
            if homes[usize::from(lowest)].0 != UNSEEN {
                continue;
            }
            loop {
                homes[usize::from(place)] = (all.len() as u16, order.len() as u16);
                order.push(place);
                highest = highest.max(place);
                place = graph.next(place);
                if place == lowest {
                    break;
                }
            }
            all.push(Cycle { start, len: order.len() as u16 - start, extent: (lowest, highest) });
        }
        let (mut even, mut even_extent) = (0, (u16::MAX, 0));
        for Cycle { extent, .. } in all.iter().filter(|cycle| cycle.is_even()) {
            even += 1;
            even_extent = (extent.0.min(even_extent.0), extent.1.max(even_extent.1));
        }
        Self { order, all, homes, even, even_extent }
    }

    /// The odd-cycle bound: a move adds two odd cycles at most, and each point must become one.
    pub fn bound(&self) -> usize {
        (self.order.len() - (self.all.len() - self.even)) / 2
    }

    pub fn has_even(&self) -> bool {
        self.even > 0
    }

    #[inline]
    pub fn at(&self, place: u16) -> Cycle {
        self.all[usize::from(self.homes[usize::from(place)].0)]
    }

    /// The lowest and highest place of the point's strand: its cycle if that is odd, and otherwise
    /// all the even cycles. A move without waste cuts only one strand.
    #[inline]
    pub fn strand_at(&self, place: u16) -> (u16, u16) {
        let cycle = self.at(place);
        if cycle.is_even() { self.even_extent } else { cycle.extent }
    }

    /// The place that leads to this one.
    pub fn before(&self, place: u16) -> u16 {
        let (slots, slot) = (self.at(place).slots(), usize::from(self.homes[usize::from(place)].1));
        self.order[if slot == slots.start { slots.end } else { slot } - 1]
    }

    /// Whether one move can cut both places without waste, as far as their cycles' lengths go.
    pub fn are_related(&self, one: u16, other: u16) -> bool {
        self.strand_at(one) == self.strand_at(other)
    }

    /// Whether some move splits the cycle: it does unless the cycle runs down the ring just once.
    pub fn can_split(&self, cycle: Cycle) -> bool {
        self.order[cycle.slots()].windows(2).skip(1).any(|pair| pair[0] < pair[1])
    }

    /// Whether waste is plainly needed: no cycle can be split or traded, or the ring is wholly
    /// reversed, and any split leaves three cycles that can't be.
    pub fn is_dead_end(&self, graph: &Graph) -> bool {
        let size = graph.places().end;
        let is_reversed = || size > 3 && graph.places().all(|at| (graph.next(at) + 2) % size == at);
        !self.has_even() && (!self.all.iter().any(|&cycle| self.can_split(cycle)) || is_reversed())
    }

    /// 0, 1 or 2, as the move changes the number of odd cycles by 2, 0 or -2. A solution's
    /// length is the [`bound`](Self::bound) plus the waste of its moves.
    #[inline]
    pub fn waste(&self, cut: Cut) -> usize {
        let [a, b, c] = cut.map(|place| self.homes[usize::from(place)]);
        let len = |(cycle, _): (u16, u16)| self.all[usize::from(cycle)].len;
        // The length of the cycle that closes between two points of one cycle.
        let piece = |from: (u16, u16), to: (u16, u16)| {
            if from.1 < to.1 { to.1 - from.1 } else { to.1 + len(to) - from.1 }
        };
        let traded = |from, to, other| {
            let rest = len(from) + len(other) - piece(from, to);
            (len(from) % 2 + len(other) % 2, piece(from, to) % 2 + rest % 2)
        };
        let (odd_before, odd_after) = match (a.0 == b.0, b.0 == c.0, c.0 == a.0) {
            (true, true, _) if in_ring_order(a.1, b.1, c.1) => {
                (len(a) % 2, piece(a, b) % 2 + piece(b, c) % 2 + piece(c, a) % 2)
            }
            (true, true, _) => (0, 0),
            (true, _, _) => traded(a, b, c),
            (_, true, _) => traded(b, c, a),
            (_, _, true) => traded(c, a, b),
            _ => (len(a) % 2 + len(b) % 2 + len(c) % 2, (len(a) + len(b) + len(c)) % 2),
        };
        usize::from(2 + odd_before - odd_after) / 2
    }
}

//! Many moves on one graph. Unlike [`Graph::after`], a move here doesn't renumber the points.

use solverd_api::Rng;

use super::{Graph, Step};
use crate::places::Places;
use crate::shift::in_ring_order;

/// The patience of blind mending, at the start and for each success. So its time is linear.
const MISSES_PER_POINT: usize = 4;
const MISSES_PER_MEND: usize = 32;

/// A point is known by its place on the graph that the walk starts from.
pub struct Walk<'a> {
    names: &'a [u16],
    /// A mended point leads to itself.
    next: Vec<u16>,
    places: Places,
    unmended: usize,
    pub steps: Vec<Step>,
}

impl<'a> Walk<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            names: &graph.names,
            next: graph.next.clone(),
            places: Places::new(graph.len()),
            unmended: graph.len(),
            steps: Vec::with_capacity(graph.len() / 2 + 1),
        }
    }

    #[inline]
    pub fn next(&self, point: u16) -> u16 {
        self.next[usize::from(point)]
    }

    pub fn is_mended(&self, point: u16) -> bool {
        self.next(point) == point
    }

    /// Where the point is now, counting the mended ones.
    pub fn place(&self, point: u16) -> u16 {
        self.places.of(point)
    }

    #[inline]
    pub fn in_ring_order(&self, [a, b, c]: [u16; 3]) -> bool {
        in_ring_order(self.place(a), self.place(b), self.place(c))
    }

    /// As [`Graph::double_mend`].
    #[inline]
    pub fn double_mend(&self, point: u16) -> Option<[u16; 3]> {
        let points = [point, self.next(point), self.next(self.next(point))];
        self.in_ring_order(points).then_some(points)
    }

    /// The points must be [`in_ring_order`](Self::in_ring_order), and not mended.
    pub fn cut(&mut self, points @ [a, b, c]: [u16; 3]) {
        for (point, target) in [(a, self.next(c)), (b, self.next(a)), (c, self.next(b))] {
            self.next[usize::from(point)] = target;
            self.unmended -= usize::from(point == target);
        }
        self.steps.push(points.map(|point| self.names[usize::from(point)]));
        self.places.cut_before(points);
    }

    /// Makes double mends at random until `remainder` points are left, or hardly any can be made.
    pub fn mend_blindly(&mut self, remainder: usize, rng: &mut Rng) {
        let mut points: Vec<u16> = (0..self.next.len() as u16).collect();
        let mut misses_left = MISSES_PER_POINT * self.unmended;
        while self.unmended > remainder && misses_left > 0 {
            let pick = rng.usize(..points.len());
            if self.is_mended(points[pick]) {
                points.swap_remove(pick);
            } else if let Some(cut) = self.double_mend(points[pick]) {
                self.cut(cut);
                misses_left = (misses_left + MISSES_PER_MEND).min(MISSES_PER_POINT * self.unmended);
            } else {
                misses_left -= 1;
            }
        }
    }

    /// The graph that is left, and the steps to it.
    pub fn finish(self) -> (Graph, Vec<Step>) {
        let mut order = vec![None; self.next.len()];
        for point in (0..self.next.len() as u16).filter(|&point| !self.is_mended(point)) {
            order[usize::from(self.place(point))] = Some(point);
        }
        let mut points = Vec::with_capacity(self.unmended);
        points.extend(order.into_iter().flatten());
        let moved = Graph { next: self.next, names: self.names.to_vec() };
        (moved.only(&points), self.steps)
    }
}

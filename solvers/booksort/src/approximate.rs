//! A solution at most 1.5 times the odd-cycle bound, after Hartman and Shamir.
//!
//! Extra books cut every cycle down to two or three points, and leave the bound as it was. Then
//! there is always a move without waste, or three moves that waste one between them.

use solverd_api::Rng;

use crate::graph::{Cycles, Graph, Step, Walk};
use crate::shift::all_cuts;

/// The name of a book that isn't on the real shelf.
const EXTRA: u16 = u16::MAX;

pub fn approximate(graph: &Graph) -> Vec<Step> {
    let mut walk = Walk::new(graph);
    // No search has this seed, so this doesn't repeat a try that has failed.
    walk.mend_blindly(0, &mut Rng::with_seed(u64::MAX));
    let (rest, mut steps) = walk.finish();
    steps.extend(Simple::sort(&simplified(&rest)));
    steps
}

/// The graph with extra books, in which no cycle has more than three points.
fn simplified(graph: &Graph) -> Graph {
    let cycles = Cycles::of(graph);
    let mut doubled = vec![false; graph.len()];
    for cycle in &cycles.all {
        let inner = &cycles.order[cycle.slots()][2..];
        inner.chunks_exact(2).for_each(|pair| doubled[usize::from(pair[0])] = true);
    }
    let (mut names, mut places) = (Vec::new(), Vec::new());
    for (&name, doubled) in graph.names.iter().zip(doubled) {
        names.extend(doubled.then_some(EXTRA));
        places.push(names.len() as u16);
        names.push(name);
    }
    let mut next = vec![0; names.len()];
    for cycle in &cycles.all {
        let mut points = cycles.order[cycle.slots()].iter().map(|&old| places[usize::from(old)]);
        let mut first = points.next().expect("a cycle has points");
        while let Some(second) = points.next() {
            let third = points.next().unwrap_or(second);
            next[usize::from(first)] = second;
            next[usize::from(second)] = third;
            next[usize::from(third)] = first;
            // The extra book before the third point takes its place in the rest of the cycle.
            first = third.wrapping_sub(1);
        }
    }
    Graph { next, names }
}

/// A walk on a simplified graph. Its moves are noted as moves of the real books.
struct Simple<'a> {
    walk: Walk<'a>,
    /// Each unmended point's unmended neighbours on the ring.
    before: Vec<u16>,
    after: Vec<u16>,
    /// The first real book between each unmended point and the next.
    first_real: Vec<Option<u16>>,
    real_steps: Vec<Step>,
}

impl Simple<'_> {
    fn sort(graph: &Graph) -> Vec<Step> {
        let size = graph.places().end;
        let mut simple = Simple {
            walk: Walk::new(graph),
            before: graph.places().map(|point| (point + size - 1) % size).collect(),
            after: graph.places().map(|point| (point + 1) % size).collect(),
            first_real: graph.names.iter().map(|&name| (name != EXTRA).then_some(name)).collect(),
            real_steps: Vec::new(),
        };
        // Two 2-cycles make a 3-cycle and mend a gap, wherever they are.
        let starts_pair = |&a: &u16| a < graph.next(a) && graph.next(graph.next(a)) == a;
        let mut pairs = graph.places().filter(starts_pair);
        while let (Some(a), Some(c)) = (pairs.next(), pairs.next()) {
            simple.cut([a, graph.next(a), c]);
        }
        for point in graph.places() {
            while !simple.walk.is_mended(point) {
                simple.advance(point);
            }
        }
        simple.real_steps
    }

    /// Mends a 3-cycle at or near the point, or else two of them in three moves.
    fn advance(&mut self, point: u16) {
        if let Some(cut) = self.walk.double_mend(point) {
            return self.cut(cut);
        }
        let knot = self.knot(point);
        match knot.places().find_map(|place| knot.double_mend(place)) {
            Some(cut) => self.cut(knot.step(cut)),
            None => {
                untie(&knot).expect("every knot is tested").into_iter().for_each(|s| self.cut(s))
            }
        }
    }

    /// A 3-cycle that can't be split, and cycles that cross each of its arcs, named by point.
    fn knot(&self, point: u16) -> Graph {
        let walk = &self.walk;
        let cycle_at = |point: u16| [point, walk.next(point), walk.next(walk.next(point))];
        let mut points = cycle_at(point).to_vec();
        for to in cycle_at(point) {
            // Such a cycle runs down the ring.
            let from = walk.next(to);
            let inside = |point: u16| walk.in_ring_order([from, point, to]);
            let leaves = |&point: &u16| point != from && inside(point) && !inside(walk.next(point));
            if !points.iter().any(leaves) {
                // In a long arc, what leaves it is mostly near an end.
                let inwards = along(&self.after, from).zip(along(&self.before, to));
                let crossing = inwards.flat_map(<[u16; 2]>::from).find(leaves);
                points.extend(cycle_at(crossing.expect("some cycle crosses each arc")));
            }
        }
        points.sort_unstable_by_key(|&point| walk.place(point));
        let index = |point: u16| points.iter().position(|&other| other == point);
        let next = points.iter().flat_map(|&point| index(walk.next(point))).map(|at| at as u16);
        Graph { next: next.collect(), names: points }
    }

    fn cut(&mut self, [a, b, c]: [u16; 3]) {
        let points @ [a, b, c] =
            if self.walk.in_ring_order([a, b, c]) { [a, b, c] } else { [a, c, b] };
        // An extra book's gap is the gap before the next real book.
        let real =
            |point| along(&self.after, point).find_map(|at| self.first_real[usize::from(at)]);
        let [x, y, z] = points.map(|point| real(point).expect("some book is real"));
        self.real_steps.extend((x != y && y != z && z != x).then_some([x, y, z]));
        self.walk.cut(points);
        let [before_a, before_b, before_c] = points.map(|point| self.before[usize::from(point)]);
        for (left, right) in [(before_a, b), (before_b, c), (before_c, a)] {
            self.link(left, right);
        }
        for point in points.map(usize::from) {
            if self.walk.is_mended(point as u16) {
                let left = usize::from(self.before[point]);
                self.first_real[left] = self.first_real[left].or(self.first_real[point]);
                self.link(self.before[point], self.after[point]);
            }
        }
    }

    fn link(&mut self, left: u16, right: u16) {
        (self.after[usize::from(left)], self.before[usize::from(right)]) = (right, left);
    }
}

/// Goes round the ring from a point, at least once.
fn along(neighbours: &[u16], start: u16) -> impl Iterator<Item = u16> {
    std::iter::successors(Some(start), |&point| Some(neighbours[usize::from(point)]))
        .take(neighbours.len())
}

/// Three moves that mend six gaps of a knot in which no cycle can be split.
fn untie(knot: &Graph) -> Option<[Step; 3]> {
    let (mut once, mut twice) = (Graph::default(), Graph::default());
    all_cuts(knot.len()).find_map(|first| {
        knot.write_after(first, &mut once);
        once.places().filter_map(|place| once.double_mend(place)).find_map(|second| {
            once.write_after(second, &mut twice);
            let mut mends = twice.places().filter_map(|place| twice.double_mend(place));
            let third = mends.find(|&third| twice.after(third).len() + 6 <= knot.len())?;
            Some([knot.step(first), once.step(second), twice.step(third)])
        })
    })
}

#[cfg(test)]
mod tests {
    use solverd_api::Rng;

    use super::*;
    use crate::places::Places;
    use crate::{Move, Shelf};

    #[test]
    fn every_knot_can_be_untied() {
        let mut knots = 0;
        for size in [6, 9] {
            for colouring in 0..3_usize.pow(size) {
                let colour = |place: u16| colouring / 3_usize.pow(place.into()) % 3;
                let places = 0..size as u16;
                let alike =
                    |place| places.clone().filter(move |&other| colour(other) == colour(place));
                let below =
                    |place| alike(place).rfind(|&other| other < place).or(alike(place).next_back());
                let graph = Graph {
                    next: places.clone().flat_map(below).collect(),
                    names: places.clone().collect(),
                };
                let first: Vec<u16> = alike(0).chain([places.end]).collect();
                let is_crossed = |arc: &[u16]| {
                    (arc[0] + 1..arc[1]).any(|at| !(arc[0]..arc[1]).contains(&graph.next(at)))
                };
                if places.clone().all(|place| alike(place).count() == 3)
                    && first.windows(2).all(is_crossed)
                {
                    assert!(untie(&graph).is_some(), "{graph:?}");
                    knots += 1;
                }
            }
        }
        assert!(knots > 100);
    }

    #[test]
    fn the_guarantee_holds_without_the_greedy_start() {
        let mut rng = Rng::with_seed(1);
        for books in (1..60).cycle().take(6000) {
            let mut shelf = Shelf::random(books, &mut rng).circular(rng.bool());
            let graph = Graph::of(&shelf);
            let steps = Simple::sort(&simplified(&graph));
            assert!(2 * steps.len() <= 3 * Cycles::of(&graph).bound());
            let mut places = Places::new(shelf.ring_size());
            steps.into_iter().for_each(|step| shelf.apply(Move::at(places.cut_before(step))));
            assert!(shelf.is_sorted());
        }
    }
}

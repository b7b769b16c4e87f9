//! The inversion form: over GF(2), the sum of `x[a] * x[b]` over all pairs that are out of order.
//!
//! If every cycle is odd and the form's Arf invariant is 1, every solution has a wasteful move.
//!
//! The form is kept as chords of a circle, on which the shelf is followed by the goal, backwards.
//! Each book's chord joins its two places, so two chords cross if their books are out of order.
//! Splitting off a crossing pair leaves a form of the same kind, so a step of the elimination is
//! linear in the books, where on a matrix it is quadratic.

use solverd_api::Stop;

use super::Graph;
use crate::vector;

/// The Arf invariant of a graph whose cycles are all odd.
pub fn arf_invariant(
    graph: &Graph,
    mut charge: impl FnMut(usize) -> Result<(), Stop>,
) -> Result<bool, Stop> {
    let (mut chords, mut arf) = (Chords::of(graph), 0);
    while !chords.values.is_empty() {
        charge(chords.values.len() / 4)?;
        let first = chords.take(chords.values.len() - 1);
        // A chord that crosses none is in the radical, where odd cycles make the form zero.
        if let Some(other) = chords.last_to_cross(first) {
            let second = chords.take(other);
            arf ^= first.value & second.value;
            vector::widest(
                #[inline(always)]
                || chords.project_away(first, second),
            );
        }
    }
    Ok(arf == 1)
}

/// A basis vector, and the form's value on it.
#[derive(Clone, Copy)]
struct Chord {
    ends: [u16; 2],
    value: u16,
}

impl Chord {
    /// The bilinear form: 1 if just one of the other's ends lies between this one's.
    #[inline(always)]
    fn crosses(self, others: [u16; 2]) -> u16 {
        let inside = |end: u16| is_between(end, self.ends[0], self.ends[1]);
        u16::from(inside(others[0]) != inside(others[1]))
    }
}

#[inline(always)]
fn is_between(place: u16, one: u16, other: u16) -> bool {
    (place < one) != (place < other)
}

struct Chords {
    starts: Vec<u16>,
    ends: Vec<u16>,
    values: Vec<u16>,
}

impl Chords {
    fn of(graph: &Graph) -> Self {
        // The last book is the bookend.
        let books = graph.len().saturating_sub(1);
        let starts = graph.goal_order().take(books).collect();
        let ends = (books as u16..2 * books as u16).rev().collect();
        Self { starts, ends, values: vec![0; books] }
    }

    fn last_to_cross(&self, chord: Chord) -> Option<usize> {
        self.starts
            .iter()
            .zip(&self.ends)
            .rposition(|(&start, &end)| chord.crosses([start, end]) == 1)
    }

    fn take(&mut self, index: usize) -> Chord {
        let ends = [self.starts.swap_remove(index), self.ends.swap_remove(index)];
        Chord { ends, value: self.values.swap_remove(index) }
    }

    /// Adds `a` to each vector that crosses `b`, and `b` to each that crosses `a`, so that none
    /// crosses either. On the circle, that reverses the order of the three arcs between their ends.
    #[inline(always)]
    fn project_away(&mut self, a: Chord, b: Chord) {
        let mut marks = [a.ends[0], a.ends[1], b.ends[0], b.ends[1]];
        marks.sort_unstable();
        let [p, q, r, s] = marks;
        let offsets = [s - q, (p + (s - r)).wrapping_sub(q), p.wrapping_sub(r)];
        let moved = |place: u16| {
            let offset = |arc: usize| {
                u16::from(is_between(place, marks[arc], marks[arc + 1])) * offsets[arc]
            };
            place.wrapping_add(offset(0) | offset(1) | offset(2))
        };
        for ((start, end), value) in
            self.starts.iter_mut().zip(&mut self.ends).zip(&mut self.values)
        {
            let (with_a, with_b) = (a.crosses([*start, *end]), b.crosses([*start, *end]));
            *value ^= (with_b & a.value) ^ (with_a & b.value) ^ (with_a & with_b);
            [*start, *end] = [*start, *end].map(moved);
        }
    }
}

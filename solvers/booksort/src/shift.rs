//! How a move renumbers places.

use crate::vector;

/// Three places in ascending order. The blocks that start at the first two are swapped.
pub type Cut = [u16; 3];

/// Adds `steps[i]` to every place from `cut[i]` on.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    cut: Cut,
    steps: [u16; 3],
}

impl Shift {
    pub fn new(cut: Cut) -> Self {
        Self::closing_up(cut, [false; 3])
    }

    /// As the move, after which the places of the cut that are `gone` are taken out.
    #[inline]
    pub fn closing_up(cut @ [a, b, c]: Cut, gone: [bool; 3]) -> Self {
        let [gone_a, gone_b, gone_c] = gone.map(u16::from);
        let first = (c - b).wrapping_sub(gone_a + gone_b);
        let second = a.wrapping_sub(b + gone_b);
        let rest = (gone_a + gone_b + gone_c).wrapping_neg();
        Self { cut, steps: [first, second.wrapping_sub(first), rest.wrapping_sub(second)] }
    }

    #[inline(always)]
    fn of(self, place: u16) -> u16 {
        // Signed, since that is the comparison that vector units have.
        let step = |i: usize| if (place as i16) < self.cut[i] as i16 { 0 } else { self.steps[i] };
        place.wrapping_add(step(0)).wrapping_add(step(1)).wrapping_add(step(2))
    }

    pub fn apply(self, places: &mut [u16]) {
        vector::widest(
            #[inline(always)]
            move || {
                for place in places {
                    *place = self.of(*place);
                }
            },
        );
    }
}

#[inline]
pub fn ascending([a, b, c]: [u16; 3]) -> Cut {
    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
    [least, a ^ b ^ c ^ least ^ most, most]
}

/// Whether going up from `a`, round the end if need be, meets `b` before `c`.
/// It is false if `c` is `a`.
#[inline]
pub fn in_ring_order(a: u16, b: u16, c: u16) -> bool {
    b.wrapping_sub(a) < c.wrapping_sub(a)
}

/// Every cut of so many places, in ascending order.
pub fn all_cuts(places: usize) -> impl Iterator<Item = Cut> {
    let end = places as u16;
    (0..end).flat_map(move |a| (a + 1..end).flat_map(move |b| (b + 1..end).map(move |c| [a, b, c])))
}

#[cfg(test)]
mod tests {
    use solverd_api::Rng;

    use super::*;
    use crate::Move;

    #[test]
    fn vector_and_portable_code_both_follow_the_move() {
        let mut rng = Rng::with_seed(1);
        for books in (2..100).chain([30_000]) {
            let step = Move::random(books, &mut rng);
            let shift = Shift::new([step.i, step.j, step.k].map(|position| position as u16 - 1));
            let sorted: Vec<u16> = (0..books as u16).collect();
            let (mut order, mut places) = (sorted.clone(), sorted);
            step.apply(&mut order);
            shift.apply(&mut places);
            for (book, place) in order.into_iter().zip(0..) {
                assert_eq!((places[usize::from(book)], shift.of(book)), (place, place));
            }
        }
    }
}

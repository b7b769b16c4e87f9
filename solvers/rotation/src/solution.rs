//! A sequence of moves in one number, and a board's answer.

use arrayvec::ArrayString;

use crate::Move;

/// No placing of a digit needs more moves.
pub(crate) const LONGEST: usize = 14;

/// The length, then three bits a move from the first: so the least number is the shortest
/// sequence that comes first in dictionary order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sequence(pub u64);

impl Sequence {
    pub const EMPTY: Self = Self(0);
    const MOVE_BITS: usize = 3 * LONGEST;

    pub fn len(self) -> usize {
        (self.0 >> Self::MOVE_BITS) as usize
    }

    pub fn preceded_by(self, step: Move) -> Self {
        let head = (self.len() as u64 + 1) << 3 | step as u64;
        Self(head << (Self::MOVE_BITS - 3) | (self.0 % (1 << Self::MOVE_BITS)) >> 3)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) sequence: Sequence,
    pub(crate) digit: u8,
}

impl Solution {
    pub fn length(&self) -> usize {
        self.sequence.len()
    }

    /// The digit that ends in the centre.
    pub fn digit(&self) -> u8 {
        self.digit
    }

    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        let bits = self.sequence.0;
        (1..self.length() + 1)
            .map(move |number| Move::ALL[(bits >> (Sequence::MOVE_BITS - 3 * number)) as usize % 8])
    }

    #[inline]
    pub fn letters(&self) -> ArrayString<LONGEST> {
        let mut letters = ArrayString::new();
        self.moves().for_each(|step| letters.push(step.letter()));
        letters
    }
}

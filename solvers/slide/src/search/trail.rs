//! What the two beam searches share: choosing a layer, and remembering how it was reached.

use solverd_api::{Budget, Reservation, Stop};

use crate::Move;

/// Every board that a beam has kept, as its parent and move.
pub struct Trail {
    links: Vec<u32>,
    /// Where the last finished layer starts, and the one after it.
    layers: (usize, usize),
    _memory: Reservation,
}

impl Trail {
    /// For up to `depth` layers of `width` boards, whose search needs `board_bytes` for each.
    pub fn new(
        width: usize,
        depth: usize,
        board_bytes: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let _memory = budget.reserve(width * (board_bytes + 8 * depth))?;
        Ok(Self { links: vec![0], layers: (0, 1), _memory })
    }

    /// Adds a child of the last layer's board `parent`, and gives its mark.
    #[inline(always)]
    pub fn push(&mut self, parent: usize, step: Move) -> usize {
        self.links.push(((self.layers.0 + parent) as u32) << 2 | step as u32);
        self.links.len() - 1
    }

    pub fn end_layer(&mut self) {
        self.layers = (self.layers.1, self.links.len());
    }

    /// The moves to a marked board. The start's mark is 0.
    pub fn moves(&self, mut mark: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while mark > 0 {
            moves.push(Move::from_bits(self.links[mark].into()));
            mark = self.links[mark] as usize >> 2;
        }
        moves.reverse();
        moves
    }
}

/// Fingerprints of a beam's recent boards. A clash only costs it a board.
pub struct Seen(Vec<u32>);

impl Seen {
    /// At most, for each board of a layer.
    pub const BYTES: usize = 64;

    pub fn new(width: usize) -> Self {
        Self(vec![0; (8 * width).next_power_of_two().max(1024)])
    }

    /// Whether a board is new, by a sum over its tiles that is rarely the same for two boards.
    #[inline(always)]
    pub fn is_new(&mut self, key: u64) -> bool {
        let hash = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (hash >> 40) as usize & (self.0.len() - 1);
        std::mem::replace(&mut self.0[slot], (hash >> 8) as u32) != (hash >> 8) as u32
    }
}

/// Puts in `chosen` the places of the `width` lowest scores, in their order. Counting is vector
/// work without a branch, so a bisection for the cut is quicker than any sorting.
#[inline(always)]
pub fn choose(scores: &[i32], width: usize, chosen: &mut Vec<u32>) {
    let below = |cut: i32| scores.iter().map(|&score| u32::from(score < cut)).sum::<u32>() as usize;
    let ends = |(least, most): (i32, i32), &score: &i32| (least.min(score), most.max(score));
    let (mut cut, mut highest) = scores.iter().fold((i32::MAX, i32::MIN), ends);
    let mut ties = width;
    while cut < highest && ties > 0 {
        let middle = cut.midpoint(highest).max(cut + 1);
        match width.checked_sub(below(middle)) {
            Some(room) => (cut, ties) = (middle, room),
            None => highest = middle - 1,
        }
    }
    chosen.resize(width + 1, 0);
    let mut count = 0;
    for (&score, at) in scores.iter().zip(0..) {
        let is_tie = (score == cut) & (ties > 0);
        chosen[count] = at;
        count += usize::from((score < cut) | is_tie);
        ties -= usize::from(is_tie);
    }
    chosen.truncate(count);
}

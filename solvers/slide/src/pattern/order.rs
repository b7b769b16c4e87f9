//! The order in which a pattern's tiles are read, as a rank among all orders.

/// 8! ranks fit 16 bits.
pub const MOST_TILES: usize = 8;

/// Enough for eight tiles in four columns, or six in five.
const MOST_CHANGES: usize = 8192;

pub fn factorial(count: usize) -> usize {
    (1..=count).product()
}

/// The place of distinct items among their orders, in dictionary order.
pub fn rank<T: Ord>(items: &[T]) -> u64 {
    items.iter().enumerate().fold(0, |rank, (at, item)| {
        let smaller_later = items[at..].iter().filter(|&later| later < item).count();
        rank * (items.len() - at) as u64 + smaller_later as u64
    })
}

fn unrank(count: usize, rank: usize) -> Vec<u8> {
    let mut unused: Vec<u8> = (0..count as u8).collect();
    (0..count).rev().map(|later| unused.remove(rank / factorial(later) % (later + 1))).collect()
}

/// A vertical move takes a tile past others in reading order. That changes only the rank's
/// factorial digits between its two places, so a small table indexed by those digits gives the
/// new rank.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jump {
    /// 2^32 over the weight of the digit before these, rounded up. Multiplying a rank by it
    /// leaves the later digits as a fraction, with an error below one part in 2^16.
    scale: u32,
    /// How many values these digits have together.
    span: u16,
    start: u16,
}

pub struct Jumps {
    by_places: [Jump; MOST_TILES * MOST_TILES],
    changes: [u16; MOST_CHANGES],
}

impl Jumps {
    /// For `count` tiles, of which one passes up to `reach` others.
    pub fn new(count: usize, reach: usize) -> Self {
        let mut jumps = Self { by_places: [Jump::default(); _], changes: [0; _] };
        let mut start = 1;
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            if !(1..=reach).contains(&from.abs_diff(to)) {
                continue;
            }
            let (period, run) =
                (factorial(count - from.min(to)), factorial(count - 1 - from.max(to)));
            jumps.by_places[Self::kind(from as u32, to as u32)] = Jump {
                scale: (1_u64 << 32).div_ceil(period as u64) as u32,
                span: (period / run) as u16,
                start: start as u16,
            };
            for before in (0..period).step_by(run) {
                let mut tiles = unrank(count, before);
                let tile = tiles.remove(from);
                tiles.insert(to, tile);
                jumps.changes[start] = (rank(&tiles) as u16).wrapping_sub(before as u16);
                start += 1;
            }
        }
        jumps
    }

    /// Names the jump between two places in reading order, in six bits.
    #[inline(always)]
    pub fn kind(from: u32, to: u32) -> usize {
        from as usize * MOST_TILES + to as usize
    }

    /// The function from old rank to new, or `None` if the order stays.
    #[inline(always)]
    pub fn reorder(&self, kind: usize) -> Option<impl Fn(u16) -> u16> {
        let jump = self.by_places[kind];
        (jump.span > 0).then_some(move |rank: u16| rank.wrapping_add(self.change_by(jump, rank)))
    }

    /// What a jump adds to a rank, modulo 2^16.
    #[inline(always)]
    pub fn change(&self, kind: usize, rank: u16) -> u16 {
        self.change_by(self.by_places[kind % self.by_places.len()], rank)
    }

    #[inline(always)]
    fn change_by(&self, jump: Jump, rank: u16) -> u16 {
        let fraction = u32::from(rank).wrapping_mul(jump.scale);
        let digits = (u64::from(fraction) * u64::from(jump.span)) >> 32;
        self.changes[(usize::from(jump.start) + digits as usize) % MOST_CHANGES]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jumps_agree_with_ranking_afresh() {
        for count in 1..=MOST_TILES {
            let reach = if count > 6 { 3 } else { 4 };
            let jumps = Jumps::new(count, reach);
            for before in 0..factorial(count) {
                let tiles = unrank(count, before);
                for from in 0..count {
                    for to in from.saturating_sub(reach)..count.min(from + reach + 1) {
                        let mut moved = tiles.clone();
                        let tile = moved.remove(from);
                        moved.insert(to, tile);
                        let (kind, before) = (Jumps::kind(from as u32, to as u32), before as u16);
                        let after = before.wrapping_add(jumps.change(kind, before));
                        assert_eq!(u64::from(after), rank(&moved));
                    }
                }
            }
        }
    }
}

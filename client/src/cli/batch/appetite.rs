//! How much of a batch a lane takes at once.

use std::time::Duration;

/// Long enough to hide a round trip, and short enough to share the work evenly.
const CHUNK_TIME: Duration = Duration::from_millis(12);
const CHUNK_OUTPUT: usize = 1 << 20;
const MOST_ITEMS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Appetite {
    items: usize,
    /// The longest request that it has timed.
    longest: usize,
}

impl Default for Appetite {
    fn default() -> Self {
        Self { items: 1, longest: 0 }
    }
}

impl Appetite {
    /// Whether a chunk of this many items, and with this longest request, may grow.
    #[inline]
    pub fn wants_more(self, items: usize, longest: usize) -> bool {
        items < self.items && self.can_judge(longest)
    }

    /// A much longer request may be a much harder puzzle, and a file that is sorted by size
    /// would otherwise give thousands of those to one core.
    #[inline]
    fn can_judge(self, request_bytes: usize) -> bool {
        4 * request_bytes <= 5 * self.longest
    }

    /// Learns from a chunk that was answered in `took`, with `output` bytes.
    pub fn after(self, items: usize, longest: usize, took: Duration, output: usize) -> Self {
        if !self.can_judge(longest) {
            return Self { items: 1, longest };
        }
        let load = took.div_duration_f64(CHUNK_TIME).max(output as f64 / CHUNK_OUTPUT as f64);
        let fitting = (items as f64 / load) as usize;
        Self { items: fitting.clamp(1, (2 * self.items).min(MOST_ITEMS)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_on_quick_requests_and_starts_again_at_a_longer_one() {
        let quick = |appetite: Appetite, _| {
            appetite.after(appetite.items, 30, Duration::from_micros(500), 0)
        };
        let grown = (0..20).fold(Appetite::default(), quick);
        assert!(grown.wants_more(MOST_ITEMS - 1, 32) && !grown.wants_more(MOST_ITEMS, 30));
        assert!(!grown.wants_more(1, 50));
        assert_eq!(grown.after(2000, 50, Duration::from_millis(1), 0).items, 1);
        assert_eq!(grown.after(2000, 30, 100 * CHUNK_TIME, 0).items, 20);
    }
}

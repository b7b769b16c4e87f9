//! The tables that are worth keeping on disk.

use solverd_api::{Budget, Stop};
use solverd_tables::{Recipe, Words};

use super::guide::Patterns;
use super::{Guide, Plan};

/// When a daemon builds a table without being asked for it by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// At the first request that it would serve.
    Usual,
    /// Once the searches that it would have served have taken a good part of its own time.
    Earned,
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct Large {
    name: &'static str,
    pub policy: Policy,
    drawings: &'static str,
    words: usize,
}

pub const LARGE: [Large; 8] = [
    Large::new("slide-4x4", Policy::Usual, ".aaa aaaa bbbb bbbb", 24_484_320),
    Large::new("slide-4x4-edge", Policy::Never, "a.aa aaaa bbbb bbbb", 24_484_320),
    Large::new("slide-4x4-middle", Policy::Never, "aaaa a.aa bbbb bbbb", 24_484_320),
    Large::new("slide-5x5", Policy::Never, ".aabb aaabb ccabb ccddd ccddd", 11_315_520),
    Large::new("slide-3x5", Policy::Earned, ".aa aaa aab bbb bbb | .aa aaa baa bbb bbb", 5_160_960),
    Large::new(
        "slide-2x8",
        Policy::Earned,
        ".a aa aa aa bb bb bb bc | .c aa aa aa ab bb bb bb",
        10_402_562,
    ),
    Large::new(
        "slide-3x6",
        Policy::Never,
        ".aa aaa aab bbb bbb ccc | .cc caa aaa baa bbb bbb",
        23_909_940,
    ),
    Large::new(
        "slide-4x5",
        Policy::Never,
        ".aaa aaaa bbcc bbcc bbcc | .aab aaab acbb ccbb cccb",
        28_486_080,
    ),
];

impl Large {
    const fn new(name: &'static str, policy: Policy, drawings: &'static str, words: usize) -> Self {
        Self { name, policy, drawings, words }
    }

    pub fn plan(&self) -> Plan {
        Plan::drawn(self.drawings)
    }
}

impl Recipe for Large {
    type Table = Guide;

    fn name(&self) -> &str {
        self.name
    }

    fn version(&self) -> String {
        format!("layout 1, patterns {}", self.drawings)
    }

    fn words(&self) -> usize {
        self.words
    }

    /// A build also holds its own copy, what it has seen, and its last two layers.
    fn peak_bytes(&self) -> usize {
        4 * self.words * size_of::<u64>()
    }

    fn fill(&self, words: &mut [u64], budget: &Budget) -> Result<(), Stop> {
        Patterns::new(self.plan(), budget)?.fill(words, budget)
    }

    fn open(&self, words: Words, budget: &Budget) -> Result<Guide, Stop> {
        Guide::new(Patterns::new(self.plan(), budget)?, words, budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_tables_have_their_declared_sizes() {
        let words =
            |large: Large| Patterns::new(large.plan(), &Budget::unlimited()).unwrap().words();
        assert_eq!(LARGE.map(words), LARGE.map(|large| large.words));
    }
}

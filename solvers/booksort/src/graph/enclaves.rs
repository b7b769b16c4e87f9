//! Sets of strands that lie in few stretches of the ring, so that other moves hardly touch them.

use super::{Cycles, Graph};

/// Moves outside an enclave can reorder it only if it lies in this many stretches.
pub const FEWEST_TO_REORDER: usize = 3;
/// The name of a point that stands for a stretch of the rest of the ring, and leads to itself.
pub const DOOR: u16 = u16::MAX;
const MOST_STRANDS: usize = 16;

/// A set of whole strands, which grows by one of its neighbours at a time.
pub struct Enclave<'a> {
    strands: &'a Strands,
    members: Vec<usize>,
    /// For each strand outside, how many of its stretches' ends touch the enclave.
    touches: Vec<(usize, usize)>,
    pub points: usize,
    pub stretches: usize,
}

pub struct Strands {
    /// For each place, its strand's number.
    numbers: Vec<usize>,
    sizes: Vec<usize>,
    /// For each strand, the strands at both ends of each of its stretches.
    neighbours: Vec<Vec<usize>>,
}

impl Strands {
    pub fn of(cycles: &Cycles) -> Self {
        let (mut numbers, mut sizes) = (Vec::new(), Vec::new());
        for place in 0..cycles.order.len() {
            let lowest = usize::from(cycles.strand_at(place as u16).0);
            numbers.push(if lowest == place { sizes.len() } else { numbers[lowest] });
            sizes.extend((lowest == place).then_some(0));
            sizes[numbers[place]] += 1;
        }
        let mut neighbours = vec![Vec::new(); sizes.len()];
        for (&one, &next) in numbers.iter().zip(numbers.iter().cycle().skip(1)) {
            if one != next {
                neighbours[one].push(next);
                neighbours[next].push(one);
            }
        }
        Self { numbers, sizes, neighbours }
    }

    /// An empty enclave for each strand, which it will take in first.
    pub fn seeds(&self) -> impl Iterator<Item = Enclave<'_>> {
        (0..self.sizes.len()).map(|strand| Enclave {
            strands: self,
            members: Vec::new(),
            touches: vec![(strand, 0)],
            points: 0,
            stretches: 0,
        })
    }
}

impl Enclave<'_> {
    /// Takes in the neighbour that leaves it in the fewest stretches. It stays within half of the
    /// ring, since the other half would be an enclave too. False if it can't grow.
    pub fn grow(&mut self) -> bool {
        let Strands { numbers, sizes, neighbours } = self.strands;
        let fits = |strand: usize| {
            self.members.len() < MOST_STRANDS && 2 * (self.points + sizes[strand]) <= numbers.len()
        };
        let choices = self.touches.iter().filter(|&&(strand, _)| fits(strand));
        let grown = choices.map(|&(strand, touches)| {
            (self.stretches + neighbours[strand].len() / 2 - touches, strand)
        });
        let Some((stretches, strand)) = grown.min() else { return false };
        (self.points, self.stretches) = (self.points + sizes[strand], stretches);
        self.members.push(strand);
        self.touches.retain(|&(other, _)| other != strand);
        for &other in neighbours[strand].iter().filter(|other| !self.members.contains(other)) {
            match self.touches.binary_search_by_key(&other, |&(strand, _)| strand) {
                Ok(at) => self.touches[at].1 += 1,
                Err(at) => self.touches.insert(at, (other, 1)),
            }
        }
        true
    }

    fn holds(&self, place: u16) -> bool {
        self.members.contains(&self.strands.numbers[usize::from(place)])
    }

    /// The enclave's own graph, and that of the rest.
    pub fn sides(&self, whole: &Graph) -> [Graph; 2] {
        let (inside, outside): (Vec<_>, Vec<_>) = whole.places().partition(|&at| self.holds(at));
        [whole.only(&inside), whole.only(&outside)]
    }

    /// The enclave's graph, with a [`DOOR`] after each stretch.
    pub fn with_doors(&self, whole: &Graph) -> Graph {
        let before = |place: u16| place.checked_sub(1).unwrap_or(whole.places().end - 1);
        let kept = whole.places().filter(|&at| self.holds(at) || self.holds(before(at)));
        let kept: Vec<u16> = kept.collect();
        let mut graph = whole.only(&kept);
        for (name, _) in graph.names.iter_mut().zip(kept).filter(|&(_, at)| !self.holds(at)) {
            *name = DOOR;
        }
        graph.with_doors_shut()
    }
}

impl Graph {
    /// Makes each [`DOOR`] lead to itself.
    pub fn with_doors_shut(mut self) -> Self {
        for place in 0..self.len() {
            if self.names[place] == DOOR {
                self.next[place] = place as u16;
            }
        }
        self
    }
}

//! Undoing long reversed runs, on which a blind search nearly always gets stuck.
//!
//! Suppose that books `h` and `l` of reversed runs have come together, and elsewhere so have
//! `h - 1` and `l + 1`. Moving `h l` between those two mends two gaps, and leaves `h + 1` and
//! `l - 1` in the same state. So a few moves that open such a zipper, in the middle of one run or
//! between two, undo a long stretch. This only finds solutions; it proves nothing.

mod opening;

use std::ops::Range;

use solverd_api::{Rng, Stop};

use crate::graph::{Cycles, Graph};
use crate::search::Search;
pub use opening::Zipped;
use opening::Zipper;

/// A search copes with shorter runs.
const SHORTEST_RUN: u16 = 10;
const TRIES_PER_RUN: usize = 32;
/// The most books that a zipper leaves alone at either end of its runs.
const LEEWAY: u16 = 2;

/// The places of reversed books: each but the first leads two places back.
pub fn long_runs(graph: &Graph) -> Vec<Range<u16>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for end in 0..=graph.places().end {
        if graph.next.get(usize::from(end)).is_none_or(|&next| next + 2 != end) {
            runs.extend((end - start >= SHORTEST_RUN).then(|| start - 1..end));
            start = end + 1;
        }
    }
    runs
}

/// Zips up as many runs as it can within the slack. It takes a zipper that costs waste only after
/// a number of tries for a free one, which `effort` multiplies.
pub fn zip_runs(
    graph: &Graph,
    slack: usize,
    effort: usize,
    search: &mut Search<'_>,
) -> Result<Zipped, Stop> {
    let mut all = Zipped { graph: graph.clone(), steps: Vec::new(), waste: 0 };
    let mut needed = search.quick_waste(graph)?;
    'runs: loop {
        let (runs, cycles) = (long_runs(&all.graph), Cycles::of(&all.graph));
        search.charge(all.graph.len())?;
        let patience = TRIES_PER_RUN * effort * runs.len();
        for tries in 0..2 * patience {
            if search.is_spent() {
                break;
            }
            let allowed = slack.min(all.waste + needed + tries / patience);
            let spare = search.rng.usize(..=(allowed - all.waste).min(1));
            let zipper = choose(&runs, &mut search.rng);
            let Some(zipped) = zipper.zip(&all.graph, &cycles, &runs, spare, search)? else {
                continue;
            };
            let still_needed = search.quick_waste(&zipped.graph)?;
            if all.waste + zipped.waste + still_needed <= allowed {
                (all.waste, needed) = (all.waste + zipped.waste, still_needed);
                all.graph = zipped.graph;
                all.steps.extend(zipped.steps);
                continue 'runs;
            }
        }
        return Ok(all);
    }
}

/// A zipper in the middle of one run, or from the end of one and the start of another.
fn choose(runs: &[Range<u16>], rng: &mut Rng) -> Zipper {
    let upper = &runs[rng.usize(..runs.len())];
    let lower = if rng.bool() { upper } else { &runs[rng.usize(..runs.len())] };
    let (high, low) = if upper == lower {
        let width = rng.u16(3..=3 + LEEWAY);
        let high = upper.start + (upper.end - upper.start - width - rng.u16(..2)) / 2;
        (high, high + width)
    } else {
        (upper.end - 1 - rng.u16(..=LEEWAY), lower.start + 1 + rng.u16(..=LEEWAY))
    };
    let teeth = (high - upper.start).min(lower.end - 1 - low);
    Zipper { high, low, teeth: teeth - rng.u16(..=LEEWAY) }
}

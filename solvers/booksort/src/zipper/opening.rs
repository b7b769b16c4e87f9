//! One random try at opening a zipper.

use std::ops::Range;

use solverd_api::{Rng, Stop};

use crate::graph::{Cycles, Graph, Step, Walk};
use crate::search::{Search, WORK_PER_MEND};
use crate::shift::{Cut, ascending, in_ring_order};

const MOST_MOVES: usize = 3;
/// The random moves that are looked at for each one that is made.
const SAMPLES: usize = 32;
/// How far from the zipper the opening may cut inside a run.
const NEAR: u16 = 3;

/// The places of `h` and `l`, and how many books to take from before the one and after the other.
#[derive(Clone, Copy)]
pub struct Zipper {
    pub high: u16,
    pub low: u16,
    pub teeth: u16,
}

/// Moves, the graph that they leave, and their waste.
pub struct Zipped {
    pub graph: Graph,
    pub steps: Vec<Step>,
    pub waste: usize,
}

impl Zipper {
    /// The moves that open it and zip it up, and their waste.
    pub fn zip(
        self,
        graph: &Graph,
        cycles: &Cycles,
        runs: &[Range<u16>],
        slack: usize,
        search: &mut Search<'_>,
    ) -> Result<Option<Zipped>, Stop> {
        let Self { high, low, teeth } = self;
        // It is open when these points lead to those.
        let links = [[low, high - 1], [low - 1, high]];
        search.charge(SAMPLES)?;
        if slack == 0 && !links.iter().all(|&[from, to]| cycles.are_related(from, to)) {
            return Ok(None);
        }
        let name = |place: u16| graph.names[usize::from(place)];
        let links = links.map(|link| link.map(name));
        let [near, far] = self
            .free_places(graph, runs)
            .map(|places| places.into_iter().map(name).collect::<Vec<_>>());
        let (mut opened, mut steps, mut waste, mut later_cycles) =
            (graph.clone(), Vec::new(), 0, None);
        loop {
            search.charge(graph.len() + 8 * SAMPLES)?;
            let places = opened.places_by_name();
            let place = |&name: &u16| places.get(usize::from(name)).copied().flatten();
            let [[Some(a), Some(b)], [Some(c), Some(d)]] =
                links.map(|link| link.each_ref().map(place))
            else {
                return Ok(None);
            };
            let (made, missing): (Vec<_>, Vec<_>) =
                [(a, b), (c, d)].into_iter().partition(|&(from, to)| opened.next(from) == to);
            if missing.is_empty() {
                break;
            }
            let cycles = later_cycles.as_ref().unwrap_or(cycles);
            let is_hopeless =
                waste == slack && missing.iter().any(|&(from, to)| !cycles.are_related(from, to));
            if is_hopeless || steps.len() == MOST_MOVES {
                return Ok(None);
            }
            let pick = |rng: &mut Rng| {
                let pool = if far.is_empty() || rng.bool() { &near } else { &far };
                place(&pool[rng.usize(..pool.len())])
                    .filter(|&at| made.iter().all(|link| link.0 != at))
            };
            let fits = |cut: &Cut| {
                cut[0] < cut[1] && cut[1] < cut[2] && waste + cycles.waste(*cut) <= slack
            };
            let Some(cut) = choose_cut(&missing, cycles, pick, fits, &mut search.rng) else {
                return Ok(None);
            };
            waste += cycles.waste(cut);
            steps.push(opened.step(cut));
            opened = opened.after(cut);
            later_cycles = Some(Cycles::of(&opened));
        }
        search.charge(graph.len() + WORK_PER_MEND * usize::from(teeth))?;
        let (places, mut walk) = (opened.places_by_name(), Walk::new(&opened));
        for tooth in low + 1..=low + teeth {
            let point = places.get(usize::from(name(tooth))).copied().flatten();
            let Some(cut) = point.and_then(|point| walk.double_mend(point)) else {
                return Ok(None);
            };
            walk.cut(cut);
        }
        let (graph, teeth) = walk.finish();
        steps.extend(teeth);
        Ok(Some(Zipped { graph, steps, waste }))
    }

    /// Where the opening may cut: near the zipper, and outside all runs.
    fn free_places(self, graph: &Graph, runs: &[Range<u16>]) -> [Vec<u16>; 2] {
        let Self { high, low, teeth } = self;
        let is_free = |place: &u16| {
            !(high - teeth..=high).contains(place) && !(low + 1..=low + teeth).contains(place)
        };
        let near = (high + 1..graph.places().end.min(high + 1 + NEAR))
            .chain(low.saturating_sub(NEAR)..=low);
        let starts = [0].into_iter().chain(runs.iter().map(|run| run.end));
        let ends = runs.iter().map(|run| run.start).chain([graph.places().end]);
        [
            near.filter(is_free).collect(),
            starts.zip(ends).flat_map(|(start, end)| start..end).collect(),
        ]
    }
}

/// A move that makes a missing link if one is found, and otherwise any that may prepare one.
fn choose_cut(
    missing: &[(u16, u16)],
    cycles: &Cycles,
    pick: impl Fn(&mut Rng) -> Option<u16>,
    fits: impl Fn(&Cut) -> bool,
    rng: &mut Rng,
) -> Option<Cut> {
    let linking = |rng: &mut Rng| {
        let (from, to) = missing[rng.usize(..missing.len())];
        let (holder, third) = (cycles.before(to), pick(rng)?);
        in_ring_order(holder, from, third).then(|| ascending([holder, from, third]))
    };
    let any = |rng: &mut Rng| Some(ascending([pick(rng)?, pick(rng)?, pick(rng)?]));
    let found = (0..SAMPLES).filter_map(|_| linking(rng)).find(&fits);
    found.or_else(|| (0..2 * SAMPLES).filter_map(|_| any(rng)).find(&fits))
}

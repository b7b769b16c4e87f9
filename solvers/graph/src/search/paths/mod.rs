//! The shortest paths that repeat no node.
//!
//! As in Yen's algorithm, every later path leaves an earlier one at some node by some link. Each
//! such set of paths waits in the queue under a lower bound from the tree, and is searched only
//! when that bound comes up. The sets along one stretch of a path wait as a single entry.

mod agenda;
mod detour;
mod lessons;
mod sparse;
mod strands;

use std::ops::Range;

use solverd_api::{Budget, Meter, Reservation, Result, Stop};

use self::agenda::{Agenda, Task};
use self::detour::{Arrival, Detour, Outcome};
use self::lessons::{Lesson, Lessons};
use self::strands::Strands;
use super::query::after;
use super::{Guide, Route, Routes, exact};
use crate::arrays::{NONE, bytes_of, cover};
use crate::network::Link;
use crate::weight::{CLOSED, add};

/// A detour may first expand this many nodes, and then `GROWTH` times as many at each try.
const FIRST_ALLOWANCE: u32 = 8;
const GROWTH: u32 = 4;

/// An exit that leads straight onto one of a path's last legs is dropped without a search.
const RECENT_LEGS: usize = 4;

/// A spot on a leg, and so the whole path from the source to there.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    leg: u32,
    spot: u32,
}

/// A stretch of a path along one strand. Paths share the legs that they have in common.
#[derive(Clone, Copy, Debug)]
struct Leg {
    /// Where the path left the leg before, and by which link.
    from: Fork,
    link: Link,
    start: u32,
    /// What the path costs if it keeps to the tree from here.
    cost: u64,
    /// The hops left at the start.
    hops: u32,
}

pub struct Paths {
    guide: Guide,
    strands: Strands,
    detour: Detour,
    lessons: Lessons,
    legs: Vec<Leg>,
    agenda: Agenda,
    /// The last path's own legs. Its successors are queued only when another is wanted.
    latest: Range<u32>,
    memory: Reservation,
}

impl Paths {
    pub fn new(guide: Guide, budget: &Budget) -> Result<Self> {
        let nodes = guide.network.node_count();
        let mut paths = Self {
            memory: budget.reserve(0)?,
            guide,
            strands: Strands::new(nodes),
            detour: Detour::default(),
            lessons: Lessons::default(),
            legs: Vec::new(),
            agenda: Agenda::default(),
            latest: 0..0,
        };
        paths.queue_source(&mut budget.meter(1024))?;
        Ok(paths)
    }

    fn queue_source(&mut self, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (source, hops) = (self.guide.query.from, self.guide.query.max_hops);
        if self.guide.distance(source).is_none() {
            return Ok(());
        }
        let start = self.strands.locate(source, &self.guide, meter)?;
        let (from, cost) = (Fork { leg: NONE, spot: NONE }, self.guide.tree.cost(source));
        self.legs.push(Leg { from, link: Link::default(), start, cost, hops });
        if source == self.guide.query.to {
            self.push(0, Task::Found { legs: 0..1 });
            return Ok(());
        }
        self.queue_fork(Fork { leg: 0, spot: start }, NONE, meter)
    }

    fn push(&mut self, bound: u64, task: Task) {
        if bound <= self.guide.query.max_cost {
            self.agenda.push(bound, task);
        }
    }

    fn queue_stretch(
        &mut self,
        leg: u32,
        spots: Range<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        if let Some((spot, slack)) = self.strands.least_slack(spots.clone()) {
            let task = Task::Stretch { best: Fork { leg, spot }, spots: spots.clone() };
            self.push(add(self.legs[leg as usize].cost, slack), task);
        }
        meter.spend(1 + spots.len() / 32)
    }

    fn queue_fork(&mut self, fork: Fork, taken: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let exits = self.strands.exits(fork.spot, &self.guide, meter)?;
        self.queue_exits(fork, exits, taken);
        Ok(())
    }

    fn queue_exits(&mut self, fork: Fork, mut exits: Range<u32>, taken: u32) {
        let exit = |index: u32| self.strands.exits[index as usize];
        let turns_back = |node: u32| {
            let (spot, recent) = (self.strands.find(node), stretches(&self.legs, fork));
            recent.take(RECENT_LEGS).any(|(leg, end)| (leg.start..=end).contains(&spot))
        };
        let is_open = |Link { edge, node, .. }| edge != taken && !turns_back(node);
        if let Some(first) = exits.find(|&index| is_open(exit(index).link)) {
            let bound = add(self.legs[fork.leg as usize].cost, exit(first).extra);
            self.push(bound, Task::Exits { fork, exits: first..exits.end, taken });
        }
    }

    /// Queues all the paths that leave the last one somewhere along its own legs.
    fn queue_successors(&mut self, meter: &mut Meter<'_>) -> Result<(), Stop> {
        for leg in self.latest.clone() {
            let start = self.legs[leg as usize].start;
            if leg + 1 == self.latest.end {
                return self.queue_leg(leg, self.strands.strand(start).last, meter);
            }
            let Leg { from: fork, link, .. } = self.legs[leg as usize + 1];
            let keeps_to_tree = link.edge == self.tree_edge(fork.spot);
            self.queue_leg(leg, fork.spot + u32::from(keeps_to_tree), meter)?;
            if !keeps_to_tree {
                self.queue_fork(fork, link.edge, meter)?;
            }
        }
        Ok(())
    }

    /// Queues the paths that leave the tree along a leg, before the spot `end`.
    fn queue_leg(&mut self, leg: u32, end: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let mut start = self.legs[leg as usize].start;
        self.strands.measure(start, &self.guide, meter)?;
        // A path that joins a strand midway may turn back along it, which the slack leaves out.
        if start < end && self.strands.behind(start) != NONE {
            self.queue_fork(Fork { leg, spot: start }, self.tree_edge(start), meter)?;
            start += 1;
        }
        self.queue_stretch(leg, start..end, meter)
    }

    fn tree_edge(&self, spot: u32) -> u32 {
        self.strands.spots[spot as usize].edge
    }

    /// Going on from a fork by a link. `None` if no hop is left.
    fn leave(&self, fork: Fork, link: Link) -> Option<Arrival> {
        let leg = &self.legs[fork.leg as usize];
        let so_far = leg.cost - self.strands.spots[fork.spot as usize].cost;
        let hops = after(leg.hops, fork.spot - leg.start);
        (hops > 0).then(|| Arrival { link, cost: add(so_far, link.weight), hops: after(hops, 1) })
    }

    fn search(
        &mut self,
        fork: Fork,
        exit: u32,
        mut allowance: u32,
        budget: &Budget,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let Some(first) = self.leave(fork, self.strands.exits[exit as usize].link) else {
            return Ok(());
        };
        let stretches = stretches(&self.legs, fork).map(|(leg, end)| leg.start..=end);
        self.detour.begin(stretches, &self.strands, meter)?;
        if let Some(lesson) =
            self.lessons.recall(exit, first.hops, |spot| self.detour.is_blocked(spot))
        {
            let bound = add(first.cost, lesson.rest);
            allowance = allowance.max(lesson.allowance);
            if lesson.rest == CLOSED {
                return Ok(());
            } else if bound > self.agenda.floor {
                self.push(bound, Task::Search { fork, exit, allowance });
                return Ok(());
            }
        }
        meter.spend(allowance as usize)?;
        let rest =
            match self.detour.run(first, allowance, &self.guide, &mut self.strands, budget)? {
                Outcome::Found(cost) => {
                    let legs = self.lay_legs(fork);
                    self.push(cost, Task::Found { legs });
                    cost - first.cost
                }
                Outcome::AtLeast(bound) => {
                    allowance = allowance.saturating_mul(GROWTH);
                    self.push(bound, Task::Search { fork, exit, allowance });
                    bound - first.cost
                }
                Outcome::Impossible => CLOSED,
            };
        if let Some(walls) = self.detour.walls() {
            self.lessons.keep(exit, Lesson { rest, hops: first.hops, allowance }, walls);
        }
        Ok(())
    }

    /// Makes legs of the detour that was found from `fork`, and of the tree's way on from its end.
    fn lay_legs(&mut self, mut fork: Fork) -> Range<u32> {
        let first = self.legs.len() as u32;
        let mut arrivals: Vec<Arrival> = self.detour.arrivals().collect();
        loop {
            let arrival = arrivals.pop().or_else(|| {
                let strand = self.strands.strand(fork.spot);
                fork.spot = strand.last;
                let step =
                    (strand.joins != NONE).then(|| self.strands.step(strand.last, strand.joins))?;
                self.leave(fork, step)
            });
            let Some(Arrival { link, cost, hops }) = arrival else {
                return first..self.legs.len() as u32;
            };
            let spot = self.strands.find(link.node);
            let stays_on_leg = fork.leg >= first
                && link.edge == self.tree_edge(fork.spot)
                && fork.spot != self.strands.strand(fork.spot).last;
            if !stays_on_leg {
                let cost = add(cost, self.guide.tree.cost(link.node));
                self.legs.push(Leg { from: fork, link, start: spot, cost, hops });
            }
            fork = Fork { leg: self.legs.len() as u32 - 1, spot };
        }
    }

    fn cover_memory(&mut self) -> Result<(), Stop> {
        if self.legs.len().max(self.agenda.len()) > (NONE / 2) as usize {
            return Err(Stop::TooLarge);
        }
        let lists = bytes_of(&self.legs) + self.agenda.bytes();
        cover(
            &mut self.memory,
            lists + self.strands.bytes() + self.detour.bytes() + self.lessons.bytes(),
        )
    }
}

/// The legs of the path up to a fork, last first, each with the spot at which it is left.
fn stretches(legs: &[Leg], mut fork: Fork) -> impl Iterator<Item = (&Leg, u32)> {
    std::iter::from_fn(move || {
        let leg = legs.get(fork.leg as usize)?;
        Some((leg, std::mem::replace(&mut fork, leg.from).spot))
    })
}

impl Routes for Paths {
    fn advance(&mut self, budget: &Budget) -> Result<Option<u64>> {
        let meter = &mut budget.meter(1024);
        self.queue_successors(meter)?;
        self.latest = 0..0;
        while let Some(task) = self.agenda.pop() {
            meter.tick()?;
            self.cover_memory()?;
            match task {
                Task::Stretch { best, spots } => {
                    self.queue_fork(best, self.tree_edge(best.spot), meter)?;
                    self.queue_stretch(best.leg, spots.start..best.spot, meter)?;
                    self.queue_stretch(best.leg, best.spot + 1..spots.end, meter)?;
                }
                Task::Exits { fork, exits, taken } => {
                    self.queue_exits(fork, exits.start + 1..exits.end, taken);
                    self.search(fork, exits.start, FIRST_ALLOWANCE, budget, meter)?;
                }
                Task::Search { fork, exit, allowance } => {
                    self.search(fork, exit, allowance, budget, meter)?
                }
                Task::Found { legs } => {
                    self.latest = legs;
                    return exact(self.agenda.floor).map(Some);
                }
            }
        }
        Ok(None)
    }

    fn trace(&self, route: &mut Route, budget: &Budget) -> Result<()> {
        route.steps.clear();
        let target = self.strands.find(self.guide.query.to);
        let end = Fork { leg: self.latest.end.wrapping_sub(1), spot: target };
        for (leg, end) in stretches(&self.legs, end) {
            for spot in (leg.start..end).rev() {
                route.push(self.strands.step(spot, spot + 1), budget)?;
            }
            if leg.from.leg != NONE {
                route.push(leg.link, budget)?;
            }
        }
        route.steps.reverse();
        Ok(())
    }
}

//! Collecting a file's edges into a graph.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use solverd_api::{Budget, Reservation, Result};

use crate::arrays::{Bits, cover, with_room};
use crate::graph::{Graph, Shape, Ways};
use crate::names::{Name, Names};
use crate::weight::{CLOSED, Weight, WeightList, Weights};

/// A header may claim this many nodes, and one more for each byte of its file.
const FREE_NODES: u64 = 1 << 16;

pub struct Builder<'a> {
    pub shape: Shape,
    /// An export's weights already share a unit, and it may have no edges.
    pub is_export: bool,
    weights: WeightList,
    memory: Reservation,
    budget: &'a Budget,
}

impl<'a> Builder<'a> {
    /// For the edges of `text`.
    pub fn new(ways: Ways, text: &str, budget: &'a Budget) -> Result<Self> {
        let mut lines = 1;
        for piece in text.as_bytes().chunks(1 << 18) {
            budget.check()?;
            lines += memchr::memchr_iter(b'\n', piece).count();
        }
        // Room takes no memory until it is filled.
        let room = lines.min(text.len() / "a b\n".len());
        let (shape, memory) = (
            Shape {
                ways,
                nodes: Names::expecting(room),
                ends: with_room(room),
                ..Shape::default()
            },
            budget.reserve(0)?,
        );
        Ok(Self { shape, is_export: false, weights: WeightList::with_room(room), memory, budget })
    }

    /// `weights` holds as many as the shape's ways call for.
    #[inline(always)]
    pub fn edge(
        &mut self,
        ends: [Name<'_>; 2],
        id: Option<&str>,
        weights: &[Weight],
    ) -> Result<()> {
        self.shape.push(ends, id, self.budget)?;
        weights.iter().for_each(|&weight| self.weights.push(weight));
        if self.shape.ends.len().is_multiple_of(256) { self.cover_memory() } else { Ok(()) }
    }

    pub fn node(&mut self, name: &str) -> Result<u32> {
        self.cover_memory()?;
        self.shape.nodes.intern(name)
    }

    fn cover_memory(&mut self) -> Result<()> {
        let weights = self.shape.ends.len() * self.shape.ways.weights_per_edge() * 9;
        Ok(cover(&mut self.memory, self.shape.heap_bytes() + weights)?)
    }

    /// Adds the nodes that a header counts and no edge names, unless their number is out of all
    /// proportion to the file.
    pub fn declared_nodes(&mut self, count: u64, file_bytes: usize) -> Result<()> {
        if count <= self.shape.nodes.len() as u64 || count > FREE_NODES + file_bytes as u64 {
            return Ok(());
        }
        let (first, mut meter) = (self.first_number(), self.budget.meter(1024));
        (first..first + count).try_for_each(|number| {
            meter.tick()?;
            self.node(itoa::Buffer::new().format(number)).map(drop)
        })
    }

    pub fn mark_zones(&mut self, is_zone: impl Fn(&str) -> bool) -> Result<()> {
        let mut meter = self.budget.meter(4096);
        for (name, node) in self.shape.nodes.iter().zip(0..) {
            meter.tick()?;
            if is_zone(name) {
                self.shape.zones.insert(node);
            }
        }
        Ok(())
    }

    /// Whether the file numbers its nodes from 0 or from 1.
    fn first_number(&self) -> u64 {
        self.shape.nodes.find("0").is_none().into()
    }

    /// With `dropped`, keeps the cheapest of parallel edges, and counts the others there.
    pub fn finish(self, dropped: Option<&mut usize>) -> Result<Graph> {
        let Self { mut shape, is_export, weights, memory, budget } = self;
        let mut weights = weights.into_weights(!is_export, budget)?;
        if let Some(dropped) = dropped {
            let dearer = dearer_parallels(&shape, &mut weights, budget)?;
            *dropped = dearer.iter().count();
            if *dropped > 0 {
                shape.remove(&dearer, &mut weights, budget)?;
            }
        }
        Graph::new(Arc::new(shape), weights, memory)
    }
}

/// The edges that are no longer needed. A two-way edge that loses one way has that way closed.
fn dearer_parallels(shape: &Shape, weights: &mut Weights, budget: &Budget) -> Result<Bits> {
    let (each, units) = (shape.ways.weights_per_edge(), &mut weights.units);
    let _memory = budget.reserve(units.len() * 32)?;
    let mut cheapest: HashMap<[u32; 2], u32> = HashMap::with_capacity(units.len());
    let (mut lost, mut meter) = (Bits::default(), budget.meter(1024));
    for way in 0..units.len() {
        meter.tick()?;
        let [from, to] = shape.ends[way / each];
        let is_backwards = way % each == 1 || (shape.ways == Ways::Undirected && from > to);
        let best = cheapest.entry(if is_backwards { [to, from] } else { [from, to] });
        let best = best.or_insert(way as u32);
        if *best != way as u32 {
            let wins = units[way] < units[*best as usize];
            let loser = if wins { std::mem::replace(best, way as u32) } else { way as u32 };
            units[loser as usize] = CLOSED;
            lost.insert(loser / each as u32);
        }
    }
    let is_closed =
        |&edge: &u32| units[edge as usize * each..][..each].iter().all(|&w| w == CLOSED);
    Ok(lost.iter().filter(is_closed).collect())
}

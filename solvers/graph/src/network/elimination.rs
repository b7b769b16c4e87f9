//! Taking nodes out of a network, one at a time, without changing the costs between the others.

use std::ops::Range;

use solverd_api::{Budget, Reservation, Stop};

use super::Network;
use crate::arrays::{bytes_of, cover, with_room};
use crate::weight::CLOSED;

/// Each pass takes out the nodes that have at most so many neighbours. More passes would leave
/// fewer nodes, but hardly fewer links.
const MOST_NEIGHBOURS: [usize; 5] = [2, 3, 3, 4, 5];

/// Searching a longer list of neighbours is slow, so a node that has one keeps them all.
const LONGEST_SEARCHED: usize = 48;

/// A node that another is joined to, and the least weights between the two. Either may be `CLOSED`.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Neighbour {
    pub node: u32,
    pub there: u64,
    pub back: u64,
}

/// A node's part of the arena.
#[derive(Clone, Copy)]
struct List {
    start: u32,
    length: u32,
    room: u32,
}

impl List {
    fn span(self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

/// A node that is taken out keeps the neighbours that it had then.
pub struct Elimination {
    lists: Vec<List>,
    arena: Vec<Neighbour>,
    memory: Reservation,
}

impl Elimination {
    pub fn new(network: &Network, budget: &Budget) -> Result<Self, Stop> {
        let (nodes, room) = (network.node_count(), 2 * network.link_count());
        let memory = budget.reserve(nodes * size_of::<List>() + room * size_of::<Neighbour>())?;
        let mut this = Self { lists: with_room(nodes), arena: with_room(room), memory };
        let mut meter = budget.meter(4096);
        for node in 0..nodes as u32 {
            let start = this.arena.len();
            let forth = network.outgoing(node).map(|link| (link.node, link.weight, CLOSED));
            let back = network.incoming(node).map(|link| (link.node, CLOSED, link.weight));
            forth.chain(back).filter(|link| link.0 != node).try_for_each(
                |(node, there, back)| {
                    let neighbour = Neighbour { node, there, back };
                    let known = &mut this.arena[start..];
                    if known.len() > LONGEST_SEARCHED || !merge(known, neighbour) {
                        this.arena.push(neighbour);
                    }
                    meter.tick()
                },
            )?;
            let length = (this.arena.len() - start) as u32;
            this.lists.push(List { start: start as u32, length, room: length });
            meter.tick()?;
        }
        Ok(this)
    }

    #[inline]
    pub fn neighbours(&self, node: u32) -> &[Neighbour] {
        &self.arena[self.lists[node as usize].span()]
    }

    /// Takes out all the nodes that it will. Gives the rest, followed by those, latest first, and
    /// the number of the rest.
    pub fn run(&mut self, budget: &Budget) -> Result<(Vec<u32>, usize), Stop> {
        let (mut order, mut taken_out) =
            ((0..self.lists.len() as u32).collect::<Vec<_>>(), Vec::new());
        let (mut rest, mut meter) = (order.len(), budget.meter(512));
        for most in MOST_NEIGHBOURS {
            for place in 0..std::mem::take(&mut rest) {
                meter.tick()?;
                let node = order[place];
                if self.take_out(node, most)? {
                    taken_out.push(node);
                } else {
                    order[rest] = node;
                    rest += 1;
                }
            }
        }
        taken_out.reverse();
        order[rest..].copy_from_slice(&taken_out);
        Ok((order, rest))
    }

    /// Takes the node out if it has at most `most` neighbours, and says whether it did.
    #[inline]
    fn take_out(&mut self, node: u32, most: usize) -> Result<bool, Stop> {
        let span = self.lists[node as usize].span();
        let is_short = |other: &Neighbour| self.neighbours(other.node).len() <= LONGEST_SEARCHED;
        if span.len() > most || !self.neighbours(node).iter().all(is_short) {
            return Ok(false);
        }
        for first in span.clone() {
            let first = self.arena[first];
            self.unlink(first.node, node);
            for second in span.clone() {
                let second = self.arena[second];
                let there = first.back.saturating_add(second.there);
                let back = second.back.saturating_add(first.there);
                if first.node != second.node && there.min(back) != CLOSED {
                    self.link(first.node, Neighbour { node: second.node, there, back })?;
                }
            }
        }
        Ok(true)
    }

    #[inline]
    fn unlink(&mut self, node: u32, gone: u32) {
        let list = &mut self.lists[node as usize];
        let neighbours = &mut self.arena[list.span()];
        let place = neighbours.iter().position(|neighbour| neighbour.node == gone);
        neighbours[place.expect("neighbours list each other")] = neighbours[neighbours.len() - 1];
        list.length -= 1;
    }

    #[inline]
    fn link(&mut self, node: u32, neighbour: Neighbour) -> Result<(), Stop> {
        let list = self.lists[node as usize];
        if merge(&mut self.arena[list.span()], neighbour) {
            return Ok(());
        }
        if list.length == list.room {
            self.relocate(node)?;
        }
        let list = &mut self.lists[node as usize];
        self.arena[list.span().end] = neighbour;
        list.length += 1;
        Ok(())
    }

    /// Moves a full list to the end of the arena, with as much room again.
    fn relocate(&mut self, node: u32) -> Result<(), Stop> {
        let (list, start) = (self.lists[node as usize], self.arena.len());
        let room = 2 * list.room;
        let end = u32::try_from(start + room as usize).map_err(|_| Stop::TooLarge)?;
        cover(&mut self.memory, bytes_of(&self.lists) + end as usize * size_of::<Neighbour>())?;
        self.arena.extend_from_within(list.span());
        self.arena.resize(end as usize, self.arena[start]);
        self.lists[node as usize] = List { start: start as u32, room, ..list };
        Ok(())
    }
}

/// Lowers the weights of a neighbour that is already known, and says whether it was.
#[inline]
fn merge(known: &mut [Neighbour], new: Neighbour) -> bool {
    let Some(old) = known.iter_mut().find(|old| old.node == new.node) else {
        return false;
    };
    (old.there, old.back) = (new.there.min(old.there), new.back.min(old.back));
    true
}

//! The boards that a round has yet to expand, the most promising first.
//!
//! The order doesn't matter in a round that has no solution, and decides how long the last takes.

use super::expand::{BATCH, Child};
use super::node::Node;

const NONE: u32 = u32::MAX;

/// With more nodes waiting it goes depth first, which bounds its memory.
const CROWDED: usize = 8192;
/// A spare move in either view promises as much as being so many moves deeper.
const SPARE_WORTH: usize = 4;

#[inline(always)]
fn promise(depth: u16, spare: [u16; 2]) -> usize {
    usize::from(depth) + SPARE_WORTH * (usize::from(spare[0]) + usize::from(spare[1]))
}

/// A stack for each promise, linked through one pool of nodes.
pub struct Frontier<const P: usize> {
    pool: Vec<Node<P>>,
    tops: Vec<u32>,
    /// The top of the pool's unused nodes.
    free: u32,
    /// No higher stack has a node.
    highest: usize,
    count: usize,
}

impl<const P: usize> Frontier<P> {
    /// For a round of at most `limit` moves.
    pub fn new(limit: usize) -> Self {
        let (pool, tops) = (Vec::with_capacity(CROWDED / 4), vec![NONE; SPARE_WORTH * limit + 1]);
        Self { pool, tops, free: NONE, highest: 0, count: 0 }
    }

    /// Each level of a dive leaves up to two batches behind, and the pool grows by doubling.
    pub fn most_bytes(limit: usize) -> usize {
        2 * (CROWDED + 2 * BATCH * limit) * size_of::<Node<P>>()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Among equals, the first of them will be taken first.
    pub fn extend(&mut self, nodes: &[Node<P>]) {
        for node in nodes.iter().rev() {
            self.push_copy(node, promise(node.depth, node.spare));
        }
    }

    #[inline(always)]
    pub fn push_child(&mut self, parent: &Node<P>, child: &Child) -> &Node<P> {
        let least = if self.count > CROWDED { self.highest } else { 0 };
        let promise = promise(parent.depth + 1, child.spare).max(least);
        let node = self.push_copy(parent, promise);
        child.apply(parent, node);
        node
    }

    #[inline(always)]
    fn push_copy(&mut self, node: &Node<P>, promise: usize) -> &mut Node<P> {
        if self.free == NONE {
            self.grow(node);
        }
        let (at, copy) = (self.free, &mut self.pool[self.free as usize]);
        (self.free, self.highest, self.count) =
            (copy.link, self.highest.max(promise), self.count + 1);
        *copy = *node;
        copy.link = std::mem::replace(&mut self.tops[promise], at);
        copy
    }

    #[cold]
    fn grow(&mut self, filler: &Node<P>) {
        let first = self.pool.len() as u32;
        let links = (first + 1..first + BATCH as u32).chain([NONE]);
        self.pool.extend(links.map(|link| Node { link, ..*filler }));
        self.free = first;
    }

    /// Gives up every other node, so that both halves are about as large and as promising.
    pub fn give_half(&mut self, given: &mut Vec<Node<P>>) {
        let (mut batch, mut kept) = ([self.pool[0]; BATCH], Vec::new());
        while let count @ 1.. = self.take(&mut batch) {
            kept.extend(batch[..count].iter().step_by(2));
            given.extend(batch[1..count].iter().step_by(2));
        }
        self.extend(&kept);
    }

    /// Moves the most promising nodes to a batch, and gives their number.
    #[inline(always)]
    pub fn take(&mut self, batch: &mut [Node<P>; BATCH]) -> usize {
        let (count, mut at) = (self.count.min(BATCH), self.tops[self.highest]);
        for slot in &mut batch[..count] {
            while at == NONE {
                self.tops[self.highest] = NONE;
                self.highest -= 1;
                at = self.tops[self.highest];
            }
            let node = &mut self.pool[at as usize];
            *slot = *node;
            (at, node.link, self.free) = (node.link, self.free, at);
        }
        (self.tops[self.highest], self.count) = (at, self.count - count);
        count
    }
}

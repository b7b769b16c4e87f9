//! A run of a batch's requests, ready to send.

use std::io::Read;
use std::ops::Range;

use super::appetite::Appetite;
use crate::Refusal;
use crate::cli::catalog::Catalog;

const LARGEST_CHUNK: usize = 256 << 10;
/// Four times what a daemon usually takes. A line or row is held whole, so it needs a limit.
pub const LONGEST_LINE_MIB: u64 = 64;

pub type File = Box<dyn Read + Send>;

#[derive(Default)]
pub struct Chunk {
    /// The requests, back to back.
    pub wire: Vec<u8>,
    pub items: Vec<Item>,
    /// The size of its longest request.
    pub longest: usize,
    /// How far into the file it ends.
    pub bytes_read: u64,
}

pub struct Item {
    /// Where its request starts in `wire`.
    pub start: usize,
    /// Its place in the catalog.
    pub command: Option<usize>,
    /// The input's cells, if the output carries them through.
    pub cells: Vec<String>,
    /// Set when the line can't be made into a request, and so has nothing in `wire`.
    pub refusal: Option<Box<Refusal>>,
}

impl Item {
    pub fn writes(&self, catalog: &Catalog) -> bool {
        self.command.is_some_and(|at| catalog.commands[at].writes)
    }
}

impl Chunk {
    /// Adds the request that `write` spells, or the reason that it can't.
    #[inline]
    pub fn push(
        &mut self,
        command: Option<usize>,
        cells: Vec<String>,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), Refusal>,
    ) {
        let start = self.wire.len();
        let refusal = write(&mut self.wire).inspect_err(|_| self.wire.truncate(start)).err();
        self.longest = self.longest.max(self.wire.len() - start);
        self.items.push(Item { start, command, cells, refusal: refusal.map(Box::new) });
    }

    /// The requests of these items.
    pub fn requests(&self, items: Range<usize>) -> &[u8] {
        let start = |at: usize| self.items.get(at).map_or(self.wire.len(), |item| item.start);
        &self.wire[start(items.start)..start(items.end)]
    }

    pub fn clear(&mut self) {
        self.wire.clear();
        self.items.clear();
        self.longest = 0;
    }

    #[inline]
    pub fn has_room(&self, appetite: Appetite) -> bool {
        appetite.wants_more(self.items.len(), self.longest) && self.wire.len() < LARGEST_CHUNK
    }
}

pub trait Source: Send {
    /// The names of an item's cells.
    fn columns(&self) -> Vec<String>;

    /// Adds to an empty chunk, which stays empty only at the end of the file.
    fn fill(&mut self, chunk: &mut Chunk, appetite: Appetite) -> anyhow::Result<()>;
}

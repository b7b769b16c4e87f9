//! Lanes taking turns at a batch's file.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, RwLock, mpsc, oneshot};

use super::chunk::{Chunk, Source};
use super::lane::{Lane, Printed};
use crate::cli::catalog::Catalog;

/// After a longer chunk, the wait for the next is too small a part to be worth a spare lane.
const QUICK_CHUNK: Duration = Duration::from_millis(25);

pub type Slot = oneshot::Receiver<Printed>;

/// What the lanes take turns at.
pub struct Feed {
    pub source: Box<dyn Source>,
    pub slots: mpsc::Sender<Slot>,
    /// Taken in the file's order, and alone by a chunk that changes stored data.
    pub barrier: Arc<RwLock<()>>,
}

pub struct Runner {
    pub lane: Lane,
    pub chunk: Chunk,
    pub feed: Arc<Mutex<Feed>>,
    pub catalog: Arc<Catalog>,
}

impl Runner {
    /// A core would stand idle between quick chunks, so each one calls on a spare lane. Long
    /// searches don't: sharing a core would halve what they can prove by their deadline.
    pub async fn keep_busy(mut self, call_spare: mpsc::Sender<()>) {
        while let Some(took) = self.answer_chunk().await {
            if took < QUICK_CHUNK {
                _ = call_spare.try_send(());
            }
        }
    }

    /// Runs as a spare lane, which answers a chunk for each call.
    pub async fn stand_by(mut self, mut calls: mpsc::Receiver<()>) {
        while calls.recv().await.is_some() && self.answer_chunk().await.is_some() {}
    }

    /// How long the next chunk took, or `None` if the batch is over.
    async fn answer_chunk(&mut self) -> Option<Duration> {
        let Self { lane, chunk, feed, catalog } = self;
        let mut feed = feed.lock().await;
        let (report, slot) = oneshot::channel();
        feed.slots.send(slot).await.ok()?;
        chunk.clear();
        let read = tokio::task::block_in_place(|| feed.source.fill(chunk, lane.appetite));
        let mut commands = chunk.items.iter().filter_map(|item| item.command);
        let (writes, barrier) =
            (commands.any(|at| catalog.commands[at].writes), feed.barrier.clone());
        let turn = match writes {
            true => (Some(barrier.write_owned().await), None),
            false => (None, Some(barrier.read_owned().await)),
        };
        drop(feed);
        let began = Instant::now();
        let mut printed = lane.answer(chunk, writes, catalog).await;
        printed.fault = printed.fault.or(read.err());
        let is_over = printed.fault.is_some() || chunk.items.is_empty();
        if printed.fault.is_some() {
            // No later change may run once an earlier request has been left unanswered.
            std::mem::forget(turn);
        }
        report.send(printed).ok()?;
        (!is_over).then(|| began.elapsed())
    }
}

//! Lanes taking turns at a batch's file.

use std::sync::Arc;

use tokio::sync::{Mutex, RwLock, mpsc, oneshot};

use super::chunk::{Chunk, Source};
use super::lane::{Lane, Printed};
use crate::cli::catalog::Catalog;

pub type Slot = oneshot::Receiver<Printed>;

/// What the lanes take turns at.
pub struct Feed {
    pub source: Box<dyn Source>,
    pub slots: mpsc::Sender<Slot>,
    /// Taken in the file's order, and alone by a chunk that changes stored data.
    pub barrier: Arc<RwLock<()>>,
}

/// Answers chunks until the batch is over.
pub async fn keep_busy(
    mut lane: Lane,
    feed: Arc<Mutex<Feed>>,
    catalog: Arc<Catalog>,
) -> Option<()> {
    let mut chunk = Chunk::default();
    loop {
        let mut feed = feed.lock().await;
        let (report, slot) = oneshot::channel();
        feed.slots.send(slot).await.ok()?;
        chunk.clear();
        let read = tokio::task::block_in_place(|| feed.source.fill(&mut chunk, lane.appetite));
        let (writes, barrier) =
            (chunk.items.iter().any(|item| item.writes(&catalog)), feed.barrier.clone());
        let turn = match writes {
            true => (Some(barrier.write_owned().await), None),
            false => (None, Some(barrier.read_owned().await)),
        };
        drop(feed);
        let mut printed = lane.answer(&chunk, &catalog).await;
        printed.fault = printed.fault.or(read.err());
        if printed.fault.is_some() {
            // No later change may run once an earlier request has been left unanswered.
            std::mem::forget(turn);
            return report.send(printed).ok();
        }
        report.send(printed).ok().filter(|()| !chunk.items.is_empty())?;
    }
}

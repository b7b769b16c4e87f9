//! `--each`: a request for each line or table row, over several connections, printed in order.
//!
//! Each lane takes the next chunk of the file, has it answered, and hands the printed replies to
//! the slot that the chunk drew when it was read. The slots are few, so memory stays flat.

mod appetite;
#[cfg(any(test, feature = "fuzzing"))]
pub mod check;
mod chunk;
mod feed;
mod lane;
mod line_ends;
mod lines;
mod patience;
mod sheet;
mod table;

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use solverd_protocol::words::is_same_key;
use tokio::sync::{Mutex, mpsc};

use super::catalog::Catalog;
use super::print::{self, Format, Printer};
use super::progress::Progress;
use super::single::Session;
use super::{Verdict, input, spelling};
use crate::Request;
use chunk::{File, Source};
use feed::{Feed, Slot};
use lane::Lane;
use line_ends::LineFeeds;
use patience::{Patience, is_lasting};

/// How many chunks each lane may run ahead of a slow one.
const SLOTS_PER_LANE: usize = 32;

pub async fn run(
    mut session: Session,
    words: &[String],
    file: &Path,
    connections: Option<NonZero<u16>>,
) -> anyhow::Result<Verdict> {
    let (catalog, threads) = survey(&mut session).await?;
    // A table of many replies reads better than many pictures.
    let format = if session.format == Format::Pretty { Format::Raw } else { session.format };
    ensure!(
        format != Format::Csv || !words.is_empty(),
        "--csv needs one command for the whole table: give its words"
    );
    let command = catalog.position(&words.join(" "));
    if command.is_none() && !words.is_empty() {
        // The daemon has the best words for what is wrong.
        let request = words.iter().take(2).fold(Request::default(), Request::word);
        session.connection.call(&request).await?;
    }
    let source = source(input::open(file)?, words, &catalog, format == Format::Csv)
        .with_context(|| file.display().to_string())?;
    let draws = words
        .iter()
        .filter_map(|word| spelling::split_option(word))
        .any(|(key, _)| is_same_key(key, "draw"));
    let mut printer = Printer::new(format, draws);
    print::flush(
        &mut printer.heading(command.map(|at| &catalog.commands[at]), &source.columns()),
        format,
    )?;

    // No more than the cores, since a search that shares one proves less by its deadline.
    // Two at least, so that a daemon never waits for the client.
    let usual = threads.max(2) * session.daemons.count();
    let lanes = connections.map_or(usual, |count| count.get().into());
    let (slots, filled) = mpsc::channel(lanes * SLOTS_PER_LANE);
    let feed = Arc::new(Mutex::new(Feed { source, slots, barrier: Arc::default() }));
    drop(session.connection);
    for index in 0..lanes {
        let lane = Lane::new(session.daemons.clone(), index, printer.clone());
        tokio::spawn(feed::keep_busy(lane, feed.clone(), catalog.clone()));
    }
    drop(feed);
    // Where the replies scroll by, they are the progress.
    let bar = (!io::stdout().is_terminal()).then(|| Progress::start(input::plain_size(file)));
    print_in_order(filled, bar, format).await
}

fn source(
    file: File,
    words: &[String],
    catalog: &Arc<Catalog>,
    keeps_cells: bool,
) -> anyhow::Result<Box<dyn Source>> {
    let file = Box::new(LineFeeds::new(file));
    Ok(if words.iter().any(|word| table::has_placeholder(word)) {
        Box::new(table::Table::open(file, words, catalog, keeps_cells)?)
    } else {
        Box::new(lines::Lines::new(file, words, catalog.clone(), keeps_cells)?)
    })
}

/// The commands and the number of cores, from any daemon that is taking requests.
async fn survey(session: &mut Session) -> anyhow::Result<(Arc<Catalog>, usize)> {
    let mut patience = Patience::default();
    loop {
        let asking = async {
            if patience.failures > 0 {
                session.connection = session.daemons.connect(patience.failures).await?;
            }
            let stats = session.connection.call(&Request::new("stats")).await?.fields;
            Ok((session.catalog().await?, stats.parse("threads").unwrap_or(1)))
        };
        match asking.await {
            Err(error) if !is_lasting(&error) && !patience.has_run_out() => patience.pause().await,
            outcome => return outcome,
        }
    }
}

async fn print_in_order(
    mut slots: mpsc::Receiver<Slot>,
    bar: Option<Progress>,
    format: Format,
) -> anyhow::Result<Verdict> {
    let (mut worst, mut count) = (Verdict::default(), 0);
    while let Some(slot) = slots.recv().await {
        let mut printed = slot.await?;
        print::flush(&mut printed.out, format)?;
        (worst, count) = (worst.max(printed.worst), count + printed.replies);
        if let Some(fault) = printed.fault {
            return Err(fault.context(format!("stopped after {count} replies")));
        }
        if let Some(bar) = &bar {
            bar.set_position(printed.bytes_read);
            bar.set_message(format!("{count} answered"));
        }
    }
    Ok(worst)
}

//! One connection's share of a batch, which outlives the daemons that serve it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use tokio::io::AsyncWriteExt;

use super::appetite::Appetite;
use super::chunk::Chunk;
use super::patience::{Patience, is_lasting};
use crate::cli::Verdict;
use crate::cli::catalog::Catalog;
use crate::cli::daemons::Daemons;
use crate::cli::print::Printer;
use crate::{Connection, Error, Line, Reader};

/// A connection is then made anew, which brings a restarted daemon back into use.
const CONNECTION_LIFE: Duration = Duration::from_secs(3);

/// A chunk's replies.
#[derive(Default)]
pub struct Printed {
    pub out: Vec<u8>,
    pub replies: usize,
    pub worst: Verdict,
    pub bytes_read: u64,
    /// Why the batch can't go on after these replies.
    pub fault: Option<anyhow::Error>,
    /// How much of `out` belongs to whole replies.
    settled: usize,
}

pub struct Lane {
    daemons: Arc<Daemons>,
    index: usize,
    connection: Option<(Connection, Instant)>,
    /// In its state between replies.
    printer: Printer,
    pub appetite: Appetite,
}

/// One try at the requests of a chunk that have no reply yet, up to `end`.
struct Attempt<'a> {
    chunk: &'a Chunk,
    end: usize,
    catalog: &'a Catalog,
    printer: Printer,
    printed: &'a mut Printed,
    /// From this item on, `busy` and `draining` end the attempt and aren't printed.
    retries_from: usize,
}

impl Lane {
    pub fn new(daemons: Arc<Daemons>, index: usize, printer: Printer) -> Self {
        Self { daemons, index, connection: None, printer, appetite: Appetite::default() }
    }

    pub async fn answer(&mut self, chunk: &Chunk, catalog: &Catalog) -> Printed {
        let (began, mut printed) =
            (Instant::now(), Printed { bytes_read: chunk.bytes_read, ..Printed::default() });
        printed.out.reserve(2 * chunk.wire.len());
        printed.fault = self.persist(chunk, catalog, &mut printed).await.err();
        let (took, output) = (began.elapsed(), printed.out.len());
        self.appetite = self.appetite.after(chunk.items.len(), chunk.longest, took, output);
        printed
    }

    /// Reads and changes are sent apart, since only reads may be sent again.
    async fn persist(
        &mut self,
        chunk: &Chunk,
        catalog: &Catalog,
        printed: &mut Printed,
    ) -> anyhow::Result<()> {
        let mut patience = Patience::default();
        while let rest @ [next, ..] = &chunk.items[printed.replies..] {
            let (answered, writes) = (printed.replies, next.writes(catalog));
            let end =
                answered + rest.iter().take_while(|item| item.writes(catalog) == writes).count();
            let gives_up = patience.has_run_out();
            let retries_from = if writes { end } else { answered + usize::from(gives_up) };
            let printer = self.printer.clone();
            let attempt = Attempt { chunk, end, catalog, printer, printed, retries_from };
            let outcome = match writes {
                true => self.send_changes(attempt).await,
                false => self.send_reads(attempt, patience.failures).await,
            };
            printed.out.truncate(printed.settled);
            if printed.replies > answered {
                patience = Patience::default();
            }
            let was_last_try = writes || (gives_up && printed.replies == answered);
            match outcome {
                Ok(()) => {}
                Err(error) if was_last_try || is_lasting(&error) => return Err(error),
                Err(_) => patience.pause().await,
            }
        }
        Ok(())
    }

    async fn send_changes(&mut self, attempt: Attempt<'_>) -> anyhow::Result<()> {
        self.connection = None;
        let connection = self.daemons.connect_to_first().await?;
        let outcome = self.send(connection, Instant::now(), attempt).await;
        outcome.context("some of the changes after the last reply may have been made")
    }

    /// Each failure moves it on to the next daemon.
    async fn send_reads(&mut self, attempt: Attempt<'_>, failures: usize) -> anyhow::Result<()> {
        let kept = self.connection.take().filter(|(_, opened)| opened.elapsed() < CONNECTION_LIFE);
        let (connection, opened) = match kept {
            Some(kept) => kept,
            None => (self.daemons.connect(self.index + failures).await?, Instant::now()),
        };
        self.send(connection, opened, attempt).await
    }

    /// Keeps the connection, unless the attempt fails.
    async fn send(
        &mut self,
        mut connection: Connection,
        opened: Instant,
        mut attempt: Attempt<'_>,
    ) -> anyhow::Result<()> {
        let requests = attempt.chunk.requests(attempt.printed.replies..attempt.end);
        let sending = async {
            // A failed write shows as a failed read, after the replies that did come.
            _ = connection.writer.write_all(requests).await;
            Ok(())
        };
        tokio::try_join!(sending, attempt.read_replies(&mut connection.reader))?;
        self.connection = Some((connection, opened));
        Ok(())
    }
}

impl Attempt<'_> {
    async fn read_replies(&mut self, reader: &mut Reader) -> Result<(), Error> {
        while let Some(item) = self.chunk.items[..self.end].get(self.printed.replies) {
            if let Some(refusal) = &item.refusal {
                self.print(&format!("err {refusal}"), &Line::Err((**refusal).clone()));
            } else if let Some(raw) = reader.buffered_line().transpose()? {
                match Line::parse(raw)?.1 {
                    Line::Err(refusal)
                        if refusal.code.is_transient()
                            && self.printed.replies >= self.retries_from =>
                    {
                        return Err(refusal.into());
                    }
                    Line::Progress(_) => {}
                    line => self.print(raw, &line),
                }
            } else {
                reader.fill().await?;
            }
        }
        Ok(())
    }

    #[inline]
    fn print(&mut self, raw: &str, line: &Line<'_>) {
        let (printed, catalog) = (&mut *self.printed, self.catalog);
        let item = &self.chunk.items[printed.replies];
        self.printer.line(
            item.command.map(|at| &catalog.commands[at]),
            &item.cells,
            raw,
            line,
            &mut printed.out,
        );
        if let Some(verdict) = Verdict::of(line) {
            printed.worst = printed.worst.max(verdict);
            printed.replies += 1;
            printed.settled = printed.out.len();
        }
    }
}

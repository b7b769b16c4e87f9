//! One connection's share of a batch, which outlives the daemons that serve it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use tokio::io::AsyncWriteExt;

use super::appetite::Appetite;
use super::chunk::Chunk;
use crate::cli::Verdict;
use crate::cli::catalog::Catalog;
use crate::cli::daemons::Daemons;
use crate::cli::print::Printer;
use crate::{Code, Connection, Error, Line, Reader};

/// A connection is then made anew, which brings a restarted daemon back into use.
const CONNECTION_LIFE: Duration = Duration::from_secs(3);
/// How long one request is sent again before the lane gives up.
const PATIENCE: Duration = Duration::from_secs(30);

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

/// One try at the requests of a chunk that have no reply yet.
struct Attempt<'a> {
    chunk: &'a Chunk,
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

    pub async fn answer(&mut self, chunk: &Chunk, writes: bool, catalog: &Catalog) -> Printed {
        let (began, mut printed) =
            (Instant::now(), Printed { bytes_read: chunk.bytes_read, ..Printed::default() });
        printed.out.reserve(2 * chunk.wire.len());
        printed.fault = self.persist(chunk, writes, catalog, &mut printed).await.err();
        let (took, output) = (began.elapsed(), printed.out.len());
        self.appetite = self.appetite.after(chunk.items.len(), chunk.longest, took, output);
        printed
    }

    async fn persist(
        &mut self,
        chunk: &Chunk,
        writes: bool,
        catalog: &Catalog,
        printed: &mut Printed,
    ) -> anyhow::Result<()> {
        let (mut failures, mut failing_since) = (0, Instant::now());
        while printed.replies < chunk.items.len() {
            let answered = printed.replies;
            let gives_up = failures > 0 && failing_since.elapsed() > PATIENCE;
            // Changes all go to the first daemon, and once: a lost reply doesn't mean a lost change.
            let (preferred, retries_from) = if writes {
                (0, usize::MAX)
            } else {
                (self.index + failures, answered + usize::from(gives_up))
            };
            let attempt =
                Attempt { chunk, catalog, printer: self.printer.clone(), printed, retries_from };
            let Err(error) = self.attempt(preferred, writes, attempt).await else { break };
            printed.out.truncate(printed.settled);
            if writes {
                return Err(error)
                    .context("some of the changes after the last reply may have been made");
            }
            if printed.replies > answered {
                failures = 0;
            } else if gives_up || error.downcast_ref().and_then(Error::code) == Some(Code::Denied) {
                return Err(error);
            }
            if failures == 0 {
                failing_since = Instant::now();
            }
            tokio::time::sleep(Duration::from_millis(2 << failures.min(8))).await;
            failures += 1;
        }
        Ok(())
    }

    async fn attempt(
        &mut self,
        preferred: usize,
        writes: bool,
        mut attempt: Attempt<'_>,
    ) -> anyhow::Result<()> {
        let kept = self
            .connection
            .take()
            .filter(|(_, opened)| !writes && opened.elapsed() < CONNECTION_LIFE);
        let (mut connection, opened) = match kept {
            Some(kept) => kept,
            None => (self.daemons.connect(preferred).await?, Instant::now()),
        };
        let requests = &attempt.chunk.wire[attempt.chunk.items[attempt.printed.replies].start..];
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
        while let Some(item) = self.chunk.items.get(self.printed.replies) {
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

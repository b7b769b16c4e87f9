//! One request at a time: from the command line, or from the prompt.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use solverd_protocol::words::{self, Words};
use tokio::signal::unix::{SignalKind, signal};

use super::catalog::{Catalog, Command};
use super::daemons::Daemons;
use super::print::{self, Format, Printer};
use super::progress::Progress;
use super::{Verdict, input, spelling};
use crate::{Code, Connection, Line, Refusal, Request};

pub struct Session {
    pub daemons: Arc<Daemons>,
    pub connection: Connection,
    pub format: Format,
    catalog: Option<Arc<Catalog>>,
    /// The first word of every request, if that is known.
    solver: Option<String>,
}

/// How an exchange ended.
pub enum Ending {
    Printed(Verdict),
    /// Nothing is printed yet: the caller may find the input and ask again.
    InputNeeded(Refusal),
}

impl Session {
    pub fn new(daemons: Arc<Daemons>, connection: Connection, format: Format) -> Self {
        Self { daemons, connection, format, catalog: None, solver: None }
    }

    /// Leaves the other solvers out of its catalog.
    pub fn for_solver(self, solver: Option<&str>) -> Self {
        Self { solver: solver.map(String::from), ..self }
    }

    /// Fetched only when needed, as it takes longer than most requests.
    pub async fn catalog(&mut self) -> anyhow::Result<Arc<Catalog>> {
        if let Some(catalog) = &self.catalog {
            return Ok(catalog.clone());
        }
        let fetched = Catalog::fetch(&mut self.connection, self.solver.as_deref()).await?;
        Ok(self.catalog.insert(Arc::new(fetched)).clone())
    }

    pub async fn run_words(
        &mut self,
        words: &[String],
        file: Option<&Path>,
    ) -> anyhow::Result<Verdict> {
        let has_list = words.iter().any(|word| spelling::may_be_list(word));
        let catalog = if has_list { Some(self.catalog().await?) } else { None };
        let command = catalog.as_ref().and_then(|catalog| catalog.find(&words.join(" ")));
        let mut request = words.iter().try_fold(Request::default(), |request, word| {
            spelling::add_word(request, word, command)
        })?;
        if let Some(file) = file {
            request = request.body(input::read(file)?);
        }
        let (request, ending) = self.exchange(request).await?;
        let refusal = match ending {
            Ending::Printed(verdict) => return Ok(verdict),
            Ending::InputNeeded(refusal) => refusal,
        };
        if io::stdin().is_terminal() {
            _ = writeln!(io::stderr(), "Type or paste the input, then press Ctrl-D.");
        }
        let body = tokio::select! {
            body = tokio::task::spawn_blocking(|| input::read(Path::new("-"))) => body??,
            _ = tokio::signal::ctrl_c() => return Ok(Verdict::Interrupted),
        };
        self.retry_with(request, body, refusal).await
    }

    /// Asks again with the input that was needed, or reports that there was none.
    pub async fn retry_with(
        &mut self,
        request: Request,
        body: Vec<u8>,
        refusal: Refusal,
    ) -> anyhow::Result<Verdict> {
        if !body.is_empty()
            && let Ending::Printed(verdict) = self.exchange(request.body(body)).await?.1
        {
            return Ok(verdict);
        }
        print::refusal(self.format, &refusal)?;
        Ok(Verdict::Error)
    }

    /// Sends a request and prints its reply. Ctrl-C cancels it; a second one gives up on it.
    pub async fn exchange(&mut self, mut request: Request) -> anyhow::Result<(Request, Ending)> {
        let catalog = if self.format == Format::Raw { None } else { Some(self.catalog().await?) };
        let command = catalog.as_ref().and_then(|catalog| catalog.find(&request.line()));
        let draws = has_key(&request, "draw");
        if let Some(command) = command.filter(|_| self.format == Format::Pretty) {
            request = for_a_terminal(request, command);
        }
        let mut interrupts = signal(SignalKind::interrupt())?;
        tokio::select! {
            // If the daemon closed instead of reading, its reply says why.
            _ = self.connection.send(&request) => {}
            _ = interrupts.recv() => anyhow::bail!("interrupted while the request was being sent"),
        }

        let mut printer = Printer::new(self.format, draws);
        let mut out = printer.heading(command, &[]);
        let (mut bar, mut cancelled) = (None, false);
        let ending = loop {
            let Some(raw) = self.connection.reader.buffered_line().transpose()? else {
                if printer.has_begun() {
                    print::flush(&mut out, self.format)?;
                }
                tokio::select! {
                    filled = self.connection.reader.fill() => filled?,
                    _ = interrupts.recv() => {
                        anyhow::ensure!(!cancelled, "interrupted before the reply came");
                        cancelled = true;
                        self.connection.send(&Request::new("cancel")).await?;
                    }
                }
                continue;
            };
            let line = Line::parse(raw)?.1;
            if let Line::Progress(figures) = &line
                && self.format != Format::Raw
            {
                printer.pause(&mut out);
                print::flush(&mut out, self.format)?;
                bar.get_or_insert_with(|| Progress::start(None)).show(figures);
                continue;
            }
            bar = None;
            match &line {
                Line::Err(refusal) if refusal.code == Code::InputNeeded && !request.has_body() => {
                    break Ending::InputNeeded(refusal.clone());
                }
                _ => printer.alone(command, raw, &line, &mut out)?,
            }
            if let Some(verdict) = Verdict::of(&line) {
                print::flush(&mut out, self.format)?;
                break Ending::Printed(verdict);
            }
        };
        if cancelled {
            self.connection.reader.line().await?;
        }
        Ok((request, ending))
    }
}

fn has_key(request: &Request, key: &str) -> bool {
    let line = request.line();
    Words::new(&line)
        .flatten()
        .filter_map(|word| word.key)
        .any(|given| words::is_same_key(given, key))
}

/// Asks for progress and a picture, unless the user has said otherwise.
fn for_a_terminal(mut request: Request, command: &Command) -> Request {
    // A list is shown as a table already.
    let has_picture = command.is_comparison() || (!command.prints && command.row.is_empty());
    for (key, wanted) in [("progress", true), ("draw", has_picture)] {
        if wanted && !command.param(key).is_null() && !has_key(&request, key) {
            request = request.option(key, true);
        }
    }
    request
}

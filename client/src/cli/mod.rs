//! The `solve` command line. It knows no solver: it learns the commands from `describe`.

mod batch;
mod catalog;
mod daemons;
mod flags;
mod input;
mod manual;
mod mcp;
mod print;
mod progress;
mod prompt;
mod script;
mod single;
mod spelling;
mod stress;
mod verdict;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Parser;
use solverd_protocol::words;
use tokio::io::DuplexStream;
use tokio::runtime::Builder;

#[cfg(feature = "fuzzing")]
pub use batch::check::check_batch_file;
use daemons::Daemons;
use flags::Flags;
use print::Format;
use single::Session;
use verdict::Verdict;

/// Opens a connection to an engine in this process.
pub type Connect = Box<dyn Fn() -> DuplexStream + Send + Sync>;

/// Runs `solve`. `start_engine` is called only if no daemon is found.
pub fn main(start_engine: impl FnOnce() -> anyhow::Result<Connect>) -> ExitCode {
    let verdict = run(Flags::parse(), start_engine).unwrap_or_else(|error| {
        if error.is::<print::OutputClosed>() {
            return Verdict::Answered;
        }
        let message = words::spelled(words::write_sentence, &format!("{error:#}"));
        _ = writeln!(io::stderr(), "solve: {message}");
        Verdict::Error
    });
    verdict.into()
}

fn run(
    flags: Flags,
    start_engine: impl FnOnce() -> anyhow::Result<Connect>,
) -> anyhow::Result<Verdict> {
    let words = flags.request_words();
    // Starting threads would be most of a small request's time.
    let is_parallel =
        flags.each.is_some() || words.first().is_none_or(|word| word == "stress" || word == "mcp");
    let mut builder =
        if is_parallel { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    let runtime = builder.enable_all().build()?;
    let verdict = runtime.block_on(async {
        let (daemons, connection) = Daemons::find(&flags, start_engine).await?;
        choose_mode(&flags, &words, Session::new(daemons, connection, flags.format())).await
    });
    // A thread may still be waiting for standard input.
    runtime.shutdown_background();
    verdict
}

async fn choose_mode(
    flags: &Flags,
    words: &[String],
    mut session: Session,
) -> anyhow::Result<Verdict> {
    let first = words.first().map(String::as_str);
    if flags.help {
        return manual::help(&mut session, words).await;
    }
    ensure!(
        first == Some("stress") || !flags.stress.is_given(),
        "--runs, --seed, --size and --time-limit are for `solve stress`; a request's options are written KEY=VALUE"
    );
    match (first, &flags.each) {
        (_, Some(file)) => {
            batch::run(session.for_solver(first), words, file, flags.connections).await
        }
        (Some("stress"), _) => stress::run(session, flags).await,
        (Some("mcp"), _) => mcp::serve(session).await,
        (Some("completions"), _) => manual::completions(&mut session, words).await,
        (Some("man"), _) => manual::man_page(&mut session).await,
        (Some(_), _) => session.for_solver(first).run_words(words, flags.file.as_deref()).await,
        (None, _) if flags.file.is_none() && io::stdin().is_terminal() => {
            prompt::run(session).await
        }
        (None, _) => {
            let file = flags.file.as_deref().unwrap_or(Path::new("-"));
            match session.format {
                Format::Raw | Format::Pretty => script::run(session.connection, file).await,
                Format::Json | Format::Csv => {
                    batch::run(session, words, file, 1.try_into().ok()).await
                }
            }
        }
    }
}

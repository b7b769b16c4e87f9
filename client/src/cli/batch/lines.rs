//! A batch file of lines. Each ends the command line's words or, if there are none, is a request.

use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use anyhow::ensure;
use solverd_protocol::framing;

use super::appetite::Appetite;
use super::chunk::{Chunk, File, LONGEST_LINE_MIB, Source};
use crate::cli::catalog::Catalog;
use crate::cli::spelling::{self, Gatherer};
use crate::{Refusal, Request};

pub struct Lines {
    reader: BufReader<File>,
    line: Vec<u8>,
    bytes_read: u64,
    lines_read: u64,
    /// The file ended inside the last line.
    cut_short: bool,
    has_quit: bool,
    catalog: Arc<Catalog>,
    keeps_cells: bool,
    /// The command line's words and their command. Without any, `gatherer` frames the lines.
    prefix: Option<(String, Option<usize>)>,
    gatherer: Gatherer,
}

impl Lines {
    pub fn new(
        reader: File,
        words: &[String],
        catalog: Arc<Catalog>,
        keeps_cells: bool,
    ) -> anyhow::Result<Self> {
        let at = catalog.position(&words.join(" "));
        let command = at.map(|at| &catalog.commands[at]);
        let mut words = words.to_vec();
        // With the action spelled out, a line that reads `random` is bad input, not a command.
        if let Some(command) = command.filter(|command| !command.action.is_empty())
            && words.get(1).is_none_or(|word| !word.eq_ignore_ascii_case(&command.action))
        {
            words.insert(1, command.action.clone());
        }
        let request = words.iter().try_fold(Request::default(), |request, word| {
            spelling::add_word(request, word, command)
        })?;
        Ok(Self {
            reader: BufReader::with_capacity(256 << 10, reader),
            line: Vec::new(),
            bytes_read: 0,
            lines_read: 0,
            cut_short: false,
            has_quit: false,
            prefix: (!words.is_empty()).then(|| (format!("{} ", request.line()), at)),
            gatherer: Gatherer::default(),
            catalog,
            keeps_cells,
        })
    }

    /// False at the end of the file.
    fn read_line(&mut self) -> anyhow::Result<bool> {
        self.line.clear();
        let mut allowed = self.reader.by_ref().take(LONGEST_LINE_MIB << 20);
        let length = allowed.read_until(b'\n', &mut self.line)?;
        self.lines_read += 1;
        ensure!(allowed.limit() > 0, "line {}: it passes {LONGEST_LINE_MIB} MiB", self.lines_read);
        self.bytes_read += length as u64;
        self.cut_short = self.line.pop_if(|last| *last == b'\n').is_none();
        Ok(length > 0)
    }

    fn push_input(&self, chunk: &mut Chunk, prefix: &str, command: Option<usize>) {
        let line = framing::trim(&self.line);
        if framing::is_ignored(line) {
            return;
        }
        let cells = self.keeps_cells.then(|| vec![String::from_utf8_lossy(line).into()]);
        chunk.push(command, cells.unwrap_or_default(), |wire| {
            if framing::body_mark(line).is_some() {
                return Err(Refusal::bad_request("a line of a batch can't open a body"));
            }
            wire.extend_from_slice(prefix.as_bytes());
            wire.extend_from_slice(line);
            wire.push(b'\n');
            Ok(())
        });
    }

    fn push_request(&mut self, chunk: &mut Chunk, has_line: bool) {
        let Some(frame) = self.gatherer.push(has_line.then_some(&self.line)) else {
            return;
        };
        let line = frame.as_ref().map(|frame| String::from_utf8_lossy(&frame.line)).ok();
        let command = line.and_then(|line| self.catalog.position(&line));
        let declared = command.map(|at| &self.catalog.commands[at]);
        self.has_quit = frame.as_ref().is_ok_and(|frame| frame.line.eq_ignore_ascii_case(b"quit"));
        chunk.push(command, Vec::new(), |wire| {
            let frame = frame?;
            if self.cut_short
                && frame.body.is_none()
                && declared.is_some_and(|command| command.writes)
            {
                return Err(framing::cut_short());
            }
            let request = Request::spelled(frame.line);
            frame.body.into_iter().fold(request, Request::body).encode(wire);
            Ok(())
        });
    }
}

impl Source for Lines {
    fn columns(&self) -> Vec<String> {
        vec!["input".into()]
    }

    fn fill(&mut self, chunk: &mut Chunk, appetite: Appetite) -> anyhow::Result<()> {
        // A pipe's next line may be long in coming, and those before it shouldn't wait.
        while !self.has_quit
            && chunk.has_room(appetite)
            && (chunk.items.is_empty() || !self.reader.buffer().is_empty())
        {
            let has_line = self.read_line()?;
            match &self.prefix {
                None => self.push_request(chunk, has_line),
                Some((prefix, command)) => self.push_input(chunk, prefix, *command),
            }
            if !has_line {
                break;
            }
        }
        chunk.bytes_read = self.bytes_read;
        Ok(())
    }
}

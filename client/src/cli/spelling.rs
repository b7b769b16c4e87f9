//! From what a person typed, in a shell or at the prompt, to a request.

use std::path::Path;

use anyhow::Context;
use bytes::BytesMut;
use solverd_protocol::codec::{Codec, Limits};
use solverd_protocol::words::{self, Words};
use solverd_protocol::{Frame, framing};
use tokio_util::codec::Decoder;

use super::catalog::Command;
use super::input;
use crate::{Refusal, Request};

pub fn split_option(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(key, _)| words::is_key(key))
}

/// Whether only its command's declaration can tell if this word's value is a list.
pub fn may_be_list(word: &str) -> bool {
    split_option(word).is_some_and(|(_, value)| {
        value.starts_with('@')
            || (value.contains([',', '"']) && words::spelled(words::write_word, value) != value)
    })
}

/// Adds one of the shell's words, from which the shell has taken any quotes.
pub fn add_word(
    request: Request,
    word: &str,
    command: Option<&Command>,
) -> anyhow::Result<Request> {
    let Some((key, value)) = split_option(word) else {
        return Ok(request.word(word));
    };
    let is_list = command.is_some_and(|command| command.param(key)["type"] == "array");
    let value = match value.strip_prefix('@') {
        Some(literal) if literal.starts_with('@') => literal.to_owned(),
        Some(file) => {
            let text = String::from_utf8(input::read(Path::new(file))?);
            text.with_context(|| input::cannot_read(Path::new(file)))?.trim_end().to_owned()
        }
        None => value.to_owned(),
    };
    Ok(match is_list {
        true => request.list(key, words::items(&value, |c| matches!(c, ',' | '\n' | '\r'))?),
        false => request.option(key, value),
    })
}

/// Reads the files that a line typed at the prompt names as `KEY=@FILE`.
pub fn with_files(line: &str, command: Option<&Command>) -> anyhow::Result<Request> {
    let (mut kept, mut files) = (line.to_owned(), Vec::new());
    for word in Words::new(line).flatten().collect::<Vec<_>>().into_iter().rev() {
        if let Some(key) = word.key
            && word.raw.starts_with('@')
        {
            let place = word.start - key.len() - 1..word.start + word.raw.len();
            files.push(&line[place.clone()]);
            kept.replace_range(place, "");
        }
    }
    files
        .into_iter()
        .try_fold(Request::spelled(kept), |request, word| add_word(request, word, command))
}

/// Gathers lines into whole requests, with their bodies.
pub struct Gatherer {
    codec: Codec,
    buffer: BytesMut,
}

impl Default for Gatherer {
    fn default() -> Self {
        let codec = Codec::new(Limits { line: usize::MAX, body: Some(usize::MAX) });
        Self { codec, buffer: BytesMut::new() }
    }
}

impl Gatherer {
    pub fn is_in_body(&self) -> bool {
        self.codec.is_in_body()
    }

    /// Takes a line without its end, or `None` at the end of input, and gives the frame that it
    /// completes. The tag is dropped, since requests that are gathered are answered in order.
    pub fn push(&mut self, line: Option<&[u8]>) -> Option<Result<Frame, Refusal>> {
        let decoded = match line {
            Some(line) => {
                self.buffer.extend_from_slice(line);
                self.buffer.extend_from_slice(b"\n");
                self.codec.decode(&mut self.buffer)
            }
            None => self.codec.decode_eof(&mut self.buffer),
        };
        let Ok(frame) = decoded else {
            *self = Self::default();
            return Some(Err(http()));
        };
        let mut frame = frame?;
        while frame.line.starts_with(b"@") {
            let tag = frame.line.iter().take_while(|b| !b.is_ascii_whitespace()).count();
            frame.line = frame.line.slice_ref(frame.line[tag..].trim_ascii_start());
        }
        Some(match frame.fault.take() {
            Some(fault) => Err(*fault),
            None if framing::looks_like_http(&frame.line) => Err(http()),
            None if frame.line.first().is_some_and(u8::is_ascii_alphabetic) => Ok(frame),
            None => {
                Err(Refusal::bad_request("a request here starts with a command; `help` lists them"))
            }
        })
    }
}

fn http() -> Refusal {
    Refusal::bad_request("this line is HTTP, not a request")
}

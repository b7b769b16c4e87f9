//! Lines and their cells.
//!
//! This is stricter than a CSV library, which lets an unclosed quote swallow the rows after it,
//! and it also splits at white space.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2};
use solverd_api::{Budget, Error, Meter, Result};

use super::plain::PlainForm;
use crate::names::Name;
use crate::weight::Weight;

const LONGEST_LINE: usize = 8 << 20;
const MOST_CELLS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Space,
    Byte(u8),
}

impl Separator {
    pub fn usual_byte(self) -> u8 {
        match self {
            Self::Space => b' ',
            Self::Byte(byte) => byte,
        }
    }
}

pub type Cells<'a> = Vec<Cow<'a, str>>;

/// Most cells plainly have nothing to trim, and that is quicker to see than Unicode's spaces are.
#[inline]
fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => cell,
        _ => cell.trim(),
    }
}

/// A place in a file, whose lines may end in LF, CRLF or CR.
#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a str,
    start: usize,
    end: usize,
    next: usize,
    number: usize,
    /// The line ends inside the current row's quotes.
    inner_lines: usize,
    meter: Meter<'a>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, budget: &'a Budget) -> Self {
        let meter = budget.meter(16 << 10);
        Self { text, start: 0, end: 0, next: 0, number: 0, inner_lines: 0, meter }
    }

    pub fn file_bytes(&self) -> usize {
        self.text.len()
    }

    /// Moves to the next line that isn't blank, and gives it without its indent.
    #[inline]
    pub fn advance(&mut self) -> Result<Option<&'a str>> {
        while self.next < self.text.len() {
            self.number += 1 + std::mem::take(&mut self.inner_lines);
            self.start = self.next;
            self.find_end(self.start)?;
            let line = self.text[self.start..self.end].trim_ascii_start();
            if !line.is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Moves to the next line only if that is a plain edge, and gives the edge.
    #[inline(always)]
    pub fn advance_to_plain(&mut self, form: PlainForm) -> Result<Option<([Name<'a>; 2], Weight)>> {
        let Some((ends, weight, next)) = form.read(self.text, self.next) else {
            return Ok(None);
        };
        self.number += 1 + std::mem::take(&mut self.inner_lines);
        self.meter.spend(next - self.next)?;
        self.next = next;
        Ok(Some((ends, weight)))
    }

    #[inline]
    fn find_end(&mut self, from: usize) -> Result<()> {
        let rest = &self.text.as_bytes()[from..];
        let length = memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.end = from + length;
        self.next = self.end + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        if self.end - self.start > LONGEST_LINE {
            return Err(self.place(Error::too_large("the line is longer than 8 MiB")));
        }
        Ok(self.meter.spend(length + 1)?)
    }

    /// Splits the current line. A quoted cell may run on into later lines.
    #[inline]
    pub fn split(&mut self, separator: Separator, cells: &mut Cells<'a>) -> Result<()> {
        cells.clear();
        match separator {
            Separator::Space => self.split_at_spaces(cells),
            Separator::Byte(byte) => self.split_at(byte, cells),
        }
    }

    /// The place of the first byte from `at` that isn't `wanted`, or the line's end.
    #[inline]
    fn skip(&self, at: usize, wanted: impl Fn(u8) -> bool) -> usize {
        at + self.text.as_bytes()[at..self.end].iter().take_while(|&&byte| wanted(byte)).count()
    }

    #[inline]
    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes()[..self.end].get(at).copied()
    }

    #[inline]
    fn split_at_spaces(&mut self, cells: &mut Cells<'a>) -> Result<()> {
        let mut at = self.start;
        loop {
            let start = self.skip(at, |byte| byte.is_ascii_whitespace());
            let cell = match self.byte(start) {
                None => return Ok(()),
                Some(b'"') => self.quoted(start, &mut at, |byte| byte.is_ascii_whitespace())?,
                Some(_) => {
                    at = self.skip(start, |byte| !byte.is_ascii_whitespace());
                    self.text[start..at].into()
                }
            };
            self.keep(cell, cells)?;
        }
    }

    fn split_at(&mut self, separator: u8, cells: &mut Cells<'a>) -> Result<()> {
        let is_padding = |byte: u8| byte.is_ascii_whitespace() && byte != separator;
        let mut at = self.start;
        while at <= self.end {
            let start = self.skip(at, is_padding);
            let cell = if self.byte(start) == Some(b'"') {
                let cell = self.quoted(start, &mut at, |byte| {
                    byte == separator || byte.is_ascii_whitespace()
                })?;
                at = self.skip(at, is_padding);
                if self.byte(at).is_some_and(|byte| byte != separator) {
                    return Err(self.text_after_quote());
                }
                cell
            } else {
                at = self.skip(start, |byte| byte != separator);
                trimmed(&self.text[start..at]).into()
            };
            self.keep(cell, cells)?;
            at += 1;
        }
        Ok(())
    }

    #[inline]
    fn keep(&self, cell: Cow<'a, str>, cells: &mut Cells<'a>) -> Result<()> {
        if cells.len() == MOST_CELLS {
            return Err(self.error(format!("the line has more than {MOST_CELLS} cells")));
        }
        cells.push(cell);
        Ok(())
    }

    /// The cell whose quote is at `open`. It leaves `at` after the closing quote.
    fn quoted(
        &mut self,
        open: usize,
        at: &mut usize,
        may_follow: impl Fn(u8) -> bool,
    ) -> Result<Cow<'a, str>> {
        let bytes = &self.text.as_bytes()[..self.text.len().min(self.start + LONGEST_LINE)];
        let mut has_quotes = false;
        *at = open + 1;
        loop {
            let quote = memchr(b'"', &bytes[*at..]);
            *at += quote.ok_or_else(|| self.error("a quote is never closed"))? + 1;
            if bytes.get(*at) != Some(&b'"') {
                break;
            }
            (*at, has_quotes) = (*at + 1, true);
        }
        let cell = &self.text[open + 1..*at - 1];
        if *at > self.end {
            self.inner_lines += memchr_iter(b'\n', cell.as_bytes()).count();
            self.find_end(*at)?;
        }
        if !self.byte(*at).is_none_or(may_follow) {
            return Err(self.text_after_quote());
        }
        Ok(if has_quotes { cell.replace("\"\"", "\"").into() } else { cell.into() })
    }

    fn text_after_quote(&self) -> Error {
        self.error(match self.inner_lines {
            0 => "there is text after a closing quote; a quote inside quotes is written twice",
            _ => "a quote is never closed",
        })
    }

    /// A `bad-input` error at the current line.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.place(Error::bad_input(message))
    }

    #[cold]
    pub fn place(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.number))
    }
}

//! The rows of a CSV file as people save it: any usual delimiter, and a title above the header.

use std::io::{self, Cursor, Read, Take};

use anyhow::{bail, ensure};
use csv::{ByteRecord, Reader, ReaderBuilder};
use solverd_protocol::{excerpt, suggestion};

use super::chunk::{File, LONGEST_LINE_MIB};
use crate::Refusal;

/// The header is looked for in this much of the file, under any title and notes.
const HEAD_BYTES: usize = 64 << 10;
const HEAD_ROWS: usize = 50;

pub struct Sheet {
    reader: Reader<Watched>,
    header: Vec<String>,
    row: ByteRecord,
}

/// The CSV reader takes the end of the file for a closing quote. The file is given a last line
/// end, so that only a row with an open quote can run into the end, and this notices it.
struct Watched {
    file: Take<File>,
    has_ended: bool,
    given: u64,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.has_ended |= length == 0;
        self.given += length as u64;
        Ok(length)
    }
}

impl Sheet {
    /// Its header is the first row that names every `wanted` column.
    pub fn open(mut file: File, wanted: &[&str]) -> anyhow::Result<Self> {
        let head = read_head(&mut file, wanted)?;
        let (delimiter, rows_above, header) = find_header(&head, wanted)?;
        let whole: File = Box::new(Cursor::new(head).chain(file).chain(&b"\n"[..]));
        let watched = Watched { file: whole.take(0), has_ended: false, given: 0 };
        let mut sheet =
            Self { reader: csv_reader(delimiter, watched), header, row: ByteRecord::new() };
        for _ in 0..=rows_above {
            sheet.read_row()?;
        }
        sheet.check_closed().map_err(|fault| anyhow::anyhow!("the header: {}", fault.message))?;
        Ok(sheet)
    }

    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The place of the one column with this name. Letter case matters only where it tells two apart.
    pub fn column(&self, name: &str) -> anyhow::Result<usize> {
        let with = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.header.len()).filter(|&at| is_it(&self.header[at])).collect()
        };
        let exact = with(&|cell| cell == name);
        let found = if exact.is_empty() { with(&|cell| is_named(cell, name)) } else { exact };
        ensure!(found.len() == 1, "{} columns are named {}", found.len(), excerpt(name));
        Ok(found[0])
    }

    /// Moves to the next row that isn't empty. False at the end of the file.
    pub fn advance(&mut self) -> anyhow::Result<bool> {
        while self.read_row()? {
            if !self.row.as_slice().trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read_row(&mut self) -> anyhow::Result<bool> {
        self.reader.get_mut().file.set_limit(LONGEST_LINE_MIB << 20);
        let has_row = self.reader.read_byte_record(&mut self.row)?;
        if self.reader.get_ref().file.limit() == 0 {
            bail!(
                "line {}: the row passes {LONGEST_LINE_MIB} MiB; is a quote not closed?",
                self.line()
            );
        }
        Ok(has_row)
    }

    /// The line on which the row starts. The reader's own figure counts from the row before,
    /// and so leaves out empty lines.
    pub fn line(&self) -> u64 {
        let within = memchr::memchr_iter(b'\n', self.row.as_slice()).count() as u64;
        self.reader.position().line() - within - u64::from(!self.reader.get_ref().has_ended)
    }

    /// Whether the next row needs more of the file, which from a pipe may be long in coming.
    pub fn may_wait(&self) -> bool {
        self.bytes_read() == self.reader.get_ref().given
    }

    pub fn bytes_read(&self) -> u64 {
        self.reader.position().byte()
    }

    /// Refuses a row whose cells may not be under their columns.
    pub fn check_row(&self) -> Result<(), Refusal> {
        self.check_closed()?;
        let (cells, columns) = (self.row.len(), self.header.len());
        if self.row.iter().skip(columns).any(|extra| !extra.trim_ascii().is_empty()) {
            let fault = format!("the row has {cells} cells, but the header has {columns}");
            return Err(Refusal::bad_input(fault));
        }
        // A later row's quote has closed it.
        if cells < columns && self.row.as_slice().contains(&b'\n') {
            return Err(unclosed_quote());
        }
        Ok(())
    }

    fn check_closed(&self) -> Result<(), Refusal> {
        if self.reader.get_ref().has_ended { Err(unclosed_quote()) } else { Ok(()) }
    }

    /// A cell that a request needs.
    pub fn cell(&self, column: usize) -> Result<&str, Refusal> {
        let fault = match str::from_utf8(self.row.get(column).unwrap_or_default()).map(str::trim) {
            Ok("") => "is empty",
            Ok(cell) => return Ok(cell),
            Err(_) => "isn't UTF-8; save the file as UTF-8",
        };
        let name = excerpt(&self.header[column]);
        Err(Refusal::bad_input(format!("the cell in column {name} {fault}")))
    }

    /// A cell for each column, to carry through to the output.
    pub fn cells(&self) -> Vec<String> {
        (0..self.header.len()).map(|at| shown(self.row.get(at).unwrap_or_default())).collect()
    }
}

fn unclosed_quote() -> Refusal {
    Refusal::bad_input("a quote is not closed, so the lines after it are in its cell")
}

fn shown(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().into()
}

fn csv_reader<R: Read>(delimiter: u8, file: R) -> Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(file)
}

fn is_named(cell: &str, name: &str) -> bool {
    cell.to_lowercase() == name.trim().to_lowercase()
}

/// Enough of the file to find its header in, and from a pipe no more than that.
fn read_head(file: &mut File, wanted: &[&str]) -> io::Result<Vec<u8>> {
    let (mut head, mut length) = (vec![0; HEAD_BYTES], 0);
    while let more @ 1.. = file.read(&mut head[length..])? {
        length += more;
        let whole_lines = memchr::memrchr(b'\n', &head[..length]).unwrap_or(0);
        if find_header(&head[..whole_lines], wanted).is_ok_and(|(.., cells)| cells.len() > 1) {
            break;
        }
    }
    head.truncate(length);
    Ok(head)
}

/// The delimiter, place and cells of the first row that names every wanted column.
fn find_header(head: &[u8], wanted: &[&str]) -> anyhow::Result<(u8, usize, Vec<String>)> {
    let mut candidates = Vec::new();
    for delimiter in *b",;\t|" {
        let rows = csv_reader(delimiter, head).into_byte_records().flatten().take(HEAD_ROWS);
        for (place, row) in rows.enumerate() {
            let mut cells: Vec<String> = row.iter().map(shown).collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            candidates.push((delimiter, place, cells));
        }
    }
    let lacks = |cells: &[String], name: &str| !cells.iter().any(|cell| is_named(cell, name));
    let missing = |cells: &[String]| wanted.iter().filter(|name| lacks(cells, name)).count();
    // A title is one cell, and may be a column's name.
    let best = candidates
        .into_iter()
        .min_by_key(|(_, place, cells)| (missing(cells), cells.len() < 2, *place));
    let Some((delimiter, place, cells)) = best else { bail!("the table is empty") };
    if let Some(name) = wanted.iter().find(|name| lacks(&cells, name)) {
        let hint = suggestion(name, cells.iter().map(String::as_str));
        let names: Vec<String> = cells.iter().map(|cell| excerpt(cell)).collect();
        bail!("the header has no column {}, only {}{hint}", excerpt(name), names.join(", "));
    }
    Ok((delimiter, place, cells))
}

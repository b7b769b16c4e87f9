//! A batch file that is a table, whose cells fill the `{column}` places of the words.

use solverd_protocol::words;

use super::appetite::Appetite;
use super::chunk::{Chunk, File, Source};
use super::sheet::Sheet;
use crate::cli::catalog::{Catalog, Command};
use crate::cli::spelling;
use crate::{Refusal, Request};

/// One word of the request.
enum Word {
    Fixed(String),
    /// Texts with a column between each two, as one word or one option's value.
    Filled {
        key: Option<String>,
        texts: Vec<String>,
        columns: Vec<usize>,
    },
}

pub struct Table {
    sheet: Sheet,
    template: Vec<Word>,
    command: Option<usize>,
    keeps_cells: bool,
}

pub fn has_placeholder(word: &str) -> bool {
    !split_placeholders(word).1.is_empty()
}

/// The texts around the `{column}` places, and the columns' names. `{{1,2},{3,0}}` has none.
fn split_placeholders(word: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut texts, mut names, mut start) = (Vec::new(), Vec::new(), 0);
    for (close, _) in word.match_indices('}') {
        let Some(open) = word[start..close].rfind('{').map(|open| start + open) else { continue };
        let name = &word[open + 1..close];
        if !name.is_empty() && !name.contains([',', '}']) {
            texts.push(&word[start..open]);
            names.push(name);
            start = close + 1;
        }
    }
    texts.push(&word[start..]);
    (texts, names)
}

impl Word {
    fn new(word: &str, sheet: &Sheet, command: Option<&Command>) -> anyhow::Result<Self> {
        let (key, value) =
            spelling::split_option(word).map_or((None, word), |(key, value)| (Some(key), value));
        let (texts, names) = split_placeholders(value);
        if names.is_empty() {
            // After a first word, which has rules of its own.
            let spelled = spelling::add_word(Request::new("_"), word, command)?;
            return Ok(Self::Fixed(spelled.line().split_once(' ').unwrap_or_default().1.into()));
        }
        Ok(Self::Filled {
            key: key.map(String::from),
            texts: texts.into_iter().map(String::from).collect(),
            columns: names.iter().map(|name| sheet.column(name)).collect::<Result<_, _>>()?,
        })
    }
}

impl Table {
    pub fn open(
        file: File,
        words: &[String],
        catalog: &Catalog,
        keeps_cells: bool,
    ) -> anyhow::Result<Self> {
        let wanted: Vec<&str> = words.iter().flat_map(|word| split_placeholders(word).1).collect();
        let sheet = Sheet::open(file, &wanted)?;
        let command = catalog.position(&words.join(" "));
        let declared = command.map(|at| &catalog.commands[at]);
        let template = words.iter().map(|word| Word::new(word, &sheet, declared));
        Ok(Self { template: template.collect::<Result<_, _>>()?, sheet, command, keeps_cells })
    }

    fn spell(&self, wire: &mut Vec<u8>) -> Result<(), Refusal> {
        self.sheet.check_row()?;
        for word in &self.template {
            match word {
                Word::Fixed(spelled) => wire.extend_from_slice(spelled.as_bytes()),
                Word::Filled { key, texts, columns } => {
                    let mut value = texts[0].clone();
                    for (&column, text) in columns.iter().zip(&texts[1..]) {
                        value.extend([self.sheet.cell(column)?, text]);
                    }
                    wire.extend(key.iter().flat_map(|key| key.bytes().chain([b'='])));
                    // Always in quotes, so that it can't be an action, an option or a body's mark.
                    words::write_json(wire, &value);
                }
            }
            wire.push(b' ');
        }
        wire.push(b'\n');
        Ok(())
    }
}

impl Source for Table {
    fn columns(&self) -> Vec<String> {
        self.sheet.header().to_vec()
    }

    fn fill(&mut self, chunk: &mut Chunk, appetite: Appetite) -> anyhow::Result<()> {
        while chunk.has_room(appetite)
            && (chunk.items.is_empty() || !self.sheet.may_wait())
            && self.sheet.advance()?
        {
            let cells = if self.keeps_cells { self.sheet.cells() } else { Vec::new() };
            chunk.push(self.command, cells, |wire| {
                self.spell(wire).map_err(|fault| fault.at(format!("line {}", self.sheet.line())))
            });
        }
        chunk.bytes_read = self.sheet.bytes_read();
        Ok(())
    }
}

//! The three ways to write moves.

use solverd_api::{Budget, Error, Reservation, Result, Style, Value, excerpt};

use crate::{Board, Move};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// The blank's direction: `udlr`.
    #[default]
    Blank,
    /// The tile's direction: `UDLR`.
    Tile,
    /// The tile's number.
    Numbers,
}

impl Notation {
    /// Legal moves from a board: a run of letters, or numbers between commas.
    pub fn spell<'a>(self, board: &'a Board, moves: &'a [Move]) -> Spelled<'a> {
        Spelled { notation: self, board, moves }
    }

    fn letter(self, step: Move) -> char {
        if self == Self::Tile {
            step.opposite().letter().to_ascii_uppercase()
        } else {
            step.letter()
        }
    }
}

/// It goes straight into a reply: a large board's moves are megabytes, and due at a deadline.
#[derive(Clone, Copy)]
pub struct Spelled<'a> {
    notation: Notation,
    board: &'a Board,
    moves: &'a [Move],
}

impl Spelled<'_> {
    pub fn text(self) -> String {
        let mut text = Vec::new();
        self.write(&mut text, Style::Word);
        String::from_utf8(text).expect("letters or digits")
    }

    fn write_numbers(self, out: &mut Vec<u8>) {
        let (mut tiles, mut blank) = (self.board.tiles().to_vec(), self.board.blank());
        let strides = self.board.shape().strides();
        let names: Vec<Name> = (0..tiles.len() as u16).map(Name::new).collect();
        let (mut end, longest) = (out.len(), usize::from(names[tiles.len() - 1].length));
        out.resize(end + self.moves.len() * longest + Name::ROOM, 0);
        let text = &mut out[..];
        for &step in self.moves {
            let from = blank.wrapping_add_signed(strides[step as usize]);
            let name = &names[usize::from(tiles[from])];
            text[end..][..Name::ROOM].copy_from_slice(&name.text);
            (end, tiles[blank], blank) = (end + usize::from(name.length), tiles[from], from);
        }
        out.truncate(end - self.moves.len().min(1));
    }
}

/// A tile's digits and a comma, padded so that every copy is one store.
struct Name {
    text: [u8; Self::ROOM],
    length: u8,
}

impl Name {
    const ROOM: usize = 8;

    fn new(tile: u16) -> Self {
        let (mut text, digits) = ([b','; Self::ROOM], tile.max(1).ilog10());
        for place in 0..=digits {
            text[(digits - place) as usize] = b'0' + (tile / 10_u16.pow(place) % 10) as u8;
        }
        Self { text, length: digits as u8 + 2 }
    }
}

impl Value for Spelled<'_> {
    fn write(self, out: &mut Vec<u8>, style: Style) {
        let has_commas = self.notation == Notation::Numbers && self.moves.len() > 1;
        let is_quoted =
            style == Style::Json || self.moves.is_empty() || (style == Style::Item && has_commas);
        out.extend(is_quoted.then_some(b'"'));
        if self.notation == Notation::Numbers {
            self.write_numbers(out);
        } else {
            let letters = Move::ALL.map(|step| self.notation.letter(step) as u8);
            out.extend(self.moves.iter().map(|&step| letters[step as usize]));
        }
        out.extend(is_quoted.then_some(b'"'));
    }
}

/// Written moves, played as far as they are legal.
pub struct Replay {
    pub notation: Notation,
    pub moves: Vec<Move>,
    pub reached: Board,
    /// What is wrong with the first illegal move.
    pub fault: Option<String>,
    pub memory: Reservation,
}

impl Replay {
    /// Without a notation, the text's own tells: digits, capitals or small letters.
    /// It fails on anything that is no move in that notation.
    pub fn new(
        board: &Board,
        text: &str,
        notation: Option<Notation>,
        budget: &Budget,
    ) -> Result<Self> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '[' | ']' | '"' | '\'');
        let is_inferred = notation.is_none();
        let notation = notation.unwrap_or(match text.chars().find(|&c| !is_gap(c)) {
            Some('0'..='9') => Notation::Numbers,
            Some('A'..='Z') => Notation::Tile,
            _ => Notation::Blank,
        });
        let (memory, mut meter) = (budget.reserve(2 * text.len())?, budget.meter(4096));
        let mut replay =
            Self { notation, moves: Vec::new(), reached: board.clone(), fault: None, memory };
        let mut count = 0;
        for word in text.split(is_gap) {
            meter.tick()?;
            for written in word.split_inclusive(|_| notation != Notation::Numbers) {
                meter.tick()?;
                count += 1;
                let step = replay.read(written, is_inferred).map_err(|fault| {
                    Error::bad_input(format!("move {count}: {} {fault}", excerpt(written)))
                })?;
                replay.make(step, written);
            }
        }
        Ok(replay)
    }

    /// `None` for a tile that can't move.
    fn read(&self, written: &str, is_inferred: bool) -> Result<Option<Move>, &'static str> {
        if self.notation == Notation::Numbers {
            let tile: usize = written.parse().or(Err("is not a tile's number"))?;
            let slides =
                |&step: &Move| self.reached.tile_towards(step).map(usize::from) == Some(tile);
            return Ok(Move::ALL.into_iter().find(slides));
        }
        let step = written.chars().find_map(Move::from_letter).ok_or("is not u, d, l or r")?;
        let is_tile = self.notation == Notation::Tile;
        if is_inferred && written.starts_with(char::is_uppercase) != is_tile {
            return Err(
                "mixes capitals and small letters; `notation=` says whose direction they are",
            );
        }
        Ok(Some(if is_tile { step.opposite() } else { step }))
    }

    fn make(&mut self, step: Option<Move>, written: &str) {
        if self.fault.is_some() {
            return;
        }
        if let Some(step) = step.filter(|&step| self.reached.slide(step).is_some()) {
            return self.moves.push(step);
        }
        let fault = match self.notation {
            Notation::Blank => "leaves the board",
            Notation::Tile => "has no tile to move that way",
            Notation::Numbers => "is not a tile next to the blank",
        };
        self.fault = Some(format!("move {} ({}) {fault}", self.moves.len() + 1, excerpt(written)));
    }
}

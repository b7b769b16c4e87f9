//! Lines that are just `FROM TO WEIGHT` in plain whole numbers. Large files are mostly such lines,
//! and this reads them in one pass, eight bytes at a time.

use crate::decimal::plain_number;
use crate::names::Name;
use crate::weight::{OVERFLOW, Weight};

/// A word with this in each of its bytes.
const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

#[derive(Clone, Copy)]
pub struct PlainForm {
    /// What each line starts with.
    pub prefix: &'static str,
    pub separator: u8,
}

impl PlainForm {
    /// The edge on the line at `start`, and where the next line starts. `None` leaves the line to
    /// the general reader.
    #[inline(always)]
    pub fn read(self, text: &str, start: usize) -> Option<([Name<'_>; 2], Weight, usize)> {
        let bytes = text.as_bytes();
        bytes.get(start..)?.strip_prefix(self.prefix.as_bytes())?;
        let mut at = start + self.prefix.len();
        let from = self.node(text, &mut at)?;
        let to = self.node(text, &mut at)?;
        let (weight, end) = number(text, at).filter(|&(weight, _)| weight < OVERFLOW)?;
        let next = match bytes[end..] {
            [b'\n', ..] => end + 1,
            [b'\r', b'\n', ..] => end + 2,
            _ => return None,
        };
        Some(([from, to], Weight::whole(weight), next))
    }

    /// Moves `at` past a node and its separator.
    #[inline(always)]
    fn node<'a>(self, text: &'a str, at: &mut usize) -> Option<Name<'a>> {
        let (value, end) = number(text, *at)?;
        let name = Name { text: text.get(*at..end)?, number: Some(value) };
        *at = end + 1;
        (text.as_bytes().get(end) == Some(&self.separator)).then_some(name)
    }
}

/// The plain number at `start`, and where it ends.
#[inline(always)]
fn number(text: &str, start: usize) -> Option<(u64, usize)> {
    let bytes = text.as_bytes().get(start..)?;
    let digits = u64::from_le_bytes(*bytes.first_chunk()?) ^ repeated(b'0');
    // The top bit is set in the first byte that is above 9.
    let others = (digits | digits.wrapping_add(repeated(0x80 - 10))) & repeated(0x80);
    let length = others.trailing_zeros() / 8;
    if !(1..8).contains(&length) || bytes[0] == b'0' {
        let end = start + bytes.iter().take(20).take_while(|byte| byte.is_ascii_digit()).count();
        return Some((plain_number(&text[start..end])?, end));
    }
    // Neighbours are joined into numbers of two digits, then four, then eight.
    let digits = digits << (8 * (8 - length));
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours & 0xffff) * 10_000 + (fours >> 32), start + length as usize))
}

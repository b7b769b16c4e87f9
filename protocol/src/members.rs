//! The members of a JSON object, and the items of an array, as slices of its text.
//!
//! serde_json decides what is JSON. It is a third of a look-up's time, though, so the plain
//! objects that programs send (no escapes, fractions or unusual spacing) are split here.

use std::borrow::Cow;
use std::fmt;

use arrayvec::ArrayVec;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::words;

const DEEPEST_PLAIN: u8 = 4;
/// A longer string, such as a file, is only skipped here. Its escapes are checked when it is read.
const LONG_STRING: usize = 16 << 10;

/// Calls `visit` with each key and its value's JSON.
#[inline]
pub fn for_each<'a>(json: &'a str, mut visit: impl FnMut(&str, &'a str)) -> serde_json::Result<()> {
    let mut members = ArrayVec::<_, 8>::new();
    let note = &mut |key: (usize, usize), value| members.try_push((key, value)).ok();
    if object_end(json.as_bytes(), 0, 0, note) != Some(json.len()) {
        return for_each_by_serde(json, visit);
    }
    members.iter().for_each(|&(key, (start, end))| visit(&json[key.0..key.1], &json[start..end]));
    Ok(())
}

/// Each `..._end` gives the place after a plain value that starts at `at`, if one does.
#[inline(always)]
fn object_end(
    json: &[u8],
    mut at: usize,
    depth: u8,
    note: &mut impl FnMut((usize, usize), (usize, usize)) -> Option<()>,
) -> Option<usize> {
    at = after(json, at, b'{')?;
    loop {
        let key_end = string_end(json, at)?;
        let start = after(json, key_end, b':')?;
        let end = value_end(json, start, depth)?;
        note((at + 1, key_end - 1), (start, end))?;
        if json.get(end) == Some(&b'}') {
            return Some(end + 1);
        }
        at = after(json, end, b',')?;
    }
}

fn value_end(json: &[u8], mut at: usize, depth: u8) -> Option<usize> {
    match json.get(at..)? {
        [b'"', ..] => string_end(json, at),
        [b'0', ..] => Some(at + 1),
        digits @ [b'1'..=b'9', ..] => Some(at + digits.iter().position(|b| !b.is_ascii_digit())?),
        [b't', b'r', b'u', b'e', ..] => Some(at + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => Some(at + 5),
        [b'{', ..] if depth < DEEPEST_PLAIN => {
            object_end(json, at, depth + 1, &mut |_, _| Some(()))
        }
        [b'[', ..] if depth < DEEPEST_PLAIN => {
            at += 1;
            loop {
                let end = value_end(json, at, depth + 1)?;
                if json.get(end) == Some(&b']') {
                    return Some(end + 1);
                }
                at = after(json, end, b',')?;
            }
        }
        _ => None,
    }
}

#[inline(always)]
fn string_end(json: &[u8], at: usize) -> Option<usize> {
    let content = json.get(at..)?.strip_prefix(b"\"")?;
    let is_special = |&byte: &u8| byte == b'"' || byte == b'\\' || byte < b' ';
    let plain =
        content.iter().take(LONG_STRING).position(is_special).filter(|&at| content[at] == b'"');
    Some(at + plain.or_else(|| long_string_length(content))? + 2)
}

#[cold]
fn long_string_length(content: &[u8]) -> Option<usize> {
    words::string_end(content, 0).map(|end| end - 1).filter(|&length| length >= LONG_STRING)
}

/// The place after `mark`, and after a space if one follows it.
#[inline(always)]
fn after(json: &[u8], at: usize, mark: u8) -> Option<usize> {
    (*json.get(at)? == mark).then(|| at + 1 + usize::from(json.get(at + 1) == Some(&b' ')))
}

fn for_each_by_serde<'a>(
    json: &'a str,
    visit: impl FnMut(&str, &'a str),
) -> serde_json::Result<()> {
    #[derive(serde::Deserialize)]
    struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

    struct Members<F>(F);

    impl<'a, F: FnMut(&str, &'a str)> Visitor<'a> for Members<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<(), M::Error> {
            while let Some((key, value)) = map.next_entry::<Key<'a>, &'a RawValue>()? {
                (self.0)(&key.0, value.get());
            }
            Ok(())
        }
    }

    let mut reader = serde_json::Deserializer::from_str(json);
    reader.deserialize_map(Members(visit))?;
    reader.end()
}

/// Calls `visit` with each item's JSON, without holding them all.
pub fn for_each_item<'a>(json: &'a str, visit: impl FnMut(&'a str)) -> serde_json::Result<()> {
    struct Items<F>(F);

    impl<'a, F: FnMut(&'a str)> Visitor<'a> for Items<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an array")
        }

        fn visit_seq<S: SeqAccess<'a>>(mut self, mut items: S) -> Result<(), S::Error> {
            while let Some(item) = items.next_element::<&'a RawValue>()? {
                (self.0)(item.get());
            }
            Ok(())
        }
    }

    let mut reader = serde_json::Deserializer::from_str(json);
    reader.deserialize_seq(Items(visit))?;
    reader.end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_string_ends_where_serde_ends_it() {
        for end in ["", "\\", "\"", "\\\"", "\n", "\",\"b\":\""] {
            let json =
                serde_json::json!({"a": "1 2\n".repeat(LONG_STRING) + end, "b": 7}).to_string();
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            assert_eq!(object_end(json.as_bytes(), 0, 0, &mut |_, _| Some(())), Some(json.len()));
            for_each(&json, |_, value| ours.push(value)).unwrap();
            for_each_by_serde(&json, |_, value| theirs.push(value)).unwrap();
            assert_eq!(ours, theirs);
        }
    }

    #[test]
    fn the_plain_path_reads_and_refuses_just_what_serde_does() {
        let whole = r#"{"a":"é b", "id": 10,"p":{"x":[[0,1], [true,false]],"y":"z"}}"#;
        let slips = ["", " ", "\"", "\\", ",", ":", "0", "-", ".", "e", "{", "}", "[", "]", "\t"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let mut pieces: Vec<String> = whole.chars().map(String::from).collect();
            for _ in 0..rng.usize(..3) {
                let at = rng.usize(..pieces.len());
                pieces[at].truncate(if rng.bool() { 0 } else { 9 });
                pieces[at] += rng.choice(slips).unwrap();
            }
            let (json, mut ours, mut theirs) = (pieces.concat(), Vec::new(), Vec::new());
            let read = for_each(&json, |key, value| ours.push((key.to_owned(), value)));
            let expected =
                for_each_by_serde(&json, |key, value| theirs.push((key.to_owned(), value)));
            assert_eq!((read.is_ok(), ours), (expected.is_ok(), theirs), "{json}");
        }
    }
}

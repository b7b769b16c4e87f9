//! Books and moves as people write them.

use std::borrow::Cow;
use std::str::FromStr;

use hashbrown::HashMap;
use solverd_api::{Error, Result, excerpt, suggestion, words};
use solverd_text::cells::Cells;

use crate::{Move, Shelf};

/// The text that each book allowed may take on average, so that reading is always quick.
const BYTES_PER_BOOK: usize = 256;
const SIGNED: &str = "signed genes are another problem, since no move here turns a book round";

/// A shelf, and what its books are called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Books<'a> {
    pub shelf: Shelf,
    /// In the order of the goal.
    pub titles: Vec<Cow<'a, str>>,
}

impl<'a> Books<'a> {
    /// Whole numbers to be put in ascending order; or, with a goal, any words.
    pub fn read(text: &'a str, goal: Option<&'a str>, most: usize) -> Result<Self> {
        // `[21,]` is a list of one book, as a JSON array of one is spelled.
        let is_list = text.trim_end().ends_with(",]");
        let titles = split(text, most, goal.is_some(), !is_list)?;
        let Some(goal) = goal else { return Self::ascending(titles) };
        let goal = split(goal, most, true, titles.len() > 1).map_err(|error| error.at("goal"))?;
        Self::towards(&titles, goal)
    }

    fn ascending(titles: Vec<Cow<'a, str>>) -> Result<Self> {
        let mut order = Vec::with_capacity(titles.len());
        for (title, place) in titles.iter().zip(0_u16..) {
            if !is_number(title) {
                return Err(Error::bad_input(format!(
                    "book {} is {}, not a whole number; to sort words, give their order in `goal=`",
                    place + 1,
                    excerpt(title)
                )));
            }
            order.push((title.parse().unwrap_or(u32::MAX), place));
        }
        // One integer sorts quickest. The digits decide only between numbers that don't fit it.
        order.sort_unstable_by_key(|&(number, place)| u64::from(number) << 16 | u64::from(place));
        let title = |&(_, place): &(u32, u16)| &titles[usize::from(place)];
        let digits = |book: &(u32, u16)| significant(title(book));
        let fitting = order.partition_point(|&(number, _)| number < u32::MAX);
        order[fitting..].sort_by_key(|book| (digits(book).len(), digits(book)));
        let is_same =
            |pair: &&[(u32, u16)]| pair[0].0 == pair[1].0 && digits(&pair[0]) == digits(&pair[1]);
        if let Some([one, other]) = order.windows(2).find(is_same) {
            return Err(repeated(&titles, one.1, other.1));
        }
        let mut ranks = vec![0; titles.len()];
        order.iter().zip(0..).for_each(|(&(_, place), rank)| ranks[usize::from(place)] = rank);
        let titles = order.iter().map(title).cloned().collect();
        Ok(Self { shelf: Shelf::new(ranks)?, titles })
    }

    fn towards(titles: &[Cow<'_, str>], goal: Vec<Cow<'a, str>>) -> Result<Self> {
        let on_shelf = places(titles)?;
        let in_goal = places(&goal).map_err(|error| error.at("goal"))?;
        let mut missing = goal.iter().filter(|title| !on_shelf.contains_key(significant(title)));
        let rank = |title: &Cow<'_, str>| {
            in_goal.get(significant(title)).copied().ok_or_else(|| {
                let hint = match title.strip_prefix(['-', '−']) {
                    Some(name) if in_goal.contains_key(name) => format!("; {SIGNED}"),
                    _ => suggestion(title, missing.clone().take(100).map(|title| &**title)),
                };
                Error::bad_input(format!("book {} is not in the goal{hint}", excerpt(title)))
            })
        };
        let ranks = titles.iter().map(rank).collect::<Result<_>>()?;
        if let Some(title) = missing.next() {
            return Err(Error::bad_input(format!(
                "the goal's {} is not on the shelf",
                excerpt(title)
            )));
        }
        drop((missing, in_goal));
        Ok(Self { shelf: Shelf::new(ranks)?, titles: goal })
    }

    /// The titles as they stand on the shelf.
    pub fn in_order(&self) -> impl Iterator<Item = &str> {
        self.shelf.ranks().iter().map(|&rank| &*self.titles[usize::from(rank)])
    }

    pub fn into_owned(self) -> Books<'static> {
        let titles = self.titles.into_iter().map(|title| title.into_owned().into()).collect();
        Books { shelf: self.shelf, titles }
    }
}

impl FromStr for Shelf {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Books::read(text, None, Self::MOST_BOOKS)?.shelf)
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What tells a book from the others: `07` is `7`.
fn significant(title: &str) -> &str {
    if title.starts_with('0') && is_number(title) { title.trim_start_matches('0') } else { title }
}

fn places<'t>(titles: &'t [Cow<'_, str>]) -> Result<HashMap<&'t str, u16>> {
    let mut places = HashMap::with_capacity(titles.len());
    for (title, place) in titles.iter().zip(0..) {
        if let Some(earlier) = places.insert(significant(title), place) {
            return Err(repeated(titles, earlier, place));
        }
    }
    Ok(places)
}

fn repeated(titles: &[Cow<'_, str>], one: u16, other: u16) -> Error {
    let (title, one, other) = (excerpt(&titles[usize::from(one)]), one + 1, other + 1);
    Error::bad_input(format!("book {title} appears twice, at positions {one} and {other}"))
}

pub fn too_many(most: usize) -> Error {
    Error::too_large(format!("a shelf holds {most} books at most (--max-books)"))
}

fn split(
    text: &str,
    most: usize,
    may_be_words: bool,
    may_be_run: bool,
) -> Result<Vec<Cow<'_, str>>> {
    let most = most.min(Shelf::MOST_BOOKS);
    if text.len() > BYTES_PER_BOOK * most.max(64) {
        return Err(too_many(most));
    }
    let mut titles = if may_be_words && !is_numeric(text) {
        split_words(text)?
    } else {
        Cells::new(text).map(|token| token.text.into()).take(most + 1).collect()
    };
    if may_be_run && let [Cow::Borrowed(run)] = titles[..] {
        let letters = || run.split_inclusive(|_| true);
        let is_distinct =
            || run.len() <= 64 && letters().all(|letter| run.matches(letter).count() == 1);
        if is_number(run) || may_be_words && run.chars().all(char::is_alphanumeric) && is_distinct()
        {
            titles = letters().map(Cow::Borrowed).take(most + 1).collect();
        }
    }
    // Tables of floating-point numbers write 5 as `5.0`.
    for title in &mut titles {
        if let Cow::Borrowed(text) = *title
            && let Some(whole) = text.strip_suffix(".0").filter(|whole| is_number(whole))
        {
            *title = whole.into();
        }
    }
    let is_negative =
        |title: &Cow<'_, str>| title.strip_prefix(['-', '−', '–']).is_some_and(is_number);
    match titles.iter().position(is_negative) {
        _ if titles.is_empty() => Err(Error::bad_input("there are no books")),
        _ if titles.len() > most => Err(too_many(most)),
        Some(place) => {
            let (number, title) = (place + 1, excerpt(&titles[place]));
            Err(Error::bad_input(format!("book {number} is negative, {title}: {SIGNED}")))
        }
        None => Ok(titles),
    }
}

/// Whether the text is only numbers, with the separators and borders that boards have.
fn is_numeric(text: &str) -> bool {
    let is_dash_in_word = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1] == b'-';
    !text.contains('"')
        && Cells::new(text).all(|token| is_number(token.text.trim_start_matches('-')))
        && !(text.contains([' ', ',']) && text.as_bytes().windows(2).any(is_dash_in_word))
}

/// Names such as `trnL(UUR)` and `atp8/6` stay whole, so fewer characters part words than numbers.
fn split_words(text: &str) -> Result<Vec<Cow<'_, str>>> {
    let text = text.trim();
    let enclosed = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let text = [('(', ')'), ('{', '}')].into_iter().find_map(enclosed).unwrap_or(text);
    let is_separator = |c: char| {
        c.is_whitespace()
            || matches!(
                c,
                ',' | ';' | '[' | ']' | '|' | '，' | '\u{feff}' | '\u{2500}'..='\u{257f}'
            )
    };
    let mut titles =
        words::items(text, is_separator).map_err(|error| Error::bad_input(error.message))?;
    let is_border = |title: &str| {
        title == "/" || title.len() > 2 && title.trim_matches(['-', '+', '=']).is_empty()
    };
    titles.retain(|title| !is_border(title));
    for title in &mut titles {
        if let Cow::Borrowed(text) = *title {
            *title = text
                .strip_prefix('\'')
                .and_then(|rest| rest.strip_suffix('\''))
                .unwrap_or(text)
                .into();
        }
    }
    Ok(titles)
}

/// Moves written `i:j:k`, or as three numbers each. The error says why one is illegal.
pub fn moves(text: &str, books: usize) -> impl Iterator<Item = Result<Move, String>> {
    let mut words = Cells::new(text).map(|token| token.text);
    (1_usize..).map_while(move |number| {
        let first = words.next()?;
        let mut spelled = Cow::from(first);
        if !first.contains(':') {
            words.by_ref().take(2).for_each(|word| spelled.to_mut().extend([":", word]));
        }
        let illegal = |why: &str| format!("move {number} ({}) {why}", excerpt(&spelled));
        let positions: Result<Vec<usize>, _> = spelled.splitn(3, ':').map(str::parse).collect();
        Some(match positions.as_deref() {
            Ok(&[i, j, k]) if (Move { i, j, k }).fits(books) => Ok(Move { i, j, k }),
            Ok([_, _, _]) => Err(illegal(&format!("must have 1 <= i < j < k <= {}", books + 1))),
            _ => Err(illegal("is not three positions, i:j:k")),
        })
    })
}

//! Weights, and the one decimal unit in which a graph counts them so that sums are exact.

use solverd_api::{Budget, Error, Result, excerpt};

use crate::arrays::{STRIDE, with_room};
use crate::decimal::{Cost, Decimal};

/// The weight of an edge that can't be used, and the cost of what can't be reached.
pub const CLOSED: u64 = u64::MAX;

/// Every weight and every answer is below this. Sums stop here, so adding two never wraps.
pub const OVERFLOW: u64 = 1 << 63;

/// A float prints with more digits than this only to tell it from its neighbours.
const MOST_TRUSTED_DIGITS: i32 = 15;
const DIGITS_WITHOUT_NOISE: i32 = 12;
const LEAST_KEPT_DIGITS: i32 = 9;

#[inline]
pub fn add(cost: u64, more: u64) -> u64 {
    cost.saturating_add(more).min(OVERFLOW)
}

/// A quicker [`add`] for one weight. A closed one gives `CLOSED`.
#[inline]
pub fn add_weight(cost: u64, weight: u64) -> u64 {
    let closed = (weight.cast_signed() >> 63).cast_unsigned();
    cost.wrapping_add(weight).min(OVERFLOW) | closed
}

/// One weight as it was given: `digits` with the point `places` from their end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    digits: u64,
    places: u8,
    rounded: bool,
}

/// How a file writes its weights.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub mark: char,
    pub negative_closes: bool,
}

impl Notation {
    pub const PLAIN: Self = Self { mark: '.', negative_closes: false };
}

impl Weight {
    pub const CLOSED: Self = Self::new(CLOSED, 0);
    pub const ONE: Self = Self::whole(1);

    /// The number must be below `OVERFLOW`.
    pub const fn whole(number: u64) -> Self {
        Self::new(number, 0)
    }

    const fn new(digits: u64, places: u8) -> Self {
        Self { digits, places, rounded: false }
    }

    #[inline]
    pub fn parse(text: &str, notation: Notation) -> Result<Self> {
        Self::parse_short(text, notation.mark)
            .map_or_else(|| Self::parse_decimal(text, notation), Ok)
    }

    /// The usual case: only digits and a mark, and too few to be noise.
    #[inline]
    fn parse_short(text: &str, mark: char) -> Option<Self> {
        if text.len() > MOST_TRUSTED_DIGITS as usize
            || !text.starts_with(|c: char| c.is_ascii_digit())
        {
            return None;
        }
        let (mut digits, mut places) = (0_u64, None);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
                _ if char::from(byte) == mark && places.is_none() => {
                    places = Some(text.len() - at - 1)
                }
                _ => return None,
            }
        }
        let mut places = places.unwrap_or(0) as u8;
        while places > 0 && digits.is_multiple_of(10) {
            (digits, places) = (digits / 10, places - 1);
        }
        Some(Self::new(digits, places))
    }

    fn parse_decimal(text: &str, notation: Notation) -> Result<Self> {
        let Some(exact) = Decimal::parse(text, notation.mark) else {
            return if is_infinity(text) { Ok(Self::CLOSED) } else { Err(not_a_weight(text)) };
        };
        if exact.negative {
            let refusal = || Error::bad_input(format!("the weight {} is negative", excerpt(text)));
            return notation.negative_closes.then_some(Self::CLOSED).ok_or_else(refusal);
        }
        let is_noisy = exact.significant_digits() > MOST_TRUSTED_DIGITS;
        let value = if is_noisy { keeping(exact, DIGITS_WITHOUT_NOISE) } else { exact };
        match u8::try_from((-value.exponent).max(0)).map(|places| (value.units(places), places)) {
            Ok((digits @ ..OVERFLOW, places)) => {
                Ok(Self { digits, places, rounded: value != exact })
            }
            _ => Err(Error::too_large(format!("the weight {} has too many digits", excerpt(text)))),
        }
    }

    fn decimal(self) -> Decimal {
        Decimal::new(self.digits.into(), -i32::from(self.places))
    }

    /// `None` if it is too large for that unit.
    #[inline]
    fn units(self, places: u8) -> Option<u64> {
        if self.places == places || self.digits == CLOSED {
            return Some(self.digits);
        }
        let units = match places.checked_sub(self.places) {
            Some(more) => self.digits.saturating_mul(10_u64.saturating_pow(more.into())),
            None => self.decimal().rounded(places.into()).units(places),
        };
        (units < OVERFLOW).then_some(units)
    }
}

/// Rounds to `digits` significant ones, but never before the point.
fn keeping(value: Decimal, digits: i32) -> Decimal {
    value.rounded((digits - value.significant_digits() - value.exponent).max(0))
}

pub fn is_infinity(text: &str) -> bool {
    let text = text.strip_prefix('+').unwrap_or(text);
    ["inf", "infinity", "∞"].iter().any(|name| name.eq_ignore_ascii_case(text))
}

fn not_a_weight(text: &str) -> Error {
    let hint = match text {
        "" => return Error::bad_input("the weight is empty"),
        _ if Decimal::parse(text, ',').is_some() => {
            "; a decimal comma needs semicolons or tabs between the cells"
        }
        _ => "; write it like 1.5, 2e3 or inf, with no unit or thousands separator",
    };
    Error::bad_input(format!("the weight {} is not a number{hint}", excerpt(text)))
}

/// Weights on their way into a graph.
#[derive(Debug)]
pub struct WeightList {
    digits: Vec<u64>,
    places: Vec<u8>,
    rounded: bool,
}

impl WeightList {
    pub fn with_room(room: usize) -> Self {
        Self { digits: with_room(room), places: with_room(room), rounded: false }
    }

    #[inline]
    pub fn push(&mut self, weight: Weight) {
        self.digits.push(weight.digits);
        self.places.push(weight.places);
        self.rounded |= weight.rounded;
    }

    /// Calls `visit` with each weight that isn't closed.
    fn each(&self, budget: &Budget, mut visit: impl FnMut(Weight)) -> Result<()> {
        for (digits, places) in self.digits.chunks(STRIDE).zip(self.places.chunks(STRIDE)) {
            budget.check()?;
            let open = digits.iter().zip(places).filter(|(digits, _)| **digits != CLOSED);
            open.for_each(|(&digits, &places)| visit(Weight::new(digits, places)));
        }
        Ok(())
    }

    /// The finest unit in which even the sum of all the weights fits, as long as each of them
    /// keeps nine digits. If that sum can't fit, the routes that people ask for still may.
    fn roomy_places(&self, exact: u8, budget: &Budget) -> Result<u8> {
        let (mut total, mut needed) = (0.0, 0);
        self.each(budget, |weight| {
            total += weight.digits as f64 / 10_f64.powi(weight.places.into());
            if weight.places > needed {
                let value = weight.decimal();
                let kept = LEAST_KEPT_DIGITS - value.significant_digits() - value.exponent;
                needed = needed.max(kept.min(-value.exponent).max(0) as u8);
            }
        })?;
        let fits = |&places: &u8| total * 10_f64.powi(places.into()) < (OVERFLOW / 2) as f64;
        Ok((needed..=exact).rev().find(fits).unwrap_or(needed))
    }

    /// Puts all the weights in one unit. With `may_round` false that is the exact one.
    pub fn into_weights(mut self, may_round: bool, budget: &Budget) -> Result<Weights> {
        let mut exact = 0;
        self.each(budget, |weight| exact = exact.max(weight.places))?;
        if exact == 0 {
            return Ok(Weights { units: self.digits, places: 0, rounded: self.rounded });
        }
        let places = if may_round { self.roomy_places(exact, budget)? } else { exact };
        let mut meter = budget.meter(STRIDE as u32);
        for (digits, &own) in self.digits.iter_mut().zip(&self.places) {
            meter.tick()?;
            let weight = Weight::new(*digits, own);
            self.rounded |= own > places && -weight.decimal().exponent > places.into();
            *digits = weight.units(places).ok_or_else(|| {
                Error::too_large(format!(
                    "the weight {} can't be added exactly to others that need {places} decimal \
                     places; round those, or use inf for a closed edge",
                    Cost { units: weight.digits, places: own }
                ))
            })?;
        }
        Ok(Weights { units: self.digits, places, rounded: self.rounded })
    }
}

/// A graph's weights, in units of `places` decimal places.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Weights {
    pub units: Vec<u64>,
    pub places: u8,
    pub rounded: bool,
}

impl Weights {
    /// Puts each weight at its place, and says whether anything had to be rounded.
    pub fn change(&mut self, changes: &[(usize, Weight)], budget: &Budget) -> Result<bool> {
        let mut meter = budget.meter(STRIDE as u32);
        let (mut rounded, mut all_fit) = (false, true);
        for &(at, weight) in changes {
            meter.tick()?;
            match weight.units(self.places).filter(|_| weight.places <= self.places) {
                Some(units) => self.units[at] = units,
                None => all_fit = false,
            }
            rounded |= weight.rounded;
        }
        if !all_fit {
            let mut list = WeightList::with_room(self.units.len());
            for &units in &self.units {
                meter.tick()?;
                list.push(Weight::new(units, if units == CLOSED { 0 } else { self.places }));
            }
            for &(at, weight) in changes {
                meter.tick()?;
                (list.digits[at], list.places[at]) = (weight.digits, weight.places);
            }
            let refitted = list.into_weights(true, budget)?;
            (self.units, self.places) = (refitted.units, refitted.places);
            rounded |= refitted.rounded;
        }
        self.rounded |= rounded;
        Ok(rounded)
    }
}

//! A log's times as whole microseconds. The digits are read as written: a float cannot hold
//! every microsecond of a large clock, and attacks fall exactly on the thresholds.

use chrono::{DateTime, NaiveDateTime};

pub(crate) const MICROS_PER_SECOND: u32 = 1_000_000;
/// About 3,000 years. A larger time is an epoch in some finer unit.
const MOST_MICROS: i128 = 100_000_000_000_000_000;
/// More than a time has to the microsecond, and few enough for an `i128`.
const MOST_DIGITS: usize = 30;

/// What a log's `t` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeUnit {
    #[default]
    Milliseconds,
    Seconds,
    Microseconds,
    /// At this many frames in 1,000 seconds, which holds a rate such as 59.94 exactly.
    Frames {
        millihertz: u32,
    },
}

impl TimeUnit {
    /// What to say of a time that cannot be read.
    pub(crate) fn fix(self) -> &'static str {
        match self {
            Self::Milliseconds => {
                "Write a number of milliseconds up to 1e14, such as 1250 or 16.667, or a date and time such as 2026-01-31T20:15:07.250Z. For another unit, give --time-unit"
            }
            Self::Seconds => "Write a number of seconds up to 1e11, or correct --time-unit",
            Self::Microseconds => {
                "Write a number of microseconds up to 1e17, or correct --time-unit"
            }
            Self::Frames { .. } => "Write a number of frames, or correct --time-unit",
        }
    }
}

/// A number in this unit, or a date and time, to the nearest microsecond.
pub(crate) fn parse_time(text: &str, unit: TimeUnit) -> Option<i64> {
    if is_date(text) {
        return parse_date(text).and_then(|micros| within_limit(micros.into()));
    }
    within_limit(match unit {
        TimeUnit::Milliseconds => scaled(text, 3)?,
        TimeUnit::Seconds => scaled(text, 6)?,
        TimeUnit::Microseconds => scaled(text, 0)?,
        TimeUnit::Frames { millihertz } => {
            let rate = i128::from(millihertz);
            scaled(text, 9)?.checked_add(rate / 2)?.checked_div_euclid(rate)?
        }
    })
}

/// Milliseconds to the nearest microsecond. None unless it is a decimal number within the limit.
pub(crate) fn parse(milliseconds: &str) -> Option<i64> {
    within_limit(scaled(milliseconds, 3)?)
}

/// Whether it is meant as a time of day, and not as a number.
pub(crate) fn is_date(text: &str) -> bool {
    text.contains(':')
}

/// ISO 8601, with a `T` or a space. With no offset it is taken as UTC: only differences matter.
fn parse_date(text: &str) -> Option<i64> {
    let text = text.trim_end_matches("UTC").trim_end().replacen('T', " ", 1);
    let zoned = DateTime::parse_from_str(&text, "%F %T%.f %#z").map(|time| time.to_utc());
    let time =
        zoned.or_else(|_| NaiveDateTime::parse_from_str(&text, "%F %T%.f").map(|it| it.and_utc()));
    time.ok().map(|time| time.timestamp_micros())
}

fn within_limit(micros: i128) -> Option<i64> {
    (-MOST_MICROS..=MOST_MICROS).contains(&micros).then_some(micros as i64)
}

/// A decimal number times 10 to this power, to the nearest whole number.
fn scaled(text: &str, power: i32) -> Option<i128> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (sign, unsigned) = mantissa.strip_prefix('-').map_or((1, mantissa), |rest| (-1, rest));
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let fraction = fraction.get(..MOST_DIGITS.checked_sub(whole.len())?).unwrap_or(fraction);
    let mut digits = whole.chars().chain(fraction.chars());
    let push = |number: i128, digit: char| Some(number * 10 + i128::from(digit.to_digit(10)?));
    let number = sign * digits.try_fold(0, push).filter(|_| !whole.is_empty())?;

    let shift = i32::from(exponent.parse::<i16>().ok()?) + power - fraction.len() as i32;
    Some(match 10_i128.checked_pow(shift.unsigned_abs()) {
        Some(scale) if shift < 0 => (number + scale / 2).div_euclid(scale),
        None if shift < 0 => 0,
        scale => number.checked_mul(scale?)?,
    })
}

/// In milliseconds, with no needless zeros.
pub(crate) fn milliseconds(micros: i64) -> String {
    let (sign, size) = (if micros < 0 { "-" } else { "" }, micros.unsigned_abs());
    let text = format!("{sign}{}.{:03}", size / 1000, size % 1000);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_time_is_exact() {
        for (text, micros) in [
            ("0", Some(0)),
            ("250", Some(250_000)),
            ("266.66666666666663", Some(266_667)),
            ("0.30000000000000004440892098500626161694526672363281", Some(300)),
            ("-0.0015", Some(-1)),
            ("1.700000000016667E12", Some(1_700_000_000_016_667)),
            ("63870000000000.001", Some(63_870_000_000_000_001)),
            ("2.5e+2", Some(250_000)),
            ("5e-324", Some(0)),
            ("1700000000000000", None),
            ("1e400", None),
            ("1,5", None),
            ("2026-01-02", None),
            ("", None),
        ] {
            assert_eq!(parse(text), micros, "{text}");
            assert_eq!(micros.and_then(|micros| parse(&milliseconds(micros))), micros);
        }
    }
}

//! A log's milliseconds as whole microseconds. The digits are read as written: a float cannot hold
//! every microsecond of a large clock, and attacks fall exactly on the thresholds.

pub(crate) const MICROS_PER_SECOND: u32 = 1_000_000;
/// About 3,000 years. A larger time is an epoch in some finer unit.
const MOST_MICROS: i128 = 100_000_000_000_000_000;
/// More than a time has to the microsecond, and few enough for an `i128`.
const MOST_DIGITS: usize = 30;

/// To the nearest microsecond. None unless it is a decimal number within the limit.
pub(crate) fn parse(milliseconds: &str) -> Option<i64> {
    let (mantissa, exponent) = milliseconds.split_once(['e', 'E']).unwrap_or((milliseconds, "0"));
    let (sign, unsigned) = mantissa.strip_prefix('-').map_or((1, mantissa), |rest| (-1, rest));
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let fraction = fraction.get(..MOST_DIGITS.checked_sub(whole.len())?).unwrap_or(fraction);
    let mut digits = whole.chars().chain(fraction.chars());
    let push = |number: i128, digit: char| Some(number * 10 + i128::from(digit.to_digit(10)?));
    let number = sign * digits.try_fold(0, push).filter(|_| !whole.is_empty())?;

    let shift = i32::from(exponent.parse::<i16>().ok()?) + 3 - fraction.len() as i32;
    let micros = match 10_i128.checked_pow(shift.unsigned_abs()) {
        Some(scale) if shift < 0 => (number + scale / 2).div_euclid(scale),
        None if shift < 0 => 0,
        scale => number.checked_mul(scale?)?,
    };
    (-MOST_MICROS..=MOST_MICROS).contains(&micros).then_some(micros as i64)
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

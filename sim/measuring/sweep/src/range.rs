//! `START:END:STEP`, in exact decimals.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::MOST_CELLS;

/// Digits on either side of the point. With no more, no sum or product here can overflow or round.
const MOST_DIGITS: usize = 12;

/// A number and its unit, which may be empty.
pub(crate) fn amount(text: &str) -> Result<(Decimal, &'static str), String> {
    let (text, lower) = (text.trim(), text.trim().to_lowercase());
    let unit = ["ms", "s", "f"].into_iter().find(|unit| lower.ends_with(unit)).unwrap_or("");
    let signed = lower[..lower.len() - unit.len()].trim_end();
    let digits = signed.strip_prefix(['-', '+']).unwrap_or(signed);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    if digits.contains(',') {
        return Err(format!(
            "`{text}` has a comma. Write decimals with a point, and either a range or a list"
        ));
    }
    if whole.len().max(fraction.len()) > MOST_DIGITS && is_digits(whole) && is_digits(fraction) {
        return Err(format!("`{text}` is too long. Write at most {MOST_DIGITS} digits a side"));
    }
    let number = Decimal::from_str_exact(signed).ok();
    number
        .filter(|_| is_digits(whole) && is_digits(fraction))
        .map(|number| (number, unit))
        .ok_or_else(|| format!("`{text}` is not a number. Write one such as 0.25, 400ms or 12f"))
}

/// The shortest way to write an amount.
pub(crate) fn written(number: Decimal, unit: &str) -> String {
    format!("{}{unit}", number.normalize())
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub start: Decimal,
    pub end: Decimal,
    pub step: Option<Decimal>,
    pub unit: &'static str,
}

impl Range {
    /// Whether the text was meant as a range. A path such as `C:\a.onnx` was not.
    pub fn is_meant(text: &str) -> bool {
        let is_numeric = |letter: char| letter.is_ascii_digit() || "+-.,: ".contains(letter);
        text.contains(':') && text.starts_with(is_numeric) && !text.contains(['/', '\\'])
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parts = text.split(':').map(amount).collect::<Result<Vec<_>, _>>()?;
        if parts.iter().any(|part| part.1 == "ms") {
            for part in parts.iter_mut().filter(|part| part.1 == "s") {
                *part = (part.0 * Decimal::ONE_THOUSAND, "ms");
            }
        }
        let unit = parts.iter().map(|part| part.1).max().unwrap_or_default();
        if parts.iter().any(|part| part.1 != unit && !part.0.is_zero()) {
            return Err(
                "its parts have different units. Give each the same, as in 400ms:800ms:50ms".into(),
            );
        }
        let (start, end, step) = match parts[..] {
            [start, end] => (start.0, end.0, None),
            [start, end, step] => (start.0, end.0, Some(step.0)),
            _ => return Err("this is not a range. Write START:END:STEP, as in 0:1:0.1".into()),
        };
        if step.is_some_and(|step| step.is_zero()) {
            return Err("the step is zero. Write a larger one, as in 0:1:0.1".into());
        }
        let is_falling = step.is_some_and(|step| step.is_sign_negative());
        if start != end && (end < start) != is_falling {
            return Err("the range is empty, as it leads away from its end. Swap the ends".into());
        }
        Ok(Self { start, end, step, unit })
    }

    /// How many steps reach the end. The last may be a short one.
    pub fn steps(&self, step: Decimal) -> u64 {
        ((self.end - self.start) / step).ceil().to_u64().unwrap_or(u64::MAX)
    }

    /// The value after this many steps.
    pub fn value(&self, step: Decimal, place: u64) -> String {
        let is_last = place >= self.steps(step);
        written(
            if is_last { self.end } else { self.start + step * Decimal::from(place) },
            self.unit,
        )
    }

    pub fn values(&self) -> Result<Vec<String>, String> {
        let step = self.step.ok_or("the range has no step. Write START:END:STEP, as in 0:1:0.1")?;
        if self.steps(step) >= MOST_CELLS as u64 {
            return Err(format!(
                "the range is past the limit of {MOST_CELLS} cells. Write a larger step"
            ));
        }
        Ok((0..=self.steps(step)).map(|place| self.value(step, place)).collect())
    }
}

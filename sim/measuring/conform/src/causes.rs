//! Guessing why a column differs. Each guess says what the game would then have given, and is kept
//! only if it did give that.

use sparring_ai::guard::Rule;
use sparring_ai::policy::Feature;

use crate::file::Family;
use crate::oracle::{Reading, softmax};

/// A guess must explain this share of the rows that differ, and of all the rows. Near a boundary a
/// few differ for the slack alone.
const EXPLAINED: f64 = 0.9;
/// A guess is held to this many times the tolerance, since it has no slack of its own.
const LOOSER: f64 = 4.0;
/// Any factor or offset fits one or two rows.
const LEAST_ROWS_TO_FIT: usize = 3;

pub(crate) struct Evidence<'a> {
    pub family: Family,
    pub names: &'a [String],
    pub column: usize,
    pub feature: Option<&'a Feature>,
    /// These three are by row.
    pub given: &'a [Vec<f64>],
    pub agreements: &'a [Agreement],
    pub readings: &'a [Reading],
    /// The rows that differ.
    pub wrong: &'a [usize],
    pub tolerance: f64,
    pub tick_hz: u32,
}

pub(crate) fn likely_cause(it: &Evidence<'_>) -> String {
    let guesses = [
        not_a_number,
        rounding,
        constant,
        sign,
        wrap,
        missing_clamp,
        softmaxes,
        swap,
        late,
        scale,
        offset,
        tick,
        legality,
    ];
    guesses
        .iter()
        .find_map(|guess| guess(it))
        .unwrap_or_else(|| "none of the usual ones. Work out the first row by hand".into())
}

impl Evidence<'_> {
    fn given(&self, row: usize) -> f64 {
        self.given[row][self.column]
    }

    fn expected(&self, row: usize) -> f64 {
        self.agreements[row].expected[self.column]
    }

    fn unclamped(&self, row: usize) -> f64 {
        self.feature.map_or(self.expected(row), |_| self.readings[row].unclamped[self.column])
    }

    fn is_near(&self, left: f64, right: f64) -> bool {
        is_between(left, [right; 2], LOOSER * self.tolerance)
    }

    fn holds(&self, is_explained: impl Fn(usize) -> bool) -> bool {
        let mostly = |explained: usize, rows: usize| explained as f64 >= EXPLAINED * rows as f64;
        mostly(self.wrong.iter().filter(|&&row| is_explained(row)).count(), self.wrong.len())
            && mostly(
                (0..self.given.len()).filter(|&row| is_explained(row)).count(),
                self.given.len(),
            )
    }

    /// A guess that is no nearer than the right value explains nothing, however loosely it is held.
    fn is(&self, guess: impl Fn(usize) -> f64) -> bool {
        self.holds(|row| {
            let is_nearer = (guess(row) - self.given(row)).abs()
                < (self.expected(row) - self.given(row)).abs() / 2.0;
            self.is_near(self.given(row), guess(row))
                && (is_nearer || !self.agreements[row].differs[self.column])
        })
    }

    /// Whether the game has made this change to the value: before its clamp, after it, or with none.
    fn is_changed_by(&self, change: impl Fn(f64) -> f64) -> bool {
        let clamped = |value: f64| self.feature.map_or(value, |it| value.max(it.low).min(it.high));
        self.is(|row| clamped(change(self.unclamped(row))))
            || self.is(|row| change(self.expected(row)))
            || self.is(|row| change(self.unclamped(row)))
    }

    fn is_scaled_by(&self, factor: f64) -> bool {
        let offset = self.feature.map_or(0.0, |it| it.offset);
        self.is_changed_by(|value| (value - offset) * factor + offset)
            || self.is_changed_by(|value| value * factor)
    }

    /// Over the rows that differ and that no clamp has touched.
    fn median(&self, of: impl Fn(f64, f64) -> f64) -> Option<f64> {
        let is_clamped = |value| self.feature.is_some_and(|it| value == it.low || value == it.high);
        let rows = self.wrong.iter().filter(|&&row| !is_clamped(self.given(row)));
        let mut values = Vec::from_iter(
            rows.map(|&row| of(self.given(row), self.unclamped(row))).filter(|it| it.is_finite()),
        );
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied().filter(|_| values.len() >= LEAST_ROWS_TO_FIT)
    }
}

fn not_a_number(it: &Evidence<'_>) -> Option<String> {
    it.wrong.iter().all(|&row| it.given(row).is_nan()).then(|| {
        "a division by zero or an overflow: the game's value is not a finite number".into()
    })
}

fn rounding(it: &Evidence<'_>) -> Option<String> {
    let is_rounded = |row| {
        let hundredths = it.given(row) * 100.0;
        (hundredths - hundredths.round()).abs() < 1e-3
            && (it.given(row) - it.expected(row)).abs() < 0.0075
    };
    let words = "rounding: the game's values have only two decimals. Write at least four, or give a greater --tolerance";
    (it.wrong.len() >= LEAST_ROWS_TO_FIT && it.holds(is_rounded)).then(|| words.into())
}

fn constant(it: &Evidence<'_>) -> Option<String> {
    let is_constant = it.family != Family::Legal
        && it.given.len() > 1
        && (0..it.given.len()).all(|row| it.given(row) == it.given(0));
    let is_clamped = it.feature.is_some_and(|feature| feature.high == it.given(0));
    let or_else = if is_clamped {
        ", or else a scale so large that it is always clamped, as centimetres would be"
    } else {
        ""
    };
    is_constant
        .then(|| format!("a fixed value: the game's is {} in every row{or_else}", it.given(0)))
}

fn wrap(it: &Evidence<'_>) -> Option<String> {
    let circle = 360.0 * it.feature?.scale;
    it.is_changed_by(|value| if value < 0.0 { value + circle } else { value })
        .then(|| "an angle from 0° to 360°, where it should be from −180° to 180°".into())
}

fn sign(it: &Evidence<'_>) -> Option<String> {
    let is_varied = (0..it.given.len()).any(|row| it.given(row) != it.given(0));
    if it.family == Family::Feature && it.is_scaled_by(-1.0) && (is_varied || it.given(0) != 0.0) {
        return Some("a sign: the game's value is the opposite. Angles are anticlockwise, so left is positive".into());
    }
    (is_varied && it.is(|row| 1.0 - it.expected(row))).then(|| {
        "a sign: the game's value is 1 minus the right one, as if its test were turned round".into()
    })
}

fn missing_clamp(it: &Evidence<'_>) -> Option<String> {
    let Feature { low, high, .. } = it.feature?;
    // A game has its own number for the time since what never happened.
    let is_unclamped = |row| {
        it.is_near(it.given(row), it.unclamped(row))
            || (it.unclamped(row) > 1e3 * high && it.given(row) > *high)
    };
    let is_outside = it.wrong.iter().all(|&row| !(*low..=*high).contains(&it.given(row)));
    (is_outside && it.holds(|row| is_unclamped(row) || !it.agreements[row].differs[it.column]))
        .then(|| format!("a missing clamp: the game does not keep it between {low} and {high}"))
}

fn softmaxes(it: &Evidence<'_>) -> Option<String> {
    if it.family != Family::Probability {
        None
    } else if it.is(|row| softmax(&it.agreements[row].expected)[it.column]) {
        Some(
            "a second softmax: the game takes the softmax of what are probabilities already".into(),
        )
    } else {
        it.holds(|row| it.is_near(softmax(&it.given[row])[it.column], it.expected(row)))
            .then(|| "a missing softmax: these are the model's logits".into())
    }
}

fn swap(it: &Evidence<'_>) -> Option<String> {
    let is_mutual =
        |other: usize| it.holds(|row| it.is_near(it.given[row][other], it.expected(row)));
    let others = (0..it.names.len())
        .filter(|&other| other != it.column && it.is(|row| it.agreements[row].expected[other]));
    let other = others.min_by_key(|&other| !is_mutual(other))?;
    let [first, second] =
        [it.column.min(other), it.column.max(other)].map(|place| &it.names[place]);
    if is_mutual(other) {
        return Some(format!("two columns swapped: {first} and {second} have each other's values"));
    }
    // Many actions are legal in the same rows, and many values are mostly zero.
    let is_exact = (0..it.given.len())
        .all(|row| it.is_near(it.given(row), it.agreements[row].expected[other]));
    let is_varied = (0..it.given.len()).any(|row| it.given(row) != it.given(0));
    (it.family != Family::Legal && is_exact && is_varied)
        .then(|| format!("columns out of order: it has the values of {}", it.names[other]))
}

fn late(it: &Evidence<'_>) -> Option<String> {
    let last = it.given.len() - 1;
    let from = |other: Option<usize>, row| {
        other.filter(|&it| it <= last).map_or(it.given(row), |other| it.expected(other))
    };
    if it.wrong.len() < LEAST_ROWS_TO_FIT {
        None
    } else if it.is(|row| from(row.checked_sub(1), row)) {
        Some("a value one row late: each is right for the row before, as if it were worked out before the state is updated".into())
    } else {
        it.is(|row| from(Some(row + 1), row)).then(|| "a value one row early: each is right for the next row, as if the state were logged before it is updated".into())
    }
}

fn scale(it: &Evidence<'_>) -> Option<String> {
    let (degree, hz) = (std::f64::consts::PI / 180.0, f64::from(it.tick_hz));
    let own = it.feature.map_or(1.0, |it| it.scale);
    let usual = [
        (100.0, ", as centimetres or per cent would be"),
        (0.01, ", as if metres were centimetres"),
        (1000.0, ", as milliseconds or millimetres would be"),
        (0.001, ", as if seconds were milliseconds"),
        (degree, ", as radians would be"),
        (1.0 / degree, ", as if degrees were radians"),
        (hz, ", as ticks would be"),
        (1.0 / own, ", as if its `scale` were left out"),
    ];
    let fitted = it.median(|given, right| given / right);
    let is_near_the_fit = |factor: f64| fitted.is_none_or(|it| (it / factor - 1.0).abs() < 0.02);
    let factors = usual
        .into_iter()
        .filter(|it| is_near_the_fit(it.0))
        .chain(fitted.map(|factor| (factor, "")));
    let (factor, hint) = factors
        .filter(|&(factor, _)| factor != 0.0 && it.family != Family::Legal)
        .find(|&(factor, _)| it.is_scaled_by(factor))?;
    Some(match fitted.is_some() || !it.wrong.iter().all(|&row| it.feature.is_some_and(|feature| [feature.low, feature.high].contains(&it.given(row)))) {
        true => format!("a scale: the game's value is {} times the right one{hint}", rounded(factor)),
        false => "a scale: the game's value is so far off that it is always clamped, as centimetres or milliseconds would be".into(),
    })
}

fn offset(it: &Evidence<'_>) -> Option<String> {
    let gap = it.median(|given, right| given - right).filter(|_| it.feature.is_some())?;
    it.is_changed_by(|value| value + gap)
        .then(|| format!("an offset: the game's value is off by {}", rounded(gap)))
}

fn tick(it: &Evidence<'_>) -> Option<String> {
    let words = "a boundary that is one tick off. Round each time to whole ticks, and look for `<` in place of `<=`";
    it.wrong.iter().all(|&row| it.agreements[row].is_a_tick_off[it.column]).then(|| words.into())
}

fn legality(it: &Evidence<'_>) -> Option<String> {
    let rules = Some(it)
        .filter(|it| it.family == Family::Legal)
        .map(|it| rules_in(it.readings, it.wrong, it.column))?;
    let names = Vec::from_iter(rules.iter().map(|rule| rule.name())).join("`, `");
    Some(match rules.len() {
        0 => "a rule that is too strict: the game forbids it where no rule does. In the vectors, a row's `case` says which column is at its boundary".into(),
        _ => format!(
            "a rule that is missing or too lax: the game allows what the guard stops with `{names}`"
        ),
    })
}

/// To three digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// One row's values of one family.
#[derive(Clone, Default)]
pub(crate) struct Agreement {
    pub expected: Vec<f64>,
    pub differs: Vec<bool>,
    /// Whether it would not differ if a time were one tick longer or shorter.
    pub is_a_tick_off: Vec<bool>,
}

pub(crate) fn is_between(value: f64, [low, high]: [f64; 2], tolerance: f64) -> bool {
    let margin = tolerance * low.abs().max(high.abs()).max(1.0);
    (low - margin..=high + margin).contains(&value)
}

/// The rules that stop an action in these rows, in the guard's order.
pub(crate) fn rules_in(readings: &[Reading], rows: &[usize], action: usize) -> Vec<Rule> {
    Rule::ALL
        .iter()
        .copied()
        .filter(|&rule| rows.iter().any(|&row| readings[row].vetoes[action] == Some(rule)))
        .collect()
}

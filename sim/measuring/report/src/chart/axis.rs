#![allow(clippy::disallowed_methods, reason = "a picture is not a result")]

use crate::figures;

/// About as many labels as fit along a chart on a phone.
const TICKS: f64 = 5.0;

#[derive(Clone, Debug, Default)]
pub enum Scale {
    #[default]
    Linear,
    /// Values of 0 or less are left out.
    Log,
    /// These names stand at 0, 1, 2 and so on.
    Names(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// Values to show whatever the data, such as 0 and 1 for a share.
    pub include: Vec<f64>,
    /// Writes a value. See [`figures`].
    pub format: fn(f64) -> String,
}

impl Axis {
    pub fn linear(label: &str) -> Self {
        Self { label: label.into(), scale: Scale::Linear, include: vec![], format: figures::number }
    }

    pub fn log(label: &str) -> Self {
        Self { scale: Scale::Log, ..Self::linear(label) }
    }

    pub fn names(label: &str, names: Vec<String>) -> Self {
        Self { scale: Scale::Names(names), ..Self::linear(label) }
    }

    /// Shares, shown as percentages from 0.
    pub fn share(label: &str) -> Self {
        Self::linear(label).including(&[0.0]).formatted(figures::round_percent)
    }

    pub fn including(self, values: &[f64]) -> Self {
        Self { include: values.to_vec(), ..self }
    }

    pub fn formatted(self, format: fn(f64) -> String) -> Self {
        Self { format, ..self }
    }

    pub(super) fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !matches!(self.scale, Scale::Log))
    }

    pub(super) fn text(&self, value: f64) -> String {
        match &self.scale {
            Scale::Names(names) => names.get(value as usize).cloned().unwrap_or_default(),
            _ => (self.format)(value),
        }
    }

    /// Round ends and ticks that take in these values.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> Span {
        let values = values.chain(self.include.iter().copied()).filter(|&it| self.can_show(it));
        let ends = values.map(|it| (it, it)).reduce(|all, it| (all.0.min(it.0), all.1.max(it.1)));
        let (least, most) = ends.unwrap_or((1.0, 1.0));
        match &self.scale {
            Scale::Linear => Span::linear(least, most),
            Scale::Log => Span::log(least, most),
            Scale::Names(names) => Span {
                ends: (-0.5, names.len().max(1) as f64 - 0.5),
                is_log: false,
                ticks: (0..names.len()).map(|place| place as f64).collect(),
            },
        }
    }
}

pub(super) struct Span {
    ends: (f64, f64),
    is_log: bool,
    pub ticks: Vec<f64>,
}

impl Span {
    fn linear(least: f64, most: f64) -> Self {
        let is_flat = most - least <= most.abs() * 1e-9;
        let most = if is_flat { most + most.abs().max(1.0) } else { most };
        let rough = (most - least) / TICKS;
        let power = 10f64.powf(rough.log10().floor());
        // Allows for 0.3 / 0.1 being a hair from 3.
        let slack = 1e-9;
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        let step = steps.into_iter().find(|&step| step >= rough * (1.0 - slack));
        let step = step.unwrap_or(10.0 * power);
        let (first, last) = ((least / step + slack).floor(), (most / step - slack).ceil());
        let ticks = (first as i64..=last as i64).map(|place| place as f64 * step).collect();
        Self { ends: (first * step, last * step), is_log: false, ticks }
    }

    fn log(least: f64, most: f64) -> Self {
        let first = least.log10().floor();
        let last = most.log10().ceil().max(first + 1.0);
        let stride = ((last - first) / (TICKS + 1.0)).ceil() as usize;
        let ticks = (first as i32..=last as i32).step_by(stride).map(|power| 10f64.powi(power));
        Self { ends: (first, last), is_log: true, ticks: ticks.collect() }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.is_log { value.max(f64::MIN_POSITIVE).log10() } else { value };
        ((value - self.ends.0) / (self.ends.1 - self.ends.0)).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_take_in_the_data() {
        for (axis, values, labels) in [
            (Axis::share(""), vec![0.12, 0.3], "0% 10% 20% 30%"),
            (Axis::linear(""), vec![-3.0, 14.0], "-5 0 5 10 15"),
            (Axis::linear(""), vec![0.0, f64::NAN], "0 0.2 0.4 0.6 0.8 1"),
            (Axis::log(""), vec![0.0, 30.0, 2000.0], "10 100 1,000 10,000"),
            (Axis::log(""), vec![], "1 10"),
        ] {
            let ticks = axis.fit(values.into_iter()).ticks;
            assert_eq!(ticks.iter().map(|&it| axis.text(it)).collect::<Vec<_>>().join(" "), labels);
        }
    }
}

//! Numbers as people read them.

/// A share that is neither nothing nor all never shows as 0% or 100%.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.05 => "<0.1%".into(),
        percent if (99.95..100.0).contains(&percent) => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

/// Whether a metric of this name is a share, from 0 to 1.
pub fn is_share(metric: &str) -> bool {
    metric.ends_with("_rate") || metric.ends_with("_share")
}

/// A share on an axis, with no needless decimals.
pub fn round_percent(share: f64) -> String {
    format!("{}%", number(share * 100.0))
}

/// A whole number with its thousands set apart.
pub fn count(count: u64) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A count with its noun, such as `1 bot` or `8,192 duels`.
pub fn counted(amount: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(amount), if amount == 1 { "" } else { "s" })
}

/// Three significant digits, or the whole number if that has more.
pub fn number(value: f64) -> String {
    if value.is_finite() && value.abs() >= 100.0 {
        let sign = if value < 0.0 { "-" } else { "" };
        return format!("{sign}{}", count(value.abs().round() as u64));
    }
    let rounded: f64 = format!("{value:.2e}").parse().expect("a float reads back");
    (rounded + 0.0).to_string()
}

/// A setting as it was typed, without the dust that arithmetic leaves on a decimal.
pub fn setting(value: f64) -> String {
    let rounded: f64 = format!("{value:.11e}").parse().expect("a float reads back");
    (rounded + 0.0).to_string()
}

/// A time in the unit that suits it.
pub fn nanoseconds(ns: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|unit| ns >= unit.0).unwrap_or((1.0, "ns"));
    format!("{} {unit}", number(ns / size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_well() {
        assert_eq!([0.0, 1e-6, 0.9999, 1.0].map(percent), ["0.0%", "<0.1%", ">99.9%", "100.0%"]);
        assert_eq!([0.1 + 0.2, -0.0, 12.345, -1234.5].map(number), ["0.3", "0", "12.3", "-1,235"]);
        assert_eq!([999.0, 1500.0, 2e7].map(nanoseconds), ["999 ns", "1.5 µs", "20 ms"]);
        assert_eq!([0.1 + 0.2, 0.5002, 1000.5].map(setting), ["0.3", "0.5002", "1000.5"]);
        assert_eq!(counted(1_000_000, "duel"), "1,000,000 duels");
    }
}

//! Times as people write and read them.

/// Nanoseconds from text such as `100us`, `0.4 ms` or `250ns`.
pub fn parse_time(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let unit_start = lower.find(|letter: char| !letter.is_ascii_digit() && letter != '.');
    let (digits, unit) = lower.split_at(unit_start.unwrap_or(lower.len()));
    let unit_ns = match unit.trim_start() {
        "ns" => Some(1.0),
        // The micro sign and the Greek letter look alike.
        "us" | "\u{b5}s" | "\u{3bc}s" => Some(1e3),
        "ms" => Some(1e6),
        "s" => Some(1e9),
        _ => None,
    };
    let fix = match digits.parse::<f64>().ok().zip(unit_ns) {
        Some((amount, unit_ns)) if amount * unit_ns >= 1.0 => {
            return Ok((amount * unit_ns).round() as u64);
        }
        Some(_) => "write one of 1ns or more",
        None if unit.starts_with(',') => "write decimals with a point, and no thousands separator",
        None => "write a number and its unit, as in 250ns, 100us or 0.4ms",
    };
    Err(format!("`{text}` is not a usable time; {fix}"))
}

pub fn time(nanoseconds: u64) -> String {
    sparring_report::figures::nanoseconds(nanoseconds as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_they_are_typed() {
        for text in ["0.4ms", " 400 US", "400\u{b5}s", "400\u{3bc}s", "400000ns", ".0004s"] {
            assert_eq!(parse_time(text), Ok(400_000), "{text}");
        }
        for (text, fix) in [("400", "unit"), ("0,4ms", "point"), ("0ms", "1ns"), ("-1us", "unit")] {
            assert!(parse_time(text).unwrap_err().contains(fix), "{text}");
        }
    }
}

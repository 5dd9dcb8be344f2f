//! Expressions that compile, and are unlikely to say what their author meant.

use super::tokens::{Token, split};

const SHARES: [&str; 4] = ["health", "stamina", "poise", "stance"];
const METRES: [&str; 2] = ["m", "cm"];
const SECONDS: [&str; 3] = ["s", "ms", "f"];
/// Readings, without any `player.` or `enemy.`, and the units that suit them.
const UNITS: [(&[&str], &[&str]); 5] = [
    (&SHARES, &["%"]),
    (&["distance", "room_behind"], &METRES),
    (&["time", "phase_time", "since_hit", "since_cue", "impact_in", "free_in"], &SECONDS),
    (&["since_dodge", "since_release", "held_for"], &SECONDS),
    (&["angle"], &["deg", "°"]),
];

/// A message for each reading that `text` compares with a number in the wrong unit, and for each
/// chance above one.
#[doc(hidden)]
pub fn slips(text: &str, tick_hz: u32) -> Vec<String> {
    let tokens = split(text, tick_hz).unwrap_or_default();
    let is_arithmetic = |place: Option<usize>| {
        let token = place.and_then(|place| tokens.get(place));
        matches!(token, Some((Token::Symbol("+" | "-" | "*" | "/"), _)))
    };
    let slip = |(place, three): (usize, &[(Token<'_>, &str)])| match *three {
        [(Token::Name("chance"), _), (Token::Symbol("("), _), (Token::Number(odds), _)] => {
            (odds > 1.0 && !is_arithmetic(Some(place + 3)))
                .then(|| format!("a chance is from 0 to 1, so this always holds; write {odds}%"))
        }
        _ if is_arithmetic(place.checked_sub(1)) || is_arithmetic(Some(place + 3)) => None,
        [(Token::Name(name), _), (Token::Symbol(sign), _), (Token::Number(value), written)]
        | [(Token::Number(value), written), (Token::Symbol(sign), _), (Token::Name(name), _)]
            if sign.starts_with(['<', '>', '=', '!']) =>
        {
            mismatch(name, value, written)
        }
        _ => None,
    };
    tokens.windows(3).enumerate().filter_map(slip).collect()
}

fn mismatch(name: &str, value: f64, written: &str) -> Option<String> {
    let reading = name.strip_prefix("player.").or(name.strip_prefix("enemy.")).unwrap_or(name);
    let (_, units) = UNITS.iter().find(|(readings, _)| readings.contains(&reading))?;
    let unit = written.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.').trim();
    if !unit.is_empty() && !units.contains(&unit.to_lowercase().as_str()) {
        Some(format!("`{name}` is not measured in `{unit}`; write `{}`", units.join("` or `")))
    } else {
        (SHARES.contains(&reading) && value > 1.0).then(|| {
            format!("`{name}` is a share from 0 to 1, and never {written}; write one such as 50%")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::slips;

    #[test]
    fn a_wrong_unit_is_noticed_unless_arithmetic_could_mean_it() {
        for (text, expected) in [
            ("enemy.health < 50", "a share from 0 to 1"),
            ("player.free and 30 >= player.stamina", "a share from 0 to 1"),
            ("2 < distance < 3s", "not measured in `s`"),
            ("chance(30)", "write 30%"),
            ("enemy.health < 50% and chance(30%) and distance > 300 cm and time > 9f", ""),
            ("100 * enemy.health < 50 or enemy.health < 50 / 340 or chance(3 / 4)", ""),
            ("memory.health > 2 and enemy.health * 2 > 1", ""),
        ] {
            let found = slips(text, 60).concat();
            assert!(
                found.contains(expected) && found.is_empty() == expected.is_empty(),
                "{text}: {found}"
            );
        }
    }
}

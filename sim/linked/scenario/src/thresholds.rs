//! `[measure]` with no scenario round it, for a game's own log.

use serde_json::json;
use sparring_measure::Measure;
use sparring_spelling::nearest;

use crate::key::Key;
use crate::problems::{Origin, Problems};
use crate::units::{Names, TickRate, Time};
use crate::{document, spec};

/// The keys that bear on a log. `tick_hz` gives the length of a frame.
const KEYS: [&str; 5] =
    ["measure.recovery_grace", "measure.stunlock_gap", "measure.excused", EXCUSES_TRAPS, "tick_hz"];
const EXCUSES_TRAPS: &str = "measure.committed_excuses_trapped";
const MOST_MICROSECONDS: u64 = 60_000_000;

/// The defaults, under each `--set KEY=VALUE`.
pub fn measure_with_settings(sets: &[(String, String)]) -> Result<Measure, Problems> {
    let (mut measure, mut problems) = (Measure::default(), Problems::default());
    let mut context = spec::File::default();
    // These two change what the others mean.
    let (first, others): (Vec<_>, Vec<_>) =
        sets.iter().partition(|(key, _)| key == "tick_hz" || key == EXCUSES_TRAPS);
    for (key, text) in first.into_iter().chain(others) {
        if let Err(message) = set(&mut measure, key, text, &mut context) {
            problems.add(Origin::Option(format!("--set {key}")), message);
        }
    }
    if problems.is_empty() { Ok(measure) } else { Err(problems) }
}

fn set(
    measure: &mut Measure,
    key: &str,
    text: &str,
    context: &mut spec::File,
) -> Result<(), String> {
    let mut root = json!({});
    document::set(&mut root, &Key::new("value"), text)?;
    let (value, rate) = (root["value"].take(), context.tick_hz.0);
    let microseconds = |value| match Time::try_from(value)?.microseconds(rate) {
        micros if micros <= MOST_MICROSECONDS => Ok(micros),
        _ => Err("this is too long; write at most 60s".to_owned()),
    };
    let cause = |name: &String| {
        let known = Measure::excuse_names().find(|known| known == name);
        let advice = || nearest(name, Measure::excuse_names());
        known.ok_or_else(|| format!("there is no cause `{name}`{}", advice()))
    };
    match key {
        "measure.recovery_grace" => measure.recovery_grace_us = microseconds(value)?,
        "measure.stunlock_gap" => measure.stunlock_gap_us = microseconds(value)?,
        "measure.excused" => {
            let names = Names::try_from(value)?;
            let names = names.0.iter().map(cause).collect::<Result<Vec<_>, _>>()?;
            measure.excuse(&names, context.measure.committed_excuses_trapped);
        }
        EXCUSES_TRAPS => {
            context.measure.committed_excuses_trapped =
                value.as_bool().ok_or("write true or false")?;
        }
        "tick_hz" => context.tick_hz = TickRate::try_from(value)?,
        _ => {
            return Err(format!("this key has no bearing on a log; set `{}`", KEYS.join("`, `")));
        }
    }
    Ok(())
}

//! What the knobs' settings come to.

use sparring_spelling::nearest;

use super::{Compiler, Notes};
use crate::key::Key;
use crate::spec::{self, STANDARD_KNOBS, Scales};
use crate::units::{Factor, Setting};

fn is_standard(knob: &str) -> bool {
    STANDARD_KNOBS.iter().any(|(name, _)| *name == knob)
}

pub(crate) fn scales(file: &spec::File, notes: &mut Notes<'_>) -> Scales {
    for (knob, setting) in &file.knobs {
        let is_share = matches!(setting, Setting::Number(0.0..=1.0));
        let is_curved = matches!(setting, Setting::Number(_)) && file.curves.contains_key(knob);
        if !is_share && (is_standard(knob) || is_curved) {
            let message = format!(
                "{} is out of range; write a number from 0 to 1",
                serde_json::json!(setting)
            );
            notes.problem(&Key::new("knobs").at(knob), message);
        }
    }
    let mut scales = Scales::NONE;
    for (knob, curves) in &file.curves {
        let key = Key::new("curves").at(knob);
        if !notes.is_damaged(&Key::new("knobs").at(knob)) {
            notes.find(&key, "knob", knob, file.knobs.keys());
        }
        let setting = file.knobs.get(knob).map_or(0.0, |setting| setting.value().clamp(0.0, 1.0));
        scales.apply(curves, |stat, curve| {
            if curve.len() < 2 {
                notes.problem(
                    &key.at(stat),
                    "a curve needs its multipliers at 0 and at 1; write two or more",
                );
                return 1.0;
            }
            along(curve, setting)
        });
    }
    scales
}

/// Straight lines between evenly spaced points.
fn along(curve: &[Factor], setting: f64) -> f64 {
    let position = setting * (curve.len() - 1) as f64;
    let before = position as usize;
    let (from, to) = (curve[before].0, curve.get(before + 1).unwrap_or(&curve[before]).0);
    from + (to - from) * position.fract()
}

impl Compiler<'_> {
    pub(super) fn note_knobs_in(&mut self, expression: &str) {
        for rest in expression.split("knobs.").skip(1) {
            let mut words = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let knob = words.next().and_then(|name| self.file.knobs.get_key_value(name));
            self.knobs_read.extend(knob.map(|(name, _)| name.as_str()));
        }
    }

    /// A misspelt knob would otherwise be a new one, and change nothing without a word.
    pub(super) fn check_knobs_are_used(&mut self) {
        let file = self.file;
        for (knob, setting) in &file.knobs {
            let key = Key::new("knobs").at(knob);
            if self.knobs_read.contains(knob.as_str()) || file.curves.contains_key(knob) {
                continue;
            }
            let standard = STANDARD_KNOBS.map(|(name, _)| name);
            if let Some((_, normal)) = STANDARD_KNOBS.iter().find(|(name, _)| name == knob) {
                if setting.value() != *normal {
                    self.notes.warn(
                        &key,
                        format!("this knob changes nothing; give it `[curves.{knob}]`"),
                    );
                }
            } else if self.notes.is_new(&key) {
                let known = file.knobs.keys().filter(|known| *known != knob);
                self.notes
                    .problem(&key, format!("there is no knob `{knob}`{}", nearest(knob, known)));
            } else if nearest(knob, standard).contains("did you mean") {
                self.notes
                    .problem(&key, format!("nothing reads this knob{}", nearest(knob, standard)));
            } else {
                self.notes.warn_of_unused(
                    &key,
                    Some(
                        "nothing reads this knob; use it in an expression or a curve, or remove it",
                    ),
                );
            }
        }
    }
}

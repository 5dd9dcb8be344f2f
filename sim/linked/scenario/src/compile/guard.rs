//! The guard's settings, and the thresholds of the metrics.

use sparring_ai::guard::{Guard, Rule, RuleSet};
use sparring_combat::limits::DUEL_TICKS;
use sparring_measure::Measure;

use super::{Compiler, built};
use crate::key::Key;
use crate::units::{Names, Share, Time};

impl Compiler<'_> {
    pub(super) fn guard(&mut self) -> Guard {
        let (written, key) = (&self.file.guard, Key::new("guard"));
        let switches = [
            (Rule::CannotEvade, written.cannot_evade),
            (Rule::FreeToAnswer, written.free_to_answer),
            (Rule::Grace, written.grace),
            (Rule::MinTelegraph, written.min_telegraph),
            (Rule::ConsecutiveHits, written.consecutive_hits),
        ];
        for name in written.stamina.keys() {
            self.notes.find(
                &key.at("stamina").at(name),
                "enemy move",
                name,
                self.file.enemy.moves.keys(),
            );
        }
        let reserve_milli = |name| {
            written
                .stamina
                .get(name)
                .map_or(0, |share| (share.0 * self.file.enemy.stamina.0 * 1e3).round() as i32)
        };
        let least_stamina_milli = self.vocabulary.moves.iter().map(reserve_milli).collect();
        let mut at_least = |name, time: Time| {
            self.whole_ticks(&key.at(name), time.ticks_upward(self.tick_hz) as f64, DUEL_TICKS)
        };
        built(|guard: &mut Guard| {
            guard.fairness = switches
                .into_iter()
                .filter(|&(_, is_on)| is_on && written.fairness)
                .map(|(rule, _)| rule)
                .collect();
            guard.least_stamina_milli = least_stamina_milli;
            guard.answer_ticks = at_least("answer_time", written.answer_time);
            guard.grace_ticks = at_least("grace_time", written.grace_time);
            guard.telegraph_ticks = at_least("telegraph_time", written.telegraph_time);
            guard.hit_run_ticks = at_least("hits_reset", written.hits_reset);
            guard.most_hits_in_a_row = written.max_hits.0.into();
        })
    }

    pub(super) fn waivers(&mut self, key: &Key, names: &Names) -> RuleSet {
        let rules: Vec<_> = Rule::ALL
            .iter()
            .filter(|rule| rule.is_fairness())
            .map(|&rule| (rule.name(), rule))
            .collect();
        self.notes.choose_all(key, "fairness rule", names, &rules).into_iter().collect()
    }

    pub(super) fn measure(&mut self) -> Measure {
        let (written, key) = (&self.file.measure, Key::new("measure"));
        let escapes = ["dodge", "parry", "block", "run"].map(|escape| (escape, escape));
        let escapes =
            self.notes.choose_all(&key.at("escapes"), "escape", &written.escapes, &escapes);
        let excuses: Vec<_> = Measure::excuse_names().map(|name| (name, name)).collect();
        let excused =
            self.notes.choose_all(&key.at("excused"), "cause", &written.excused, &excuses);
        let one_shot_ppm = one_shot_ppm(written.one_shot).unwrap_or_else(|message| {
            self.notes.problem(&key.at("one_shot"), message);
            1
        });
        let mut microseconds = |name, time: Time| {
            self.span(&key.at(name), time);
            time.microseconds(self.tick_hz)
        };
        let mut measure = Measure {
            reaction_us: microseconds("reaction", written.reaction),
            recovery_grace_us: microseconds("recovery_grace", written.recovery_grace),
            stunlock_gap_us: microseconds("stunlock_gap", written.stunlock_gap),
            escapes_by_blocking: escapes.contains(&"block"),
            escapes_by_running: escapes.contains(&"run"),
            one_shot_ppm,
            ..Measure::default()
        };
        measure.excuse(&excused, written.committed_excuses_trapped);
        measure
    }
}

fn one_shot_ppm(share: Share) -> Result<u64, &'static str> {
    match (share.0 * 1e6).round() as u64 {
        0 => Err("every hit would be a one-shot; write a share of full health, such as 0.9"),
        ppm => Ok(ppm),
    }
}

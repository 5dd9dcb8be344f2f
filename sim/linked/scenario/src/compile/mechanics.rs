//! Holds, occasions, stances and wake-ups: the keys that are off unless a scenario writes them.

use sparring_ai::expression::Expression;
use sparring_combat::limits::SPAN_TICKS;
use sparring_combat::{Boost, Fighter, Hold, Move, MoveId, Occasions, Span, Stance, WakeUp};

use super::fighter::Tuning;
use super::timeline::Timeline;
use super::{Compiler, built};
use crate::key::Key;
use crate::spec::{self, Floor};
use crate::units::{Degrees, Factor, Names, Range, Time};

/// Too short for anyone to react to, so that leaving `release` out never makes a hold look easier than it is.
const USUAL_RELEASE: Time = Time::Milliseconds(200.0);
/// Long enough for a person to see a block land and then press. It is our own choice.
const USUAL_FOLLOW_TIME: Time = Time::Milliseconds(500.0);
/// The quarter that `player.behind` reads.
const USUAL_BACK_ARC: Degrees = Degrees(90.0);

pub(super) const OCCASIONS: [(&str, Occasions); 5] = [
    ("from_behind", Occasions::FROM_BEHIND),
    ("after_block", Occasions::AFTER_BLOCK),
    ("after_parry", Occasions::AFTER_PARRY),
    ("after_perfect_dodge", Occasions::AFTER_PERFECT_DODGE),
    ("stance_broken", Occasions::STANCE_BROKEN),
];

fn boost(damage: Option<Factor>, poise_damage: Option<Factor>) -> Boost {
    built(|boost: &mut Boost| {
        boost.damage_permille = damage.map_or(1000, Factor::permille);
        boost.poise_damage_permille = poise_damage.map_or(1000, Factor::permille);
    })
}

impl Compiler<'_> {
    pub(super) fn hold(
        &mut self,
        key: &Key,
        written: &spec::Move,
        definition: &Move,
        timeline: &Timeline,
        tuning: &Tuning,
    ) -> Option<Hold> {
        let Range(least, most) = written.hold.unwrap_or(Range(Time::default(), Time::default()));
        let scale = if definition.is_attack() { tuning.windup } else { 1.0 };
        let [least_ticks, most_ticks] = [least, most].map(|time| {
            self.warn_if_lost(&key.at("hold"), time);
            self.whole_ticks(&key.at("hold"), time.exact_ticks(self.tick_hz) * scale, SPAN_TICKS)
        });
        if least_ticks > most_ticks {
            self.notes.problem(&key.at("hold"), "the range is backwards; write the least first");
            return None;
        }
        let needs_a_range = [
            ("hold_until", written.hold_until.is_some()),
            ("charged_damage", written.charged_damage.is_some()),
            ("charged_poise_damage", written.charged_poise_damage.is_some()),
        ];
        let varies = least_ticks < most_ticks;
        for (name, _) in needs_a_range.into_iter().filter(|it| it.1 && !varies) {
            if !self.notes.is_damaged(key) {
                let message = "this does nothing unless `hold` is a range; write one, as in `hold = [\"0ms\", \"900ms\"]`";
                self.notes.warn(&key.at(name), message);
            }
        }
        if most_ticks == 0 && written.release.is_none() {
            return None;
        }
        let tick = self.hold_tick(key, written, definition, timeline)?;
        Some(built(|hold: &mut Hold| {
            (hold.tick, hold.least_ticks, hold.most_ticks) = (tick, least_ticks, most_ticks);
            if varies {
                hold.charged = boost(written.charged_damage, written.charged_poise_damage);
            }
        }))
    }

    /// The tick of the move on which it pauses and lets go.
    fn hold_tick(
        &mut self,
        key: &Key,
        written: &spec::Move,
        definition: &Move,
        timeline: &Timeline,
    ) -> Option<u32> {
        let windup_ticks = timeline.written[0];
        let shown_ticks =
            windup_ticks.saturating_sub(written.cue.exact_ticks(self.tick_hz).round() as u32);
        let release_ticks =
            self.span(&key.at("release"), written.release.unwrap_or(USUAL_RELEASE)).max(1);
        let fault = if shown_ticks == 0 || definition.cue_tick >= definition.windup_ticks {
            (key.at("hold"), "a hold is a pause in the windup, and none of that can be seen; write a `windup` that is longer than `cue`".into())
        } else if release_ticks > shown_ticks && written.release.is_some() {
            let most_ms = shown_ticks * 1000 / self.tick_hz;
            (
                key.at("release"),
                format!(
                    "the release is the last part of the windup, of which {most_ms}ms can be seen; write at most that, or lengthen `windup`"
                ),
            )
        } else {
            let tick = timeline.tune(windup_ticks - release_ticks.min(shown_ticks));
            return Some(tick.clamp(definition.cue_tick, definition.windup_ticks - 1));
        };
        if !self.notes.is_damaged(key) {
            self.notes.problem(&fault.0, fault.1);
        }
        None
    }

    /// For each of the enemy's moves, its `hold_until`.
    pub(super) fn release_conditions(&mut self) -> Vec<Option<Expression>> {
        let file = self.file;
        let builds = file.builds.iter().map(|(name, build)| (Key::new("builds").at(name), build));
        for (key, fighter) in builds.chain([(Key::new("player"), &file.player)]) {
            for (name, _) in fighter.kept_moves().filter(|(_, it)| it.hold_until.is_some()) {
                let message = "only the enemy's holds end on a condition, since a player chooses when to let go; remove it";
                self.notes.problem(&key.at("moves").at(name).at("hold_until"), message);
            }
        }
        self.vocabulary.forbids_dice = true;
        let condition = |(name, written): (&String, &spec::Move)| {
            let key = Key::new("enemy.moves").at(name).at("hold_until");
            Some(self.condition(&key, written.hold_until.as_ref()?))
        };
        let conditions = file.enemy.kept_moves().map(condition).collect();
        self.vocabulary.forbids_dice = false;
        conditions
    }

    /// `only`, `follows` and the bonus.
    pub(super) fn add_occasions(
        &mut self,
        key: &Key,
        name: &str,
        fighter: &spec::Fighter,
        definition: &mut Move,
    ) {
        let written = &fighter.moves[name];
        definition.only = self.occasions(&key.at("only"), written.only.as_ref());
        definition.bonus_when = self.occasions(&key.at("bonus_when"), written.bonus_when.as_ref());
        definition.bonus = boost(written.bonus_damage, written.bonus_poise_damage);
        definition.follow_ticks =
            self.span(&key.at("follow_time"), written.follow_time.unwrap_or(USUAL_FOLLOW_TIME));
        match (
            written.bonus_when.is_some(),
            written.bonus_damage.or(written.bonus_poise_damage).is_some(),
        ) {
            (false, true) => self.notes.missing(
                key,
                "bonus_when",
                "say when the bonus holds, as in \"from_behind\"",
            ),
            (true, false) if definition.bonus_when != Occasions::NONE => {
                self.notes.missing(
                    key,
                    "bonus_damage",
                    "write a multiplier for that or for `bonus_poise_damage`",
                );
            }
            _ => {}
        }
        if let Some(names) = written.follows.as_ref().filter(|names| !names.0.is_empty()) {
            definition.follows = self.move_ids(&key.at("follows"), names, fighter);
            // With all that it follows left out, it must not become a move that can start at any time.
            if definition.follows.is_empty() {
                definition.follows = self.move_ids(key, &Names(vec![name.into()]), fighter);
            }
        }
    }

    fn occasions(&mut self, key: &Key, names: Option<&Names>) -> Occasions {
        let spelt = |name: &String| name.split([' ', '-']).collect::<Vec<_>>().join("_");
        let names = Names(names.iter().flat_map(|names| &names.0).map(spelt).collect());
        let chosen = self.notes.choose_all(key, "occasion", &names, &OCCASIONS);
        chosen.into_iter().fold(Occasions::NONE, |all, one| all | one)
    }

    /// Those of these moves that the fighter keeps.
    pub(super) fn move_ids(
        &mut self,
        key: &Key,
        names: &Names,
        fighter: &spec::Fighter,
    ) -> Vec<MoveId> {
        self.notes.find_all(key, "move", names, fighter.moves.keys());
        let kept = (0..=u8::MAX).map(MoveId).zip(fighter.kept_moves());
        kept.filter(|(_, (name, _))| names.0.contains(name)).map(|(id, _)| id).collect()
    }

    /// What an evasion stops, and when it is perfect.
    pub(super) fn add_answers(
        &mut self,
        key: &Key,
        written: &spec::Move,
        definition: &mut Move,
        tuning: &Tuning,
    ) {
        definition.clears = self.tags_of(written.clears.as_ref());
        definition.caught_by = self.tags_of(written.caught_by.as_ref());
        let Span { start, end } = definition.invulnerable;
        if let Some(time) = written.perfect {
            let ticks = self.ticks(&key.at("perfect"), time, tuning.dodge_window);
            definition.perfect = Span { start, end: end.min(start + ticks) };
        }
        let is_bare = definition.invulnerable.is_empty();
        let idle = [
            ("perfect", written.perfect.is_some() && is_bare, "an `invulnerable`"),
            (
                "clears",
                written.clears.is_some() && is_bare && definition.parry.is_empty(),
                "an `invulnerable` or `parry`",
            ),
            (
                "caught_by",
                written.caught_by.is_some() && is_bare && definition.parry.is_empty(),
                "an `invulnerable` or `parry`",
            ),
        ];
        for (name, _, window) in idle.into_iter().filter(|it| it.1) {
            self.notes.warn(
                &key.at(name),
                format!("this does nothing without {window} window; give the move one"),
            );
        }
    }

    /// All of a fighter's keys that are off unless written.
    pub(super) fn add_mechanics(
        &mut self,
        key: &Key,
        written: &spec::Fighter,
        fighter: &mut Fighter,
    ) {
        fighter.stance = written.stance.as_ref().and_then(|it| self.stance(&key.at("stance"), it));
        if let Some(wake_up) = &written.wake_up {
            let key = key.at("wake_up");
            fighter.wake_up = built(|it: &mut WakeUp| {
                it.get_up_ticks = self.span(&key.at("get_up"), wake_up.get_up);
                it.is_safe_down = matches!(wake_up.invulnerable, Floor::Always | Floor::Down);
                it.is_safe_getting_up =
                    matches!(wake_up.invulnerable, Floor::Always | Floor::GettingUp);
                it.moves = self.move_ids(&key.at("moves"), &wake_up.moves, written);
            });
            if fighter.wake_up.get_up_ticks == 0 && !wake_up.moves.0.is_empty() {
                self.notes.warn(
                    &key.at("moves"),
                    "these start while it gets up, which takes no time; write `get_up`",
                );
            }
        }
        fighter.stun_restarts = written.stun_restarts.unwrap_or(true);
        fighter.stagger_immunity_ticks =
            self.span(&key.at("stagger_immunity"), written.stagger_immunity.unwrap_or_default());
        fighter.input_buffer_ticks =
            self.span(&key.at("input_buffer"), written.input_buffer.unwrap_or_default());
        fighter.back_half_arc = written.back_arc.unwrap_or(USUAL_BACK_ARC).half();
        let statuses = &self.file.statuses;
        fighter.resistance_permille = vec![1000; statuses.len()];
        for (name, factor) in written.resistance.iter().flatten() {
            let key = key.at("resistance").at(name);
            let Some(place) = self.notes.find(&key, "status", name, statuses.keys()) else {
                continue;
            };
            fighter.resistance_permille[place] = factor.permille();
            if statuses[name].build_up.is_none() {
                self.notes.warn(
                    &key,
                    format!("`{name}` has no meter, so this does nothing; give it a `build_up`"),
                );
            }
        }
    }

    fn stance(&mut self, key: &Key, written: &spec::Stance) -> Option<Stance> {
        if written.full.is_none() {
            self.notes.missing(key, "full", "write the stance damage that breaks it");
        }
        let full_milli = self.milli(&key.at("full"), written.full?.0);
        (full_milli > 0).then(|| {
            built(|stance: &mut Stance| {
                stance.full_milli = full_milli;
                stance.drain_milli_per_tick =
                    self.milli(&key.at("drain"), written.drain.0 / f64::from(self.tick_hz));
                stance.delay_ticks = self.span(&key.at("delay"), written.delay);
                stance.blocking_drain_permille = written.drain_blocking.permille();
                stance.dying_drain_permille = written.drain_dying.permille();
                stance.blocking_permille = written.blocking.permille();
                stance.parrying_permille = written.parrying.permille();
                stance.parried_permille = written.parried.permille();
                stance.broken_ticks = self.span(&key.at("stun"), written.stun).max(1);
            })
        })
    }
}

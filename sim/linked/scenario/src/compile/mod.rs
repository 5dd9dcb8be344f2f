//! From the types under `spec` to the units of the rules.
//!
//! A mistake is noted and replaced by something harmless, so that one pass finds them all. What is built from a
//! scenario with any mistake is thrown away.

mod behaviour;
mod bots;
mod calls;
mod depth;
mod exploit;
mod fighter;
mod guard;
mod knobs;
mod mechanics;
mod membership;
mod moves;
mod names;
mod notes;
mod openings;
mod orders;
mod policy;
mod scripts;
mod steps;
mod strikes;
mod student;
mod tags;
mod timeline;
mod unused;

use std::collections::BTreeSet;
use std::path::PathBuf;

use sparring_ai::expression::{Expression, Kind, Vocabulary, slips};
use sparring_combat::limits::{DUEL_TICKS, SPAN_TICKS};

pub(crate) use knobs::scales as knob_scales;
pub(crate) use membership::Membership;
pub(crate) use notes::Notes;
pub use policy::{CLASSIC_ACTIONS, CLASSIC_FEATURES, built_in_features};
pub use student::Student;

use crate::key::Key;
use crate::spec::{self, Scales};
use crate::units::{Formula, Time};
use crate::{Overrides, Problems, Scenario, limits};

struct Compiler<'a> {
    file: &'a spec::File,
    notes: Notes<'a>,
    student: Option<&'a Student>,
    tick_hz: u32,
    time_limit_ticks: u32,
    scales: Scales,
    vocabulary: Vocabulary,
    /// The tags of all the moves, in the order of their bits.
    tags: Vec<String>,
    /// In a group, the moves that only other kinds have.
    others_moves: Vec<String>,
    /// The knobs that an expression, a feature or a script reads.
    knobs_read: BTreeSet<&'a str>,
    /// The names that the scripts hold.
    script_mentions: unused::Mentions,
    /// The file as it will be recorded, with a hash for each path.
    resolved: serde_json::Value,
    paths: Vec<PathBuf>,
}

pub(crate) fn scenario<'a>(
    file: &'a spec::File,
    overrides: &Overrides,
    sheets: Vec<PathBuf>,
    student: Option<&'a Student>,
    mut notes: Notes<'a>,
    mut group: Option<&mut Membership>,
) -> Result<Scenario, Problems> {
    if !names::check(file, &mut notes) {
        return Err(notes.into_problems());
    }
    let source = notes.source;
    let mut compiler = Compiler {
        file,
        student,
        tick_hz: file.tick_hz.0,
        time_limit_ticks: 0,
        scales: knobs::scales(file, &mut notes),
        vocabulary: names::vocabulary(file),
        tags: tags::names(file, &mut notes),
        others_moves: Vec::new(),
        knobs_read: BTreeSet::new(),
        script_mentions: unused::Mentions::default(),
        resolved: serde_json::to_value(file).expect("every key is text"),
        paths: [source.paths.clone(), sheets].concat(),
        notes,
    };
    group.iter().for_each(|group| compiler.join(group));
    compiler.time_limit_ticks = compiler.time_limit();
    let start_distance_um = compiler.start_distance();
    let builds = compiler.builds();
    let (behaviour, slots) = compiler.behaviour(overrides);
    let scripts = compiler.scripts(&behaviour);
    let bots = compiler.bots(&builds);
    compiler.check_openings(&builds);
    compiler.check_tags();
    let measure = compiler.measure();
    let exploit = compiler.exploit();
    let gate = spec::Gate::compile(file, &mut compiler.notes);
    compiler.check_calls(&behaviour, scripts.as_deref(), overrides);
    group.iter_mut().for_each(|group| compiler.report_to(group));
    if group.is_none_or(|group| group.is_last) {
        compiler.check_knobs_are_used();
    }
    let sweep = spec::SavedSweep::compile(file, &mut compiler.notes);

    let Compiler { notes, tick_hz, time_limit_ticks, mut resolved, paths, .. } = compiler;
    let (false, Some(builds)) = (notes.has_problems(), builds.into_iter().collect()) else {
        return Err(notes.into_problems());
    };
    spec::drop_nulls(&mut resolved);
    crate::formats::drop_later_defaults(&mut resolved);
    let mut seen = BTreeSet::new();
    Ok(Scenario {
        name: source.name(),
        duels: file.run.duels.0,
        seed: file.run.seed,
        tick_hz,
        time_limit_ticks,
        start_distance_um,
        is_elite: file.enemy.elite,
        builds,
        bots,
        behaviour,
        slots,
        scripts,
        group: None,
        measure,
        gate,
        exploit,
        sweep,
        resolved,
        files: paths.into_iter().filter(|path| seen.insert(path.clone())).collect(),
        warnings: notes.warnings(),
    })
}

impl Compiler<'_> {
    fn time_limit(&mut self) -> u32 {
        let key = Key::new("time_limit");
        let exact = self.file.time_limit.exact_ticks(self.tick_hz);
        let ticks = self.whole_ticks(&key, exact, limits::DUEL_SECONDS * self.tick_hz);
        if ticks == 0 {
            self.notes.problem(&key, "a duel must last a tick or more; write a longer time");
        }
        ticks
    }

    fn start_distance(&mut self) -> [i32; 2] {
        let (file, key) = (self.file, Key::new("arena.start_distance"));
        let [least_um, most_um] =
            [file.arena.start_distance.0.um(), file.arena.start_distance.1.um()];
        let widest_um = file
            .builds
            .values()
            .fold(file.player.radius.um(), |widest, build| widest.max(build.radius.um()));
        let touching_um = widest_um + file.enemy.radius.um();
        let across_um = 2 * (file.arena.radius.um() - widest_um.max(file.enemy.radius.um()));
        if least_um > most_um {
            self.notes.problem(&key, "the range is backwards; write the least first");
        } else if (least_um < touching_um || most_um > across_um)
            && file.arena.radius.um() / 2 >= touching_um
        {
            let [least, most] = [touching_um, across_um].map(|um| f64::from(um) / 1e6);
            self.notes.problem(&key, format!("the fighters would start inside each other or the wall; write distances from {least} to {most}"));
        }
        [least_um, most_um]
    }

    /// To the nearest tick.
    fn whole_ticks(&mut self, key: &Key, exact_ticks: f64, most: u32) -> u32 {
        if exact_ticks.round() <= most.into() {
            return exact_ticks.round() as u32;
        }
        // They are rounded apart, so that the time never reads as the limit itself.
        let [written, most] =
            [exact_ticks, most.into()].map(|it| it * 1e3 / f64::from(self.tick_hz));
        let (seconds, most_seconds) = (written.round() / 1e3, (most / 10.0).floor() / 100.0);
        self.notes.problem(key, format!("{seconds}s is too long; write at most {most_seconds}s"));
        1
    }

    /// A time within a move, a stun or a status effect.
    fn span(&mut self, key: &Key, time: Time) -> u32 {
        self.warn_if_lost(key, time);
        self.whole_ticks(key, time.exact_ticks(self.tick_hz), SPAN_TICKS)
    }

    /// A time that may be as long as a duel.
    fn ticks(&mut self, key: &Key, time: Time, scale: f64) -> u32 {
        self.warn_if_lost(key, time);
        self.whole_ticks(key, time.exact_ticks(self.tick_hz) * scale, DUEL_TICKS)
    }

    fn warn_if_lost(&mut self, key: &Key, time: Time) {
        let exact_ticks = time.exact_ticks(self.tick_hz);
        if exact_ticks > 0.0 && exact_ticks < 0.5 {
            self.notes.warn(key, "this is under half a tick, so it counts as 0; check its unit");
        }
    }

    /// With no `kind`, a condition counts as 1 or 0.
    fn expression(&mut self, key: &Key, formula: &Formula, kind: Option<Kind>) -> Expression {
        let parsed = match formula {
            Formula::Number(number) if kind != Some(Kind::Condition) => {
                Ok(Expression::constant(*number))
            }
            Formula::Flag(flag) if kind != Some(Kind::Number) => {
                Ok(Expression::constant(f64::from(*flag)))
            }
            Formula::Number(number) => Err(format!(
                "{number} is a number, but a condition is needed; write one such as \"distance < 3\" or \"chance(0.5)\""
            )),
            Formula::Flag(flag) => {
                Err(format!("{flag} is a condition, but a number is needed; write one"))
            }
            Formula::Text(text) => {
                self.note_knobs_in(text);
                slips(text, self.tick_hz).iter().for_each(|slip| self.notes.warn(key, slip));
                Expression::parse(text, kind, &self.vocabulary).map_err(|error| error.message)
            }
        };
        parsed.map_err(|message| self.notes.problem(key, message)).unwrap_or_default()
    }

    fn number(&mut self, key: &Key, formula: &Formula) -> Expression {
        self.expression(key, formula, Some(Kind::Number))
    }

    fn condition(&mut self, key: &Key, formula: &Formula) -> Expression {
        self.expression(key, formula, Some(Kind::Condition))
    }
}

/// A value of a type that may grow, and so cannot be written as a literal outside its own crate.
fn built<T: Default>(fill: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    fill(&mut value);
    value
}

//! A move's stages, and the times and windows inside them.

use sparring_combat::Span;
use sparring_combat::limits::SPAN_TICKS;

use super::Compiler;
use super::fighter::Tuning;
use crate::key::Key;
use crate::spec;
use crate::units::{Time, Window};

const USUAL_ACTIVE: Time = Time::Milliseconds(100.0);

/// The ticks of a move's windup, active time and recovery, as written and as the knobs make them.
pub(super) struct Timeline {
    pub written: [u32; 3],
    pub tuned: [u32; 3],
    /// The whole move as written, before any rounding.
    exact_ticks: f64,
}

impl Timeline {
    pub fn total(&self) -> u32 {
        self.tuned.iter().sum()
    }

    /// Moves a tick with the stage that it falls in, so that a knob stretches all that happens there.
    pub fn tune(&self, mut tick: u32) -> u32 {
        let mut start = 0;
        for (written, tuned) in self.written.into_iter().zip(self.tuned) {
            if tick < written {
                return start + tick * tuned / written;
            }
            (tick, start) = (tick - written, start + tuned);
        }
        start
    }
}

impl Compiler<'_> {
    /// With the window of each hit.
    pub(super) fn timeline(
        &mut self,
        key: &Key,
        written: &spec::Move,
        hits: &[spec::Hit],
        tuning: &Tuning,
    ) -> (Timeline, Vec<Span>) {
        let is_attack = !hits.is_empty();
        if is_attack && written.windup.is_none() {
            self.notes.missing(key, "windup", "an attack needs one, such as \"500ms\"");
        }
        let (windup, recovery) = (written.windup.unwrap_or_default(), written.recovery);
        let [windup_scale, recovery_scale] =
            if is_attack { [tuning.windup, tuning.recovery] } else { [1.0; 2] };
        let tick_hz = self.tick_hz;
        let mut stage = |name, time: Time, scale| {
            let exact_ticks = time.exact_ticks(tick_hz);
            let ticks = self.span(&key.at(name), time);
            let is_sound = exact_ticks.round() == f64::from(ticks);
            [
                ticks,
                if is_sound {
                    self.whole_ticks(&key.at(name), exact_ticks * scale, SPAN_TICKS)
                } else {
                    ticks
                },
            ]
        };
        let (windups, recoveries) =
            (stage("windup", windup, windup_scale), stage("recovery", recovery, recovery_scale));
        let mut exact_ticks = windup.exact_ticks(tick_hz) + recovery.exact_ticks(tick_hz);

        let (mut windows, mut end) = (Vec::new(), windups[1]);
        for (place, hit) in hits.iter().enumerate() {
            let hit_key =
                if written.hits.is_empty() { key.clone() } else { key.at("hits").item(place) };
            let active = hit.active.unwrap_or(USUAL_ACTIVE);
            let start = end + self.span(&hit_key.at("gap"), hit.gap);
            end = start + self.span(&hit_key.at("active"), active).max(1);
            exact_ticks += hit.gap.exact_ticks(tick_hz) + active.exact_ticks(tick_hz);
            windows.push(Span { start, end });
        }
        if !is_attack && let Some(active) = written.active {
            end += self.span(&key.at("active"), active);
            exact_ticks += active.exact_ticks(tick_hz);
        }
        let stages = |which: usize| [windups[which], end - windups[1], recoveries[which]];
        (Timeline { written: stages(0), tuned: stages(1), exact_ticks }, windows)
    }

    /// A time from the move's start, up to its end.
    pub(super) fn moment(&mut self, key: &Key, time: Time, timeline: &Timeline) -> u32 {
        let exact_ticks = time.exact_ticks(self.tick_hz);
        let length_ticks = timeline.exact_ticks.max(timeline.written.iter().sum::<u32>().into());
        let is_damaged = || {
            key.ancestors()
                .find(|key| key.parent().is_some_and(|moves| moves.as_str().ends_with(".moves")))
                .is_some_and(|key| self.notes.is_damaged(&key))
        };
        if exact_ticks >= length_ticks + 0.5 && !is_damaged() {
            let length_ms = (length_ticks * 1000.0 / f64::from(self.tick_hz)).round();
            self.notes.problem(key, format!("{time} is after the move's end; write at most {length_ms}ms, or lengthen the move"));
        }
        timeline.tune(exact_ticks.round() as u32)
    }

    pub(super) fn window(&mut self, key: &Key, window: Window, timeline: &Timeline) -> Span {
        let [windup, active, _] = timeline.tuned;
        let (start, end) = match window {
            Window::Never => (0, 0),
            Window::Always => (0, timeline.total()),
            Window::Windup => (0, windup),
            Window::Active => (windup, windup + active),
            Window::Recovery => (windup + active, timeline.total()),
            Window::Between(start, end) => {
                if start.exact_ticks(self.tick_hz) > end.exact_ticks(self.tick_hz) {
                    self.notes.problem(
                        key,
                        "it ends before it starts; write both times from the move's start",
                    );
                }
                (self.moment(key, start, timeline), self.moment(key, end, timeline))
            }
        };
        Span { start, end: end.max(start) }
    }
}

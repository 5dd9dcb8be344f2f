//! How well a try ran, and whether it ran too badly to judge a fight or a person by.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::message::{Delay, Step};

// These three are our own choice.
const MOST_DROPPED_SHARE: f64 = 0.05;
/// For 19 inputs in 20. It is three frames, and about the gap between two tiers' reactions.
const MOST_DELAY_MS: f64 = 50.0;
const MOST_PACE_ERROR: f64 = 0.1;
/// The page runs a few ticks ahead, which would count for too much in a try of a second or two.
const PACE_SLACK_SECONDS: f64 = 0.25;
/// An hour of play has fewer inputs than this.
const MOST_DELAYS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Spread {
    pub median: f64,
    pub p95: f64,
    pub worst: f64,
}

impl Spread {
    fn of(delays: &[Delay], part: fn(&Delay) -> f64) -> Option<Self> {
        let mut values = Vec::from_iter(
            delays.iter().map(|it| (part(it).clamp(0.0, 1e6) * 10.0).round() / 10.0),
        );
        values.sort_by(f64::total_cmp);
        let worst = *values.last()?;
        Some(Self {
            median: values[values.len() / 2],
            p95: values[(values.len() - 1) * 19 / 20],
            worst,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Smoothness {
    pub frames: u32,
    pub dropped_frames: u32,
    pub pauses: u32,
    /// By the clock, without the pauses.
    pub seconds: f64,
    pub timed_inputs: usize,
    pub to_simulation_ms: Option<Spread>,
    pub to_screen_ms: Option<Spread>,
    pub to_screen_frames: Option<Spread>,
    /// Why it ran too badly. Empty if it did not.
    pub faults: Vec<String>,
}

impl Smoothness {
    pub fn for_the_log(&self) -> sparring_telemetry::Smoothness {
        sparring_telemetry::Smoothness {
            frames: self.frames,
            dropped_frames: self.dropped_frames,
            input_delay_ms: self.to_screen_ms.map(|it| it.median),
            ran_badly: !self.faults.is_empty(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Stopwatch {
    frames: u32,
    dropped_frames: u32,
    pauses: u32,
    delays: Vec<Delay>,
    played: Duration,
    /// None during a pause.
    last_step: Option<Instant>,
}

impl Stopwatch {
    pub fn note(&mut self, step: &Step, now: Instant) {
        self.played += self.last_step.replace(now).map_or(Duration::ZERO, |last| now - last);
        self.frames = self.frames.saturating_add(step.frames.into());
        self.dropped_frames = self.dropped_frames.saturating_add(step.dropped.into());
        self.delays.extend(&step.delays);
        self.delays.truncate(MOST_DELAYS);
    }

    pub fn pause(&mut self) {
        self.pauses += u32::from(self.last_step.take().is_some());
    }

    /// For a try that took this long in the fight's own time.
    pub fn read(&self, fight_seconds: f64) -> Smoothness {
        let (seconds, to_screen_ms) =
            (self.played.as_secs_f64(), Spread::of(&self.delays, |it| it.to_screen_ms));
        let dropped = f64::from(self.dropped_frames)
            / (f64::from(self.frames) + f64::from(self.dropped_frames));
        let is_off_pace =
            (seconds - fight_seconds).abs() > MOST_PACE_ERROR * fight_seconds + PACE_SLACK_SECONDS;
        let faults = [
            (dropped > MOST_DROPPED_SHARE)
                .then(|| format!("{:.0}% of its frames were dropped", dropped * 100.0)),
            to_screen_ms
                .filter(|it| it.p95 > MOST_DELAY_MS)
                .map(|it| format!("one input in 20 took {:.0} ms or more to show", it.p95)),
            is_off_pace.then(|| format!("its {fight_seconds:.1} s took {seconds:.1} s to play")),
        ];
        Smoothness {
            frames: self.frames,
            dropped_frames: self.dropped_frames,
            pauses: self.pauses,
            seconds: (seconds * 1e3).round() / 1e3,
            timed_inputs: self.delays.len(),
            to_simulation_ms: Spread::of(&self.delays, |it| it.to_simulation_ms),
            to_screen_ms,
            to_screen_frames: Spread::of(&self.delays, |it| it.to_screen_frames),
            faults: faults.into_iter().flatten().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_running_badly_marks_a_try_and_a_pause_does_not() {
        // Ten seconds of a fight in 100 steps, with a minute's pause in the middle.
        let faults = |dropped, to_screen_ms, step_ms: u64| {
            let (mut watch, start) = (Stopwatch::default(), Instant::now());
            for step in 0..100 {
                let delays =
                    vec![Delay { to_simulation_ms: 1.0, to_screen_ms, to_screen_frames: 1.0 }];
                let now = start
                    + Duration::from_millis(step * step_ms + if step < 50 { 0 } else { 60_000 });
                if step == 50 {
                    watch.pause();
                }
                watch.note(&Step { frames: 6, dropped, delays, ..Step::default() }, now);
            }
            watch.read(10.0).faults.join("; ")
        };
        assert_eq!(faults(0, 20.0, 100), "");
        assert_eq!(faults(1, 20.0, 100), "14% of its frames were dropped");
        assert_eq!(faults(0, 80.0, 100), "one input in 20 took 80 ms or more to show");
        assert_eq!(faults(0, 20.0, 200), "its 10.0 s took 19.6 s to play");
        assert_eq!(faults(0, 20.0, 10), "its 10.0 s took 1.0 s to play");
    }
}

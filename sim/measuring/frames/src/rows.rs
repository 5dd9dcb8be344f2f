//! Answers as a person reads them: directions that do alike share a row.

use sparring_report::replay::DIRECTIONS;

use crate::{Answer, Answers, Punish, StrikeAnswers};

/// The sentence that explains the mark on a punish.
pub const CANCEL_NOTE: &str = "* Safe only if the enemy does not cancel into another attack.";

pub struct Row<'a> {
    /// Such as `roll left, right`.
    pub label: String,
    pub answer: &'a Answer,
}

impl StrikeAnswers {
    /// A run that never works has no row. An evasion or a block that never does has one, which says so.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut groups: Vec<(&Answer, Vec<&str>)> = Vec::new();
        for answer in self.answers.iter().filter(|it| it.name != "run" || !it.windows.is_empty()) {
            let is_alike = |other: &Answer| {
                (&other.name, &other.windows, &other.punishes)
                    == (&answer.name, &answer.windows, &answer.punishes)
            };
            let direction = answer.eighths.map(|eighths| DIRECTIONS[eighths]);
            match groups.iter_mut().find(|(first, _)| is_alike(first)) {
                Some((_, directions)) => directions.extend(direction),
                None => groups.push((answer, Vec::from_iter(direction))),
            }
        }
        let row = |(answer, directions): (_, Vec<&str>)| Row {
            label: label(answer, &directions),
            answer,
        };
        groups.into_iter().map(row).collect()
    }
}

fn label(answer: &Answer, directions: &[&str]) -> String {
    if directions.is_empty() || directions.len() == DIRECTIONS.len() {
        return answer.name.clone();
    }
    // A direction and its mirror image are told as one.
    let has = |name: String| directions.contains(&&*name);
    let told =
        directions.iter().filter_map(|&name| match name.rsplit_once(' ').unwrap_or(("", name)) {
            (_, "right") if has(name.replace("right", "left")) => None,
            ("", "left") if has("right".into()) => Some("sideways".into()),
            (way, "left") if has(name.replace("left", "right")) => {
                Some(format!("diagonally {way}"))
            }
            _ => Some(name.to_owned()),
        });
    format!("{} {}", answer.name, Vec::from_iter(told).join(", "))
}

/// To the nearest millisecond.
pub fn milliseconds(ticks: u32, tick_hz: u32) -> u64 {
    (u64::from(ticks) * 1000 + u64::from(tick_hz) / 2) / u64::from(tick_hz)
}

impl Row<'_> {
    /// Such as `183–617 (433)`, in milliseconds.
    pub fn windows(&self, tick_hz: u32) -> Vec<String> {
        let text = |&[from, to]: &[u32; 2]| {
            let [from, to, length] = [from, to, to - from].map(|it| milliseconds(it, tick_hz));
            format!("{from}–{to} ({length})")
        };
        self.answer.windows.iter().map(text).collect()
    }

    /// Such as `light, heavy*`.
    pub fn punishes(&self) -> String {
        let mark =
            |it: &Punish| format!("{}{}", it.label(), if it.survives_a_cancel { "" } else { "*" });
        Vec::from_iter(self.answer.punishes.iter().map(mark)).join(", ")
    }
}

impl Punish {
    pub fn label(&self) -> String {
        format!("{}{}", if self.is_charged { "charged " } else { "" }, self.name)
    }
}

impl Answers {
    /// Such as `peal, hit 2 of 3`.
    pub fn title(&self, strike: &StrikeAnswers) -> String {
        match strike.place {
            [_, 1] => self.attack.clone(),
            [place, count] => format!("{}, hit {place} of {count}", self.attack),
        }
    }

    /// From where it was made, and when it lets go and lands.
    pub fn setting(&self, strike: Option<&StrikeAnswers>, tick_hz: u32) -> String {
        let (ms, metres) =
            (|ticks| milliseconds(ticks, tick_hz), f64::from(self.distance_um) / 1e6);
        let Some(strike) = strike else {
            return format!("From {metres} m, it misses a player who stands in front of it.");
        };
        let (impact, end) = (ms(strike.impact_tick), ms(self.end_tick));
        let hold = match self.release {
            None => String::new(),
            Some((tick, 0)) => format!(" It lets go at {} ms.", ms(tick)),
            Some((tick, more)) => format!(
                " It lets go at {} ms, or up to {} ms later, which puts off all that follows.",
                ms(tick),
                ms(more)
            ),
        };
        format!(
            "From {metres} m, it lands at {impact} ms, and the enemy is free at {end} ms.{hold}"
        )
    }

    /// The ticks that a chart of this strike spans.
    pub fn chart_ticks(&self, strike: &StrikeAnswers) -> u32 {
        let ends = strike.answers.iter().flat_map(|it| &it.windows).map(|[_, end]| *end);
        ends.fold(strike.impact_tick + 1, u32::max)
    }

    pub fn has_a_cancel_mark(&self) -> bool {
        let mut punishes =
            self.strikes.iter().flat_map(|it| &it.answers).flat_map(|it| &it.punishes);
        punishes.any(|it| !it.survives_a_cancel)
    }
}

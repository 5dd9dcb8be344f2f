//! Traits and measures as people read them.

use sparring_gate::figures::number;
use sparring_telemetry::Action;

use crate::makeup::Trait;
use crate::measures::Statistic;
use crate::response::Timing;
use crate::search::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Share,
    Seconds,
    Milliseconds,
    Plain,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Share => format!("{:.0}%", value * 100.0),
            Self::Seconds => format!("{value:.1} s"),
            Self::Milliseconds => format!("{value:.0} ms"),
            Self::Plain => number((value * 10.0).round() / 10.0),
        }
    }
}

impl Trait {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::Reaction => "mean reaction",
            Self::TimingError => "timing error",
            Self::Panic => "panic",
            Self::Greed => "greed",
            Self::Dodging => "taste for dodging",
            Self::Blocking => "taste for blocking",
            Self::Parrying => "taste for parrying",
            Self::KeepAway => "keeping away",
            Self::Initiative => "initiative",
            Self::Practice => "practice",
        }
    }
}

impl Estimate {
    /// Its value, and its interval.
    pub fn show(&self) -> [String; 2] {
        let (decimals, unit) = match self.of {
            Trait::Reaction | Trait::TimingError => (0, " ms"),
            Trait::Practice => (0, ""),
            _ => (2, ""),
        };
        let Self { value, low, high, .. } = self;
        [
            format!("{value:.decimals$}{unit}"),
            format!("{low:.decimals$} to {high:.decimals$}{unit}"),
        ]
    }
}

fn plural(action: Action) -> String {
    if action == Action::Parry { "parries".into() } else { format!("{}s", action.name()) }
}

pub(crate) fn name(measure: Statistic, timings: &[Timing]) -> (String, Unit) {
    let attack = |it: Option<usize>| it.map_or("any attack", |it| &timings[it].name);
    let ms = |seconds: f64| format!("{:.0} ms", (seconds * 100.0).abs().round() * 10.0);
    let text = match measure {
        Statistic::Wins => "wins".into(),
        Statistic::Length => "duel length".into(),
        Statistic::DamageTaken => "damage taken a minute".into(),
        Statistic::DamageDealt => "damage dealt a minute".into(),
        Statistic::DamageOfASwing => "damage dealt for each attack".into(),
        Statistic::Presses(action) => format!("{} a minute", plural(action)),
        Statistic::Idle(action) => format!("{} a minute that answer no attack", plural(action)),
        Statistic::Answered(it, action) => format!("{} {}", plural(action), attack(it)),
        Statistic::Hits(it) => format!("hit by {}", attack(it)),
        Statistic::HitsAfter(Some(action)) => format!("hit in spite of a {}", action.name()),
        Statistic::HitsAfter(None) => "hit when it presses nothing".into(),
        Statistic::Busy => "in a move as an attack comes".into(),
        Statistic::HitsWhileBusy => "hit when in a move as an attack comes".into(),
        Statistic::SwungInto(it) => format!("swings into the windup of {}", attack(it)),
        Statistic::DodgeDelay(it) => format!("from the cue of {} to a dodge", attack(Some(it))),
        Statistic::DodgedAfterCue(it, mark) => {
            format!("dodges {} about {} after its cue", attack(Some(it)), ms(mark))
        }
        Statistic::DodgedAfterRelease(mark) => format!("dodges about {} after a release", ms(mark)),
        Statistic::AnsweredAroundImpact(action, mark) => {
            let side = if mark > 0.0 { "after" } else { "before" };
            format!("{} about {} {side} a strike", plural(action), ms(mark))
        }
        Statistic::SwungAfterImpact(mark) => format!("attacks about {} after a strike", ms(mark)),
        Statistic::Flurry(nth) => format!("attacks that follow {} or more in a row", nth - 1),
        Statistic::LostAtFirstHeal => "health lost before the first heal".into(),
        Statistic::HitWhileHealing => "hit while healing".into(),
        Statistic::HealedInAnOpening => "heals just after a strike".into(),
    };
    let unit = match measure {
        Statistic::Length => Unit::Seconds,
        Statistic::DodgeDelay(_) => Unit::Milliseconds,
        Statistic::DamageTaken
        | Statistic::DamageDealt
        | Statistic::DamageOfASwing
        | Statistic::Presses(_)
        | Statistic::Idle(_)
        | Statistic::LostAtFirstHeal => Unit::Plain,
        _ => Unit::Share,
    };
    (text, unit)
}

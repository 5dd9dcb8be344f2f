//! Writes down the player's side of a duel: what it believed, what it meant to do, and why it was hit.

use std::collections::BTreeMap;

use sparring_combat::{Activity, Command, Event, EventKind, Rules, Side, State, StrikeId};
use sparring_eval::duel::Observer;
use sparring_players::{Belief, Intent, Player, Reason};

use super::Recording;
use super::recording::{Note, Thought};
use crate::figures::counted;
use crate::page::Tone;

/// Marks the lines of the log that say why a hit landed.
pub(super) const REASON: &str = "reason";

/// A classic bot tells it nothing.
pub(super) struct MindReader<'a> {
    rules: &'a Rules,
    tick_hz: f64,
    /// The tick that was played last.
    tick: u32,
    /// The hit-stop so far, which a player's times leave out.
    frozen_ticks: u32,
    /// Each phrase so far, with its place in order of first use.
    phrases: BTreeMap<String, usize>,
    thoughts: Vec<Thought>,
    last_belief: Belief,
    reasons: Vec<Note>,
}

/// A reason as a heading, such as `out of stamina`.
pub(crate) fn label(reason: Reason) -> String {
    reason.name().replace('_', " ")
}

pub(super) fn reason_note(tick: u32, attack: &str, reason: Reason) -> Note {
    let text = format!("{}: {attack} lands because the player {}", label(reason), reason.meaning());
    Note { tick, who: REASON.into(), text, tone: Tone::Plain }
}

impl<'a> MindReader<'a> {
    pub fn new(rules: &'a Rules, tick_hz: u32) -> Self {
        let (phrases, thoughts, reasons) = Default::default();
        Self {
            rules,
            tick_hz: tick_hz.into(),
            tick: 0,
            frozen_ticks: 0,
            phrases,
            thoughts,
            last_belief: Belief::Free,
            reasons,
        }
    }

    /// For a duel that has had this much hit-stop.
    pub fn after_freezes(self, frozen_ticks: u32) -> Self {
        Self { frozen_ticks, ..self }
    }

    /// Adds what it read to the finished recording of the same duel.
    pub fn add_to(self, recording: &mut Recording) {
        recording.phrases = vec![String::new(); self.phrases.len()];
        self.phrases.into_iter().for_each(|(phrase, place)| recording.phrases[place] = phrase);
        recording.thoughts = self.thoughts;
        recording.log.extend(self.reasons);
        recording.log.sort_by_key(|note| note.tick);
    }

    fn place_of(&mut self, phrase: String) -> usize {
        let next = self.phrases.len();
        *self.phrases.entry(phrase).or_insert(next)
    }

    /// Such as `on tick 412`, for a time in seconds. Ticks stay true while a thought is shown, and
    /// can be set beside those of the proof.
    fn when(&self, seconds: f64, state: &State, if_past: &str) -> String {
        // A player acts on the first tick that is not before its time.
        match (seconds * self.tick_hz - 1e-6).ceil() + f64::from(self.frozen_ticks) {
            tick if !tick.is_finite() => "at some time".into(),
            tick if tick <= f64::from(state.tick()) => if_past.into(),
            tick => format!("on tick {tick}"),
        }
    }

    /// To follow "believes".
    fn belief(&self, belief: Belief, state: &State) -> String {
        let name = |id| &self.rules.move_of(Side::Enemy, id).name;
        let when = |seconds| self.when(seconds, state, "at any moment");
        match belief {
            Belief::Free => "the enemy is free, and could attack at any time".into(),
            Belief::Unknown => "the enemy is making a move that it does not know".into(),
            Belief::Attacking { id, sightings, due_at, reaches } => format!(
                "{}, {}, will strike {} and {}",
                name(id),
                match sightings {
                    0 => "new to it".into(),
                    _ => format!("seen {} before", counted(sightings.into(), "time")),
                },
                when(due_at),
                if reaches { "reach it" } else { "miss" },
            ),
            Belief::Busy { id, until } => format!(
                "the enemy is busy with {}, with no strike left to answer, and will be free {}",
                name(id),
                when(until),
            ),
            Belief::Reeling { until } => {
                format!("the enemy is staggered, and will be free {}", when(until))
            }
        }
    }

    /// To follow "means to".
    pub fn intent(&self, intent: Intent, state: &State) -> String {
        let name = |id| &self.rules.move_of(Side::Player, id).name;
        let activity = state.body(Side::Player).activity;
        let soonest = if activity == Activity::Free { "at once" } else { "as soon as it can" };
        let when = |seconds| self.when(seconds, state, soonest);
        match intent {
            Intent::Wait => match activity {
                Activity::Move(id) => format!("finish its {}", name(id)),
                Activity::Stunned(_) | Activity::Blockstun => "wait until it can move".into(),
                _ => "wait for an opening".into(),
            },
            Intent::Evade { id, at } => {
                format!("answer with {} {}", name(id), when(at))
            }
            Intent::Block { at } => format!("block {}", when(at)),
            Intent::StepAway { at } => format!("move out of the way {}", when(at)),
            Intent::AwaitRelease => "wait for the swing to let go, and answer it then".into(),
            Intent::LeaveHazard => "get out of the hazard that it stands in".into(),
            Intent::Charge(id) => format!("attack with {}, fully charged", name(id)),
            Intent::TakeTheHit => "take the hit, since it sees no answer worth giving".into(),
            Intent::Attack(id) => format!("attack with {}", name(id)),
            Intent::Prepare(id) => format!("get in range and ready for {}", name(id)),
            Intent::Use(id) => format!("use {}", name(id)),
            Intent::MakeRoomToHeal => "back away, to make room to heal".into(),
            Intent::GetBehind => "get behind the enemy".into(),
            Intent::LineUp => "move so that the enemies are in a line".into(),
            Intent::Approach => "close in".into(),
            Intent::BackOff => "keep its distance".into(),
            Intent::Guard => "wait behind its block".into(),
            Intent::Follow { rule, order } => order.describe(rule, self.rules),
        }
    }
}

impl Observer for MindReader<'_> {
    fn player_thought(&mut self, state: &State, player: &Player) {
        let thought = player.thought();
        let is_answering = matches!(thought.intent, Intent::Evade { .. } | Intent::Block { .. });
        // A player forgets a strike as it answers, but that strike is what it acted on.
        let belief =
            match (std::mem::replace(&mut self.last_belief, thought.belief), thought.belief) {
                (before @ Belief::Attacking { id, .. }, Belief::Busy { id: same, .. })
                    if is_answering && id == same =>
                {
                    before
                }
                (_, belief) => belief,
            };
        let belief = self.place_of(self.belief(belief, state));
        let intent = self.place_of(self.intent(thought.intent, state));
        let distance_dm = (thought.distance * 10.0).round() as u32;
        self.thoughts.push(Thought(state.tick(), belief, intent, distance_dm));
    }

    fn stepped(&mut self, state: &State, _commands: [Command; 2], events: &[Event]) {
        self.tick = state.tick() - 1;
        for event in events.iter().filter(|event| event.side == Side::Player) {
            if let EventKind::HitStop(ticks) = event.kind {
                self.frozen_ticks += ticks;
            }
        }
    }

    fn explained(&mut self, strike: StrikeId, reason: Reason) {
        let attack = &self.rules.move_of(Side::Enemy, strike.move_id).name;
        self.reasons.push(reason_note(self.tick, attack, reason));
    }
}

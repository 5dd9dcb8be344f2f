//! The lines of a duel's log.

use sparring_ai::Record;
use sparring_ai::behaviour::Behaviour;
use sparring_combat::{Contact, ControlLoss, Delivery, Event, EventKind, Rules, Side, StatusId};
use sparring_eval::metrics::{Incident, IncidentKind};
use sparring_measure::{Cause, Detail};

use super::recording::Note;
use crate::figures;
use crate::page::Tone;

pub(super) const SIDES: [&str; 2] = ["player", "enemy"];

/// Such as `stunned` or `committed, healing`.
pub(super) fn cause_text(cause: Cause, detail: Option<Detail>) -> String {
    detail.map_or(cause.name().into(), |detail| format!("{}, {}", cause.name(), detail.name()))
}

pub(super) struct Narrator<'a> {
    pub rules: &'a Rules,
    pub behaviour: &'a Behaviour,
}

impl Narrator<'_> {
    pub fn event(&self, event: &Event) -> Option<Note> {
        let name = |id| &self.rules.move_of(event.side, id).name;
        let status = |id: StatusId| &self.rules.statuses()[usize::from(id.0)].name;
        let points = |milli: i32| figures::number(f64::from(milli) / 1000.0);
        let text = match event.kind {
            // The enemy's own record of the start also says what chose it.
            EventKind::MoveStarted(id) if event.side == Side::Player => {
                format!("starts {}", name(id))
            }
            EventKind::Launched(strike)
                if matches!(
                    self.rules.strike_of(event.side, strike).delivery,
                    Delivery::Hazard(_)
                ) =>
            {
                format!("lays {}", name(strike.move_id))
            }
            EventKind::Held(id) => format!("holds {}", name(id)),
            EventKind::Released(id) => format!("lets {} go", name(id)),
            EventKind::PressKept(id) => {
                format!("presses {} before it can, and the press is kept", name(id))
            }
            EventKind::PerfectDodge => "dodges perfectly".into(),
            EventKind::StanceBroken => "has its stance broken".into(),
            EventKind::ControlLost(ControlLoss::StanceBreak) => return None,
            EventKind::HitStop(ticks) if event.side == Side::Player => {
                format!("and enemy freeze for {}", figures::counted(ticks.into(), "tick"))
            }
            EventKind::Launched(strike) => format!("launches {}", name(strike.move_id)),
            EventKind::Struck { strike, contact, damage_milli } => {
                let attack = name(strike.move_id);
                match contact {
                    Contact::Hit => format!("{attack} hits for {}", points(damage_milli)),
                    Contact::Blocked => format!("{attack} is blocked"),
                    Contact::Parried => format!("{attack} is parried"),
                    _ => format!("{attack} is dodged"),
                }
            }
            EventKind::BlockRaised => "raises a block".into(),
            EventKind::BlockBroken => "has its block broken".into(),
            EventKind::ControlLost(ControlLoss::Grab) => "is grabbed".into(),
            EventKind::ControlLost(ControlLoss::Knockdown) => "is knocked down".into(),
            EventKind::ControlLost(_) => "is staggered".into(),
            EventKind::ControlRegained => "regains control".into(),
            EventKind::Healed(milli) => format!("heals {}", points(milli)),
            EventKind::StatusGained(id) => format!("gains {}", status(id)),
            EventKind::StatusPulse(id, milli) => {
                format!("loses {} to {}", points(milli), status(id))
            }
            EventKind::StatusEnded(id) => format!("is rid of {}", status(id)),
            EventKind::Fell(_) => "is pushed over an edge".into(),
            EventKind::ZonePulse(_, milli) => format!("loses {} to a zone", points(milli)),
            EventKind::Died => "dies".into(),
            _ => return None,
        };
        Some(Note {
            tick: event.tick,
            who: SIDES[event.side as usize].into(),
            text,
            tone: Tone::Plain,
        })
    }

    /// The move or status that hurt this fighter in this event, if one did.
    pub fn harm(&self, event: &Event, victim: Side) -> Option<String> {
        match event.kind {
            EventKind::Struck { strike, damage_milli: 1.., .. } if event.side != victim => {
                Some(self.rules.move_of(event.side, strike.move_id).name.clone())
            }
            EventKind::StatusPulse(id, 1..) if event.side == victim => {
                Some(self.rules.statuses()[usize::from(id.0)].name.clone())
            }
            _ => None,
        }
    }

    pub fn record(&self, tick: u32, record: Record) -> Option<Note> {
        let Self { rules, behaviour } = self;
        let action =
            |policy: usize, action: usize| &behaviour.policies[policy].actions[action].name;
        let (who, text) = match record {
            Record::Vetoed { policy, action: vetoed, rule } => {
                ("guard", format!("vetoes {}: {}", action(policy, vetoed), rule.name()))
            }
            Record::Decided { policy, chosen: Some(chosen), .. } => {
                ("policy", format!("chooses {}", action(policy, chosen)))
            }
            Record::Decided { .. } => ("policy", "has no action left, and falls back".into()),
            Record::Picked(act) => ("enemy", format!("picks the act {}", behaviour.acts[act].name)),
            Record::ScriptChose(script) => {
                ("enemy", format!("takes goals from the script {}", behaviour.scripts[script]))
            }
            Record::Attempt { move_id, veto, origin, .. } => {
                let name = &rules.move_of(Side::Enemy, move_id).name;
                let attempt = format!("{name} ({})", origin.label(behaviour));
                match veto {
                    Some(rule) => ("guard", format!("vetoes {attempt}: {}", rule.name())),
                    None => ("enemy", format!("starts {attempt}")),
                }
            }
            Record::LetGo { move_id, .. } => {
                let condition = behaviour.release_conditions[move_id.index()].as_ref()?;
                ("enemy", format!("ends its hold, since {}", condition.text()))
            }
            Record::PhaseEntered(phase) if behaviour.phases.len() > 1 => {
                ("enemy", format!("enters the phase {}", behaviour.phases[phase].name))
            }
            _ => return None,
        };
        Some(Note { tick, who: who.into(), text, tone: Tone::Plain })
    }

    pub fn incident(&self, incident: &Incident) -> Note {
        let name = &self.rules.move_of(Side::Enemy, incident.move_id).name;
        let what = match incident.kind {
            IncidentKind::UnavoidableHit(cause) => {
                format!("unavoidable hit ({}) by", cause_text(cause, incident.detail))
            }
            IncidentKind::ReactionViolation => "reaction violation by".into(),
            IncidentKind::Stunlock { hits } => format!("stunlock of {hits} hits, linked by"),
        };
        let origin = incident.decided_by.map(|it| format!(", from {}", it.label(self.behaviour)));
        let text = format!("{what} {name}{}", origin.unwrap_or_default());
        Note { tick: incident.tick, who: "incident".into(), text, tone: Tone::Bad }
    }
}

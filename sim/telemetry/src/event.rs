//! One event of a log.

use sparring_scenario::{Cause, Detail};
use sparring_sheet::find_name;

use crate::fields::{Field, Fields};
use crate::time::TimeUnit;

pub(crate) const ATTACK_START: &str = "enemy_attack_start";
pub(crate) const CONTROL_LOST: &str = "player_control_lost";
pub(crate) const CONTROL_REGAINED: &str = "player_control_regained";
pub(crate) const HIT: &str = "player_hit";
pub(crate) const TYPES: [&str; 4] = [ATTACK_START, CONTROL_LOST, CONTROL_REGAINED, HIT];
pub(crate) const REASONS: [&str; 3] = ["hitstun", "grab", "knockdown"];

/// Events sort by all that they hold, so the order of a log's lines can change nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Event<'a> {
    pub micros: i64,
    pub kind: Kind,
    /// As JSON text, like `enemy`. Few events are ever shown.
    pub attack: Option<&'a str>,
    pub enemy: Option<&'a str>,
    pub tick: Option<u32>,
}

/// In the order in which things that share a time happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    ControlRegained,
    AttackStart {
        telegraph_micros: Option<u64>,
    },
    ControlLost,
    Hit {
        was_evade_possible: Option<bool>,
        /// Its place in [`Cause::ALL`].
        cause: Option<u8>,
        /// Its place in [`Detail::ALL`].
        detail: Option<u8>,
    },
}

impl<'a> Event<'a> {
    /// None for a type that is not ours, whatever else the object holds.
    pub fn of(fields: &Fields<'a>, unit: TimeUnit) -> Result<Option<Self>, String> {
        let name = fields.label(Field::Type)?;
        let name = name.ok_or_else(|| fields.refusal(Field::Type, "Give each event its type"))?;
        let kind = match find_name(&TYPES, &name).map(|place| TYPES[place]) {
            None => return Ok(None),
            Some(ATTACK_START) => {
                let telegraph = fields.micros(Field::Telegraph)?.map(u64::try_from).transpose();
                let negative = |_| fields.refusal(Field::Telegraph, "Write 0 or more");
                Kind::AttackStart { telegraph_micros: telegraph.map_err(negative)? }
            }
            Some(CONTROL_LOST) => Kind::ControlLost,
            Some(CONTROL_REGAINED) => Kind::ControlRegained,
            Some(_) => {
                let place_of = |name: &str| find_name(&Cause::ALL.map(Cause::name), name);
                let cause = fields.text(Field::Cause).and_then(|name| place_of(&name));
                let is_committed = cause.is_some_and(|it| Cause::ALL[it] == Cause::Committed);
                let detail = fields.text(Field::Detail).filter(|_| is_committed);
                let detail = detail.and_then(|it| find_name(&Detail::ALL.map(Detail::name), &it));
                Kind::Hit {
                    was_evade_possible: fields.flag(Field::WasEvadePossible)?,
                    cause: cause.map(|place| place as u8),
                    detail: detail.map(|place| place as u8),
                }
            }
        };
        Ok(Some(Self {
            micros: fields.time(unit)?,
            kind,
            attack: fields.json(Field::Attack),
            enemy: fields.json(Field::Enemy),
            tick: fields.text(Field::Tick).and_then(|tick| tick.parse().ok()),
        }))
    }
}

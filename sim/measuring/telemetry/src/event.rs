//! One event of a log.

use sparring_eval::metrics::DuelEnd;
use sparring_measure::{Cause, Detail};
use sparring_sheet::find_name;

use crate::fact::Action;
use crate::fields::{Field, Fields};
use crate::time::TimeUnit;

pub(crate) const ATTACK_START: &str = "enemy_attack_start";
pub(crate) const CONTROL_LOST: &str = "player_control_lost";
pub(crate) const CONTROL_REGAINED: &str = "player_control_regained";
pub(crate) const HIT: &str = "player_hit";
pub(crate) const DUEL_START: &str = "duel_start";
pub(crate) const DUEL_END: &str = "duel_end";
pub(crate) const PRESS: &str = "player_press";
pub(crate) const ATTACK_RELEASE: &str = "enemy_attack_release";
pub(crate) const PLAYER_DAMAGED: &str = "player_damaged";
pub(crate) const ENEMY_DAMAGED: &str = "enemy_damaged";
pub(crate) const TYPES: [&str; 10] = [
    ATTACK_START,
    CONTROL_LOST,
    CONTROL_REGAINED,
    HIT,
    DUEL_START,
    DUEL_END,
    PRESS,
    ATTACK_RELEASE,
    PLAYER_DAMAGED,
    ENEMY_DAMAGED,
];
/// The fairness metrics need only the types before this place.
pub(crate) const FIRST_OPTIONAL_TYPE: usize = 4;
pub(crate) const OUTCOMES: [DuelEnd; 4] =
    [DuelEnd::Win, DuelEnd::Loss, DuelEnd::Draw, DuelEnd::Timeout];
pub(crate) const REASONS: [&str; 3] = ["hitstun", "grab", "knockdown"];

/// Events sort by all that they hold, so the order of a log's lines can change nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Event<'a> {
    pub micros: i64,
    pub kind: Kind<'a>,
    /// As JSON text, like `enemy`. Few events are ever shown.
    pub attack: Option<&'a str>,
    pub enemy: Option<&'a str>,
    pub tick: Option<u32>,
}

/// In the order in which things that share a time happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind<'a> {
    /// Its names are JSON text.
    DuelStart {
        scenario: Option<&'a str>,
        fight: Option<&'a str>,
        build: Option<&'a str>,
        given_up: u32,
    },
    ControlRegained,
    AttackStart {
        telegraph_micros: Option<u64>,
    },
    AttackRelease,
    Press {
        action: Action,
        was_ignored: bool,
    },
    ControlLost,
    Hit {
        was_evade_possible: Option<bool>,
        /// Its place in [`Cause::ALL`].
        cause: Option<u8>,
        /// Its place in [`Detail::ALL`].
        detail: Option<u8>,
    },
    PlayerDamaged {
        milli: u64,
    },
    EnemyDamaged {
        milli: u64,
    },
    DuelEnd {
        /// Its place in [`OUTCOMES`].
        outcome: u8,
        ran_badly: bool,
    },
}

/// A game may have used such a name for an event of its own, so one that cannot be read is only skipped.
pub(crate) fn is_optional(name: &str) -> bool {
    find_name(&TYPES[FIRST_OPTIONAL_TYPE..], name).is_some()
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
            Some(DUEL_START) => Kind::DuelStart {
                scenario: fields.json(Field::Scenario),
                fight: fields.json(Field::Fight),
                build: fields.json(Field::Build),
                given_up: fields.text(Field::GivenUp).and_then(|it| it.parse().ok()).unwrap_or(0),
            },
            Some(DUEL_END) => Kind::DuelEnd {
                outcome: fields.word(Field::Outcome, &OUTCOMES.map(DuelEnd::name))? as u8,
                ran_badly: fields.flag(Field::RanBadly)? == Some(true),
            },
            Some(PRESS) => Kind::Press {
                action: Action::ALL[fields.word(Field::Action, &Action::ALL.map(Action::name))?],
                was_ignored: fields.flag(Field::WasIgnored)? == Some(true),
            },
            Some(ATTACK_RELEASE) => Kind::AttackRelease,
            Some(PLAYER_DAMAGED) => Kind::PlayerDamaged { milli: fields.amount()? },
            Some(ENEMY_DAMAGED) => Kind::EnemyDamaged { milli: fields.amount()? },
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

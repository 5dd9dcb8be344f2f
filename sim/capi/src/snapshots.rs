//! A fight at one moment, as a game tells it.

use sparring_bout::combat::pose::{Moment, Pose};
use sparring_bout::combat::{Activity, Contact, ControlLoss, EventKind, StrikeId};
use sparring_bout::unstable::{Happening, Shot, Snapshot};

use crate::memory::{Records, records};
use crate::status::{Failure, SPARRING_ERROR_SNAPSHOT};
use crate::units::{self, Rate};

/// Standing, walking or running.
pub const SPARRING_ACTIVITY_FREE: u32 = 0;
/// Holding a block, and free to stop.
pub const SPARRING_ACTIVITY_BLOCKING: u32 = 1;
/// Held in its block by a strike.
pub const SPARRING_ACTIVITY_BLOCKSTUN: u32 = 2;
/// In `move`.
pub const SPARRING_ACTIVITY_MOVE: u32 = 3;
/// Staggered, parried, or its block broken.
pub const SPARRING_ACTIVITY_HITSTUN: u32 = 4;
pub const SPARRING_ACTIVITY_GRABBED: u32 = 5;
/// On the floor, or getting up.
pub const SPARRING_ACTIVITY_KNOCKED_DOWN: u32 = 6;
pub const SPARRING_ACTIVITY_STANCE_BROKEN: u32 = 7;
pub const SPARRING_ACTIVITY_DEAD: u32 = 8;
/// In a group: it has yet to arrive, or has left. Its other fields are not read.
pub const SPARRING_ACTIVITY_ABSENT: u32 = 9;

/// `fighter` started `move`.
pub const SPARRING_EVENT_MOVE_STARTED: u32 = 0;
/// `fighter` raised its block.
pub const SPARRING_EVENT_BLOCK_RAISED: u32 = 1;
/// `fighter` had control, and lost it.
pub const SPARRING_EVENT_CONTROL_LOST: u32 = 2;
/// Strike `index` of `fighter`'s `move` hit `other`, and took `damage`.
pub const SPARRING_EVENT_HIT: u32 = 3;
/// The same strike was blocked.
pub const SPARRING_EVENT_BLOCKED: u32 = 4;
/// It was parried.
pub const SPARRING_EVENT_PARRIED: u32 = 5;
/// It found `other` invulnerable.
pub const SPARRING_EVENT_DODGED: u32 = 6;
/// `fighter` dodged a strike perfectly.
pub const SPARRING_EVENT_PERFECT_DODGE: u32 = 7;
/// `fighter`'s `move` reached its marker `index`.
pub const SPARRING_EVENT_MARKER: u32 = 8;

/// The most fighters in a scenario.
pub const SPARRING_MOST_FIGHTERS: u32 = 32;
/// The most events in a snapshot.
pub const SPARRING_MOST_EVENTS: u32 = 1024;
/// The most shots of one fighter.
pub const SPARRING_MOST_SHOTS_EACH: u32 = 8;

const _: () = {
    use sparring_bout::combat::{group::MOST_FIGHTERS, limits::PROJECTILES};
    assert!(SPARRING_MOST_FIGHTERS as usize == MOST_FIGHTERS);
    assert!(SPARRING_MOST_EVENTS as usize == sparring_bout::unstable::MOST_EVENTS);
    assert!(SPARRING_MOST_SHOTS_EACH as usize == PROJECTILES);
};

/// The fields after `move_time` may stay 0 in a game that lacks them. Its times leave out any hit-stop.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SparringFighter {
    pub size: u32,
    /// A SPARRING_ACTIVITY_ value.
    pub activity: u32,
    pub x: f64,
    pub y: f64,
    /// Where it means to go, in metres a second.
    pub velocity_x: f64,
    pub velocity_y: f64,
    pub facing: f64,
    /// In the scenario's points.
    pub health: f64,
    pub stamina: f64,
    /// The move's place among this fighter's, if it is in one.
    pub r#move: u32,
    /// How far the move has got. It stands still during a hold.
    pub move_time: f64,
    /// How long the move has been paused at its hold, if it is paused now.
    pub held_for: f64,
    /// What is left of its move, hold included, or of its stun. At 0, a move is taken to last as the scenario says,
    /// and a stun to be about to end.
    pub free_in: f64,
    /// How long until it regains stamina.
    pub stamina_wait: f64,
    pub poise_lost: f64,
    /// How full its stance is, in points.
    pub stance: f64,
    /// How full its meter for each status is, in points.
    pub build_ups: [f64; 8],
    /// A bit for each status that it has.
    pub statuses: u32,
    /// 1 if a parry or a broken stance has left it open to a riposte.
    pub is_exposed: u32,
    /// 1 if it is running, which others can hear.
    pub is_running: u32,
}

/// Something that happened since the last snapshot.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SparringEvent {
    pub size: u32,
    /// A SPARRING_EVENT_ value, which says which fields are read.
    pub kind: u32,
    pub fighter: u32,
    pub other: u32,
    pub r#move: u32,
    pub index: u32,
    pub damage: f64,
}

/// A projectile in flight or a hazard on the ground, from strike `strike` of `owner`'s `move`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SparringShot {
    pub size: u32,
    pub owner: u32,
    pub r#move: u32,
    pub strike: u32,
    pub x: f64,
    pub y: f64,
}

/// A fight before one of its ticks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SparringSnapshot {
    pub size: u32,
    /// The tick about to be played, at the scenario's rate, from the fight's start. It rises with each snapshot.
    pub tick: u32,
    /// What is left of a hit-stop.
    pub frozen_for: f64,
    /// In a group, where the player's camera looks.
    pub camera: f64,
    /// One for each of the scenario's fighters. The player is the first.
    pub fighters: *const SparringFighter,
    /// In the order in which they happened.
    pub events: *const SparringEvent,
    pub shots: *const SparringShot,
    pub fighter_count: u32,
    pub event_count: u32,
    pub shot_count: u32,
}

records!(SparringFighter, SparringEvent, SparringShot, SparringSnapshot);

/// But for a move, whose number is apart.
const ACTIVITIES: [(u32, Activity); 8] = [
    (SPARRING_ACTIVITY_FREE, Activity::Free),
    (SPARRING_ACTIVITY_BLOCKING, Activity::Blocking),
    (SPARRING_ACTIVITY_BLOCKSTUN, Activity::Blockstun),
    (SPARRING_ACTIVITY_HITSTUN, Activity::Stunned(ControlLoss::Hitstun)),
    (SPARRING_ACTIVITY_GRABBED, Activity::Stunned(ControlLoss::Grab)),
    (SPARRING_ACTIVITY_KNOCKED_DOWN, Activity::Stunned(ControlLoss::Knockdown)),
    (SPARRING_ACTIVITY_STANCE_BROKEN, Activity::Stunned(ControlLoss::StanceBreak)),
    (SPARRING_ACTIVITY_DEAD, Activity::Dead),
];

const CONTACTS: [(u32, Contact); 4] = [
    (SPARRING_EVENT_HIT, Contact::Hit),
    (SPARRING_EVENT_BLOCKED, Contact::Blocked),
    (SPARRING_EVENT_PARRIED, Contact::Parried),
    (SPARRING_EVENT_DODGED, Contact::Dodged),
];

fn strike_id(r#move: u32, name: &str, index: u32) -> Result<StrikeId, String> {
    Ok(StrikeId {
        move_id: units::move_id(r#move)?,
        start_tick: 0,
        index: units::small(name, index)?,
    })
}

impl SparringFighter {
    pub(crate) fn of(pose: Option<Pose>, rate: Rate) -> Self {
        let Some(pose) = pose else {
            return Self { activity: SPARRING_ACTIVITY_ABSENT, ..Self::default() };
        };
        let named = ACTIVITIES.into_iter().find(|it| it.1 == pose.activity);
        Self {
            size: 0,
            activity: named.map_or(SPARRING_ACTIVITY_MOVE, |it| it.0),
            x: units::metres(pose.position.x),
            y: units::metres(pose.position.y),
            velocity_x: rate.speed(pose.velocity.x),
            velocity_y: rate.speed(pose.velocity.y),
            facing: units::degrees(pose.facing),
            health: units::points(pose.health_milli),
            stamina: units::points(pose.stamina_milli),
            r#move: if let Activity::Move(id) = pose.activity { id.0.into() } else { 0 },
            move_time: rate.seconds(pose.move_ticks),
            held_for: rate.seconds(pose.held_ticks),
            free_in: rate.seconds(pose.busy_ticks),
            stamina_wait: rate.seconds(pose.stamina_wait_ticks),
            poise_lost: units::points(pose.poise_lost_milli),
            stance: units::points(pose.stance_milli),
            build_ups: pose.build_ups_milli.map(units::points),
            statuses: pose.status_bits.into(),
            is_exposed: pose.is_exposed.into(),
            is_running: pose.is_running.into(),
        }
    }

    fn pose(&self, rate: Rate) -> Result<Option<Pose>, String> {
        let activity = match ACTIVITIES.into_iter().find(|it| it.0 == self.activity) {
            Some((_, activity)) => activity,
            None if self.activity == SPARRING_ACTIVITY_MOVE => {
                Activity::Move(units::move_id(self.r#move)?)
            }
            None if self.activity == SPARRING_ACTIVITY_ABSENT => return Ok(None),
            None => {
                return Err(format!(
                    "`activity` is {}. Give a SPARRING_ACTIVITY_ value",
                    self.activity
                ));
            }
        };
        let mut build_ups_milli = [0; 8];
        for (milli, points) in
            build_ups_milli.iter_mut().zip(self.build_ups).filter(|it| it.1 != 0.0)
        {
            *milli = units::milli("build_ups", points)?;
        }
        let stride = [self.velocity_x, self.velocity_y].map(|speed| speed * rate.seconds(1));
        Ok(Some(Pose {
            position: units::vector(["x", "y"], [self.x, self.y])?,
            velocity: units::vector(["velocity_x", "velocity_y"], stride)?,
            facing: units::angle("facing", self.facing)?,
            health_milli: units::milli("health", self.health)?,
            stamina_milli: units::milli("stamina", self.stamina)?,
            activity,
            move_ticks: rate.ticks("move_time", self.move_time)?,
            held_ticks: rate.some_ticks("held_for", self.held_for)?,
            busy_ticks: rate.some_ticks("free_in", self.free_in)?,
            stamina_wait_ticks: rate.ticks("stamina_wait", self.stamina_wait)?,
            poise_lost_milli: units::milli("poise_lost", self.poise_lost)?,
            stance_milli: units::milli("stance", self.stance)?,
            status_bits: units::small("statuses", self.statuses)?,
            build_ups_milli,
            is_exposed: self.is_exposed != 0,
            is_running: self.is_running != 0,
        }))
    }
}

impl SparringEvent {
    /// None for an event that no brain needs.
    pub(crate) fn of(happening: &Happening) -> Option<Self> {
        let of_kind = |kind| Self { kind, fighter: happening.seat as u32, ..Self::default() };
        Some(match happening.kind {
            EventKind::MoveStarted(id) => {
                Self { r#move: id.0.into(), ..of_kind(SPARRING_EVENT_MOVE_STARTED) }
            }
            EventKind::BlockRaised => of_kind(SPARRING_EVENT_BLOCK_RAISED),
            EventKind::ControlLost(_) => of_kind(SPARRING_EVENT_CONTROL_LOST),
            EventKind::PerfectDodge => of_kind(SPARRING_EVENT_PERFECT_DODGE),
            EventKind::Marker(id, index) => {
                Self { r#move: id.0.into(), index: index.into(), ..of_kind(SPARRING_EVENT_MARKER) }
            }
            EventKind::Struck { strike, contact, damage_milli } => Self {
                other: happening.other as u32,
                r#move: strike.move_id.0.into(),
                index: strike.index.into(),
                damage: units::points(damage_milli),
                ..of_kind(CONTACTS.into_iter().find(|it| it.1 == contact)?.0)
            },
            _ => return None,
        })
    }

    fn happening(&self) -> Result<Happening, String> {
        let (seat, damage_milli) = (self.fighter as usize, units::milli("damage", self.damage)?);
        if let Some((_, contact)) = CONTACTS.into_iter().find(|it| it.0 == self.kind) {
            let strike = strike_id(self.r#move, "index", self.index)?;
            return Ok(Happening {
                seat,
                other: self.other as usize,
                kind: EventKind::Struck { strike, contact, damage_milli },
            });
        }
        let kind = match self.kind {
            SPARRING_EVENT_MOVE_STARTED => EventKind::MoveStarted(units::move_id(self.r#move)?),
            SPARRING_EVENT_BLOCK_RAISED => EventKind::BlockRaised,
            // Minds tell one loss from another only by the fighter's activity.
            SPARRING_EVENT_CONTROL_LOST => EventKind::ControlLost(ControlLoss::Hitstun),
            SPARRING_EVENT_PERFECT_DODGE => EventKind::PerfectDodge,
            SPARRING_EVENT_MARKER => {
                EventKind::Marker(units::move_id(self.r#move)?, units::small("index", self.index)?)
            }
            kind => return Err(format!("`kind` is {kind}. Give a SPARRING_EVENT_ value")),
        };
        Ok(Happening { seat, other: seat, kind })
    }
}

impl SparringShot {
    pub(crate) fn of(&Shot { owner, strike, position }: &Shot) -> Self {
        let [x, y] = [position.x, position.y].map(units::metres);
        Self {
            size: 0,
            owner: owner as u32,
            r#move: strike.move_id.0.into(),
            strike: strike.index.into(),
            x,
            y,
        }
    }

    fn shot(&self) -> Result<Shot, String> {
        let position = units::vector(["x", "y"], [self.x, self.y])?;
        Ok(Shot {
            owner: self.owner as usize,
            strike: strike_id(self.r#move, "strike", self.strike)?,
            position,
        })
    }
}

impl SparringSnapshot {
    /// It has the crate's contract for the arrays that it points to.
    pub(crate) unsafe fn read_into(&self, own: &mut Snapshot, rate: Rate) -> Result<(), Failure> {
        let senseless = |cause| Failure(SPARRING_ERROR_SNAPSHOT, cause);
        let counts = [
            ("fighter_count", self.fighter_count, SPARRING_MOST_FIGHTERS),
            ("event_count", self.event_count, SPARRING_MOST_EVENTS),
            ("shot_count", self.shot_count, SPARRING_MOST_FIGHTERS * SPARRING_MOST_SHOTS_EACH),
        ];
        if let Some((name, count, most)) = counts.into_iter().find(|it| it.1 > it.2) {
            return Err(senseless(format!("`{name}` is {count}. Give at most {most}")));
        }
        // SAFETY: by the contract.
        let (fighters, events, shots) = unsafe {
            (
                Records::new(self.fighters, self.fighter_count as usize, "fighters")?,
                Records::new(self.events, self.event_count as usize, "events")?,
                Records::new(self.shots, self.shot_count as usize, "shots")?,
            )
        };
        let frozen_ticks = rate.ticks("frozen_for", self.frozen_for).map_err(senseless)?;
        own.moment = Moment { tick: self.tick, thaw_tick: self.tick.saturating_add(frozen_ticks) };
        own.camera = units::angle("camera", self.camera).map_err(senseless)?;
        refill(&mut own.fighters, "fighter", fighters.iter().map(|it| it.pose(rate)))
            .map_err(senseless)?;
        refill(&mut own.events, "event", events.iter().map(|it| it.happening()))
            .map_err(senseless)?;
        refill(&mut own.shots, "shot", shots.iter().map(|it| it.shot())).map_err(senseless)
    }
}

fn refill<T>(
    list: &mut Vec<T>,
    noun: &str,
    items: impl Iterator<Item = Result<T, String>>,
) -> Result<(), String> {
    list.clear();
    for (place, item) in items.enumerate() {
        list.push(item.map_err(|cause| format!("{noun} {place}: {cause}"))?);
    }
    Ok(())
}

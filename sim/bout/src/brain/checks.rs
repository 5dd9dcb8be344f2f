//! What makes a snapshot senseless. Nothing that passes can make a mind panic or overflow.

use sparring_combat::group::PLAYER;
use sparring_combat::pose::Pose;
use sparring_combat::{
    Activity, EventKind, Fighter, Move, MoveId, Rules, Side, StatusId, StrikeId, Vector, limits,
};

use super::{Cast, Happening, MOST_EVENTS, Snapshot};
use crate::bout::Fight;

/// Returns this message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}

/// `was_present` has a bit for each seat of the last snapshot, and none before the first.
pub(super) fn check(
    snapshot: &Snapshot,
    fight: &Fight<'_>,
    was_present: u32,
) -> Result<(), String> {
    let (cast, tick, last_tick) = (fight.cast(), snapshot.moment.tick, fight.moment().tick);
    let (seats, given, most_ticks) = (cast.seats(), snapshot.fighters.len(), limits::DUEL_TICKS);
    require!(
        was_present == 0 || tick > last_tick,
        "the tick is {tick}, and the last was {last_tick}. Give each snapshot a later one, or restore a save to go back"
    );
    require!(
        tick <= most_ticks,
        "the tick is {tick}, and a fight has at most {most_ticks}. Count from the fight's start"
    );
    require!(
        snapshot.moment.thaw_tick - tick <= limits::SPAN_TICKS,
        "`frozen_for` is too long. Give it in seconds"
    );
    require!(
        given == seats,
        "there are {given} fighters, and the scenario has {seats}. Give one for each, with the player first"
    );
    require!(
        snapshot.events.len() <= MOST_EVENTS,
        "there are over {MOST_EVENTS} events. Give only those since the last snapshot"
    );

    for (place, event) in snapshot.events.iter().enumerate() {
        check_event(event, snapshot, cast).map_err(|cause| format!("event {place}: {cause}"))?;
    }
    for (seat, pose) in snapshot.fighters.iter().enumerate() {
        let (rules, side) = cast.rules(seat);
        let checked = match pose {
            None if seat == PLAYER || matches!(fight, Fight::Duel(_)) => {
                Err("it is absent, which only the others of a group can be. Keep one that has fallen as dead"
                    .into())
            }
            None => Ok(()),
            Some(pose) => check_pose(pose, rules, side, cast.tick_hz()).and_then(|()| {
                let before = (was_present >> seat & 1 == 1).then(|| fight.body(seat).activity);
                before.map_or(Ok(()), |before| {
                    check_change(before, pose.activity, seat, snapshot, cast)
                })
            }),
        };
        checked.map_err(|cause| format!("fighter {seat} ({}): {cause}", cast.name(seat)))?;
    }
    for place in 0..snapshot.shots.len() {
        check_shot(place, snapshot, cast).map_err(|cause| format!("shot {place}: {cause}"))?;
    }
    Ok(())
}

/// What is wrong with a fighter, in a game's units.
pub fn check_pose(pose: &Pose, rules: &Rules, side: Side, tick_hz: u32) -> Result<(), String> {
    let fighter = rules.fighter(side);
    check_place(pose.position, rules)?;
    require!(
        pose.velocity.is_within(limits::SPEED_UM_PER_TICK),
        "its velocity is too great. Give it in metres a second"
    );
    check_amount("health", pose.health_milli, fighter.health_milli)?;
    check_amount("stamina", pose.stamina_milli, fighter.stamina_milli)?;
    check_amount("poise_lost", pose.poise_lost_milli, fighter.poise_milli)?;
    check_amount("stance", pose.stance_milli, fighter.stance.map_or(0, |it| it.full_milli))?;
    for (id, &amount_milli) in
        (0..).map(StatusId).zip(&pose.build_ups_milli).filter(|it| *it.1 != 0)
    {
        check_amount("build_up", amount_milli, rules.build_up_full_milli(side, id).unwrap_or(0))?;
    }
    let statuses = rules.statuses().len();
    require!(
        u32::from(pose.status_bits) >> statuses == 0,
        "it has a status that the scenario lacks. There are {statuses}, numbered from 0"
    );
    require!(
        pose.health_milli > 0 || pose.activity == Activity::Dead,
        "it has no health, and is not dead. Give its health in points, or its activity as dead"
    );
    let times = [
        ("held_for", pose.held_ticks),
        ("free_in", pose.busy_ticks),
        ("stamina_wait", pose.stamina_wait_ticks),
    ];
    for (name, ticks) in times {
        require!(ticks <= 2 * limits::SPAN_TICKS, "`{name}` is too long. Give it in seconds");
    }
    let Activity::Move(id) = pose.activity else { return Ok(()) };
    let definition = move_of(fighter, id)?;
    let (name, seconds) = (&definition.name, |ticks| f64::from(ticks) / f64::from(tick_hz));
    // A game's animation may run a little over, and a time in frames or milliseconds is far over.
    require!(
        pose.move_ticks <= definition.total_ticks() + tick_hz,
        "`move_time` is {:.2} s, and `{name}` lasts {:.2} s. Give it in seconds, without any hold or hit-stop",
        seconds(pose.move_ticks),
        seconds(definition.total_ticks())
    );
    require!(
        pose.held_ticks == 0 || definition.hold.is_some(),
        "`held_for` is not 0, and `{name}` has no hold. Give 0"
    );
    Ok(())
}

/// A game's arena need not be the scenario's, but a place this far out is in other units or another frame.
fn check_place(place: Vector, rules: &Rules) -> Result<(), String> {
    let metres = |um: i32| f64::from(um) / 1e6;
    require!(
        place.is_within((2 * rules.arena_radius_um()).min(limits::LENGTH_UM)),
        "it is at {}, {}, far outside an arena whose radius is {} m. Give metres from the arena's centre",
        metres(place.x),
        metres(place.y),
        metres(rules.arena_radius_um())
    );
    Ok(())
}

fn check_amount(name: &str, amount_milli: i32, most_milli: i32) -> Result<(), String> {
    let points = |milli: i32| f64::from(milli) / 1e3;
    require!(
        (0..=most_milli).contains(&amount_milli),
        "`{name}` is {}. Give it in the scenario's points, from 0 to {}",
        points(amount_milli),
        points(most_milli)
    );
    Ok(())
}

/// A mind that never heard of these would quietly not react to them.
fn check_change(
    before: Activity,
    now: Activity,
    seat: usize,
    snapshot: &Snapshot,
    cast: Cast<'_>,
) -> Result<(), String> {
    let has = |is_it: &dyn Fn(EventKind) -> bool| {
        snapshot.events.iter().any(|it| it.seat == seat && is_it(it.kind))
    };
    match (before, now) {
        (Activity::Blocking | Activity::Blockstun, Activity::Blocking | Activity::Blockstun)
        | (Activity::Stunned(_), Activity::Stunned(_)) => {}
        (_, Activity::Move(id)) if before != now => {
            let name = &cast.fighter(seat).moves[id.index()].name;
            require!(
                has(&|it| it == EventKind::MoveStarted(id)),
                "it is now in `{name}`, and no event says so. Add a MOVE_STARTED"
            );
        }
        (_, Activity::Blocking | Activity::Blockstun) => {
            require!(
                has(&|it| it == EventKind::BlockRaised),
                "it is now blocking, and no event says so. Add a BLOCK_RAISED"
            );
        }
        (_, Activity::Stunned(_)) => {
            require!(
                has(&|it| matches!(it, EventKind::ControlLost(_))),
                "it is now stunned, and no event says so. Add a CONTROL_LOST"
            );
        }
        _ => {}
    }
    Ok(())
}

fn check_event(
    &Happening { seat, other, kind }: &Happening,
    snapshot: &Snapshot,
    cast: Cast<'_>,
) -> Result<(), String> {
    check_seat(seat, snapshot)?;
    let fighter = cast.fighter(seat);
    match kind {
        EventKind::MoveStarted(id) => _ = move_of(fighter, id)?,
        EventKind::Marker(id, marker) => {
            let Move { name, markers, .. } = move_of(fighter, id)?;
            require!(
                usize::from(marker) < markers.len(),
                "`{name}` has no marker {marker}. It has {}, numbered from 0",
                markers.len()
            );
        }
        EventKind::Struck { strike, damage_milli, .. } => {
            check_seat(other, snapshot)?;
            require!(
                other != seat,
                "fighter {seat} strikes itself. Give the one that it reached as `other`"
            );
            check_strike(fighter, strike)?;
            check_amount("damage", damage_milli, limits::POINTS_MILLI)?;
        }
        _ => {}
    }
    Ok(())
}

fn check_shot(place: usize, snapshot: &Snapshot, cast: Cast<'_>) -> Result<(), String> {
    let (shot, most) = (&snapshot.shots[place], limits::PROJECTILES);
    require!(
        shot.owner < cast.seats(),
        "there is no fighter {}. They are numbered from 0",
        shot.owner
    );
    let fighter = cast.fighter(shot.owner);
    require!(
        shot.position.is_within(2 * limits::LENGTH_UM),
        "it is over a kilometre away. Give metres from the arena's centre"
    );
    check_strike(fighter, shot.strike)?;
    let Move { name, strikes, .. } = &fighter.moves[shot.strike.move_id.index()];
    require!(
        strikes[usize::from(shot.strike.index)].is_launched(),
        "that strike of `{name}` is a swing. List only projectiles and hazards"
    );
    let earlier = snapshot.shots[..place].iter().filter(|it| it.owner == shot.owner).count();
    require!(
        earlier < most,
        "fighter {} has over {most} shots. List its newest {most}",
        shot.owner
    );
    Ok(())
}

fn check_seat(seat: usize, snapshot: &Snapshot) -> Result<(), String> {
    require!(
        snapshot.fighters.get(seat).is_some_and(Option::is_some),
        "fighter {seat} is not in the snapshot. Name one that is"
    );
    Ok(())
}

fn check_strike(fighter: &Fighter, strike: StrikeId) -> Result<(), String> {
    let Move { name, strikes, .. } = move_of(fighter, strike.move_id)?;
    require!(!strikes.is_empty(), "`{name}` is no attack. Give the move that struck");
    require!(
        usize::from(strike.index) < strikes.len(),
        "`{name}` has no strike {}. It has {}, numbered from 0",
        strike.index,
        strikes.len()
    );
    Ok(())
}

fn move_of(fighter: &Fighter, id: MoveId) -> Result<&Move, String> {
    let moves = fighter.moves.len();
    fighter
        .moves
        .get(id.index())
        .ok_or_else(|| format!("it has no move {}. It has {moves}, numbered from 0", id.0))
}

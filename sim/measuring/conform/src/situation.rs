//! Between a row and what an enemy reads: a state, and its own memory.

use sparring_ai::Memory;
use sparring_bout::unstable::check_pose;
use sparring_combat::pose::{Moment, Past, Pose};
use sparring_combat::{
    Activity, Angle, Delivery, MoveId, Projectile, Rules, Side, State, StrikeId, limits,
};

use crate::columns::{ACTIVITIES, Column, Quantity, Row, Trait};

const ANGLES_PER_DEGREE: f64 = 65_536.0 / 360.0;

pub(crate) fn row_of(
    columns: &[Column],
    rules: &Rules,
    tick_hz: u32,
    state: &State,
    memory: &Memory,
) -> Row {
    let (tick, hz) = (state.tick(), f64::from(tick_hz));
    let seconds = |ticks: u32| f64::from(ticks) / hz;
    let since =
        |then: Option<u32>| then.and_then(|it| tick.checked_sub(it)).map_or(f64::NAN, seconds);
    let company = memory.company.as_deref().cloned().unwrap_or_default();
    let fighters = Side::BOTH
        .map(|side| (state.body(side).pose(rules, side, state.moment()), state.body(side).past()));
    let of_fighter = |side: Side, of: Trait| {
        let (body, (pose, past)) = (state.body(side), &fighters[side as usize]);
        let (points, place) = (
            |milli: i32| f64::from(milli) / 1e3,
            |id: Option<MoveId>| id.map_or(f64::NAN, |it| it.0.into()),
        );
        match of {
            Trait::X => f64::from(pose.position.x) / 1e6,
            Trait::Y => f64::from(pose.position.y) / 1e6,
            Trait::Facing => f64::from(pose.facing.signed()) / ANGLES_PER_DEGREE,
            Trait::VelocityX => f64::from(pose.velocity.x) * hz / 1e6,
            Trait::VelocityY => f64::from(pose.velocity.y) * hz / 1e6,
            Trait::Health => points(pose.health_milli),
            Trait::Stamina => points(pose.stamina_milli),
            Trait::Activity => {
                ACTIVITIES.iter().position(|it| it.1 == pose.activity).unwrap_or(1) as f64
            }
            Trait::Move => place(body.current_move()),
            Trait::MoveTime => seconds(pose.move_ticks),
            Trait::HeldFor => seconds(pose.held_ticks),
            Trait::FreeIn => seconds(pose.busy_ticks),
            Trait::StaminaWait => seconds(pose.stamina_wait_ticks),
            Trait::PoiseLost => points(pose.poise_lost_milli),
            Trait::Stance => points(pose.stance_milli),
            Trait::Exposed => (pose.is_exposed && !body.has_control()).into(),
            Trait::SinceHit => since(past.last_hit_tick),
            Trait::SinceControl => since(past.control_tick),
            Trait::FreeFor => {
                if body.is_free() {
                    seconds(tick.saturating_sub(past.rest_tick))
                } else {
                    0.0
                }
            }
            Trait::LastMove => place(body.current_move().or(past.last_move)),
            Trait::After(occasion) => past.occasions.meets(occasion).into(),
            Trait::InHazard => state.is_in_hazard(rules, side).into(),
            Trait::Has(id) => body.has_status(id).into(),
            Trait::BuildUp(id) => points(pose.build_ups_milli[usize::from(id.0)]),
            Trait::ReadyIn(id) => match state.ready_tick(rules, side, id) {
                u32::MAX => f64::NAN,
                ready_tick => seconds(ready_tick.saturating_sub(tick)),
            },
        }
    };
    let value = |column: &Column| match column.quantity {
        Quantity::Knob => column.default,
        Quantity::Time => seconds(tick),
        Quantity::FrozenFor => seconds(state.thaw_tick() - tick),
        Quantity::Phase => memory.phase as f64,
        Quantity::PhaseTime => since(Some(memory.phase_tick)),
        Quantity::HitsInARow => memory.hits_in_a_row_at(tick + 1).into(),
        Quantity::SinceDodge => since(memory.player_dodge_tick),
        Quantity::SinceMove(id) => since(memory.move_start_ticks[id.index()]),
        Quantity::Number(cell) => memory.cells[cell],
        Quantity::Timer(cell) => (memory.cells[cell] - f64::from(tick)).max(0.0) / hz,
        Quantity::DamageDealt => f64::from(company.damage_milli) / 1e3,
        Quantity::SinceDamage => since(company.damage_tick),
        Quantity::TargetedFor => since(company.target_tick.or(Some(tick))),
        Quantity::Friends => company.friends.into(),
        Quantity::Opponents => company.opponents.into(),
        Quantity::FriendsAttacking => company.attackers.into(),
        Quantity::Of(side, of) => of_fighter(side, of),
    };
    columns.iter().map(|column| column.domain.rounded(value(column))).collect()
}

/// A row's values as ticks.
#[derive(Clone, Copy)]
struct Clock {
    tick: u32,
    hz: f64,
}

impl Clock {
    fn ticks(self, seconds: f64) -> Result<u32, &'static str> {
        match (seconds * self.hz).round() {
            ticks if ticks < 0.0 => Err("is below zero. Give 0 or more"),
            ticks if ticks > limits::DUEL_TICKS.into() => {
                Err("is longer than any fight. Give it in seconds")
            }
            ticks => Ok(ticks as u32),
        }
    }

    fn ago(self, seconds: f64) -> Result<Option<u32>, &'static str> {
        if seconds.is_nan() {
            return Ok(None);
        }
        let then = self.tick.checked_sub(self.ticks(seconds)?);
        then.map(Some).ok_or("is from before the fight began. Give it in seconds, or write `never`")
    }
}

/// One fighter's columns, as they are read.
struct Draft {
    pose: Pose,
    past: Past,
    move_id: Option<MoveId>,
    is_in_hazard: bool,
}

/// Sets the memory, and gives the state, or else what is wrong with the row.
pub(crate) fn state_of(
    columns: &[Column],
    row: &[f64],
    rules: &Rules,
    tick_hz: u32,
    memory: &mut Memory,
) -> Result<State, String> {
    let mut state = State::facing_off(rules, 0);
    let draft = |side| Draft {
        pose: state.body(side).pose(rules, side, Moment::default()),
        past: Past::default(),
        move_id: None,
        is_in_hazard: false,
    };
    let (mut drafts, mut clock, mut frozen_ticks) =
        (Side::BOTH.map(draft), Clock { tick: 0, hz: tick_hz.into() }, 0);
    for (column, &value) in columns.iter().zip(row) {
        let mut take = || {
            match column.quantity {
                Quantity::Knob => {}
                Quantity::Time => clock.tick = clock.ticks(value)?,
                Quantity::FrozenFor => frozen_ticks = clock.ticks(value)?,
                Quantity::Of(side, Trait::ReadyIn(id)) => {
                    let ready_tick =
                        if value.is_nan() { u32::MAX } else { clock.tick + clock.ticks(value)? };
                    state.body_mut(side).set_ready_tick(rules, side, id, ready_tick);
                }
                Quantity::Of(side, of) => drafts[side as usize].take(of, value, clock)?,
                quantity => remember(memory, quantity, value, clock)?,
            }
            Ok(())
        };
        take().map_err(|cause: &str| format!("`{}` {cause}", column.name))?;
    }

    let (moment, mut hazards) =
        (Moment { tick: clock.tick, thaw_tick: clock.tick + frozen_ticks }, Vec::new());
    for (side, Draft { mut pose, past, move_id, is_in_hazard }) in
        Side::BOTH.into_iter().zip(drafts)
    {
        let name = ["player", "enemy"][side as usize];
        if let Activity::Move(id) = &mut pose.activity {
            *id = move_id.ok_or_else(|| {
                format!("`{name}.activity` is `move`, and `{name}.move` names none. Name it")
            })?;
        }
        check_pose(&pose, rules, side, tick_hz).map_err(|cause| format!("the {name}: {cause}"))?;
        let body = state.body_mut(side);
        body.take_past(&past);
        body.take_pose(rules, side, &pose, moment, 0);
        let hazard = any_hazard(rules, side.opponent()).filter(|_| is_in_hazard);
        hazards.extend(hazard.map(|it| {
            (side.opponent(), Projectile::at(rules, side.opponent(), it, pose.position))
        }));
    }
    state.take_moment(moment, hazards.into_iter());
    Ok(state)
}

fn any_hazard(rules: &Rules, side: Side) -> Option<StrikeId> {
    rules.fighter(side).moves_by_id().find_map(|(move_id, it)| {
        let index = it.strikes.iter().position(|it| matches!(it.delivery, Delivery::Hazard(_)))?;
        Some(StrikeId { move_id, start_tick: 0, index: index as u8 })
    })
}

fn remember(
    memory: &mut Memory,
    quantity: Quantity,
    value: f64,
    clock: Clock,
) -> Result<(), &'static str> {
    match quantity {
        Quantity::Phase => memory.phase = value as usize,
        Quantity::PhaseTime => memory.phase_tick = clock.ago(value)?.unwrap_or(0),
        Quantity::HitsInARow => {
            (memory.hits_in_a_row, memory.hit_run_end_tick) = (value as u32, u32::MAX)
        }
        Quantity::SinceDodge => memory.player_dodge_tick = clock.ago(value)?,
        Quantity::SinceMove(id) => memory.move_start_ticks[id.index()] = clock.ago(value)?,
        Quantity::Number(cell) => memory.cells[cell] = value.clamp(-1e15, 1e15),
        Quantity::Timer(cell) => memory.cells[cell] = (clock.tick + clock.ticks(value)?).into(),
        _ => {
            let company = memory.company.get_or_insert_default();
            match quantity {
                Quantity::DamageDealt => company.damage_milli = (value * 1e3).round() as i32,
                Quantity::SinceDamage => company.damage_tick = clock.ago(value)?,
                Quantity::TargetedFor => company.target_tick = clock.ago(value)?,
                Quantity::Friends => company.friends = value as u32,
                Quantity::Opponents => company.opponents = value as u32,
                Quantity::FriendsAttacking => company.attackers = value as u32,
                _ => unreachable!("the others are the state's"),
            }
        }
    }
    Ok(())
}

impl Draft {
    fn take(&mut self, of: Trait, value: f64, clock: Clock) -> Result<(), &'static str> {
        let Self { pose, past, .. } = self;
        let um = |metres: f64| (metres * 1e6).round().clamp(-2e9, 2e9) as i32;
        let (milli, id) =
            ((value * 1e3).round() as i32, (!value.is_nan()).then_some(MoveId(value as u8)));
        match of {
            // It stays full.
            Trait::Health | Trait::Stamina if value.is_nan() => {}
            Trait::X => pose.position.x = um(value),
            Trait::Y => pose.position.y = um(value),
            Trait::Facing => {
                pose.facing = Angle((value % 360.0 * ANGLES_PER_DEGREE).round() as i32 as u16)
            }
            Trait::VelocityX => pose.velocity.x = um(value / clock.hz),
            Trait::VelocityY => pose.velocity.y = um(value / clock.hz),
            Trait::Health => pose.health_milli = milli,
            Trait::Stamina => pose.stamina_milli = milli,
            Trait::Activity => pose.activity = ACTIVITIES[value as usize].1,
            Trait::Move => self.move_id = id,
            Trait::MoveTime => pose.move_ticks = clock.ticks(value)?,
            Trait::HeldFor => pose.held_ticks = clock.ticks(value)?,
            Trait::FreeIn => pose.busy_ticks = clock.ticks(value)?,
            Trait::StaminaWait => pose.stamina_wait_ticks = clock.ticks(value)?,
            Trait::PoiseLost => pose.poise_lost_milli = milli,
            Trait::Stance => pose.stance_milli = milli,
            Trait::Exposed => pose.is_exposed = value != 0.0,
            Trait::SinceHit => past.last_hit_tick = clock.ago(value)?,
            Trait::SinceControl => past.control_tick = clock.ago(value)?,
            Trait::FreeFor => past.rest_tick = clock.ago(value)?.unwrap_or(0),
            Trait::LastMove => past.last_move = id,
            Trait::After(occasion) => past.occasions = past.occasions.with(occasion, value != 0.0),
            Trait::InHazard => self.is_in_hazard = value != 0.0,
            Trait::Has(status) => pose.status_bits |= u8::from(value != 0.0) << status.0,
            Trait::BuildUp(status) => pose.build_ups_milli[usize::from(status.0)] = milli,
            Trait::ReadyIn(_) => unreachable!("the body takes it"),
        }
        Ok(())
    }
}

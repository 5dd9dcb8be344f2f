//! The state's columns: what each is called, what it can hold, and how finely.

use sparring_combat::{Activity, ControlLoss, MoveId, Occasions, Rules, Side, StatusId};

use sparring_scenario::Scenario;

/// A value for each column. A choice is its place among the names, and NaN is never, or no move.
pub(crate) type Row = Vec<f64>;

/// The time of a row that gives none: later than anything that it could look back to.
const LATE_SECONDS: f64 = 3600.0;
/// How far back times are swept. It is our own choice, beyond the usual cooldowns and scales.
const LOOK_BACK_SECONDS: f64 = 30.0;

/// A move's id is in a column of its own.
pub(crate) const ACTIVITIES: [(&str, Activity); 9] = [
    ("free", Activity::Free),
    ("move", Activity::Move(MoveId(0))),
    ("blocking", Activity::Blocking),
    ("blockstun", Activity::Blockstun),
    ("hitstun", Activity::Stunned(ControlLoss::Hitstun)),
    ("grabbed", Activity::Stunned(ControlLoss::Grab)),
    ("knocked_down", Activity::Stunned(ControlLoss::Knockdown)),
    ("stance_broken", Activity::Stunned(ControlLoss::StanceBreak)),
    ("dead", Activity::Dead),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantity {
    Knob,
    Time,
    FrozenFor,
    Phase,
    PhaseTime,
    HitsInARow,
    SinceDodge,
    SinceMove(MoveId),
    Number(usize),
    Timer(usize),
    DamageDealt,
    SinceDamage,
    TargetedFor,
    Friends,
    Opponents,
    FriendsAttacking,
    Of(Side, Trait),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trait {
    X,
    Y,
    Facing,
    VelocityX,
    VelocityY,
    Health,
    Stamina,
    Activity,
    Move,
    MoveTime,
    HeldFor,
    FreeIn,
    StaminaWait,
    PoiseLost,
    Stance,
    Exposed,
    SinceHit,
    SinceControl,
    FreeFor,
    LastMove,
    After(Occasions),
    InHazard,
    Has(StatusId),
    BuildUp(StatusId),
    ReadyIn(MoveId),
}

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    /// A game may have it off by the slack, from floats or from the rules' own rounding.
    Amount {
        low: f64,
        high: f64,
        step: f64,
        slack: f64,
    },
    /// Whole ticks, in seconds.
    Time {
        most: f64,
        can_be_never: bool,
    },
    Flag,
    Choice {
        names: Vec<String>,
        can_be_none: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    pub quantity: Quantity,
    pub domain: Domain,
    /// For a file that leaves it out.
    pub default: f64,
}

impl Domain {
    fn count(high: f64) -> Self {
        Self::Amount { low: 0.0, high, step: 1.0, slack: 0.0 }
    }

    fn points(most_milli: i32) -> Self {
        Self::Amount { low: 0.0, high: f64::from(most_milli) / 1e3, step: 0.01, slack: 0.002 }
    }

    fn either_way(high: f64, step: f64, slack: f64) -> Self {
        Self::Amount { low: -high, high, step, slack }
    }

    fn time(most: f64) -> Self {
        Self::Time { most, can_be_never: false }
    }

    fn names<'a>(names: impl Iterator<Item = &'a str>, can_be_none: bool) -> Self {
        Self::Choice { names: names.map(String::from).collect(), can_be_none }
    }

    const SINCE: Self = Self::Time { most: LOOK_BACK_SECONDS, can_be_never: true };

    /// Its least and greatest values, and the step between two neighbours.
    pub fn grid(&self, tick_hz: u32) -> (f64, f64, f64) {
        match self {
            &Self::Amount { low, high, step, .. } => (low, high, step),
            &Self::Time { most, .. } => (0.0, most, 1.0 / f64::from(tick_hz)),
            Self::Flag => (0.0, 1.0, 1.0),
            Self::Choice { names, .. } => (0.0, names.len().saturating_sub(1) as f64, 1.0),
        }
    }

    /// As a file will hold it.
    pub fn rounded(&self, value: f64) -> f64 {
        let scale = if matches!(self, Self::Time { .. }) { 1e5 } else { 1e3 };
        (value * scale).round() / scale + 0.0
    }
}

/// The knobs come first.
pub(crate) fn all(
    rules: &Rules,
    duel: &Scenario,
    is_in_a_group: bool,
    knobs: &[(String, f64)],
) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut add = |name: &str, quantity, domain, default| {
        columns.push(Column { name: name.into(), quantity, domain, default })
    };
    for (name, value) in knobs {
        add(&format!("knobs.{name}"), Quantity::Knob, Domain::count(1.0), *value);
    }
    let time = Domain::time(f64::from(duel.time_limit_ticks / duel.tick_hz));
    add("time", Quantity::Time, time.clone(), LATE_SECONDS);
    for side in Side::BOTH {
        let prefix = ["player", "enemy"][side as usize];
        for (name, of, domain, default) in of_fighter(rules, duel.tick_hz.into(), side) {
            add(&format!("{prefix}.{name}"), Quantity::Of(side, of), domain, default);
        }
    }
    add(
        "frozen_for",
        Quantity::FrozenFor,
        Domain::time(if rules.has_hit_stop() { 0.25 } else { 0.0 }),
        0.0,
    );
    add(
        "phase",
        Quantity::Phase,
        Domain::names(duel.behaviour.phases.iter().map(|it| &*it.name), false),
        0.0,
    );
    add("phase_time", Quantity::PhaseTime, time, 0.0);
    add("hits_in_a_row", Quantity::HitsInARow, Domain::count(12.0), 0.0);
    add("player.since_dodge", Quantity::SinceDodge, Domain::SINCE, f64::NAN);
    for (id, it) in rules.fighter(Side::Enemy).moves_by_id() {
        add(&format!("enemy.since.{}", it.name), Quantity::SinceMove(id), Domain::SINCE, f64::NAN);
    }
    let names =
        |key: &str| duel.resolved["ai"][key].as_object().into_iter().flat_map(|it| it.keys());
    let numbers = names("memory").count();
    for (cell, name) in names("memory").enumerate() {
        let first = duel.behaviour.memory[cell];
        add(
            &format!("memory.{name}"),
            Quantity::Number(cell),
            Domain::either_way(10.0 + first.abs(), 0.01, 0.0),
            first,
        );
    }
    for (cell, name) in (numbers..).zip(names("timers")) {
        add(&format!("timers.{name}"), Quantity::Timer(cell), Domain::time(LOOK_BACK_SECONDS), 0.0);
    }
    if is_in_a_group {
        add(
            "player.damage_dealt",
            Quantity::DamageDealt,
            Domain::points(rules.fighter(Side::Enemy).health_milli),
            0.0,
        );
        add("player.since_damage", Quantity::SinceDamage, Domain::SINCE, f64::NAN);
        add("player.targeted_for", Quantity::TargetedFor, Domain::time(LOOK_BACK_SECONDS), 0.0);
        add("enemy.friends", Quantity::Friends, Domain::count(12.0), 0.0);
        add("enemy.opponents", Quantity::Opponents, Domain::count(12.0), 1.0);
        add("enemy.friends_attacking", Quantity::FriendsAttacking, Domain::count(12.0), 0.0);
    }
    columns
}

fn of_fighter(rules: &Rules, hz: f64, side: Side) -> Vec<(String, Trait, Domain, f64)> {
    let mut columns = Vec::new();
    let mut add =
        |name: &str, of, domain, default| columns.push((name.to_owned(), of, domain, default));
    let fighter = rules.fighter(side);
    let place = Domain::either_way((f64::from(rules.arena_radius_um()) / 1e6).floor(), 0.01, 0.002);
    let speed =
        Domain::either_way((f64::from(fighter.run_um_per_tick) * hz / 1e6).ceil(), 0.01, 0.0);
    let moves = Domain::names(fighter.moves.iter().map(|it| &*it.name), true);
    let longest = |ticks: fn(&sparring_combat::Move) -> u32| {
        Domain::time(f64::from(fighter.moves.iter().map(ticks).max().unwrap_or(0)) / hz)
    };

    add("x", Trait::X, place.clone(), 0.0);
    add("y", Trait::Y, place, 0.0);
    // The rules round a direction to 0.35°.
    add("facing", Trait::Facing, Domain::either_way(180.0, 0.5, 0.3), 0.0);
    add("velocity_x", Trait::VelocityX, speed.clone(), 0.0);
    add("velocity_y", Trait::VelocityY, speed, 0.0);
    add("health", Trait::Health, Domain::points(fighter.health_milli), f64::NAN);
    add("stamina", Trait::Stamina, Domain::points(fighter.stamina_milli), f64::NAN);
    add("activity", Trait::Activity, Domain::names(ACTIVITIES.iter().map(|it| it.0), false), 0.0);
    add("move", Trait::Move, moves.clone(), f64::NAN);
    add("move_time", Trait::MoveTime, longest(|it| it.total_ticks()), 0.0);
    add("held_for", Trait::HeldFor, longest(|it| it.hold.map_or(0, |hold| hold.most_ticks)), 0.0);
    add("free_in", Trait::FreeIn, Domain::time(3.0), 0.0);
    add("stamina_wait", Trait::StaminaWait, Domain::time(1.0), 0.0);
    add("poise_lost", Trait::PoiseLost, Domain::points(fighter.poise_milli), 0.0);
    add("stance", Trait::Stance, Domain::points(fighter.stance.map_or(0, |it| it.full_milli)), 0.0);
    add("exposed", Trait::Exposed, Domain::Flag, 0.0);
    add("since_hit", Trait::SinceHit, Domain::SINCE, f64::NAN);
    add("since_control", Trait::SinceControl, Domain::SINCE, f64::NAN);
    add("free_for", Trait::FreeFor, Domain::time(3.0), 0.0);
    add("last_move", Trait::LastMove, moves, f64::NAN);
    add("after_block", Trait::After(Occasions::AFTER_BLOCK), Domain::Flag, 0.0);
    add("after_parry", Trait::After(Occasions::AFTER_PARRY), Domain::Flag, 0.0);
    add("after_perfect_dodge", Trait::After(Occasions::AFTER_PERFECT_DODGE), Domain::Flag, 0.0);
    add("in_hazard", Trait::InHazard, Domain::Flag, 0.0);
    for (id, status) in (0..).map(StatusId).zip(rules.statuses()) {
        add(&format!("has.{}", status.name), Trait::Has(id), Domain::Flag, 0.0);
        if let Some(full_milli) = rules.build_up_full_milli(side, id) {
            add(
                &format!("build_up.{}", status.name),
                Trait::BuildUp(id),
                Domain::points(full_milli),
                0.0,
            );
        }
    }
    for (id, it) in
        fighter.moves_by_id().filter(|(_, it)| it.cooldown_ticks > 0 || it.charges.is_some())
    {
        let domain = Domain::Time {
            most: f64::from(it.cooldown_ticks) / hz,
            can_be_never: it.charges.is_some(),
        };
        add(&format!("ready_in.{}", it.name), Trait::ReadyIn(id), domain, 0.0);
    }
    columns
}

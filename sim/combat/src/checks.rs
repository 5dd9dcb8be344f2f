//! What the data of a duel must meet. Each check gives the requirement that does not hold.

use crate::moves::is_metered;
use crate::{Boost, Delivery, Fighter, Hazard, Move, Span, StatusEffect, StatusId, Strike, limits};

type Checked = Result<(), &'static str>;

fn require(holds: bool, requirement: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(requirement) }
}

fn check_points(amounts: &[i32]) -> Checked {
    let fit = amounts.iter().all(|amount| (0..=limits::POINTS_MILLI).contains(amount));
    require(fit, "health, stamina, poise and damage must be from 0 to 1,000,000")
}

fn check_lengths(lengths: &[i32]) -> Checked {
    let fit = lengths.iter().all(|length| (0..=limits::LENGTH_UM).contains(length));
    require(fit, "lengths must be from 0 to 500 m")
}

fn check_speeds(speeds: &[i32]) -> Checked {
    let fit = speeds.iter().all(|speed| (0..=limits::SPEED_UM_PER_TICK).contains(speed));
    require(fit, "speeds must be from 0 to 5 m a tick")
}

fn check_times(times: &[u32]) -> Checked {
    require(
        times.iter().all(|&ticks| ticks <= limits::SPAN_TICKS),
        "times must be at most 14,400 ticks",
    )
}

fn check_scales(scales: &[u32]) -> Checked {
    require(
        scales.iter().all(|&scale| scale <= limits::SCALE_PERMILLE),
        "multipliers must be at most 10",
    )
}

fn check_status_id(id: Option<StatusId>, status_count: usize) -> Checked {
    require(id.is_none_or(|id| usize::from(id.0) < status_count), "its status effect must exist")
}

pub(crate) fn check_statuses(statuses: &[StatusEffect]) -> Checked {
    require(statuses.len() <= limits::STATUS_EFFECTS, "there can be at most 8 status effects")?;
    statuses.iter().try_for_each(|status| {
        require(
            status.duration_ticks > 0 && status.pulse_ticks > 0,
            "a status effect's times must be at least a tick",
        )?;
        check_times(&[status.duration_ticks, status.pulse_ticks])?;
        check_points(&[status.pulse_damage_milli, status.burst_damage_milli])?;
        check_scales(&[status.burst_health_permille])?;
        if let Some(meter) = status.build_up {
            check_points(&[meter.full_milli, meter.decay_milli_per_tick])?;
            check_times(&[meter.delay_ticks])?;
        }
        check_scales(&[status.speed_permille, status.stamina_regen_permille])?;
        check_scales(&[status.damage_dealt_permille, status.damage_taken_permille])
    })
}

pub(crate) fn check_fighter(fighter: &Fighter) -> Checked {
    require(fighter.moves.len() <= limits::MOVES, "a fighter can have at most 255 moves")?;
    require(
        fighter.moves.iter().filter(|definition| is_metered(definition)).count()
            <= limits::METERED_MOVES,
        "at most 32 of a fighter's moves can have a cooldown or charges",
    )?;
    require(
        fighter.health_milli > 0 && fighter.stamina_milli > 0,
        "health and stamina must be above 0",
    )?;
    require(fighter.radius_um >= 10_000, "a fighter's radius must be at least 1 cm")?;
    check_points(&[fighter.health_milli, fighter.stamina_milli, fighter.poise_milli])?;
    check_points(&[fighter.stamina_regen_milli_per_tick])?;
    check_lengths(&[fighter.radius_um])?;
    check_speeds(&[fighter.walk_um_per_tick, fighter.run_um_per_tick])?;
    check_times(&[
        fighter.stamina_delay_ticks,
        fighter.poise_reset_ticks,
        fighter.stagger_reset_ticks,
    ])?;
    check_times(&[fighter.guard_break_ticks, fighter.parried_ticks])?;
    check_scales(&fighter.hitstun_decay_permille)?;
    check_scales(&[fighter.block_damage_permille])?;
    check_scales(&fighter.resistance_permille)?;
    check_times(&[
        fighter.wake_up.get_up_ticks,
        fighter.stagger_immunity_ticks,
        fighter.input_buffer_ticks,
    ])?;
    let Some(stance) = fighter.stance else { return Ok(()) };
    require(
        stance.full_milli > 0 && stance.broken_ticks > 0,
        "a stance must take some damage to break, and stay broken for a tick or more",
    )?;
    check_points(&[stance.full_milli, stance.drain_milli_per_tick])?;
    check_times(&[stance.delay_ticks, stance.broken_ticks])?;
    check_scales(&[stance.blocking_drain_permille, stance.dying_drain_permille])?;
    check_scales(&[stance.blocking_permille, stance.parrying_permille, stance.parried_permille])
}

fn check_boost(boost: Boost) -> Checked {
    check_scales(&[boost.damage_permille, boost.poise_damage_permille])
}

fn check_hold(definition: &Move) -> Checked {
    let Some(hold) = definition.hold else { return Ok(()) };
    check_times(&[hold.least_ticks, hold.most_ticks])?;
    check_boost(hold.charged)?;
    require(hold.least_ticks <= hold.most_ticks, "its shortest hold must not be its longer one")?;
    require(
        (definition.cue_tick..definition.windup_ticks).contains(&hold.tick),
        "its hold must come in its windup, and not before its cue",
    )
}

fn check_hazard(hazard: Hazard) -> Checked {
    check_lengths(&[hazard.radius_um, hazard.distance_um])?;
    check_times(&[hazard.delay_ticks, hazard.live_ticks, hazard.repeat_ticks.unwrap_or(0)])?;
    require(
        hazard.live_ticks > 0 && hazard.repeat_ticks != Some(0),
        "its hazard must last a tick or more, and repeat no sooner than a tick later",
    )
}

/// Whether the spans are not empty, in order, apart, and inside `bounds`.
fn are_ordered(mut spans: impl Iterator<Item = Span>, bounds: Span) -> bool {
    let follow =
        |earliest, span: Span| (earliest <= span.start && !span.is_empty()).then_some(span.end);
    spans.try_fold(bounds.start, follow).is_some_and(|end| end <= bounds.end)
}

pub(crate) fn check_move(definition: &Move, statuses: &[StatusEffect]) -> Checked {
    check_times(&[definition.windup_ticks, definition.active_ticks, definition.recovery_ticks])?;
    let total = definition.total_ticks();
    require((1..=limits::SPAN_TICKS).contains(&total), "it must last from 1 to 14,400 ticks")?;
    require(
        definition.cooldown_ticks <= limits::DUEL_TICKS,
        "its cooldown must be at most 1,000,000 ticks",
    )?;
    require(
        definition.cue_tick <= definition.windup_ticks && definition.cue_tick < total,
        "its cue must come no later than the end of its windup",
    )?;
    check_points(&[definition.stamina_cost_milli, definition.heal_milli])?;
    check_status_id(definition.grants, statuses.len())?;
    check_hold(definition)?;
    check_boost(definition.bonus)?;
    check_times(&[definition.follow_ticks])?;
    require(
        definition.windup_ticks < total
            || (definition.heal_milli == 0 && definition.grants.is_none()),
        "it needs a tick after its windup in which to take effect",
    )?;

    let active = Span {
        start: definition.windup_ticks,
        end: definition.windup_ticks + definition.active_ticks,
    };
    require(
        definition.strikes.len() <= limits::STRIKES_PER_MOVE,
        "it can have at most 16 hit windows",
    )?;
    require(
        are_ordered(definition.strikes.iter().map(|strike| strike.window), active),
        "its hit windows must last a tick or more, in order, without overlap, inside its active time",
    )?;
    require(
        definition.strikes.first().is_none_or(|strike| strike.window.start == active.start),
        "its first hit window must open as its windup ends",
    )?;
    definition.strikes.iter().try_for_each(|strike| check_strike(strike, statuses))?;

    require(
        are_ordered(
            definition.motion.iter().map(|motion| motion.span),
            Span { start: 0, end: total },
        ),
        "its motions must last a tick or more, in order, without overlap, inside the move",
    )?;
    definition.motion.iter().try_for_each(|motion| check_speeds(&[motion.speed_um_per_tick]))?;
    require(
        definition.markers.len() <= limits::MARKERS_PER_MOVE,
        "it can have at most 16 markers",
    )?;
    require(
        definition.markers.iter().all(|marker| marker.tick < total),
        "its markers must lie inside it",
    )?;
    require(
        [definition.invulnerable, definition.parry, definition.armour]
            .iter()
            .all(|span| span.end <= total),
        "its invulnerable, parry and armour windows must lie inside it",
    )?;
    require(
        definition
            .cancels
            .iter()
            .all(|cancel| are_ordered([cancel.span].into_iter(), Span { start: 1, end: total })),
        "its cancel windows must last a tick or more, inside it and after its first tick",
    )
}

fn check_strike(strike: &Strike, statuses: &[StatusEffect]) -> Checked {
    check_points(&[strike.damage_milli, strike.poise_damage_milli, strike.stamina_damage_milli])?;
    check_points(&[strike.stance_damage_milli])?;
    check_times(&[strike.hitstun_ticks, strike.blockstun_ticks, strike.hit_stop_ticks])?;
    check_lengths(&[strike.pushback_um])?;
    check_status_id(strike.inflicts, statuses.len())?;
    for &(id, amount_milli) in &strike.build_ups {
        check_points(&[amount_milli])?;
        let meter = statuses.get(usize::from(id.0)).and_then(|status| status.build_up);
        require(meter.is_some(), "a status effect that it builds up must have a meter")?;
    }
    match strike.delivery {
        Delivery::Hazard(hazard) => check_hazard(hazard),
        Delivery::Melee { reach_um, .. } => check_lengths(&[reach_um]),
        Delivery::Projectile { speed_um_per_tick, radius_um, flight_ticks } => {
            check_speeds(&[speed_um_per_tick])?;
            check_lengths(&[radius_um])?;
            check_times(&[flight_ticks])?;
            require(
                speed_um_per_tick > 0
                    && flight_ticks > 0
                    && strike.range_um() <= limits::LENGTH_UM.into(),
                "its projectile must move, fly for a tick or more, and go at most 500 m",
            )
        }
    }
}

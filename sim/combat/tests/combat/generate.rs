//! Random duels: of everyday size, or with every number at an end of its limits.

use proptest::prelude::*;
use proptest::sample::select;
use sparring_combat::{
    Angle, Boost, BuildUp, Command, Delivery, Fighter, Hazard, Hold, Marker, Move, MoveId,
    Occasions, Role, Rules, Span, Stance, State, StatusEffect, StatusId, Strike, Tags, Threat,
    Vector, WakeUp, limits,
};

use super::kit::*;

const MOVES: u8 = 4;
const STATUSES: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Everyday,
    Extreme,
}

impl Scale {
    fn amount(self, usual: i32, limit: i32) -> BoxedStrategy<i32> {
        match self {
            Self::Everyday => prop_oneof![1 => Just(0), 5 => 0..=usual].boxed(),
            Self::Extreme => select(vec![0, 1, usual, limit - 1, limit]).boxed(),
        }
    }

    fn points(self, usual_milli: i32) -> BoxedStrategy<i32> {
        self.amount(usual_milli, limits::POINTS_MILLI)
    }

    fn length(self, usual_um: i32) -> BoxedStrategy<i32> {
        self.amount(usual_um, limits::LENGTH_UM)
    }

    fn speed(self, usual_um_per_tick: i32) -> BoxedStrategy<i32> {
        self.amount(usual_um_per_tick, limits::SPEED_UM_PER_TICK)
    }

    fn ticks(self) -> impl Strategy<Value = u32> + use<> {
        self.amount(40, limits::SPAN_TICKS as i32).prop_map(|ticks| ticks as u32)
    }

    fn permille(self) -> impl Strategy<Value = u32> + use<> {
        self.amount(1500, limits::SCALE_PERMILLE as i32).prop_map(|scale| scale as u32)
    }

    /// For what most fights leave off.
    fn some_ticks(self) -> impl Strategy<Value = u32> + use<> {
        prop_oneof![
            Just(0),
            self.ticks().prop_map(move |it| if self == Self::Everyday { it / 3 } else { it })
        ]
    }

    fn boost(self) -> impl Strategy<Value = Boost> + use<> {
        (self.permille(), self.permille()).prop_map(|(damage_permille, poise_damage_permille)| {
            make!(Boost { damage_permille, poise_damage_permille })
        })
    }

    fn turn(self) -> impl Strategy<Value = Angle> + use<> {
        self.amount(3000, u16::MAX.into()).prop_map(|units| Angle(units as u16))
    }
}

fn direction() -> impl Strategy<Value = Angle> {
    prop_oneof![(0..8_u16).prop_map(Angle::eighths), any::<u16>().prop_map(Angle)]
}

fn status_id() -> impl Strategy<Value = Option<StatusId>> {
    prop::option::weighted(0.3, (0..STATUSES).prop_map(StatusId))
}

fn tags() -> impl Strategy<Value = Tags> {
    select(vec![0, 0, 0, 1, 2, 3]).prop_map(Tags)
}

fn occasions() -> impl Strategy<Value = Occasions> {
    use Occasions as O;
    let all = vec![
        O::FROM_BEHIND,
        O::AFTER_BLOCK,
        O::AFTER_PARRY,
        O::AFTER_PERFECT_DODGE,
        O::STANCE_BROKEN,
    ];
    let some = prop::sample::subsequence(all, 1..4)
        .prop_map(|some| some.into_iter().fold(O::NONE, |all, one| all | one));
    prop_oneof![4 => Just(O::NONE), 1 => some]
}

fn move_ids(chance: f64) -> impl Strategy<Value = Vec<MoveId>> {
    prop::option::weighted(chance, prop::collection::vec((0..MOVES).prop_map(MoveId), 1..4))
        .prop_map(Option::unwrap_or_default)
}

/// Some ticks from `first` up to `end`, or none.
fn cut((from, length): (u32, u32), first: u32, end: u32) -> Span {
    let start = (first + from).min(end);
    span(start, (start + length).min(end))
}

prop_compose! {
    fn delivery(scale: Scale)(
        is_melee in prop::bool::weighted(0.7), size_um in scale.length(4 * METRE),
        half_arc in 0..=32_768_u16, speed in scale.speed(400_000), ticks in scale.ticks(),
    ) -> Delivery {
        let speed_um_per_tick = speed.max(1);
        let radius_um = if scale == Scale::Everyday { size_um / 8 } else { size_um };
        let radius_um = radius_um.min(limits::LENGTH_UM - speed_um_per_tick);
        let most_ticks = (limits::LENGTH_UM - radius_um) / speed_um_per_tick;
        let flight_ticks = ticks.clamp(1, most_ticks as u32);
        if is_melee {
            Delivery::Melee { reach_um: size_um, half_arc: Angle(half_arc) }
        } else {
            Delivery::Projectile { speed_um_per_tick, radius_um, flight_ticks }
        }
    }
}

prop_compose! {
    fn hazard(scale: Scale)(
        (radius_um, distance_um, is_aimed) in (scale.length(2 * METRE), scale.length(4 * METRE), any::<bool>()),
        (delay_ticks, live, repeat) in (scale.ticks(), scale.ticks(), prop::option::of(scale.ticks())),
    ) -> Delivery {
        let (live_ticks, repeat_ticks) = (live.max(1), repeat.map(|ticks| ticks.max(1)));
        Delivery::Hazard(make!(Hazard { radius_um, distance_um, is_aimed, delay_ticks, live_ticks, repeat_ticks }))
    }
}

prop_compose! {
    fn strike(scale: Scale)(
        (stance_damage_milli, tags, hit_stop_ticks) in (scale.points(40_000), tags(), scale.some_ticks()),
        homing_per_tick in prop_oneof![Just(Angle::ZERO), scale.turn()],
        build_ups in prop::collection::vec(((0..STATUSES).prop_map(StatusId), scale.points(50_000)), 0..2),
        delivery in prop_oneof![5 => delivery(scale), 1 => hazard(scale)], (damage_milli, poise_damage_milli, stamina_damage_milli)
            in (scale.points(9_000), scale.points(30_000), scale.points(60_000)),
        (hitstun_ticks, blockstun_ticks) in (scale.ticks(), scale.ticks()),
        pushback_um in scale.length(METRE), inflicts in status_id(),
        threat in select(vec![Threat::Blockable, Threat::Blockable, Threat::GuardBreak, Threat::Unblockable, Threat::Grab]),
        (unparryable, knockdown) in (prop::bool::weighted(0.2), prop::bool::weighted(0.2)),
    ) -> Strike {
        make!(Strike {
            delivery, damage_milli, poise_damage_milli, stamina_damage_milli, hitstun_ticks,
            blockstun_ticks, pushback_um, inflicts, threat, unparryable, knockdown,
            stance_damage_milli, tags, hit_stop_ticks, homing_per_tick, build_ups,
        })
    }
}

prop_compose! {
    fn any_move(scale: Scale)(
        (windup_ticks, recovery_ticks, window_ticks) in (0..15_u32, 1..15_u32, 1..4_u32),
        mut strikes in prop::collection::vec(strike(scale), 0..4),
        role in select(vec![Role::Attack, Role::Attack, Role::Attack, Role::Dodge, Role::Riposte]),
        cuts in prop::array::uniform6((0..20_u32, 0..12_u32)),
        (speed, heading) in (scale.speed(150_000), direction()),
        (tracking_ticks, tracking_per_tick) in (scale.ticks(), scale.turn()),
        (stamina_cost_milli, heal_milli) in (scale.points(30_000), scale.points(3_000)),
        (cooldown_ticks, charges) in (scale.ticks(), prop::option::weighted(0.1, 0..4_u8)),
        grants in status_id(),
    ) -> Move {
        let mut tick = windup_ticks;
        for strike in &mut strikes {
            strike.window = span(tick, tick + window_ticks);
            tick += window_ticks;
        }
        let total = tick + recovery_ticks;
        let [invulnerable, parry, armour, travel, ..] = cuts.map(|part| cut(part, 0, total));
        let opening = Some(cut(cuts[4], 1, total)).filter(|span| !span.is_empty());
        let travel = Some(travel).filter(|span| !span.is_empty());
        make!(Move {
            role, windup_ticks, recovery_ticks, strikes, invulnerable, parry, armour, tracking_ticks,
            tracking_per_tick, stamina_cost_milli, heal_milli, cooldown_ticks, charges, grants,
            active_ticks: tick - windup_ticks,
            cue_tick: cuts[5].1.min(windup_ticks),
            markers: vec![make!(Marker { tick: cuts[5].0 % total })],
            motion: Vec::from_iter(travel.map(|span| motion(span, speed, heading))),
            cancels: Vec::from_iter(opening.map(|span| cancel(span, &[0, 1]))),
        })
    }
}

prop_compose! {
    fn move_with_mechanics(scale: Scale)(
        mut made in any_move(scale),
        hold in prop::option::weighted(0.3, (0..15_u32, scale.some_ticks(), scale.ticks(), scale.boost())),
        (only, follows, follow_ticks) in (occasions(), move_ids(0.15), scale.ticks()),
        (bonus_when, bonus) in (occasions(), scale.boost()),
        (clears, caught_by, perfect_ticks, tracking_from_tick) in (tags(), tags(), 0..6_u32, scale.some_ticks()),
    ) -> Move {
        let shown_ticks = made.windup_ticks - made.cue_tick;
        made.hold = hold.filter(|_| shown_ticks > 0).map(|(place, one, other, charged)| make!(Hold {
            tick: made.cue_tick + place % shown_ticks, least_ticks: one.min(other), most_ticks: one.max(other), charged,
        }));
        made.perfect = span(made.invulnerable.start, made.invulnerable.start + perfect_ticks);
        (made.only, made.follows, made.follow_ticks) = (only, follows, follow_ticks);
        (made.bonus_when, made.bonus, made.clears, made.caught_by) = (bonus_when, bonus, clears, caught_by);
        made.tracking_from_tick = tracking_from_tick;
        made
    }
}

prop_compose! {
    fn stance(scale: Scale)(
        (full, drain_milli_per_tick, delay_ticks, broken) in (scale.points(90_000), scale.points(900), scale.ticks(), scale.ticks()),
        [blocking_drain_permille, dying_drain_permille, blocking_permille, parrying_permille, parried_permille]
            in prop::array::uniform5(scale.permille()),
    ) -> Stance {
        make!(Stance {
            drain_milli_per_tick, delay_ticks, blocking_drain_permille, dying_drain_permille, blocking_permille,
            parrying_permille, parried_permille, full_milli: full.max(1), broken_ticks: broken.max(1),
        })
    }
}

prop_compose! {
    fn fighter_with_mechanics(scale: Scale)(
        mut made in any_fighter(scale),
        (stance, resistance_permille) in (prop::option::of(stance(scale)), prop::collection::vec(scale.permille(), 0..3)),
        (get_up_ticks, is_safe_down, is_safe_getting_up, moves) in (scale.ticks(), any::<bool>(), any::<bool>(), move_ids(0.7)),
        (stun_restarts, immunity, buffer) in (any::<bool>(), scale.some_ticks(), scale.some_ticks()),
    ) -> Fighter {
        made.wake_up = make!(WakeUp { get_up_ticks, is_safe_down, is_safe_getting_up, moves });
        (made.stance, made.resistance_permille, made.stun_restarts) = (stance, resistance_permille, stun_restarts);
        (made.stagger_immunity_ticks, made.input_buffer_ticks) = (immunity, buffer);
        made
    }
}

prop_compose! {
    fn any_fighter(scale: Scale)(
        moves in prop::collection::vec(move_with_mechanics(scale), usize::from(MOVES)),
        radius_um in scale.amount(600_000, limits::LENGTH_UM / 4),
        (health, stamina, poise_milli) in (scale.points(400_000), scale.points(200_000), scale.points(40_000)),
        stamina_regen_milli_per_tick in scale.points(2_000),
        (stamina_delay_ticks, poise_reset_ticks, stagger_reset_ticks, guard_break_ticks, parried_ticks)
            in (scale.ticks(), scale.ticks(), scale.ticks(), scale.ticks(), scale.ticks()),
        hitstun_decay_permille in prop::collection::vec(scale.permille(), 0..4),
        (walk_um_per_tick, run_um_per_tick) in (scale.speed(50_000), scale.speed(100_000)),
        (turn_per_tick, block_damage_permille) in (scale.turn(), scale.permille()),
    ) -> Fighter {
        make!(Fighter {
            moves, poise_milli, stamina_regen_milli_per_tick, stamina_delay_ticks, poise_reset_ticks,
            stagger_reset_ticks, guard_break_ticks, parried_ticks, hitstun_decay_permille,
            walk_um_per_tick, run_um_per_tick, turn_per_tick, block_damage_permille,
            radius_um: radius_um.max(if scale == Scale::Everyday { 300_000 } else { 10_000 }),
            health_milli: health.max(1),
            stamina_milli: stamina.max(1),
        })
    }
}

prop_compose! {
    fn status(scale: Scale)(
        (duration, pulse, pulse_damage_milli) in (scale.ticks(), scale.ticks(), scale.points(1_000)),
        (speed_permille, damage_dealt_permille, damage_taken_permille, stamina_regen_permille)
            in (scale.permille(), scale.permille(), scale.permille(), scale.permille()),
        (full_milli, decay_milli_per_tick, delay_ticks) in (scale.points(80_000), scale.points(900), scale.ticks()),
        (burst_damage_milli, burst_health_permille) in (scale.points(2_000), scale.amount(20, 10_000)),
    ) -> StatusEffect {
        make!(StatusEffect {
            build_up: Some(make!(BuildUp { full_milli, decay_milli_per_tick, delay_ticks })),
            burst_damage_milli, burst_health_permille: burst_health_permille as u32,
            pulse_damage_milli, speed_permille, damage_dealt_permille, damage_taken_permille,
            stamina_regen_permille, duration_ticks: duration.max(1), pulse_ticks: pulse.max(1),
        })
    }
}

fn command() -> impl Strategy<Value = Command> {
    prop_oneof![
        1 => select(vec![Command::Stand, Command::Block, Command::Block, Command::Release]),
        1 => (0..MOVES, 0..50_u16).prop_map(|(id, ticks)| Command::Hold(MoveId(id), ticks)),
        1 => direction().prop_map(Command::Walk),
        1 => direction().prop_map(Command::Run),
        3 => (0..MOVES, direction()).prop_map(|(id, way)| Command::Start(MoveId(id), way)),
    ]
}

#[derive(Clone, Debug)]
pub struct Duel {
    arena_radius_um: i32,
    fighters: [Fighter; 2],
    statuses: Vec<StatusEffect>,
    positions: [Vector; 2],
    /// Commands, and the ticks for which they hold.
    pub orders: Vec<([Command; 2], u32)>,
}

impl Duel {
    pub fn begin(&self) -> (Rules, State) {
        let rules =
            Rules::new(self.arena_radius_um, self.fighters.clone(), self.statuses.clone()).unwrap();
        let state = State::new(&rules, self.positions);
        (rules, state)
    }

    /// Each tick's commands.
    pub fn commands(&self) -> impl Iterator<Item = [Command; 2]> {
        self.orders.iter().flat_map(|&(commands, ticks)| {
            (0..ticks)
                .map(move |tick| if tick == 0 { commands } else { commands.map(Command::held) })
        })
    }

    /// Hit-stop turns off some shortcuts, which need testing too.
    pub fn without_hit_stop(mut self) -> Self {
        let moves = self.fighters.iter_mut().flat_map(|it| &mut it.moves);
        moves.flat_map(|it| &mut it.strikes).for_each(|strike| strike.hit_stop_ticks = 0);
        self
    }

    pub fn with_sides_swapped(mut self) -> Self {
        self.fighters.reverse();
        self.positions.reverse();
        self.orders.iter_mut().for_each(|(commands, _)| commands.reverse());
        self
    }
}

prop_compose! {
    pub fn duel(scale: Scale)(
        fighters in [fighter_with_mechanics(scale), fighter_with_mechanics(scale)],
        statuses in prop::collection::vec(status(scale), usize::from(STATUSES)),
        arena_um in scale.length(6 * METRE), axis in direction(), apart_um in scale.length(3 * METRE),
        orders in prop::collection::vec(([command(), command()], prop_oneof![1..8_u32, 1..60_u32]), 40),
    ) -> Duel {
        let arena_radius_um = arena_um.max(2 * (fighters[0].radius_um + fighters[1].radius_um));
        // Two fighters on one spot would have to be told apart by their sides.
        let place = Vector::along(axis, apart_um.max(1_000));
        Duel { arena_radius_um, fighters, statuses, positions: [place, -place], orders }
    }
}

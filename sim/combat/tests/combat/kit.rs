//! Plain moves and fighters for tests to vary. The AI's tests use them too.

use sparring_combat::{
    Angle, Cancel, Command, Delivery, Fighter, Move, MoveId, Role, RootMotion, Span, Strike,
};

/// A struct literal with defaults for the other fields, which `#[non_exhaustive]` forbids.
macro_rules! make {
    ($kind:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut made = $kind::default();
        $(made.$field = make!(@value $field $($value)?);)*
        made
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}

pub const METRE: i32 = 1_000_000;

pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

pub fn span(start: u32, end: u32) -> Span {
    Span { start, end }
}

pub fn start(id: u8) -> Command {
    Command::Start(MoveId(id), Angle::ZERO)
}

pub fn fighter(moves: impl Into<Vec<Move>>) -> Fighter {
    make!(Fighter { moves: moves.into() })
}

/// One swing of 2 m and 45° either way: 10 damage, hitstun 14, blockstun 9.
pub fn attack(windup_ticks: u32, active_ticks: u32, recovery_ticks: u32) -> Move {
    let strike = make!(Strike {
        window: span(windup_ticks, windup_ticks + active_ticks),
        delivery: Delivery::Melee { reach_um: 2 * METRE, half_arc: Angle::eighths(1) },
        damage_milli: 10_000,
        poise_damage_milli: 10_000,
        stamina_damage_milli: 20_000,
        hitstun_ticks: 14,
        blockstun_ticks: 9,
    });
    make!(Move {
        role: Role::Attack,
        windup_ticks,
        active_ticks,
        recovery_ticks,
        strikes: vec![strike]
    })
}

/// The frame convention's example: startup 4, active 3, recovery 7.
pub fn jab() -> Move {
    attack(3, 3, 7)
}

pub fn jab_with(change: impl FnOnce(&mut Strike)) -> Move {
    with(jab(), |jab| change(&mut jab.strikes[0]))
}

/// A jab that launches a projectile of radius 10 cm.
pub fn shot(speed_um_per_tick: i32, flight_ticks: u32) -> Move {
    jab_with(|strike| {
        strike.delivery =
            Delivery::Projectile { speed_um_per_tick, radius_um: 100_000, flight_ticks }
    })
}

/// Invulnerable for its first 26 ticks of 42, on the spot.
pub fn roll() -> Move {
    make!(Move {
        role: Role::Dodge,
        active_ticks: 26,
        recovery_ticks: 16,
        invulnerable: span(0, 26),
        stamina_cost_milli: 12_000,
    })
}

/// Live on its ticks 2 to 7 of 20.
pub fn parry() -> Move {
    make!(Move {
        role: Role::Parry,
        windup_ticks: 2,
        active_ticks: 6,
        recovery_ticks: 12,
        parry: span(2, 8)
    })
}

/// Restores 15 on its tick 10 of 20.
pub fn flask() -> Move {
    make!(Move { role: Role::Heal, windup_ticks: 10, recovery_ticks: 10, heal_milli: 15_000 })
}

pub fn motion(span: Span, speed_um_per_tick: i32, direction: Angle) -> RootMotion {
    make!(RootMotion { span, speed_um_per_tick, direction })
}

pub fn cancel(span: Span, into: &[u8]) -> Cancel {
    make!(Cancel { span, into: into.iter().copied().map(MoveId).collect() })
}

//! Between a game's units and the rules' integers. A number that came from the rules goes back unchanged.

use sparring_bout::combat::{Angle, MoveId, Vector};

const UM_PER_METRE: f64 = 1e6;
const ANGLES_PER_DEGREE: f64 = 65_536.0 / 360.0;

fn finite(name: &str, number: f64) -> Result<f64, String> {
    if number.is_finite() {
        Ok(number)
    } else {
        Err(format!("`{name}` is {number}. Give a finite number"))
    }
}

/// Far beyond any limit of the rules, and still safe to square and add.
fn micrometres(name: &str, metres: f64) -> Result<i32, String> {
    Ok((finite(name, metres)? * UM_PER_METRE).round().clamp(-2e9, 2e9) as i32)
}

pub(crate) fn vector(names: [&str; 2], [x, y]: [f64; 2]) -> Result<Vector, String> {
    Ok(Vector { x: micrometres(names[0], x)?, y: micrometres(names[1], y)? })
}

pub(crate) fn metres(um: i32) -> f64 {
    f64::from(um) / UM_PER_METRE
}

pub(crate) fn angle(name: &str, degrees: f64) -> Result<Angle, String> {
    Ok(Angle((finite(name, degrees)? % 360.0 * ANGLES_PER_DEGREE).round() as i32 as u16))
}

/// From −180 up to 180.
pub(crate) fn degrees(angle: Angle) -> f64 {
    f64::from(angle.signed()) / ANGLES_PER_DEGREE
}

/// The least amount stays more than none, or a fighter with a sliver of health would have none.
pub(crate) fn milli(name: &str, points: f64) -> Result<i32, String> {
    let milli = (finite(name, points)? * 1e3).round() as i32;
    Ok(if points > 0.0 { milli.max(1) } else { milli })
}

pub(crate) fn points(milli: i32) -> f64 {
    f64::from(milli) / 1e3
}

pub(crate) fn small(name: &str, number: u32) -> Result<u8, String> {
    u8::try_from(number).map_err(|_| {
        format!("`{name}` is {number}, which the scenario lacks. They are numbered from 0")
    })
}

pub(crate) fn move_id(number: u32) -> Result<MoveId, String> {
    small("move", number).map(MoveId)
}

/// The ticks in a second.
#[derive(Clone, Copy)]
pub(crate) struct Rate(pub u32);

impl Rate {
    pub fn ticks(self, name: &str, seconds: f64) -> Result<u32, String> {
        match (finite(name, seconds)? * f64::from(self.0)).round() {
            ticks if ticks < 0.0 => Err(format!("`{name}` is {seconds}. Give 0 or more")),
            ticks => Ok(ticks as u32),
        }
    }

    /// For a time whose zero has a meaning of its own.
    pub fn some_ticks(self, name: &str, seconds: f64) -> Result<u32, String> {
        Ok(self.ticks(name, seconds)?.max((seconds > 0.0).into()))
    }

    pub fn seconds(self, ticks: u32) -> f64 {
        f64::from(ticks) / f64::from(self.0)
    }

    pub fn speed(self, um_per_tick: i32) -> f64 {
        metres(um_per_tick) * f64::from(self.0)
    }
}

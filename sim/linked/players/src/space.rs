//! Places in metres, as a player judges them.

use std::ops::{Add, Mul, Sub};

use sparring_combat::{Angle, Vector};

const DEGREES_PER_UNIT: f64 = 360.0 / 65_536.0;
pub(crate) const RADIANS_PER_DEGREE: f64 = std::f64::consts::PI / 180.0;

/// A place in the arena, or the way from one to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    #[inline]
    pub fn of(vector_um: Vector) -> Self {
        Self { x: metres(vector_um.x), y: metres(vector_um.y) }
    }

    #[inline]
    pub fn along(direction: Angle, length: f64) -> Self {
        Self::of(Vector::along(direction, 1_000_000)) * length
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub fn direction(self) -> Angle {
        // Tenths of a millimetre are fine enough, and fit at any distance.
        Vector { x: (self.x * 1e4) as i32, y: (self.y * 1e4) as i32 }.direction()
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// Where a fighter stands, and which way it faces.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    pub place: Point,
    pub facing: Angle,
}

impl Pose {
    /// Where a place lies from the facing: zero ahead, positive to the left.
    #[inline]
    pub fn angle_to(self, place: Point) -> Angle {
        (place - self.place).direction() - self.facing
    }
}

#[inline]
pub(crate) fn metres(length_um: i32) -> f64 {
    f64::from(length_um) * 1e-6
}

/// How far an angle is from straight ahead, from 0 to 180.
#[inline]
pub(crate) fn degrees_off(angle: Angle) -> f64 {
    f64::from(angle.magnitude()) * DEGREES_PER_UNIT
}

#[inline]
pub(crate) fn angle_of(degrees: f64) -> Angle {
    Angle((degrees * (1.0 / DEGREES_PER_UNIT)) as i32 as u16)
}

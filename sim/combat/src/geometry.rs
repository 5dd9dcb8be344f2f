//! Integer vectors and angles. Turning any input half a circle turns the result half a circle,
//! exactly, so that neither side of the arena is the better one.

use core::hint::cold_path;
use core::ops::{Add, Neg, Sub};

use crate::arithmetic::{square_root, square_root_near};

/// A direction, in 65,536ths of a circle, anticlockwise from the x axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Angle(pub u16);

impl Angle {
    /// Along the x axis, or straight ahead.
    pub const ZERO: Self = Self(0);
    /// 90°, to the left.
    pub const QUARTER: Self = Self(1 << 14);
    /// 180°.
    pub const HALF: Self = Self(1 << 15);

    /// `count` steps of 45°.
    pub const fn eighths(count: u16) -> Self {
        Self(count.wrapping_mul(1 << 13))
    }

    /// The same direction between −180° and 180°.
    #[inline]
    pub const fn signed(self) -> i16 {
        self.0 as i16
    }

    /// How far this is from straight ahead, either way.
    #[inline]
    pub const fn magnitude(self) -> u16 {
        self.signed().unsigned_abs()
    }

    #[inline]
    #[doc(hidden)]
    pub fn turned_toward(self, target: Self, at_most: u16) -> Self {
        let limit = i32::from(at_most);
        self + Self(i32::from((target - self).signed()).clamp(-limit, limit) as u16)
    }
}

impl Add for Angle {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

/// A position from the arena's centre, or a displacement, in micrometres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Vector {
    /// East.
    pub x: i32,
    /// North.
    pub y: i32,
}

impl Vector {
    /// The arena's centre, or no displacement.
    pub const ZERO: Self = Self { x: 0, y: 0 };

    /// The vector of this direction and length. Directions are rounded to 0.35°.
    #[inline]
    pub fn along(direction: Angle, length_um: i32) -> Self {
        let step = (usize::from(direction.0) + 32) >> 6;
        let part = |step: usize| {
            (i64::from(SINE[step % SINE_STEPS]) * i64::from(length_um) / SINE_ONE) as i32
        };
        Self { x: part(step + SINE_STEPS / 4), y: part(step) }
    }

    /// The direction of this vector, within 0.06°. Zero has the direction [`Angle::ZERO`].
    #[inline(always)]
    pub fn direction(self) -> Angle {
        let (x, y) = (self.x.unsigned_abs(), self.y.unsigned_abs());
        let (rise, run) = (x.min(y), x.max(y).max(1));
        let step = match rise.checked_mul(SLOPE_STEPS as u32) {
            Some(rise) => (rise / run) as usize,
            None => {
                cold_path();
                (u64::from(rise) * SLOPE_STEPS as u64 / u64::from(run)) as usize
            }
        };
        let slope = ARCTANGENT[step];
        let in_quadrant = if y > x { Angle::QUARTER.0 - slope } else { slope };
        let in_half = if self.x < 0 { Angle::HALF.0 - in_quadrant } else { in_quadrant };
        Angle(if self.y < 0 { in_half.wrapping_neg() } else { in_half })
    }

    /// The length, rounded down.
    #[inline]
    pub fn length_um(self) -> i32 {
        square_root(self.length_squared() as u64) as i32
    }

    /// The same for a vector that is not zero, and whose length is within a factor of three of this.
    #[inline(always)]
    pub(crate) fn length_near_um(self, guess_um: i32) -> i32 {
        square_root_near(self.length_squared() as u64, guess_um as u32) as i32
    }

    /// No less than [`length_um`](Self::length_um): its longer part, and half of the other.
    #[inline(always)]
    pub(crate) fn most_length_um(self) -> i64 {
        let (x, y) = (i64::from(self.x).abs(), i64::from(self.y).abs());
        x.max(y) + x.min(y) / 2
    }

    /// The square of the length, in µm².
    #[inline]
    pub fn length_squared(self) -> i64 {
        self.dot(self)
    }

    /// Whether the length is at most `limit_um`.
    #[inline]
    pub fn is_within(self, limit_um: i32) -> bool {
        self.length_squared() <= i64::from(limit_um).pow(2)
    }

    /// Both parts as one word, which is zero only for [`ZERO`](Self::ZERO).
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        u64::from(self.x as u32) | u64::from(self.y as u32) << 32
    }

    /// The dot product, in µm².
    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    #[inline]
    pub(crate) fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    /// This times `numerator / denominator`, rounded toward zero.
    #[inline]
    pub fn scaled(self, numerator: i32, denominator: i32) -> Self {
        let part =
            |value: i32| (i64::from(value) * i64::from(numerator) / i64::from(denominator)) as i32;
        Self { x: part(self.x), y: part(self.y) }
    }
}

impl Add for Vector {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Neg for Vector {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

// Both tables are 2 KB, which leaves the first-level cache to a policy's weights.
const SINE_STEPS: usize = 1024;
const SINE_ONE: i64 = 1 << 14;
const SLOPE_STEPS: usize = 1024;
static SINE: [i16; SINE_STEPS] = sine_table();
static ARCTANGENT: [u16; SLOPE_STEPS + 1] = arctangent_table();

/// The fixed-point unit in which the tables are worked out.
const UNIT: i128 = 1 << 40;
const PI: i128 = 3_454_217_652_358;

/// Taylor's series over the first quadrant, mirrored into the other three.
const fn sine_table() -> [i16; SINE_STEPS] {
    let mut table = [0; SINE_STEPS];
    let half = SINE_STEPS / 2;
    let mut step = 0;
    while step <= half / 2 {
        let radians = PI * step as i128 / half as i128;
        let (mut term, mut sum, mut power) = (radians, 0, 1);
        while term != 0 {
            sum += term;
            term = -term * radians / UNIT * radians / UNIT / ((power + 1) * (power + 2));
            power += 2;
        }
        let value = ((sum * SINE_ONE as i128 + UNIT / 2) / UNIT) as i16;
        table[step] = value;
        table[half - step] = value;
        table[half + step] = -value;
        table[(SINE_STEPS - step) % SINE_STEPS] = -value;
        step += 1;
    }
    table
}

/// Euler's series, which converges quickly for every slope up to 1.
const fn arctangent_table() -> [u16; SLOPE_STEPS + 1] {
    let mut table = [0; SLOPE_STEPS + 1];
    let run = SLOPE_STEPS as i128;
    let mut rise = 0;
    while rise <= run {
        let hypotenuse_squared = run * run + rise * rise;
        let (mut term, mut sum, mut index) = (UNIT * rise * run / hypotenuse_squared, 0, 2);
        while term != 0 {
            sum += term;
            term = term * index * rise * rise / ((index + 1) * hypotenuse_squared);
            index += 2;
        }
        table[rise as usize] = ((sum * Angle::HALF.0 as i128 + PI / 2) / PI) as u16;
        rise += 1;
    }
    table
}

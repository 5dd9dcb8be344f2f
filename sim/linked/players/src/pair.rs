//! Two numbers that go through the same sums, which a CPU then does at once.

use std::ops::{Add, Mul, Sub};

use crate::estimate::Bounded;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair(pub [f64; 2]);

impl Pair {
    #[inline(always)]
    pub fn map(self, each: impl Fn(f64) -> f64) -> Self {
        Self([each(self.0[0]), each(self.0[1])])
    }

    #[inline(always)]
    fn with(self, other: impl Into<Self>, each: impl Fn(f64, f64) -> f64) -> Self {
        let other = other.into();
        Self([each(self.0[0], other.0[0]), each(self.0[1], other.0[1])])
    }

    #[inline(always)]
    pub fn at_least(self, least: f64) -> Self {
        self.with(least, f64::at_least)
    }

    #[inline(always)]
    pub fn at_most(self, most: f64) -> Self {
        self.with(most, f64::at_most)
    }
}

impl From<f64> for Pair {
    #[inline(always)]
    fn from(both: f64) -> Self {
        Self([both; 2])
    }
}

impl<T: Into<Self>> Add<T> for Pair {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: T) -> Self {
        self.with(other, f64::add)
    }
}

impl<T: Into<Self>> Sub<T> for Pair {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: T) -> Self {
        self.with(other, f64::sub)
    }
}

impl<T: Into<Self>> Mul<T> for Pair {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: T) -> Self {
        self.with(other, f64::mul)
    }
}

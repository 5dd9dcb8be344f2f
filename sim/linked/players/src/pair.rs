//! Two numbers that go through the same sums, which a CPU then does at once.

use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair(pub [f64; 2]);

impl Pair {
    #[inline(always)]
    pub fn map(self, each: impl Fn(f64) -> f64) -> Self {
        Self([each(self.0[0]), each(self.0[1])])
    }

    #[inline(always)]
    pub fn at_least(self, least: f64) -> Self {
        self.map(|it| if it > least { it } else { least })
    }

    #[inline(always)]
    pub fn at_most(self, most: f64) -> Self {
        self.map(|it| if it < most { it } else { most })
    }
}

impl From<f64> for Pair {
    #[inline(always)]
    fn from(both: f64) -> Self {
        Self([both; 2])
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Into<Self>> $name<T> for Pair {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let (Self(own), Self(other)) = (self, other.into());
                Self([own[0].$method(other[0]), own[1].$method(other[1])])
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

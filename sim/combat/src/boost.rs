//! What a charge or a bonus adds to a strike, and the occasions that earn it.

use core::ops::BitOr;

/// Multipliers for a strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Boost {
    /// Scales the health that it takes.
    pub damage_permille: u32,
    /// Scales its poise damage and its stance damage.
    pub poise_damage_permille: u32,
}

impl Default for Boost {
    fn default() -> Self {
        Self::NONE
    }
}

impl Boost {
    /// Changes nothing.
    pub const NONE: Self = Self { damage_permille: 1000, poise_damage_permille: 1000 };

    /// This part of the way from none to all of it. With no whole, it is all of it.
    pub(crate) fn share(self, part: u32, whole: u32) -> Self {
        let scale = |permille: u32| {
            let rise = (i64::from(permille) - 1000) * i64::from(part);
            rise.checked_div(whole.into()).map_or(permille, |rise| (1000 + rise) as u32)
        };
        Self {
            damage_permille: scale(self.damage_permille),
            poise_damage_permille: scale(self.poise_damage_permille),
        }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self {
            damage_permille: self.damage_permille * other.damage_permille / 1000,
            poise_damage_permille: self.poise_damage_permille * other.poise_damage_permille / 1000,
        }
    }
}

/// Some of the moments that a move can wait for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Occasions(u8);

impl Occasions {
    /// None of them.
    pub const NONE: Self = Self(0);
    /// The fighter is at its opponent's back.
    pub const FROM_BEHIND: Self = Self(1);
    /// It has just blocked a strike.
    pub const AFTER_BLOCK: Self = Self(2);
    /// It has just parried one.
    pub const AFTER_PARRY: Self = Self(4);
    /// It has just dodged one in its dodge's [`perfect`](Move::perfect) ticks.
    pub const AFTER_PERFECT_DODGE: Self = Self(8);
    /// Its opponent's stance is broken, and no critical has landed yet.
    pub const STANCE_BROKEN: Self = Self(16);

    /// Whether the two have any in common.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// These, with the others put in or taken out.
    #[inline]
    #[must_use]
    pub fn with(self, others: Self, are_in: bool) -> Self {
        Self(if are_in { self.0 | others.0 } else { self.0 & !others.0 })
    }
}

impl BitOr for Occasions {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.with(other, true)
    }
}

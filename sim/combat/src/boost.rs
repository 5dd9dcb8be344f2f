//! What a charge or a bonus adds to a strike.

use crate::{Move, Occasions};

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

    fn times(self, other: Self) -> Self {
        Self {
            damage_permille: self.damage_permille * other.damage_permille / 1000,
            poise_damage_permille: self.poise_damage_permille * other.poise_damage_permille / 1000,
        }
    }
}

/// How one use of a move was made. A shot carries it along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Effort {
    pub held_ticks: u16,
    /// Those that held as it started.
    pub occasions: Occasions,
}

impl Effort {
    /// Whether a strike comes from behind is judged as it lands.
    #[inline]
    pub fn boost(self, definition: &Move, is_from_behind: bool) -> Boost {
        let charge =
            definition.hold.map_or(Boost::NONE, |hold| hold.boost_after(self.held_ticks.into()));
        let occasions = self.occasions.with(Occasions::FROM_BEHIND, is_from_behind);
        if definition.bonus_when.meets(occasions) { charge.times(definition.bonus) } else { charge }
    }
}

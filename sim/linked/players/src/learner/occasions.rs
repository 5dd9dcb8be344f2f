//! Backstabs, counters, criticals and strings: whether their moment has come, as far as the player can tell.

use sparring_combat::{MoveId, Occasions};

use super::situation::Situation;
use crate::estimate::Bounded;
use crate::gear::{Deed, Weapon};
use crate::picture::Doing;
use crate::sight::Reel;
use crate::space::{RADIANS_PER_DEGREE, degrees_off};

/// It goes this far into the enemy's back before it trusts that it is there, or a third of the way if that is less.
const WELL_BEHIND_DEGREES: f64 = 10.0;

impl Situation<'_> {
    /// Whether it has seen a parry or a broken stance open the enemy to a riposte, and has yet to use that.
    #[inline]
    pub(crate) fn sees_an_opening(&self) -> bool {
        match self.picture.doing {
            Doing::Reeling { manner: Reel::Broken, .. } => self.sees_a_broken_stance(),
            Doing::Reeling { by: None, since, .. } => self.picture.dealt_at < since,
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn sees_a_broken_stance(&self) -> bool {
        matches!(self.picture.doing, Doing::Reeling { manner: Reel::Broken, since, .. } if self.picture.critical_at < since)
    }

    /// Whether it expects one of these to hold for this move at that time.
    pub(crate) fn expects_any(&self, wanted: Occasions, id: MoveId, time: f64) -> bool {
        wanted.meets(self.me.own_occasions(id, time))
            || (wanted.meets(Occasions::STANCE_BROKEN) && self.sees_a_broken_stance())
            || (wanted.meets(Occasions::FROM_BEHIND) && self.degrees_to_the_back() <= 0.0)
    }

    /// Whether it expects this move's `only` and `follows` to allow it at that time.
    #[inline(never)]
    pub(crate) fn allows(&self, id: MoveId, only: Occasions, time: f64) -> bool {
        self.me.may_follow(id, time)
            && (only == Occasions::NONE || self.expects_any(only, id, time))
    }

    #[inline]
    pub(super) fn may_start(&self, deed: &Deed, time: f64) -> bool {
        !deed.is_conditional || self.allows(deed.id, deed.only, time)
    }

    /// The metres that it must go round the enemy before it can use this weapon. None if that would not help.
    #[inline(never)]
    pub(super) fn detour_for(&self, weapon: &Weapon, start_at: f64) -> Option<f64> {
        let (id, only) = (weapon.deed.id, weapon.deed.only);
        if self.allows(id, only, start_at) {
            return Some(0.0);
        }
        let radius = self.distance.at_most(weapon.range).at_least(self.character.kit.contact);
        (only.meets(Occasions::FROM_BEHIND) && self.me.may_follow(id, start_at))
            .then(|| self.degrees_to_the_back() * RADIANS_PER_DEGREE * radius)
    }

    fn degrees_to_the_back(&self) -> f64 {
        let back = self.character.kit.enemy_back_degrees;
        let wanted = 180.0 - back + WELL_BEHIND_DEGREES.at_most(back / 3.0);
        wanted - degrees_off(self.enemy.pose.angle_to(self.me.place))
    }
}

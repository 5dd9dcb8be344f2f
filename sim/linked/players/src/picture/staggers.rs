//! What the player makes of its own blows: their damage, and the enemy's staggers.

use super::{Attack, Doing, Picture};
use crate::estimate::Bounded;
use crate::luck::Purpose;
use crate::sight::{Landing, Reel, Sight, Stagger};
use crate::{Character, Memory};

/// How long a person expects a parried enemy to reel, and one whose stance is broken.
pub(crate) const USUAL_PARRY_STAGGER: f64 = 1.0;
pub(crate) const USUAL_BREAK: f64 = 2.0;

impl Picture {
    pub(super) fn see_landing(
        &mut self,
        sight: &Sight,
        landing: Landing,
        character: &Character,
        memory: &mut Memory,
    ) {
        let Landing { by, damage, was_reeling, was_shrugged_off, was_on_the_floor } = landing;
        memory.dealt += damage;
        if damage > 0.0 {
            self.dealt_at = sight.happened_at;
        }
        memory.is_safe_on_the_floor |= was_on_the_floor;
        memory.keeps_its_stun |= was_shrugged_off && was_reeling;
        if was_shrugged_off && !was_reeling {
            memory.steady_for = memory.steady_for.at_least(sight.happened_at - self.recovered_at);
        }
        let weapons = &character.kit.weapons;
        let is_it = |it: &&Attack| weapons[it.weapon].deed.id == by && it.from <= sight.happened_at;
        let Some(attack) = self.attacks.iter().flatten().find(is_it) else { return };
        let (weapon, record) = (&weapons[attack.weapon], &mut memory.deeds[by.index()]);
        let hits = if weapon.damage > 0.0 { damage / weapon.damage / attack.bonus } else { 1.0 };
        record.yields.above += hits;
        if !weapon.is_riposte {
            memory.yields[attack.target as usize].above += hits;
        }
        if !was_reeling && !was_shrugged_off {
            record.staggers.below += hits.at_most(1.0);
            memory.staggers.below += hits.at_most(1.0) * weapon.poise_damage;
        }
        if !matches!(self.doing, Doing::Reeling { manner: Reel::Broken, .. }) {
            memory.breaks.below += hits.at_most(1.0) * weapon.stance_damage;
        }
    }

    pub(super) fn see_stagger(
        &mut self,
        sight: &Sight,
        stagger: Stagger,
        character: &Character,
        memory: &mut Memory,
    ) {
        let Stagger { by, manner, was_parried, luck } = stagger;
        memory.parry_openings.above += f64::from(u8::from(was_parried));
        let weapon = character.kit.weapons.iter().find(|it| Some(it.deed.id) == by);
        let length = match weapon {
            Some(weapon) => {
                let record = &mut memory.deeds[weapon.deed.id.index()];
                let is_fresh = f64::from(u8::from(!matches!(self.doing, Doing::Reeling { .. })));
                record.staggers.above += is_fresh;
                memory.staggers.above += is_fresh;
                record.stagger.or_guess(weapon.hitstun, 0.5)
            }
            None if manner == Reel::Broken => {
                memory.breaks.above += 1.0;
                memory.break_stagger.or_guess(USUAL_BREAK, 0.5)
            }
            None => memory.parry_stagger.or_guess(USUAL_PARRY_STAGGER, 0.5),
        };
        let clock = (1.0 + character.timing_drift * luck.of(Purpose::Clock).normal()).at_least(0.2);
        let since = sight.happened_at;
        self.doing = Doing::Reeling { since, until: since + length * clock, by, manner };
        (self.aftermath, self.episode, self.decisions) = (None, luck, 0);
    }

    pub(super) fn see_recovery(
        &mut self,
        sight: &Sight,
        character: &Character,
        memory: &mut Memory,
    ) {
        let Doing::Reeling { since, by, manner, .. } = self.doing else { return };
        let length = match by.and_then(|id| memory.deeds.get_mut(id.index())) {
            Some(record) => &mut record.stagger,
            None if manner == Reel::Broken => &mut memory.break_stagger,
            None => &mut memory.parry_stagger,
        };
        length.add(sight.happened_at - since);
        self.recovered_at = sight.happened_at;
        self.see_rest(sight, None, character);
    }
}

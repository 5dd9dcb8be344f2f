//! Healing, and status effects that the player can give itself.

use sparring_combat::{Angle, Command};

use super::situation::{Plan, Situation};
use super::{Learner, Prospects, footwork};
use crate::Intent;
use crate::estimate::Bounded;
use crate::gear::Remedy;
use crate::luck::Purpose;
use crate::outlook::Outlook;

/// How long a player with healing sense looks for a safe moment before it takes a chance.
const HEAL_PATIENCE: f64 = 4.0;
/// The chance of being hit that it calls safe.
const SAFE_CHANCE: f64 = 0.2;
/// The share of the reckoned danger that a person expects to meet, until experience says. With all
/// of it, those whose first heals went badly would hardly try again, and so never learn better.
const USUAL_PUNISHMENT: f64 = 0.5;

impl Learner {
    #[inline]
    pub(super) fn look_after_itself(&mut self, it: &mut Situation<'_>) -> Option<Plan> {
        let (kit, traits) = (&it.character.kit, &it.character.traits);
        if !it.me.is_free() {
            return None;
        }
        let is_hurt = it.me.health < traits.heal_below * kit.health;
        if !is_hurt && kit.remedies.iter().all(|remedy| remedy.heal > 0.0) {
            self.healing_by = None;
            return None;
        }
        self.weigh_remedies(it, is_hurt)
    }

    #[inline(never)]
    fn weigh_remedies(&mut self, it: &mut Situation<'_>, is_hurt: bool) -> Option<Plan> {
        let (kit, traits, now) = (&it.character.kit, &it.character.traits, it.me.now);
        let prospects = Prospects::new(it);
        let benefit = |remedy: &Remedy| {
            let heal = if is_hurt { remedy.heal.at_most(kit.health - it.me.health) } else { 0.0 };
            if remedy.heal > 0.0 && !is_hurt {
                return 0.0;
            }
            let boon =
                remedy.deed.boon.filter(|boon| !it.me.has_status(boon.status) || boon.damage > 0.0);
            // The fight goes on meanwhile, so a remedy must make up for its time.
            heal + boon.map_or(0.0, |boon| prospects.worth_of(&boon))
                - prospects.taken_rate * (remedy.deed.again + 1.0)
        };
        let ready = kit.remedies.iter().map(|remedy| (remedy, benefit(remedy)));
        let ready = ready.filter(|(remedy, benefit)| {
            *benefit > 0.0
                && it.me.ready_at(&remedy.deed) <= now + 1e-6
                && it.may_start(&remedy.deed, now)
        });
        let merit = |(remedy, benefit): &(&Remedy, f64)| {
            benefit / (1.0 + remedy.deed.exposure * remedy.deed.exposure)
        };
        let Some((remedy, benefit)) = ready.max_by(|a, b| merit(a).total_cmp(&merit(b))) else {
            self.healing_by = None;
            return None;
        };

        let deed = &remedy.deed;
        let outlook = Outlook::new(now, it.picture, it.character, it.memory);
        let dangers = outlook.dangers(kit, it.distance.into(), now.into(), deed.exposure.into());
        let start = (now.into(), it.me.stamina_at(now).into());
        let [chance_of_a_hit, in_windup] =
            prospects.chances_of_a_hit(it, &dangers, [deed; 2], start);
        let [chance_of_a_hit, in_windup, harm] =
            [chance_of_a_hit, in_windup, dangers.harm].map(|both| both.to_array()[0]);
        let experience =
            it.memory.deeds[deed.id.index()].punishments.or_guess(USUAL_PUNISHMENT, 2.0);
        let chance = if it.is_threatened(it.me.place, now, now + deed.exposure) {
            1.0
        } else {
            (chance_of_a_hit * experience).at_most(1.0)
        };
        let spoiled = (in_windup * experience).at_most(chance);
        let is_worth_it = benefit * (1.0 - spoiled) > chance * harm * prospects.fear;
        let is_heal = remedy.heal > 0.0;
        let is_out_of_patience = is_heal && {
            let is_patient = it.luck().of(Purpose::Patience).is_under(traits.healing_sense);
            now >= *self
                .healing_by
                .get_or_insert(now + if is_patient { HEAL_PATIENCE } else { 0.0 })
        };
        if is_worth_it && (chance <= SAFE_CHANCE || is_out_of_patience) {
            it.memory.deeds[deed.id.index()].punishments.below += chance_of_a_hit;
            (self.resolve, self.healing_by) = (None, None);
            let command = Command::Start(deed.id, Angle::ZERO);
            return Some(Plan::new(command, now + deed.again, Intent::Use(deed.id)));
        }
        // With no safe moment in twice its patience, it fights on and takes one if it comes.
        let keeps_looking =
            self.healing_by.is_some_and(|time| is_heal && now < time + HEAL_PATIENCE);
        keeps_looking.then(|| footwork::back_off(it, true, Intent::MakeRoomToHeal))
    }
}

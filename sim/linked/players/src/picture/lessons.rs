//! What the player learns of the enemy's habits, and from being hit.

use sparring_combat::Contact;

use super::{AFTERMATH, Attack, Picture, TURNED_AWAY_DEGREES};
use crate::estimate::Bounded;
use crate::sight::{Blow, Footing, Sight};
use crate::space::degrees_off;
use crate::{Character, Memory};

/// An attack that is cued within this time of the last move's end follows it with no pause.
const CHAIN_GAP: f64 = 0.12;

impl Picture {
    #[inline]
    pub(super) fn count_idle(
        &mut self,
        until: f64,
        distance: f64,
        character: &Character,
        memory: &mut Memory,
    ) {
        if until > self.idle_until {
            let band = &mut memory.bands[Memory::band_at(&character.kit, distance)];
            let overlap = |it: &Attack| {
                (it.until.at_most(until) - it.from.at_least(self.idle_until)).at_least(0.0)
            };
            let provoking = self
                .attacks
                .iter()
                .flatten()
                .map(overlap)
                .sum::<f64>()
                .at_most(until - self.idle_until);
            band.attacks.below += until - self.idle_until - provoking;
            memory.provoked.below += provoking;
            self.idle_until = until;
        }
    }

    /// Learns how soon the enemy attacks, and how well it turns, from the move that it now begins.
    pub(super) fn learn_habits(
        &mut self,
        sight: &Sight,
        attack: Option<usize>,
        distance: f64,
        character: &Character,
        memory: &mut Memory,
    ) {
        let windup = attack.map(|slot| memory.moves[slot].windup());
        if let Some((slot, windup)) = attack.zip(windup) {
            let harm = memory.harm_of(slot);
            memory.bands[Memory::band_at(&character.kit, distance)].note_attack(windup, harm);
        }
        let last = self.aftermath.take();
        let gap = last.map_or(f64::INFINITY, |last| sight.happened_at - last.ended_at);
        let chain = last.and_then(|last| last.after).filter(|_| gap <= CHAIN_GAP).zip(windup);
        if let Some(((slot, cue_at), windup)) = chain {
            let lore = &mut memory.moves[slot];
            lore.chain_cue.add(sight.happened_at - cue_at);
            lore.chain_windup.add(windup);
        } else if attack.is_some()
            && self
                .attacks
                .iter()
                .flatten()
                .any(|it| (it.from..it.until).contains(&sight.happened_at))
        {
            memory.provoked.above += 1.0;
        } else if attack.is_some() {
            memory.bands[Memory::band_at(&character.kit, distance)].attacks.above += 1.0;
        }
        let Some(last) = last else { return };
        if last.was_near || chain.is_some() {
            let attacks_soon = attack.is_some() && chain.is_none() && gap <= AFTERMATH;
            let afterwards = match last.after {
                Some((slot, _)) => {
                    memory.moves[slot].chains.add(f64::from(u8::from(chain.is_some())), 1.0);
                    &mut memory.moves[slot].afterwards
                }
                None => &mut memory.after_stagger,
            };
            afterwards.add(f64::from(u8::from(attacks_soon)), gap.at_most(AFTERMATH));
        }
        if last.off_degrees > TURNED_AWAY_DEGREES {
            let turned = degrees_off(sight.enemy.facing - last.enemy.facing);
            let left = degrees_off(sight.my_angle);
            memory.slowness_to_turn.add(left / (left + turned).at_least(TURNED_AWAY_DEGREES));
        }
    }

    pub(super) fn feel(
        &mut self,
        sight: &Sight,
        blow: Blow,
        character: &Character,
        memory: &mut Memory,
    ) {
        memory.taken += blow.damage;
        let slot = memory.find_or_add(blow.look);
        let lore = &mut memory.moves[slot];
        let it = self.use_of(blow.cue_at);
        if let Some(it) = &it
            && let Some(swing) = lore.swings.get_mut(usize::from(blow.index))
            && swing.delay.count > 0.0
            && swing.shape.ground == 0.0
        {
            let distance = (sight.my_place - it.origin.place).length() - character.kit.radius;
            swing.travel = swing.travel.at_least(distance - swing.shape.reach);
        }
        if blow.contact == Contact::Blocked {
            (lore.drain, lore.strain) = (Some(blow.drain), blow.strain);
        }
        memory.parry_openings.below +=
            f64::from(u8::from(blow.contact == Contact::Parried && blow.is_melee));
        if blow.contact != Contact::Hit {
            return;
        }
        lore.harm.add(blow.damage, 1.0);
        lore.beats_block |= blow.footing == Footing::Blocking;
        lore.beats_parry |= blow.footing == Footing::Parrying;
        // A hit that came of a mistake about this attack says nothing of the risk of the player's own move.
        let was_mistaken = it.as_ref().is_some_and(|it| {
            it.was_greedy || it.was_misread || it.has_answered_by(sight.happened_at)
        });
        let mut blamed = it.and_then(|it| Some((it.slot, it.credited.take()?)));
        match blow.footing {
            Footing::Busy(id) if !was_mistaken => {
                if let Some(record) = memory.deeds.get_mut(id.index()) {
                    record.punishments.above += 1.0;
                }
            }
            Footing::Stunned => {}
            Footing::Busy(_) => memory.failures.add(1.0, 1.0),
            _ => memory.failures.above += f64::from(u8::from(blow.index == 0)),
        }
        // Being caught while still in the answer to the move before counts against that answer.
        if blamed.is_none() && blow.footing == Footing::Recovering {
            let earlier = self.uses.iter_mut().filter(|it| it.cue_at < Some(blow.cue_at));
            let last = earlier
                .max_by(|a, b| a.cue_at.unwrap_or(-1.0).total_cmp(&b.cue_at.unwrap_or(-1.0)));
            blamed = last.and_then(|it| Some((it.slot, it.credited.take()?)));
        }
        if let Some((slot, way)) = blamed {
            memory.moves[slot].answers[way as usize].above -= 1.0;
        }
        self.last_hit_slot = Some(slot);
    }
}

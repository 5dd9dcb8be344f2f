//! What a player without control can still do: press early, and roll out of a knockdown.

use sparring_combat::{Angle, Command};

use super::Learner;
use super::situation::{Plan, Situation};
use crate::Intent;
use crate::luck::Purpose;

/// A roll that takes this much longer than getting up still seems worth the ground that it gains.
const WORTH_THE_GROUND: f64 = 0.25;

impl Learner {
    #[inline]
    pub(super) fn decide_while_stunned(&mut self, it: &mut Situation<'_>) -> Plan {
        let wait = Plan::new(Command::Stand, it.me.free_at(), Intent::Wait);
        if !it.character.kit.acts_while_stunned {
            return wait;
        }
        let (me, kit) = (&it.me, &it.character.kit);
        it.picture.threats.retain(|threat| {
            let due_at = threat.due_at(me.place, kit);
            !(me.is_safe_on_the_floor(due_at) && me.is_safe_on_the_floor(due_at + threat.span))
        });
        match self.defend(it) {
            Ok(plan) => plan.ending_by(wait.until),
            Err(until) => roll_out(it).unwrap_or(wait).ending_by(until),
        }
    }
}

/// With nothing coming, it rolls away if getting up is slow or unsafe, or if it panics.
fn roll_out(it: &Situation<'_>) -> Option<Plan> {
    let (me, traits) = (&it.me, &it.character.traits);
    let sooner = it.character.kit.dodges.iter().map(|dodge| (dodge, me.ready_at(&dodge.deed)));
    let (dodge, at) = sooner
        .filter(|(_, at)| *at < me.free_at())
        .max_by(|a, b| a.0.travel.total_cmp(&b.0.travel))?;
    let wants_to = !me.is_safe_on_the_floor(at)
        || at + dodge.total <= me.free_at() + WORTH_THE_GROUND
        || it.picture.episode.of(Purpose::RollOut).is_under(traits.panic);
    let intent = Intent::Evade { id: dodge.deed.id, at };
    wants_to.then(|| match at <= me.now + 1e-6 {
        true => {
            Plan::new(Command::Start(dodge.deed.id, Angle::HALF), at + dodge.deed.again, intent)
        }
        false => Plan::new(Command::Stand, at, intent),
    })
}

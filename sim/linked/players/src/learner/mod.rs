//! The mind that plays to win: it takes the best trade of health that its memory leads it to expect.

mod care;
mod defence;
mod footwork;
mod ground;
mod occasions;
mod offence;
mod prospects;
mod scales;
mod situation;
mod stunned;
mod wager;
mod ways;

use std::hint::cold_path;

use sparring_combat::Command;

use crate::Intent;
use prospects::Prospects;
use situation::Plan;
use wager::Resolve;

pub(crate) use situation::Situation;

#[derive(Clone, Debug)]
pub(crate) struct Learner {
    intent: Intent,
    resolve: Option<Resolve>,
    /// Until when it will look for a safe moment to heal.
    healing_by: Option<f64>,
    /// When it set out to get behind the enemy.
    flanking_since: Option<f64>,
    /// Until when each status effect that it gave the enemy should last.
    inflicted_until: [f64; sparring_combat::limits::STATUS_EFFECTS],
}

impl Learner {
    pub fn new() -> Self {
        Self {
            intent: Intent::Wait,
            resolve: None,
            healing_by: None,
            flanking_since: None,
            inflicted_until: Default::default(),
        }
    }

    pub fn intent(&self) -> Intent {
        self.intent
    }

    /// For a plan that was made for it, in place of its own.
    pub fn change_to(&mut self, intent: Intent) {
        (self.intent, self.resolve) = (intent, None);
    }

    #[inline]
    pub fn decide(&mut self, it: &mut Situation<'_>) -> Plan {
        let plan = if it.me.is_stunned() {
            cold_path();
            self.decide_while_stunned(it)
        } else if !it.picture.grounds.is_empty() {
            cold_path();
            self.decide_among_hazards(it)
        } else {
            match self.defend(it) {
                Ok(plan) => plan,
                Err(free_until) => self.pursue(it).ending_by(free_until),
            }
        };
        self.intent = plan.intent;
        plan
    }

    /// What to do when nothing needs an answer.
    #[inline]
    fn pursue(&mut self, it: &mut Situation<'_>) -> Plan {
        it.picture.decisions += 1;
        self.look_after_itself(it)
            .or_else(|| self.get_behind(it))
            .or_else(|| self.attack(it))
            .unwrap_or_else(|| match it.me.is_free() {
                true => footwork::keep_place(it),
                false => Plan::new(Command::Stand, it.me.free_at(), Intent::Wait),
            })
    }
}

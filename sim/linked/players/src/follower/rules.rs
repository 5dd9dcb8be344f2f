//! A list of rules, of which the first that holds and can be done is done.

use sparring_ai::expression::Expression;
use sparring_ai::expression::percepts::Percept;

use super::{Instruction, Perception};

#[derive(Clone, Debug)]
pub struct Rule {
    /// Compiled with the player's vocabulary.
    pub when: Expression,
    pub instruction: Instruction,
}

#[derive(Clone, Debug)]
pub struct RuleList {
    rules: Vec<(Rule, Vec<(Percept, f64)>)>,
}

impl RuleList {
    pub fn new(rules: Vec<Rule>) -> Self {
        let with_times = |rule: Rule| {
            let mut times = rule.when.thresholds();
            times.retain(|&(percept, _)| Perception::is_a_time(percept));
            (rule, times)
        };
        Self { rules: rules.into_iter().map(with_times).collect() }
    }

    /// Tries each rule in turn. The player looks again as soon as it feels that a time has come
    /// which one of them names, so a timed press is only as poor as its hands.
    #[inline]
    pub fn decide(&self, player: &mut Perception<'_>) {
        for (place, (rule, times)) in (0..).zip(&self.rules) {
            times.iter().for_each(|&(percept, seconds)| player.look_again_at(percept, seconds));
            if rule.when.perceived_by(player) != 0.0 && player.attempt(rule.instruction) {
                player.rule = Some(place);
                return;
            }
        }
    }
}

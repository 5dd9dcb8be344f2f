//! The goals that pick an act: by weight, by score, or by asking a model.

use std::hint::cold_path;

use sparring_combat::{Command, Side, State};

use super::notebook::{Change, Chooser};
use super::outcome::{Outcome, Progress};
use super::stack::Lineage;
use super::{Enemy, Origin, Record};
use crate::behaviour::{Goal, Opener, Step, Utility};
use crate::guard::Rule;
use crate::policy::{Action, Policy};
use crate::senses::Senses;

impl Enemy<'_> {
    #[inline(never)]
    pub(super) fn choose_by_weight(&mut self, place: usize, state: &State) -> Progress {
        let (table, notebook) = (&self.mind.behaviour.tables[place], &mut self.notebook);
        let weights = &mut self.weights[..table.acts.len()];
        weights.fill(0.0);
        let mut senses = self.mind.senses(state);
        for rule in &table.rules {
            match &rule.condition {
                Some(condition) if !notebook.holds(condition, &mut senses) => continue,
                Some(_) => {}
                None => notebook.note(|it| it.test("always".into(), true)),
            }
            for (entry, weight) in &rule.set {
                weights[*entry] = notebook.value(weight, &mut senses).max(0.0);
                notebook.note(|it| it.change(table.acts[*entry], Change::Set(weights[*entry])));
            }
            for (entry, factor) in &rule.scale {
                let factor = notebook.value(factor, &mut senses);
                weights[*entry] = (weights[*entry] * factor).clamp(0.0, 1e15);
                notebook.note(|it| it.change(table.acts[*entry], Change::Scale(factor)));
            }
        }
        for cooldown in &table.cooldowns {
            if senses.memory.move_start_ticks[cooldown.move_id.index()]
                .is_some_and(|used| state.tick() < used + cooldown.ticks)
            {
                notebook.note(|it| {
                    let name = &senses.rules.move_of(Side::Enemy, cooldown.move_id).name;
                    it.test(format!("{name} was used lately"), true);
                });
                for &entry in &cooldown.entries {
                    if weights[entry] > 0.0 {
                        weights[entry] = cooldown.weight;
                        notebook
                            .note(|it| it.change(table.acts[entry], Change::Set(weights[entry])));
                    }
                }
            }
        }
        for (weight, &act) in weights.iter_mut().zip(&table.acts) {
            notebook.note(|it| it.candidate(act, *weight, is_open(act, &self.openers, &senses)));
            if *weight > 0.0 && !is_open(act, &self.openers, &senses) {
                *weight = 0.0;
            }
        }
        let seen_action_tick = senses.seen_action_tick;
        let act = self.mind.dice.weighted(weights).map(|entry| table.acts[entry]);
        notebook.close(Chooser::Table(place), act);
        self.run_pick(act, seen_action_tick, state.tick())
    }

    #[inline(never)]
    pub(super) fn choose_by_score(&mut self, utility: &Utility, state: &State) -> Progress {
        let (mut senses, notebook) = (self.mind.senses(state), &mut self.notebook);
        let (mut best, mut best_score) = (None, 0.0);
        for (act, score) in &utility.scores {
            let score = notebook.value(score, &mut senses);
            notebook.note(|it| it.candidate(*act, score, is_open(*act, &self.openers, &senses)));
            if score > best_score && is_open(*act, &self.openers, &senses) {
                (best, best_score) = (Some(*act), score);
            }
        }
        notebook.close(Chooser::Utility, best);
        let seen_action_tick = senses.seen_action_tick;
        self.run_pick(best, seen_action_tick, state.tick())
    }

    fn run_pick(
        &mut self,
        act: Option<usize>,
        seen_action_tick: Option<u32>,
        tick: u32,
    ) -> Progress {
        let Some(act) = act else { return self.give_up() };
        self.records.push(Record::Picked(act));
        self.run_act(act, Origin::Act(act), seen_action_tick, tick)
    }

    #[inline]
    fn run_act(
        &mut self,
        act: usize,
        origin: Origin,
        seen_action_tick: Option<u32>,
        tick: u32,
    ) -> Progress {
        let lineage = self.stack.top().lineage.seeing(seen_action_tick);
        let step = Step::new(Goal::Act(act), self.mind.behaviour.tick_hz);
        self.hand_to(&[step], Lineage { origin: lineage.origin.refined(origin), ..lineage }, tick)
    }

    #[inline]
    pub(super) fn ask(&mut self, policy: usize, state: &State) -> Progress {
        if state.tick() >= self.decision_tick {
            return Progress::Ask(policy);
        }
        self.command = Command::Stand;
        Progress::Until(self.decision_tick)
    }

    /// Writes a policy's features for this state. Panics unless there is room for exactly those.
    #[inline]
    pub fn observe(&mut self, policy: &Policy, state: &State, observation: &mut [f32]) {
        self.observed_action_tick = self.write_features(policy, state, observation);
    }

    /// Writes what [`observe`](Self::observe) would, for an onlooker. The enemy is not changed.
    pub fn peek(&self, policy: &Policy, state: &State, observation: &mut [f32]) {
        self.write_features(policy, state, observation);
    }

    /// Adds 1 to the count of each feature that lies outside its range in this state. One that is exactly
    /// on a bound has lost nothing. No part of the stable API.
    #[doc(hidden)]
    pub fn count_clamped(&self, policy: usize, state: &State, counts: &mut [u64]) {
        let mut senses = self.mind.senses_without_dice(state);
        for (count, feature) in
            counts.iter_mut().zip(&self.mind.behaviour.policies[policy].features)
        {
            let value = (feature.value.value(&mut senses) * feature.scale + feature.offset) as f32;
            *count += u64::from(!(feature.low as f32..=feature.high as f32).contains(&value));
        }
    }

    /// Returns when the player began the latest action that the features show.
    #[inline(never)]
    fn write_features(
        &self,
        policy: &Policy,
        state: &State,
        observation: &mut [f32],
    ) -> Option<u32> {
        assert_eq!(observation.len(), policy.features.len(), "one number for each feature");
        let mut senses = self.mind.senses_without_dice(state);
        for (number, feature) in observation.iter_mut().zip(&policy.features) {
            let value = match feature.value.lone_variable() {
                Some(variable) => senses.read_here(variable),
                None => feature.value.value(&mut senses),
            };
            let value = value * feature.scale + feature.offset;
            let capped = if value > feature.high { feature.high } else { value };
            *number = (if value < feature.low { feature.low } else { capped }) as f32;
        }
        senses.seen_action_tick
    }

    /// One bit for each action of the policy at this place that the phase and the legality rules allow.
    pub fn legal_actions(&self, policy: usize, state: &State) -> u64 {
        let mut senses = self.mind.senses_without_dice(state);
        let actions = self.mind.behaviour.policies[policy].actions.iter().enumerate();
        let legal = actions.filter(|(_, action)| {
            action_veto::<false>(action, &self.openers, &mut senses).is_none()
        });
        legal.fold(0, |mask, (place, _)| mask | 1 << place) & !self.barred_actions(policy)
    }

    /// The rule that would stop an action now. One that the phase bars counts as [`Rule::Condition`].
    /// No part of the stable API.
    #[doc(hidden)]
    pub fn veto_of(&self, policy: usize, action: usize, state: &State) -> Option<Rule> {
        if self.barred_actions(policy) >> action & 1 == 1 {
            return Some(Rule::Condition);
        }
        let action = &self.mind.behaviour.policies[policy].actions[action];
        action_veto::<true>(action, &self.openers, &mut self.mind.senses_without_dice(state))
    }

    /// Completes a turn that gave [`Turn::Ask`](super::Turn::Ask), with one logit for each action
    /// and none of them NaN. Panics if nothing was asked.
    #[inline]
    pub fn answer(&mut self, state: &State, logits: &[f32]) -> Command {
        let Goal::Policy(place) = self.stack.top().step.goal else { panic!("no policy was asked") };
        let policy = &self.mind.behaviour.policies[place];
        assert_eq!(logits.len(), policy.actions.len(), "one logit for each action");
        self.decision_tick = state.tick() + policy.cadence_ticks;

        let barred = self.barred_actions(place);
        let super::Mind { rules, behaviour, memory, dice, .. } = &mut self.mind;
        let mut senses =
            Senses { rules, behaviour, state, memory, dice: None, seen_action_tick: None };
        let pick = policy.select(
            logits,
            barred,
            dice,
            #[inline(always)]
            |action| {
                let rule =
                    action_veto::<true>(&policy.actions[action], &self.openers, &mut senses)?;
                self.records.push(Record::Vetoed { policy: place, action, rule });
                Some(rule)
            },
        );
        let seen_action_tick = self.observed_action_tick.max(senses.seen_action_tick);
        self.records.push(Record::Decided {
            policy: place,
            proposed: pick.proposed,
            chosen: pick.chosen,
        });

        let origin = Origin::Policy { policy: place, action: pick.chosen };
        let act = pick.chosen.map(|action| policy.actions[action].act).or(policy.fallback);
        let progress = match act {
            Some(act) => self.run_act(act, origin, seen_action_tick, state.tick()),
            None => Progress::Done(Outcome::Success),
        };
        match progress {
            Progress::Done(outcome) => {
                self.command = Command::Stand;
                self.finish_top(outcome, state.tick());
            }
            Progress::Until(tick) => self.goal_tick = self.goal_tick.max(tick),
            Progress::Arranged => self.start_at_once(state),
            Progress::Passed | Progress::EndsOn(_) | Progress::Ask(_) => {}
        }
        self.end_turn(state)
    }

    #[inline]
    fn barred_actions(&self, policy: usize) -> u64 {
        self.mind.behaviour.phases[self.mind.memory.phase]
            .barred_actions
            .get(policy)
            .copied()
            .unwrap_or(0)
    }
}

/// Whether the phase allows an act, and its first move is not on a hard cooldown.
fn is_open(act: usize, openers: &[Option<Opener>], senses: &Senses<'_>) -> bool {
    let start_tick = senses.state.tick() + 1;
    !senses.behaviour.phases[senses.memory.phase].barred_acts.contains(&act)
        && openers[act].is_none_or(|opener| {
            senses.situation().illegality(opener.move_id, start_tick) != Some(Rule::Cooldown)
        })
}

/// Fairness can be judged now only for a move that starts on the next tick. Any other is judged
/// when it would start.
#[inline(always)]
fn action_veto<const JUDGES_FAIRNESS: bool>(
    action: &Action,
    openers: &[Option<Opener>],
    senses: &mut Senses<'_>,
) -> Option<Rule> {
    if let Some(condition) = &action.condition {
        cold_path();
        if !condition.holds(senses) {
            return Some(Rule::Condition);
        }
    }
    let (opener, start_tick) = (openers[action.act]?, senses.state.tick() + 1);
    let situation = senses.situation();
    match opener.is_immediate {
        true if JUDGES_FAIRNESS => situation.veto(opener.move_id, start_tick, opener.waives),
        true => situation.refusal(opener.move_id, start_tick),
        false => situation.illegality(opener.move_id, start_tick),
    }
}

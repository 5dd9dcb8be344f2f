//! Looks for a duel in which a change that the examination found can be watched.

use sparring_ai::Enemy;
use sparring_combat::State;
use sparring_eval::Contest;
use sparring_eval::batch::Worker;
use sparring_eval::duel::{Observer, Turn};
use sparring_policy::softmax;
use sparring_scenario::Scenario;

use super::change::Change;
use super::imprint::Imprint;

/// The duels of each bot that are searched: under 1% of a default gate's.
const MOST_DUELS: u64 = 64;

/// A state in which the new model is known to differ from the old.
#[derive(Clone, Debug, PartialEq)]
pub struct Lead {
    slot: String,
    settings: Vec<Setting>,
    action: String,
    old: f32,
    new: f32,
}

#[derive(Clone, Debug, PartialEq)]
struct Setting {
    feature: String,
    value: f32,
    /// Half the way to the feature's next value.
    tolerance: f32,
}

/// A decision that shows a lead's change.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    /// Its index among the scenario's bots.
    pub bot: usize,
    pub duel: u64,
    pub tick: u32,
    /// Such as `the model gives idle 97%`.
    pub sight: String,
}

impl Lead {
    pub(super) fn of(imprint: &Imprint, change: &Change<'_>) -> Self {
        let settings = change.cell.iter().map(|&(feature, step)| {
            let span = &imprint.observations.spans[feature];
            let tolerance = (span.high - span.low) / f32::from(span.values - 1) / 2.0;
            Setting { feature: span.name.clone(), value: span.value(step), tolerance }
        });
        let (slot, action) = (imprint.slot.clone(), change.action.into());
        Self { slot, settings: settings.collect(), action, old: change.old, new: change.new }
    }

    /// The `--set` flags that turn the scenario's knobs to this state. No duel moves a knob.
    pub fn knob_settings(&self, scenario: &Scenario) -> Vec<(String, String)> {
        let of_knobs = self.settings.iter().filter_map(|Setting { feature, value, .. }| {
            let knob = scenario.resolved["knobs"].get(feature)?;
            let value =
                if knob.is_boolean() { (*value > 0.5).to_string() } else { value.to_string() };
            Some((format!("knobs.{feature}"), value))
        });
        of_knobs.collect()
    }

    /// The first duel with a decision in this state whose probability is nearer the new than the
    /// old. A duel that cannot be played is passed over, since it could not be watched either.
    pub fn witness(&self, contest: &Contest) -> Option<Witness> {
        let policies = &contest.scenario.behaviour.policies;
        let policy = policies.iter().position(|policy| policy.name == self.slot)?;
        let input = |name: &str| policies[policy].features.iter().position(|it| it.name == name);
        let inputs = self.settings.iter().map(|setting| input(&setting.feature));
        let mut watcher = Watcher {
            lead: self,
            policy,
            inputs: inputs.collect::<Option<_>>()?,
            action: policies[policy].actions.iter().position(|it| it.name == self.action)?,
            pending: None,
            best: None,
        };
        let (mut worker, bots) = (Worker::new(contest).ok()?, contest.scenario.bots.len());
        let duels = 0..MOST_DUELS.min(contest.scenario.duels);
        duels.flat_map(|duel| (0..bots).map(move |bot| (bot, duel))).find_map(|(bot, duel)| {
            let played = worker.play_duel(bot, duel, &mut contest.new_tally(bot), &mut watcher);
            let (probability, tick) = watcher.best.take().filter(|_| played.is_ok())?;
            let sight = format!("the model gives {} {:.0}%", self.action, probability * 100.0);
            Some(Witness { bot, duel, tick, sight })
        })
    }
}

struct Watcher<'a> {
    lead: &'a Lead,
    policy: usize,
    /// The model's input for each of the lead's settings.
    inputs: Vec<usize>,
    action: usize,
    /// The action's probability in this turn, if the turn shows the change.
    pending: Option<f32>,
    /// The plainest such probability in this duel, and its tick.
    best: Option<(f32, u32)>,
}

impl Observer for Watcher<'_> {
    fn answered(&mut self, policy: usize, observation: &[f32], logits: &[f32]) {
        let Lead { settings, old, new, .. } = self.lead;
        let mut shown = settings.iter().zip(&self.inputs);
        if policy == self.policy
            && shown.all(|(it, &input)| (observation[input] - it.value).abs() <= it.tolerance)
        {
            let mut probabilities = vec![0.0; logits.len()];
            softmax(logits, &mut probabilities);
            let probability = probabilities[self.action];
            self.pending = Some(probability).filter(|it| (it - new).abs() < (it - old).abs());
        }
    }

    fn member_thought(&mut self, turn: &Turn<'_>) {
        self.turn_ended(turn.state, turn.enemy);
    }

    fn turn_ended(&mut self, state: &State, _enemy: &Enemy<'_>) {
        let distance = |probability: f32| (probability - self.lead.old).abs();
        if let Some(probability) = self.pending.take()
            && self.best.is_none_or(|best| distance(probability) > distance(best.0))
        {
            self.best = Some((probability, state.tick()));
        }
    }
}

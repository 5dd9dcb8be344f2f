//! The `finetune` command.

use std::path::PathBuf;
use std::process::ExitCode;

use sparring_ai::policy::Selection;
use sparring_ai::{Dice, Stream};
use sparring_eval::Contest;
use sparring_eval::output::Results;
use sparring_gate::{Check, Judgement, Limits, Verdict};
use sparring_policy::{Contract, Dense, EngineChoice, Model, ModelFile};
use sparring_scenario::Slot;

use crate::arguments::within;
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::play::{self, PlayFlags};
use crate::reinforce::{Learner, Penalties};
use crate::target::{Target, Wish};
use crate::{comparison, onnx, rollout, terminal};

/// Training plays duels from this number on. No run gets so far, so the report's duels are unseen.
const FIRST_TRAINING_DUEL: u64 = 1 << 48;

/// Improves a model in the simulator, toward stated targets
#[derive(clap::Args)]
#[command(after_help = "Example:
  sparring-train finetune scenarios/normal.toml --target casual.player_win_rate=0.3 --out harder.onnx")]
pub struct Finetune {
    /// The scenario to play
    scenario: PathBuf,
    /// The model to start from: a plain dense network [default: the scenario's]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The ONNX file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A player_win_rate or enemy_attacks_per_minute to aim at, for one bot or for each. Repeatable
    #[arg(long = "target", value_name = "[BOT.]METRIC=VALUE", required = true)]
    targets: Vec<Wish>,
    /// Rounds of playing and learning
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = within(1_u64, 10_000))]
    rounds: u64,
    /// Duels for each bot in a round
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = within(16_u64, 8192))]
    round_duels: u64,
    /// The cost of an unavoidable hit, reaction violation or stunlock chain
    #[arg(long, value_name = "COST", default_value_t = 5.0, value_parser = within(0.0, 1000.0))]
    fairness_penalty: f64,
    /// The cost of drifting from the starting policy
    #[arg(long, value_name = "COST", default_value_t = 0.05, value_parser = within(0.0, 1000.0))]
    drift_penalty: f64,
    /// AdamW's first learning rate, which falls to zero
    #[arg(long, value_name = "RATE", default_value_t = 0.0005, value_parser = within(1e-6, 1.0))]
    learning_rate: f64,
    /// The seed of all luck [default: the scenario's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Finetune {
    pub fn run(self) -> Result<ExitCode> {
        let load = |model| {
            let mut overrides = self.play.overrides(model);
            overrides.seed = self.seed;
            play::load(&self.scenario, &overrides)
        };
        let mut contest = load(self.model.as_deref())?;
        terminal::warn(&contest.scenario.warnings);
        let (policy, targets) =
            (self.policy(&contest)?, Target::all(&self.targets, &contest.scenario)?);
        let layers = trainable_layers(&contest.scenario.slots[policy])?;
        let draft = Draft::begin(&self.out, &contest.scenario.files)?;
        let before = comparison::measure(&contest, self.play.threads())?;
        let limits = Limits::of(&contest.scenario)?;

        let selection = contest.scenario.behaviour.policies[policy].selection;
        self.train(&mut contest, policy, &layers, &targets, &draft)?;
        contest.scenario.behaviour.policies[policy].selection = selection;
        let after = comparison::measure(&contest, self.play.threads())?;

        let (duels, table) = (contest.scenario.duels, comparison::table(&before, &after));
        terminal::print(format_args!(
            "Before → after, over {duels} unseen duels for each bot:\n{table}"
        ))?;
        for (target, measured) in standings(&targets, &after) {
            let verdict =
                if target.shortfall(measured).abs() <= 1.0 { "reached" } else { "MISSED" };
            let (name, value) = (label(&target, &after), target.value);
            terminal::print(format_args!(
                "{name} is {measured:.3}, for a target of {value}: {verdict}"
            ))?;
        }
        let [before, after] = [&before, &after].map(|results| Judgement::of(&limits, results));
        terminal::print(format_args!(
            "Before: {}.\nAfter: {}",
            before.headline,
            after.lines().join("\n")
        ))?;
        if breaks_a_budget(&before.binding, &after.binding)? {
            terminal::note(format_args!(
                "the tuned model breaks a fairness budget, so {} was not written. Raise \
                 --fairness-penalty, or aim nearer",
                self.out.display()
            ));
            return Ok(ExitCode::from(1));
        }
        draft.publish()?;
        terminal::note(format_args!("wrote {}", self.out.display()));
        Ok(ExitCode::SUCCESS)
    }

    /// The place of the policy to train.
    fn policy(&self, contest: &Contest) -> Result<usize> {
        let names: Vec<_> =
            contest.scenario.behaviour.policies.iter().map(|it| &*it.name).collect();
        let place = match &self.play.slot {
            Some(slot) => names.iter().position(|name| name == slot),
            None => (names.len() == 1).then_some(0),
        };
        place.ok_or_else(|| {
            let fix = match names[..] {
                [] => "it has no policy to fine-tune. Add a `[policy]`".into(),
                _ => format!("say which policy to fine-tune, with --slot {}", names.join(" or ")),
            };
            Failure::input(format!("{}: {fix}", self.scenario.display()))
        })
    }

    /// Leaves the last model in the draft and in the contest.
    fn train(
        &self,
        contest: &mut Contest,
        policy: usize,
        layers: &[Dense],
        targets: &[Target],
        draft: &Draft,
    ) -> Result<()> {
        // An enemy that always takes its best action would never find out about the others.
        let selection = &mut contest.scenario.behaviour.policies[policy].selection;
        let temperature = if let Selection::Sample(own) = *selection { own } else { 1.0 };
        *selection = Selection::Sample(temperature);

        let penalties = Penalties { fairness: self.fairness_penalty, drift: self.drift_penalty };
        let mut learner = Learner::new(layers, temperature.into(), penalties)?;
        let mut dice = Dice::new(contest.scenario.seed, "finetune", 0, Stream::Setup);
        for round in 0..self.rounds {
            let first = FIRST_TRAINING_DUEL + round * self.round_duels;
            let duels = first..first + self.round_duels;
            let (results, decisions) = rollout::play(contest, policy, duels, self.play.threads())?;
            if decisions.is_empty() {
                return Err(Failure::input(format!(
                    "{}: the policy never had two actions to choose between, so there is nothing to \
                     learn from. See that a step asks it, and that its `top_k` is 2 or more",
                    self.scenario.display()
                )));
            }
            let standings = standings(targets, &results);
            let rate = self.learning_rate * (1.0 - round as f64 / self.rounds as f64);
            let drift = learner.learn(&decisions, &standings, rate, &mut dice)?;
            install(contest, policy, &learner.network.layers()?, draft)?;

            let figures =
                standings.iter().map(|(it, value)| format!("{} {value:.3}, ", label(it, &results)));
            let (round, rounds, figures) = (round + 1, self.rounds, String::from_iter(figures));
            terminal::note(format_args!("round {round}/{rounds}: {figures}drift {drift:.3}"));
        }
        Ok(())
    }
}

/// Shows the checks that do not pass, and says whether a budget fails that did not before.
fn breaks_a_budget(before: &[Check], after: &[Check]) -> Result<bool> {
    let mut breaks = false;
    for (before, after) in before.iter().zip(after).filter(|(_, it)| it.verdict != Verdict::Pass) {
        let (limit, first, second) = (&after.limit, before.verdict.name(), after.verdict.name());
        terminal::print(format_args!(
            "The budget on {}.{}: {first} → {second}",
            limit.bot, limit.metric
        ))?;
        breaks |= after.verdict == Verdict::Fail && before.verdict != Verdict::Fail;
    }
    Ok(breaks)
}

fn trainable_layers(slot: &Slot) -> Result<Vec<Dense>> {
    if slot.has_memory() {
        let path = slot.file.path().display();
        return Err(Failure::input(format!(
            "{path}: a model with a state or a history cannot be fine-tuned here. Train it with the Python package"
        )));
    }
    let fit = slot.file.fit(&slot.contract)?;
    fit.dense_layers().map_err(|obstacle| {
        Failure::input(format!(
            "{}: only a plain dense network can be fine-tuned, and {obstacle}. Record it with \
             `sparring record`, and fine-tune a student of it",
            slot.file.path().display()
        ))
    })
}

/// Duels are played with the exported file, so that what is measured is what is written.
fn install(contest: &mut Contest, policy: usize, layers: &[Dense], draft: &Draft) -> Result<()> {
    let slot = &contest.scenario.behaviour.policies[policy];
    let features: Vec<_> = slot.features.iter().map(|feature| feature.name.clone()).collect();
    let actions: Vec<_> = slot.actions.iter().map(|action| action.name.clone()).collect();
    draft.write(&onnx::encode(layers, &features, &actions))?;
    let (file, contract) =
        (ModelFile::read(draft.path())?, Contract::new(features.len(), actions.len()));
    contest.models[policy] = Model::load(&file, &contract, EngineChoice::Builtin)?;
    Ok(())
}

/// Each target with its measured figure.
fn standings(targets: &[Target], results: &Results) -> Vec<(Target, f64)> {
    let measured = |target: &Target| results.value(&results.bots[target.bot], target.aim.metric());
    targets.iter().map(|it| (*it, measured(it).expect("any duel defines both metrics"))).collect()
}

fn label(target: &Target, results: &Results) -> String {
    format!("{}.{}", results.bots[target.bot].name, target.aim.metric())
}

//! Policy gradient: makes each decision likelier or less likely by what followed it.

use candle_core::Tensor;
use candle_nn::ops::log_softmax;
use sparring_ai::Dice;
use sparring_policy::Dense;

use crate::failure::Result;
use crate::network::Network;
use crate::optimiser::Optimiser;
use crate::rollout::Decision;
use crate::rows::{log_softmax_among, mean_and_deviation, shuffle, table};
use crate::target::{Aim, Target};

/// Steps taken on one round's decisions, each on its own share of them. Many more would carry the
/// policy away from the one that made them.
const STEPS_A_ROUND: usize = 16;

#[derive(Clone, Copy)]
pub struct Penalties {
    /// The cost of one fairness incident, in standard deviations of a target's reward.
    pub fairness: f64,
    /// The cost of one nat of divergence from the starting policy, in the same unit.
    pub drift: f64,
}

pub struct Learner {
    pub network: Network,
    start: Network,
    optimiser: Optimiser,
    temperature: f64,
    penalties: Penalties,
}

impl Learner {
    pub fn new(layers: &[Dense], temperature: f64, penalties: Penalties) -> Result<Self> {
        let (network, start) = (Network::new(layers)?, Network::new(layers)?);
        Ok(Self {
            optimiser: Optimiser::new(&network, 0.0)?,
            network,
            start,
            temperature,
            penalties,
        })
    }

    /// Learns from one round. Each target comes with the figure that the round measured. Returns
    /// the mean divergence from the starting policy.
    pub fn learn(
        &mut self,
        decisions: &[Decision],
        standings: &[(Target, f64)],
        learning_rate: f64,
        dice: &mut Dice,
    ) -> Result<f64> {
        let advantages = advantages(decisions, standings, self.penalties.fairness);
        let mut rows: Vec<_> = decisions.iter().zip(advantages).collect();
        shuffle(&mut rows, dice);
        let mut mean_drift = 0.0;
        for batch in rows.chunks(rows.len().div_ceil(STEPS_A_ROUND)) {
            let (gain, drift) = self.gain_and_drift(batch)?;
            mean_drift +=
                f64::from(drift.to_scalar::<f32>()?) * batch.len() as f64 / rows.len() as f64;
            self.optimiser.descend(&((drift * self.penalties.drift)? - gain)?, learning_rate)?;
        }
        Ok(mean_drift)
    }

    /// The means of advantage times log-probability, and of Kullback–Leibler divergence.
    fn gain_and_drift(&self, batch: &[(&Decision, f64)]) -> candle_core::Result<(Tensor, Tensor)> {
        let observations: Vec<_> =
            batch.iter().flat_map(|(it, _)| it.observation.iter().copied()).collect();
        let logits = (self.network.logits(&observations)? / self.temperature)?;
        let candidates: Vec<_> = batch.iter().map(|(it, _)| it.candidates).collect();
        let advantages = table(batch.len(), logits.dim(1)?, |row, action| {
            if batch[row].0.chosen == action { batch[row].1 as f32 } else { 0.0 }
        })?;
        let gain = (log_softmax_among(&logits, &candidates)? * advantages)?;

        // Measured from the start's side, giving up an action costs without bound. That is what
        // keeps the enemy from settling on one poke, or on running away.
        let start =
            log_softmax(&(self.start.logits(&observations)?.detach() / self.temperature)?, 1)?;
        let drift = (start.exp()? * (start - log_softmax(&logits, 1)?)?)?;
        let rows = batch.len() as f64;
        Ok(((gain.sum_all()? / rows)?, (drift.sum_all()? / rows)?))
    }
}

/// How much better than usual each decision turned out. A target pulls in proportion to how far
/// off it is, up to a limit, and so lets go once it is met.
fn advantages(decisions: &[Decision], standings: &[(Target, f64)], fairness: f64) -> Vec<f64> {
    let (usual_incidents, _) = mean_and_deviation(decisions.iter().map(|it| it.followed.incidents));
    let mut advantages: Vec<_> =
        decisions.iter().map(|it| fairness * (usual_incidents - it.followed.incidents)).collect();
    for (target, measured) in standings {
        let reward = |decision: &Decision| match target.aim {
            Aim::WinRate => decision.followed.player_gain,
            Aim::AttackRate => decision.followed.attacks,
        };
        let own = decisions.iter().enumerate().filter(|(_, it)| it.bot == target.bot);
        let (mean, deviation) = mean_and_deviation(own.clone().map(|(_, it)| reward(it)));
        // The loss is a mean over every bot's decisions, and a target must not weaken as bots are added.
        let weight = decisions.len() as f64 / (own.clone().count() * standings.len()) as f64;
        let pull = target.shortfall(*measured).clamp(-1.0, 1.0) * weight / deviation.max(1e-9);
        own.for_each(|(row, it)| advantages[row] += pull * (reward(it) - mean));
    }
    advantages
}

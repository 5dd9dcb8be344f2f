//! Tallies with the names of what they count, so that they can be written with no scenario at hand.

use serde::{Deserialize, Serialize};
use sparring_combat::Side;

use crate::Contest;
use crate::metrics::{CHEAP_DAMAGE, Extreme, Metric, OFFSCREEN, Scale, Tally};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub tick_hz: u32,
    /// In the order of a tally's sums.
    pub metrics: Vec<(String, Scale)>,
    /// Each policy's name, and those of its actions.
    pub policies: Vec<(String, Vec<String>)>,
    pub acts: Vec<String>,
    /// The names of each policy's features, and of the status effects. Both are empty if release 1, which
    /// counted nothing of them, played any of the duels.
    #[serde(default)]
    pub features: Vec<Vec<String>>,
    #[serde(default)]
    pub statuses: Vec<String>,
    pub bots: Vec<BotResults>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BotResults {
    pub name: String,
    /// The names of each side's moves.
    pub moves: [Vec<String>; 2],
    pub tally: Tally,
}

/// A row of `summary.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct SummaryRow {
    pub bot: String,
    pub metric: String,
    pub value: Option<f64>,
    /// The 95% interval. An extreme has none, nor has a mean of nothing but zeros.
    pub interval: Option<(f64, f64)>,
    /// What a share or a mean is taken over. For any other metric, the duels.
    pub n: u64,
}

impl Results {
    /// Results with these metrics, and no bots yet.
    pub fn of_metrics(metrics: &[Metric], tick_hz: u32) -> Self {
        let metrics = metrics.iter().map(|metric| (metric.name.clone(), metric.scale)).collect();
        Self { tick_hz, metrics, ..Self::default() }
    }

    /// The results of none of a contest's duels.
    pub fn empty(contest: &Contest) -> Self {
        let (scenario, behaviour) = (&contest.scenario, &contest.scenario.behaviour);
        let bots = scenario.bots.iter().enumerate().map(|(place, bot)| {
            let moves = |side| contest.rules(place).fighter(side).moves.iter();
            BotResults {
                name: bot.name.clone(),
                moves: Side::BOTH.map(|side| moves(side).map(|it| it.name.clone()).collect()),
                tally: contest.new_tally(place),
            }
        });
        let policies = behaviour.policies.iter().map(|policy| {
            (policy.name.clone(), policy.actions.iter().map(|it| it.name.clone()).collect())
        });
        let features = behaviour.policies.iter().map(|policy| &policy.features);
        Self {
            policies: policies.collect(),
            features: features.map(|all| all.iter().map(|it| it.name.clone()).collect()).collect(),
            statuses: contest.rules(0).statuses().iter().map(|it| it.name.clone()).collect(),
            acts: behaviour.acts.iter().map(|act| act.name.clone()).collect(),
            bots: bots.collect(),
            ..Self::of_metrics(&contest.metrics, scenario.tick_hz)
        }
    }

    /// Adds other duels of the same contest. A metric that only some of the duels have is dropped.
    pub fn merge(&mut self, mut other: Self) {
        if self.metrics != other.metrics {
            self.keep_metrics_of(&other);
            other.keep_metrics_of(self);
        }
        if (&self.features, &self.statuses) != (&other.features, &other.statuses) {
            self.features.clear();
            self.statuses.clear();
        }
        self.bots.iter_mut().zip(&other.bots).for_each(|(bot, more)| bot.tally.merge(&more.tally));
    }

    fn keep_metrics_of(&mut self, other: &Self) {
        let is_kept: Vec<_> = self.metrics.iter().map(|it| other.metrics.contains(it)).collect();
        self.metrics.retain(|metric| other.metrics.contains(metric));
        let has_later_metrics = self.has_later_metrics();
        for BotResults { tally, .. } in &mut self.bots {
            let mut is_kept = is_kept.iter();
            tally.sums.retain(|_| is_kept.next() == Some(&true));
            if !has_later_metrics {
                tally.forget_later_counts();
            }
        }
    }

    /// False if release 1 played any of the duels.
    pub fn has_later_metrics(&self) -> bool {
        self.metrics.iter().any(|(name, _)| name == CHEAP_DAMAGE)
    }

    pub fn is_of_a_group(&self) -> bool {
        self.metrics.iter().any(|(name, _)| name == OFFSCREEN)
    }

    /// Whether this metric or extreme was measured. Even so, it may have no value.
    pub fn has(&self, metric: &str) -> bool {
        self.metrics.iter().any(|(name, _)| name == metric)
            || self.extremes().any(|extreme| extreme.name() == metric)
    }

    fn extremes(&self) -> impl Iterator<Item = Extreme> + use<> {
        let (has_later, is_of_a_group) = (self.has_later_metrics(), self.is_of_a_group());
        Extreme::ALL.into_iter().filter(move |it| match it {
            Extreme::LongestEnemyStunlockMs => has_later,
            Extreme::MostAttackers => is_of_a_group,
            _ => true,
        })
    }

    /// One digest over every duel of every bot.
    pub fn digest(&self) -> u64 {
        self.bots.iter().fold(0, |digest, bot| digest.wrapping_add(bot.tally.digest))
    }

    pub fn summary(&self) -> Vec<SummaryRow> {
        self.bots.iter().flat_map(|bot| self.summary_of(bot)).collect()
    }

    /// One bot's figure for one metric, if it is defined.
    pub fn value(&self, bot: &BotResults, metric: &str) -> Option<f64> {
        self.summary_of(bot).find(|row| row.metric == metric)?.value
    }

    pub fn summary_of<'a>(&'a self, bot: &'a BotResults) -> impl Iterator<Item = SummaryRow> + 'a {
        let tally = &bot.tally;
        let row = |metric: &str, value, interval, n| SummaryRow {
            bot: bot.name.clone(),
            metric: metric.into(),
            value,
            interval,
            n,
        };
        let ratios = self.metrics.iter().zip(&tally.sums).map(move |((name, scale), sums)| {
            let estimate = sums.estimate(*scale, tally.duels);
            // Health is counted in thousandths, which are no measure of the evidence.
            let n = match scale {
                Scale::Frequency(_) => tally.duels,
                _ if name == CHEAP_DAMAGE => sums.duels_with_y,
                _ => sums.total_y(),
            };
            let interval = estimate.filter(|it| it.high.is_finite()).map(|it| (it.low, it.high));
            row(name, estimate.map(|it| it.value), interval, n)
        });
        let extremes = self.extremes().map(move |extreme| {
            let record = tally.records[extreme as usize];
            let value = record.map(|record| extreme.value(record.figure, self.tick_hz));
            row(extreme.name(), value, None, tally.duels)
        });
        ratios.chain(extremes)
    }
}

//! A scenario that is ready to play.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use sparring_ai::behaviour::Behaviour;
use sparring_ai::bot::Profile;
use sparring_ai::policy::{Feature, Selection};
use sparring_combat::Rules;
use sparring_measure::Measure;
use sparring_players::{Character, Repertoire, Rule, RuleList};
use sparring_policy::{Contract, ModelFile};
use sparring_script::Library;

use crate::files::Text;

pub(crate) const UNPLAYED_BUILD: &str =
    "no bot plays this build; name it as a bot's `build`, or remove it";
/// The keys that change no fight.
const BESIDE_THE_FIGHT: [&str; 7] =
    ["format", "run", "bots", "measure", "gate", "sweep", "exploit"];

/// What the command line changes in a scenario.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Each `--set KEY=VALUE`, in order.
    pub sets: Vec<(String, String)>,
    /// Each `--model`, with the slot that it names, if any.
    pub models: Vec<(Option<String>, PathBuf)>,
    pub duels: Option<u64>,
    pub seed: Option<u64>,
    pub bots: Option<Vec<String>>,
}

/// Checked data in the units of the rules.
#[derive(Clone)]
pub struct Scenario {
    /// The file's name, without folder or extension.
    pub name: String,
    /// Duels for each bot.
    pub duels: u64,
    pub seed: u64,
    pub tick_hz: u32,
    pub time_limit_ticks: u32,
    /// The least and greatest distance between the fighters as a duel starts.
    pub start_distance_um: [i32; 2],
    /// An elite enemy is allowed short telegraphs.
    pub is_elite: bool,
    /// Every build has the same enemy.
    pub builds: Vec<Build>,
    /// The bots that play, in order.
    pub bots: Vec<Contender>,
    pub behaviour: Behaviour,
    /// The model of each of the behaviour's policies.
    pub slots: Vec<Slot>,
    /// The scripted goals, if there are any.
    pub scripts: Option<Arc<Library>>,
    /// For a fight of several, or in an arena with things in it. The enemy above then only stands for them all.
    pub group: Option<Arc<crate::group::Group>>,
    pub measure: Measure,
    pub gate: crate::Gate,
    pub exploit: ExploitSettings,
    pub sweep: crate::SavedSweep,
    /// Every key with its final value, defaults included, laid out as in a scenario file. A file
    /// that it names stands as its SHA-256, so nothing here depends on a folder. A key that
    /// release 1 lacked may be left out: [`with_later_defaults`](crate::with_later_defaults) adds it.
    pub resolved: serde_json::Value,
    /// Every file that was read: scenarios, sheets, scripts, models and their weights.
    pub files: Vec<PathBuf>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<String>,
}

impl Scenario {
    /// The models of the bots that play.
    pub fn player_slots(&self) -> impl Iterator<Item = &Slot> {
        self.bots.iter().filter_map(|bot| match &bot.mind.orders()?.guide {
            Guide::Model(model) => Some(&model.slot),
            _ => None,
        })
    }

    /// A short hash of all that shapes the fight for a player of this build. It leaves out who
    /// plays, the seed, and how duels are measured and judged.
    pub fn fingerprint(&self, build: usize) -> String {
        let mut fight = self.resolved.clone();
        fight["builds"] = fight["builds"][&self.builds[build].name].take();
        if let Some(keys) = fight.as_object_mut() {
            keys.retain(|key, _| !BESIDE_THE_FIGHT.contains(&key.as_str()));
        }
        fight.sort_all_objects();
        Text::new(fight.to_string()).hash[..12].into()
    }

    /// Drops the warning that nobody plays this build, for a command in which a person does.
    pub fn count_as_played(&mut self, build: &str) {
        self.warnings.retain(|it| !it.ends_with(&format!("`builds.{build}`: {UNPLAYED_BUILD}")));
    }

    /// Every model that a run loads: the enemy's, then the players'.
    pub fn all_slots(&self) -> Vec<Slot> {
        self.slots.iter().chain(self.player_slots()).cloned().collect()
    }
}

/// One way of equipping the player, and the rules of its duels.
#[derive(Clone, Debug)]
pub struct Build {
    pub name: String,
    pub rules: Rules,
}

/// A named bot.
#[derive(Clone, Debug)]
pub struct Contender {
    pub name: String,
    pub skill: f64,
    /// Its place in the scenario's builds.
    pub build: usize,
    pub mind: Mind,
}

/// What decides for a bot.
#[derive(Clone, Debug)]
pub enum Mind {
    Classic(Box<Profile>),
    /// People who have each played `practice` duels before.
    Learner {
        character: Arc<Character>,
        practice: u32,
    },
    /// The same people, doing as a designer says.
    Written {
        character: Arc<Character>,
        practice: u32,
        orders: Arc<Orders>,
    },
}

impl Mind {
    /// The duels that each of its people has played before. None for a classic bot, which has no people.
    pub fn practice(&self) -> Option<u32> {
        match self {
            Self::Classic(_) => None,
            Self::Learner { practice, .. } | Self::Written { practice, .. } => Some(*practice),
        }
    }

    #[inline]
    pub fn orders(&self) -> Option<&Orders> {
        if let Self::Written { orders, .. } = self { Some(orders) } else { None }
    }
}

/// What a designer has told a bot to do.
#[derive(Debug)]
pub struct Orders {
    pub repertoire: Repertoire,
    pub guide: Guide,
}

#[derive(Debug)]
pub enum Guide {
    Rules(RuleList),
    /// With the numbers that the script remembers as a duel starts.
    Script {
        library: Arc<Library>,
        numbers: Vec<f64>,
    },
    Model(PlayerModel),
}

#[derive(Debug)]
pub struct PlayerModel {
    pub slot: Slot,
    pub features: Vec<Feature>,
    /// An action is legal when its rule holds and can be done.
    pub actions: Vec<Rule>,
    pub selection: Selection,
}

/// What a search for a cheap way to win looks for, and how hard.
#[derive(Clone, Debug, PartialEq)]
pub struct ExploitSettings {
    pub max_win_rate: f64,
    pub skill: f64,
    /// Its place in the scenario's builds.
    pub build: usize,
    /// The most that it plays in all.
    pub duels: u64,
}

/// A model, known to fit its policy.
#[derive(Clone)]
pub struct Slot {
    pub file: Arc<ModelFile>,
    pub contract: Contract,
    /// The numbers that the model carries from one decision to the next.
    pub state_len: usize,
}

impl Slot {
    /// Whether a decision depends on earlier ones.
    pub fn has_memory(&self) -> bool {
        self.state_len > 0 || self.contract.history() > 1
    }

    /// Whether one loaded model serves both.
    #[inline]
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.file.hash() == other.file.hash() && self.contract == other.contract
    }

    /// What is wrong with these scores of the model's, if one is NaN or ∞.
    pub fn unsound_scores(
        &self,
        features: &[Feature],
        observation: &[f32],
        logits: &[f32],
    ) -> Option<String> {
        if logits.iter().all(|&logit| logit < f32::INFINITY) {
            return None;
        }
        let shown =
            features.iter().zip(observation).map(|(it, value)| format!("{}={value}", it.name));
        let score = if logits.iter().any(|logit| logit.is_nan()) { "NaN" } else { "infinity" };
        Some(format!(
            "{}: the model gave {score} for the observation {}. Look for a diverged training run or a division by zero, and export it again",
            self.file.path().display(),
            Vec::from_iter(shown).join(", "),
        ))
    }
}

impl fmt::Debug for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Slot").field("file", &self.file.path()).finish_non_exhaustive()
    }
}

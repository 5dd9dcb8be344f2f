//! Families of changes to the shipped scenarios, each from the mildest to the strongest. The
//! calibration searches them, so it needs no setting that is fitted to one model or one kind of bot.

use serde_json::Value;
use sparring_eval::Error;
use sparring_scenario::{Overrides, Source};

use crate::pool::Store;

/// A scenario, a bot and what is set.
#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub scenario: &'static str,
    pub bot: &'static str,
    pub sets: Vec<(String, String)>,
}

const FLAWLESS: &str = "{ skill = 1, style = 'dodger', no_response = 0, wrong_button = 0, panic = 0, misread = 0, \
     greed = 0, initiative = 0.01, timing_error = '10ms', reaction_mu = '120ms', \
     reaction_tau = '10ms', choice_time = '0ms' }";

impl Variant {
    pub fn shipped(scenario: &'static str, bot: &'static str) -> Self {
        Self { name: scenario.into(), scenario, bot, sets: Vec::new() }
    }

    /// A short duel of a bot that is almost never hit.
    pub fn flawless(scenario: &'static str) -> Self {
        let sets = [("bots.flawless", FLAWLESS), ("enemy.health", "100")];
        let sets = sets.map(|(key, value)| (key.into(), value.into())).into();
        Self { sets, ..Self::shipped(scenario, "flawless") }
    }
}

#[derive(Clone, Copy)]
pub struct Family {
    name: &'static str,
    /// The scenario that is changed. Each is compared with `normal` as it is shipped.
    scenario: &'static str,
    is_flawless: bool,
    /// What each change sets, as `KEY=VALUE` words. In a key, `*` stands for each of the enemy's attacks.
    steps: &'static [&'static str],
}

const fn of_normal(name: &'static str, steps: &'static [&'static str]) -> Family {
    Family { name, scenario: "normal", is_flawless: false, steps }
}

pub const HARDER: Family = of_normal(
    "harder",
    &[
        "knobs.difficulty=0.6",
        "knobs.difficulty=0.75",
        "knobs.difficulty=1",
        "knobs.difficulty=1 knobs.aggression=1",
    ],
);
pub const CALMER: Family = of_normal(
    "calmer",
    &[
        "knobs.aggression=0.25",
        "knobs.aggression=0 policy.rate=5",
        "knobs.aggression=0 policy.rate=5 enemy.moves.*.cooldown=6s",
        "knobs.aggression=0 policy.rate=5 enemy.moves.*.cooldown=15s",
    ],
);
pub const UNGUARDED: Family = of_normal(
    "unguarded",
    &[
        "guard.fairness=false",
        "guard.fairness=false enemy.moves.*.windup=350ms",
        "guard.fairness=false enemy.moves.*.windup=240ms",
        "guard.fairness=false enemy.moves.*.windup=150ms",
        "guard.fairness=false enemy.moves.*.windup=50ms enemy.moves.*.recovery=200ms",
    ],
);
pub const ONE_CHOICE: Family = of_normal(
    "one choice",
    &[
        "policy.top_k=1",
        "policy.top_k=1 knobs.aggression=1",
        "policy.top_k=1 enemy.moves.*.cooldown=4s",
    ],
);
/// The guard's rules on fairness stop more and more of what the enemy asks for.
pub const HELD_BACK: Family = of_normal(
    "held back",
    &[
        "acts.breathe.steps=[{wait='300ms'}]",
        "acts.breathe.steps=[{wait='1f'}] enemy.moves.*.recovery=200ms",
        "acts.breathe.steps=[{wait='1f'}] enemy.moves.*.recovery=100ms enemy.moves.*.hitstun=2s",
        "guard.telegraph_time=800ms",
    ],
);
pub const FRAIL: Family = of_normal(
    "frail",
    &["player.health=40", "player.health=30", "player.health=15", "player.health=5"],
);
pub const SHORTER: Family = of_normal(
    "shorter",
    &[
        "time_limit=90s",
        "time_limit=60s",
        "time_limit=45s",
        "time_limit=30s",
        "time_limit=15s",
        "time_limit=5s",
    ],
);
pub const COMBOS: Family = Family {
    scenario: "unfair",
    ..of_normal("combos", &["", "knobs.aggression=1", "knobs.aggression=1 knobs.difficulty=1"])
};
/// A bot that is almost never hit, and that one combo kills.
pub const RARE_COMBOS: Family = Family {
    scenario: "unfair",
    is_flawless: true,
    ..of_normal("one combo", &["player.health=18", "player.health=30", ""])
};

impl Family {
    /// The unchanged fight of this bot, and each change to it.
    pub fn variants(
        self,
        store: &Store,
        bot: &'static str,
    ) -> Result<(Variant, Vec<Variant>), Error> {
        let plain = |scenario| match self.is_flawless {
            true => Variant::flawless(scenario),
            false => Variant::shipped(scenario, bot),
        };
        let source = Source::read(&store.scenarios.join(format!("{}.toml", self.scenario)))?;
        let resolved = source.compile(&Overrides::default())?.resolved;
        let moves = resolved["enemy"]["moves"].as_object().into_iter().flatten();
        let is_attack = |it: &Value| it["damage"].as_f64().is_some_and(|damage| damage > 0.0);
        let attacks: Vec<_> = moves.filter(|it| is_attack(it.1)).map(|it| it.0.as_str()).collect();
        let changed = self.steps.iter().zip(1..).map(|(step, number)| {
            let mut variant =
                Variant { name: format!("{} {number}", self.name), ..plain(self.scenario) };
            for (key, value) in step.split(' ').filter_map(|word| word.split_once('=')) {
                let names = if key.contains('*') { &attacks[..] } else { &[""] };
                variant
                    .sets
                    .extend(names.iter().map(|name| (key.replace('*', name), value.into())));
            }
            variant
        });
        Ok((plain("normal"), changed.collect()))
    }
}

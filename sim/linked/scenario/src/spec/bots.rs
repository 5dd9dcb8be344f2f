//! The bots that play the player.

use super::{Feature, Named, Selection};
use crate::units::{Direction, Formula, Names, Points, Practice, Real, Share, Temperature, Time};

/// The built-in bots, with their skills.
pub(crate) const TIERS: [(&str, f64); 4] =
    [("novice", 0.1), ("casual", 0.4), ("skilled", 0.7), ("expert", 0.95)];

table! {
    /// A model of a player. A trait that is left out follows from `skill` and `style`.
    Bot {
        /// From 0, the slowest tenth of people, to 1, the fastest.
        skill: Share = Share(0.5),
        /// What decides for it: `learner`, which learns the fight; `classic`, which is told the enemy's
        /// moves; or your own `rules`, `script` or `model`. `learner` in format 2.
        mind: Mind = Mind::Classic,
        /// The duels that each person has played before. If left out, from 2 to 5 by skill for a
        /// learner, and none for a mind of your own.
        practice: Option<Practice>,
        /// For `rules`: the first that holds and can be done is done.
        rules: Option<Vec<PlayerRule>>,
        /// For `script`: the Luau file.
        script: Option<String>,
        /// For `script`: the numbers that it keeps, each with its value as a duel starts.
        memory: Option<Named<Real>>,
        /// For `model`: the ONNX file.
        model: Option<String>,
        /// The model's inputs, in order, unless its metadata gives another order.
        features: Option<Names>,
        /// The model's actions, in order, unless its metadata gives another order.
        actions: Option<Names>,
        /// Inputs by name, beyond those that are named for what the player perceives.
        own_features: Option<Named<Feature>>,
        /// Actions by name, beyond those that are named for a move or for footwork.
        own_actions: Option<Named<PlayerRule>>,
        /// The output that holds the model's scores, where several have the right shape.
        output: Option<String>,
        /// How one of the actions that can be done is picked. `sample` if left out.
        selection: Option<Selection>,
        /// For `sample`: below 1 favours the best action, and above 1 evens the odds.
        temperature: Option<Temperature>,
        /// How it likes to fight.
        style: Style = Style::Balanced,
        /// The build that it plays. `player` itself if left out.
        build: Option<String>,
        /// What it never does: `block`, `run`, or a role such as `parry` or `heal`.
        never: Names,
        /// The mean of the normal part of its ex-Gaussian reaction time.
        reaction_mu: Option<Time>,
        /// The standard deviation of that part.
        reaction_sigma: Option<Time>,
        /// The mean of the exponential tail.
        reaction_tau: Option<Time>,
        /// Added when there is more than one answer to choose from.
        choice_time: Option<Time>,
        /// The standard deviation of a press that it has had long to prepare.
        timing_error: Option<Time>,
        /// The standard deviation of a wait that it times, as a share of the wait.
        timing_drift: Option<Share>,
        /// The chance of not seeing an attack at all.
        no_response: Option<Share>,
        /// The chance of giving another answer than it meant to.
        wrong_button: Option<Share>,
        /// The chance of dodging on sight, however early that is.
        panic: Option<Share>,
        /// The chance of taking an attack for another.
        misread: Option<Share>,
        /// The tendency to attack when there is no time to.
        greed: Option<Share>,
        /// The tendency to keep stamina for defence.
        stamina_care: Option<Share>,
        /// The tendency to wait for a safe moment to heal.
        healing_sense: Option<Share>,
        /// The share of health under which it wants to heal.
        heal_below: Option<Share>,
        /// The tendency to start an exchange without an opening.
        initiative: Option<Share>,
        /// The tendency to stay out of reach.
        keep_away: Option<Share>,
        /// The weight of dodging among its answers.
        dodge_weight: Option<Points>,
        /// The weight of blocking.
        block_weight: Option<Points>,
        /// The weight of parrying.
        parry_weight: Option<Points>,
    }
}

table! {
    /// One thing for a player to do, and when.
    PlayerRule {
        /// A condition on what the player has perceived. It always holds if left out.
        when: Option<Formula>,
        /// A move's name, or `approach`, `retreat`, `circle_left`, `circle_right`, `get_behind`,
        /// `take_cover`, `hold_doorway`, `line_up_drop`,
        /// `block` or `wait`.
        #[serde(rename = "do")]
        order: Option<String>,
        /// A dodge's direction: `forward`, `back`, `left`, `right`, or degrees to the left of forward.
        direction: Option<Direction>,
        /// Whether footwork is done at a run.
        run: bool,
        /// Whether a move that has a `hold` is held for as long as it allows.
        charge: Option<bool>,
    }
}

words!(Mind { Classic, Learner, Rules, Script, Model });
words!(Style { Balanced, Dodger, Parrier, Blocker, Masher, Kiter });

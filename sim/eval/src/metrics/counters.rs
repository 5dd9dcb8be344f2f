//! What one duel comes to, in whole numbers.

/// How a duel ended, for the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    Win,
    Loss,
    /// Both fell on one tick.
    Draw,
    #[default]
    Timeout,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Timeout => "timeout",
        }
    }
}

/// Declares the counters once, so that a column of `duels.csv` cannot part from its field.
macro_rules! counters {
    ($($(#[$note:meta])* $name:ident,)*) => {
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct Counters {
            pub outcome: Outcome,
            pub ticks: u64,
            /// Answers of a policy, picks from a table, and scripts that pushed goals.
            pub decisions: u64,
            pub hits: u64,
            pub unavoidable_hits: u64,
            pub digest: u64,
            /// None if the enemy never attacked.
            pub min_telegraph_ticks: Option<u64>,
            /// One bit for each phase that the duel reached.
            pub phases: u64,
            $($(#[$note])* pub $name: u64,)*
        }

        impl Counters {
            /// The names of [`further`](Self::further), in order.
            pub const FURTHER: &[&str] = &[$(stringify!($name)),*];

            /// The plain counts that follow the first columns of `duels.csv`.
            pub fn further(&self) -> impl Iterator<Item = u64> {
                [$(self.$name),*].into_iter()
            }

            /// The same counts, to be filled in from those columns.
            pub fn further_mut(&mut self) -> impl Iterator<Item = &mut u64> {
                [$(&mut self.$name),*].into_iter()
            }
        }
    };
}

counters! {
    punish_hits,
    unreactable_hits,
    attacks,
    attacks_that_hit,
    reaction_violations,
    attacks_during_stun,
    repeats,
    input_reads,
    stunlock_chains,
    longest_stunlock_hits,
    longest_stunlock_ticks,
    damage_taken_milli,
    /// The duel's length, if there was no hit.
    first_hit_tick,
    recoveries,
    punish_window_ticks,
    policy_decisions,
    /// Policy decisions whose best action was vetoed.
    vetoes,
    fallbacks,
    /// Attacks that a fairness rule stopped: a policy's best action, or a move about to start.
    fairness_vetoes,
    multiply_adds,
    goal_activations,
    script_calls,
}

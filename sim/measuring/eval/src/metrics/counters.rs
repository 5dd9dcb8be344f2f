//! What one duel comes to, in whole numbers.

/// How a duel ended, for the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DuelEnd {
    Win,
    Loss,
    /// Both fell on one tick.
    Draw,
    #[default]
    Timeout,
}

impl DuelEnd {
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
    (
        further { $($(#[$note:meta])* $name:ident,)* }
        later { $($(#[$later_note:meta])* $later:ident,)* }
        group { $($(#[$group_note:meta])* $group:ident,)* }
    ) => {
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct Counters {
            pub outcome: DuelEnd,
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
            $($(#[$later_note])* pub $later: u64,)*
            $($(#[$group_note])* pub $group: u64,)*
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

            /// The names of [`later`](Self::later), in order.
            pub const LATER: &[&str] = &[$(stringify!($later)),*];

            /// The counts that end a row of `duels.csv`. A run of release 1 lacks them.
            pub fn later(&self) -> impl Iterator<Item = u64> {
                [$(self.$later),*].into_iter()
            }

            /// The same counts, to be filled in from those columns.
            pub fn later_mut(&mut self) -> impl Iterator<Item = &mut u64> {
                [$(&mut self.$later),*].into_iter()
            }

            /// The names of [`of_group`](Self::of_group), in order.
            pub const OF_GROUP: &[&str] = &[$(stringify!($group)),*];

            /// The counts that only a group's `duels.csv` has, after all the others.
            pub fn of_group(&self) -> impl Iterator<Item = u64> {
                [$(self.$group),*].into_iter()
            }

            /// The same counts, to be filled in from those columns.
            pub fn of_group_mut(&mut self) -> impl Iterator<Item = &mut u64> {
                [$(&mut self.$group),*].into_iter()
            }
        }
    };
}

counters! {
    further {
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
    later {
        too_fast_hits,
        /// Excused or not.
        trapped_hits,
        excused_hits,
        /// From unavoidable and too fast hits, and from the status effects that they inflicted.
        cheap_damage_milli,
        one_shots,
        enemy_stunlock_chains,
        longest_enemy_stunlock_ticks,
    }
    group {
        most_attackers,
        offscreen_hits,
        /// Those of them that nothing warned of.
        unannounced_hits,
        /// Excused or not.
        overlap_hits,
        surrounded_ticks,
        target_switches,
        enemy_target_switches,
        /// Summed over the enemies: the ticks in which one wanted to move, and those in which it was stuck.
        travel_ticks,
        stuck_ticks,
        zone_damage_milli,
        player_falls,
        enemy_falls,
        vetoed_places,
        vetoed_tokens,
        vetoed_attacks,
        vetoed_gap,
        vetoed_offscreen,
    }
}

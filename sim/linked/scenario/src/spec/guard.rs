//! The guard's rules, and the thresholds of the metrics that check them.

use super::Named;
use crate::units::{Count, Names, Share, Time};

table! {
    /// The rules that have the last word on each of the enemy's moves.
    Guard {
        /// False switches off all five fairness rules.
        fairness: bool = true,
        /// No move that beats a block while the player cannot evade.
        cannot_evade: bool = true,
        /// No attack that would land before the player is free to answer it.
        free_to_answer: bool = true,
        /// No attack while the player has no control, or within `grace_time` of regaining it.
        grace: bool = true,
        /// No attack with less warning than `telegraph_time`.
        min_telegraph: bool = true,
        /// No attack after `max_hits` hits in a row.
        consecutive_hits: bool = true,
        /// The time that `free_to_answer` leaves the player, beyond an evasion's own start-up.
        answer_time: Time = Time::Milliseconds(50.0),
        /// The time that `grace` leaves the player.
        grace_time: Time = Time::Milliseconds(250.0),
        /// The warning that `min_telegraph` demands.
        telegraph_time: Time = Time::Milliseconds(250.0),
        /// The hits in a row that `consecutive_hits` allows.
        max_hits: Count = Count(3),
        /// The time without a hit that ends a run of hits.
        hits_reset: Time = Time::Seconds(2.0),
        /// The share of full stamina that the enemy must have, by move.
        stamina: Named<Share>,
    }
}

table! {
    /// The thresholds of the metrics.
    Measure {
        /// A hit with no escape this long after its cue is unreactable.
        reaction: Time = Time::Milliseconds(250.0),
        /// An attack that starts sooner after the player regains control is a reaction violation.
        recovery_grace: Time = Time::Milliseconds(250.0),
        /// A hit that lands sooner after the player regains control continues a stunlock.
        stunlock_gap: Time = Time::Milliseconds(100.0),
        /// What counts as an escape besides dodges and parries: `block`, `run`.
        escapes: Names,
        /// The causes that do not make a hit unavoidable: `stunned`, `committed`, `exhausted`, `no_window`. It
        /// also takes the details of `committed`: `healing`, `attacking`, `evading`, `trapped`.
        excused: Names,
        /// Whether excusing `committed` excuses a roll trap too. False in format 2.
        committed_excuses_trapped: bool = true,
        /// One hit or stunlock chain that takes this share of the player's full health is a one-shot.
        one_shot: Share = Share(0.9),
    }
}

//! Stances, wake-ups, hazards and meters.

use crate::units::{Factor, Metres, Names, Points, Time};

table! {
    /// A bar that fills under pressure. Full, it breaks, and opens the fighter to a critical.
    Stance {
        /// The stance damage that breaks it. At 0 the fighter has no stance.
        full: Option<Points>,
        /// What drains each second.
        drain: Points,
        /// The wait for that, after it has filled some more.
        delay: Time,
        /// Multiplies the drain while the fighter blocks.
        drain_blocking: Factor = Factor(1.0),
        /// Multiplies the drain with no health left. At full health it is whole.
        drain_dying: Factor = Factor(1.0),
        /// The share of a strike's stance damage that the fighter takes when it blocks the strike.
        blocking: Factor,
        /// The share that it takes when it parries the strike. That never breaks it.
        parrying: Factor,
        /// The share of its own strike's stance damage that it takes when that is parried.
        parried: Factor,
        /// Control lost when it breaks.
        stun: Time = Time::Seconds(3.0),
    }
}

table! {
    /// A fighter is down for the strike's `hitstun`, and then gets up.
    WakeUp {
        /// The time that getting up takes.
        get_up: Time,
        /// When nothing can touch it.
        invulnerable: Floor = Floor::Always,
        /// The moves that may start while it gets up.
        moves: Names,
    }
}

words!(Floor { Always, Down, GettingUp, Never });

table! {
    /// A strike that stays where it is laid.
    Hazard {
        /// Its size, in metres.
        radius: Metres = Metres(1.5),
        /// Whether it is laid under the opponent.
        aimed: bool,
        /// How far ahead it is laid, in metres. For one that is aimed, how far it can be, and 15 if left out.
        distance: Option<Metres>,
        /// How long it shows before it can hurt.
        delay: Time,
        /// How long it can then hurt.
        lasts: Time = Time::Milliseconds(100.0),
        /// The time from one contact until it can hurt again. If left out, its first contact ends it.
        every: Option<Time>,
    }
}

table! {
    /// A meter for a status effect.
    BuildUp {
        /// The build-up that fills it.
        full: Points = Points(100.0),
        /// What decays each second.
        decay: Points,
        /// The wait for that, after a hit has added to it.
        delay: Time,
    }
}

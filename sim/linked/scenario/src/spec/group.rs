//! Several fighters, the director over them, and the things in an arena.

use super::Named;
use crate::units::{
    Bearing, Count, Degrees, Factor, Formula, Metres, Names, Place, Places, Points, Time, TurnRate,
};

table! {
    /// A kind of enemy or ally. Any other key is laid over its scenario, and a fighter's key over its `[enemy]`.
    Kind {
        /// The scenario that has its fighter, AI, models and guard. This file itself if left out.
        from: Option<String>,
        /// How many there are.
        count: Count = Count(1),
        /// Where they start: one place to gather round, or a list with a place for each.
        at: Option<Places>,
        /// Which way they face, in degrees to the left of east. Toward the player if left out.
        facing: Option<Bearing>,
        /// They arrive no sooner than this.
        after: Time,
        /// They arrive once this condition holds.
        when: Option<Formula>,
        /// The kind whose names that condition reads. The first enemy that is there from the start if left out.
        of: Option<String>,
        /// What each takes of `director.places`. At 0 it needs no place.
        weight: Points = Points(4.0),
        /// What each of its attacks takes of `director.attacks`.
        attack_weight: Points = Points(4.0),
        /// The same by move.
        attack_weights: Named<Points>,
        aggro: Aggro,
    }
}

table! {
    /// How a fighter notices its opponents, and chooses among them.
    Aggro {
        /// How far it sees, in metres.
        sight: Metres = Metres(60.0),
        /// The whole arc that it sees, in degrees.
        sight_arc: Degrees = Degrees(140.0),
        /// How far it hears a run or a move, through walls too.
        hearing: Metres = Metres(6.0),
        /// How far its friends hear it call, when it notices someone.
        call: Metres = Metres(12.0),
        /// How far from its start it goes before it gives up and returns. No limit if left out.
        leash: Option<Metres>,
        /// The threat of an opponent, who is `player` here. It goes for the highest.
        score: Formula = Formula::Text("100 * player.damage_dealt / (1 + player.since_damage / 10) - distance".into()),
        /// The lead that another opponent needs to become its target.
        hysteresis: Points = Points(3.0),
    }
}

table! {
    /// The rules that make enemies take turns.
    Director {
        /// False switches off all its rules.
        enabled: bool = true,
        /// Rules to switch off: `places`, `tokens`, `attacks`, `gap` or `offscreen`.
        without: Names,
        /// How many may be attacking at once.
        tokens: Count = Count(2),
        /// The weight of enemies that may close in on one target.
        places: Points = Points(12.0),
        /// The weight of attacks that may be under way on one target.
        attacks: Points = Points(10.0),
        /// The least time between two enemies' impacts on one target.
        gap: Time = Time::Milliseconds(900.0),
        /// What becomes of an attack on the player from outside the camera.
        offscreen: Offscreen = Offscreen::Announce,
        /// How far from its target an enemy with no place waits, in metres.
        wait_distance: Metres = Metres(5.5),
    }
}

words!(Offscreen { Announce, Forbid });

table! {
    /// What the player can see.
    Camera {
        /// The whole arc, in degrees.
        arc: Degrees = Degrees(140.0),
        /// How fast it turns toward the player's target, in degrees a second.
        turn_speed: TurnRate = TurnRate(360.0),
    }
}

/// A table that also has the keys of a shape.
macro_rules! shaped_table {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        table! {
            $(#[$meta])*
            $name {
                /// The centre of a circle.
                at: Option<Place>,
                /// Its radius, in metres.
                radius: Option<Metres>,
                /// One end of a strip, in place of those.
                from: Option<Place>,
                /// Its other end.
                to: Option<Place>,
                /// Its width, in metres. 0.5 if left out.
                width: Option<Metres>,
                $($fields)*
            }
        }
    };
}

shaped_table! {
    /// A pillar, a wall or a pit: a circle, or a strip with round ends.
    Piece {}
}

shaped_table! {
    /// Ground that hurts or slows.
    Zone {
        /// Whether it is everywhere but in its shape.
        outside: bool,
        /// The radius that it goes to, in metres.
        closes_to: Option<Metres>,
        /// How long that takes.
        closes_in: Time = Time::Seconds(30.0),
        /// Health taken by each pulse.
        damage: Points,
        /// The time between pulses.
        pulse: Time = Time::Seconds(1.0),
        /// Scales walking and running.
        speed: Factor = Factor(1.0),
        /// Whom it affects.
        affects: Affected = Affected::Everyone,
        /// It is there while this condition holds. Always if left out.
        when: Option<Formula>,
        /// The kind whose names that condition reads.
        of: Option<String>,
    }
}

words!(Affected { Everyone, Players, Enemies });

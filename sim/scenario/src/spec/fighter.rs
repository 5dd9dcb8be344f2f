//! Fighters, their moves and status effects.

use super::Named;
use crate::units::{
    Bearing, Count, Degrees, Factor, Metres, Names, Points, Share, Speed, TickRate, Time, TurnRate,
    Window,
};

table! {
    /// A body and its moves.
    Fighter {
        /// For the enemy alone: whether it is allowed short telegraphs.
        elite: bool,
        /// The size of its body, in metres.
        radius: Metres = Metres(0.4),
        /// Full health.
        health: Points = Points(100.0),
        /// Full stamina.
        stamina: Points = Points(100.0),
        /// Stamina regained each second, unless blocking or running.
        stamina_regen: Points = Points(45.0),
        /// The wait for that, after stamina is spent.
        stamina_delay: Time = Time::Milliseconds(700.0),
        /// The poise damage that staggers it. At 0, every hit does.
        poise: Points,
        /// The time without a hit after which poise is full again.
        poise_reset: Time = Time::Seconds(5.0),
        /// Scales the hitstun of the first, second and later staggers in a row. The last entry repeats.
        hitstun_decay: Vec<Factor>,
        /// The time in control after which a stagger counts as the first again.
        stagger_reset: Time = Time::Milliseconds(500.0),
        /// In metres a second.
        walk_speed: Speed = Speed(3.0),
        /// In metres a second.
        run_speed: Speed = Speed(4.8),
        /// How fast it turns toward the opponent outside a move, in degrees a second.
        turn_speed: TurnRate = TurnRate(720.0),
        /// The whole arc that a block or parry covers, in degrees. At 0 it cannot block.
        block_arc: Degrees = Degrees(180.0),
        /// The share of damage that passes through its block.
        block_damage: Share,
        /// Control lost when its block breaks.
        guard_break_stun: Time = Time::Seconds(1.2),
        /// Control lost when its strike is parried.
        parried_stun: Time = Time::Seconds(1.5),
        /// Its moves, by name.
        moves: Named<Move>,
        /// Inherited moves to leave out.
        without: Names,
        /// A spreadsheet that adds moves, or changes them.
        sheet: Option<Sheet>,
    }
}

table! {
    /// A CSV file or a workbook, with a row for each move, and a column for each key.
    Sheet {
        /// Its path.
        file: Option<String>,
        /// The frames in a second, for its times that have no unit.
        frame_rate: Option<TickRate>,
        /// For a workbook with several tabs of moves, the one to read.
        tab: Option<String>,
        /// For any key, the heading of its column. An empty heading means that no column is read for it.
        columns: Option<Named<String>>,
    }
}

/// A table that also has the keys of a strike, which a move and each of its hits share.
macro_rules! striking_table {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        table! {
            $(#[$meta])*
            $name {
                $($fields)*
                /// How long it is active. For a strike, 100 ms if left out.
                active: Option<Time>,
                /// Health taken by a hit.
                damage: Option<Points>,
                /// From the attacker's centre to the target's edge, in metres.
                reach: Option<Metres>,
                /// The whole arc of the strike, in degrees. 90 if left out.
                arc: Option<Degrees>,
                /// The strike's direction, in degrees to the left of the facing.
                direction: Option<Bearing>,
                /// Shoots, in place of `reach` and `arc`.
                projectile: Option<Projectile>,
                /// Poise taken by a hit. The same as `damage` if left out.
                poise_damage: Option<Points>,
                /// Stamina taken by a block. The same as `damage` if left out.
                stamina_damage: Option<Points>,
                /// Control lost by a staggered target, counting the tick of contact. 330 ms if left out.
                hitstun: Option<Time>,
                /// How long a blocker is held. 200 ms if left out.
                blockstun: Option<Time>,
                /// How far the target slides, in metres.
                pushback: Option<Metres>,
                /// What it does to a block.
                threat: Option<Threat>,
                /// Whether it passes through a parry. A grab does, unless this is false.
                unparryable: Option<bool>,
                /// Whether it floors the target, whatever its poise.
                knockdown: Option<bool>,
                /// The status that a hit gives the target.
                inflicts: Option<String>,
            }
        }
    };
}

striking_table! {
    /// Something that a fighter commits to. Times inside it count from its start.
    Move {
        /// What it is for. If left out, this follows from what it does.
        role: Option<Role>,
        /// The time before the first active tick.
        windup: Option<Time>,
        /// The time after the last active tick.
        recovery: Time,
        /// When an opponent can first see it coming.
        cue: Time,
        /// Stamina needed, and spent as it starts.
        stamina: Points,
        /// The time from one start to the next.
        cooldown: Time,
        /// Uses in a duel. No limit if left out.
        charges: Option<Count>,
        /// How long it keeps turning toward the opponent. Its windup if left out.
        tracking: Option<Time>,
        /// How fast it does so, in degrees a second.
        tracking_speed: TurnRate = TurnRate(180.0),
        /// Stretches that carry the fighter along, in order.
        motion: Vec<Motion>,
        /// When nothing can touch the fighter.
        invulnerable: Window = Window::Never,
        /// When the fighter deflects strikes from in front.
        parry: Window = Window::Never,
        /// When only a grab can stagger the fighter.
        armour: Window = Window::Never,
        /// When other moves may cut it short.
        cancels: Vec<Cancel>,
        /// Named times, which interrupts can answer.
        markers: Named<Time>,
        /// Health restored as its windup ends.
        heal: Points,
        /// The status that the fighter gains as its windup ends.
        grants: Option<String>,
        /// Several hit windows, in order. Each takes from the move whatever it leaves out.
        hits: Vec<Hit>,
    }
}

striking_table! {
    /// One hit window or projectile of a move.
    Hit {
        /// The time since the window before closed.
        gap: Time,
    }
}

table! {
    /// Something that flies straight.
    Projectile {
        /// In metres a second.
        speed: Speed = Speed(15.0),
        /// Its size, in metres.
        radius: Metres = Metres(0.2),
        /// How far it flies, in metres.
        range: Metres = Metres(15.0),
    }
}

table! {
    /// A stretch of a move that carries the fighter along.
    Motion {
        /// When.
        during: Window = Window::Active,
        /// How far, in metres.
        distance: Metres,
        /// Which way, in degrees to the left of the facing. A dodge adds its own direction.
        direction: Bearing,
    }
}

table! {
    /// A stretch of a move in which another may start.
    Cancel {
        /// When.
        during: Window = Window::Recovery,
        /// The moves that may start. Any if left out.
        into: Option<Names>,
    }
}

words!(Role { Attack, Special, Riposte, Cast, Dodge, Parry, Heal, Item, Other });
words!(Threat { Blockable, GuardBreak, Unblockable, Grab });

table! {
    /// A timed effect on a fighter. Gaining it again restarts its time.
    Status {
        /// How long it lasts.
        duration: Time = Time::Seconds(5.0),
        /// The time between pulses of damage.
        pulse: Time = Time::Seconds(1.0),
        /// Health taken by each pulse.
        damage: Points,
        /// Scales walking and running.
        speed: Factor = Factor(1.0),
        /// Scales the damage of the fighter's strikes.
        damage_dealt: Factor = Factor(1.0),
        /// Scales the damage of strikes on the fighter.
        damage_taken: Factor = Factor(1.0),
        /// Scales stamina regeneration.
        stamina_regen: Factor = Factor(1.0),
    }
}

//! Fighters, their moves and status effects.

use super::{BuildUp, Hazard, Named, Stance, WakeUp};
use crate::units::{
    Amounts, Bearing, Count, Degrees, Factor, Formula, Metres, Names, Points, Range, Share, Speed,
    TickRate, Time, Tracking, TurnRate, Window,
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
        /// A second bar, which fills under pressure and opens it to a critical.
        stance: Option<Stance>,
        /// How it comes out of a knockdown.
        wake_up: Option<WakeUp>,
        /// Whether a hit while it is stunned staggers it anew. True if left out.
        stun_restarts: Option<bool>,
        /// The time after it regains control in which only a grab can stagger it.
        stagger_immunity: Option<Time>,
        /// How long a press is kept that its own move or stun holds up.
        input_buffer: Option<Time>,
        /// The hit-stop of each of its melee strikes that gives none of its own.
        hit_stop: Option<Time>,
        /// The whole arc that counts as its back, in degrees. 90 if left out.
        back_arc: Option<Degrees>,
        /// By status, what multiplies the build-up that it takes to fill its meter.
        resistance: Option<Named<Factor>>,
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
                /// Lays a circle on the ground, in place of `reach` and `arc`.
                hazard: Option<Hazard>,
                /// What a hit adds to the target's stance. The same as `poise_damage` if left out.
                stance_damage: Option<Points>,
                /// By status, what a hit adds to the target's meter for it.
                build_up: Option<Amounts>,
                /// Its kinds, such as `low`, which an evasion can name.
                tags: Option<Names>,
                /// How long both fighters freeze after it hits, or is blocked or parried.
                hit_stop: Option<Time>,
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
        /// When it turns toward the opponent: a window, or a time from its start. Its windup if left out.
        tracking: Option<Tracking>,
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
        /// How long its windup pauses: one time, or a range. The enemy draws from it, and a player chooses.
        hold: Option<Range<Time>>,
        /// For the enemy: a condition that ends the hold, in place of a draw.
        hold_until: Option<Formula>,
        /// How long before the first active tick it visibly lets go. 200 ms if left out.
        release: Option<Time>,
        /// Multiplies its damage after the longest hold. A shorter one gives its share of that.
        charged_damage: Option<Factor>,
        /// The same for its poise damage and stance damage.
        charged_poise_damage: Option<Factor>,
        /// It can start only on one of these: `from_behind`, `after_block`, `after_parry`,
        /// `after_perfect_dodge` or `stance_broken`.
        only: Option<Names>,
        /// It can start only straight after one of these moves.
        follows: Option<Names>,
        /// How long after the fighter is free again that move, block, parry or dodge still counts. 500 ms if left out.
        follow_time: Option<Time>,
        /// When it has its bonus, in the words of `only`.
        bonus_when: Option<Names>,
        /// Multiplies its damage then.
        bonus_damage: Option<Factor>,
        /// Multiplies its poise damage and stance damage then.
        bonus_poise_damage: Option<Factor>,
        /// The first part of its invulnerable window, in which a strike is dodged perfectly.
        perfect: Option<Time>,
        /// Its invulnerable and parry windows stop only strikes that have one of these tags.
        clears: Option<Names>,
        /// They stop no strike that has one of these tags.
        caught_by: Option<Names>,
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
    /// Something that flies.
    Projectile {
        /// In metres a second.
        speed: Speed = Speed(15.0),
        /// Its size, in metres.
        radius: Metres = Metres(0.2),
        /// How far it flies, in metres.
        range: Metres = Metres(15.0),
        /// How fast it turns toward the target until it has been dodged, in degrees a second.
        homing: Option<TurnRate>,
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
        /// A meter that strikes fill. The effect takes hold when it is full.
        build_up: Option<BuildUp>,
        /// Health taken as it takes hold.
        burst: Option<Points>,
        /// The share of full health that is taken too.
        burst_share: Option<Share>,
    }
}

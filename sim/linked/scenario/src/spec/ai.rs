//! How the enemy decides.

use super::{Named, Ordered};
use crate::units::{Bearing, Degrees, Formula, Metres, Names, Points, Range, Real, Time};

table! {
    /// The root of the enemy's behaviour, and what it remembers.
    Ai {
        /// What the enemy does over and over. If left out, its only policy, table or script.
        steps: Option<Vec<Step>>,
        /// Numbers, by name, with their values as a duel starts.
        memory: Named<Real>,
        /// Timers, by name, with the time left on them as a duel starts.
        timers: Named<Time>,
        /// Places around the enemy, by name.
        regions: Named<Region>,
        /// The pause after `steps` fail.
        retry: Time = Time::Milliseconds(100.0),
        /// How often a walking enemy takes a new heading.
        steer_every: Time = Time::Milliseconds(200.0),
        /// The time from a choice to its first step. In format 2 it is a sixtieth of a second at any tick rate.
        choice_time: Time = Time::Frames(1),
        /// Whether a model's choices, times and sides each have luck of their own. True in format 2.
        keyed_luck: bool = false,
        /// How often watched regions are looked at.
        watch_every: Time = Time::Milliseconds(100.0),
    }
}

table! {
    /// A sector or circle that moves and turns with the enemy.
    Region {
        /// Its direction, in degrees to the left of the facing.
        direction: Bearing,
        /// How far its centre lies in that direction, in metres.
        offset: Metres,
        /// Its whole arc, in degrees.
        arc: Degrees = Degrees(360.0),
        /// Its inner radius, in metres.
        near: Metres,
        /// Its outer radius, in metres.
        far: Metres = Metres(3.0),
        /// Whether it is watched as a duel starts.
        watched: bool = true,
    }
}

table! {
    /// One goal, with its options.
    Step {
        /// Makes this move, whether or not it strikes.
        attack: Option<String>,
        /// With `attack`: a dodge's direction, in degrees to the left of the facing.
        direction: Option<Bearing>,
        /// With `attack`: fails if the player is farther than this at its end, in metres.
        within: Option<Metres>,
        /// With `attack`: fails if the player is more than this from straight ahead at its end, in degrees.
        within_angle: Option<Degrees>,
        /// Closes to this distance between centres, in metres.
        approach: Option<Metres>,
        /// Backs off to this distance, in metres. Fails at the wall.
        retreat: Option<Metres>,
        /// Circles the player.
        strafe: Option<Side>,
        /// With `approach`, `retreat` or `strafe`: the time, or range of times, after which it succeeds anyway.
        r#for: Option<Range<Time>>,
        /// With `approach`, `retreat` or `strafe`: whether to run.
        run: Option<bool>,
        /// Stands until the player is within this many degrees of straight ahead.
        turn: Option<Degrees>,
        /// Stands for this time, or range of times.
        wait: Option<Range<Time>>,
        /// Holds a block for this time, or range of times.
        block: Option<Range<Time>>,
        /// Runs these steps in order, until one fails.
        sequence: Option<Vec<Step>>,
        /// Tries these steps in order, until one succeeds.
        first: Option<Vec<Step>>,
        /// A condition that picks `then` or `else`.
        r#if: Option<Formula>,
        /// With `if`: the steps if it holds.
        then: Option<Vec<Step>>,
        /// With `if`: the steps if it does not.
        r#else: Option<Vec<Step>>,
        /// Sets numbers in memory and starts timers, by name, in the order written.
        set: Option<Ordered<Formula>>,
        /// Runs this act.
        act: Option<String>,
        /// Runs an act drawn from this table.
        table: Option<String>,
        /// Runs one of these acts, drawn by weight.
        choose: Option<Named<Formula>>,
        /// Runs the one of these acts with the highest score above 0. The first wins a tie.
        utility: Option<Ordered<Formula>>,
        /// Runs the act that the model in this slot asks for.
        policy: Option<String>,
        /// Runs this script.
        script: Option<String>,
        /// Begins to watch this region.
        watch: Option<String>,
        /// Stops watching this region.
        unwatch: Option<String>,
        /// The time after which the goal fails.
        lifetime: Option<Time>,
    }
}

words!(Side { Left, Right, Either });

table! {
    /// A named list of steps.
    Act {
        /// Run in order. If one fails, the rest are dropped.
        steps: Option<Vec<Step>>,
        /// The fairness rules that do not apply to its attacks.
        waive: Names,
        /// Interrupts that listen while it runs.
        interrupts: Names,
    }
}

table! {
    /// A weighted choice among acts.
    Table {
        /// The weight of each act before any rule. 0 if left out.
        weights: Named<Formula>,
        /// Every rule whose condition holds is applied, in order.
        rules: Vec<WeightRule>,
        /// Soft cooldowns, by the name of a move.
        cooldowns: Named<SoftCooldown>,
    }
}

table! {
    /// Changes some of a table's weights.
    WeightRule {
        /// When it applies. Always if left out.
        when: Option<Formula>,
        /// Weights to replace, by act.
        set: Named<Formula>,
        /// Weights to multiply, by act.
        scale: Named<Formula>,
    }
}

table! {
    /// Replaces the weight, if above 0, of each act that holds a move used a short while ago.
    SoftCooldown {
        /// How long the move cools, from its start.
        r#for: Time = Time::Seconds(10.0),
        /// The weight meanwhile.
        weight: Points = Points(1.0),
    }
}

table! {
    /// An answer to events. It always listens, unless an act or a phase lists it.
    Interrupt {
        /// The events that it answers, such as `player_heals` or `damaged`.
        on: Names,
        /// The markers that it answers: `NAME` in any of the enemy's moves, or `MOVE.NAME`.
        marker: Names,
        /// It answers the player's entering these regions.
        enters: Names,
        /// It answers the player's leaving these regions.
        leaves: Names,
        /// A condition that must hold.
        when: Option<Formula>,
        /// How often it answers, from 0 to 1. Every time if left out.
        chance: Option<Formula>,
        /// The time, or range of times, before it takes effect.
        delay: Option<Range<Time>>,
        /// Whether it drops the pending goals. A move already started plays on.
        clear: bool,
        /// What it runs next.
        steps: Vec<Step>,
        /// Whether an event that it answers stops here.
        consume: bool = true,
        /// False switches it off.
        enabled: bool = true,
    }
}

table! {
    /// A stage of the fight.
    Phase {
        /// What the enemy does over and over. `ai.steps` if left out.
        steps: Option<Vec<Step>>,
        /// Between acts, the phase with the highest score takes over. A condition counts as 1 or 0.
        score: Formula = Formula::Number(0.0),
        /// The lead that another phase needs to take over from this one.
        hysteresis: Points,
        /// What is run on entering it.
        transition: Vec<Step>,
        /// Interrupts that listen during it.
        interrupts: Names,
        /// The only acts that tables and utility choices may pick. Any if left out.
        acts: Option<Names>,
        /// The only actions that a model may take. Any if left out.
        actions: Option<Names>,
    }
}

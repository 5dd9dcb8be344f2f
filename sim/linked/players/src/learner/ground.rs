//! Hazards on the ground: leaving one in time, and not stepping into one.

use sparring_combat::{Angle, Command};

use super::Learner;
use super::situation::{Plan, Situation};
use crate::Intent;
use crate::estimate::Bounded;
use crate::space::Point;

/// It looks this far along its way, and then looks again.
const LOOK_AHEAD: f64 = 0.3;
/// It gives up a planned wait to run only for longer than this.
const WORTH_A_STEP: f64 = 0.1;
/// Turns from a heading, in eighths, the smallest first.
const TURNS: [u16; 8] = [0, 1, 7, 2, 6, 3, 5, 4];

impl Learner {
    /// What to do while the player knows of a hazard.
    #[inline(never)]
    pub(super) fn decide_among_hazards(&mut self, it: &mut Situation<'_>) -> Plan {
        let (now, place) = (it.me.now, it.me.place);
        it.picture.grounds.retain(|ground| now < ground.until);
        let exit = way_out(it);
        if let Some((_, seconds)) = exit {
            it.picture.fear_blasts(place, now, it.me.free_at() + seconds);
        }
        let run = |it: &Situation<'_>, (heading, seconds): (Angle, f64)| match it.me.is_free() {
            true => {
                Plan::new(it.hurry(heading), now + seconds.at_most(LOOK_AHEAD), Intent::LeaveHazard)
            }
            false => Plan::new(Command::Stand, it.me.free_at(), Intent::LeaveHazard),
        };
        match (self.defend(it), exit) {
            (Ok(plan), Some(exit))
                if plan.command == Command::Stand && plan.until > now + WORTH_A_STEP =>
            {
                run(it, exit).ending_by(plan.until)
            }
            (Ok(plan), _) => steer(it, plan),
            (Err(until), Some(exit)) => run(it, exit).ending_by(until),
            (Err(until), None) => {
                let plan = self.pursue(it);
                steer(it, plan).ending_by(until)
            }
        }
    }
}

impl Situation<'_> {
    /// Whether the player knows this place to lie in a hazard.
    #[inline]
    pub(super) fn is_bad_ground(&self, place: Point) -> bool {
        self.picture.grounds.iter().any(|ground| ground.covers(place))
    }

    /// Whether neither a hazard, the wall nor the enemy is at this place.
    fn is_clear(&self, place: Point) -> bool {
        let kit = &self.character.kit;
        !self.is_bad_ground(place)
            && place.length() <= kit.room
            && (place - self.enemy.pose.place).length() >= kit.contact
    }
}

/// For a player in a hazard: the nearest clear ground, as a heading and the time to get there.
fn way_out(it: &Situation<'_>) -> Option<(Angle, f64)> {
    let (kit, place) = (&it.character.kit, it.me.place);
    let ground = it.picture.grounds.iter().find(|ground| ground.covers(place))?;
    let away = place - ground.centre;
    let is_central = away.length() < kit.radius;
    let outward = if is_central { it.bearing() + Angle::eighths(3) } else { away.direction() };
    let exits = TURNS.map(|eighths| {
        let heading = outward + Angle::eighths(eighths);
        let along = away.dot(Point::along(heading, 1.0));
        let length =
            (along * along + ground.reach * ground.reach - away.dot(away)).at_least(0.0).sqrt()
                - along
                + kit.radius / 4.0;
        (heading, length)
    });
    let is_open = |&&(heading, length): &&(Angle, f64)| {
        let midway = place + Point::along(heading, length / 2.0);
        it.is_clear(place + Point::along(heading, length))
            && (midway - it.enemy.pose.place).length() >= kit.contact
    };
    let (heading, length) = *exits.iter().find(is_open).unwrap_or(&exits[0]);
    Some((heading, length / kit.top_speed))
}

/// Turns a step or a dodge as little as will keep it out of every hazard.
fn steer(it: &Situation<'_>, plan: Plan) -> Plan {
    let kit = &it.character.kit;
    let turned = |heading: Angle, length: f64, turns: &[u16]| {
        let is_safe =
            |turn: &Angle| !it.is_bad_ground(it.me.place + Point::along(heading + *turn, length));
        turns.iter().copied().map(Angle::eighths).find(is_safe)
    };
    let go = |pace: fn(Angle) -> Command, heading: Angle, speed: f64| {
        let turn = turned(heading, speed * LOOK_AHEAD, &TURNS[..5]);
        let command = turn.map_or(Command::Stand, |turn| pace(heading + turn));
        Plan { command, ..plan }.ending_by(it.me.now + LOOK_AHEAD)
    };
    match plan.command {
        Command::Start(id, direction) => {
            let dodge = kit.dodges.iter().find(|dodge| dodge.deed.id == id);
            let turn =
                dodge.and_then(|dodge| turned(it.bearing() + direction, dodge.travel, &TURNS));
            Plan { command: Command::Start(id, direction + turn.unwrap_or_default()), ..plan }
        }
        _ if it.is_bad_ground(it.me.place) => plan,
        Command::Walk(heading) => go(Command::Walk, heading, kit.walk_speed),
        Command::Run(heading) => go(Command::Run, heading, kit.top_speed),
        _ => plan,
    }
}

//! Turns where a mind wants to go into a way that the room allows. Minds know only open ground.

use sparring_ai::group::Ways;
use sparring_combat::group::{PLAYER, seats_in};
use sparring_combat::{Angle, Command, Vector};

use super::{Errand, GroupPlay};

// All of these are our own choices.
/// A heading this near to the target's bearing means to reach it.
const AT_THE_TARGET: Angle = Angle::eighths(1);
/// How far ahead a fighter looks for something in its way.
const LOOK_AHEAD_UM: i32 = 700_000;
/// Turns from a heading, in sixteenths, the smallest first.
const SWERVES: [u16; 13] = [0, 1, 15, 2, 14, 3, 13, 4, 12, 5, 11, 6, 10];
/// One that waits keeps this far from its friends, and stands while it is this near to its place.
const SPACING_UM: i32 = 1_200_000;
const SLACK_UM: i32 = 400_000;
/// It runs to a place that is farther than this.
const HURRY_UM: i32 = 3_000_000;

impl GroupPlay<'_> {
    pub(super) fn ways_of(&self, seat: usize) -> &Ways {
        match seat {
            PLAYER => &self.group.player_ways[self.parts.scenario.bots[self.own.bot].build],
            _ => &self.group.kind_at(seat).ways,
        }
    }

    pub(super) fn steered(&self, seat: usize, wish: Command) -> Command {
        let melee = &self.own.melee;
        let (pace, heading): (fn(Angle) -> Command, _) = match wish {
            Command::Walk(heading) => (Command::Walk, heading),
            Command::Run(heading) => (Command::Run, heading),
            _ => {
                return self
                    .way_out_of_harm(seat)
                    .filter(|_| !wish.is_press())
                    .map_or(wish, Command::Run);
            }
        };
        let (room, place) = (self.roster.room(), melee.body(seat).position);
        let goal = melee.target(seat).map(|it| melee.body(it).position);
        let goal =
            goal.filter(|&it| ((it - place).direction() - heading).magnitude() <= AT_THE_TARGET.0);
        let stop = goal.and_then(|goal| {
            self.ways_of(seat).next_stop(room, place, goal).filter(|&it| it != goal)
        });
        let ahead_um = stop.or(goal).map_or(LOOK_AHEAD_UM, |it| (it - place).length_um());
        pace(self.swerved(seat, stop.map_or(heading, |it| (it - place).direction()), ahead_um))
    }

    pub(super) fn toward(&self, seat: usize, goal: Vector, pace: fn(Angle) -> Command) -> Command {
        let place = self.own.melee.body(seat).position;
        let stop =
            self.ways_of(seat).next_stop(self.roster.room(), place, goal).unwrap_or(goal) - place;
        pace(self.swerved(seat, stop.direction(), stop.length_um()))
    }

    /// The nearest heading to this one that meets no obstacle, no zone that hurts and nobody but its target.
    fn swerved(&self, seat: usize, heading: Angle, ahead_um: i32) -> Angle {
        if let Some(way_out) = self.way_out_of_harm(seat) {
            return way_out;
        }
        let (melee, room, radius_um) =
            (&self.own.melee, self.roster.room(), self.roster.radius_um(seat));
        let (place, target) =
            (melee.body(seat).position, melee.target(seat).map_or(0, |it| 1 << it));
        let ahead_um = ahead_um.min(LOOK_AHEAD_UM);
        let reach_um = |it| ahead_um + radius_um + self.roster.radius_um(it);
        let near = self.within(seat, melee.standing() & !(1 << seat) & !target, reach_um);
        let is_open = |&it: &Angle, others: u32| {
            let end = place + Vector::along(it, ahead_um);
            let bumps = |other| {
                (melee.body(other).position - end)
                    .is_within(radius_um + self.roster.radius_um(other))
            };
            !seats_in(others).any(bumps)
                && room.is_open(place, end, radius_um)
                && !self.hurts(seat, end)
        };
        let headings = || SWERVES.into_iter().map(|sixteenths| heading + Angle(sixteenths << 12));
        // In a doorway there is no way round a friend, so it queues behind it.
        headings()
            .take(9)
            .find(|it| is_open(it, near))
            .or_else(|| headings().find(|it| is_open(it, 0)))
            .unwrap_or(heading)
    }

    /// Those of these seats that are within their reach of a fighter. It has no branch to mispredict.
    #[inline]
    fn within(&self, seat: usize, others: u32, reach_um: impl Fn(usize) -> i32) -> u32 {
        let is_near = |it| self.own.melee.offset(seat, it).is_within(reach_um(it));
        seats_in(others).fold(0, |bits, it| bits | u32::from(is_near(it)) << it)
    }

    /// Whether a zone hurts this fighter at this place, or will within a second.
    fn hurts(&self, seat: usize, place: Vector) -> bool {
        let (team, mut zones) =
            (self.roster.seats()[seat].team, self.roster.room().zones().iter().enumerate());
        zones.any(|(number, zone)| {
            let covers = |age| zone.covers(place, team, age + self.parts.scenario.tick_hz);
            zone.pulse_damage_milli > 0 && self.own.melee.zone_age_ticks(number).is_some_and(covers)
        })
    }

    /// For a fighter in a zone that hurts, the way to the nearest safe ground.
    fn way_out_of_harm(&self, seat: usize) -> Option<Angle> {
        let (room, place) = (self.roster.room(), self.own.melee.body(seat).position);
        let steps_um =
            (0..6).map(|doublings| LOOK_AHEAD_UM << doublings).filter(|_| self.hurts(seat, place));
        let mut ways = steps_um.flat_map(|um| (0..8).map(move |it| (Angle::eighths(it), um)));
        let is_way_out = |&(heading, um): &(Angle, i32)| {
            let end = place + Vector::along(heading, um);
            !self.hurts(seat, end) && room.is_open(place, end, self.roster.radius_um(seat))
        };
        ways.find(is_way_out).map(|it| it.0)
    }

    /// One with no place keeps its side of its target, at the director's distance, and spreads out from the others.
    pub(super) fn wait_near(&self, seat: usize, target: usize) -> Command {
        let (melee, radius_um) = (&self.own.melee, self.roster.radius_um(seat));
        let inward = melee.offset(seat, target);
        let excess_um = inward.length_um() - self.group.director.wait_distance_um;
        let (mut step, mut is_queued) = (Vector::ZERO, false);
        let spacing_um = |friend| SPACING_UM + radius_um + self.roster.radius_um(friend);
        let friends = melee.standing() & self.team_of(seat) & !(1 << seat) & !(1 << PLAYER);
        for friend in seats_in(self.within(seat, friends, |it| spacing_um(it) + SLACK_UM)) {
            if self.own.members[friend - 1].errand == Errand::Waiting {
                let (away, least_um) = (melee.offset(friend, seat), spacing_um(friend) - SLACK_UM);
                if away.is_within(least_um) {
                    step =
                        step + Vector::along(away.direction(), 2 * (least_um - away.length_um()));
                }
                is_queued |=
                    melee.offset(friend, target).length_squared() < inward.length_squared();
            }
        }
        // With the ring full it stands in a second row, and does not jostle the first.
        let excess_um = if is_queued { excess_um.min(0) } else { excess_um };
        step = step + Vector::along(inward.direction(), excess_um.clamp(-SPACING_UM, SPACING_UM));
        let end = melee.body(seat).position + Vector::along(step.direction(), LOOK_AHEAD_UM);
        match excess_um {
            HURRY_UM.. => self.toward(seat, melee.body(target).position, Command::Run),
            _ if step.is_within(SLACK_UM)
                || !self.roster.room().is_open(melee.body(seat).position, end, radius_um) =>
            {
                self.steered(seat, Command::Stand)
            }
            _ => Command::Walk(self.swerved(seat, step.direction(), LOOK_AHEAD_UM)),
        }
    }
}

//! What a player makes of the enemies other than its target. In a duel there are none.

use sparring_combat::Angle;

use crate::estimate::{Bounded, chance_of_any};
use crate::pair::Pair;
use crate::space::{Point, degrees_off};

#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    /// From the player to each that it last saw close by.
    pub offsets: Vec<Point>,
    /// The attacks that they begin in a second, and how long those take to land.
    pub attack_rate: f64,
    pub windup: f64,
    /// When the soonest strike of theirs that it has seen coming is due.
    pub due_at: Option<f64>,
}

impl Crowd {
    /// The chance that one of them hits a player who cannot answer for this long, counting its reaction.
    pub fn chance_of_a_hit(&self, seconds: Pair) -> Pair {
        chance_of_any((seconds - self.windup).at_least(0.0) * self.attack_rate)
    }

    /// How many of them a swing at the target should also hit.
    pub fn swept(&self, bearing: Angle, range: f64, half_arc_degrees: f64) -> f64 {
        let is_swept = |it: &&Point| {
            it.length() < range && degrees_off(it.direction() - bearing) < half_arc_degrees
        };
        self.offsets.iter().filter(is_swept).count() as f64
    }

    /// The degrees that they and the target span around the player, and the middle of the widest gap.
    pub fn spread(&self, bearing: Angle) -> (f64, Angle) {
        let directions = || self.offsets.iter().map(|it| it.direction()).chain([bearing]);
        let gap_after = |from: Angle| {
            let turns = directions().map(|to| (to - from).0).filter(|&turn| turn > 0);
            (turns.min().unwrap_or(u16::MAX), from.0)
        };
        let (gap, from) = directions().map(gap_after).max().expect("there is the target");
        (f64::from(u16::MAX - gap) * (360.0 / 65_536.0), Angle(from) + Angle(gap / 2))
    }
}

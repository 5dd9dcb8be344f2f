//! The names that an expression may use.

use crate::expression::names::{Kind, Variable, Vocabulary, place_among};
use sparring_combat::{MoveId, Side, StatusId};

use super::percepts;
use crate::group::GroupFact;
use crate::readings::{Doing, Fact, Reading};

const DUEL_NUMBERS: [(&str, Reading); 13] = [
    ("player.damage_dealt", Reading::Group(GroupFact::Damage)),
    ("player.since_damage", Reading::Group(GroupFact::SinceDamage)),
    ("player.targeted_for", Reading::Group(GroupFact::Time)),
    ("enemy.friends", Reading::Group(GroupFact::Friends)),
    ("enemy.opponents", Reading::Group(GroupFact::Opponents)),
    ("enemy.friends_attacking", Reading::Group(GroupFact::Attackers)),
    ("distance", Reading::Distance),
    ("time", Reading::Time),
    ("since_hit", Reading::SinceAnyHit),
    ("phase_index", Reading::PhaseIndex),
    ("phase_time", Reading::PhaseTime),
    ("hits_in_a_row", Reading::HitsInARow),
    ("player.since_dodge", Reading::SinceDodge),
];

const FIGHTER_NUMBERS: [(&str, Fact); 8] = [
    ("health", Fact::Health),
    ("stamina", Fact::Stamina),
    ("poise", Fact::Poise),
    ("angle", Fact::Angle),
    ("room_behind", Fact::RoomBehind),
    ("since_hit", Fact::SinceHit),
    ("stance", Fact::Stance),
    ("held_for", Fact::HeldFor),
];

const FIGHTER_CONDITIONS: [(&str, Fact); 22] = [
    ("in_front", Fact::Sector(0)),
    ("on_left", Fact::Sector(1)),
    ("behind", Fact::Sector(2)),
    ("on_right", Fact::Sector(3)),
    ("poised", Fact::Poised),
    ("free", Fact::Free),
    ("stunned", Fact::Stunned),
    ("moving", Fact::Moving),
    ("attacking", Fact::Doing(Doing::Attacking)),
    ("recovering", Fact::Doing(Doing::Recovering)),
    ("blocking", Fact::Doing(Doing::Blocking)),
    ("dodging", Fact::Doing(Doing::Dodging)),
    ("parrying", Fact::Doing(Doing::Parrying)),
    ("healing", Fact::Doing(Doing::Healing)),
    ("using_item", Fact::Doing(Doing::UsingItem)),
    ("casting", Fact::Doing(Doing::Casting)),
    ("holding", Fact::Doing(Doing::Holding)),
    ("jumping", Fact::Doing(Doing::Jumping)),
    ("stance_broken", Fact::StanceBroken),
    ("down", Fact::Down),
    ("steady", Fact::Steady),
    ("in_hazard", Fact::InHazard),
];

const FUNCTIONS: [&str; 9] = [
    "since",
    "ready",
    "using",
    "phase",
    "inside",
    "player.has",
    "enemy.has",
    "player.build_up",
    "enemy.build_up",
];

impl Vocabulary {
    /// The first of the functions whose one argument is a name. [`call`](Self::call) also takes
    /// `player.build_up` and `enemy.build_up`.
    pub const NAME_FUNCTIONS: [&str; 7] =
        ["since", "ready", "using", "phase", "inside", "player.has", "enemy.has"];

    /// All such functions of this vocabulary, which for a player's are others.
    #[doc(hidden)]
    pub fn name_functions(&self) -> &'static [&'static str] {
        if self.player_moves.is_some() { &percepts::FUNCTIONS } else { &FUNCTIONS }
    }

    /// Every name that stands alone, such as `distance`, `player.healing` or `memory.combos`.
    pub fn variables(&self) -> Vec<(String, Kind, Variable)> {
        if self.player_moves.is_some() {
            return percepts::variables(self);
        }
        let mut all = Vec::new();
        let mut add = |name: String, kind, reading| all.push((name, kind, Variable(reading)));
        for (name, reading) in DUEL_NUMBERS {
            add(name.into(), Kind::Number, reading);
        }
        for (fighter, side) in [("player", Side::Player), ("enemy", Side::Enemy)] {
            for (facts, kind) in
                [(&FIGHTER_NUMBERS[..], Kind::Number), (&FIGHTER_CONDITIONS[..], Kind::Condition)]
            {
                for &(name, fact) in facts {
                    add(format!("{fighter}.{name}"), kind, Reading::Fighter(side, fact));
                }
            }
        }
        for (cell, name) in (0..).zip(&self.numbers) {
            add(format!("memory.{name}"), Kind::Number, Reading::Number(cell));
        }
        for (cell, name) in (self.numbers.len() as u16..).zip(&self.timers) {
            add(format!("timers.{name}"), Kind::Number, Reading::Timer(cell));
        }
        all
    }

    /// What one of the [`NAME_FUNCTIONS`](Self::NAME_FUNCTIONS) reads for this argument, or a
    /// message that says why it reads nothing.
    pub fn call(&self, function: &str, argument: &str) -> Result<(Kind, Variable), String> {
        if let Some(own_moves) = &self.player_moves {
            return percepts::call(self, own_moves, function, argument);
        }
        let find = |names: &[String], noun: &str| place_among(names, noun, argument);
        let enemy_move = || find(&self.moves, "enemy move").map(MoveId);
        let status = || find(&self.statuses, "status").map(StatusId);
        let has = |side| status().map(|id| Reading::Fighter(side, Fact::Has(id)));
        let build_up = |side| status().map(|id| Reading::Fighter(side, Fact::BuildUp(id)));
        let (kind, reading) = match function {
            "since" => (Kind::Number, Reading::SinceMove(enemy_move()?)),
            "ready" => (Kind::Condition, Reading::Ready(enemy_move()?)),
            "using" => (Kind::Condition, Reading::Using(enemy_move()?)),
            "phase" => (Kind::Condition, Reading::InPhase(find(&self.phases, "phase")?)),
            "inside" => (Kind::Condition, Reading::Inside(find(&self.regions, "region")?)),
            "player.has" => (Kind::Condition, has(Side::Player)?),
            "enemy.has" => (Kind::Condition, has(Side::Enemy)?),
            "player.build_up" => (Kind::Number, build_up(Side::Player)?),
            "enemy.build_up" => (Kind::Number, build_up(Side::Enemy)?),
            _ => return Err(format!("`{function}` does not take a name")),
        };
        Ok((kind, Variable(reading)))
    }
}

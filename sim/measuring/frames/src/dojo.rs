//! The rules under which attacks are measured. The attacker is always the enemy's side, since that
//! is whose hits the proof judges.

use sparring_combat::limits::{LENGTH_UM, SPAN_TICKS};
use sparring_combat::{
    Angle, Delivery, Fighter, Move, MoveId, Occasions, Role, Rules, Side, Span, State, StatusEffect,
};

/// The opening attack. A follow-up is the attacker's last move, which may be the same one.
pub(crate) const OPENER: MoveId = MoveId(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// Every strike connects on its first tick, and nobody moves.
    InReach,
    /// From point-blank, with the moves' own reach, travel and push-back.
    AsItFalls,
}

pub(crate) struct Dojo<'a> {
    moves: &'a [Move],
    /// Without its moves.
    attacker: Fighter,
    defender: Fighter,
    statuses: Vec<StatusEffect>,
}

impl<'a> Dojo<'a> {
    /// One side of a scenario against the other.
    pub fn of_fighter(rules: &'a Rules, side: Side) -> Self {
        let attacker = rules.fighter(side);
        Self::new(attacker, &attacker.moves, rules.fighter(side.opponent()), rules.statuses())
    }

    /// Moves that belong to nobody, between plain fighters.
    pub fn of_moves(moves: &'a [Move]) -> Self {
        Self::new(&Fighter::default(), moves, &Fighter::default(), &[])
    }

    fn new(
        attacker: &Fighter,
        moves: &'a [Move],
        defender: &Fighter,
        statuses: &[StatusEffect],
    ) -> Self {
        let (mut attacker, mut defender) = (attacker.clone(), defender.clone());
        attacker.moves.clear();
        defender.moves.clear();
        let mut statuses = statuses.to_vec();
        statuses.iter_mut().for_each(|status| {
            (status.pulse_damage_milli, status.burst_damage_milli, status.burst_health_permille) =
                (0, 0, 0);
        });
        Self { moves, attacker, defender, statuses }
    }

    /// Their places among the moves.
    pub fn attacks(&self) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(|&place| self.moves[place].is_attack())
    }

    pub fn uses_to_break(&self, attack: usize) -> Option<u32> {
        let strain: u64 =
            self.moves[attack].strikes.iter().map(|it| it.stance_damage_milli as u64).sum();
        let full = self.defender.stance.filter(|_| strain > 0)?.full_milli as u64;
        Some(full.div_ceil(strain) as u32)
    }

    /// Against a defender whom every hit staggers.
    pub fn for_pair(&self, first: usize, second: usize, spacing: Spacing) -> Rules {
        self.rules(first, second, spacing, 0)
    }

    pub fn against_full_poise(&self, attack: usize) -> Rules {
        self.rules(attack, attack, Spacing::InReach, self.defender.poise_milli)
    }

    fn rules(&self, first: usize, second: usize, spacing: Spacing, poise_milli: i32) -> Rules {
        let (mut attacker, mut defender) = (self.attacker.clone(), self.defender.clone());
        // A move after itself must stay one move, to meet its own cooldown.
        let places = if first == second { vec![first] } else { vec![first, second] };
        attacker.moves =
            places.iter().map(|&place| harmless(&self.moves[place], spacing)).collect();
        let follow_up = MoveId(places.len() as u8 - 1);
        let string = &mut attacker.moves[follow_up.index()].follows;
        let may_follow = string.is_empty() || string.iter().any(|id| id.index() == first);
        string.clear();
        let opener = &mut attacker.moves[OPENER.index()];
        for cancel in &mut opener.cancels {
            let is_allowed = cancel.into.iter().any(|id| id.index() == second);
            cancel.into = Vec::from_iter(is_allowed.then_some(follow_up));
        }
        // The opener is measured even if the fighter would need an opening or more stamina for it.
        opener.stamina_cost_milli = opener.stamina_cost_milli.min(attacker.stamina_milli);
        opener.charges = opener.charges.map(|charges| charges.max(1));
        if opener.role == Role::Riposte || opener.only != Occasions::NONE {
            (opener.role, opener.only, opener.charges) = (Role::Attack, Occasions::NONE, Some(1));
        }
        opener.follows.clear();
        if !may_follow {
            attacker.moves[follow_up.index()].charges = Some((follow_up == OPENER).into());
        }

        let longest_ticks = attacker.moves.iter().map(|it| it.active_ticks).fold(0, u32::max);
        defender.moves = vec![perfect_dodge((longest_ticks + 1).min(SPAN_TICKS))];
        (defender.poise_milli, defender.stance) = (poise_milli, None);
        defender.wake_up.moves = Vec::from_iter(defender.wake_up.moves.first().map(|_| MoveId(0)));
        Rules::new(LENGTH_UM, [defender, attacker], self.statuses.clone())
            .expect("moves that were within the limits still are")
    }
}

/// The fighters touch.
pub(crate) fn start(rules: &Rules) -> State {
    State::facing_off(rules, Side::BOTH.map(|side| rules.fighter(side).radius_um).iter().sum())
}

/// The move without what would kill the defender, wear out their block or freeze the fight.
fn harmless(definition: &Move, spacing: Spacing) -> Move {
    let mut definition = definition.clone();
    for strike in &mut definition.strikes {
        (strike.damage_milli, strike.stamina_damage_milli, strike.hit_stop_ticks) = (0, 0, 0);
        let is_in_reach = spacing == Spacing::InReach;
        if let Delivery::Hazard(hazard) = &mut strike.delivery {
            hazard.repeat_ticks = None;
            if is_in_reach {
                (hazard.is_aimed, hazard.distance_um) = (true, LENGTH_UM);
            }
        } else if is_in_reach {
            strike.delivery = Delivery::Melee { reach_um: LENGTH_UM, half_arc: Angle::HALF };
        }
        if is_in_reach {
            strike.pushback_um = 0;
        }
    }
    if spacing == Spacing::InReach {
        definition.motion.clear();
    }
    definition
}

/// It escapes anything that its owner is free to answer, so only a stun can make a hit unavoidable.
fn perfect_dodge(ticks: u32) -> Move {
    let mut dodge = Move::default();
    (dodge.role, dodge.active_ticks) = (Role::Dodge, ticks);
    dodge.invulnerable = Span { start: 0, end: ticks };
    dodge
}

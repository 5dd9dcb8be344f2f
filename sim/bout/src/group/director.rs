//! The rules that make enemies take turns. Allies are not under them.
//!
//! Places and attacks have capacities as in Kingdoms of Amalur (Dawe, "Beyond the Kung-Fu Circle",
//! Game AI Pro). Tokens and the camera's rule follow God of War (Sheth, GDC 2019).

use sparring_ai::Record;
use sparring_ai::guard::Rule;
use sparring_combat::group::{MOST_FIGHTERS, PLAYER, seats_in};
use sparring_combat::{Delivery, EventKind, MoveId};
use sparring_scenario::group::{DirectorRule, Offscreen};

use super::own::Own;
use super::standing::Blow;
use super::{Errand, GroupPlay};

/// One that has a place keeps it until another is this much nearer.
const HOLD_ON_UM: i32 = 1_500_000;

/// What the other enemies have under way.
#[derive(Default)]
pub(super) struct Load {
    tokens: u32,
    /// On this enemy's target: the weight of their attacks, and a bit for each seat whose attack is to land.
    pub weight_milli: u32,
    landing: u32,
}

/// Whether a weight fits beside those that are in. Alone it always does, or a heavy enemy could never fight.
fn admit(taken: u32, weight: u32, capacity: u32) -> bool {
    taken == 0 || weight == 0 || taken.saturating_add(weight) <= capacity
}

impl GroupPlay<'_> {
    /// The nearest come first, so that an enemy that the player walks up to fights back.
    pub(super) fn share_out_places(&mut self) {
        let Own { melee, members, enemies, awake: queue, .. } = &mut self.own;
        queue.clear();
        queue.extend(seats_in(melee.standing() & !(1 << PLAYER)));
        let mut ranks = [(false, 0, 0, 0); MOST_FIGHTERS];
        for &seat in &*queue {
            let (body, member) = (melee.body(seat), &members[seat - 1]);
            let distance_um = melee.offset(seat, melee.target(seat).unwrap_or(seat)).length_um();
            let is_busy = member.has_place && body.current_move().is_some();
            ranks[seat] = (
                !is_busy,
                distance_um - HOLD_ON_UM * i32::from(member.has_place),
                body.position.x,
                body.position.y,
            );
        }
        queue.sort_by_key(|&seat| ranks[seat]);
        let mut taken = [0; MOST_FIGHTERS];
        for &seat in &*queue {
            let Some(target) = melee.target(seat) else { continue };
            let (member, weight) = (&mut members[seat - 1], self.group.kind_at(seat).weight_milli);
            let capacity = self.group.director.places_milli.filter(|_| *enemies >> seat & 1 == 1);
            member.has_place = capacity.is_none_or(|it| admit(taken[target], weight, it));
            taken[target] = taken[target].saturating_add(if member.has_place { weight } else { 0 });
            let is_news =
                !member.has_place && !matches!(member.errand, Errand::Waiting | Errand::Seeking);
            member.vetoes[DirectorRule::Places as usize] += u32::from(is_news);
        }
    }

    pub(super) fn load_on(&self, seat: usize) -> Load {
        let (Own { melee, members, enemies, .. }, mut load) = (&self.own, Load::default());
        for other in seats_in(melee.arrived() & enemies & !(1 << seat)) {
            let Some(blow) = &members[other - 1].blow else { continue };
            let is_on_it = melee.target(seat) == Some(blow.target);
            load.tokens += u32::from(blow.is_swinging);
            load.weight_milli = load.weight_milli.saturating_add(if is_on_it && blow.is_swinging {
                blow.weight_milli
            } else {
                0
            });
            load.landing |= u32::from(is_on_it) << other;
        }
        load
    }

    /// The first rule that objects to this attack starting now.
    pub(super) fn objection(&self, seat: usize, id: MoveId, load: &Load) -> Option<DirectorRule> {
        let (Own { melee, members, camera, enemies, .. }, director) =
            (&self.own, &self.group.director);
        let weight = self.group.kind_at(seat).attack_weights_milli[id.index()];
        let crowds = |gap_ticks: u32| {
            let [first, last] = self.impacts(seat, id);
            let mut others = seats_in(load.landing).filter_map(|it| members[it - 1].blow);
            others.any(|it| first < it.impacts[1] + gap_ticks && it.impacts[0] < last + gap_ticks)
        };
        let is_unseen = || {
            melee.target(seat) == Some(PLAYER)
                && !camera.shows(self.group, self.roster, melee, seat)
        };
        if enemies >> seat & 1 == 0 {
            None
        } else if !members[seat - 1].has_place {
            Some(DirectorRule::Places)
        } else if director.tokens.is_some_and(|it| load.tokens >= it) {
            Some(DirectorRule::Tokens)
        } else if director.attacks_milli.is_some_and(|it| !admit(load.weight_milli, weight, it)) {
            Some(DirectorRule::Attacks)
        } else if load.landing != 0 && director.gap_ticks.is_some_and(crowds) {
            Some(DirectorRule::Gap)
        } else {
            (director.offscreen == Some(Offscreen::Forbid) && is_unseen())
                .then_some(DirectorRule::Offscreen)
        }
    }

    /// For an attack that starts now, at a target that stays where it is.
    pub(super) fn impacts(&self, seat: usize, id: MoveId) -> [u32; 2] {
        let (melee, attack) = (&self.own.melee, &self.roster.fighter(seat).moves[id.index()]);
        let distance_um = melee.offset(seat, melee.target(seat).unwrap_or(seat)).length_um();
        let ticks = attack.strikes.iter().map(|strike| {
            let flight = match strike.delivery {
                Delivery::Projectile { speed_um_per_tick, flight_ticks, .. } => {
                    ((distance_um / speed_um_per_tick.max(1)) as u32).min(flight_ticks)
                }
                _ => strike.delay_ticks(),
            };
            melee.tick() + strike.window.start + flight
        });
        let hold = attack.hold.unwrap_or_default();
        [
            ticks.clone().min().unwrap_or(0) + hold.least_ticks,
            ticks.max().unwrap_or(0) + hold.most_ticks,
        ]
    }

    /// At once, so that whoever thinks next on this tick sees it.
    pub(super) fn note_press(&mut self, seat: usize, id: MoveId) {
        if self.roster.fighter(seat).moves[id.index()].is_attack() {
            let (melee, weight_milli) =
                (&self.own.melee, self.group.kind_at(seat).attack_weights_milli[id.index()]);
            let (target, mut impacts) =
                (melee.target(seat).unwrap_or(PLAYER), self.impacts(seat, id));
            let member = &mut self.own.members[seat - 1];
            // Its last attack's impact may still be too near for another's.
            impacts[0] = member.blow.map_or(impacts[0], |it| it.impacts[0].min(impacts[0]));
            member.blow = Some(Blow { is_swinging: true, target, weight_milli, impacts });
            member.attack_tick = Some(melee.tick());
        }
    }

    /// After each tick: tokens come back, and hit-stop puts impacts off.
    pub(super) fn follow_blows(&mut self) {
        let Own { melee, members, events, .. } = &mut self.own;
        let frozen = events.iter().find_map(|it| {
            if let EventKind::HitStop(ticks) = it.kind { Some(ticks) } else { None }
        });
        let gap_ticks = self.group.director.gap_ticks.unwrap_or(0);
        for (seat, member) in (1..).zip(members) {
            let Some(blow) = &mut member.blow else { continue };
            blow.impacts = blow.impacts.map(|tick| tick + frozen.unwrap_or(0));
            if blow.is_swinging
                && !melee.is_attacking(self.roster, seat)
                && melee.body(seat).kept_move().is_none()
            {
                blow.is_swinging = false;
                // A swing that let go early, or was cut short, has nothing more to land.
                if melee.shots().iter().all(|it| it.owner != seat) {
                    blow.impacts = blow.impacts.map(|tick| tick.min(melee.tick()));
                }
            }
            member.blow.take_if(|it| !it.is_swinging && it.impacts[1] + gap_ticks <= melee.tick());
        }
    }

    /// Counts each move of this turn that the director stopped: a model's best action, or one about to start.
    pub(super) fn count_vetoes(&mut self, seat: usize) {
        let mind = &self.minds[seat - 1];
        let is_best = |action| {
            mind.records().iter().any(
                |it| matches!(*it, Record::Decided { proposed, .. } if proposed == Some(action)),
            )
        };
        for record in mind.records() {
            let refused = match *record {
                Record::Attempt { move_id, veto: Some(Rule::Director), .. } => Some(move_id),
                Record::Vetoed { policy, action, rule: Rule::Director } if is_best(action) => {
                    mind.opening_move(policy, action)
                }
                _ => None,
            };
            if let Some(rule) = refused.and_then(|id| self.objection(seat, id, &self.load_on(seat)))
            {
                self.own.members[seat - 1].vetoes[rule as usize] += 1;
            }
        }
    }
}

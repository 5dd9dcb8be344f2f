//! The search for a roll trap: a strike that draws an evasion, and another that lands in that
//! evasion however it is timed.

use std::collections::BTreeMap;

use sparring_combat::{
    Angle, Command, Contact, Delivery, EventKind, Events, Move, Side, State, Strike, StrikeId,
    Threat,
};

use super::case::{Case, Input};
use super::trial::Ending;

/// One for each of the two strikes.
const MOST_INPUTS: u8 = 2;
/// In eighths of a turn. A dodge away from the enemy escapes most often, so it is tried first.
const AWAY_FIRST: [u16; 8] = [4, 2, 6, 3, 5, 1, 7, 0];
/// Rounding and the wall move a body by a few micrometres a tick. This is far more than they add up to.
const DRIFT_UM: i64 = 200_000;

/// The hit, and the earlier strike that the player's evasion answered.
struct Pair<'a> {
    case: &'a Case<'a>,
    /// None if it hit and had no escape of its own. It has then been counted already.
    bait: Option<StrikeId>,
    /// Timing alone decides its trials.
    is_direction_moot: bool,
}

/// Why a trial paused.
enum Pause {
    Over(Ending),
    /// A hit that the trial allows, which changes when the player can next act.
    Hit,
}

impl Case<'_> {
    /// Whether the evasion that began on this tick answered a strike, and no inputs escape both
    /// that strike and this one.
    pub(super) fn is_trap(&self, evasion_tick: u32, scratch: &mut Events) -> bool {
        let baits = self.history.baits_of(evasion_tick).filter(|&bait| bait != self.strike);
        let mut baits = baits.peekable();
        baits.peek().is_some() && baits.all(|bait| !self.escapes_both(bait, evasion_tick, scratch))
    }

    fn escapes_both(&self, bait: StrikeId, evasion_tick: u32, scratch: &mut Events) -> bool {
        let real_hit_tick = self.history.hit_tick_of(bait);
        let earlier =
            Case { strike: bait, hit_tick: real_hit_tick.unwrap_or(self.hit_tick), ..*self };
        let from_tick = earlier.origin_tick().min(evasion_tick);
        let start = self.history.state_at_start(bait);
        let mut real = start.clone();
        self.play_as_it_was(&mut real, from_tick, scratch);

        let was_forced = real_hit_tick.is_some() && !earlier.has_escape(&real, scratch);
        let search = |state: State, scratch: &mut Events| {
            let bait = Some(bait).filter(|_| !was_forced);
            let pair = Pair { case: self, bait, is_direction_moot: self.is_direction_moot(&state) };
            pair.has_escape(state, Command::Stand, MOST_INPUTS, &mut Vec::new(), scratch)
        };
        // A player who was late through their own doing has not shown that the pair is a trap.
        search(real.clone(), scratch)
            || (bait.index == 0
                && start.projectiles(Side::Enemy).is_empty()
                && self.had_hindered_themselves(&real)
                && search(self.rested(start, from_tick, scratch), scratch))
    }

    /// Whether the player is in a move that no attack drew, or short of stamina, or waits on a cooldown.
    fn had_hindered_themselves(&self, state: &State) -> bool {
        let (rules, player) = (self.rules, state.body(Side::Player));
        if player.current_move().is_some() {
            return self.history.baits_of(player.since_tick).next().is_none();
        }
        let is_cooling = |&id: &_| state.ready_tick(rules, Side::Player, id) > state.tick();
        player.is_free()
            && (player.stamina_milli < rules.fighter(Side::Player).stamina_milli
                || rules.evasions(Side::Player).iter().any(is_cooling))
    }

    /// Fresh fighters, placed as in `start`. The enemy has then done as it did until this tick.
    fn rested(&self, start: &State, until_tick: u32, scratch: &mut Events) -> State {
        let mut state = State::new(self.rules, Side::BOTH.map(|side| start.body(side).position));
        state.coast(self.rules, [Command::Stand; 2], start.tick());
        self.play_until(&mut state, Command::Stand, until_tick, scratch, |_, _| None::<()>);
        state
    }

    /// Whether every strike from this state on reaches the player wherever two dodges could take
    /// them, and cannot be deflected. Timing alone then decides a trial.
    fn is_direction_moot(&self, state: &State) -> bool {
        let rules = self.rules;
        let current = |side| state.body(side).current_move().map(|id| rules.move_of(side, id));
        let evasions = rules.evasions(Side::Player).iter();
        let evasions = evasions.map(|&id| rules.move_of(Side::Player, id));
        let commands = self.history.enemy_commands_from(state.tick());
        let started = commands.clone().filter_map(Command::started_move);
        let started = started.map(|id| rules.move_of(Side::Enemy, id));
        let attacks = current(Side::Enemy).into_iter().chain(started);
        let mut strikes = attacks.clone().flat_map(|attack| &attack.strikes);

        let is_calm = |side| state.projectiles(side).is_empty() && !is_reeling(state, side);
        let mut own_moves = evasions.clone().chain(current(Side::Player));
        if self.measure.escapes_by_running
            || !Side::BOTH.into_iter().all(is_calm)
            || own_moves.clone().any(|it| it.is_attack() || it.needs_opening())
            || Side::BOTH.iter().any(|&side| state.body(side).kept_move().is_some())
            || commands.clone().any(|it| matches!(it, Command::Walk(_) | Command::Run(_)))
        {
            return false;
        }
        let radii_um: i32 = Side::BOTH.map(|side| rules.fighter(side).radius_um).iter().sum();
        let farthest_um = i64::from(state.offset(Side::Player).length_um().max(radii_um))
            + i64::from(MOST_INPUTS) * evasions.map(travel_um).max().unwrap_or(0)
            + attacks.chain(current(Side::Player)).map(travel_um).sum::<i64>()
            + strikes.clone().map(|strike| i64::from(strike.pushback_um).abs()).sum::<i64>()
            + DRIFT_UM;
        let can_parry = own_moves.any(|it| !it.parry.is_empty());
        let is_sure = |strike: &Strike| {
            matches!(strike.delivery, Delivery::Melee { half_arc, .. } if half_arc.0 >= Angle::HALF.0)
                && strike.range_um() >= farthest_um
                && (strike.unparryable || !can_parry)
                && (matches!(strike.threat, Threat::Unblockable | Threat::Grab)
                    || !self.measure.escapes_by_blocking)
        };
        strikes.all(is_sure)
    }
}

/// Whether it is in a stun of any kind, in which it may be sliding.
fn is_reeling(state: &State, side: Side) -> bool {
    !state.body(side).is_free() && state.body(side).current_move().is_none()
}

fn travel_um(definition: &Move) -> i64 {
    let stretches = definition.motion.iter();
    stretches
        .map(|it| i64::from(it.speed_um_per_tick).abs() * i64::from(it.span.end - it.span.start))
        .sum()
}

impl Pair<'_> {
    /// Whether the player escapes by giving this command, and then at most so many inputs.
    ///
    /// `dead_ends` are the chances that the same input left when it was given later, none of which led to an
    /// escape. An earlier dodge soon comes to rest where that one did, and from there on has nothing new to
    /// try. This keeps the search from growing with the square of the windup.
    fn has_escape(
        &self,
        mut state: State,
        mut command: Command,
        inputs_left: u8,
        dead_ends: &mut Vec<State>,
        scratch: &mut Events,
    ) -> bool {
        let (mut chances, mut was_hit) = (Vec::new(), false);
        let mut until_tick = state.tick() + u32::from(command != Command::Stand);
        loop {
            match self.play(&mut state, command, until_tick, scratch) {
                Some(Pause::Over(Ending::Escaped)) => return true,
                Some(Pause::Over(Ending::Caught)) => break,
                Some(Pause::Hit) => was_hit = true,
                None => {}
            }
            command = command.held();
            until_tick = if inputs_left == 0 { u32::MAX } else { self.case.opening_tick(&state) };
            if until_tick <= state.tick() {
                if self.is_dead_end(&state, dead_ends) {
                    break;
                }
                chances.push(state.clone());
                until_tick = state.tick() + 1;
            }
        }
        let directions = &AWAY_FIRST[..if self.is_direction_moot { 1 } else { AWAY_FIRST.len() }];
        // Where its travel cannot help, an evasion that is over before any strike comes only costs stamina.
        let is_wasted = |chance: &State, input| {
            let Input::Evade(id, _) = input else { return false };
            let evasion = self.case.rules.move_of(Side::Player, id);
            self.is_direction_moot
                && !was_hit
                && command == Command::Stand
                && chance.body(Side::Player).is_free()
                && chance.tick() + evasion.total_ticks() < state.tick()
                && (evasion.grants, evasion.heal_milli) == (None, 0)
        };
        // For each input, by its move or else for a block.
        let mut later_dead_ends = BTreeMap::<_, Vec<State>>::new();
        // The last moment protects for longest, so it is the likeliest.
        let escapes = chances.iter().rev().any(|chance| {
            self.case
                .choices()
                .inputs(chance, directions)
                .filter(|&input| !is_wasted(chance, input))
                .any(|input| {
                    // A run is held to the end. Following each with a dodge would cost a hundred times more.
                    let left = if matches!(input, Input::Run(_)) { 0 } else { inputs_left - 1 };
                    let evasion = match input {
                        Input::Evade(id, direction) => Some((id, direction.0)),
                        _ => None,
                    };
                    // Where direction is moot, `is_wasted` spares the same trials.
                    let dead_ends = match left == 1 && !self.is_direction_moot {
                        true => later_dead_ends.entry(evasion).or_default(),
                        false => &mut Vec::new(),
                    };
                    self.has_escape(chance.clone(), input.command(chance), left, dead_ends, scratch)
                })
        });
        if !escapes {
            *dead_ends = chances;
        }
        escapes
    }

    /// Whether a player with one input left can do just what they could in one of these states.
    fn is_dead_end(&self, state: &State, dead_ends: &[State]) -> bool {
        let Ok(place) = dead_ends.binary_search_by_key(&state.tick(), State::tick) else {
            return false;
        };
        let rules = self.case.rules;
        let evasions = rules.evasions(Side::Player).iter();
        let costs = evasions.map(|&id| rules.move_of(Side::Player, id).stamina_cost_milli);
        let enough_milli = match self.case.measure.escapes_by_blocking {
            true => rules.fighter(Side::Player).stamina_milli,
            false => costs.max().unwrap_or(0),
        };
        let present = |state: &State| state.without_past(rules, Side::Player, enough_milli);
        present(state) == present(&dead_ends[place])
    }

    fn play(
        &self,
        state: &mut State,
        command: Command,
        until_tick: u32,
        scratch: &mut Events,
    ) -> Option<Pause> {
        let case = self.case;
        case.play_until(state, command, until_tick, scratch, |state, events| {
            let mut hits = events.iter().filter_map(|event| match (event.side, event.kind) {
                (Side::Enemy, EventKind::Struck { strike, contact: Contact::Hit, .. }) => {
                    Some(strike)
                }
                _ => None,
            });
            let is_over = |strike: StrikeId| {
                state.tick() > strike.start_tick && !case.can_still_hit(state, strike)
            };
            if events.iter().any(|event| case.catches(event))
                || hits.clone().any(|strike| Some(strike) == self.bait)
            {
                Some(Pause::Over(Ending::Caught))
            } else if is_over(case.strike) && self.bait.is_none_or(is_over) {
                Some(Pause::Over(Ending::Escaped))
            } else {
                hits.next().map(|_| Pause::Hit)
            }
        })
    }
}

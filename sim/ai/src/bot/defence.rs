//! How a bot answers an attack that it has seen: which way, when, and with what mistakes.

use sparring_combat::{Angle, Command, Delivery, Move, MoveId, Side, State, Strike, Threat};

use super::plan::{Answer, Way};
use super::profile::range_um;
use super::{Bot, Plan};

/// Answers planned ahead. A person plans no further.
pub(super) const MOST_ANSWERS: usize = 8;
/// A bot also answers attacks that seem to fall this far short. It is our own choice, of about a step.
const CAUTION_UM: i64 = 600_000;
/// A block goes up this long before a strike is due, and stays as long after.
const BLOCK_MARGIN_MS: u32 = 200;
/// A press that the bot's own move has held up is still made this long after the strike was due.
const LATE_PRESS_MS: u32 = 70;

impl Bot<'_> {
    pub(super) fn plan_answers(&mut self, attack: &Move, cue_tick: u32, state: &State) {
        let profile = self.profile;
        if self.dice.chance(profile.traits.greed / 2.0) {
            // It has seen the attack, and reckons that it can get one more in first.
            self.belief.safe_tick = 0;
            return;
        }
        self.pressing_until_tick = 0;
        let gap_um = self.perception.distance_um(state, profile)
            - i64::from(self.rules.fighter(Side::Player).radius_um);
        let mut covered_tick = 0;
        for (index, strike) in attack.strikes.iter().enumerate() {
            let start_tick = cue_tick + strike.window.start - attack.cue_tick;
            let (due_tick, active_ticks) = match strike.delivery {
                Delivery::Projectile { speed_um_per_tick, radius_um, .. } => {
                    let flight_um = (gap_um - i64::from(radius_um)).clamp(0, strike.range_um());
                    (start_tick + (flight_um / i64::from(speed_um_per_tick)) as u32, 3)
                }
                _ => (start_tick, strike.window.end - strike.window.start),
            };
            let is_in_reach = gap_um <= range_um(attack, index) + CAUTION_UM;
            if is_in_reach
                && due_tick + active_ticks > covered_tick
                && self.answers.len() < MOST_ANSWERS
                && let Some((answer, protected_tick)) =
                    self.plan_answer(strike, due_tick, active_ticks, index == 0, state)
            {
                covered_tick = protected_tick;
                let place =
                    self.answers.partition_point(|planned| planned.press_tick <= answer.press_tick);
                self.answers.insert(place, answer);
            }
        }
    }

    /// An answer to one strike, and the tick until which the bot expects it to protect.
    fn plan_answer(
        &mut self,
        strike: &Strike,
        due_tick: u32,
        active_ticks: u32,
        is_first: bool,
        state: &State,
    ) -> Option<(Answer, u32)> {
        let (profile, tick) = (self.profile, state.tick());
        let dodge = self.ready_evasion(&profile.dodges, due_tick, state).map(Way::Dodge);
        let panics =
            is_first && profile.traits.dodge_weight > 0.0 && self.dice.chance(profile.traits.panic);
        let (way, ready_tick) = match dodge.filter(|_| panics) {
            Some(dodge) => (dodge, None),
            None => {
                let (way, is_a_choice) = self.choose_way(dodge, strike, due_tick, state)?;
                (
                    way,
                    Some(
                        tick + if is_a_choice {
                            profile.ticks(profile.traits.choice_ms) as u32
                        } else {
                            0
                        },
                    ),
                )
            }
        };

        let is_for_projectile = matches!(strike.delivery, Delivery::Projectile { .. });
        let (Way::Dodge(id) | Way::Parry(id)) = way else {
            let margin_ticks = profile.pause_ticks(BLOCK_MARGIN_MS);
            let is_up = state.body(Side::Player).is_blocking();
            let press_tick =
                if is_up { tick } else { due_tick.saturating_sub(margin_ticks).max(ready_tick?) };
            let end_tick = due_tick + active_ticks + margin_ticks;
            return Some((
                Answer { command: Command::Block, press_tick, end_tick, is_for_projectile },
                0,
            ));
        };
        let protection = self.rules.move_of(Side::Player, id).protection();
        let press_tick = ready_tick.map_or(tick, |ready_tick| {
            // A dodge must outlast the strike, and a parry need only meet its first tick.
            let needed_ticks = if matches!(way, Way::Parry(_)) { 1 } else { active_ticks };
            let spare_ticks = protection.end.saturating_sub(protection.start + needed_ticks);
            let ideal_tick = i64::from(due_tick) - i64::from(protection.start + spare_ticks / 2);
            let lead_ms =
                (ideal_tick - i64::from(tick)) as f64 * 1000.0 / f64::from(profile.tick_hz);
            let error_ticks =
                profile.ticks(profile.traits.draw_timing_error_ms(lead_ms, &mut self.dice));
            (ideal_tick + error_ticks).max(ready_tick.into()) as u32
        });
        let command = Command::Start(id, self.dodge_direction());
        let end_tick = due_tick.max(press_tick) + profile.pause_ticks(LATE_PRESS_MS);
        Some((
            Answer { command, press_tick, end_tick, is_for_projectile },
            press_tick + protection.end,
        ))
    }

    /// The way to answer, and whether the bot had to choose it from several.
    fn choose_way(
        &mut self,
        dodge: Option<Way>,
        strike: &Strike,
        due_tick: u32,
        state: &State,
    ) -> Option<(Way, bool)> {
        let (profile, traits) = (self.profile, &self.profile.traits);
        let parry = self.ready_evasion(&profile.parries, due_tick, state).map(Way::Parry);
        let ways = [dodge, profile.can_block.then_some(Way::Block), parry];
        let tastes = [traits.dodge_weight, traits.block_weight, traits.parry_weight];
        let works = [true, strike.threat == Threat::Blockable, !strike.unparryable];
        let is_a_choice =
            ways.iter().zip(tastes).filter(|(way, taste)| way.is_some() && *taste > 0.0).count()
                > 1;

        // A way that it dislikes is still better than none.
        let weight = |place: usize| {
            if ways[place].is_some() && works[place] { tastes[place] + 1e-9 } else { 0.0 }
        };
        let meant = self.dice.weighted(&[weight(0), weight(1), weight(2)])?;
        let slip = if self.dice.chance(traits.wrong_button) {
            self.dice.between(1, 2) as usize
        } else {
            0
        };
        ways[(meant + slip) % ways.len()].map(|way| (way, is_a_choice))
    }

    fn ready_evasion(&self, moves: &[MoveId], due_tick: u32, state: &State) -> Option<MoveId> {
        let rules = self.rules;
        let stamina_milli = state.body(Side::Player).stamina_milli_at(
            rules.fighter(Side::Player),
            state.tick(),
            due_tick,
        );
        moves.iter().copied().find(|&id| {
            state.ready_tick(rules, Side::Player, id) <= due_tick.max(state.tick())
                && rules.move_of(Side::Player, id).stamina_cost_milli <= stamina_milli
        })
    }

    /// Back, for a bot that keeps away or loses its nerve. Otherwise past the enemy, to stay in reach.
    fn dodge_direction(&mut self) -> Angle {
        let backs_off =
            self.dice.chance(self.profile.traits.keep_away.max(self.profile.traits.panic));
        let choices: [u16; 4] = if backs_off { [3, 4, 4, 5] } else { [1, 2, 6, 7] };
        Angle::eighths(choices[self.dice.between(0, 3) as usize])
    }

    /// What to do about the soonest planned answer, if there is one.
    #[inline]
    pub(super) fn defend(&mut self, state: &State) -> Option<Plan> {
        let tick = state.tick();
        self.answers.retain(|answer| tick < answer.end_tick);
        let (answer, next) = (*self.answers.first()?, self.answers.get(1));
        if tick < answer.press_tick {
            // A block that is already up stays up until then.
            return Some((
                if self.command == Command::Block { Command::Block } else { Command::Stand },
                answer.press_tick,
            ));
        }
        let Command::Start(id, _) = answer.command else {
            if next.is_some_and(|next| next.press_tick <= tick) {
                self.answers.remove(0);
                return self.defend(state);
            }
            return Some((
                answer.command,
                next.map_or(answer.end_tick, |next| next.press_tick.min(answer.end_tick)),
            ));
        };
        let opening_tick = state.opening_tick(self.rules, Side::Player, id);
        if tick < opening_tick {
            return Some((Command::Stand, opening_tick.min(answer.end_tick)));
        }
        if state.hindrance(self.rules, Side::Player, id).is_some() {
            return Some((Command::Stand, tick + 1));
        }
        self.answers.remove(0);
        Some(self.start(id, answer.command, state))
    }

    /// Starts a move, and sleeps until it could be cancelled or an answer is due.
    #[inline]
    pub(super) fn start(&self, id: MoveId, command: Command, state: &State) -> Plan {
        let definition = self.rules.move_of(Side::Player, id);
        let openings = definition.cancels.iter().map(|cancel| cancel.span.start);
        (command, state.tick() + openings.fold(definition.total_ticks(), u32::min))
    }
}

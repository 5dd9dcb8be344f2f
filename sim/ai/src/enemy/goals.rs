//! What each built-in goal does when it is on top.

use sparring_combat::{Angle, Command, Side, State, Vector};

use super::notebook::Chooser;
use super::outcome::{Outcome, Progress};
use super::stack::Lineage;
use super::{Enemy, Origin, Record};
use crate::behaviour::{Attack, Branch, Duration, Goal, Heading, Note, Step, Travel};
use crate::lots::Purpose;
use crate::script::{Hook, Reply, ScriptError, Scripts};
use crate::senses::{distance_um, room_um};

/// A choice's time is given in these parts of a tick.
const PARTS_OF_A_TICK: u32 = 16;
/// A retreat that has less room than this has reached the wall.
const CORNERED_UM: f64 = 100_000.0;

impl Enemy<'_> {
    /// The goals that read the state are calls that are not inlined. Or the compiler does their sums
    /// ahead of the loop that calls this, whichever goal is on top.
    #[inline(always)]
    pub(super) fn update_goal(
        &mut self,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<Progress, ScriptError> {
        let behaviour = self.mind.behaviour;
        let top = self.stack.start_top(state.tick());
        let is_activation = std::mem::take(&mut top.needs_activation);
        self.work.goal_activations += u64::from(is_activation);
        Ok(match top.step.goal {
            Goal::Attack(attack) => self.attack(attack, state),
            Goal::Travel(travel) => self.when_free(state, |enemy| enemy.travel(travel, state)),
            Goal::Turn(within) => self.when_free(state, |enemy| enemy.turn(within, state)),
            Goal::Wait(duration) => {
                self.when_free(state, |enemy| enemy.hold(Command::Stand, duration, state))
            }
            Goal::Block(duration) => {
                self.when_free(state, |enemy| enemy.hold(Command::Block, duration, state))
            }
            Goal::Act(place) => {
                let (act, lineage) = (&behaviour.acts[place], top.lineage);
                let origin = if let Origin::Phase(_) = lineage.origin {
                    Origin::Act(place)
                } else {
                    lineage.origin
                };
                self.arrange(
                    &act.steps,
                    Lineage { origin, waives: lineage.waives.union(act.waives), ..lineage },
                )
            }
            Goal::Sequence(list) => {
                let lineage = top.lineage;
                self.arrange(&behaviour.lists[list], lineage)
            }
            Goal::FirstSuccess(list) => {
                let lineage = top.lineage;
                (top.shares_failure, top.progress) = (false, top.progress + 1);
                match behaviour.lists[list].get(top.progress - 1) {
                    Some(&step) => self.arrange(&[step], lineage),
                    None => self.give_up(),
                }
            }
            Goal::Branch(place) => self.branch(&behaviour.branches[place], state),
            Goal::Weighted(table) => self.choose_by_weight(table, state),
            Goal::Utility(utility) => self.choose_by_score(&behaviour.utilities[utility], state),
            Goal::Policy(policy) => self.when_free(state, |enemy| enemy.ask(policy, state)),
            Goal::Note(note) => {
                self.take_note(&behaviour.notes[note], state);
                Progress::Passed
            }
            Goal::Script(script) => self.run_script(script, is_activation, state, scripts)?,
        })
    }

    #[inline(never)]
    fn branch(&mut self, branch: &Branch, state: &State) -> Progress {
        let mut senses = self.mind.senses(state);
        let holds = self.notebook.holds(&branch.condition, &mut senses);
        self.notebook.close(Chooser::Branch, None);
        let lineage = self.stack.top().lineage.seeing(senses.seen_action_tick);
        self.arrange(if holds { &branch.then } else { &branch.otherwise }, lineage)
    }

    #[inline(always)]
    fn arrange(&mut self, steps: &[Step], lineage: Lineage) -> Progress {
        if steps.is_empty() {
            Progress::Passed
        } else if self.stack.push(steps, lineage, false) {
            Progress::Arranged
        } else {
            self.give_up()
        }
    }

    /// Fails the top goal, and lets go of whatever command an earlier one left.
    pub(super) fn give_up(&mut self) -> Progress {
        self.command = Command::Stand;
        Progress::Done(Outcome::Failure)
    }

    /// Pushes what a choice has settled on, to start once the choice has taken its time.
    #[inline]
    pub(super) fn hand_to(&mut self, steps: &[Step], lineage: Lineage, tick: u32) -> Progress {
        if self.stack.push(steps, lineage, false) {
            self.after_choice(tick)
        } else {
            self.give_up()
        }
    }

    /// A time that is no whole number of ticks is rounded up on some ticks and down on others.
    #[inline]
    fn after_choice(&self, tick: u32) -> Progress {
        let Some(parts) = self.mind.behaviour.choice_sixteenths else { return Progress::Until(0) };
        // Multiples of the golden ratio fall evenly, and in step with no move's length.
        let carried = tick.wrapping_mul(0x9e37_79b9) / (u32::MAX / PARTS_OF_A_TICK + 1);
        match (carried + parts) / PARTS_OF_A_TICK {
            0 => Progress::Arranged,
            ticks => Progress::Until(tick + ticks),
        }
    }

    #[inline]
    fn when_free(&mut self, state: &State, update: impl FnOnce(&mut Self) -> Progress) -> Progress {
        let body = state.body(Side::Enemy);
        if body.is_free() { update(self) } else { Progress::Until(body.free_tick) }
    }

    #[inline(never)]
    fn attack(&mut self, attack: Attack, state: &State) -> Progress {
        let (tick, top) = (state.tick(), &*self.stack.top());
        let (start_tick, end_tick, lineage) = (top.start_tick, top.end_tick, top.lineage);
        self.command = Command::Stand;
        if self.stagger_tick.is_some_and(|stagger_tick| stagger_tick >= start_tick) {
            return Progress::Done(Outcome::Failure);
        }
        let handover_tick = match end_tick {
            Some(planned_tick) => self.put_off(attack, planned_tick, state),
            None => {
                let opening_tick = state.opening_tick(self.mind.rules, Side::Enemy, attack.move_id);
                if tick < opening_tick {
                    return Progress::Until(opening_tick);
                }
                let Lineage { origin, waives, seen_action_tick } = lineage;
                let veto = self.mind.senses(state).situation().veto(attack.move_id, tick, waives);
                self.records.push(Record::Attempt {
                    move_id: attack.move_id,
                    veto,
                    origin,
                    seen_action_tick,
                });
                if veto.is_some() {
                    return Progress::Done(Outcome::Failure);
                }
                self.command = self.press_for(attack);
                let handover_tick = tick + self.handover_ticks(attack);
                *self.stack.top().end_tick.insert(handover_tick)
            }
        };
        if tick < handover_tick {
            let rules = self.mind.rules;
            let is_sure = attack.within_um.is_none()
                && attack.within_angle.is_none()
                && !rules.has_hit_stop()
                && rules.move_of(Side::Enemy, attack.move_id).hold.is_none();
            return if is_sure {
                Progress::EndsOn(handover_tick)
            } else {
                Progress::Until(handover_tick)
            };
        }
        let is_near =
            attack.within_um.is_none_or(|limit| state.offset(Side::Enemy).is_within(limit));
        let is_ahead = attack
            .within_angle
            .is_none_or(|limit| state.relative_bearing(Side::Enemy).magnitude() <= limit.0);
        if !(is_near && is_ahead) {
            Progress::Done(Outcome::Failure)
        } else if tick > handover_tick {
            // An interrupt's goals have held it up, and the next must not lose a tick as well.
            Progress::Passed
        } else {
            self.handover_tick = Some(tick);
            Progress::Done(Outcome::Success)
        }
    }

    /// When a tick of the move really comes, which a hold or hit-stop can make later than was planned.
    #[inline]
    fn put_off(&self, attack: Attack, planned_tick: u32, state: &State) -> u32 {
        let body = state.body(Side::Enemy);
        match planned_tick.checked_sub(body.since_tick) {
            Some(elapsed) if body.current_move() == Some(attack.move_id) => {
                body.tick_at(self.mind.rules.move_of(Side::Enemy, attack.move_id), elapsed)
            }
            _ => planned_tick,
        }
    }

    /// The tick of the move on which its goal ends, so that the next can act on its first legal tick.
    fn handover_ticks(&self, attack: Attack) -> u32 {
        let definition = self.mind.rules.move_of(Side::Enemy, attack.move_id);
        match self.stack.next_waiting().map(|frame| frame.step.goal) {
            Some(Goal::Attack(next)) => definition.opening_for(next.move_id, 0) - 1,
            None | Some(Goal::Travel(_) | Goal::Turn(_) | Goal::Wait(_) | Goal::Block(_)) => {
                definition.total_ticks() - 1
            }
            Some(_) => {
                let openings = definition.cancels.iter().map(|cancel| cancel.span.start);
                // It cannot tell what follows, so it leaves time for three nested choices, and one more.
                let parts = self.mind.behaviour.choice_sixteenths.unwrap_or(PARTS_OF_A_TICK);
                let ticks_for = |choices: u32| (choices * parts).div_ceil(PARTS_OF_A_TICK);
                let lead_ticks = ticks_for(3) + ticks_for(1).max(1);
                openings.fold(definition.total_ticks(), u32::min).saturating_sub(lead_ticks)
            }
        }
    }

    /// The tick after the top goal's last, drawn when it is first asked for.
    #[inline]
    fn end_tick(&mut self, duration: Duration, tick: u32) -> u32 {
        let dice = &mut self.mind.dice;
        let draw = || tick.saturating_add(dice.between(duration.least_ticks, duration.most_ticks));
        *self.stack.top().end_tick.get_or_insert_with(draw)
    }

    #[inline]
    fn hold(&mut self, command: Command, duration: Duration, state: &State) -> Progress {
        let end_tick = self.end_tick(duration, state.tick());
        match self.hold_until(command, end_tick, state.tick()) {
            // A block may be held past its time by a strike, and the enemy is not woken for that.
            Progress::Until(last_tick) if command == Command::Stand => Progress::EndsOn(last_tick),
            progress => progress,
        }
    }

    /// A goal whose time ran out during a stun or an interrupt takes no more.
    #[inline]
    fn hold_until(&mut self, command: Command, end_tick: u32, tick: u32) -> Progress {
        self.command = if tick < end_tick { command } else { Command::Stand };
        match end_tick.saturating_sub(tick) {
            0 => Progress::Passed,
            1 => Progress::Done(Outcome::Success),
            _ => Progress::Until(end_tick - 1),
        }
    }

    #[inline(never)]
    fn turn(&mut self, within: Angle, state: &State) -> Progress {
        self.command = Command::Stand;
        let rate = self.mind.rules.fighter(Side::Enemy).turn_per_tick.0.max(1);
        match state.relative_bearing(Side::Enemy).magnitude().saturating_sub(within.0) {
            0 => Progress::Passed,
            left => Progress::Until(
                state.tick() + u32::from(left.div_ceil(rate)).min(self.mind.behaviour.steer_ticks),
            ),
        }
    }

    #[inline(never)]
    fn travel(&mut self, travel: Travel, state: &State) -> Progress {
        let (tick, rules) = (state.tick(), self.mind.rules);
        let end_tick = travel.duration.map_or(u32::MAX, |duration| self.end_tick(duration, tick));
        let direction = state.bearing(Side::Enemy) + self.course(travel.heading);
        let mut next_tick = tick + self.mind.behaviour.steer_ticks;

        if let Some(target_um) = travel.distance_um {
            let excess_um = distance_um(state) - f64::from(target_um);
            let gap_um = if travel.heading == Heading::Away { -excess_um } else { excess_um };
            if gap_um <= 0.0 {
                self.command = Command::Stand;
                return Progress::Passed;
            }
            let fighter = rules.fighter(Side::Enemy);
            let speed =
                if travel.runs { fighter.run_um_per_tick } else { fighter.walk_um_per_tick };
            let help =
                -state.body(Side::Player).velocity.dot(Vector::along(direction, 1 << 10)) >> 10;
            let closing_speed = (i64::from(speed) + help).max(1) as f64;
            next_tick = next_tick
                .min(tick.saturating_add((gap_um / closing_speed) as u32).saturating_add(1));
        }
        if travel.heading == Heading::Away
            && room_um(rules, state, Side::Enemy, direction) < CORNERED_UM
        {
            return self.give_up();
        }
        let stride = if travel.runs { Command::Run(direction) } else { Command::Walk(direction) };
        match self.hold_until(stride, end_tick, tick) {
            Progress::Until(last_tick) => Progress::Until(last_tick.min(next_tick)),
            ended => ended,
        }
    }

    /// The direction of travel, from the bearing of the player.
    #[inline]
    fn course(&mut self, heading: Heading) -> Angle {
        Angle::eighths(match heading {
            Heading::Toward => 0,
            Heading::Left => 2,
            Heading::Away => 4,
            Heading::Right => 6,
            Heading::EitherSide => {
                let top = self.stack.top();
                if top.progress == 0 {
                    top.progress = if self.mind.dice.unit_for(Purpose::Side) < 0.5 { 2 } else { 6 };
                }
                top.progress as u16
            }
        })
    }

    #[inline(never)]
    fn take_note(&mut self, note: &Note, state: &State) {
        match note {
            Note::Number(cell, expression) => {
                let value = expression.value(&mut self.mind.senses(state));
                self.mind.set_number(*cell, value);
            }
            Note::Timer(cell, expression) => {
                let seconds = expression.value(&mut self.mind.senses(state));
                self.mind.start_timer(*cell, seconds, state.tick());
            }
            Note::Watch(region) => self.mind.watch.set(*region, true, state.tick()),
            Note::Unwatch(region) => self.mind.watch.set(*region, false, state.tick()),
        }
    }

    #[inline(never)]
    fn run_script(
        &mut self,
        script: usize,
        is_activation: bool,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<Progress, ScriptError> {
        let top = *self.stack.top();
        let hook = if is_activation { Hook::Activate(top.last_outcome) } else { Hook::Update };
        let (reply, requests) = self.call_script(script, hook, state, scripts)?;
        let frame = self.stack.top();
        (frame.shares_success, frame.shares_failure) =
            (reply == Reply::Delegate, reply == Reply::Delegate);
        if let Reply::Finish(outcome) = reply {
            self.command = Command::Stand;
            return Ok(Progress::Done(outcome));
        }
        if self.pushed.is_empty() {
            self.command = Command::Stand;
            // With no `update`, nothing could ever end it.
            let is_over = reply == Reply::Delegate || !scripts.defines(script, Hook::Update);
            let wake_tick = state.tick().saturating_add(requests.sleep_ticks);
            return Ok(if is_over {
                Progress::Done(Outcome::Success)
            } else {
                Progress::Until(wake_tick)
            });
        }

        self.records.push(Record::ScriptChose(script));
        let lineage =
            Lineage { origin: top.lineage.origin.refined(Origin::Script(script)), ..top.lineage };
        let has_room =
            self.stack.push(&self.pushed, lineage.seeing(requests.seen_action_tick), false);
        Ok(if has_room { self.after_choice(state.tick()) } else { self.give_up() })
    }
}

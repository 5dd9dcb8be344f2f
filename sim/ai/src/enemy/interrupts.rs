//! Interrupts: raised by events and watch regions, and passed down the stack until one is consumed.

use std::hint::cold_path;

use sparring_combat::{Command, State};

use super::inbox::{MOST_DELAYED, Raised, Response};
use super::notebook::Chooser;
use super::outcome::Outcome;
use super::stack::Lineage;
use super::{Enemy, Origin};
use crate::behaviour::{Goal, Interrupt, Step};
use crate::script::{Hook, Reply, ScriptError, Scripts};

impl Enemy<'_> {
    /// Delivers the interrupts that are due. [`act`](Self::act) begins with this, so only a caller
    /// that times the two apart needs it.
    #[inline(always)]
    pub fn react(&mut self, state: &State, scripts: &mut dyn Scripts) -> Result<(), ScriptError> {
        if self.mind.watch.due_tick() <= state.tick() {
            cold_path();
            self.look_at_regions(state);
        }
        if self.inbox.raised.is_empty() && self.inbox.delayed.is_empty() {
            return Ok(());
        }
        cold_path();
        self.empty_inbox(state, scripts)
    }

    #[inline(never)]
    fn empty_inbox(&mut self, state: &State, scripts: &mut dyn Scripts) -> Result<(), ScriptError> {
        while let Some(place) =
            self.inbox.delayed.iter().position(|response| response.due_tick <= state.tick())
        {
            let response = self.inbox.delayed.remove(place);
            self.respond(response, state.tick());
        }
        for place in 0..self.inbox.raised.len() {
            self.work.interrupts += 1;
            self.deliver(self.inbox.raised[place], state, scripts)?;
        }
        self.inbox.raised.clear();
        Ok(())
    }

    #[inline(never)]
    fn look_at_regions(&mut self, state: &State) {
        let (behaviour, watch) = (self.mind.behaviour, &mut self.mind.watch);
        watch.look_tick = state.tick() + behaviour.watch_ticks.max(1);
        let mut unseen = watch.watched;
        while unseen != 0 {
            let place = unseen.trailing_zeros() as usize;
            unseen &= unseen - 1;
            let was_inside = watch.occupied >> place & 1 == 1;
            if behaviour.regions[place].holds_player(state) != was_inside {
                watch.occupied ^= 1 << place;
                self.inbox.raise(
                    if was_inside { Interrupt::Leaves(place) } else { Interrupt::Enters(place) },
                    state.tick(),
                );
            }
        }
    }

    /// Offers an interrupt to the running goals from the top down, then the phase, then the enemy.
    fn deliver(
        &mut self,
        raised: Raised,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<(), ScriptError> {
        let behaviour = self.mind.behaviour;
        for place in (0..self.stack.frames().len()).rev() {
            // A handler above may have ended this goal already.
            let Some(frame) = self.stack.frames().get(place).filter(|frame| frame.has_started())
            else {
                continue;
            };
            let owner = Some(frame.serial);
            let is_consumed = match frame.step.goal {
                Goal::Act(act) => self.offer(&behaviour.acts[act].handlers, owner, raised, state),
                Goal::Script(script) => {
                    self.offer_to_script(script, place, raised, state, scripts)?
                }
                _ => false,
            };
            if is_consumed {
                return Ok(());
            }
        }
        if !self.offer(&behaviour.phases[self.mind.memory.phase].handlers, None, raised, state) {
            self.offer(&behaviour.standing_handlers, None, raised, state);
        }
        Ok(())
    }

    /// Whether one of the handlers consumed the interrupt.
    #[inline]
    fn offer(
        &mut self,
        handlers: &[usize],
        owner: Option<u32>,
        raised: Raised,
        state: &State,
    ) -> bool {
        let behaviour = self.mind.behaviour;
        for &place in handlers {
            let handler = &behaviour.handlers[place];
            if !handler.on.contains(&raised.interrupt) {
                continue;
            }
            let (mut senses, notebook) = (self.mind.senses(state), &mut self.notebook);
            let fires = handler.condition.as_ref().is_none_or(|it| notebook.holds(it, &mut senses))
                && handler.chance.as_ref().is_none_or(|chance| {
                    let chance = notebook.value(chance, &mut senses);
                    let is_lucky = chance > senses.roll();
                    notebook.note(|it| it.test(format!("a chance of {chance:.2}"), is_lucky));
                    is_lucky
                });
            notebook.close(Chooser::Handler(place), None);
            if !fires {
                continue;
            }
            let seen_action_tick = raised.action_tick().max(senses.seen_action_tick);
            let delay_ticks = handler
                .delay
                .map_or(0, |delay| self.mind.dice.between(delay.least_ticks, delay.most_ticks));
            let response = Response {
                handler: place,
                owner,
                due_tick: raised.tick + delay_ticks,
                seen_action_tick,
            };
            if response.due_tick <= state.tick() {
                self.respond(response, state.tick());
            } else if self.inbox.delayed.len() < MOST_DELAYED {
                self.inbox.delayed.push(response);
            }
            if handler.consumes {
                return true;
            }
        }
        false
    }

    /// Carries out a handler, unless the goal that it belongs to has ended meanwhile.
    fn respond(&mut self, response: Response, tick: u32) {
        let handler = &self.mind.behaviour.handlers[response.handler];
        let owner = response
            .owner
            .map(|serial| self.stack.frames().iter().position(|frame| frame.serial == serial));
        if owner != Some(None) {
            let lineage =
                Lineage::of(Origin::Interrupt(response.handler)).seeing(response.seen_action_tick);
            self.redirect(owner.flatten(), handler.clears, &handler.steps, lineage, tick);
        }
    }

    /// Runs `steps` next: in place of the owner's sub-goals if it clears, or else before them.
    fn redirect(
        &mut self,
        owner: Option<usize>,
        clears: bool,
        steps: &[Step],
        mut lineage: Lineage,
        tick: u32,
    ) {
        if let Some(frame) = owner.map(|place| &self.stack.frames()[place]) {
            lineage.waives = frame.lineage.waives;
            if let Goal::Act(act) = frame.step.goal {
                lineage.waives = lineage.waives.union(self.mind.behaviour.acts[act].waives);
            }
        }
        if clears {
            self.stack.truncate(owner.map_or(0, |place| place + 1));
            self.command = Command::Stand;
        }
        let has_pushed = !steps.is_empty() && self.stack.push(steps, lineage, !clears);
        if clears && !has_pushed && owner.is_some() {
            // An owner left with nothing to do hears of it as a failure of its sub-goals.
            let top = self.stack.top();
            (top.needs_activation, top.last_outcome) = (true, Some(Outcome::Failure));
            if top.shares_failure {
                self.finish_top(Outcome::Failure, tick);
            }
        }
        if clears || has_pushed {
            self.goal_tick = tick;
        }
    }

    fn offer_to_script(
        &mut self,
        script: usize,
        place: usize,
        raised: Raised,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<bool, ScriptError> {
        let (reply, requests) =
            self.call_script(script, Hook::Interrupt(raised.interrupt), state, scripts)?;
        if let Reply::Finish(outcome) = reply {
            self.stack.truncate(place + 1);
            self.finish_top(outcome, state.tick());
            self.goal_tick = state.tick();
            return Ok(true);
        }
        let lineage = Lineage::of(Origin::Script(script))
            .seeing(raised.action_tick().max(requests.seen_action_tick));
        let pushed = std::mem::take(&mut self.pushed);
        self.redirect(Some(place), requests.clears, &pushed, lineage, state.tick());
        self.pushed = pushed;
        Ok(reply == Reply::Consume)
    }
}

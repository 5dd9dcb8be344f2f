//! How long the enemy holds a swing: for a drawn time, or until a condition holds.

use sparring_combat::{Command, Side, State};

use super::{Enemy, Record};
use crate::behaviour::Attack;

impl Enemy<'_> {
    /// The command that starts this attack.
    #[inline]
    pub(super) fn press_for(&mut self, attack: Attack) -> Command {
        let id = attack.move_id;
        let hold = self.mind.rules.move_of(Side::Enemy, id).hold.filter(|hold| hold.varies());
        let Some(hold) = hold else { return Command::Start(id, attack.direction) };
        self.is_awaiting_release = self.mind.behaviour.release_condition(id).is_some();
        let ticks = match self.is_awaiting_release {
            true => hold.most_ticks,
            false => self.mind.dice.between(hold.least_ticks, hold.most_ticks),
        };
        Command::Hold(id, ticks as u16)
    }

    /// Looks at the condition on each tick on which the swing could let go. It is apart from the goals,
    /// since a move plays on when an interrupt drops the goal that began it.
    #[cold]
    pub(super) fn watch_hold(&mut self, state: &State, command: Command) -> Command {
        let (tick, body) = (state.tick(), state.body(Side::Enemy));
        self.wake_tick = tick + 1;
        if command.is_press() {
            return command;
        }
        let (rules, behaviour) = (self.mind.rules, self.mind.behaviour);
        let held = body.current_move().and_then(|id| {
            let definition = rules.move_of(Side::Enemy, id);
            let hold = definition.hold.filter(|hold| body.elapsed_ticks(tick) <= hold.tick)?;
            Some((id, hold, behaviour.release_condition(id)?))
        });
        let Some((move_id, hold, condition)) = held else {
            self.is_awaiting_release = false;
            return command;
        };
        let may_let_go = body.elapsed_ticks(tick) == hold.tick
            && body.held_ticks(tick) >= hold.least_ticks
            && state.thaw_tick() == tick;
        let mut senses = self.mind.senses_without_dice(state);
        if !may_let_go || !condition.holds(&mut senses) {
            return command;
        }
        // `not player.free` gives an input away as surely as `player.dodging` does.
        let player = state.body(Side::Player);
        let has_just_acted = player.current_move().is_some() && player.since_tick + 1 == tick;
        let given_away =
            (has_just_acted && condition.reads_the_player()).then_some(player.since_tick);
        let seen_action_tick = senses.seen_action_tick.max(given_away);
        self.records.push(Record::LetGo { move_id, seen_action_tick });
        // The move now ends sooner than the top goal had reckoned.
        (self.is_awaiting_release, self.goal_tick) = (false, tick + 1);
        Command::Release
    }
}

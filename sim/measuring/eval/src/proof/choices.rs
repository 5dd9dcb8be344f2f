//! What the player can try against one strike, and what stands in the way.

use sparring_combat::{
    Activity, Angle, Command, Delivery, Hindrance, MoveId, Role, Rules, Side, State, Strike,
};
use sparring_measure::{Cause, Detail, Measure};

use super::case::Input;

#[derive(Clone, Copy)]
pub(super) struct Choices<'a> {
    pub rules: &'a Rules,
    pub measure: &'a Measure,
    pub strike: &'a Strike,
}

impl Choices<'_> {
    /// The evasions that could meet this strike.
    #[inline]
    pub fn useful_evasions(self) -> impl Iterator<Item = MoveId> {
        self.rules.evasions(Side::Player).iter().copied().filter(move |&id| {
            let evasion = self.rules.move_of(Side::Player, id);
            evasion.stops(self.strike.tags)
                && (evasion.role == Role::Dodge || !self.strike.unparryable)
        })
    }

    /// The last tick on which this evasion can start and protect on `contact_tick`.
    #[inline]
    pub fn deadline_tick(self, id: MoveId, contact_tick: u32) -> u32 {
        contact_tick.saturating_sub(self.rules.move_of(Side::Player, id).protection().start)
    }

    /// The inputs that the player could give on the state's next tick, in these eighths of a turn. A
    /// press that would be kept is one. Running always counts against a hazard, which is made to be left.
    pub fn inputs(self, state: &State, eighths: &'static [u16]) -> impl Iterator<Item = Input> {
        let (rules, directions) = (self.rules, eighths.iter().copied().map(Angle::eighths));
        let is_free = state.body(Side::Player).is_free();
        let block = (is_free && self.measure.escapes_by_blocking).then_some(Input::Block);
        let may_run =
            self.measure.escapes_by_running || matches!(self.strike.delivery, Delivery::Hazard(_));
        let runs = (is_free && may_run).then(|| directions.clone());
        let evasions = rules.evasions(Side::Player).iter().copied();
        evasions
            .filter(move |&id| state.takes_press(rules, Side::Player, id))
            .flat_map(move |id| {
                let is_dodge = rules.move_of(Side::Player, id).role == Role::Dodge;
                let directions = directions.clone().take(if is_dodge { eighths.len() } else { 1 });
                directions.map(move |direction| Input::Evade(id, direction))
            })
            .chain(block)
            .chain(runs.into_iter().flatten().map(Input::Run))
    }

    /// For a player who is committed to the move that they are in. An item or a taunt has none.
    pub fn commitment(self, state: &State) -> Option<Detail> {
        let own = self.rules.move_of(Side::Player, state.body(Side::Player).current_move()?);
        if own.is_evasion() {
            Some(Detail::Evading)
        } else if own.is_attack() {
            Some(Detail::Attacking)
        } else {
            (own.role == Role::Heal || own.heal_milli > 0).then_some(Detail::Healing)
        }
    }

    /// What stood in the way of the quickest evasion, at the last moment for starting it.
    pub fn cause(self, contact_tick: u32, mut after_waiting: impl FnMut(u32) -> State) -> Cause {
        let mut state_on = |tick: u32| {
            let mut state = after_waiting(tick);
            state.coast(self.rules, [Command::Stand; 2], state.thaw_tick());
            state
        };
        let hindered = self.useful_evasions().filter_map(|id| {
            let tick = self.deadline_tick(id, contact_tick);
            Some((tick, state_on(tick).hindrance(self.rules, Side::Player, id)?))
        });
        match hindered.max_by_key(|&(tick, _)| tick) {
            Some((_, Hindrance::Stunned)) => Cause::Stunned,
            Some((_, Hindrance::Committed)) => Cause::Committed,
            Some((_, Hindrance::NoOpening)) => Cause::NoWindow,
            Some(_) => Cause::Exhausted,
            None => match state_on(contact_tick).body(Side::Player).activity {
                Activity::Stunned(_) | Activity::Blockstun => Cause::Stunned,
                Activity::Move(_) if self.useful_evasions().next().is_none() => Cause::Committed,
                _ => Cause::NoWindow,
            },
        }
    }
}

//! Turns what a person holds and presses into one command a tick.

use std::collections::VecDeque;

use sparring_bout::unstable::Scene;
use sparring_combat::group::{PLAYER, seats_in};
use sparring_combat::{Angle, Command, Hindrance, MoveId, Role, Rules, Side, State};

use crate::message::Step;
use crate::sight::is_usable;

/// More presses than this in a tick are no person's.
const MOST_WAITING: usize = 4;

#[derive(Default)]
pub(crate) struct Hands {
    heading: Option<Angle>,
    runs: bool,
    blocks: bool,
    held: Vec<u8>,
    /// Only one press fits a tick, so any other waits for the next.
    waiting: VecDeque<Vec<u8>>,
    /// The move that charges for as long as its key is down.
    charging: Option<MoveId>,
    turns: i32,
    target: Option<usize>,
    /// Whether the last command was a press that failed for want of stamina.
    pub is_winded: bool,
}

impl Hands {
    pub fn take(&mut self, step: Step) {
        self.heading = step.heading.map(|it| Angle((it.rem_euclid(360) * (1 << 16) / 360) as u16));
        (self.runs, self.blocks, self.held) = (step.runs, step.blocks, step.held);
        self.turns = self.turns.saturating_add(step.turns.into());
        self.waiting.extend(step.presses);
        self.waiting.truncate(MOST_WAITING);
    }

    pub fn has_a_press_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// For the state's next tick.
    pub fn command(&mut self, rules: &Rules, state: &State) -> Command {
        let pressed = self.waiting.pop_front().and_then(|bound| choose(&bound, rules, state));
        self.is_winded = pressed
            .is_some_and(|id| state.hindrance(rules, Side::Player, id) == Some(Hindrance::Stamina));
        if let Some(id) = pressed {
            return self.press(id, rules, state);
        }
        if self.charging.take_if(|id| !self.held.contains(&id.0)).is_some() {
            return Command::Release;
        }
        match self.heading {
            _ if self.blocks && rules.fighter(Side::Player).can_block() => Command::Block,
            Some(heading) if self.runs => Command::Run(heading),
            Some(heading) => Command::Walk(heading),
            None => Command::Stand,
        }
    }

    fn press(&mut self, id: MoveId, rules: &Rules, state: &State) -> Command {
        let definition = rules.move_of(Side::Player, id);
        if definition.hold.is_some_and(|hold| hold.varies()) {
            self.charging = Some(id);
            return Command::Hold(id, u16::MAX);
        }
        let toward = |heading| heading - state.body(Side::Player).facing;
        let is_dodge = definition.role == Role::Dodge;
        Command::Start(
            id,
            if is_dodge { self.heading.map_or(Angle::HALF, toward) } else { Angle::ZERO },
        )
    }

    /// The enemy to be locked on to. It stays the same until it falls or the person turns to another.
    pub fn target(&mut self, scene: &Scene<'_>) -> Option<usize> {
        let melee = scene.melee;
        let mut around = Vec::from_iter(seats_in(melee.standing() & scene.enemies()));
        around.sort_by_key(|&seat| melee.offset(PLAYER, seat).direction().0);
        let place_of = |seat: Option<usize>| around.iter().position(|&it| Some(it) == seat);
        let place = place_of(self.target).or(place_of(melee.target(PLAYER)));
        let turns = std::mem::take(&mut self.turns);
        self.target =
            place.map(|it| around[(it as i32 + turns).rem_euclid(around.len() as i32) as usize]);
        self.target
    }
}

/// Of the moves that share a key, the strongest whose moment it is, or else the first plain one.
fn choose(bound: &[u8], rules: &Rules, state: &State) -> Option<MoveId> {
    let moves = rules.fighter(Side::Player).moves_by_id().filter(|(id, _)| bound.contains(&id.0));
    let (special, plain): (Vec<_>, Vec<_>) = moves.partition(|(_, it)| it.needs_opening());
    let timely = special.iter().filter(|(id, _)| is_usable(*id, rules, state));
    let strongest = timely
        .max_by_key(|(_, it)| it.strikes.iter().map(|it| i64::from(it.damage_milli)).sum::<i64>());
    strongest.or(plain.first()).or(special.first()).map(|it| it.0)
}

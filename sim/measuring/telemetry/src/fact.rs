//! What happens in a duel, as far as a log can tell it. A log and a simulated duel both come to this.

use sparring_combat::group::Order;
use sparring_combat::group::PLAYER;
use sparring_combat::{
    Command, Contact, ControlLoss, Event, EventKind, MoveId, Role, Rules, Side, State,
};
use sparring_eval::duel::{Observer, Scene};

/// What a press is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Dodge,
    Block,
    Parry,
    Attack,
    Heal,
    Other,
}

impl Action {
    pub(crate) const ALL: [Self; 6] =
        [Self::Dodge, Self::Block, Self::Parry, Self::Attack, Self::Heal, Self::Other];

    pub fn name(self) -> &'static str {
        ["dodge", "block", "parry", "attack", "heal", "other"][self as usize]
    }
}

/// An attack goes by its place among the enemy's moves, or among the names in a log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Attack(usize),
    /// A held attack lets go.
    Release(usize),
    /// An ignored press came when the player could not do that.
    Press {
        action: Action,
        move_id: Option<MoveId>,
        was_ignored: bool,
    },
    Hit(usize),
    Hurt {
        attack: Option<usize>,
        milli: u64,
    },
    Dealt {
        milli: u64,
    },
    ControlLost(ControlLoss),
    ControlRegained,
}

impl Fact {
    pub fn attack_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Attack(attack) | Self::Release(attack) | Self::Hit(attack) => Some(attack),
            Self::Hurt { attack, .. } => attack.as_mut(),
            _ => None,
        }
    }
}

/// A fact of a simulated duel.
#[derive(Clone, Copy, Debug)]
pub struct Witnessed {
    pub tick: u32,
    /// In a group, the seat of the enemy that it is about.
    pub seat: usize,
    pub fact: Fact,
}

/// Writes down a bout's facts.
pub struct Witness<'a> {
    rules: &'a Rules,
    pub facts: Vec<Witnessed>,
}

impl<'a> Witness<'a> {
    /// For a group, these are the rules of the enemy that stands for them all.
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, facts: Vec::new() }
    }

    fn note_press(&mut self, tick: u32, id: MoveId, mut own: impl Iterator<Item = EventKind>) {
        let definition = self.rules.move_of(Side::Player, id);
        let action = match definition.role {
            Role::Dodge => Action::Dodge,
            Role::Parry => Action::Parry,
            Role::Heal => Action::Heal,
            _ if definition.is_attack() => Action::Attack,
            _ => Action::Other,
        };
        let was_ignored =
            !own.any(|kind| [EventKind::MoveStarted(id), EventKind::PressKept(id)].contains(&kind));
        let fact = Fact::Press { action, move_id: Some(id), was_ignored };
        self.facts.push(Witnessed { tick, seat: PLAYER, fact });
    }

    fn note(&mut self, seat: usize, Event { tick, side, kind, .. }: Event) {
        let mut add = |fact| self.facts.push(Witnessed { tick, seat, fact });
        let is_attack = |id| self.rules.move_of(Side::Enemy, id).is_attack();
        let lost = |victim, attack, milli: i32| match (victim, u64::try_from(milli)) {
            (Side::Player, Ok(milli @ 1..)) => Some(Fact::Hurt { attack, milli }),
            (_, Ok(milli @ 1..)) => Some(Fact::Dealt { milli }),
            _ => None,
        };
        let fact = match (side, kind) {
            (Side::Enemy, EventKind::MoveStarted(id)) if is_attack(id) => {
                Some(Fact::Attack(id.index()))
            }
            (Side::Enemy, EventKind::Released(id)) if is_attack(id) => {
                Some(Fact::Release(id.index()))
            }
            (_, EventKind::Struck { strike, contact, damage_milli }) => {
                if (side, contact) == (Side::Enemy, Contact::Hit) {
                    add(Fact::Hit(strike.move_id.index()));
                }
                lost(side.opponent(), Some(strike.move_id.index()), damage_milli)
            }
            (
                _,
                EventKind::StatusPulse(_, milli)
                | EventKind::ZonePulse(_, milli)
                | EventKind::Fell(milli),
            ) => lost(side, None, milli),
            (Side::Player, EventKind::BlockRaised) => {
                Some(Fact::Press { action: Action::Block, move_id: None, was_ignored: false })
            }
            (Side::Player, EventKind::ControlLost(loss)) => Some(Fact::ControlLost(loss)),
            (Side::Player, EventKind::ControlRegained) => Some(Fact::ControlRegained),
            _ => None,
        };
        fact.into_iter().for_each(add);
    }
}

impl Observer for Witness<'_> {
    fn stepped(&mut self, state: &State, commands: [Command; 2], events: &[Event]) {
        if let Some(id) = commands[Side::Player as usize].started_move() {
            let own = events.iter().filter(|it| it.side == Side::Player);
            self.note_press(state.tick() - 1, id, own.map(|it| it.kind));
        }
        events.iter().for_each(|&event| self.note(PLAYER, event));
    }

    fn clashed(&mut self, scene: &Scene<'_>) {
        for order in scene.orders {
            if let Order::Do { seat: PLAYER, command } = order
                && let Some(id) = command.started_move()
            {
                let own = scene.events.iter().filter(|it| it.seat == PLAYER);
                self.note_press(scene.melee.tick() - 1, id, own.map(|it| it.kind));
            }
        }
        for event in scene.events {
            let seat = if event.seat == PLAYER { event.other } else { event.seat };
            match (scene.merged(event), event.kind) {
                // Attacks on allies are left out, as they are from the metrics.
                (Some(_), EventKind::MoveStarted(_) | EventKind::Released(_))
                    if scene.melee.target(event.seat) != Some(PLAYER) => {}
                (Some(merged), _) => self.note(seat, merged),
                (None, EventKind::Struck { damage_milli: milli @ 1.., .. })
                    if event.other == PLAYER =>
                {
                    let fact = Fact::Hurt { attack: None, milli: milli as u64 };
                    self.facts.push(Witnessed { tick: event.tick, seat, fact });
                }
                (None, _) => {}
            }
        }
    }
}

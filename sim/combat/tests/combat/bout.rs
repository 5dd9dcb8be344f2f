//! A duel played from a list of orders, with its events kept.

use sparring_combat::{
    Body, Command, Contact, Event, EventKind, Events, Fighter, Move, Rules, Side, State,
    StatusEffect,
};

use crate::kit::{METRE, fighter};

pub struct Bout {
    pub rules: Rules,
    pub state: State,
    log: Vec<Event>,
    commands: [Command; 2],
}

impl Bout {
    /// Default fighters with these moves, 2 m apart in an arena of radius 10 m.
    pub fn of(player: impl Into<Vec<Move>>, enemy: impl Into<Vec<Move>>) -> Self {
        Self::between(fighter(player), fighter(enemy))
    }

    pub fn between(player: Fighter, enemy: Fighter) -> Self {
        Self::with_statuses(player, enemy, Vec::new())
    }

    pub fn with_statuses(player: Fighter, enemy: Fighter, statuses: Vec<StatusEffect>) -> Self {
        let rules = Rules::new(10 * METRE, [player, enemy], statuses).unwrap();
        let state = State::facing_off(&rules, 2 * METRE);
        Self { rules, state, log: Vec::new(), commands: [Command::Stand; 2] }
    }

    pub fn apart(self, distance_um: i32) -> Self {
        Self { state: State::facing_off(&self.rules, distance_um), ..self }
    }

    /// Plays up to `end_tick`. Each fighter holds an order from its tick until the next.
    pub fn play(
        mut self,
        end_tick: u32,
        player: &[(u32, Command)],
        enemy: &[(u32, Command)],
    ) -> Self {
        let mut events = Events::new();
        for tick in self.state.tick()..end_tick {
            for (command, orders) in self.commands.iter_mut().zip([player, enemy]) {
                let order = orders.iter().find(|order| order.0 == tick);
                *command = order.map_or(command.held(), |order| order.1);
            }
            self.state.step(&self.rules, self.commands, &mut events);
            self.log.extend_from_slice(&events);
        }
        self
    }

    pub fn player(&self) -> &Body {
        self.state.body(Side::Player)
    }

    pub fn enemy(&self) -> &Body {
        self.state.body(Side::Enemy)
    }

    pub fn events(&self, side: Side) -> impl Iterator<Item = (u32, EventKind)> {
        self.log
            .iter()
            .filter(move |event| event.side == side)
            .map(|event| (event.tick, event.kind))
    }

    pub fn ticks_of(&self, side: Side, wanted: EventKind) -> Vec<u32> {
        self.events(side).filter(|&(_, kind)| kind == wanted).map(|(tick, _)| tick).collect()
    }

    /// What came of this fighter's strikes, and when.
    pub fn contacts(&self, side: Side) -> Vec<(u32, Contact)> {
        let contact = |(tick, kind)| match kind {
            EventKind::Struck { contact, .. } => Some((tick, contact)),
            _ => None,
        };
        self.events(side).filter_map(contact).collect()
    }
}

//! The part of a group's fight that borrows nothing.

use sparring_combat::group::{Melee, MeleeEvents, Order};
use sparring_combat::{Command, Event, State};
use sparring_players::Brawler;

use super::camera::Camera;
use super::questions::Questions;
use super::standing::Member;
use crate::Error;
use crate::pupil::Pupil;

/// The part that borrows nothing.
#[derive(Clone)]
pub(crate) struct Own {
    pub bot: usize,
    pub duel: u64,
    pub melee: Melee,
    pub(super) events: MeleeEvents,
    /// Those that have been given for the next tick.
    pub(super) orders: Vec<Order>,
    /// By seat, less the player's.
    pub(super) members: Vec<Member>,
    pub(super) enemies: u32,
    pub(super) driver: Driver,
    /// The seat that a caller wants to lock on to.
    pub chosen_target: Option<usize>,
    /// What the player wants, before it is steered round things.
    pub(super) wish: Command,
    pub(super) camera: Camera,
    pub(super) questions: Questions,
    pub pupil: Option<Box<Pupil>>,
    /// When the stage and everyone's senses are next looked at.
    pub(super) look_tick: u32,
    /// Room for some seats, in the order of their turns.
    pub(super) awake: Vec<usize>,
    pub(super) has_thought: bool,
    /// Room for any two fighters. When the bout stops, it holds the player and its target.
    pub pair: State,
    pub(super) pair_seat: usize,
    pub(super) pair_events: Vec<Event>,
    pub(super) failure: Option<Error>,
}

#[derive(Clone)]
pub(super) enum Driver {
    Classic,
    Person(Box<Brawler>),
    /// The caller, with the command for the next tick once it has been given.
    Pressed(Option<Command>),
    /// A game, which moves every fighter itself. It has a bit for each seat that the scenario would bring on.
    Game {
        due: u32,
    },
}

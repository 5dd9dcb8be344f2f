//! Setting a fight up, and what then changes by time or by a condition: arrivals and zones.

use std::sync::Arc;

use sparring_ai::{Dice, Enemy, Stream};
use sparring_combat::group::{Melee, MeleeEvents, Order, PLAYER, seats_in};
use sparring_combat::{Angle, Command, Side, State, Vector};
use sparring_players::{Brawler, Luck, Memory, Player};
use sparring_scenario::group::Condition;
use sparring_scenario::{Guide, Mind};

use super::GroupPlay;
use super::camera::Camera;
use super::own::{Driver, Own};
use super::questions::Questions;
use super::standing::Member;
use crate::encounter::Parts;
use crate::player::Controls;

/// The room that is left between two fighters as they arrive.
const ELBOW_ROOM_UM: i32 = 400_000;
/// An ally with no place of its own starts this far behind the player.
const ESCORT_UM: i32 = 2_000_000;
/// Places are tried on a spiral that turns by the golden angle, and covers about this much ground with each.
const GOLDEN_ANGLE: Angle = Angle(25_033);
const SPIRAL_UM: u64 = 350_000;
const SPIRAL_PLACES: u64 = 4096;

impl<'a> GroupPlay<'a> {
    pub fn new(parts: &'a Parts, bot: usize, duel: u64, controls: Controls) -> Self {
        let (scenario, (group, roster)) =
            (&parts.scenario, parts.group_of(bot).expect("it is a group's"));
        let (name, seats) = (&scenario.bots[bot].name, 1..roster.seats().len());
        // A fighter's dice go by its kind's name, so that adding another kind changes none of them.
        let mind = |seat: usize| {
            let dice = Dice::new(
                scenario.seed,
                &format!("{name}/{}", group.name_at(seat)),
                duel,
                Stream::Enemy,
            );
            Enemy::new(roster.duel(seat, PLAYER), &group.kind_at(seat).scenario.behaviour, dice)
        };
        let driver = match controls {
            Controls::Caller => Driver::Pressed(None),
            Controls::Game => Driver::Game { due: 0 },
            Controls::Bot(_) if matches!(scenario.bots[bot].mind, Mind::Classic(_)) => {
                Driver::Classic
            }
            Controls::Bot(memory) => {
                let kinds = group.kinds.iter().filter(|kind| kind.team == Side::Enemy);
                let blank = || {
                    kinds
                        .map(|kind| Memory::new(character(&kind.scenario.bots[bot].mind)))
                        .collect()
                };
                Driver::Person(
                    Brawler::new(roster, memory.map_or_else(blank, Memory::into_kinds)).into(),
                )
            }
        };
        let own = Own {
            bot,
            duel,
            melee: Melee::new(roster),
            events: MeleeEvents::new(roster),
            orders: Vec::new(),
            members: seats.clone().map(|_| Member::new(seats.end)).collect(),
            enemies: roster.team(Side::Enemy),
            driver,
            chosen_target: None,
            wish: Command::Stand,
            camera: Camera::default(),
            questions: Questions::new(&scenario.slots, seats.len()),
            pupil: None,
            look_tick: 0,
            awake: Vec::new(),
            has_thought: false,
            pair: State::facing_off(roster.duel(1, PLAYER), 0),
            pair_seat: 1,
            pair_events: Vec::new(),
            failure: None,
        };
        let mut play = Self {
            parts,
            group,
            roster,
            minds: seats.map(mind).collect(),
            classics: Vec::new(),
            own,
        };
        match play.own.driver {
            Driver::Game { .. } => play.make_room(),
            _ => play.begin(),
        }
        play
    }

    fn start_distance_um(&self) -> i32 {
        let (scenario, Own { bot, duel, .. }) = (&self.parts.scenario, &self.own);
        let [least_um, most_um] = scenario.start_distance_um.map(i32::unsigned_abs);
        Dice::new(scenario.seed, &scenario.bots[*bot].name, *duel, Stream::Setup)
            .between(least_um, most_um) as i32
    }

    fn begin(&mut self) {
        let west = Vector { x: -self.start_distance_um() / 2, y: 0 };
        let position = self.free_place(PLAYER, self.group.player_at.unwrap_or(west));
        self.own.melee.give(Order::Arrive { seat: PLAYER, position, facing: Angle::ZERO });
        self.bring_on(|play, seat| play.group.kind_at(seat).arrives_when.is_none());
        let Own { melee, enemies, camera, .. } = &mut self.own;
        let offsets = seats_in(melee.standing() & *enemies).map(|seat| melee.offset(PLAYER, seat));
        let facing = offsets
            .min_by_key(|it| (it.length_squared(), it.x, it.y))
            .unwrap_or_default()
            .direction();
        melee.give(Order::Arrive { seat: PLAYER, position, facing });
        *camera = Camera::new(self.group, self.roster, melee, facing);
        self.show_the_target();
    }

    pub(super) fn look_at_the_stage(&mut self) {
        let group = self.group;
        self.bring_on(|play, seat| {
            group.kind_at(seat).arrives_when.as_ref().is_none_or(|it| play.holds(it))
        });
        for (zone, condition) in group.zone_conditions.iter().enumerate() {
            let is_on = condition.as_ref().is_none_or(|it| self.holds(it));
            if is_on != self.own.melee.zone_age_ticks(zone).is_some() {
                self.give(Order::Zone { zone, is_on });
            }
        }
    }

    /// Whether it holds for any fighter of its kind that has arrived, alive or dead, facing the player.
    fn holds(&mut self, condition: &Condition) -> bool {
        let roster = self.roster;
        let mut seats = seats_in(self.own.melee.arrived())
            .filter(|&it| roster.seats()[it].kind == condition.kind + 1);
        seats.any(|seat| self.value_for(seat, PLAYER, &condition.expression) != 0.0)
    }

    /// Brings on each fighter whose time has come, and that passes this test as things stood before any did.
    fn bring_on(&mut self, mut is_wanted: impl FnMut(&mut Self, usize) -> bool) {
        let (group, tick, arrived) = (self.group, self.own.melee.tick(), self.own.melee.arrived());
        let waiting = (1..self.roster.seats().len())
            .filter(|&it| arrived >> it & 1 == 0 && group.kind_at(it).arrival_tick <= tick);
        let coming =
            waiting.filter(|&seat| is_wanted(self, seat)).fold(0, |bits, seat| bits | 1 << seat);
        match &mut self.own.driver {
            Driver::Game { due } => *due |= coming,
            _ => seats_in(coming).for_each(|seat| self.arrive(seat)),
        }
    }

    /// A wave comes for the player, and an ally knows whom the player is fighting.
    pub(super) fn settle_in(&mut self, seat: usize, is_wave: bool) {
        let is_alerted = is_wave || self.group.kind_at(seat).team == Side::Player;
        let known = if is_alerted { !self.team_of(seat) } else { 0 };
        self.own.members[seat - 1].arrive(self.own.melee.body(seat).position, known);
    }

    fn arrive(&mut self, seat: usize) {
        let (kind, player) = (self.group.kind_at(seat), self.own.melee.body(PLAYER).position);
        let usual_um = if kind.team == Side::Enemy { self.start_distance_um() } else { -ESCORT_UM };
        let written = kind.places.iter().cycle().nth(self.group.number_at(seat));
        let position = self
            .free_place(seat, written.copied().unwrap_or(player + Vector { x: usual_um, y: 0 }));
        let facing = kind.facing.unwrap_or_else(|| (player - position).direction());
        self.give(Order::Arrive { seat, position, facing });
        self.settle_in(seat, self.own.melee.tick() > 0);

        if let Driver::Classic = self.own.driver {
            self.meet_as_a_classic(seat);
        }
        let Own { driver: Driver::Person(person), melee, bot, duel, .. } = &mut self.own else {
            return;
        };
        let (contender, rules) = (&kind.scenario.bots[*bot], self.roster.duel(seat, PLAYER));
        let luck = Luck::new(
            self.parts.scenario.seed,
            &format!("{}/{}", contender.name, self.group.name_at(seat)),
            *duel,
        );
        if kind.team == Side::Enemy {
            person.meet(melee, seat, self.roster.seats()[seat].kind - 1, |duel| {
                let character = character(&contender.mind);
                let player = Player::new(Arc::clone(character), Memory::new(character), duel, luck);
                match contender.mind.orders().map(|orders| &orders.guide) {
                    Some(Guide::Script { numbers, .. }) => player.following(rules, numbers),
                    Some(_) => player.following(rules, &[]),
                    None => player,
                }
            });
        }
    }

    /// The nearest place to this one where the fighter has room, and can walk to the player.
    fn free_place(&self, seat: usize, wanted: Vector) -> Vector {
        let (room, melee, radius_um) =
            (self.roster.room(), &self.own.melee, self.roster.radius_um(seat));
        let player = (seat != PLAYER).then(|| melee.body(PLAYER).position);
        let is_free = |&place: &Vector| {
            let crowds = |other| {
                (melee.body(other).position - place).is_within(
                    radius_um
                        + self.roster.radius_um(other)
                        + if place == wanted { -1 } else { ELBOW_ROOM_UM },
                )
            };
            room.fits(place, radius_um)
                && !seats_in(melee.standing()).any(crowds)
                && player.is_none_or(|it| self.ways_of(seat).next_stop(room, place, it).is_some())
        };
        let around = |centre: Vector| {
            (0..SPIRAL_PLACES).map(move |it| {
                centre
                    + Vector::along(
                        Angle(GOLDEN_ANGLE.0.wrapping_mul(it as u16)),
                        (it * SPIRAL_UM * SPIRAL_UM).isqrt() as i32,
                    )
            })
        };
        // In a room with no space left, it arrives on top of the player, and the two are parted.
        around(wanted)
            .chain(player.into_iter().flat_map(around))
            .find(is_free)
            .or(player)
            .unwrap_or(wanted)
    }
}

fn character(mind: &Mind) -> &Arc<sparring_players::Character> {
    match mind {
        Mind::Learner { character, .. } | Mind::Written { character, .. } => character,
        Mind::Classic(_) => unreachable!("a classic bot is no person"),
    }
}

//! What does not change during a try: the room, the fighters, and the player's own moves.

use serde::Serialize;
use sparring_combat::group::PLAYER;
use sparring_combat::{Fighter, Move, Role, Side};
use sparring_eval::Contest;
use sparring_report::replay::{Floor, Shape, centimetres, degrees, shape};

#[derive(Serialize)]
pub(crate) struct Setting {
    scenario: String,
    player: String,
    tick_hz: u32,
    radius_cm: i32,
    floor: Floor,
    zones: Vec<Zone>,
    /// Half of the camera's arc. None in a duel, which hides nothing.
    camera_half_degrees: Option<i32>,
    /// The player is first.
    seats: Vec<Seat>,
    moves: Vec<OwnMove>,
    can_block: bool,
    block_half_degrees: i32,
    full_stamina: f64,
}

#[derive(Serialize)]
struct Zone {
    shape: Shape,
    is_outside: bool,
    hurts: bool,
}

#[derive(Serialize)]
struct Seat {
    name: String,
    role: &'static str,
    radius_cm: i32,
    full_health: f64,
    has_stance: bool,
}

#[derive(Serialize)]
struct OwnMove {
    name: String,
    /// Which key it gets by default.
    kind: &'static str,
    /// Whether holding its key charges it.
    charges_up: bool,
    uses: Option<u8>,
    /// The lowest of a kind gets its best key: the quickest attack, and the dodge that goes farthest.
    rank: i64,
}

pub(crate) fn points(milli: i32) -> f64 {
    f64::from(milli) / 1e3
}

fn seat(name: String, role: &'static str, fighter: &Fighter) -> Seat {
    let (radius_cm, full_health) = (centimetres(fighter.radius_um), points(fighter.health_milli));
    Seat { name, role, radius_cm, full_health, has_stance: fighter.stance.is_some() }
}

fn own_move(it: &Move) -> OwnMove {
    let kind = match it.role {
        Role::Dodge => "dodge",
        Role::Parry => "parry",
        Role::Heal => "heal",
        _ if it.is_attack() && it.needs_opening() => "opening",
        Role::Attack => "attack",
        _ => "other",
    };
    let charges_up = it.hold.is_some_and(|hold| hold.varies());
    let travel = it
        .motion
        .iter()
        .map(|it| i64::from(it.speed_um_per_tick) * i64::from(it.span.end - it.span.start));
    let rank = if it.role == Role::Dodge { -travel.sum::<i64>() } else { it.windup_ticks.into() };
    OwnMove { name: it.name.clone(), kind, charges_up, uses: it.charges, rank }
}

impl Setting {
    /// For a contest whose only bot is the person.
    pub fn of(contest: &Contest) -> Self {
        let (scenario, rules) = (&contest.scenario, contest.rules(0));
        let (name, player) = (&scenario.bots[0].name, rules.fighter(Side::Player));
        let mut setting = Self {
            scenario: scenario.name.clone(),
            player: name.clone(),
            tick_hz: scenario.tick_hz,
            radius_cm: centimetres(rules.arena_radius_um()),
            floor: Floor::default(),
            zones: Vec::new(),
            camera_half_degrees: None,
            seats: vec![seat(name.clone(), "player", player)],
            moves: player.moves.iter().map(own_move).collect(),
            can_block: player.can_block(),
            block_half_degrees: degrees(player.block_half_arc),
            full_stamina: points(player.stamina_milli),
        };
        let Some((group, roster)) = contest.group_of(0) else {
            setting.seats.push(seat(scenario.name.clone(), "enemy", rules.fighter(Side::Enemy)));
            return setting;
        };
        let room = roster.room();
        (setting.radius_cm, setting.floor) = (centimetres(room.radius_um()), Floor::of(room));
        setting.camera_half_degrees = Some(degrees(group.camera.half_arc));
        setting.zones.extend(room.zones().iter().map(|it| Zone {
            shape: shape(&it.shape),
            is_outside: it.is_outside,
            hurts: it.pulse_damage_milli > 0,
        }));
        let others = roster.seats().iter().enumerate().filter(|it| it.0 != PLAYER);
        setting.seats.extend(others.map(|(place, it)| {
            let role = if it.team == Side::Enemy { "enemy" } else { "ally" };
            seat(group.name_at(place), role, roster.fighter(place))
        }));
        setting
    }
}

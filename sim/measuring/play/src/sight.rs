//! One tick, as a bot's eyes would get it.
//!
//! Of an enemy that is where it stands and faces, its bars, its guard, and its move from the cue
//! on. When that move will strike, and how far, is never sent before it does.

use serde::Serialize;
use sparring_bout::unstable::{self, Scene};
use sparring_bout::{Bout, Observer};
use sparring_combat::group::{PLAYER, seats_in};
use sparring_combat::{
    Activity, Body, Command, Contact, Delivery, Event, EventKind, Fighter, MoveId, Projectile,
    Role, Rules, Side, State, StatusId,
};
use sparring_eval::Contest;
use sparring_report::replay::{centimetres, degrees};

use crate::setting::points;

/// The enemy's seat in a duel.
const ENEMY: usize = 1;

#[derive(Default, Serialize)]
pub(crate) struct Frame<'a> {
    /// The ticks that have been played.
    tick: u32,
    /// Those that can be seen. The player is first.
    fighters: Vec<Seen<'a>>,
    own: Own<'a>,
    shots: Vec<Shot>,
    target: Option<usize>,
    camera_degrees: i32,
    /// The radius of each zone that is on.
    zones_cm: Vec<Option<i32>>,
    effects: Vec<Effect>,
}

#[derive(Serialize)]
struct Seen<'a> {
    seat: usize,
    x: i32,
    y: i32,
    facing: i32,
    health: f64,
    /// As a share of what breaks it.
    stance: f64,
    pose: &'static str,
    #[serde(rename = "move")]
    move_name: Option<&'a str>,
    /// The reach, half arc and direction of a swing that is live.
    arc: Option<[i32; 3]>,
}

/// What a player knows only of itself.
#[derive(Default, Serialize)]
struct Own<'a> {
    stamina: f64,
    is_invulnerable: bool,
    is_parrying: bool,
    /// How far its held move has charged.
    charge: f64,
    /// For each of its moves.
    usable: Vec<bool>,
    uses: Vec<u32>,
    /// Each status effect that it has or is near, with how full the meter is.
    statuses: Vec<(&'a str, bool, f64)>,
}

#[derive(Serialize)]
struct Shot {
    x: i32,
    y: i32,
    radius_cm: i32,
    is_friendly: bool,
    /// `flying`, or for a hazard `laid` and then `live`.
    state: &'static str,
}

/// Something that happened to the fighter in a seat.
#[derive(Clone, Copy, Serialize)]
struct Effect {
    seat: usize,
    what: &'static str,
    amount: f64,
}

/// Gathers what happens between two frames.
#[derive(Default)]
pub(crate) struct Eyes {
    effects: Vec<Effect>,
    /// How often the player has started each of its moves.
    uses: Vec<u32>,
}

impl Observer for Eyes {
    fn stepped(&mut self, _state: &State, _commands: [Command; 2], events: &[Event]) {
        for event in events {
            let seats = if event.side == Side::Player { (PLAYER, ENEMY) } else { (ENEMY, PLAYER) };
            self.note(seats, event.kind);
        }
    }

    fn clashed(&mut self, scene: &Scene<'_>) {
        scene.events.iter().for_each(|it| self.note((it.seat, it.other), it.kind));
    }
}

impl Eyes {
    pub fn new(rules: &Rules) -> Self {
        Self { effects: Vec::new(), uses: vec![0; rules.fighter(Side::Player).moves.len()] }
    }

    pub fn note_want_of_stamina(&mut self) {
        self.effects.push(Effect { seat: PLAYER, what: "winded", amount: 0.0 });
    }

    fn note(&mut self, (own, other): (usize, usize), kind: EventKind) {
        let (seat, what, milli) = match kind {
            EventKind::MoveStarted(id) if own == PLAYER => return self.uses[id.index()] += 1,
            EventKind::Struck { contact, damage_milli, .. } => {
                let what = match contact {
                    Contact::Blocked => "blocked",
                    Contact::Parried => "parried",
                    Contact::Dodged => "dodged",
                    _ => "hit",
                };
                (other, what, damage_milli)
            }
            EventKind::StatusPulse(_, milli) | EventKind::ZonePulse(_, milli) => {
                (own, "ached", milli)
            }
            EventKind::Fell(milli) => (own, "fell", milli),
            EventKind::Healed(milli) => (own, "healed", milli),
            EventKind::BlockBroken => (own, "guard broken", 0),
            EventKind::StanceBroken => (own, "stance broken", 0),
            EventKind::PerfectDodge => (own, "perfect", 0),
            _ => return,
        };
        self.effects.push(Effect { seat, what, amount: points(milli) });
    }

    /// The bout as it stands, with what has happened since the last frame.
    pub fn frame<'a>(&mut self, contest: &'a Contest, bout: &Bout) -> Frame<'a> {
        let (rules, state, tick) = (contest.rules(0), bout.state(), unstable::tick(bout));
        let mut frame = Frame { tick, own: self.own(contest, bout), ..Frame::default() };
        if let Some((scene, (_, roster))) = unstable::scene(bout).zip(contest.group_of(0)) {
            let (melee, (direction, sighting)) = (scene.melee, scene.camera());
            let shown = sighting.shown | sighting.announced | !scene.enemies() | !melee.standing();
            (frame.target, frame.camera_degrees) = (melee.target(PLAYER), degrees(direction));
            for seat in seats_in(melee.arrived()) {
                let seen = seen(seat, melee.body(seat), roster.fighter(seat), tick);
                if shown >> seat & 1 == 1 {
                    frame.fighters.push(seen);
                } else if frame.target == Some(seat) {
                    // Locking on tells where an enemy is, and nothing of what it does.
                    frame.fighters.push(Seen {
                        pose: "hidden",
                        move_name: None,
                        arc: None,
                        ..seen
                    });
                }
            }
            let shot = |owner, it| shot(it, roster.fighter(owner), !scene.is_enemy(owner), tick);
            frame.shots.extend(melee.shots().iter().map(|it| shot(it.owner, &it.projectile)));
            frame.zones_cm.extend(roster.room().zones().iter().enumerate().map(|(place, zone)| {
                melee.zone_age_ticks(place).map(|age| centimetres(zone.radius_um(age)))
            }));
        } else {
            frame.target = Some(ENEMY);
            for (seat, side) in [(PLAYER, Side::Player), (ENEMY, Side::Enemy)] {
                let fighter = rules.fighter(side);
                frame.fighters.push(seen(seat, state.body(side), fighter, tick));
                let shots = state.projectiles(side).iter();
                frame.shots.extend(shots.map(|it| shot(it, fighter, seat == PLAYER, tick)));
            }
        }
        let is_seen = |effect: &Effect| frame.fighters.iter().any(|it| it.seat == effect.seat);
        frame.effects = self.effects.drain(..).filter(is_seen).collect();
        frame
    }

    fn own<'a>(&self, contest: &'a Contest, bout: &Bout) -> Own<'a> {
        let (rules, state, tick) = (bout.rules(), bout.state(), unstable::tick(bout));
        let (body, fighter) = (state.body(Side::Player), rules.fighter(Side::Player));
        let doing = body.current_move().map(|id| (&fighter.moves[id.index()], elapsed(body, tick)));
        let longest = doing.and_then(|it| it.0.hold).map_or(1, |hold| hold.most_ticks.max(1));
        // A group's kinds each have their own list, and its merged enemy has all of them.
        let name_of = |name: &str| {
            contest.rules(0).statuses().iter().map(|it| &*it.name).find(|it| *it == name)
        };
        let statuses = (0..).map(StatusId).zip(rules.statuses()).filter_map(|(id, status)| {
            let full = rules.build_up_full_milli(Side::Player, id);
            let meter = full.map_or(0.0, |full| {
                f64::from(body.build_up_milli(rules, id, tick)) / f64::from(full)
            });
            (body.has_status(id) || meter > 0.0).then_some((
                name_of(&status.name)?,
                body.has_status(id),
                meter,
            ))
        });
        Own {
            stamina: points(body.stamina_milli),
            is_invulnerable: doing.is_some_and(|(it, elapsed)| it.invulnerable.contains(elapsed)),
            is_parrying: doing.is_some_and(|(it, elapsed)| it.parry.contains(elapsed)),
            charge: f64::from(body.held_ticks(tick)) / f64::from(longest),
            usable: fighter.moves_by_id().map(|(id, _)| is_usable(id, rules, state)).collect(),
            uses: self.uses.clone(),
            statuses: statuses.collect(),
        }
    }
}

/// The tick of its move that a body played last, when `tick` is the next of the duel.
fn elapsed(body: &Body, tick: u32) -> u32 {
    body.elapsed_ticks(tick).saturating_sub((!body.is_holding()).into())
}

fn seen<'a>(seat: usize, body: &Body, fighter: &'a Fighter, tick: u32) -> Seen<'a> {
    let (mut move_name, mut arc) = (None, None);
    let pose = match body.activity {
        Activity::Move(id) => 'pose: {
            let (it, elapsed) = (&fighter.moves[id.index()], elapsed(body, tick));
            if elapsed < it.cue_tick && seat != PLAYER {
                break 'pose "free";
            }
            move_name = Some(&*it.name);
            if let Some(strike) =
                it.strikes.iter().find(|it| it.window.contains(elapsed) && !body.is_holding())
            {
                if let Delivery::Melee { reach_um, half_arc } = strike.delivery {
                    arc =
                        Some([centimetres(reach_um), degrees(half_arc), degrees(strike.direction)]);
                }
                break 'pose "strike";
            }
            let has_let_go = !body.is_holding() && it.hold.is_some_and(|hold| elapsed >= hold.tick);
            match it.strikes.first() {
                None if it.role == Role::Dodge => "dodge",
                None => "use",
                // A gap between two strikes looks like a recovery, or it would give the second away.
                Some(first) if elapsed > first.window.start => "spent",
                Some(_) if has_let_go => "release",
                Some(_) => "windup",
            }
        }
        Activity::Dead => "dead",
        Activity::Blocking | Activity::Blockstun => "block",
        Activity::Stunned(_) if body.is_exposed => "exposed",
        Activity::Stunned(_) if body.is_down() => "down",
        Activity::Stunned(_) => "stunned",
        _ => "free",
    };
    let stance = fighter.stance.map_or(0.0, |it| match body.is_stance_broken() {
        true => 1.0,
        false => f64::from(body.stance_milli(tick)) / f64::from(it.full_milli),
    });
    let (x, y) = (centimetres(body.position.x), centimetres(body.position.y));
    let (facing, health) = (degrees(body.facing), points(body.health_milli));
    Seen { seat, x, y, facing, health, stance, pose, move_name, arc }
}

fn shot(it: &Projectile, owner: &Fighter, is_friendly: bool, tick: u32) -> Shot {
    let strike = &owner.moves[it.strike.move_id.index()].strikes[usize::from(it.strike.index)];
    let state = match strike.delivery {
        Delivery::Hazard(_) if tick <= it.armed_tick => "laid",
        Delivery::Hazard(_) => "live",
        _ => "flying",
    };
    let (x, y) = (centimetres(it.position.x), centimetres(it.position.y));
    Shot { x, y, radius_cm: centimetres(it.radius_um), is_friendly, state }
}

/// Whether the move could start as soon as the player is free to.
pub(crate) fn is_usable(id: MoveId, rules: &Rules, state: &State) -> bool {
    let (body, tick) = (state.body(Side::Player), state.opening_tick(rules, Side::Player, id));
    tick < u32::MAX
        && state.ready_tick(rules, Side::Player, id) <= tick
        && body.stamina_milli >= rules.move_of(Side::Player, id).stamina_cost_milli
        && state.has_opening(rules, Side::Player, id, tick)
}

//! Turning what happens into sights that arrive late. Nothing else reads the enemy's body or moves.

use std::hint::cold_path;

use sparring_combat::ahead::Ahead;
use sparring_combat::{
    Activity, Body, Contact, Delivery, Event, EventKind, MoveId, Rules, Side, State, Strike,
    StrikeId,
};

use crate::character::FASTEST_REACTION;
use crate::estimate::Bounded;
use crate::fight_clock::FightClock;
use crate::gear::points;
use crate::luck::Purpose;
use crate::memory::TEMPOS;
use crate::posture::Posture;
use crate::sight::{
    Blow, Footing, Glimpse, Landing, Patch, Reel, Shape, Sight, SightKind, Stagger,
};
use crate::space::{Point, Pose, degrees_off, metres};
use crate::trail::Trail;
use crate::{Character, Luck, Memory};

/// How long a shot takes to pass through a body, near enough.
const SHOT_SPAN: f64 = 0.06;
/// Room for the sights of a busy second, so that a tick seldom allocates.
const USUAL_PENDING: usize = 32;

/// The move that the enemy has shown and not yet ended.
#[derive(Clone, Copy, Debug)]
struct Shown {
    id: MoveId,
    /// By the duel's ticks.
    start_tick: u32,
    /// The tick from which its own count, which a hold puts off.
    zero_tick: u32,
    next_strike: u8,
    luck: Luck,
}

#[derive(Clone, Debug)]
pub(crate) struct Eyes {
    /// Every other tick here is this clock's.
    pub clock: FightClock,
    /// Whether the enemy is outside the camera, so that a cue goes unseen.
    pub is_blind: bool,
    /// When the last such cue was.
    hidden_cue_at: Option<f64>,
    luck: Luck,
    pending: Vec<Sight>,
    /// When the first of them arrives, and the first that startles.
    next_arrival: f64,
    alarm_tick: u32,
    trail: Trail,
    /// When the enemy's last move started, by the duel's ticks.
    start_tick: u32,
    shown: Option<Shown>,
    /// The tick of the shown move's next strike.
    swing_tick: u32,
    was_reeling: bool,
    staggers: u64,
    /// How often moves of each tempo have been shown in this duel.
    showings: [u32; TEMPOS],
}

/// A tick that has just been played.
pub(crate) struct Scene<'a> {
    pub character: &'a Character,
    pub rules: &'a Rules,
    pub state: &'a State,
    pub posture: Posture,
}

impl Scene<'_> {
    #[inline]
    pub fn footing(&self) -> Footing {
        self.posture.footing(self.rules, self.state.tick() - 1)
    }
}

/// What the player's body knows of a tick at once.
#[derive(Default)]
pub(crate) struct Felt {
    pub is_hit: bool,
    pub has_blocked: bool,
    pub is_stunned: bool,
}

impl Eyes {
    pub fn new(state: &State, luck: Luck) -> Self {
        Self {
            clock: FightClock::default(),
            is_blind: false,
            hidden_cue_at: None,
            luck,
            pending: Vec::with_capacity(USUAL_PENDING),
            next_arrival: f64::INFINITY,
            alarm_tick: u32::MAX,
            trail: Trail::new(state.body(Side::Enemy), state.tick()),
            start_tick: 0,
            shown: None,
            swing_tick: u32::MAX,
            was_reeling: false,
            staggers: 0,
            showings: [0; TEMPOS],
        }
    }

    /// The first tick on which a sight makes the player think again.
    #[inline]
    pub fn alarm_tick(&self) -> u32 {
        self.alarm_tick
    }

    /// Whether the tick that led to this state showed a strike, which has no event of its own.
    #[inline]
    pub fn sees_a_swing(&self, state: &State) -> bool {
        self.swing_tick < self.clock.own_tick(state.tick())
    }

    /// Whether there is anything to see of an enemy that has had no event.
    #[inline]
    pub fn has_news(&self, enemy: &Body, duel_tick: u32) -> bool {
        self.swing_tick < self.clock.own_tick(duel_tick) || self.trail.is_behind(enemy)
    }

    /// For an enemy that arrives after some hit-stop.
    pub fn keep_time_with(&mut self, other: &Self) {
        self.clock = other.clock.clone();
        self.trail.make_known();
    }

    /// The enemy has come into view, and with it any windup that was hidden.
    pub fn reveal(&mut self, character: &Character, duel_tick: u32) {
        let Some(cue_at) = self.hidden_cue_at.take() else { return };
        let arrives_at = character.seconds(self.clock.own_tick(duel_tick)) + character.reaction;
        for sight in self
            .pending
            .iter_mut()
            .filter(|it| it.happened_at >= cue_at && it.arrives_at.is_infinite())
        {
            sight.arrives_at = arrives_at;
            self.next_arrival = self.next_arrival.min(arrives_at);
            self.alarm_tick = self.alarm_tick.min(character.tick_from(arrives_at));
        }
    }

    /// Notes the enemy's pose if its course or its guard has changed.
    #[inline(always)]
    pub fn follow(&mut self, character: &Character, state: &State) {
        let enemy = state.body(Side::Enemy);
        if self.trail.is_behind(enemy) {
            self.trail.note(character, enemy, self.clock.own_tick(state.tick()));
        }
    }

    /// The same for the pose that the next tick will leave, if nothing is in the enemy's way.
    #[inline(always)]
    pub fn follow_ahead(&mut self, character: &Character, state: &State) {
        let tick = self.clock.own_tick(state.tick());
        self.trail.note_next(character, state.body(Side::Enemy), tick);
    }

    /// Looks at the enemy, and gives what was seen of it one reaction time ago, carried on to now.
    #[inline(always)]
    pub fn glimpse(&mut self, character: &Character, state: &State) -> Glimpse {
        let tick = self.clock.own_tick(state.tick());
        // The new pose is too new to be seen, and reading it back at once would stall the CPU.
        let glimpse = self.trail.glimpse(character, tick);
        self.trail.note(character, state.body(Side::Enemy), tick);
        glimpse
    }

    /// Where the enemy seems to be on this tick, with no new look at it.
    pub fn seen_place(&self, character: &Character, duel_tick: u32) -> Point {
        self.trail.glimpse(character, self.clock.own_tick(duel_tick)).pose.place
    }

    /// Whether [`watch`](Self::watch) could find anything in a tick that had only the player's own moves.
    #[inline]
    pub fn is_watchful(&self, state: &State) -> bool {
        self.was_reeling | !state.body(Side::Enemy).has_control() | self.sees_a_swing(state)
    }

    /// Sends what a tick showed on its way to the mind. The memory only keys the luck.
    #[inline(always)]
    pub fn watch(&mut self, scene: &Scene<'_>, events: &[Event], memory: &Memory) -> Felt {
        let mut felt = Felt::default();
        let (state, tick) = (scene.state, self.clock.own_tick(scene.state.tick()) - 1);
        if self.sees_a_swing(state) {
            self.see_swing(scene);
        }
        let (mut staggered_by, mut was_parried, mut hit_stop) = (None, false, None);
        // Each arm is a call that is not inlined. Or the compiler prepares for them all, on every tick.
        for event in events {
            match (event.side, event.kind) {
                (Side::Enemy, EventKind::MoveStarted(_)) => self.start_tick = event.tick,
                (Side::Enemy, EventKind::Cue(id)) => self.see_cue(scene, id, tick, memory),
                (Side::Enemy, EventKind::Held(_)) => self.see_hold(),
                (Side::Enemy, EventKind::Released(_)) => self.see_release(scene, tick),
                (Side::Enemy, EventKind::MoveEnded(_)) => self.see_end(scene, event.tick),
                (Side::Enemy, EventKind::Launched(id) | EventKind::ProjectileEnded(id)) => {
                    self.see_hazard(scene, id, event.kind, tick);
                }
                (Side::Enemy, EventKind::ControlRegained) => {
                    self.send_rarely(scene, self.clock.own_tick(event.tick), SightKind::Recovered);
                }
                (Side::Enemy, EventKind::Struck { strike, contact, damage_milli }) => {
                    was_parried |= self.feel_blow(scene, tick, strike, contact, damage_milli);
                    felt.is_hit |= contact == Contact::Hit;
                    felt.has_blocked |= contact == Contact::Blocked;
                }
                (Side::Player, EventKind::ControlLost(_)) => felt.is_stunned = true,
                (Side::Player, EventKind::Struck { strike, contact, damage_milli }) => {
                    self.see_landing(scene, tick, strike.move_id, contact, damage_milli);
                    staggered_by = Some(strike.move_id);
                }
                (Side::Player, EventKind::StatusPulse(_, damage_milli)) => {
                    let damage = points(damage_milli);
                    self.send_rarely(scene, tick, SightKind::Ached { damage });
                }
                (Side::Player, EventKind::HitStop(ticks)) => hit_stop = Some(ticks),
                _ => {}
            }
        }
        let enemy = state.body(Side::Enemy);
        self.was_reeling = matches!(enemy.activity, Activity::Stunned(_));
        if self.was_reeling && enemy.since_tick + 1 == state.tick() {
            cold_path();
            self.staggers += 1;
            let stagger = Stagger {
                by: staggered_by.filter(|_| !enemy.is_exposed),
                manner: match enemy.is_down() {
                    _ if enemy.is_stance_broken() => Reel::Broken,
                    true => Reel::Floored,
                    false => Reel::Upright,
                },
                was_parried,
                luck: self.luck.of(Purpose::Stagger).nth(self.staggers),
            };
            // The player is watching for the result of its own blow, so this takes no choice.
            self.send_rarely(scene, tick, SightKind::Staggered(stagger));
        }
        if let Some(ticks) = hit_stop {
            self.see_through_hit_stop(scene, ticks);
        }
        felt
    }

    /// When the move of one of the enemy's strikes was cued.
    pub fn cue_at(&self, character: &Character, rules: &Rules, strike: StrikeId) -> f64 {
        let cue_ticks = rules.move_of(Side::Enemy, strike.move_id).cue_tick;
        character.seconds(self.clock.cue_tick(strike, cue_ticks))
    }

    /// True for a swing that was parried.
    #[inline(never)]
    fn feel_blow(
        &mut self,
        scene: &Scene<'_>,
        tick: u32,
        id: StrikeId,
        contact: Contact,
        damage_milli: i32,
    ) -> bool {
        let strike = scene.rules.strike_of(Side::Enemy, id);
        let strain = scene.rules.fighter(Side::Player).stance.map_or(0.0, |stance| {
            let share = f64::from(stance.blocking_permille) / 1e3;
            share * f64::from(strike.stance_damage_milli) / f64::from(stance.full_milli)
        });
        let is_blocked = contact == Contact::Blocked;
        let blow = Blow {
            look: id.move_id,
            index: id.index,
            cue_at: self.cue_at(scene.character, scene.rules, id),
            contact,
            damage: points(damage_milli),
            drain: if is_blocked { points(strike.stamina_damage_milli) } else { 0.0 },
            strain: if is_blocked { strain } else { 0.0 },
            is_melee: !strike.is_launched(),
            footing: scene.footing(),
        };
        self.send_quietly(scene, tick, SightKind::Felt(blow));
        contact == Contact::Parried && blow.is_melee
    }

    #[inline(never)]
    fn see_landing(
        &mut self,
        scene: &Scene<'_>,
        tick: u32,
        by: MoveId,
        contact: Contact,
        damage_milli: i32,
    ) {
        let (enemy, fighter) = (scene.state.body(Side::Enemy), scene.rules.fighter(Side::Enemy));
        let is_unmoved = match self.was_reeling {
            true => !fighter.stun_restarts,
            false => enemy.is_immune_to_stagger(fighter, scene.state.thaw_tick() - 1),
        };
        let landing = Landing {
            by,
            damage: points(damage_milli),
            was_reeling: self.was_reeling,
            was_shrugged_off: contact == Contact::Hit && is_unmoved,
            was_on_the_floor: contact == Contact::Dodged && self.was_reeling,
        };
        self.send_quietly(scene, tick, SightKind::Landed(landing));
    }

    /// The fight stands still, and what was on its way to the mind does not.
    #[cold]
    #[inline(never)]
    fn see_through_hit_stop(&mut self, scene: &Scene<'_>, ticks: u32) {
        let (character, tick) = (scene.character, scene.state.tick());
        let now = character.seconds(self.clock.own_tick(tick));
        self.clock.stop(tick, ticks);
        for sight in self.pending.iter_mut().filter(|it| it.arrives_at > now) {
            sight.arrives_at = (sight.arrives_at - character.seconds(ticks)).max(now);
            self.next_arrival = self.next_arrival.min(sight.arrives_at);
            if sight.kind.is_startling() {
                self.alarm_tick = self.alarm_tick.min(character.tick_from(sight.arrives_at));
            }
        }
    }

    #[inline(never)]
    fn see_cue(&mut self, scene: &Scene<'_>, id: MoveId, tick: u32, memory: &Memory) {
        let tempo = memory.tempo_of(id);
        self.showings[tempo] += 1;
        let luck =
            self.luck.of(Purpose::Move).nth((tempo as u64) << 32 | u64::from(self.showings[tempo]));
        let is_lapse =
            self.is_blind || luck.of(Purpose::Lapse).is_under(scene.character.traits.no_response);
        self.hidden_cue_at = self.is_blind.then(|| scene.character.seconds(tick));
        let delay = if is_lapse { f64::INFINITY } else { reaction(scene.character, luck) };
        self.send(scene, tick, delay, SightKind::Cue { look: id, luck, is_lapse });

        let (start_tick, zero_tick) =
            (self.start_tick, tick - scene.rules.move_of(Side::Enemy, id).cue_tick);
        self.clock.note_cue(start_tick, tick);
        self.await_strike(scene, Shown { id, start_tick, zero_tick, next_strike: 0, luck });
        if self.sees_a_swing(scene.state) {
            self.see_swing(scene);
        }
    }

    /// Nothing of the move is due until it lets go.
    #[cold]
    fn see_hold(&mut self) {
        self.swing_tick = u32::MAX;
        self.shown = self.shown.map(|shown| Shown { zero_tick: u32::MAX, ..shown });
    }

    #[cold]
    #[inline(never)]
    fn see_release(&mut self, scene: &Scene<'_>, tick: u32) {
        let Some(shown) = self.shown else { return };
        let hold_tick = scene.rules.move_of(Side::Enemy, shown.id).hold.map_or(0, |it| it.tick);
        let delay = if self.is_blind {
            f64::INFINITY
        } else {
            reaction(scene.character, shown.luck.of(Purpose::Release))
        };
        self.send(scene, tick, delay, SightKind::Release);
        self.await_strike(scene, Shown { zero_tick: tick - hold_tick, ..shown });
    }

    #[inline(never)]
    fn see_hazard(&mut self, scene: &Scene<'_>, id: StrikeId, event: EventKind, tick: u32) {
        let shape = shape_of(scene.rules.strike_of(Side::Enemy, id), scene.character);
        let lying = scene.state.projectiles(Side::Enemy).iter().find(|it| it.strike == id);
        let kind = match (event, lying) {
            _ if shape.ground == 0.0 => return,
            (EventKind::Launched(_), Some(lying)) => {
                let cue_at = self.cue_at(scene.character, scene.rules, id);
                SightKind::Laid(Patch { id, cue_at, centre: Point::of(lying.position), shape })
            }
            _ => SightKind::Gone(id),
        };
        self.send_quietly(scene, tick, kind);
    }

    fn await_strike(&mut self, scene: &Scene<'_>, shown: Shown) {
        let strikes = &scene.rules.move_of(Side::Enemy, shown.id).strikes;
        let next = strikes.get(usize::from(shown.next_strike));
        self.swing_tick = next.map_or(u32::MAX, |strike| shown.zero_tick + strike.window.start);
        self.shown = Some(shown);
    }

    fn see_swing(&mut self, scene: &Scene<'_>) {
        let Some(shown) = self.shown else { return };
        let enemy = scene.state.body(Side::Enemy);
        // A move that was cancelled on this very tick never showed its strike.
        if enemy.current_move().is_some() && enemy.since_tick != shown.start_tick {
            return;
        }
        let index = shown.next_strike;
        let strike = &scene.rules.move_of(Side::Enemy, shown.id).strikes[usize::from(index)];
        let shape = shape_of(strike, scene.character);
        let was_free = !matches!(scene.footing(), Footing::Busy(_) | Footing::Stunned);
        self.send_quietly(scene, self.swing_tick, SightKind::Swing { index, shape, was_free });
        self.await_strike(scene, Shown { next_strike: index + 1, ..shown });
    }

    #[inline(never)]
    fn see_end(&mut self, scene: &Scene<'_>, duel_tick: u32) {
        let tick = self.clock.own_tick(duel_tick);
        self.swing_tick = u32::MAX;
        if let Some(shown) = self.shown.take() {
            let total_ticks = scene.rules.move_of(Side::Enemy, shown.id).total_ticks();
            let is_whole = tick.checked_sub(shown.zero_tick) == Some(total_ticks);
            self.send_quietly(scene, tick, SightKind::Ended { is_whole });
        }
    }

    #[inline(never)]
    fn send_rarely(&mut self, scene: &Scene<'_>, tick: u32, kind: SightKind) {
        self.send_quietly(scene, tick, kind);
    }

    #[inline(always)]
    fn send_quietly(&mut self, scene: &Scene<'_>, tick: u32, kind: SightKind) {
        self.send(scene, tick, scene.character.lag, kind);
    }

    /// Inlined, so that the sight is written once, in its place.
    #[inline(always)]
    fn send(&mut self, scene: &Scene<'_>, tick: u32, delay: f64, kind: SightKind) {
        let (character, enemy) = (scene.character, scene.state.body(Side::Enemy));
        let happened_at = character.seconds(tick);
        let arrives_at = happened_at + delay;
        let mut startles = kind.is_startling();
        if kind.is_in_sequence() {
            // Whoever sees a swing has seen its windup, however slow that sight was to come.
            for earlier in self.pending.iter_mut().filter(|it| it.arrives_at > arrives_at) {
                if earlier.kind.is_in_sequence() {
                    earlier.arrives_at = arrives_at;
                    startles |= earlier.kind.is_startling();
                }
            }
        }
        self.pending.push(Sight {
            happened_at,
            arrives_at,
            enemy: Pose { place: Point::of(enemy.position), facing: enemy.facing },
            my_place: Point::of(scene.state.body(Side::Player).position),
            my_angle: scene.state.relative_bearing(Side::Enemy),
            kind,
        });
        self.next_arrival = self.next_arrival.at_most(arrives_at);
        if startles {
            self.alarm_tick = self.alarm_tick.min(character.tick_from(arrives_at));
        }
    }

    /// Hands over the sights that have arrived by this tick, oldest first.
    #[inline(always)]
    pub fn deliver(&mut self, character: &Character, tick: u32, take_in: impl FnMut(&Sight)) {
        // The same test as `tick_from(time) <= tick`, without a conversion for each sight.
        let by = (f64::from(tick) + 1e-6) * character.tick_seconds;
        if self.next_arrival <= by {
            self.deliver_by(character, by, take_in);
        }
    }

    #[inline(never)]
    fn deliver_by(&mut self, character: &Character, by: f64, mut take_in: impl FnMut(&Sight)) {
        let (mut next_arrival, mut alarm) = (f64::INFINITY, f64::INFINITY);
        self.pending.retain(|sight| {
            let is_pending = sight.arrives_at > by;
            if !is_pending {
                take_in(sight);
            } else if sight.kind.is_startling() {
                alarm = alarm.at_most(sight.arrives_at);
            }
            if is_pending {
                next_arrival = next_arrival.at_most(sight.arrives_at);
            }
            is_pending
        });
        (self.next_arrival, self.alarm_tick) = (next_arrival, character.tick_from(alarm));
    }

    /// For a cue that is still on its way: whether that is because attention lapsed.
    pub fn unseen_cue(&self, cue_at: f64) -> Option<bool> {
        self.pending.iter().find_map(|sight| match sight.kind {
            SightKind::Cue { is_lapse, .. } if sight.happened_at == cue_at => Some(is_lapse),
            _ => None,
        })
    }

    #[inline]
    pub fn fetch_ahead(&self, ahead: &impl Ahead) {
        ahead.fetch(&self.pending);
    }
}

/// The time that one thing takes to be noticed.
#[inline]
fn reaction(character: &Character, luck: Luck) -> f64 {
    let traits = &character.traits;
    let reaction_ms = traits.reaction_mu_ms
        + traits.reaction_sigma_ms * luck.of(Purpose::Reaction).normal()
        + traits.reaction_tau_ms * luck.of(Purpose::ReactionTail).exponential();
    (reaction_ms / 1e3).max(FASTEST_REACTION)
}

fn shape_of(strike: &Strike, character: &Character) -> Shape {
    let shape = Shape {
        reach: strike.range_um() as f64 * 1e-6,
        direction: strike.direction,
        half_arc_degrees: 180.0,
        span: character.seconds(strike.window.end - strike.window.start),
        tags: strike.tags,
        ..Shape::default()
    };
    match strike.delivery {
        Delivery::Melee { half_arc, .. } => {
            Shape { half_arc_degrees: degrees_off(half_arc), ..shape }
        }
        Delivery::Projectile { speed_um_per_tick, .. } => {
            let homes = strike.homing_per_tick.0 > 0;
            Shape {
                half_arc_degrees: if homes { 180.0 } else { 0.0 },
                span: SHOT_SPAN,
                flight_per_metre: 1.0 / (metres(speed_um_per_tick) * character.tick_hz).max(1e-3),
                homes,
                ..shape
            }
        }
        Delivery::Hazard(hazard) => Shape {
            span: character.seconds(hazard.live_ticks),
            ground: metres(hazard.radius_um.max(1)),
            fuse: character.seconds(hazard.delay_ticks),
            ..shape
        },
        _ => shape,
    }
}

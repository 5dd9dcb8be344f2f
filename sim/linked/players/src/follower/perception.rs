//! One thought: all that rules, a script or a model can read, and the order that they give.

use sparring_ai::expression::percepts::{Perceiver, Percept};
use sparring_combat::{Angle, MoveId, Role, Side};

use super::{Follower, Instruction, Order, Repertoire, THINK};
use crate::learner::Situation;
use crate::luck::Purpose;
use crate::outlook::Outlook;
use crate::picture::Doing;
use crate::sight::Reel;
use crate::space::Point;
use crate::threat::Threat;
use crate::{Luck, hands};

/// The time since, or until, something that has not happened, as in the enemy's expressions.
const NEVER_SECONDS: f64 = 1e6;
/// Times that differ by less than this are the same tick.
pub(super) const INSTANT: f64 = 1e-6;

/// A player as it thinks. It holds no way to the enemy's body: only what the eyes have delivered.
pub struct Perception<'a> {
    pub(super) it: Situation<'a>,
    pub(super) mind: &'a mut Follower,
    pub(super) repertoire: &'a Repertoire,
    pub(super) luck: Luck,
    rolls: u64,
    pub(super) choice: Option<Instruction>,
    pub(super) rule: Option<u16>,
    /// When it will think again, if nothing startles it.
    pub(super) until: f64,
}

/// A time as the player feels it: nothing at one moment, and changing steadily.
struct Clock {
    zero_at: f64,
    per_second: f64,
}

impl<'a> Perception<'a> {
    #[inline]
    pub(crate) fn new(
        it: Situation<'a>,
        mind: &'a mut Follower,
        repertoire: &'a Repertoire,
    ) -> Self {
        let (now, place, kit) = (it.me.now, it.me.place, &it.character.kit);
        it.picture.grounds.retain(|ground| now < ground.until);
        it.picture.fear_blasts(place, now, f64::INFINITY);
        it.picture.threats.retain(|threat| now + INSTANT < threat.due_at(place, kit) + threat.span);
        if let Doing::Move(watch) = &it.picture.doing {
            mind.last_cue = Some((watch.cue_at, it.picture.episode));
            let luck = it.picture.episode.of(Purpose::Release);
            mind.last_release = watch.released_at.map(|time| (time, luck)).or(mind.last_release);
        }
        it.picture.decisions += 1;
        let luck = it.picture.episode.of(Purpose::Decision).nth(it.picture.decisions);
        Self { it, mind, repertoire, luck, rolls: 0, choice: None, rule: None, until: now + THINK }
    }

    /// Whether the player, as far as it can tell, could begin this now.
    #[inline]
    pub fn can(&self, order: Order) -> bool {
        if self.is_walled_off(order) {
            return false;
        }
        self.repertoire.allows(order)
            && match order {
                Order::Start(id, _) => self.is_open(id) && self.can_pay(id),
                Order::Block => self.it.me.is_free(),
                _ => self.it.me.is_free() && !self.has_arrived(order),
            }
    }

    /// Gives this order, if it can be done and none has been given in this thought.
    #[inline]
    pub fn attempt(&mut self, instruction: Instruction) -> bool {
        if self.choice.is_some() {
            return false;
        }
        if self.can(instruction.order) {
            self.choice = Some(instruction);
        } else if let Order::Start(id, _) = instruction.order
            && self.defence_of(instruction.order).is_some()
            && !self.can_pay(id)
            && let Some(this) = self.use_to_answer()
        {
            this.lacked_stamina = true;
        }
        self.choice.is_some()
    }

    /// Holds its order for this long, unless something startles it.
    pub fn sleep(&mut self, seconds: f64) {
        self.until = self.it.me.now + seconds;
    }

    /// Changes one of the numbers that it remembers.
    pub fn remember(&mut self, cell: usize, value: f64) {
        self.mind.numbers[cell] = value;
    }

    /// All of those, which a mind that is a model sizes for itself.
    pub fn numbers_mut(&mut self) -> &mut Vec<f64> {
        &mut self.mind.numbers
    }

    #[inline]
    fn can_pay(&self, id: MoveId) -> bool {
        self.it.me.stamina >= self.repertoire.moves[id.index()].stamina
    }

    #[inline]
    fn is_open(&self, id: MoveId) -> bool {
        let (own, now) = (&self.repertoire.moves[id.index()], self.it.me.now);
        self.it.me.move_allowed_at(id) <= now + INSTANT
            && (!own.needs_opening || self.it.allows(id, own.only, now))
            && (own.role != Role::Riposte || self.may_riposte(id))
    }

    /// Once it has seen the opening, and until it has spent that or tried this riposte.
    fn may_riposte(&self, id: MoveId) -> bool {
        let Doing::Reeling { by: None, since, .. } = self.it.picture.doing else { return false };
        let started_tick = self.mind.started_ticks[id.index()];
        self.it.sees_an_opening()
            && started_tick.is_none_or(|tick| self.it.character.seconds(tick) < since)
    }

    pub(super) fn is_a_time(percept: Percept) -> bool {
        use Percept::{FreeIn, ImpactIn, Since, SinceCue, SinceHit, SinceRelease, Time};
        matches!(
            percept,
            Time | SinceHit(_) | SinceCue | SinceRelease | Since(_) | ImpactIn | FreeIn
        )
    }

    /// Thinks again no later than when this time will seem to be so many seconds.
    #[inline]
    pub(super) fn look_again_at(&mut self, percept: Percept, seconds: f64) {
        if let Some(clock) = self.clock(percept) {
            // Just after, so that `>` holds even when the time falls exactly on a tick.
            let time = clock.zero_at + seconds / clock.per_second + INSTANT;
            if time > self.it.me.now {
                self.until = self.until.min(time);
            }
        }
    }

    /// Each occasion has its own error, which is that of a press timed by it.
    fn clock(&self, percept: Percept) -> Option<Clock> {
        let Situation { character, me, picture, memory, .. } = &self.it;
        let since = |moment: f64, luck: Luck| {
            let pace = 1.0 + character.timing_drift * luck.of(Purpose::Clock).normal();
            let zero_at = hands::press_time(character, moment, f64::INFINITY, luck);
            Clock { zero_at, per_second: 1.0 / pace.max(0.2) }
        };
        let since_tick = |tick: u32| {
            since(character.seconds(tick), self.mind.luck.of(Purpose::Pause).nth(tick.into()))
        };
        let until = |moment: f64, lead: f64, luck: Luck| Clock {
            zero_at: hands::press_time(character, moment, lead, luck),
            per_second: -1.0,
        };
        match percept {
            Percept::Time => Some(since_tick(0)),
            Percept::SinceHit(Side::Player) => me.last_hit_tick().map(since_tick),
            Percept::SinceHit(Side::Enemy) => {
                (picture.dealt_at > 0.0).then(|| since_tick(character.tick_from(picture.dealt_at)))
            }
            Percept::Since(id) => self.mind.started_ticks[id.index()].map(since_tick),
            Percept::SinceCue => self.mind.last_cue.map(|(cue_at, luck)| since(cue_at, luck)),
            Percept::SinceRelease => self.mind.last_release.map(|(time, luck)| since(time, luck)),
            Percept::ImpactIn => self.next_threat().map(|threat| {
                let due_at = threat.due_at(me.place, &character.kit);
                let flight_error = character.timing_drift * (due_at - threat.out_at);
                let felt_at = due_at + flight_error * threat.luck.of(Purpose::Clock).normal();
                until(felt_at, due_at - threat.seen_at, threat.luck)
            }),
            Percept::FreeIn if !matches!(picture.doing, Doing::Nothing) => {
                let free_at = Outlook::new(me.now, picture, character, memory).free_at;
                Some(until(free_at, f64::INFINITY, picture.episode.of(Purpose::Pause)))
            }
            _ => None,
        }
    }

    /// The strike or shot that it expects soonest.
    pub(super) fn next_threat(&self) -> Option<&Threat> {
        let due_at = |it: &Threat| it.due_at(self.it.me.place, &self.it.character.kit);
        self.it.picture.threats.iter().min_by(|a, b| due_at(a).total_cmp(&due_at(b)))
    }

    /// A move that the player does not know may be an attack, until it shows otherwise.
    fn is_attacking(&self) -> bool {
        let Doing::Move(watch) = &self.it.picture.doing else { return false };
        let is_its_own = |it: &Threat| it.cue_at == watch.cue_at && !it.is_launched;
        !self.it.memory.moves[watch.believed].is_known()
            || self.it.picture.threats.iter().any(is_its_own)
    }

    /// Where the player seems to stand, from the enemy's facing.
    pub(super) fn angle(&self) -> Angle {
        self.it.enemy.pose.angle_to(self.it.me.place)
    }

    /// How far a fighter could go straight away from the other, before the wall.
    pub(super) fn room_behind(&self, side: Side) -> f64 {
        let (kit, mut places) =
            (&self.it.character.kit, [self.it.me.place, self.it.enemy.pose.place]);
        let mut room = kit.room;
        if side == Side::Enemy {
            places.reverse();
            room += 2.0 * kit.radius - kit.contact;
        }
        let [place, other] = places;
        let away = place - other;
        let outward = place.dot(away) / away.length().max(1e-3);
        ((outward * outward + room * room - place.dot(place)).max(0.0).sqrt() - outward).max(0.0)
    }
}

impl Perceiver for Perception<'_> {
    #[inline]
    fn perceive(&mut self, percept: Percept) -> f64 {
        let Situation { character, me, enemy, picture, memory, .. } = &self.it;
        match percept {
            Percept::Distance => self.it.distance,
            Percept::Angle => f64::from(self.angle().signed()) * (180.0 / f64::from(Angle::HALF.0)),
            Percept::Sector(quarter) => f64::from(
                (self.angle() + Angle::eighths(1)).0 / Angle::QUARTER.0 == u16::from(quarter),
            ),
            Percept::Health(Side::Player) => me.health / character.kit.health,
            Percept::Health(Side::Enemy) => self.mind.enemy_health.share(me.now),
            Percept::Stamina => me.stamina / character.kit.stamina.max(1e-3),
            Percept::RoomBehind(side) => self.room_behind(side),
            Percept::Time
            | Percept::SinceHit(_)
            | Percept::SinceCue
            | Percept::SinceRelease
            | Percept::Since(_)
            | Percept::ImpactIn
            | Percept::FreeIn => match self.clock(percept) {
                Some(clock) => ((me.now - clock.zero_at) * clock.per_second).max(0.0),
                None if percept == Percept::FreeIn => 0.0,
                None => NEVER_SECONDS,
            },
            Percept::Attacking => self.is_attacking().into(),
            Percept::Threatening => {
                picture.threats.iter().any(|it| it.zone.covers(me.place)).into()
            }
            Percept::Recovering => {
                (matches!(picture.doing, Doing::Move(_)) && !self.is_attacking()).into()
            }
            Percept::Stunned => matches!(picture.doing, Doing::Reeling { .. }).into(),
            Percept::Moving => (enemy.velocity != Point::default()).into(),
            Percept::Free(Side::Player) => me.is_free().into(),
            Percept::Free(Side::Enemy) => matches!(picture.doing, Doing::Nothing).into(),
            Percept::Blocking(Side::Player) => me.is_blocking().into(),
            Percept::Blocking(Side::Enemy) => enemy.is_blocking.into(),
            Percept::Using(Side::Player, id) => (me.current_move() == Some(id)).into(),
            Percept::Using(Side::Enemy, id) => match &picture.doing {
                Doing::Move(watch) => (memory.moves[watch.believed].look == id).into(),
                _ => 0.0,
            },
            Percept::Ready(id) => self.can(Order::Start(id, Angle::ZERO)).into(),
            Percept::Has(status) => me.has_status(status).into(),
            Percept::BuildUp(status) => me.build_up(status),
            Percept::Stance(Side::Player) => me.stance_at(me.now),
            Percept::Stance(Side::Enemy) => self.mind.enemy_stance.share(me.now),
            Percept::StanceBroken => self.it.sees_a_broken_stance().into(),
            Percept::Down(Side::Player) => me.is_down().into(),
            Percept::Down(Side::Enemy) => {
                matches!(picture.doing, Doing::Reeling { manner: Reel::Floored, .. }).into()
            }
            Percept::Holding => match &picture.doing {
                Doing::Move(watch) => {
                    (memory.moves[watch.believed].is_held() && watch.released_at.is_none()).into()
                }
                _ => 0.0,
            },
            Percept::InHazard => picture.grounds.iter().any(|it| it.covers(me.place)).into(),
            Percept::Clears(id) => {
                let mut evasions = character.kit.dodges.iter().chain(&character.kit.parries);
                let pair = evasions.find(|it| it.deed.id == id).zip(self.next_threat());
                pair.is_some_and(|(evasion, threat)| evasion.stops(threat.tags)).into()
            }
            Percept::Number(cell) => self.mind.numbers[usize::from(cell)],
        }
    }

    fn roll(&mut self) -> f64 {
        self.rolls += 1;
        self.luck.nth(self.rolls).unit()
    }
}

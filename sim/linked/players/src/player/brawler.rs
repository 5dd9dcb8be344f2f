//! One person against several enemies.
//!
//! It watches each as it would a lone enemy, and remembers each kind apart. It fights one at a time:
//! whichever is about to hit it, and otherwise the one that is nearest and most hurt.

use sparring_combat::group::{Melee, MeleeEvent, PLAYER, Roster, seats_in};
use sparring_combat::{Angle, Command, Event, EventKind, Role, Rules, Side, State, StrikeId};

use super::Player;
use crate::estimate::Bounded;
use crate::picture::Doing;
use crate::space::Point;
use crate::{Intent, Memory, Reason, Thought};

// All of these are our own choices.
/// It turns to an enemy whose strike is due within this time.
const URGENT_SECONDS: f64 = 1.0;
/// It stays with its target unless another's strike is due this much sooner.
const LOYAL_SECONDS: f64 = 0.1;
/// In metres that it would walk instead: staying with its target, one that reels, and a full health bar.
const LOYALTY: f64 = 2.0;
const REELING: f64 = 2.0;
const HEALTH: f64 = 3.0;
/// How often it looks round at the others.
const GLANCE_SECONDS: f64 = 0.3;
/// An enemy this near is one to keep in front, unless it has been out of sight for this long.
const NEAR_METRES: f64 = 4.0;
const FORGET_SECONDS: f64 = 2.0;
/// Spread wider than the first it steps to line them up, and wider than the second it runs for the gap.
const FLANKED_DEGREES: f64 = 100.0;
const RINGED_DEGREES: f64 = 170.0;

/// Whom the camera shows, and whose attack is announced, with a bit for each seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sighting {
    pub shown: u32,
    pub announced: u32,
}

#[derive(Clone, Debug)]
struct Rival {
    /// The same person, with eyes for this enemy alone.
    player: Player,
    /// Its place among the enemy kinds.
    kind: usize,
    /// Where it was when last in sight, and when that was. A person knows where an enemy arrives.
    place: Point,
    seen_at: f64,
}

#[derive(Clone, Debug)]
pub struct Brawler {
    /// By seat. None for the player's team, and for an enemy that has yet to arrive.
    rivals: Vec<Option<Rival>>,
    /// By enemy kind.
    memories: Vec<Memory>,
    target: Option<usize>,
    command: Command,
    wake_tick: u32,
    sighting: Sighting,
    duel: State,
    duel_events: Vec<Event>,
    reasons: Vec<(usize, StrikeId, Reason)>,
}

impl Brawler {
    /// With a memory for each enemy kind.
    pub fn new(roster: &Roster, memories: Vec<Memory>) -> Self {
        Self {
            rivals: vec![None; roster.seats().len()],
            memories,
            target: None,
            command: Command::Stand,
            wake_tick: 0,
            sighting: Sighting::default(),
            duel: State::facing_off(roster.duel(PLAYER, PLAYER), 0),
            duel_events: Vec::new(),
            reasons: Vec::new(),
        }
    }

    /// For an enemy that has just arrived. `person` makes a player for its duel, whose memory is not used.
    pub fn meet(
        &mut self,
        melee: &Melee,
        seat: usize,
        kind: usize,
        person: impl FnOnce(&State) -> Player,
    ) {
        melee.show(seat, PLAYER, &mut self.duel);
        let mut player = person(&self.duel);
        if let Some(earlier) = self.rivals.iter().flatten().next() {
            player.eyes.keep_time_with(&earlier.player.eyes);
        }
        let seen_at = player.now(melee.tick());
        player.picture.begin_at(seen_at);
        self.rivals[seat] =
            Some(Rival { player, kind, place: Point::of(melee.body(seat).position), seen_at });
        self.wake_tick = 0;
    }

    /// The first tick on which [`act`](Self::act) would do more than hold the last command.
    #[inline]
    pub fn wake_tick(&self) -> u32 {
        self.wake_tick
    }

    pub fn target(&self) -> Option<usize> {
        self.target
    }

    /// Why each hit of the last tick landed, with the seat that it came from.
    pub fn reasons(&self) -> &[(usize, StrikeId, Reason)] {
        &self.reasons
    }

    /// What it believed of its target, and meant to do.
    pub fn thought(&self) -> Option<Thought> {
        let rival = self.rivals[self.target?].as_ref()?;
        Some(rival.player.thought_with(&self.memories[rival.kind]))
    }

    /// Has the person attend to one enemy, with what they know of its kind.
    fn attend<T>(
        &mut self,
        melee: &Melee,
        roster: &Roster,
        seat: usize,
        work: impl FnOnce(&mut Player, &Rules, &State) -> T,
    ) -> T {
        let Rival { player, kind, .. } = self.rivals[seat].as_mut().expect("it has met this enemy");
        melee.show(seat, PLAYER, &mut self.duel);
        std::mem::swap(&mut player.memory, &mut self.memories[*kind]);
        let result = work(player, roster.duel(seat, PLAYER), &self.duel);
        std::mem::swap(&mut player.memory, &mut self.memories[*kind]);
        result
    }

    fn met(&self) -> impl Iterator<Item = (usize, &Rival)> {
        self.rivals.iter().enumerate().filter_map(|(seat, rival)| Some((seat, rival.as_ref()?)))
    }

    /// Takes in a tick that has been played.
    pub fn notice(
        &mut self,
        melee: &Melee,
        roster: &Roster,
        events: &[MeleeEvent],
        sighting: Sighting,
    ) {
        self.reasons.clear();
        let revealed = sighting.shown & !std::mem::replace(&mut self.sighting, sighting).shown;
        for seat in 0..self.rivals.len() {
            let Some(Rival { player, .. }) = &mut self.rivals[seat] else { continue };
            if revealed >> seat & 1 == 1 {
                player.eyes.reveal(&player.character, melee.tick());
                self.wake_tick = self.wake_tick.min(player.wake_tick().max(melee.tick()));
            }
            let has_news = player.eyes.has_news(melee.body(seat), melee.tick());
            if events.is_empty() && !has_news {
                continue;
            }
            let is_there = melee.standing() >> seat & 1 == 1
                || melee.shots().iter().any(|it| it.owner == seat);
            self.duel_events.clear();
            let seen = events
                .iter()
                .filter(|it| is_there || it.seat == seat)
                .filter_map(|it| it.in_duel(seat, PLAYER));
            self.duel_events.extend(seen);
            if self.duel_events.is_empty() && !has_news {
                continue;
            }
            player.eyes.is_blind = (sighting.shown | sighting.announced) >> seat & 1 == 0;
            player.command = self.command;
            let (events, mut reasons) =
                (std::mem::take(&mut self.duel_events), std::mem::take(&mut self.reasons));
            let is_target = self.target == Some(seat);
            let wake_tick = self.attend(melee, roster, seat, |player, rules, duel| {
                player.notice(rules, duel, &events);
                reasons.extend(player.reasons().iter().map(|&(strike, why)| (seat, strike, why)));
                if is_target { player.wake_tick() } else { player.alarm_tick() }
            });
            let has_fallen = is_target && events.iter().any(|it| it.kind == EventKind::Died);
            self.wake_tick = if has_fallen { 0 } else { self.wake_tick.min(wake_tick) };
            (self.duel_events, self.reasons) = (events, reasons);
        }
    }

    /// Chooses a target, and has `decide` give the command against it, as for a duel with its kind.
    pub fn act<E>(
        &mut self,
        melee: &Melee,
        roster: &Roster,
        decide: impl FnOnce(&mut Player, usize, &Rules, &State) -> Result<Command, E>,
    ) -> Result<Command, E> {
        let tick = melee.tick();
        self.look_round(melee, roster);
        let Some(seat) = self.choose_target(melee, roster) else {
            (self.target, self.command, self.wake_tick) = (None, Command::Stand, u32::MAX);
            return Ok(Command::Stand);
        };
        if self.target != Some(seat) {
            self.hand_over(seat, tick);
        }
        let has_company = self.size_up_crowd(melee, seat);
        let kind = self.rivals[seat].as_ref().map_or(0, |it| it.kind);
        let others_tick =
            self.met().filter(|it| it.0 != seat).map(|it| it.1.player.alarm_tick()).min();
        let (command, wake_tick) = self.attend(melee, roster, seat, |player, rules, duel| {
            let command = decide(player, kind, rules, duel)?;
            let command = player.mind_the_room(command, rules, duel, has_company);
            let glance_ticks =
                if has_company { player.character.tick_from(GLANCE_SECONDS) } else { u32::MAX };
            Ok((command, player.wake_tick().min(tick.saturating_add(glance_ticks))))
        })?;
        (self.command, self.wake_tick) =
            (command.held(), wake_tick.min(others_tick.unwrap_or(u32::MAX)).max(tick + 1));
        Ok(command)
    }

    /// Takes in what has come through the eyes of each enemy that may matter.
    fn look_round(&mut self, melee: &Melee, roster: &Roster) {
        let tick = melee.tick();
        for seat in seats_in(melee.arrived()) {
            let Some(Rival { player, place, seen_at, .. }) = &mut self.rivals[seat] else {
                continue;
            };
            let now = player.now(tick);
            if (self.sighting.shown | self.sighting.announced) >> seat & 1 == 1 {
                (*place, *seen_at) = (player.eyes.seen_place(&player.character, tick), now);
            }
            if self.target != Some(seat)
                && (player.alarm_tick() <= tick || !player.picture.threats.is_empty())
            {
                self.attend(melee, roster, seat, |player, rules, duel| {
                    player.picture.skip_to(now);
                    let (it, ..) = player.look(rules, duel);
                    let (place, kit) = (it.me.place, &it.character.kit);
                    it.picture
                        .threats
                        .retain(|it| it.awaits_release || now < it.due_at(place, kit) + it.span);
                });
            }
        }
    }

    fn choose_target(&self, melee: &Melee, roster: &Roster) -> Option<usize> {
        let (me, tick) = (melee.body(PLAYER), melee.tick());
        let (place, is_target) =
            (Point::of(me.position), |seat| f64::from(self.target == Some(seat)));
        let urgent = self.met().filter_map(|(seat, Rival { player, .. })| {
            let due_at = player
                .danger_at(place, tick)
                .filter(|&it| it < player.now(tick) + URGENT_SECONDS)?;
            Some((seat, due_at - LOYAL_SECONDS * is_target(seat)))
        });
        let stands = |seat: &usize| melee.standing() >> seat & 1 == 1;
        let costs = self.met().filter(|it| stands(&it.0)).map(|(seat, rival)| {
            // A health bar is in plain sight, and changes by the player's own blows.
            let health = f64::from(melee.body(seat).health_milli)
                / f64::from(roster.fighter(seat).health_milli);
            let is_reeling = matches!(rival.player.picture.doing, Doing::Reeling { .. });
            let cost = (rival.place - place).length() + HEALTH * health;
            (seat, cost - LOYALTY * is_target(seat) - REELING * f64::from(is_reeling))
        });
        // A tie goes by where they stand, and not by their seats.
        let spot = |seat| (melee.body(seat).position.x, melee.body(seat).position.y);
        let least = |a: &(usize, f64), b: &(usize, f64)| {
            a.1.total_cmp(&b.1).then(spot(a.0).cmp(&spot(b.0)))
        };
        let kept = self.target.filter(|seat| stands(seat) && !me.is_free());
        urgent.min_by(least).map(|it| it.0).or(kept).or_else(|| costs.min_by(least).map(|it| it.0))
    }

    /// What is the person's own, and no enemy's, goes with them to the new target.
    fn hand_over(&mut self, seat: usize, tick: u32) {
        let dealt_at = self.met().map(|it| it.1.player.picture.dealt_at).fold(0.0, f64::at_least);
        if let Some(old) = self.target.replace(seat)
            && let Ok([Some(old), Some(new)]) = self.rivals.get_disjoint_mut([old, seat])
        {
            std::mem::swap(&mut old.player.mind, &mut new.player.mind);
            new.player.rested_at = new.player.rested_at.at_least(old.player.rested_at);
            if let Some((old, new)) = old.player.follower.as_mut().zip(new.player.follower.as_mut())
            {
                new.take_over_from(old);
            }
        }
        let player = &mut self.rivals[seat].as_mut().expect("it has met its target").player;
        let now = player.now(tick);
        player.picture.skip_to(now);
        (player.picture.dealt_at, player.think_tick) = (dealt_at, 0);
    }

    /// False if its target is the only enemy that stands.
    fn size_up_crowd(&mut self, melee: &Melee, target: usize) -> bool {
        let mut rival = self.rivals[target].take().expect("it has met its target");
        let (place, tick) = (Point::of(melee.body(PLAYER).position), melee.tick());
        let (now, crowd) = (rival.player.now(tick), &mut rival.player.picture.crowd);
        crowd.offsets.clear();
        (crowd.attack_rate, crowd.windup) = (0.0, f64::INFINITY);
        crowd.due_at =
            self.met().filter_map(|it| it.1.player.danger_at(place, tick)).reduce(f64::at_most);
        let mut has_company = false;
        for (_, other) in self.met().filter(|it| melee.standing() >> it.0 & 1 == 1) {
            has_company = true;
            if (other.place - place).length() < NEAR_METRES && now < other.seen_at + FORGET_SECONDS
            {
                let (rate, windup) = self.memories[other.kind].close_attacks();
                crowd.offsets.push(other.place - place);
                crowd.attack_rate +=
                    if matches!(other.player.picture.doing, Doing::Nothing) { rate } else { 0.0 };
                crowd.windup = crowd.windup.at_most(windup);
            }
        }
        self.rivals[target] = Some(rival);
        has_company
    }

    /// What it takes away from the fight, for each enemy kind.
    pub fn finish(&mut self) -> Vec<Memory> {
        for Rival { player, kind, .. } in self.rivals.iter_mut().flatten() {
            std::mem::swap(&mut player.memory, &mut self.memories[*kind]);
            self.memories[*kind] = player.finish();
        }
        self.memories.clone()
    }
}

impl Player {
    fn now(&self, tick: u32) -> f64 {
        self.character.seconds(self.eyes.clock.own_tick(tick))
    }

    fn alarm_tick(&self) -> u32 {
        self.eyes.clock.duel_tick(self.eyes.alarm_tick())
    }

    /// When this enemy's soonest strike or hazard that would reach this place is due.
    fn danger_at(&self, place: Point, tick: u32) -> Option<f64> {
        let (now, kit, picture) = (self.now(tick), &self.character.kit, &self.picture);
        let threats =
            picture.threats.iter().filter(|it| it.answer.is_some() || it.zone.covers(place));
        let times = threats
            .filter(|it| it.awaits_release || now < it.due_at(place, kit) + it.span)
            .map(|it| it.due_at(place, kit));
        let is_in_hazard = picture.grounds.iter().any(|it| now < it.until && it.covers(place));
        times.chain(is_in_hazard.then_some(now + URGENT_SECONDS / 2.0)).reduce(f64::at_most)
    }

    /// What it does in place of what it would in a duel on open ground.
    fn mind_the_room(
        &mut self,
        command: Command,
        rules: &Rules,
        duel: &State,
        has_company: bool,
    ) -> Command {
        let (me, bearing) = (duel.body(Side::Player), duel.bearing(Side::Player));
        if let Command::Start(id, direction) = command
            && has_company
            && rules.move_of(Side::Player, id).role == Role::Dodge
        {
            // It means the direction from its target, which it may only now have turned to.
            return Command::Start(id, direction + bearing - me.facing);
        }
        let (intent, kit) = (self.mind.intent(), &self.character.kit);
        let is_idle =
            matches!(intent, Intent::Wait | Intent::Guard | Intent::Approach | Intent::BackOff);
        let is_set_on_it = matches!(
            intent,
            Intent::Attack(_) | Intent::Charge(_) | Intent::Prepare(_) | Intent::GetBehind
        );
        if self.follower.is_some() || !me.is_free() || !(is_idle || is_set_on_it) {
            return command;
        }
        let hurry = |heading: Angle| {
            if kit.can_run { Command::Run(heading) } else { Command::Walk(heading) }
        };
        let is_hidden =
            rules.room().is_some_and(|it| !it.sees(me.position, duel.body(Side::Enemy).position));
        let (spread, gap) = self.picture.crowd.spread(bearing);
        let (step, intent) = match spread {
            _ if is_hidden => (hurry(bearing), Intent::Approach),
            _ if command.is_press()
                || self.danger_at(Point::of(me.position), duel.tick()).is_some() =>
            {
                return command;
            }
            RINGED_DEGREES.. => (hurry(gap), Intent::LineUp),
            FLANKED_DEGREES.. if is_idle => (Command::Walk(gap), Intent::LineUp),
            _ => return command,
        };
        self.mind.change_to(intent);
        self.hold(step, self.now(duel.tick()) + GLANCE_SECONDS, duel.tick())
    }
}

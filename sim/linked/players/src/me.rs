//! The player's own body, which it knows at once. The rest of the state stays hidden behind this.

use sparring_combat::{Activity, Angle, Body, MoveId, Occasions, Rules, Side, State, StatusId};

use crate::Character;
use crate::estimate::Bounded;
use crate::fight_clock::FightClock;
use crate::gear::{Deed, points};
use crate::space::Point;

pub(crate) struct Me<'a> {
    rules: &'a Rules,
    state: &'a State,
    character: &'a Character,
    clock: &'a FightClock,
    /// When its stamina starts to come back.
    rested_at: f64,
    pub now: f64,
    pub place: Point,
    pub health: f64,
    pub stamina: f64,
}

impl<'a> Me<'a> {
    pub fn room(&self) -> Option<&sparring_combat::group::Room> {
        self.rules.room()
    }

    #[inline]
    pub fn new(
        character: &'a Character,
        rules: &'a Rules,
        state: &'a State,
        clock: &'a FightClock,
        rested_at: f64,
    ) -> Self {
        let body = state.body(Side::Player);
        Self {
            rules,
            state,
            character,
            clock,
            rested_at,
            now: character.seconds(clock.own_tick(state.tick())),
            place: Point::of(body.position),
            health: points(body.health_milli),
            stamina: points(body.stamina_milli),
        }
    }

    #[inline]
    fn body(&self) -> &Body {
        self.state.body(Side::Player)
    }

    #[inline]
    pub fn is_free(&self) -> bool {
        self.body().is_free()
    }

    #[inline]
    pub fn facing(&self) -> Angle {
        self.body().facing
    }

    #[inline]
    pub fn is_blocking(&self) -> bool {
        self.body().is_blocking()
    }

    #[inline]
    pub fn is_stunned(&self) -> bool {
        matches!(self.body().activity, Activity::Stunned(_))
    }

    #[inline]
    pub fn has_status(&self, status: StatusId) -> bool {
        self.body().has_status(status)
    }

    #[inline]
    pub fn current_move(&self) -> Option<MoveId> {
        self.body().current_move()
    }

    #[inline]
    pub fn last_hit_tick(&self) -> Option<u32> {
        self.body().last_hit_tick.map(|tick| self.clock.past_tick(tick))
    }

    #[inline]
    fn time_of(&self, duel_tick: u32) -> f64 {
        self.character.seconds(self.clock.own_tick(duel_tick))
    }

    fn duel_tick(&self, time: f64) -> u32 {
        self.clock.duel_tick(self.character.tick_from(time))
    }

    pub fn is_down(&self) -> bool {
        self.body().is_down()
    }

    pub fn is_safe_on_the_floor(&self, time: f64) -> bool {
        self.body().is_safe_on_the_floor(self.rules.fighter(Side::Player), self.duel_tick(time))
    }

    /// What its own blocks, parries and dodges will still offer this move at that time.
    pub fn own_occasions(&self, id: MoveId, time: f64) -> Occasions {
        self.body().own_occasions(self.rules.move_of(Side::Player, id), self.duel_tick(time))
    }

    pub fn may_follow(&self, id: MoveId, time: f64) -> bool {
        self.body().may_follow(self.rules.move_of(Side::Player, id), self.duel_tick(time))
    }

    /// How full its stance will be at that time, if nothing touches it.
    #[inline]
    pub fn stance_at(&self, time: f64) -> f64 {
        self.rules.fighter(Side::Player).stance.map_or(0.0, |stance| {
            f64::from(self.body().stance_milli(self.duel_tick(time))) / f64::from(stance.full_milli)
        })
    }

    /// How full its meter for this status effect is.
    pub fn build_up(&self, id: StatusId) -> f64 {
        let amount_milli = self.body().build_up_milli(self.rules, id, self.state.tick());
        let full_milli = self.rules.build_up_full_milli(Side::Player, id);
        full_milli.map_or(0.0, |full| f64::from(amount_milli) / f64::from(full))
    }

    /// When it can next walk or block.
    #[inline]
    pub fn free_at(&self) -> f64 {
        if self.is_free() { self.now } else { self.time_of(self.body().free_tick) }
    }

    /// When its present move, its cooldown and its charges allow this move.
    #[inline]
    pub fn allowed_at(&self, deed: &Deed) -> f64 {
        self.move_allowed_at(deed.id)
    }

    #[inline(always)]
    pub fn move_allowed_at(&self, id: MoveId) -> f64 {
        let opening_tick = self.state.opening_tick(self.rules, Side::Player, id);
        let ready_tick = self.state.ready_tick(self.rules, Side::Player, id);
        self.time_of(opening_tick.max(ready_tick))
    }

    /// When it will have this much stamina, if it rests.
    #[inline]
    pub fn affords_at(&self, stamina: f64) -> f64 {
        if self.stamina >= stamina {
            return self.now;
        }
        let wait = (stamina - self.stamina) * self.character.kit.seconds_per_stamina;
        self.now.at_least(self.rested_at) + wait.at_least(self.character.tick_seconds)
    }

    /// When this move could start.
    #[inline(always)]
    pub fn ready_at(&self, deed: &Deed) -> f64 {
        self.allowed_at(deed).at_least(self.affords_at(deed.stamina))
    }

    /// Its stamina at a later time, if it rests.
    #[inline]
    pub fn stamina_at<T: Bounded>(&self, time: T) -> T {
        let (kit, rest) =
            (&self.character.kit, (time - self.now.at_least(self.rested_at)).at_least(0.0));
        (rest / T::from(kit.seconds_per_stamina) + self.stamina).at_most(kit.stamina)
    }
}

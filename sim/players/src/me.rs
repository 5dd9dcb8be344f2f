//! The player's own body, which it knows at once. The rest of the state stays hidden behind this.

use sparring_combat::{Activity, Body, MoveId, Rules, Side, State, StatusId};

use crate::Character;
use crate::estimate::Bounded;
use crate::kit::{Deed, points};
use crate::space::Point;

pub(crate) struct Me<'a> {
    rules: &'a Rules,
    state: &'a State,
    character: &'a Character,
    /// When its stamina starts to come back.
    rested_at: f64,
    pub now: f64,
    pub place: Point,
    pub health: f64,
    pub stamina: f64,
}

impl<'a> Me<'a> {
    #[inline]
    pub fn new(
        character: &'a Character,
        rules: &'a Rules,
        state: &'a State,
        rested_at: f64,
    ) -> Self {
        let body = state.body(Side::Player);
        Self {
            rules,
            state,
            character,
            rested_at,
            now: character.seconds(state.tick()),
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
        self.body().last_hit_tick
    }

    /// When it can next walk or block.
    #[inline]
    pub fn free_at(&self) -> f64 {
        if self.is_free() { self.now } else { self.character.seconds(self.body().free_tick) }
    }

    /// When its present move, its cooldown and its charges allow this move.
    #[inline]
    pub fn allowed_at(&self, deed: &Deed) -> f64 {
        self.move_allowed_at(deed.id)
    }

    #[inline]
    pub fn move_allowed_at(&self, id: MoveId) -> f64 {
        let opening_tick = self.state.opening_tick(self.rules, Side::Player, id);
        let ready_tick = self.state.ready_tick(self.rules, Side::Player, id);
        self.character.seconds(opening_tick.max(ready_tick))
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
    pub fn stamina_at(&self, time: f64) -> f64 {
        let (kit, rest) =
            (&self.character.kit, (time - self.now.at_least(self.rested_at)).at_least(0.0));
        (self.stamina + rest / kit.seconds_per_stamina).at_most(kit.stamina)
    }
}

//! What the enemy can read about a duel, in designers' units.

use sparring_combat::{
    Activity, Angle, Move, MoveId, Role, Rules, Side, Stage, State, Strike, Tags, Vector,
};

use crate::Dice;
use crate::behaviour::Behaviour;
use crate::expression::{Source, Variable};
use crate::group::{Company, GroupFact};
use crate::memory::Memory;
use crate::readings::{Doing, Fact, Reading};
use crate::situation::Situation;

/// The time since something that has not happened: longer than any duel.
const NEVER_SECONDS: f64 = 1e6;
const UM_PER_METRE: f64 = 1e6;

pub(crate) struct Senses<'a> {
    pub rules: &'a Rules,
    pub behaviour: &'a Behaviour,
    pub state: &'a State,
    pub memory: &'a Memory,
    /// Absent where looking must change nothing.
    pub dice: Option<&'a mut Dice>,
    /// When the player began an action that has been read here.
    pub seen_action_tick: Option<u32>,
}

impl Senses<'_> {
    #[inline]
    pub fn roll(&mut self) -> f64 {
        self.dice.as_mut().map_or(0.0, |dice| dice.unit())
    }

    #[inline(never)]
    pub fn read(&mut self, variable: Variable) -> f64 {
        self.read_here(variable)
    }

    /// The same with no call, for a loop over many.
    #[inline(always)]
    pub fn read_here(&mut self, variable: Variable) -> f64 {
        let (state, memory) = (self.state, self.memory);
        match variable.0 {
            Reading::Distance => distance_um(state) / UM_PER_METRE,
            Reading::Time => self.seconds_since(Some(0)),
            Reading::SinceAnyHit => self.seconds_since(
                state.body(Side::Player).last_hit_tick.max(state.body(Side::Enemy).last_hit_tick),
            ),
            Reading::PhaseIndex => memory.phase as f64,
            Reading::PhaseTime => self.seconds_since(Some(memory.phase_tick)),
            Reading::HitsInARow => memory.hits_in_a_row_at(state.tick()).into(),
            Reading::SinceDodge => {
                self.seen_action_tick = self.seen_action_tick.max(memory.player_dodge_tick);
                self.seconds_since(memory.player_dodge_tick)
            }
            Reading::Group(fact) => self.group_fact(fact),
            // Each arm is compiled knowing its side.
            Reading::Fighter(Side::Player, fact) => self.fact(Side::Player, fact),
            Reading::Fighter(Side::Enemy, fact) => self.fact(Side::Enemy, fact),
            Reading::Number(cell) => memory.cells[usize::from(cell)],
            Reading::Timer(cell) => {
                (memory.cells[usize::from(cell)] - f64::from(state.tick())).max(0.0)
                    / f64::from(self.behaviour.tick_hz)
            }
            Reading::SinceMove(id) => self.seconds_since(memory.move_start_ticks[id.index()]),
            Reading::Ready(id) => f64::from(self.is_ready(id)),
            Reading::Using(id) => f64::from(state.body(Side::Enemy).current_move() == Some(id)),
            Reading::InPhase(phase) => f64::from(memory.phase == usize::from(phase)),
            Reading::Inside(region) => {
                f64::from(self.behaviour.regions[usize::from(region)].holds_player(state))
            }
            Reading::Perceived(_) => 0.0,
        }
    }

    #[inline(never)]
    fn group_fact(&self, fact: GroupFact) -> f64 {
        let own = self.state.body(Side::Enemy);
        let full_milli = self.rules.fighter(Side::Enemy).health_milli;
        let alone = Company::alone(full_milli - own.health_milli, own.last_hit_tick);
        let company = self.memory.company.as_deref().unwrap_or(&alone);
        match fact {
            GroupFact::Damage => f64::from(company.damage_milli) / f64::from(full_milli),
            GroupFact::SinceDamage => self.seconds_since(company.damage_tick),
            GroupFact::Time => {
                company.target_tick.map_or(0.0, |tick| self.seconds_since(Some(tick)))
            }
            GroupFact::Friends => company.friends.into(),
            GroupFact::Opponents => company.opponents.into(),
            GroupFact::Attackers => company.attackers.into(),
        }
    }

    /// A call of its own, or every reading would pay for the registers that it needs.
    #[inline(never)]
    fn is_ready(&self, id: MoveId) -> bool {
        self.situation().illegality(id, self.state.tick()).is_none()
    }

    #[inline(always)]
    fn fact(&mut self, side: Side, fact: Fact) -> f64 {
        let (body, fighter) = (self.state.body(side), self.rules.fighter(side));
        let share = |part: i32, whole: i32| f64::from(part) / f64::from(whole.max(1));
        let seen_at = || self.state.relative_bearing(side.opponent());
        let poise_milli = || body.poise_milli(fighter, self.state.tick());
        match fact {
            Fact::Health => share(body.health_milli, fighter.health_milli),
            Fact::Stamina => share(body.stamina_milli, fighter.stamina_milli),
            Fact::Poise => share(poise_milli(), fighter.poise_milli),
            Fact::Poised => {
                f64::from(body.has_control() && poise_milli() > fighter.poise_milli / 2)
            }
            Fact::Angle => f64::from(seen_at().signed()) * (180.0 / f64::from(Angle::HALF.0)),
            Fact::Sector(quarter) => {
                f64::from((seen_at() + Angle::eighths(1)).0 / Angle::QUARTER.0 == quarter.into())
            }
            Fact::RoomBehind => {
                room_um(self.rules, self.state, side, body.facing + Angle::HALF) / UM_PER_METRE
            }
            Fact::SinceHit => self.seconds_since(body.last_hit_tick),
            Fact::Free => f64::from(body.is_free()),
            Fact::Stunned => f64::from(matches!(body.activity, Activity::Stunned(_))),
            Fact::Moving => f64::from(body.velocity != Vector::ZERO),
            Fact::Has(status) => f64::from(body.has_status(status)),
            Fact::Doing(doing) => {
                let holds = self.is_doing(side, doing);
                if holds && side == Side::Player && body.activity != Activity::Blockstun {
                    self.seen_action_tick = Some(body.since_tick);
                }
                f64::from(holds)
            }
            _ => self.rarer_fact(side, fact),
        }
    }

    /// Those of mechanics that most fights leave off.
    #[inline(never)]
    fn rarer_fact(&mut self, side: Side, fact: Fact) -> f64 {
        let (rules, tick) = (self.rules, self.state.tick());
        let (body, fighter) = (self.state.body(side), rules.fighter(side));
        let share =
            |part: i32, whole: Option<i32>| whole.map_or(0.0, |it| f64::from(part) / f64::from(it));
        match fact {
            Fact::BuildUp(id) => {
                share(body.build_up_milli(rules, id, tick), rules.build_up_full_milli(side, id))
            }
            Fact::Stance => share(body.stance_milli(tick), fighter.stance.map(|it| it.full_milli)),
            Fact::StanceBroken => f64::from(body.is_stance_broken()),
            Fact::HeldFor => {
                if side == Side::Player && body.is_holding() {
                    self.seen_action_tick = self.seen_action_tick.max(Some(body.since_tick));
                }
                f64::from(body.held_ticks(tick)) / f64::from(self.behaviour.tick_hz)
            }
            Fact::Down => f64::from(body.is_down()),
            Fact::Steady => f64::from(body.is_immune_to_stagger(fighter, tick)),
            Fact::InHazard => f64::from(self.state.is_in_hazard(rules, side)),
            _ => unreachable!("the others are read with no call"),
        }
    }

    #[inline(always)]
    fn is_doing(&self, side: Side, doing: Doing) -> bool {
        let body = self.state.body(side);
        let Some(id) = body.current_move() else {
            return doing == Doing::Blocking && body.is_blocking();
        };
        let definition = self.rules.move_of(side, id);
        let is_recovering =
            definition.stage_at(body.elapsed_ticks(self.state.tick())) == Stage::Recovery;
        match doing {
            Doing::Attacking => definition.is_attack() && !is_recovering,
            Doing::Recovering => is_recovering,
            Doing::Blocking => false,
            Doing::Dodging => definition.role == Role::Dodge,
            Doing::Parrying => definition.role == Role::Parry,
            Doing::Healing => definition.role == Role::Heal,
            Doing::UsingItem => definition.role == Role::Item,
            Doing::Casting => is_cast(definition),
            Doing::Holding => body.is_holding(),
            Doing::Jumping => definition.role == Role::Dodge && definition.clears != Tags::NONE,
        }
    }

    #[inline]
    fn seconds_since(&self, tick: Option<u32>) -> f64 {
        tick.map_or(NEVER_SECONDS, |tick| {
            f64::from(self.state.tick() - tick) / f64::from(self.behaviour.tick_hz)
        })
    }

    pub fn situation(&self) -> Situation<'_> {
        Situation {
            guard: &self.behaviour.guard,
            rules: self.rules,
            state: self.state,
            memory: self.memory,
        }
    }
}

/// Whether a move is a spell or shoots something.
pub(crate) fn is_cast(definition: &Move) -> bool {
    definition.role == Role::Cast || definition.strikes.iter().any(Strike::is_launched)
}

/// Between the fighters' centres. IEEE 754 fixes every bit of a square root.
#[inline]
pub(crate) fn distance_um(state: &State) -> f64 {
    (state.offset(Side::Enemy).length_squared() as f64).sqrt()
}

/// How far a fighter could go in this direction before the wall.
pub(crate) fn room_um(rules: &Rules, state: &State, side: Side, direction: Angle) -> f64 {
    let position = state.body(side).position;
    if let Some(room) = rules.room() {
        return room.room_um(position, direction, rules.fighter(side).radius_um).into();
    }
    let limit = f64::from(rules.arena_radius_um() - rules.fighter(side).radius_um);
    let outward = position.dot(Vector::along(direction, UM_PER_METRE as i32)) as f64 / UM_PER_METRE;
    ((outward * outward + limit * limit - position.length_squared() as f64).max(0.0).sqrt()
        - outward)
        .max(0.0)
}

impl Source for Senses<'_> {
    #[inline(always)]
    fn read(&mut self, variable: Variable) -> f64 {
        Senses::read(self, variable)
    }

    #[inline(always)]
    fn roll(&mut self) -> f64 {
        Senses::roll(self)
    }
}

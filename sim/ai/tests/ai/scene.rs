//! An enemy put together in a few lines, and played against a list of the player's orders.

use sparring_ai::behaviour::{
    Act, Attack, Behaviour, Branch, Duration, Goal, Handler, Heading, Phase, Step, Travel,
};
use sparring_ai::expression::{Expression, Vocabulary};
use sparring_ai::policy::{Action, Policy};
use sparring_ai::script::{NoScripts, Scripts};
use sparring_ai::{Dice, Enemy, Record, Stream, Turn};
use sparring_combat::{
    Command, EventKind, Events, Fighter, MoveId, Role, Rules, Side, State, StatusEffect,
};

use crate::kit::*;

pub const TICK_HZ: u32 = 60;

/// The player's moves.
pub const JAB: u8 = 0;
pub const ROLL: u8 = 1;
pub const PARRY: u8 = 2;
pub const FLASK: u8 = 3;
pub const ITEM: u8 = 4;
pub const SHOT: u8 = 5;

pub fn vocabulary() -> Vocabulary {
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    make!(Vocabulary {
        tick_hz: TICK_HZ,
        knobs: vec![("difficulty".into(), sparring_ai::expression::Kind::Number, 0.5)],
        numbers: names(&["count"]),
        timers: names(&["rest"]),
        moves: names(&["slash", "low kick"]),
        statuses: names(&["poison"]),
        phases: names(&["calm", "angry"]),
        regions: names(&["near"]),
    })
}

pub fn expression(text: &str) -> Expression {
    Expression::parse(text, None, &vocabulary()).unwrap()
}

pub fn step(goal: Goal) -> Step {
    Step::new(goal, TICK_HZ)
}

pub fn ticks(count: u32) -> Duration {
    Duration { least_ticks: count, most_ticks: count }
}

pub fn wait(count: u32) -> Step {
    step(Goal::Wait(ticks(count)))
}

pub fn swing(id: u8) -> Step {
    step(Goal::Attack(make!(Attack { move_id: MoveId(id) })))
}

/// A swing that is made in full, and fails because the player is too far at its end.
pub fn whiff(id: u8) -> Step {
    step(Goal::Attack(make!(Attack { move_id: MoveId(id), within_um: Some(0) })))
}

pub fn travel(heading: Heading, distance_um: Option<i32>, duration_ticks: Option<u32>) -> Step {
    step(Goal::Travel(make!(Travel { heading, distance_um, duration: duration_ticks.map(ticks) })))
}

/// Adds to one of a behaviour's lists, and gives the place.
pub fn add<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

#[derive(Clone)]
pub struct Scene {
    pub player: Fighter,
    pub enemy: Fighter,
    pub behaviour: Behaviour,
    pub distance_um: i32,
    /// Each holds from its tick until the next.
    pub orders: Vec<(u32, Command)>,
    /// The answer to every question put to a policy.
    pub logits: Vec<f32>,
}

impl Scene {
    /// An idle enemy with four jabs of 13 ticks, out of reach. After a failure it rests for good.
    pub fn new() -> Self {
        let item = with(flask(), |item| item.role = Role::Item);
        Self {
            player: fighter([jab(), roll(), parry(), flask(), item, shot(METRE, 1)]),
            enemy: fighter(vec![jab(); 4]),
            behaviour: make!(Behaviour {
                tick_hz: TICK_HZ,
                phases: vec![Phase::new("calm".into(), wait(100_000))],
                memory: vec![0.0; 2],
                retry_ticks: 100_000,
                steer_ticks: 6,
                watch_ticks: 1,
            }),
            distance_um: 5 * METRE,
            orders: Vec::new(),
            logits: Vec::new(),
        }
    }

    pub fn in_reach() -> Self {
        Self { distance_um: 2 * METRE, ..Self::new() }
    }

    pub fn list(&mut self, steps: &[Step]) -> usize {
        add(&mut self.behaviour.lists, steps.into())
    }

    pub fn sequence(&mut self, steps: &[Step]) -> Step {
        step(Goal::Sequence(self.list(steps)))
    }

    pub fn first_success(&mut self, steps: &[Step]) -> Step {
        step(Goal::FirstSuccess(self.list(steps)))
    }

    pub fn branch(&mut self, condition: &str, then: &[Step], otherwise: &[Step]) -> Step {
        let condition = expression(condition);
        let branch = make!(Branch { condition, then: then.into(), otherwise: otherwise.into() });
        step(Goal::Branch(add(&mut self.behaviour.branches, branch)))
    }

    pub fn act(&mut self, steps: &[Step]) -> usize {
        add(&mut self.behaviour.acts, make!(Act { steps: steps.into() }))
    }

    /// An act for each of the enemy's moves, at that move's place.
    pub fn act_for_each_move(&mut self) -> Vec<usize> {
        (0..self.enemy.moves.len() as u8).map(|id| self.act(&[swing(id)])).collect()
    }

    pub fn act_with(&mut self, steps: &[Step], handler: Handler) -> Step {
        let act = self.act(steps);
        self.behaviour.acts[act].handlers = vec![add(&mut self.behaviour.handlers, handler)];
        step(Goal::Act(act))
    }

    pub fn stand_by(&mut self, handler: Handler) {
        self.behaviour.standing_handlers.push(add(&mut self.behaviour.handlers, handler));
    }

    /// A policy of 10 Hz that takes the best legal one of its three best actions.
    pub fn policy(&mut self, acts: &[usize]) -> Step {
        let actions = acts.iter().map(|&act| make!(Action { act })).collect();
        let policy = make!(Policy { actions, cadence_ticks: 6, top_k: 3 });
        step(Goal::Policy(add(&mut self.behaviour.policies, policy)))
    }

    pub fn repeating(mut self, goal: Step) -> Self {
        self.behaviour.phases[0].goal = goal;
        self
    }

    pub fn once(mut self, steps: &[Step]) -> Self {
        let goal = self.sequence(&[steps, &[wait(100_000)]].concat());
        self.repeating(goal)
    }

    pub fn rules(&self) -> Rules {
        let fighters = [self.player.clone(), self.enemy.clone()];
        Rules::new(10 * METRE, fighters, vec![StatusEffect::default()]).unwrap()
    }

    pub fn play(&self, end_tick: u32) -> Played {
        self.play_with(end_tick, &mut NoScripts, |_, _| ()).0
    }

    /// Also gives what `inspect` makes of the enemy and the state at the end.
    pub fn play_with<T>(
        &self,
        end_tick: u32,
        scripts: &mut dyn Scripts,
        inspect: impl FnOnce(&mut Enemy<'_>, &State) -> T,
    ) -> (Played, T) {
        let rules = self.rules();
        let mut state = State::facing_off(&rules, self.distance_um);
        let mut enemy = Enemy::new(&rules, &self.behaviour, Dice::new(1, "", 0, Stream::Enemy));
        let (mut played, mut events, mut order) =
            (Played::default(), Events::new(), Command::Stand);
        for tick in 0..end_tick {
            order = self.orders.iter().find(|new| new.0 == tick).map_or(order.held(), |new| new.1);
            let command = match enemy.act(&state, scripts).unwrap() {
                Turn::Command(command) => command,
                Turn::Ask(_) => enemy.answer(&state, &self.logits),
            };
            assert!(enemy.wake_tick() > tick, "a runner would ask twice on tick {tick}");
            played.commands.push(command);
            played.records.extend(enemy.records().iter().map(|&record| (tick, record)));
            state.step(&rules, [order, command], &mut events);
            enemy.notice(&events);
            if let Command::Start(id, _) = command {
                let started = (Side::Enemy, EventKind::MoveStarted(id));
                assert!(events.iter().any(|event| (event.side, event.kind) == started));
                played.starts.push((tick, id.0));
            }
        }
        (played, inspect(&mut enemy, &state))
    }

    /// The value of an expression once these ticks have been played.
    pub fn value(&self, end_tick: u32, text: &str) -> f32 {
        use sparring_ai::policy::Feature;
        let feature =
            make!(Feature { value: expression(text), scale: 1.0, low: -1e30, high: 1e30 });
        let (policy, mut observation) = (make!(Policy { features: vec![feature] }), [0.0]);
        self.play_with(end_tick, &mut NoScripts, |enemy, state| {
            enemy.observe(&policy, state, &mut observation)
        });
        observation[0]
    }
}

/// What the enemy did.
#[derive(Default)]
pub struct Played {
    pub commands: Vec<Command>,
    pub records: Vec<(u32, Record)>,
    /// The tick and place of each move that it started.
    pub starts: Vec<(u32, u8)>,
}

impl Played {
    /// Asserts that its moves were used in these shares, and that a share of zero means never.
    pub fn assert_shares(&self, expected: [f64; 4]) {
        assert!(self.starts.len() >= 2000);
        for (id, expected) in (0..).zip(expected) {
            let uses = self.starts.iter().filter(|start| start.1 == id).count();
            let share = uses as f64 / self.starts.len() as f64;
            let standard_error = (expected * (1.0 - expected) / self.starts.len() as f64).sqrt();
            assert!((share - expected).abs() <= 4.0 * standard_error, "move {id}: {share}");
        }
    }
}

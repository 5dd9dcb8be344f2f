//! Two small fighters, and the loop that plays them.

use sparring_ai::behaviour::{Act, Attack, Behaviour, Goal, Phase, Region, Step};
use sparring_ai::bot::{Bot, Profile, Restrictions, Style, Traits};
use sparring_ai::expression::{Kind, Vocabulary};
use sparring_ai::script::{ScriptError, Scripts};
use sparring_ai::{Dice, Enemy, Stream, Turn};
use sparring_combat::{
    Angle, Delivery, Event, Events, Fighter, Marker, Move, MoveId, Role, Rules, Span, State, Strike,
};
use sparring_script::{Library, LoadError, Source};

pub const TICK_HZ: u32 = 60;
const DUEL_TICKS: u32 = 30 * TICK_HZ;

/// A default value with some fields set, since most types here may grow.
#[macro_export]
macro_rules! with {
    ($kind:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut made = <$kind>::default();
        $(made.$field = $value;)*
        made
    }};
}

fn swing(name: &str, windup_ticks: u32) -> Move {
    let strike = with!(Strike {
        window: Span { start: windup_ticks, end: windup_ticks + 4 },
        delivery: Delivery::Melee { reach_um: 2_000_000, half_arc: Angle::eighths(1) },
        damage_milli: 8_000,
        hitstun_ticks: 20,
    });
    with!(Move {
        name: name.into(),
        role: Role::Attack,
        windup_ticks: windup_ticks,
        active_ticks: 4,
        recovery_ticks: 20,
        strikes: vec![strike],
        markers: vec![with!(Marker { name: "follow_up".into(), tick: windup_ticks + 5 })],
    })
}

fn roll() -> Move {
    with!(Move {
        name: "roll".into(),
        role: Role::Dodge,
        active_ticks: 26,
        recovery_ticks: 16,
        invulnerable: Span { start: 0, end: 26 },
    })
}

pub fn step(goal: Goal) -> Step {
    Step::new(goal, TICK_HZ)
}

pub fn attack(move_id: u8) -> Step {
    step(Goal::Attack(with!(Attack { move_id: MoveId(move_id) })))
}

pub struct Arena {
    rules: Rules,
    profile: Profile,
    pub vocabulary: Vocabulary,
    pub behaviour: Behaviour,
}

impl Arena {
    /// An enemy that runs the first script over and over.
    pub fn new() -> Self {
        let player = with!(Fighter { moves: vec![swing("jab", 14), roll()] });
        let enemy = with!(Fighter { moves: vec![swing("slash", 24), swing("smash", 40), roll()] });
        let rules = Rules::new(12_000_000, [player, enemy], Vec::new()).unwrap();
        let traits = Traits::new(0.5, Style::Balanced);
        let profile = Profile::new(traits, &Restrictions::default(), &rules, TICK_HZ);
        let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let vocabulary = with!(Vocabulary {
            tick_hz: TICK_HZ,
            knobs: vec![
                ("aggression".into(), Kind::Number, 0.7),
                ("cruel".into(), Kind::Condition, 0.0),
            ],
            numbers: names(&["count", "other"]),
            timers: names(&["rest"]),
            moves: names(&["slash", "smash", "roll"]),
            phases: names(&["main"]),
            regions: names(&["close"]),
        });
        let close =
            with!(Region { name: "close".into(), half_arc: Angle::HALF, far_um: 3_000_000 });
        let behaviour = with!(Behaviour {
            tick_hz: TICK_HZ,
            phases: vec![Phase::new("main".into(), step(Goal::Script(0)))],
            acts: vec![with!(Act { name: "combo".into(), steps: vec![attack(0), attack(1)] })],
            regions: vec![close],
            scripts: names(&["first", "second"]),
            memory: vec![0.0; 3],
            retry_ticks: 6,
            steer_ticks: 6,
            watch_ticks: 6,
        });
        Self { rules, profile, vocabulary, behaviour }
    }

    pub fn compile(&self, texts: &[&str]) -> Result<Library, Vec<LoadError>> {
        let sources = self.behaviour.scripts.iter().zip(texts).map(|(name, &text)| Source {
            name: name.clone(),
            file: format!("{name}.luau"),
            text: text.into(),
        });
        Library::compile(&sources.collect::<Vec<_>>(), &self.vocabulary, &self.behaviour)
    }

    pub fn duel(&self, number: u64) -> Duel<'_> {
        let dice = |stream| Dice::new(1, "bot", number, stream);
        let state = State::facing_off(&self.rules, 5_000_000);
        let (choices, senses) = (dice(Stream::BotChoices), dice(Stream::BotSenses));
        Duel {
            rules: &self.rules,
            bot: Bot::new(&self.rules, &self.profile, &state, choices, senses),
            enemy: Enemy::new(&self.rules, &self.behaviour, dice(Stream::Enemy)),
            state,
            events: Events::new(),
            log: Vec::new(),
        }
    }
}

pub struct Duel<'a> {
    rules: &'a Rules,
    bot: Bot<'a>,
    pub enemy: Enemy<'a>,
    pub state: State,
    events: Events,
    log: Vec<Event>,
}

impl Duel<'_> {
    /// Plays a tick. False if the duel was over.
    pub fn tick(&mut self, scripts: &mut dyn Scripts) -> Result<bool, ScriptError> {
        if self.state.is_over() || self.state.tick() >= DUEL_TICKS {
            return Ok(false);
        }
        let command = match self.enemy.act(&self.state, scripts)? {
            Turn::Command(command) => command,
            Turn::Ask(_) => self.enemy.answer(&self.state, &[0.0]),
        };
        let commands = [self.bot.act(&self.state), command];
        self.state.step(self.rules, commands, &mut self.events);
        self.enemy.notice(&self.events);
        self.bot.notice(&self.state, &self.events);
        self.log.extend_from_slice(&self.events);
        Ok(true)
    }

    pub fn finish(mut self, scripts: &mut dyn Scripts) -> Result<(Vec<Event>, State), ScriptError> {
        while self.tick(scripts)? {}
        Ok((self.log, self.state))
    }
}

/// The error that stops a duel of these scripts.
pub fn error_of(texts: &[&str]) -> String {
    let arena = Arena::new();
    let mut runner = arena.compile(texts).unwrap().runner().unwrap();
    arena.duel(0).finish(&mut runner).map(drop).expect_err(texts[0]).0
}

/// What this body of `activate` returns on a duel's first tick, as text.
pub fn value_of(body: &str) -> String {
    let error = error_of(&[&format!("function activate() error((function() {body} end)()) end")]);
    error.strip_prefix("first.luau:1: ").unwrap_or(&error).to_owned()
}

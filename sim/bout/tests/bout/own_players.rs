//! Players that follow a designer's rules, script or model.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use sparring_bout::combat::{Activity, Command, Event, EventKind, Side, State, StrikeId};
use sparring_bout::policy::{EngineChoice, runtime};
use sparring_bout::unstable::Reason;
use sparring_bout::{Digest, Encounter, Ending, Key, Observer, Options};

use crate::{digest_of, play_out};

const HZ: f64 = 60.0;
/// The tick of the cue of the enemy's one slash, unless a test changes what it does.
const CUE: u32 = 120;
const STILL: &str = "ai.steps = [{ wait = '60s' }]";
const NO_MISTAKES: &str = "no_response = 0\nwrong_button = 0\nmisread = 0";

/// A still enemy that slashes once, at a player who stands in its reach.
const BASE: &str = r#"
format = 2
time_limit = "6s"
run.bots = "own"
guard.fairness = false
arena = { radius = 8, start_distance = 2 }
ai.steps = [{ wait = "2s" }, { attack = "slash" }, { wait = "60s" }]
[player]
stamina = 100
[player.moves]
heavy = { windup = "600ms", recovery = "500ms", damage = 20, reach = 2.4, stamina = 40 }
roll = { active = "400ms", recovery = "300ms", invulnerable = "active", stamina = 10, motion = [{ distance = 1 }] }
parry = { windup = "100ms", active = "200ms", recovery = "400ms", parry = "active" }
[enemy]
health = 200
[enemy.moves]
slash = { windup = "1s", recovery = "600ms", damage = 10, reach = 2.5 }
jab = { windup = "700ms", recovery = "600ms", damage = 10, reach = 2.5 }
"#;

/// One player, written in each of the three ways.
const MINDS: [&str; 3] = [
    r#"mind = "rules"
    rules = [
      { when = "enemy.attacking", do = "roll" },
      { when = "distance < 2.5", do = "heavy" },
      { do = "approach" },
    ]"#,
    "mind = 'script'\nscript = 'player.luau'",
    "mind = 'model'\nmodel = 'player.onnx'\nselection = 'first-legal'",
];
const SCRIPT: &str = r#"
function decide()
	if enemy.attacking and try("roll") then return end
	if distance < 2.5 and try("heavy") then return end
	try("approach")
end"#;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../policy/tests/fixtures").join(name)
}

fn load_with(changes: &str, bot: &str, script: &str, options: &Options) -> Encounter {
    let folder = tempfile::tempdir().unwrap();
    for model in ["player.onnx", "overflows-to-nan.onnx", "one-hot-logits.onnx"] {
        fs::copy(fixture(model), folder.path().join(model)).unwrap();
    }
    let text = format!("format = 2\nextends = 'base.toml'\n{changes}\n[bots.own]\n{bot}");
    for (name, text) in [("base.toml", BASE), ("player.luau", script), ("a.toml", &text)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    Encounter::load_with(folder.path().join("a.toml"), options).unwrap()
}

fn load(changes: &str, bot: &str) -> Encounter {
    load_with(changes, bot, SCRIPT, &Options::default())
}

fn ruled(changes: &str, traits: &str, rules: &str) -> Encounter {
    load(changes, &format!("{traits}\nmind = 'rules'\nrules = [{rules}]"))
}

/// What the player did in a duel, and what came of it.
#[derive(Default)]
struct Log {
    commands: Vec<Command>,
    states: Vec<State>,
    events: Vec<Event>,
    reasons: Vec<Reason>,
}

impl Observer for Log {
    const SEES_EVERY_TICK: bool = true;

    fn stepped(&mut self, state: &State, commands: [Command; 2], events: &[Event]) {
        self.commands.push(commands[Side::Player as usize]);
        self.states.push(state.clone());
        self.events.extend(events);
    }

    fn explained(&mut self, _: StrikeId, reason: Reason) {
        self.reasons.push(reason);
    }
}

impl Log {
    fn of(encounter: &Encounter, duel: u64) -> Self {
        let (mut log, mut bout) =
            (Self::default(), encounter.start(Key::new("own", duel)).unwrap());
        play_out(&mut bout, &mut encounter.scorers().unwrap(), &mut log);
        log
    }

    fn first_command(&self) -> Option<(usize, Command)> {
        self.commands.iter().copied().enumerate().find(|(_, it)| *it != Command::Stand)
    }

    fn starts(&self) -> usize {
        let is_start = |it: &&Event| matches!(it.kind, EventKind::MoveStarted(_));
        self.events.iter().filter(|it| it.side == Side::Player).filter(is_start).count()
    }

    /// In metres. The player starts to the west, so its left is north.
    fn place_at(&self, tick: usize) -> (f64, f64) {
        let position = self.states[tick].body(Side::Player).position;
        (f64::from(position.x) / 1e6, f64::from(position.y) / 1e6)
    }

    fn distance_at(&self, tick: usize) -> f64 {
        (self.states[tick].offset(Side::Player).length_squared() as f64).sqrt() / 1e6
    }
}

/// The mean and spread, in seconds, of when the player first does anything.
fn first_commands(encounter: &Encounter) -> (f64, f64) {
    let time = |duel| Some(Log::of(encounter, duel).first_command()?.0 as f64 / HZ);
    let times = Vec::from_iter((0..200).filter_map(time));
    // The slowest reactions come after the strike, and so are never made.
    assert!(times.len() >= 190, "{}", times.len());
    let count = times.len() as f64;
    let mean = times.iter().sum::<f64>() / count;
    (mean, (times.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / count).sqrt())
}

fn digests(encounter: &Encounter) -> Vec<u64> {
    let digest = |duel| {
        digest_of(
            encounter.start(Key::new("own", duel)).unwrap(),
            &mut encounter.scorers().unwrap(),
        )
    };
    (0..40).map(digest).collect()
}

const BRAWL: &str = "time_limit = '60s'\narena.start_distance = [4, 7]\n\
    ai.steps = [{ approach = 2 }, { attack = 'slash' }, { wait = ['0s', '1s'] }, { attack = 'jab' }]";

#[test]
fn one_player_written_in_three_ways_plays_the_same_duels() {
    let [rules, script, model] = MINDS.map(|mind| digests(&load(BRAWL, mind)));
    assert_eq!((&script, &model), (&rules, &rules));
    assert_ne!(rules, digests(&load(BRAWL, &format!("skill = 0.9\n{}", MINDS[0]))));
    runtime::install().unwrap();
    // ONNX Runtime opens the file again for each thread, so it must outlast the scratch folder.
    let file = fixture("player.onnx");
    let on_ort =
        Options::default().engine(EngineChoice::Ort).set("bots.own.model", file.to_str().unwrap());
    assert_eq!(digests(&load_with(BRAWL, MINDS[2], "", &on_ort)), rules);
}

#[test]
fn no_mind_acts_on_what_it_cannot_have_seen_yet() {
    // Each enemy does as the still one does until the cue, and nobody reacts in under 100 ms.
    let cases = [
        "ai.steps = [{ wait = '2s' }, { attack = 'slash' }]",
        "ai.steps = [{ wait = '2s' }, { retreat = 7, run = true }]",
    ];
    let calm = "player.moves.heavy = { windup = '17ms', recovery = '17ms', stamina = 0, damage = 0 }\nenemy.poise = 1e6";
    for (mind, case) in MINDS.iter().flat_map(|mind| cases.map(|case| (mind, case))) {
        let bot = format!("skill = 1\n{mind}");
        let [still, stirring] = [STILL, case].map(|steps| load(&format!("{calm}\n{steps}"), &bot));
        for duel in 0..20 {
            let (still, stirring) = (Log::of(&still, duel), Log::of(&stirring, duel));
            let parts_at = still.commands.iter().zip(&stirring.commands).position(|(a, b)| a != b);
            assert!(parts_at.unwrap() as u32 >= CUE + 6, "{mind}, {case}: {parts_at:?}");
        }
    }
}

#[test]
fn the_health_bar_is_seen_late() {
    let rules =
        "{ when = 'enemy.health < 1', do = 'block' }, { when = 'time < 0.3', do = 'heavy' }";
    let changes = format!("{STILL}\nplayer.moves.heavy.recovery = '17ms'");
    let log = Log::of(&ruled(&changes, &format!("{NO_MISTAKES}\nreaction_mu = '500ms'"), rules), 0);
    let is_hurt = |state: &State| state.body(Side::Enemy).health_milli < 200_000;
    let hurt_at = log.states.iter().position(is_hurt).unwrap();
    let blocks_at = log.commands.iter().position(|it| *it == Command::Block).unwrap();
    assert!((30..=37).contains(&(blocks_at - hurt_at)), "{hurt_at}, {blocks_at}");
}

#[test]
fn skill_sets_reaction_and_timing() {
    let at = |skill: f64, when: &str| {
        let traits = format!("skill = {skill}\n{NO_MISTAKES}\npractice = 30");
        // The slash falls short, so that no stun cuts off a late press.
        first_commands(&ruled(
            "enemy.moves.slash.reach = 1",
            &traits,
            &format!("{{ when = '{when}', do = 'roll' }}"),
        ))
    };
    // The means of the reaction times at these skills are 491 and 270 ms.
    let (slow, quick) = (at(0.0, "enemy.attacking").0 - 2.0, at(1.0, "enemy.attacking").0 - 2.0);
    assert!((slow - 0.5).abs() < 0.05 && (quick - 0.28).abs() < 0.03, "{slow}, {quick}");
    for when in ["enemy.impact_in < 0.2", "enemy.since_cue > 0.8 and using(slash)"] {
        let (poor, good) = (at(0.0, when), at(1.0, when));
        assert!(
            (good.0 - 2.8).abs() < 0.03 && (poor.0 - 2.8).abs() < 0.08,
            "{when}: {poor:?}, {good:?}"
        );
        assert!(good.1 > 0.02 && poor.1 > 1.5 * good.1, "{when}: {poor:?}, {good:?}");
    }
}

#[test]
fn hands_slip_and_attention_lapses_as_often_as_the_traits_say() {
    let share = |traits: &str, is_counted: fn(Option<(usize, Command)>) -> bool| {
        let encounter = ruled("", traits, "{ when = 'enemy.attacking', do = 'block' }");
        let duels = (0..400).filter(|&duel| is_counted(Log::of(&encounter, duel).first_command()));
        duels.count() as f64 / 400.0
    };
    let slips = share("no_response = 0\nwrong_button = 0.25", |it| it.unwrap().1 != Command::Block);
    let lapses = share("no_response = 0.25", |it| it.is_none_or(|it| it.0 as u32 > CUE + 60));
    assert!((slips - 0.25).abs() < 0.07 && (lapses - 0.25).abs() < 0.07, "{slips}, {lapses}");
}

#[test]
fn a_misread_move_is_taken_for_another() {
    let blocks = |misread: f64| {
        let steps = "time_limit = '12s'\nai.steps = [{ attack = 'jab' }, { wait = '1s' }, { attack = 'slash' }, { wait = '1s' }, { attack = 'slash' }, { wait = '60s' }]";
        let rule = "{ when = 'using(jab) and time > 2', do = 'block' }";
        let encounter = ruled(steps, &format!("misread = {misread}\ntiming_drift = 0"), rule);
        (0..20).filter(|&duel| Log::of(&encounter, duel).first_command().is_some()).count()
    };
    assert!(blocks(0.0) == 0 && blocks(1.0) >= 15);
}

#[test]
fn each_order_does_what_its_name_says() {
    let changes = format!("{STILL}\nenemy.turn_speed = 0.01");
    let log = |rule: &str| Log::of(&ruled(&changes, NO_MISTAKES, &format!("{{ {rule} }}")), 0);
    assert!(log("do = 'approach'").distance_at(120) < 1.2);
    let (walk, run) = (log("do = 'retreat'"), log("do = 'retreat', run = true"));
    assert!(2.5 < walk.distance_at(30) && walk.distance_at(30) + 0.3 < run.distance_at(30));
    assert_ne!(run.place_at(300), run.place_at(350), "it keeps going along the wall");
    for (name, north) in [("circle_left", 1.0), ("circle_right", -1.0)] {
        let log = log(&format!("do = '{name}'"));
        assert!(log.place_at(30).1 * north > 0.5, "{name}");
        assert!((log.distance_at(350) - 2.0).abs() < 0.2, "{name}: {}", log.distance_at(350));
    }
    let flank = log("do = 'get_behind'");
    assert!(flank.place_at(350).0 > 2.0 && flank.commands[350] == Command::Stand);
    assert_eq!(log("do = 'block'").states[350].body(Side::Player).activity, Activity::Blocking);
    assert_eq!(log("do = 'wait' }, { do = 'heavy'").first_command(), None);
    for (direction, x, y) in [("'back'", -2.0, 0.0), ("'left'", -1.0, 1.0), ("-90", -1.0, -1.0)] {
        let place = log(&format!("do = 'roll', direction = {direction}")).place_at(41);
        assert!((place.0 - x).abs() < 0.35 && (place.1 - y).abs() < 0.35, "{direction}: {place:?}");
    }
}

#[test]
fn a_rule_that_cannot_be_done_gives_way_to_the_next() {
    let rules = "{ do = 'heavy' }, { do = 'block' }";
    let spent =
        Log::of(&ruled(&format!("{STILL}\nplayer.stamina_regen = 0"), NO_MISTAKES, rules), 0);
    assert_eq!((spent.starts(), spent.commands[350]), (2, Command::Block));
    let barred = Log::of(&ruled(STILL, &format!("{NO_MISTAKES}\nnever = 'attack'"), rules), 0);
    assert_eq!((barred.starts(), barred.commands[0]), (0, Command::Block));
}

#[test]
fn a_riposte_waits_until_the_player_has_seen_its_parry_work() {
    let changes = "player.moves.parry.recovery = '17ms'\n\
        player.moves.riposte = { role = 'riposte', windup = '200ms', damage = 50, reach = 2.4 }";
    let rules = "{ do = 'riposte' }, { when = '0.8 < enemy.since_cue < 1', do = 'parry' }";
    let traits =
        format!("{NO_MISTAKES}\ntiming_error = '0s'\ntiming_drift = 0\nreaction_mu = '200ms'");
    let log = Log::of(&ruled(changes, &traits, rules), 0);
    let presses = log.commands.iter().enumerate().filter(|(_, it)| **it != Command::Stand);
    let ticks = Vec::from_iter(presses.map(|(tick, _)| tick as u32));
    assert!(ticks.len() == 2 && ticks[1] >= CUE + 60 + 12, "{ticks:?}");
    assert_eq!(log.states[359].body(Side::Enemy).health_milli, 150_000);
}

#[test]
fn each_name_reads_what_it_says() {
    // The player does nothing until the condition holds. The slash lands at 3 s, and ends at about 3.7 s.
    let cases = [
        ("1.9 < distance < 2.1 and player.in_front and abs(player.angle) < 1", 0.0),
        ("6.2 < player.room_behind < 6.8 and 6.2 < enemy.room_behind < 6.8", 0.0),
        ("enemy.free and enemy.free_in == 0 and player.free and player.ready(heavy)", 0.0),
        ("player.stamina == 1 and player.since(heavy) > 1000 and enemy.since_hit > 1000", 0.0),
        ("time > 1.55", 1.55),
        ("enemy.threatening and using(slash) and not enemy.free", 2.2),
        ("enemy.recovering", 3.15),
        ("0 < enemy.free_in < 0.2", 3.5),
        ("enemy.free and time > 3", 3.95),
        ("player.health < 1 and 1.5 < player.since_hit < 1000", 4.5),
    ];
    let traits = format!(
        "{NO_MISTAKES}\npractice = 100\nreaction_mu = '200ms'\nreaction_sigma = '0s'\n\
         reaction_tau = '0s'\ntiming_error = '0s'\ntiming_drift = 0"
    );
    for (when, seconds) in cases {
        let rule = format!("{{ when = '{when}', do = 'circle_left' }}");
        let log = Log::of(
            &ruled(
                "enemy.moves.slash.poise_damage = 0\nenemy.moves.slash.pushback = 0\nplayer.poise = 1000",
                &traits,
                &rule,
            ),
            0,
        );
        let began = log.first_command().map(|it| it.0 as f64 / HZ);
        assert!(began.is_some_and(|it| (it - seconds).abs() < 0.11), "{when}: {began:?}");
    }
}

#[test]
fn a_hit_is_explained_by_what_the_player_was_told() {
    let cases = [
        ("", "{ do = 'wait' }", Reason::NoAnswer),
        (
            "",
            "{ when = 'enemy.attacking and enemy.since_cue > 0.6', do = 'heavy' }",
            Reason::Greedy,
        ),
        (
            "",
            "{ when = 'enemy.attacking and player.since(parry) > 5', do = 'parry' }",
            Reason::Early,
        ),
        (
            "player.moves.roll.stamina = 70\nplayer.stamina_regen = 0\nenemy.moves.slash.reach = 6",
            "{ do = 'roll' }",
            Reason::OutOfStamina,
        ),
        (
            "enemy.moves.slash.windup = '100ms'",
            "{ when = 'enemy.attacking', do = 'roll' }",
            Reason::Late,
        ),
    ];
    for (changes, rule, reason) in cases {
        let log = Log::of(&ruled(changes, &format!("skill = 1\n{NO_MISTAKES}"), rule), 0);
        assert_eq!(log.reasons, [reason], "{rule}");
    }
}

#[test]
fn a_script_remembers_and_sleeps() {
    let script = "function decide()
        memory.thoughts += 1
        if memory.thoughts == 13 then try('roll', { direction = 'back' }) end
        sleep(0.5)
    end";
    let bot = format!("{NO_MISTAKES}\n{}\nmemory = {{ thoughts = 10 }}", MINDS[1]);
    let encounter = load_with(STILL, &bot, script, &Options::default());
    for duel in 0..2 {
        let log = Log::of(&encounter, duel);
        assert_eq!((log.first_command().unwrap().0, log.starts()), (60, 1));
        assert!(log.distance_at(120) > 2.8);
    }
}

const SEVEN_NAMES: &str = "mind = 'model'\n\
    features = 'distance, time, player.health, player.stamina, enemy.health, enemy.free, player.free'\n\
    actions = 'approach, retreat, roll, block, heavy, parry, wait'";

#[test]
fn a_model_samples_among_the_actions_that_can_be_done() {
    // `block` has a logit of 1 and the other six have 0, so its chance is e / (e + 6), or 0.31.
    let blocks = |keys: &str| {
        let bot = format!("{NO_MISTAKES}\n{SEVEN_NAMES}\nmodel = 'one-hot-logits.onnx'\n{keys}");
        let encounter = load("time_limit = '100ms'", &bot);
        (0..600).filter(|&duel| Log::of(&encounter, duel).commands[0] == Command::Block).count()
    };
    assert!((150..=225).contains(&blocks("")), "{}", blocks(""));
    assert_eq!(blocks("temperature = 0.01"), 600);
    assert_eq!(blocks("own_actions.block.when = 'distance > 3'"), 0);
}

#[test]
fn a_failed_script_or_model_ends_the_bout_and_says_where() {
    let nan = format!("{SEVEN_NAMES}\nmodel = 'overflows-to-nan.onnx'");
    let cases = [
        (
            MINDS[1],
            "function decide()\n\twhile true do end\nend",
            "player.luau:2: the script took more than",
        ),
        (MINDS[1], "function decide()\n\treturn 'roll'\nend", "give an order with `try`"),
        (
            MINDS[1],
            "function decide()\n\tlocal x = enemy['stam' .. 'ina']\nend",
            "player.luau:2: `enemy.stamina` reads",
        ),
        (MINDS[1], "function decide()\n\tattack('slash')\nend", "unknown name `attack`"),
        (&nan, "", "overflows-to-nan.onnx: the model gave"),
    ];
    for (bot, script, words) in cases {
        let mut bout =
            load_with("", bot, script, &Options::default()).start(Key::new("own", 3)).unwrap();
        for _ in 0..2 {
            let message = bout.advance(&mut ()).unwrap_err().to_string();
            assert!(
                message.contains(words) && message.ends_with("(bot own, duel 3, tick 0)"),
                "{message}"
            );
        }
    }
}

#[test]
fn a_duel_is_the_same_on_any_thread_and_in_a_clone() {
    let sampled = "mind = 'model'\nmodel = 'player.onnx'\npractice = 2";
    let script = "function decide()
        memory.mood = (memory.mood + dice()) / 2
        try(if memory.mood > 0.5 then 'heavy' else 'approach')
    end";
    let moody = format!("{}\nmemory.mood = 0", MINDS[1]);
    // The enemy asks a model, so the bout pauses and can be cloned.
    let asking = "time_limit = '30s'\nai.steps = [{ policy = 'main' }]\n\
        acts.a.steps = [{ approach = 2 }, { attack = 'jab' }]\n\
        policy = { model = 'one-hot-logits.onnx', actions = 'a, b, c, d, e, f, g' }\n\
        actions = { b.act = 'a', c.act = 'a', d.act = 'a', e.act = 'a', f.act = 'a', g.act = 'a' }";
    for bot in [MINDS[0], &moody, sampled] {
        let encounter = load_with(asking, bot, script, &Options::default());
        let expected = digests(&encounter);
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(digests(&encounter), expected, "{bot}"));
            }
        });
        let mut scorers = encounter.scorers().unwrap();
        let mut bout = encounter.start(Key::new("own", 0)).unwrap();
        let (mut digest, mut pauses) = (Digest::new(&bout), 0);
        while let sparring_bout::Need::Policy(_) = bout.advance(&mut digest).unwrap() {
            bout = thread::spawn(move || bout.clone()).join().unwrap();
            scorers.answer(&mut bout).unwrap();
            pauses += 1;
        }
        assert!(pauses > 2 && digest.value(&bout) == expected[0], "{bot}");
    }
}

#[test]
fn a_novice_who_rolls_and_presses_heavy_beats_the_first_skirmisher() {
    let bot = r#"{ skill = 0.1, mind = "rules", rules = [
        { when = "enemy.attacking and distance < 3", do = "roll" },
        { when = "distance < 2.4", do = "heavy" },
        { do = "approach" },
    ] }"#;
    let options = Options::default().set("bots.own", bot).set("run.bots", "own");
    let path = Path::new(env!("CARGO_MANIFEST_DIR"));
    let path = path.join("../cli/tests/release-1/scenarios/skirmisher.toml");
    let wins = own_wins(&Encounter::load_with(path, &options).unwrap(), 400);
    assert!(wins >= 380, "{wins} of 400");
}

#[test]
fn a_novice_who_rolls_through_the_kick_does_not_cheese_the_shipped_skirmisher() {
    let bot = r#"{ skill = 0.1, mind = "rules", rules = [
        { when = "enemy.impact_in < 0.45 and enemy.since_cue > 0.65", do = "roll", direction = "forward" },
        { when = "distance < 2.9 and player.health < 0.5", do = "flask" },
        { when = "not enemy.threatening and distance < 2.4", do = "heavy" },
        { when = "player.in_front", do = "approach", run = true },
    ] }"#;
    let options = Options::default().set("bots.own", bot).set("run.bots", "own");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios/skirmisher.toml");
    let [shipped, with_less_poise] = [options.clone(), options.set("enemy.poise", "50")]
        .map(|options| own_wins(&Encounter::load_with(&path, &options).unwrap(), 2000));
    assert!(shipped < 1600 && with_less_poise > 1600, "{shipped} and {with_less_poise} of 2,000");
}

fn own_wins(encounter: &Encounter, duels: u64) -> usize {
    let wins = (0..duels).filter(|&duel| {
        let mut bout = encounter.start(Key::new("own", duel)).unwrap();
        play_out(&mut bout, &mut encounter.scorers().unwrap(), &mut ()) == Ending::Win
    });
    wins.count()
}

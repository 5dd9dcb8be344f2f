//! Each mistake gets one message, at its line, and no echo.

use crate::desk::{Desk, problems, sound};

#[track_caller]
fn assert_only(found: &[String], opening: &str, words: &str) {
    assert!(
        found.len() == 1 && found[0].starts_with(opening) && found[0].contains(words),
        "{found:#?} should be one message, at {opening}, with {words}"
    );
}

#[test]
fn a_mistake_in_a_file_gets_one_message() {
    let cases = [
        ("enemy.helth = 5", "unknown key `helth` in `enemy`; did you mean `health`?"),
        ("Enemy.health = 5", "unknown key `Enemy`; did you mean `enemy`?"),
        ("enemy.moves.x = { windupp = '1s', reach = 2 }", "did you mean `windup`?"),
        ("enemy.moves.x = { windup = '1s', raech = 2, damage = 1 }", "did you mean `reach`?"),
        ("enemy.moves.x = { windup = '1s', damage = 1 }", "`reach` is missing"),
        ("enemy.moves.x = { reach = 1 }", "`windup` is missing"),
        ("enemy.moves.x = { stamina = 1 }", "it must last from 1 to"),
        ("enemy.health = -5", "-5 is out of range; write a number from 0 to 1000000"),
        ("enemy.health = 0", "write a number above 0"),
        ("enemy.health = nan", "not a finite number"),
        ("enemy.health = '100'", "\"100\" does not fit here"),
        ("enemy.elite = 'yes'", "\"yes\" does not fit here; write true or false"),
        ("enemy = 5", "5 does not fit here; write a table"),
        ("enemy.moves.slash = [1]", "write a table"),
        ("player.elite = true", "only the enemy can be elite"),
        ("tick_hz = 60.5", "write a whole number from 10 to 240"),
        ("time_limit = '2h'", "write a number and its unit"),
        ("time_limit = '3601s'", "write at most 3600s"),
        ("time_limit = 00:05:00", "a date or a time of day"),
        ("enemy.moves.slash.windup = 500", "500 is not a time"),
        ("enemy.moves.slash.windup = '0,5s'", "write decimals with a point"),
        ("enemy.moves.slash.windup = '500s'", "500s is too long; write at most 240s"),
        ("enemy.moves.slash.cue = '600ms'", "its cue must come no later"),
        (
            "enemy.moves.slash.armour = ['0s', '2s']",
            "2s is after the move's end; write at most 1000ms",
        ),
        ("enemy.moves.slash.armour = ['1s', '0s']", "it ends before it starts"),
        ("enemy.moves.slash.threat = 'guardbreak'", "did you mean `guard_break`?"),
        ("enemy.moves.slash.inflicts = 'poison'", "there is no status `poison`; none is defined"),
        ("enemy.moves.slash.cancels = [{ into = 'slahs' }]", "did you mean `slash`?"),
        ("enemy.moves.slash.motion = [{ distance = 400 }]", "keep it to 300"),
        (
            "enemy.moves.slash.motion = [{ during = 'windup', distance = 150.125 }]",
            "300.25 metres a second; keep it to 300",
        ),
        ("enemy.moves.slash.windup = '240.009s'", "240.009s is too long; write at most 240s"),
        ("enemy.moves.'=1+1'.recovery = '1s'", "cannot be a name"),
        ("arena.radius = 1", "the arena's radius must be"),
        ("arena.radius = 3", "write distances from 0.8 to 5.2"),
        (
            "acts.swing.steps = [{ attack = 'slahs' }]",
            "`acts.swing.steps[0].attack`: there is no enemy move `slahs`; did you mean `slash`?",
        ),
        ("acts.swing.steps = [{ atack = 'slash' }]", "did you mean `attack`?"),
        ("acts.swing.steps = ['slash']", "write a table"),
        ("acts.swing.steps = { attack = 'slash' }", "write a list"),
        ("acts.swing.steps = [{}]", "this step has no goal"),
        ("acts.swing.steps = [{ attack = 'slash', wait = '1s' }]", "has both `attack` and `wait`"),
        ("acts.swing.steps = [{ wait = '1s', run = true }]", "does not go with `wait`"),
        ("acts.swing.steps = [{ wait = ['2s', '1s'] }]", "the range is backwards"),
        ("acts.swing.steps = [{ strafe = 'left' }]", "`for` is missing"),
        (
            "acts.swing.steps = [{ if = 'distance', then = [] }]",
            "`distance` is a number, but a condition is needed",
        ),
        ("acts.swing.steps = [{ if = 'distnce < 2', then = [] }]", "did you mean `distance`?"),
        ("acts.swing.steps = [{ set = { count = 1 } }]", "`count`"),
        (
            "acts.swing.steps = [{ choose = { swing = -1, b = 1 } }]\nacts.b.steps = []",
            "cannot be negative",
        ),
        ("acts.swing.waive = ['cooldown']", "there is no fairness rule `cooldown`"),
        ("acts.swing.steps = [{ act = 'swing' }]", "call each other forever: swing → swing"),
        (
            "acts.b.steps = [{ wait = '1s' }, { act = 'swing' }]\nacts.swing.steps = [{ if = 'chance(0.5)', then = [{ act = 'b' }], else = [{ act = 'b' }] }]",
            "forever: b → swing → b",
        ),
        ("tables.t.rules = [{ scale = { swing = 2 } }]", "no act has a weight"),
        ("interrupts.i.on = 'player_heal'", "did you mean `player_heals`?"),
        ("interrupts.i.clear = true", "nothing sets it off"),
        ("interrupts.i = { on = 'damaged', chance = 50 }", "from 0 to 1"),
        ("knobs.difficulty = 5", "write a number from 0 to 1"),
        ("knobs.dificulty = 1", "did you mean `difficulty`?"),
        ("curves.assist.player_health = [2]", "write two or more"),
        ("curves.asist.player_health = [1, 2]", "did you mean `assist`?"),
        ("bots.novice.never = ['parries']", "did you mean `parry`?"),
        ("bots.novice.build = 'fast'", "there is no build `fast`"),
        ("run.bots = ['novice', 'novice']", "there twice"),
        ("measure.excused = ['commited']", "did you mean `committed`?"),
        ("policy.model = 'lost.onnx'", "lost.onnx: cannot read the model"),
        ("policy = { model = 'classic.onnx', actions = ['swing'] }", "classic.onnx"),
        ("features.luck.value = 'dice()'", "must not roll dice"),
        ("features.dist.value = 'distance'", "a built-in feature"),
        ("actions.swing.when = 'chance(0.5)'", "must not roll dice"),
        ("scripts.goal = 'lost.luau'", "it names lost.luau, but it cannot be read"),
    ];
    let desk = Desk::new();
    let wrong = cases.into_iter().filter_map(|(text, words)| {
        let found = desk.extend(text, &[]).err().unwrap_or_default();
        let is_right =
            found.len() == 1 && found[0].starts_with("a.toml:3: ") && found[0].contains(words);
        (!is_right).then_some((text, found))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_mistake_in_an_override_names_the_option() {
    let cases = [
        ("enemy.helth=5", "did you mean `health`?"),
        ("enemy.moves.slash.windup=5", "5 is not a time"),
        ("enemy.health=inf", "does not fit here"),
        ("enemy.moves.slahs.damage=5", "there is no `enemy.moves.slahs`; did you mean `slash`?"),
        ("statuses.burnign.damage=1", "did you mean `burning`?"),
        ("builds.fsat.health=1", "did you mean `fast`?"),
        ("knobs.dificulty=1", "did you mean `difficulty`?"),
        ("bots.casul.skill=1", "did you mean `casual`?"),
        ("acts.swing.steps[4].wait=1s", "the list has no item 4"),
        ("enemy.moves.slash.damage.low=1", "not a table"),
        ("enemy..health=1", "this is not a key"),
        ("extends=base.toml", "only in a file"),
    ];
    for (set, words) in cases {
        assert_only(
            &problems("statuses.burning = {}\nbuilds.fast = {}", &[set]),
            &format!("--set {}: ", set.split_once('=').unwrap().0),
            words,
        );
    }
}

#[test]
fn a_mistake_that_builds_inherit_is_reported_once_where_it_was_written() {
    let builds = "builds = { one = {}, two.moves.jab.damage = 1 }";
    assert_only(
        &problems(&format!("{builds}\nplayer.moves.jab.inflicts = 'x'"), &[]),
        "a.toml:4: `player.moves.jab.inflicts`",
        "no status",
    );
    assert_only(
        &problems(&format!("{builds}\nplayer.moves.jab.cue = '350ms'"), &[]),
        "a.toml:4: `player.moves.jab",
        "its cue",
    );
    assert_only(
        &problems("builds.one.moves.jab.inflicts = 'x'", &[]),
        "a.toml:3: `builds.one.moves.jab.inflicts`",
        "no status",
    );
}

#[test]
fn recursion_that_a_condition_can_end_is_allowed() {
    for steps in [
        "{ if = 'chance(0.5)', then = [{ act = 'swing' }] }",
        "{ attack = 'slash', within = 3 }, { act = 'swing' }",
    ] {
        assert_eq!(problems(&format!("acts.swing.steps = [{steps}]"), &[]), [""; 0]);
    }
}

#[test]
fn a_scripts_mistake_is_at_its_own_line() {
    let desk = Desk::new();
    desk.write("goal.luau", "function activate()\n\tif then\nend");
    assert_only(
        &desk.extend("scripts.goal = 'goal.luau'", &[]).err().unwrap(),
        "goal.luau:2: ",
        "",
    );
}

#[test]
fn what_is_probably_not_meant_gets_a_warning() {
    assert_eq!(sound("", &[]).warnings, [""; 0]);
    let cases = [
        ("acts.spare.steps = []", "`acts.spare`: nothing uses this act"),
        ("tables.spare.weights.swing = 1", "nothing uses this table"),
        ("player.moves.taunt.recovery = '1s'", "`player.moves.taunt`: no bot can use this move"),
        ("player.moves.jab.stamina = 500", "no bot can use this move"),
        ("knobs.colour_blind = true", "nothing reads this knob"),
        ("knobs.assist = 1", "this knob changes nothing"),
        ("enemy.moves.spare.recovery = '1s'", "nothing uses this move"),
        ("enemy.moves.slash.stamina = 500", "the enemy never has this much"),
        ("enemy.moves.slash.windup = '0.4ms'", "under half a tick"),
        (
            "acts.swing.steps = [{ if = 'enemy.health < 50', then = [{ attack = 'slash' }] }]",
            "a share",
        ),
        ("tables.none.weights.swing = 0\nai.steps = [{ table = 'none' }]", "picks nothing"),
    ];
    for (text, words) in cases {
        assert_only(&sound(text, &[]).warnings, "a.toml:3: ", words);
    }
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let text: String = (0..5000).map(|number| format!("key{number} = 1\n")).collect();
    assert_eq!(problems(&text, &[]).len(), sparring_scenario::limits::PROBLEMS);
}

//! Bots that follow rules, a script or a model: their mistakes, and what a run records of them.

use std::fs;

use crate::desk::{Desk, problems, repository, sound};

#[track_caller]
fn assert_one(found: &[String], opening: &str, words: &str) {
    let is_it = |line: &String| line.starts_with(opening) && line.contains(words);
    assert!(matches!(found, [line] if is_it(line)), "{found:#?} should be {opening} … {words}");
}

/// The rule stands on line 7.
fn with_rule(rule: &str) -> String {
    format!(
        "[bots.own]\nmind = 'rules'\nrules = [\n{{ do = 'jab' }},\n{{ {rule} }},\n]\n[ai]\nmemory.combos = 0\ntimers.rest = '0s'\nsteps = [{{ if = 'memory.combos + timers.rest == 0', then = [{{ act = 'swing' }}] }}]"
    )
}

fn desk_with_models() -> Desk {
    let desk = Desk::new();
    let model = fs::read(repository().join("sim/policy/tests/fixtures/player.onnx"));
    desk.write("player.onnx", model.unwrap());
    desk
}

#[test]
fn a_wrong_rule_is_an_error_at_its_line() {
    let cases = [
        ("do = 'jabb'", "the player has no move `jabb`; did you mean `jab`?"),
        ("do = 'slash'", "the player has no move `slash`"),
        ("when = 'distance < 2'", "`do` is missing"),
        ("do = 'jab', direction = 'left'", "only a dodge has a `direction`"),
        ("do = 'roll', direction = 'lfet'", "did you mean `left`?"),
        ("do = 'roll', run = true", "only footwork can `run`"),
        ("do = 'jab', when = 'distance'", "a condition is needed"),
        ("do = 'jab', when = 'using(jab)'", "there is no enemy move `jab`"),
        ("do = 'jab', when = 'player.ready(slash)'", "there is no player move `slash`"),
        ("do = 'jab', when = 'enemy.staggered'", "write `enemy.stunned`"),
        ("do = 'jab', when = 'enemy.atacking'", "did you mean `enemy.attacking`?"),
    ];
    for (rule, words) in cases {
        assert_one(&problems(&with_rule(rule), &[]), "a.toml:7:", words);
    }
}

#[test]
fn a_rule_cannot_read_what_a_player_cannot_see() {
    let hidden = [
        "memory.combos > 0",
        "timers.rest == 0",
        "ready(slash)",
        "since(slash) > 2",
        "enemy.stamina < 0.5",
        "enemy.poise < 0.5",
        "enemy.poised",
        "enemy.has(rage)",
        "phase(second)",
        "phase_index > 0",
        "phase_time > 1",
        "inside(back)",
        "hits_in_a_row > 1",
    ];
    for when in hidden {
        let found = problems(&with_rule(&format!("do = 'jab', when = '{when}'")), &[]);
        assert_one(&found, "a.toml:7:", "which a player cannot see; ");
    }
    let enemys = "ai.steps = [{ if = 'enemy.impact_in < 1', then = [{ act = 'swing' }] }]";
    assert_one(&problems(enemys, &[]), "a.toml:3:", "unknown name `enemy.impact_in`");
}

#[test]
fn a_mind_needs_its_own_keys_and_says_when_others_do_nothing() {
    let cases = [
        ("mind = 'rules'", "`rules` is missing"),
        ("mind = 'rules', rules = []", "there are no rules"),
        ("mind = 'script'", "`script` is missing"),
        ("mind = 'script', script = 'none.luau'", "it cannot be read"),
        ("mind = 'model'", "`model` is missing"),
        ("rules = [{ do = 'jab' }]", "only `mind = \"rules\"` reads this"),
    ];
    for (keys, words) in cases {
        assert_one(&problems(&format!("bots.own = {{ {keys} }}"), &[]), "a.toml:3:", words);
    }
    let cases = [
        ("bots.own.mind=learner", "only `mind = \"rules\"` reads this"),
        ("bots.own.greed=1", "does as it is told"),
        ("bots.own.never=attack", "can never do `jab`"),
    ];
    for (set, words) in cases {
        assert_one(&sound(&with_rule("do = 'wait'"), &[set]).warnings, "", words);
    }
}

#[test]
fn a_move_that_is_named_like_a_verb_needs_its_mark() {
    let lunge = ["player.moves.approach={ windup = '300ms', damage = 5, reach = 3 }"];
    let warnings = |rule| sound(&with_rule(rule), &lunge).warnings;
    assert_one(&warnings("do = 'approach'"), "a.toml:7:", "write `move:approach`");
    assert!(warnings("do = 'move:approach'").is_empty());
}

#[test]
fn a_wrong_script_is_an_error_at_its_line() {
    let cases = [
        ("try('jabb')", "did you mean `jab`?"),
        ("if enemy.stamina < 1 then end", "which a player cannot see"),
        ("if timers.rest > 0 then end", "which a player cannot see"),
        ("memory.combos = 1", "A script's own numbers go in its bot's `memory`"),
        ("if ready('slash') then end", "which a player cannot see"),
        ("if player.ready('slash') then end", "there is no player move `slash`"),
        ("end function update()", "`update` is not a hook"),
    ];
    let desk = Desk::new();
    for (line, words) in cases {
        desk.write("own.luau", format!("function decide()\n{line}\nend"));
        let found = desk.extend("bots.own = { mind = 'script', script = 'own.luau' }", &[]);
        assert_one(&found.err().unwrap_or_default(), "own.luau:2:", words);
    }
}

#[test]
fn a_model_must_fit_the_player() {
    let names = "features = 'distance, time', actions = 'jab, wait'";
    let cases = [
        ("model = 'player.onnx'".to_owned(), "the player has no move `heavy`"),
        ("model = 'classic.onnx', features = 'distance'".into(), "does not name its actions"),
        (format!("model = 'classic.onnx', {names}"), "classic.onnx"),
        (
            "model = 'classic.onnx', actions = 'jab, roll, wait, block, approach, retreat, get_behind', \
             features = 'distance, time, enemy.stamina, enemy.free, player.free, enemy.health, player.health'"
                .into(),
            "which a player cannot see",
        ),
    ];
    let desk = desk_with_models();
    for (keys, words) in cases {
        let found = desk.extend(&format!("bots.own = {{ mind = 'model', {keys} }}"), &[]);
        assert_one(&found.err().unwrap_or_default(), "a.toml:3:", words);
    }
}

#[test]
fn a_script_and_a_model_are_recorded_by_their_hashes() {
    let desk = desk_with_models();
    let text = "bots.a = { mind = 'script', script = 'own.luau' }\n\
        bots.b = { mind = 'model', model = 'player.onnx', own_actions.heavy.do = 'jab' }";
    let with = |order: &str| {
        desk.write("own.luau", format!("function decide() try('{order}') end"));
        desk.extend(text, &["run.bots=a,b"]).unwrap_or_else(|problems| panic!("{problems:#?}"))
    };
    let (first, second) = (with("jab"), with("roll"));
    let bots = &first.resolved["bots"];
    assert_eq!(bots["a"]["script"].as_str().unwrap().len(), 64);
    assert_ne!(bots["a"]["script"], second.resolved["bots"]["a"]["script"]);
    assert_eq!(bots["b"]["model"], first.player_slots().next().unwrap().file.hash());
    assert!(["own.luau", "player.onnx"].iter().all(|name| first.files.contains(&desk.path(name))));
}

//! A scenario that plays, though not as its writer meant, gets a word that says why.

use crate::release_1::fixtures;
use crate::sandbox::{Sandbox, in_repository};

/// A sandbox whose `mine.toml` adds these lines to one of release 1's scenarios.
fn extending(name: &str, lines: &str) -> Sandbox {
    let sandbox = fixtures();
    sandbox.write("mine.toml", format!("format = 1\nextends = 'scenarios/{name}.toml'\n{lines}"));
    sandbox
}

fn warnings(name: &str, lines: &str) -> String {
    extending(name, lines).ok(&["check", "mine.toml"]).stderr
}

#[test]
fn a_near_miss_of_an_inherited_name_is_named_with_the_one_that_was_meant() {
    let light = "{ windup = '300ms', recovery = '400ms', reach = 1.8, damage = 30 }";
    for (name, slip, value, meant) in [
        ("normal", "actions.rangde", "{ act = 'idle' }", "ranged"),
        ("normal", "bots.casaul", "{ skill = 0.95 }", "casual"),
        ("normal", "player.moves.ligth", light, "light"),
        ("normal", "player.moves.Light", light, "light"),
        ("boss", "builds.fsat", "{ health = 40 }", "fast"),
        ("boss", "enemy.moves.cut.markers.folow", "'1s'", "follow"),
        ("boss", "ai.memory.chian", "2", "chain"),
        ("boss", "phases.kindeld", "{ score = 'enemy.health < 0.8' }", "kindled"),
        ("boss", "ai.regions.flnak", "{ far = 6 }", "flank"),
        ("boss", "statuses.burnign", "{ damage = 9 }", "burning"),
    ] {
        let said = warnings(name, &format!("{slip} = {value}"));
        let is_named = said.contains(&format!("mine.toml:3: `{slip}`"));
        assert!(is_named && said.contains(&format!("did you mean `{meant}`?")), "{slip}: {said}");
    }
}

#[test]
fn a_name_that_nothing_uses_is_named() {
    for (key, value) in [
        ("ai.memory.grudge", "0"),
        ("ai.timers.sulk", "'1s'"),
        ("ai.regions.porch", "{ far = 6 }"),
        ("statuses.soaked", "{ speed = 0.5 }"),
        ("builds.juggler", "{ health = 40 }"),
        ("enemy.moves.slash.markers.glint", "'100ms'"),
        ("features.mood", "{ value = 'distance' }"),
        ("actions.taunt", "{ act = 'idle' }"),
    ] {
        let said = warnings("normal", &format!("{key} = {value}"));
        assert!(said.contains(&format!("`{key}`")) && said.contains("remove it"), "{key}: {said}");
    }
}

#[test]
fn a_new_name_that_is_meant_gets_no_warning() {
    let light = "{ windup = '300ms', recovery = '400ms', reach = 1.8, damage = 30 }";
    for lines in [
        "bots.veteran.skill = 0.8".into(),
        format!("player.moves.light2 = {light}"),
        "statuses.soaked.speed = 0.5\nenemy.moves.slash.inflicts = 'soaked'".into(),
    ] {
        assert_eq!(warnings("normal", &lines), "", "{lines}");
    }
}

#[test]
fn steps_are_warned_of_exactly_when_they_lie_too_deep_to_run() {
    let mut outcomes = Vec::new();
    for depth in 26..36 {
        let calls =
            (0..depth).map(|it| format!("acts.a{it}.steps = [{{ act = 'a{}' }}]\n", it + 1));
        let lines = String::from_iter(calls)
            + &format!("acts.a{depth}.steps = [{{ attack = 'slash' }}]\n")
            + "ai.steps = [{ act = 'a0' }]\ntime_limit = '5s'";
        let sandbox = extending("normal", &lines);
        let is_warned = sandbox.ok(&["check", "mine.toml"]).stderr.contains("nested too deep");
        sandbox.play_file("mine.toml", 1, "out", &["--bots", "novice"]);
        let swings = sandbox.total("out/moves.csv", "uses", &[("move", "slash")]);
        assert_eq!(is_warned, swings == 0.0, "at a depth of {depth}");
        outcomes.push(is_warned);
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn a_feature_that_is_always_clamped_is_named() {
    let run = ["run", "mine.toml", "--duels", "16", "--bots", "casual"];
    let narrow = extending("normal", "policy.combat_range = 0.8").ok(&run);
    narrow.says(&["`dist` was clamped in every decision", "combat_range"]);
    assert!(!extending("normal", "").ok(&run).stderr.contains("clamped"));
}

#[test]
fn a_run_with_no_wins_says_that_every_duel_timed_out() {
    let run = ["run", "mine.toml", "--duels", "32", "--bots", "casual,expert"];
    extending("normal", "time_limit = '12s'").ok(&run).prints(&["Every duel timed out"]);
}

#[test]
fn a_status_effect_has_a_row_for_its_damage_and_kills() {
    let sandbox = Sandbox::new();
    sandbox.play_file(&in_repository("sim/cli/tests/fights/status-damage.toml"), 4, "out", &[]);
    let sums = |name| {
        let filters = [("fighter", "enemy"), ("move", name)];
        ["damage", "kills"].map(|column| sandbox.total("out/moves.csv", column, &filters))
    };
    assert_eq!([sums("sting"), sums("venom")], [[40.0, 0.0], [160.0, 4.0]]);
}

#[test]
fn the_enemy_s_rows_sum_to_the_damage_and_deaths_of_the_duels() {
    let sandbox = extending("boss", "");
    sandbox.play_file("mine.toml", 32, "out", &["--bots", "skilled"]);
    let of_enemy = |column| sandbox.total("out/moves.csv", column, &[("fighter", "enemy")]);
    assert!(sandbox.total("out/moves.csv", "damage", &[("kind", "status")]) > 0.0);
    let taken = sandbox.total("out/duels.csv", "damage_taken_milli", &[]) / 1e3;
    assert!((of_enemy("damage") - taken).abs() < 1e-6, "{} of {taken}", of_enemy("damage"));
    let duels = sandbox.rows("out/duels.csv");
    let deaths = duels.iter().filter(|row| ["loss", "draw"].contains(&&*row["outcome"])).count();
    assert_eq!(of_enemy("kills"), deaths as f64);
}

use std::fs;

use super::{extending, rises};
use crate::sandbox::{Sandbox, in_repository, model, scenario};

#[test]
fn the_bosses_and_the_skirmisher_are_fair_fights_that_reward_skill() {
    for name in ["boss", "champion", "skirmisher"] {
        let sandbox = Sandbox::new();
        sandbox.play(name, 400, "out", &[]);
        let metric = |metric| sandbox.metric("out", metric);
        assert!(rises(&metric("player_win_rate")), "{name} {:?}", metric("player_win_rate"));
        let ranges = [
            ("duel_seconds", 30.0..120.0),
            ("timeout_rate", 0.0..0.01),
            ("unavoidable_hit_rate", 0.0..0.03),
            ("enemy_attacks_per_minute", 10.0..60.0),
        ];
        for (what, range) in ranges {
            assert!(
                metric(what).iter().all(|value| range.contains(value)),
                "{name} {what} {:?}",
                metric(what)
            );
        }
        for row in sandbox.rows("out/moves.csv").iter().filter(|row| row["fighter"] == "enemy") {
            assert_ne!(row["uses"], "0", "{name} {row:?}");
        }
    }
}

#[test]
fn the_champion_and_the_deflect_duel_pass_the_budgets_and_use_all_their_moves() {
    for name in ["champion", "deflect"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&["gate", &scenario(name), "--duels=1024", "--out=out"]);
        for row in sandbox.rows("out/moves.csv").iter().filter(|row| row["bot"] == "skilled") {
            assert!(row["uses"].parse::<u32>().unwrap() >= 10, "{name} {row:?}");
        }
    }
}

#[test]
fn the_champion_takes_a_skilled_player_several_tries() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["attempts", &scenario("champion"), "--bots=skilled", "--people=128", "--out=out"]);
    let cleared = |attempt: usize| -> f64 {
        sandbox.rows("out/attempts.csv")[attempt - 1]["cleared_share"].parse().unwrap()
    };
    assert!(cleared(3) < 0.5 && cleared(10) > 0.8, "{} and {}", cleared(3), cleared(10));
}

#[test]
fn the_deflect_duel_is_won_by_posture() {
    let sandbox = Sandbox::new();
    sandbox.play("deflect", 256, "out", &["--bots", "skilled"]);
    let kills = |filter| sandbox.total("out/moves.csv", "kills", &[filter]);
    assert!(kills(("move", "deathblow")) > 0.95 * kills(("fighter", "player")));
    // If a deflect put nothing on the enemy's posture, the same player would seldom win.
    sandbox.play("deflect", 256, "off", &["--bots", "skilled", "--set", "enemy.stance.parried=0"]);
    let [with, without] = ["out", "off"].map(|out| sandbox.metric(out, "player_win_rate")[0]);
    assert!(with > without + 0.2, "{with} and {without}");
}

/// Swaps one part's steps for a move that nothing else makes, and looks for that move.
#[test]
fn every_act_and_interrupt_of_the_boss_and_the_skirmisher_runs() {
    for (name, least_acts) in [("boss", 12), ("skirmisher", 5)] {
        let sandbox = Sandbox::new();
        sandbox.write("probed.toml", extending(name) + "enemy.moves.probe.recovery = '500ms'");
        sandbox.play(name, 1, "out", &[]);
        let resolved = &sandbox.json("out/run.json")["scenario"];
        assert!(resolved["acts"].as_object().unwrap().len() >= least_acts);
        for table in ["acts", "interrupts"] {
            for part in resolved[table].as_object().unwrap().keys() {
                let swap = format!("{table}.{part}.steps=[{{ attack = 'probe' }}]");
                sandbox.play_file(
                    "probed.toml",
                    60,
                    "out",
                    // Chains and guard breaks need a player who stands and blocks.
                    &["--bots", "skilled,blocker", "--set", &swap],
                );
                assert!(
                    sandbox.total("out/moves.csv", "uses", &[("move", "probe")]) > 0.0,
                    "{name}: {part}"
                );
            }
        }
    }
}

#[test]
fn better_players_see_more_of_the_second_phase_and_the_model_plays_only_there() {
    let sandbox = Sandbox::new();
    sandbox.play("boss", 200, "out", &["--bots", "novice,expert"]);
    let reached = sandbox.metric("out", "phase_kindled_rate");
    assert!(rises(&reached) && reached[1] > 0.95, "{reached:?}");
    assert!(sandbox.total("out/actions.csv", "chosen", &[("action", "light_attack")]) > 0.0);
    sandbox.play("boss", 20, "out", &["--set", "phases.vigil.score=2"]);
    assert_eq!(sandbox.total("out/actions.csv", "chosen", &[("action", "light_attack")]), 0.0);
}

#[test]
fn the_delayed_swing_catches_panic_rolls_and_the_plain_cut_does_not() {
    let sandbox = Sandbox::new();
    let hit_shares = |panic: &str| {
        // It takes no risks, so that a hit comes of its defence and not of its own swing.
        let bot = format!("bots.skilled = {{ panic = {panic}, greed = 0, initiative = 0 }}");
        sandbox.write("wary.toml", extending("boss") + &bot);
        sandbox.play_file("wary.toml", 100, "out", &["--bots", "skilled"]);
        let total = |column, name| sandbox.total("out/moves.csv", column, &[("move", name)]);
        ["toll", "cut"].map(|name| total("hits", name) / total("uses", name))
    };
    let ([calm_toll, _], [toll, cut]) = (hit_shares("0"), hit_shares("1"));
    assert!(toll > 2.0 * calm_toll && toll > 2.0 * cut, "{calm_toll} {toll} {cut}");
}

#[test]
fn an_instant_answer_to_healing_counts_as_reading_inputs() {
    let sandbox = Sandbox::new();
    let rate = |delay: &str| {
        let text = format!(
            "interrupts.punish_heal = {{ delay = '{delay}', chance = 1, when = true }}\nphases.vigil.steps = [{{ wait = '1s' }}, {{ act = 'opener' }}]\nphases.vigil.score = 2"
        );
        sandbox.write("eager.toml", extending("boss") + &text);
        sandbox.play_file(
            "eager.toml",
            100,
            "out",
            &["--bots", "novice", "--set", "guard.fairness=false"],
        );
        sandbox.metric("out", "input_read_rate")[0]
    };
    assert_eq!(rate("300ms"), 0.0);
    assert!(rate("0ms") > 0.0);
}

#[test]
fn win_rates_fall_from_story_to_brutal() {
    let sandbox = Sandbox::new();
    let wins = ["story", "normal", "hard", "brutal"].map(|name| {
        sandbox.play(name, 400, name, &[]);
        sandbox.metric(name, "player_win_rate")
    });
    for pair in wins.windows(2) {
        for (easier, harder) in pair[0].iter().zip(&pair[1]) {
            assert!(
                harder < easier || (harder == easier && [0.0, 1.0].contains(harder)),
                "{wins:?}"
            );
        }
    }
}

#[test]
fn assist_lowers_the_damage_taken_and_raises_a_novices_wins() {
    let sandbox = Sandbox::new();
    let [most, half, none] = ["1", "0.5", "0"].map(|assist| {
        let set = format!("knobs.assist={assist}");
        sandbox.play("normal", 600, "out", &["--bots", "novice,casual", "--set", &set]);
        // A novice nearly always loses all of its health, so its damage says little.
        (
            sandbox.metric("out", "player_win_rate")[0],
            sandbox.metric("out", "player_damage_taken")[1],
        )
    });
    let (wins, damage) = ([none.0, half.0, most.0], [most.1, half.1, none.1]);
    assert!(rises(&wins) && rises(&damage), "{wins:?} {damage:?}");
}

#[test]
fn every_shipped_scenario_is_sound_and_takes_any_classic_model_if_it_has_a_policy() {
    let (sandbox, other) = (Sandbox::new(), model("sb3-value-and-logits"));
    let paths =
        fs::read_dir(in_repository("scenarios")).unwrap().map(|entry| entry.unwrap().path());
    let mut with_policy = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let warnings = sandbox.ok(&["check", &scenario(name)]).stderr;
        assert!(warnings.lines().all(|line| line.contains("classic seven")), "{warnings}");
        sandbox.play(name, 8, "own", &[]);
        let resolved = &sandbox.json("own/run.json")["scenario"];
        if let Some(kinds) = resolved["enemies"].as_object() {
            let kind = kinds.iter().find(|it| it.1.get("policy").is_some()).unwrap().0;
            sandbox.play(name, 8, "other", &["--model", &format!("{kind}={other}")]);
            assert_ne!(sandbox.read("own/duels.csv"), sandbox.read("other/duels.csv"), "{name}");
        } else if resolved.get("policy").is_some() {
            sandbox.play(name, 8, "other", &["--model", &other]).says(&["classic seven"]);
            assert_ne!(sandbox.read("own/duels.csv"), sandbox.read("other/duels.csv"), "{name}");
            with_policy.push(name.to_owned());
        } else {
            sandbox
                .run(&["check", &scenario(name), "--model", &other])
                .exits(2)
                .says(&["--model", "no policy"]);
        }
    }
    assert!(
        ["boss", "normal", "story", "hard", "brutal"]
            .iter()
            .all(|name| with_policy.contains(&name.to_string()))
    );
}

#[test]
fn init_copies_the_schema_that_the_scenarios_point_to() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["init", "."]);
    assert!(sandbox.read("scenarios/boss.toml").starts_with("#:schema ./scenario.schema.json"));
    assert_eq!(sandbox.json("scenarios/scenario.schema.json")["title"], "sparring scenario");
}

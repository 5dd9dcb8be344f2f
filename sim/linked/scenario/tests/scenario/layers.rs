//! `extends`, builds and `--set`, and files as people save them.

use sparring_combat::Side;
use sparring_scenario::Overrides;

use crate::desk::{Desk, move_of, setting, sound};

#[test]
fn tables_merge_and_the_later_layer_wins() {
    let desk = Desk::new();
    desk.write(
        "parts/one.toml",
        "format = 1\nextends = '../base.toml'\nenemy = { health = 1, poise = 1, stamina = 1 }",
    );
    desk.write("parts/two.toml", "format = 1\nenemy = { health = 2, poise = 2 }");
    desk.write(
        "a.toml",
        "format = 1\nextends = ['parts/one.toml', 'parts\\two.toml']\nenemy.health = 3",
    );
    let scenario = desk.load("a.toml", &setting(&["enemy.moves.slash.windup=250ms"])).unwrap();
    let enemy = scenario.builds[0].rules.fighter(Side::Enemy);
    assert_eq!((enemy.stamina_milli, enemy.poise_milli, enemy.health_milli), (1000, 2000, 3000));
    assert_eq!((enemy.moves[0].windup_ticks, enemy.moves[0].recovery_ticks), (15, 24));
    assert_eq!(scenario.files.len(), 4);
}

#[test]
fn set_takes_numbers_flags_text_lists_and_list_items() {
    let sets = [
        "run.seed=18446744073709551615",
        "enemy.elite=true",
        "run.bots=expert, novice",
        "bots.novice.skill=0.25",
        "arena.start_distance=[3, 4.5]",
        "acts.swing.steps[0].within=3",
    ];
    let scenario = sound("", &sets);
    assert_eq!((scenario.seed, scenario.is_elite), (u64::MAX, true));
    assert_eq!((&*scenario.bots[1].name, scenario.bots[1].skill), ("novice", 0.25));
    assert_eq!(scenario.start_distance_um, [3_000_000, 4_500_000]);
    assert_eq!(scenario.resolved["acts"]["swing"]["steps"][0]["within"], 3.0);
}

#[test]
fn the_options_have_the_last_word_and_are_recorded() {
    let desk = Desk::new();
    let overrides = Overrides {
        duels: Some(5),
        seed: Some(6),
        bots: Some(vec!["casual".into()]),
        ..setting(&["run.duels=9"])
    };
    let scenario = desk.load("base.toml", &overrides).unwrap();
    assert_eq!((scenario.duels, scenario.seed, scenario.bots.len()), (5, 6, 1));
    assert_eq!(
        scenario.resolved["run"],
        serde_json::json!({ "duels": 5, "seed": 6, "bots": ["casual"] })
    );
    let none = desk.load("base.toml", &Overrides { duels: Some(0), ..Overrides::default() });
    assert_eq!(
        none.err().unwrap(),
        ["--duels: 0 is out of range; write a whole number from 1 to 1000000000"]
    );
}

#[test]
fn a_build_is_the_player_with_its_own_changes() {
    let text = "builds.bare = { health = 50, without = ['roll'], moves.jab.damage = 20 }\nbots.expert.build = 'bare'";
    let scenario = sound(text, &["player.moves.jab.windup=1s"]);
    let bare = scenario.builds[scenario.bots[3].build].rules.fighter(Side::Player);
    assert_eq!((bare.health_milli, bare.moves.len()), (50_000, 1));
    assert_eq!((bare.moves[0].windup_ticks, bare.moves[0].strikes[0].damage_milli), (60, 20_000));
    assert_eq!(move_of(&scenario, Side::Player, "jab").strikes[0].damage_milli, 10_000);
}

#[test]
fn a_path_counts_from_the_file_that_names_it_and_is_recorded_as_a_hash() {
    let resolved = |folder: &str, script: &str| {
        let desk = Desk::new();
        desk.write(&format!("{folder}/goal.luau"), script);
        desk.write(&format!("{folder}/part.toml"), "format = 1\nscripts.goal = 'goal.luau'");
        desk.write("a.toml", format!("format = 1\nextends = ['base.toml', '{folder}/part.toml']"));
        desk.load("a.toml", &Overrides::default()).unwrap().resolved
    };
    let plain = resolved("parts", "function activate()\nend");
    assert_eq!(plain, resolved("mes pièces", "\u{feff}function activate()\r\nend"));
    assert_ne!(plain, resolved("parts", "function update()\nend"));
}

#[test]
fn a_file_from_a_windows_editor_reads_as_a_clean_one() {
    let desk = Desk::new();
    let clean = "format = 1\nextends = 'base.toml'\n[enemy.moves.'épée haute']\nwindup = '250ms'\nreach = 2\narmour = 'active'\nthreat = 'grab'\n";
    desk.write("clean.toml", clean);
    desk.write(
        "saved copy.toml",
        format!(
            "\u{feff}{}",
            clean
                .replace('\n', " \r\n\r\n")
                .replace("250ms", " 250 MS")
                .replace("active", "Active")
                .replace("grab", "GRAB")
        ),
    );
    let resolved = |name| desk.load(name, &Overrides::default()).unwrap().resolved;
    assert_eq!(resolved("saved copy.toml"), resolved("clean.toml"));
}

#[test]
fn a_file_that_cannot_be_layered_is_named_with_the_cause() {
    let desk = Desk::new();
    for link in 0..20 {
        desk.write(
            &format!("chain{link}.toml"),
            format!("format = 1\nextends = 'chain{}.toml'", link + 1),
        );
    }
    desk.write("loop.toml", "format = 1\n\nextends = 'a.toml'");
    desk.write("wide.toml", format!("format = 1\nextends = {:?}", ["base.toml"; 70]));
    let cases: [(&[u8], &str); 13] = [
        (
            b"format = 1\nextends = 'loop.toml'",
            "loop.toml:3: `extends` names a.toml, but that makes a cycle: a.toml → loop.toml → a.toml",
        ),
        (b"format = 1\nextends = 'chain0.toml'", "a chain can be at most 16 files long"),
        (b"format = 1\nextends = 'wide.toml'", "a scenario can have at most 64 files"),
        (
            b"format = 1\nextends = 'lost.toml'",
            "a.toml:2: `extends` names lost.toml, but it cannot be read",
        ),
        (b"format = 1\nextends = '.'", "it is not a regular file"),
        (
            b"format = 1\nextend = 'base.toml'",
            "a.toml:2: unknown key `extend`; did you mean `extends`?",
        ),
        (b"extends = 'base.toml'", "a.toml:1: `format` is missing"),
        (b"format = 3", "a.toml:1: `format` is 3"),
        (b"# nothing yet", "a.toml: the file is empty"),
        (b"\xff\xfef\0o\0", "a.toml: it is not UTF-8 text; save it as UTF-8"),
        (b"format = 1\nenemy.health = 1,5", "write decimals with a point"),
        ("format = 1\ntime_limit = “90s”".as_bytes(), "use straight quotes"),
        (&[b'#'; (1 << 20) + 1], "a.toml: it is over the limit of 1 MiB"),
    ];
    for (content, expected) in cases {
        desk.write("a.toml", content);
        let problems = desk.load("a.toml", &Overrides::default()).err().unwrap();
        assert!(
            problems.len() == 1 && problems[0].contains(expected),
            "{problems:?} should say {expected}"
        );
    }
}

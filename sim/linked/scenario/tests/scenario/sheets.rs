//! A fighter's moves from a CSV file.

use serde_json::Value;
use sparring_combat::{Role, Side};
use sparring_scenario::{FrameSheet, Scenario};

use crate::desk::{Desk, move_of, sound};

const NAMING: &str = "enemy.sheet = { file = 'my moves.csv', frame_rate = 60 }";

fn with_sheet(csv: &str, text: &str, sets: &[&str]) -> Result<Scenario, Vec<String>> {
    let desk = Desk::new();
    desk.write("my moves.csv", csv);
    desk.extend(text, sets)
}

fn enemy(scenario: &Scenario) -> &sparring_combat::Fighter {
    scenario.builds[0].rules.fighter(Side::Enemy)
}

#[test]
fn a_sheet_gives_the_moves_that_toml_does_however_it_was_saved() {
    let in_toml = sound(
        "[enemy.moves]
        slash = { windup = '11f', active = '3f', recovery = '20f', damage = 7.5, threat = 'guard_break' }
        'épée' = { windup = '5f', active = '2f', recovery = '0.5s', damage = 4, reach = 1.5, hits = [{}, { gap = '6f', damage = 9 }, { gap = '0f' }] }
        hop = { windup = '0f', active = '9f', invulnerable = 'active' }",
        &[],
    );
    let clean = "move,startup,gap,active,recovery,damage,reach,threat,invulnerable\n\
        slash,12,,3,20,7.5,,guard_break,\n\
        épée,6,,2,0.5s,4,1.5,,\n\
        épée,,6,,,9,,,\n\
        épée,,0,,,,,,\n\
        hop,1,,9,,,,,active\n";
    let saved = "\u{feff}Ogre, draft 3\r\n\r\nMove; Start-up ;GAP;Active;Recovery;Damage;Reach;Threat;Invulnerable\r\n\
        Normals\r\n\
        Slash;12f;0;3;20,0;7,5;-;Guard Break;\r\n\
        ;;;;;;;;\r\n\
        épée;6;;2;;4;1,5;;\r\n\
        ÉPÉE;;6;;;9;;;\r\n\
        ;6;0;;500 ms;;;;\r\n\
        hop;1;;9;;0;0;;Active\r\n\
        Total;25;6;14;;20,5;;;\r\n";
    for csv in [clean, saved] {
        let scenario = with_sheet(csv, NAMING, &[]).unwrap();
        assert_eq!(enemy(&scenario), enemy(&in_toml), "{csv}");
        assert_eq!(move_of(&scenario, Side::Enemy, "hop").role, Role::Dodge);
    }
}

#[test]
fn frames_are_at_the_sheet_s_own_rate() {
    for (sets, ticks) in [
        (&[][..], 15),
        (&["enemy.sheet.frame_rate=30"], 30),
        (&["tick_hz=120"], 30),
        (&["tick_hz=100", "enemy.sheet.frame_rate=24"], 63),
    ] {
        let scenario = with_sheet("move,windup\nslash,15", NAMING, sets).unwrap();
        assert_eq!(move_of(&scenario, Side::Enemy, "slash").windup_ticks, ticks, "{sets:?}");
    }
}

#[test]
fn a_sheet_lies_over_what_its_file_extends_and_under_all_else() {
    let desk = Desk::new();
    desk.write("my moves.csv", "move,windup,recovery,cue,cooldown\nslash,40,41,2,43");
    desk.extend(&format!("{NAMING}\nenemy.moves.slash.recovery = '51f'"), &[]).unwrap();
    desk.write("modes/b.toml", "format = 1\nextends = '../a.toml'\nenemy.moves.slash.cue = '3f'");
    let overrides = crate::desk::setting(&["enemy.moves.slash.cooldown=53f"]);
    let scenario = desk.load("modes/b.toml", &overrides).unwrap();
    let it = move_of(&scenario, Side::Enemy, "slash");
    assert_eq!(
        [it.windup_ticks, it.recovery_ticks, it.cue_tick, it.cooldown_ticks],
        [40, 51, 3, 53]
    );
}

#[test]
fn a_build_inherits_the_player_s_sheet_and_can_have_its_own() {
    let desk = Desk::new();
    desk.write("all.csv", "move,windup,recovery\njab,20,21");
    desk.write("fast.csv", "move,windup\nJab,10");
    let text = "player.sheet = { file = 'all.csv', frame_rate = 60 }\nbuilds.slow = {}\n\
        builds.fast.sheet = { file = 'fast.csv', frame_rate = 60 }";
    let scenario = desk.extend(text, &[]).unwrap();
    let jabs = scenario.builds.iter().map(|build| &build.rules.fighter(Side::Player).moves[0]);
    let jabs: Vec<_> = jabs.map(|jab| (jab.windup_ticks, jab.recovery_ticks)).collect();
    assert_eq!(jabs, [(20, 21), (10, 21), (20, 21)]);
    assert!(!scenario.resolved.to_string().contains(".csv"));
}

#[test]
fn the_sheet_is_recorded_by_hash_and_its_ignored_columns_are_listed() {
    let load = |csv| with_sheet(csv, NAMING, &[]).unwrap();
    let hash = |scenario: &Scenario| scenario.resolved["enemy"]["sheet"]["file"].to_string();
    let scenario = load("move,Notes,windup,dammage\nslash,ok,40,3\n");
    assert_eq!(scenario.warnings, ["my moves.csv: ignored the columns `Notes`, `dammage`"]);
    assert!(scenario.files.iter().any(|path| path.ends_with("my moves.csv")));
    assert_eq!(hash(&scenario).len(), 66);
    assert_eq!(hash(&scenario), hash(&load("move,Notes,windup,dammage\r\nslash,ok,40,3\r\n")));
    assert_ne!(hash(&scenario), hash(&load("move,Notes,windup,dammage\nslash,ok,41,3\n")));
}

#[test]
fn every_single_valued_key_of_a_move_is_a_column() {
    let schema: Value = serde_json::from_str(&sparring_scenario::json_schema()).unwrap();
    let keys = schema["definitions"]["Move"]["properties"].as_object().unwrap().keys();
    let header = keys.fold("move".to_owned(), |header, key| format!("{header},{key}"));
    let desk = Desk::new();
    desk.write("my moves.csv", format!("{header}\nslash,attack"));
    desk.write("a.toml", format!("format = 2\nextends = 'base.toml'\n{NAMING}"));
    let warnings = desk.load("a.toml", &Default::default()).unwrap().warnings;
    let ignored = "`motion`, `cancels`, `markers`, `hits`, `projectile`, `hazard`";
    assert_eq!(warnings, [format!("my moves.csv: ignored the columns {ignored}")]);
}

#[test]
fn a_mistake_points_to_its_row() {
    for (rows, phrase) in [
        ("kick,soon", "not a number"),
        ("kick,2.5", "whole number of frames"),
        ("kick,0", "counts the first active frame"),
        ("kick,5,5", "not `windup` + 1"),
        ("kick,5,,3", "has a `gap`"),
        ("slash,9", "has an earlier row"),
        ("Slash,9", "is `slash` too"),
        (",9", "names no move"),
        ("slash,9,,3", "differ in their windup"),
        ("slash,,,3,-4", "out of range"),
        ("slash2,9,,,4", "`reach` is missing"),
        ("kick,9,,,4,1,grabb", "did you mean `grab`"),
    ] {
        let csv = format!("move,startup,windup,gap,damage,reach,threat\nslash,30\n{rows}");
        let problems = with_sheet(&csv, NAMING, &[]).err().expect(rows);
        let is_apt = problems[0].starts_with("my moves.csv:3: ") && problems[0].contains(phrase);
        assert!(is_apt && problems.len() == 1, "{rows}: {problems:?}");
    }
    for (text, phrase) in [
        ("enemy.sheet.file = 'my moves.csv'", "`frame_rate` is missing"),
        ("enemy.sheet = { file = 'lost.csv', frame_rate = 60 }", "cannot be read"),
        ("enemy.sheet = 'my moves.csv'", "write a table"),
    ] {
        let problems = with_sheet("move,windup\nslash,9", text, &[]).err().expect(text);
        assert!(
            problems[0].starts_with("a.toml:3: ") && problems[0].contains(phrase),
            "{problems:?}"
        );
    }
}

#[test]
fn frame_data_alone_must_be_whole() {
    let header = "move,startup,active,recovery,hitstun,blockstun\n";
    let many: String = (0..1025).map(|row| format!("m{row},4,3,7,14,9\n")).collect();
    for (csv, phrase) in [
        (format!("{header}a,4,3,,14,9"), ":2: `a` has no `recovery`"),
        (format!("{header}a,4,0,7,14,9"), ":2: `a` has no `active`"),
        (format!("{header}a,4,3,7,250ms,9"), "not whole frames"),
        (format!("{header}a,4,3,7,14401,9"), "at most 14400"),
        (format!("{header}{many}"), "at most 1024 moves"),
        (header.into(), "no move follows"),
        (header.replace("startup", "start") + "a,4,3,7,14,9", "`startup` or `windup`"),
        (header.replace("hitstun", "stun"), "no column `hitstun`"),
    ] {
        let problems = FrameSheet::read(&Desk::new().write("moves.csv", csv)).err().expect(phrase);
        assert!(problems.to_string().contains(phrase), "{problems}");
    }
}

//! Sheets in a scenario, with other headings, units, advantages and a wiki's notation.

use sparring_combat::{Fighter, Side};
use sparring_scenario::Scenario;

use crate::desk::{Desk, sound};

fn load(csv: &str, text: &str) -> Result<Scenario, Vec<String>> {
    let desk = Desk::new();
    desk.write("m.csv", csv);
    desk.extend(&format!("enemy.sheet.file = 'm.csv'\nenemy.sheet.frame_rate = 60\n{text}"), &[])
}

fn enemy(scenario: &Scenario) -> &Fighter {
    scenario.builds[0].rules.fighter(Side::Enemy)
}

#[test]
fn each_sheet_gives_the_move_that_toml_does() {
    for (csv, text, toml) in [
        (
            "Name,Windup [ms],recovery_s,Reach (cm),Arc (°),hitstunFrames\nslash,250,0.5,150,45,20",
            "",
            "windup = '15f', recovery = '30f', reach = 1.5, arc = 45, hitstun = '20f'",
        ),
        ("move,Startup (ms),cue in ms\nslash,250,3f", "", "windup = '15f', cue = '3f'"),
        (
            "Move,Startup,Active,Recovery,On Hit,On Block\nslash,20,2,9,+6,−3",
            "",
            "windup = '19f', active = '2f', recovery = '9f', hitstun = '17f', blockstun = '8f'",
        ),
        (
            "move,windup (ms),active (ms),total (ms),On Hit (ms)\nslash,300,100,900,-50",
            "",
            "windup = '18f', active = '6f', recovery = '30f', hitstun = '33f'",
        ),
        (
            "Command;Start up frame;Block frame;Hit frame;Recovery\nslash;i20~21;-12;+30a (+20);r25",
            "",
            "windup = '19f', active = '2f', recovery = '25f', hitstun = '57f', blockstun = '15f', knockdown = true",
        ),
        (
            "move,active,hitstun\nslash,2(3)4,KD",
            "",
            "active = '2f', hits = [{}, { gap = '3f', active = '4f', knockdown = true }]",
        ),
        (
            "Technik,Vorlauf (ms),windup,Dmg,cue\nslash,250,99,7,5",
            "enemy.sheet.columns = { move = 'Technik', windup = 'vorlauf (ms)', damage = 'Dmg', cue = '' }",
            "windup = '15f', damage = 7",
        ),
    ] {
        let scenario = load(csv, text).unwrap_or_else(|problems| panic!("{csv}: {problems:?}"));
        let expected = sound(&format!("enemy.moves.slash = {{ {toml} }}"), &[]);
        assert_eq!(enemy(&scenario), enemy(&expected), "{csv}");
    }
}

#[test]
fn a_column_that_only_looks_like_a_known_one_is_ignored_as_it_always_was() {
    let plain = load("move,active,recovery\nslash,2,9", "").unwrap();
    for (heading, cell) in [
        ("On Hit", "burn"),
        ("Block", "1"),
        ("Hits", "+3"),
        ("Total", "40"),
        ("Name", "Big Slash"),
        ("Reach (px)", "300"),
        ("Damage (%)", "3"),
        ("Recovery (ms)", "150"),
        ("cues", "2"),
    ] {
        let scenario =
            load(&format!("move,active,recovery,{heading}\nslash,2,9,{cell}"), "").unwrap();
        assert_eq!(enemy(&scenario), enemy(&plain), "{heading}");
        assert_eq!(scenario.warnings, [format!("m.csv: ignored the columns `{heading}`")]);
    }
    let warnings = load("move,damage,On Hit\nslash,3,+2", "").unwrap().warnings;
    let problems = load("move,On Hit\nslash,+2", "").err().unwrap();
    for said in [warnings, problems] {
        assert!(said[0].contains("`On Hit` gives no `hitstun` without"), "{said:?}");
    }
}

#[test]
fn an_unclear_row_is_skipped_only_if_the_fight_does_not_need_it() {
    let csv = "move,startup,gap,active,reach\nslash,30,,2,2\nhail,9,,10*10,2\n,,4,2,";
    for text in ["", "enemy.without = ['hail']"] {
        let scenario = load(csv, text).unwrap();
        let moves = &enemy(&scenario).moves;
        assert_eq!((moves.len(), moves[0].strikes.len()), (1, 1));
        assert!(scenario.warnings[0].starts_with("m.csv:3: skipped `hail`: `active` is `10*10`"));
    }
    for text in [
        "acts.swing.steps = [{ attack = 'hail' }]",
        "enemy.moves.hail.damage = 3",
        "player.sheet = { file = 'm.csv', frame_rate = 60 }",
    ] {
        let problems = load(csv, text).err().expect(text);
        assert!(problems[0].starts_with("m.csv:3: the fight needs `hail`, but"), "{problems:?}");
    }
}

#[test]
fn what_would_be_a_guess_is_refused() {
    for (csv, text, phrase) in [
        ("move,active,recovery,On Hit\nslash,2,9,+9g", "", "the rules have no such state"),
        ("move,active,recovery,On Hit\nslash,2,,+9", "", "no `recovery`"),
        ("move,active,recovery,On Block\nslash,2,9,-12", "", "ends 11 frames after"),
        ("move,startup\nslash,10-12", "", "is a range"),
        ("Command;Damage\nslash;5,20", "", "give a further hit its own row"),
        ("move,windup\nslash,9", "enemy.sheet.columns.windp = 'x'", "did you mean `windup`"),
        ("move,Wind\nslash,9", "enemy.sheet.columns.windup = 'Wnd'", "headings are `Wind`"),
        ("move,windup\nslash,9", "enemy.sheet.tab = 'Ogre'", "not a workbook"),
    ] {
        let problems = load(csv, text).err().expect(csv);
        assert!(problems[0].contains(phrase), "{problems:?}");
    }
}

use crate::sandbox::{Sandbox, in_repository, parse_rows, scenario};

/// Three normal attacks of Street Fighter 6, from the frame data published for Capcom's game.
const PUBLISHED: &str = "move,startup,active,recovery,hitstun,blockstun\n\
                         a,6,4,11,22,14\nb,10,5,18,27,21\nc,5,3,11,16,10\n";

fn csv_of(sheet: &str, flags: &[&str]) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", sheet);
    sandbox.ok(&[&["frames", "moves.csv", "--format", "csv"], flags].concat()).stdout
}

#[test]
fn street_fighter_6_s_published_figures_come_out() {
    let figures = "move,total,on_hit,on_block\na,20,7,-1\nb,32,4,-2\nc,18,2,-4\n";
    assert_eq!(csv_of(PUBLISHED, &[]), figures);
    assert_eq!(
        csv_of(PUBLISHED, &["--links"]),
        "first,second,true_combo\na,a,1\na,b,0\na,c,1\nb,a,0\nb,b,0\nb,c,0\nc,a,0\nc,b,0\nc,c,0\n"
    );
    let saved = "\u{feff}Ryu\r\n\r\nMove;Damage;Wind-up;Active;Recovery;Hit stun;Block stun\r\n\
                 a;high;5;4;11;22;14\r\n\r\nb;;9f;5;18,0;27;21\r\nc;;4;3;11;16;10";
    assert_eq!(csv_of(saved, &[]), figures);
}

#[test]
fn a_stun_that_a_sheet_leaves_out_gives_no_figure() {
    let sheet =
        "move,startup,active,recovery,hitstun,blockstun\nthrow,5,3,23,40,-\nsweep,9,3,23,,14";
    assert_eq!(csv_of(sheet, &[]), "move,total,on_hit,on_block\nthrow,30,14,\nsweep,34,,-12\n");
    assert!(csv_of(sheet, &["--links"]).ends_with("throw,sweep,1\nsweep,throw,\nsweep,sweep,\n"));
}

#[test]
fn a_move_named_like_a_formula_stays_text() {
    let sheet = PUBLISHED.replace("\na,", "\n=1+1,");
    assert!(csv_of(&sheet, &[]).contains("\n'=1+1,20,7,-1\n"));
    assert!(csv_of(&sheet, &["--links"]).contains("\n'=1+1,'=1+1,1\n"));
}

#[test]
fn a_scenario_is_measured_as_its_knobs_and_build_make_it() {
    let (sandbox, boss) = (Sandbox::new(), scenario("boss"));
    let row_of = |name: &str, flags: &[&str]| {
        let csv = sandbox.ok(&[&["frames", &boss, "--format", "csv"], flags].concat()).stdout;
        parse_rows(&csv).into_iter().find(|row| row["move"] == name)
    };
    assert_eq!(row_of("riposte", &[]).unwrap()["fighter"], "player");
    assert_eq!(row_of("riposte", &["--fighter", "enemy"]), None);
    assert_eq!(row_of("cut", &["--build", "fast"]).unwrap()["on_block"], "");
    let slowed =
        ["--set", "enemy.moves.cut.windup=40f", "--set", "curves.difficulty.enemy_windup=[2,2]"];
    assert_eq!(row_of("cut", &slowed).unwrap()["startup"], "81");
    sandbox.ok(&["frames", &boss]).prints(&["enemy's attacks", "player's attacks", "true combos"]);
    sandbox.run(&["frames", &boss, "--build", "fats"]).exits(2).says(&["`fast`"]);
}

#[test]
fn the_manual_s_sheet_serves_alone_and_in_a_scenario() {
    let manual = std::fs::read_to_string(in_repository("docs/frames.md")).unwrap();
    let block = |language| manual.split(&format!("```{language}\n")).nth(1)?.split("```").next();
    let sandbox = Sandbox::new();
    sandbox.write("soldier.csv", block("csv").unwrap());
    let extends = format!("'{}'", scenario("normal"));
    sandbox.write("mine.toml", block("toml").unwrap().replace("\"normal.toml\"", &extends));

    sandbox.ok(&["frames", "soldier.csv"]).prints(&[block("text").unwrap()]);
    sandbox.ok(&["check", "mine.toml"]).says(&["soldier.csv: ignored the columns `notes`"]);
    // A sheet's defender takes a second stun as long as a first.
    let flags = ["--format", "csv", "--set", "player.hitstun_decay=[]"];
    let in_scenario = sandbox.ok(&[&["frames", "mine.toml"][..], &flags].concat()).stdout;
    let alone = sandbox.ok(&["frames", "soldier.csv", "--format", "csv"]).stdout;
    for row in alone.lines() {
        assert!(in_scenario.contains(&format!("{row},")), "no {row} in {in_scenario}");
    }
    sandbox.ok(&["run", "mine.toml", "--duels", "4"]);
    sandbox.run(&["frames", "soldier.csv", "--set", "tick_hz=30"]).exits(2).says(&["is a sheet"]);
}

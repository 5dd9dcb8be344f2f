//! Frame data as people publish it, through `sparring frames`.

use crate::sandbox::{Finished, Sandbox, in_repository};

const HEADER: &str = "move,total,on_hit,on_block\n";
const WORKBOOK: &str = "flick,15,4,-1\nelbow,27,5,-6\nheel,36,5,-8\n";

fn path(name: &str) -> String {
    in_repository(&format!("sim/cli/tests/sheets/{name}"))
}

fn frames(name: &str, flags: &[&str]) -> Finished {
    Sandbox::new().run(&[&["frames", &path(name), "--format", "csv"], flags].concat())
}

#[test]
fn each_sheet_gives_its_figures() {
    let wiki = "flick,15,4,-1\ntwin fang,30,5,-3\nneedle,30,5,-5\ndrift knee,32,6,-6\n\
                leg reap,37,,-11\ncollar toss,30,5,\nsky hook,26,8,-7\n";
    for (name, rows) in [
        ("advantage-columns.csv", "flick,15,6,-3\nelbow,24,2,-6\nheel,36,0,-11\n"),
        ("header-units.csv", "flick,15,4,-1\nheel,36,5,-8\n"),
        ("wiki-notation.csv", wiki),
        ("workbook.xlsx", WORKBOOK),
        ("workbook.ods", WORKBOOK),
    ] {
        assert_eq!(frames(name, &[]).exits(0).stdout, format!("{HEADER}{rows}"), "{name}");
    }
}

#[test]
fn an_advantage_says_which_moves_link() {
    let pairs = frames("advantage-columns.csv", &["--links"]).exits(0).stdout;
    let linked = Vec::from_iter(pairs.lines().filter_map(|line| line.strip_suffix(",1")));
    assert_eq!(linked, ["flick,flick", "flick,elbow"]);
}

#[test]
fn an_unclear_row_is_skipped_by_name() {
    frames("wiki-notation.csv", &[]).exits(0).says(&["wiki-notation.csv", "skipped `hail`"]);
}

#[test]
fn a_row_with_a_cell_too_many_or_too_few_is_named() {
    frames("shifted-row.csv", &[]).exits(2).says(&["shifted-row.csv", "line 3"]);
    frames("shifted-row-short.csv", &[]).says(&["shifted-row-short.csv", "line 3"]);
}

#[test]
fn a_scenario_reads_the_units_in_its_sheet_s_header() {
    let sandbox = crate::release_1::fixtures();
    for name in ["header-units-ms.toml", "header-units-ms.csv"] {
        sandbox.write(name, std::fs::read(path(name)).unwrap());
    }
    let shown = sandbox.ok(&["frames", "header-units-ms.toml", "--format", "csv"]);
    shown.prints(&["\nslash,60,-16,-24,enemy,"]);
}

#[test]
fn a_workbook_with_several_tabs_of_moves_asks_which() {
    frames("roster.xlsx", &[]).exits(2).says(&["`Ogre`", "`Soldier`", "--tab"]);
    frames("roster.xlsx", &["--tab", "Troll"]).exits(2).says(&["`Troll`", "`Ogre`"]);
    let [ogre, soldier] =
        ["ogre", "Soldier"].map(|tab| frames("roster.xlsx", &["--tab", tab]).exits(0).stdout);
    assert!(ogre != soldier && ogre.len() > HEADER.len() && soldier.len() > HEADER.len());
}

#[test]
fn any_heading_can_be_mapped() {
    let sandbox = Sandbox::new();
    sandbox
        .write("moves.csv", "Technik,Vorlauf,active,recovery,hitstun,blockstun\nflick,5,2,9,15,10");
    let line = ["frames", "moves.csv", "--format", "csv"];
    sandbox.run(&line).exits(2).says(&["--column"]);
    let mapped = [&line[..], &["--column", "move=Technik", "--column", "startup=Vorlauf"]].concat();
    assert_eq!(sandbox.ok(&mapped).stdout, format!("{HEADER}flick,15,4,-1\n"));
}

#[test]
fn a_sheet_that_release_1_read_gives_what_it_gave() {
    for (flags, stored) in [(&[][..], "release-1"), (&["--links"], "release-1.links")] {
        let stored = std::fs::read_to_string(path(&format!("hand-typed.{stored}.csv"))).unwrap();
        assert_eq!(frames("hand-typed.csv", flags).exits(0).stdout, stored);
    }
}

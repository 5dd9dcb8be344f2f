use std::fs;

use sparring_combat::{Rules, Side};
use sparring_eval::Contest;
use sparring_eval::output::{Contents, Folder};
use sparring_eval::run::{self, Effort};
use sparring_policy::EngineChoice;
use sparring_report::replay::{self, viewer};
use sparring_report::report;
use sparring_scenario::{Overrides, Source};

use crate::browser::Browser;
use crate::replay::recordings;
use crate::sandbox::{Sandbox, scenario};

const MARKUP: &str = "</script><b>";
const REPORT: &str = "out/report.html";

/// The first headline of a page.
fn headline(page: &str) -> &str {
    page.split_once("<h2>").unwrap().1.split_once("</h2>").unwrap().0
}

/// Plays the unfair scenario into `out`, and writes duel.html, with names that a page or a
/// spreadsheet might take for its own. A scenario file cannot hold them, so they go in afterwards.
fn play_hostile_names(sandbox: &Sandbox) {
    let overrides = Overrides { duels: Some(16), ..Overrides::default() };
    let source = Source::read(scenario("unfair").as_ref()).unwrap();
    let mut scenario = source.compile(&overrides).unwrap();
    let rules = &mut scenario.builds[0].rules;
    let mut fighters = Side::BOTH.map(|side| rules.fighter(side).clone());
    for attack in &mut fighters[1].moves {
        attack.name = if attack.name == "jab" {
            MARKUP.into()
        } else {
            format!("=1+{}", attack.windup_ticks)
        };
    }
    *rules = Rules::new(rules.arena_radius_um(), fighters, Vec::new()).unwrap();
    (scenario.name, scenario.bots[0].name) = (MARKUP.into(), MARKUP.into());
    scenario.behaviour.acts.iter_mut().for_each(|act| act.name = MARKUP.into());

    let contest = Contest::load(scenario, EngineChoice::Auto).unwrap();
    let folder = Folder::open(&sandbox.path("out"), Contents::Run, &[]).unwrap();
    run::play_into(&contest, Effort { threads: 1, progress: &|_| {} }, &folder).unwrap();
    report::stage(&folder, Some(&contest)).unwrap();
    folder.commit().unwrap();
    sandbox.write("duel.html", viewer::page(&replay::record(&contest, 0, 0).unwrap(), 0));
}

/// Gates two scenarios into `out`, of which cheap.toml fails.
fn gate_two(sandbox: &Sandbox) {
    for (name, parent) in [("fair", "normal"), ("cheap", "unfair")] {
        let text = format!("format = 1\nextends = {:?}\nrun.bots = ['casual']", scenario(parent));
        sandbox.write(&format!("{name}.toml"), text);
    }
    sandbox.run(&["gate", "fair.toml", "cheap.toml", "--duels", "256", "--out", "out"]).exits(1);
}

#[test]
fn a_gate_s_report_leads_with_its_verdict_until_a_run_takes_the_folder() {
    let sandbox = Sandbox::new();
    gate_two(&sandbox);
    for (folder, verdict, duels) in
        [("out", "failed", 0), ("out/cheap", "failed", 1), ("out/fair", "passed", 1)]
    {
        let page = sandbox.read(&format!("{folder}/report.html"));
        assert!(headline(&page).starts_with(&format!("The gate {verdict}")), "{folder}");
        assert_eq!(recordings(&page).len().min(1), duels);
        sandbox.ok(&["report", folder]);
        assert!(sandbox.read(&format!("{folder}/report.html")) == page, "{folder}");
    }
    sandbox.ok(&["replay", "--from", "out/cheap"]);

    sandbox.ok(&[
        "run",
        "fair.toml",
        "--duels",
        "64",
        "--set",
        "enemy.moves.slash.windup=9f",
        "--set",
        "guard.fairness=false",
        "--out",
        "out/fair",
    ]);
    sandbox.ok(&["report", "out/fair"]);
    assert_eq!(headline(&sandbox.read("out/fair/report.html")), "This fight is unfair");
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn a_gate_s_report_links_to_each_scenario() {
    let sandbox = Sandbox::new();
    gate_two(&sandbox);
    let mut browser = Browser::open(&sandbox.path(REPORT));
    browser.check_looks("gate");
    browser.click("a");
    browser.wait_until("document.title.startsWith('cheap') && document.readyState == 'complete'");
    browser.click(".verdict summary");
    assert!(browser.text(".verdict").contains("unavoidable_hit_rate for casual is"));
    browser.check_looks("gate-cheap");
}

#[test]
fn the_verdict_comes_first_and_claims_no_more_than_the_duels_show() {
    let attacks = ["light_attack", "heavy_attack", "guard_break", "ranged"];
    let waits = attacks.map(|act| format!("--set=acts.{act}.steps=[{{wait='1s'}}]"));
    let waits = waits.each_ref().map(String::as_str);
    for (name, duels, flags, expected) in [
        ("normal", 512, &[][..], "This fight is fair"),
        ("normal", 2, &["--bots", "expert"], "Too few duels to tell"),
        ("unfair", 64, &[], "This fight is unfair"),
        ("normal", 2, &waits, "This fight only looks fair"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.play(name, duels, "out", flags);
        assert_eq!(headline(&sandbox.read(REPORT)), expected);
    }
}

#[test]
fn the_recorded_duels_are_each_bot_s_worst() {
    let sandbox = Sandbox::new();
    sandbox.play("unfair", 32, "out", &[]);
    let (incidents, recorded) =
        (sandbox.rows("out/incidents.csv"), recordings(&sandbox.read(REPORT)));
    assert_eq!(recorded.len(), 4);
    for recording in recorded {
        let count = |duel: u32| {
            let own = incidents.iter().filter(|row| recording["bot"] == row["bot"]);
            own.filter(|row| row["duel"] == duel.to_string()).count()
        };
        assert_eq!(recording["incidents"].as_array().map(Vec::len), (0..32).map(count).max());
    }
}

#[test]
fn the_longest_duels_keep_it_under_3_mb() {
    let sandbox = Sandbox::new();
    let endless =
        ["--set=player.health=100000", "--set=enemy.health=100000", "--set=time_limit=900s"];
    sandbox.play("unfair", 1, "out", &endless);
    let page = sandbox.read(REPORT);
    assert!(page.len() < 3_000_000 && page.contains("the page would pass 3 MB"), "{}", page.len());
}

#[test]
fn a_rebuilt_report_records_its_duels_again_or_keeps_them_or_says_why_not() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", format!("format = 1\nextends = {:?}", scenario("unfair")));
    sandbox.ok(&["run", "mine.toml", "--duels", "8", "--out", "out", "--set", "enemy.health=200"]);
    let (first, results) = (sandbox.read(REPORT), sandbox.results("out"));
    assert!(!results.values().any(|text| text.contains("mine.toml")));
    let rebuilds_alike = |arguments: &[&str]| {
        assert_eq!(sandbox.ok(arguments).stderr, "");
        assert_eq!(recordings(&sandbox.read(REPORT)), recordings(&first));
    };
    fs::remove_file(sandbox.path(REPORT)).unwrap();
    rebuilds_alike(&["report", "out"]);
    assert!(sandbox.read(REPORT) == first);
    fs::rename(sandbox.path("mine.toml"), sandbox.path("moved.toml")).unwrap();
    rebuilds_alike(&["report", "out"]);

    fs::remove_file(sandbox.path(REPORT)).unwrap();
    fs::remove_dir_all(sandbox.path("out/timing")).unwrap();
    sandbox.ok(&["report", "out"]).says(&["Not recorded", "as SCENARIO"]);
    let bare = sandbox.read(REPORT);
    assert!(bare.contains("the scenario was not at hand") && bare.contains("holds no timings"));
    rebuilds_alike(&["report", "out", "moved.toml"]);
    assert_eq!(sandbox.results("out"), results);
}

#[test]
fn what_is_not_a_run_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/report.html", "mine");
    for (path, cause) in
        [("notes", "neither run.json"), ("notes/report.html", "a file"), ("gone", "not exist")]
    {
        sandbox.run(&["report", path]).exits(2).says(&["not the folder of a run or a gate", cause]);
    }
    assert_eq!(fs::read_dir(sandbox.path("notes")).unwrap().count(), 1);
    assert!(!sandbox.path("gone").exists());

    sandbox.play("unfair", 2, "out", &[]);
    sandbox.write("out/incidents.csv", sandbox.read("out/incidents.csv").replace("stunlock", "?"));
    sandbox.run(&["report", "out"]).exits(2).says(&["incidents.csv: line", "damaged"]);
}

#[test]
fn a_formula_stays_text_in_every_csv() {
    let sandbox = Sandbox::new();
    play_hostile_names(&sandbox);
    for file in ["incidents.csv", "moves.csv"] {
        let text = sandbox.read(&format!("out/{file}"));
        assert!(text.contains(",'=1+") && !text.contains(",=1+"), "{file}");
    }
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn names_stay_text_in_both_pages() {
    let sandbox = Sandbox::new();
    play_hostile_names(&sandbox);
    for (page, part) in [(REPORT, "#blame"), ("duel.html", "#hit")] {
        let mut browser = Browser::open(&sandbox.path(page));
        browser.evaluate("go(duel.hits.find((hit) => hit.attack == '</script><b>').tick)");
        let text = browser.text(part);
        assert!(text.contains(MARKUP) && !text.contains("'="), "{text}");
        assert_eq!((browser.text("h1").contains(MARKUP), browser.count("b")), (true, 0));
        browser.check_looks("names");
    }
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn the_report_blames_the_right_move_and_plays_its_duels() {
    let sandbox = Sandbox::new();
    sandbox.play("unfair", 256, "out", &[]);
    let mut browser = Browser::open(&sandbox.path(REPORT));
    let jabs = sandbox.rows("out/incidents.csv");
    let jabs = jabs.iter().filter(|row| row["move"] == "jab" && row["kind"] == "unavoidable_hit");
    let row = browser.text("#blame tbody tr").replace(',', "");
    let cells: Vec<_> = row.split_whitespace().collect();
    assert_eq!(
        [cells[0], cells[1], cells[3]],
        ["jab", "policy:light_attack", &jabs.count().to_string()]
    );
    browser.check_looks("report");

    browser.click("#duels button:last-child");
    let last = recordings(&sandbox.read(REPORT)).pop().unwrap();
    let first_tick = last["incidents"][0]["tick"].as_u64().unwrap();
    browser.press("ArrowRight");
    assert!(browser.text("#clock").starts_with(&format!(
        "tick {} of {}",
        first_tick + 1,
        last["ticks"]
    )));
    assert_eq!(browser.faults(), [""; 0]);

    for name in ["normal", "boss"] {
        sandbox.play(name, 256, "out", &[]);
        Browser::open(&sandbox.path(REPORT)).check_looks(&format!("report-{name}"));
    }
}

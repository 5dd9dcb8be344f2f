//! What users stored with release 1 still opens, and its scenarios still play its duels.

use std::fs;

use crate::copy::copy_folder;
use crate::sandbox::{Sandbox, in_repository, parse_rows};
use crate::sweep::typed;

const SWEEP: &str =
    "sweep scenarios/normal.toml --vary knobs.difficulty=0:1:0.2 --bots casual --duels 64";

/// A sandbox that holds a copy of the `release-1` folder.
pub fn fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_folder(in_repository("sim/cli/tests/release-1").as_ref(), &sandbox.path(""));
    sandbox
}

/// The first of the old table's rows that the new one lacks. The new one may have more rows, and
/// more columns after the old ones.
fn lost_row(old: &str, new: &str) -> Option<Vec<String>> {
    let rows = |text: &str| -> Vec<Vec<String>> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.deserialize().map(Result::unwrap).collect()
    };
    let mut new = rows(new).into_iter();
    rows(old).into_iter().find(|old| !new.any(|new| new.starts_with(old)))
}

#[test]
fn a_table_may_grow_and_may_not_change() {
    for (new, is_kept) in [
        ("a,b,c\n1,2,x\n5,6,x\n3,4,x\n", true),
        ("a,b\n1,2\n3,5\n", false),
        ("a,b\n3,4\n1,2\n", false),
        ("a,c,b\n1,x,2\n3,x,4\n", false),
        ("a,b\n1,2\n", false),
    ] {
        assert_eq!(lost_row("a,b\n1,2\n3,4\n", new).is_none(), is_kept, "{new}");
    }
}

/// Every cell of each CSV file in the folder `old` is in its namesake in `new`.
#[track_caller]
fn assert_keeps_cells(sandbox: &Sandbox, old: &str, new: &str) {
    let mut tables = sandbox.results(old);
    tables.retain(|name, _| name.ends_with(".csv"));
    assert!(!tables.is_empty(), "{old} has no table");
    for (name, text) in tables {
        let lost = lost_row(&text, &sandbox.read(&format!("{new}/{name}")));
        assert_eq!(lost, None, "a row of {old}/{name} is not in {new}/{name}");
    }
}

#[test]
fn its_scenarios_give_its_digests() {
    let sandbox = fixtures();
    for (scenario, digest) in [
        ("scenarios/normal", "4501b32d70186542"),
        ("scenarios/unfair", "cef3e727c04875be"),
        ("scenarios/boss", "49460e87188a6498"),
        ("scenarios/skirmisher", "a3ebce7729ae9a01"),
        ("scenarios/scripted", "fdd61554eaeeb800"),
        ("scenarios/teacher", "0e6e66e52fb005c2"),
        ("scenarios/hard", "3ab2ee6d5be70305"),
        ("scenarios/brutal", "d63d41c56efd6c7e"),
        ("scenarios/story", "2e17581cd113785a"),
        ("tuned/tuned", "9ef3ba673e9e1438"),
    ] {
        typed(&sandbox, &format!("run {scenario}.toml --duels 64 --out now")).exits(0);
        assert_eq!(sandbox.json("now/run.json")["digest"], digest, "{scenario}");
    }
}

#[test]
fn a_run_made_today_has_every_cell_of_its_runs() {
    let sandbox = fixtures();
    for (name, flags) in [
        ("normal", "--duels 64 --bots casual,expert"),
        ("unfair", "--duels 4 --set knobs.difficulty=0.8"),
        ("boss", "--duels 2"),
        ("scripted", "--duels 2 --bots casual"),
    ] {
        typed(&sandbox, &format!("run scenarios/{name}.toml {flags} --out now/{name}")).exits(0);
        assert_keeps_cells(&sandbox, &format!("runs/{name}"), &format!("now/{name}"));
    }
}

#[test]
fn its_baselines_pass_its_scenarios_and_fail_a_harder_one() {
    let sandbox = fixtures();
    let both = "gate scenarios/normal.toml scenarios/boss.toml --baseline baselines";
    // So few duels cannot show that under 3% of hits are unavoidable, and they can show 10%.
    typed(&sandbox, both).exits(3).prints(&["No duel changed", "No scenario key differs"]);
    typed(&sandbox, &format!("{both} --set gate.limits.unavoidable_hit_rate.max=0.1")).exits(0);

    let line =
        "gate scenarios/normal.toml --baseline baselines/normal.csv --set knobs.difficulty=1";
    typed(&sandbox, &format!("{line} --out now")).exits(1).prints(&["knobs.difficulty"]);
    assert_keeps_cells(&sandbox, "gate", "now");
}

#[test]
fn its_runs_replay() {
    let sandbox = fixtures();
    for name in ["normal", "unfair", "boss", "scripted"] {
        let rows = sandbox.rows(&format!("runs/{name}/duels.csv"));
        let last = rows.last().unwrap();
        let line =
            format!("replay --from runs/{name} --bot {} --duel {}", last["bot"], last["duel"]);
        let replay = typed(&sandbox, &line).exits(0).prints(&[&last["digest"]]);
        assert!(!replay.stderr.contains("differ"), "{}", replay.stderr);
    }
}

#[test]
fn its_runs_and_its_gate_report() {
    let sandbox = fixtures();
    for line in ["runs/normal", "runs/unfair", "runs/boss", "gate scenarios/normal.toml"] {
        let folder = line.split(' ').next().unwrap();
        let before = sandbox.results(folder);
        typed(&sandbox, &format!("report {line}")).exits(0);
        let page = sandbox.read(&format!("{folder}/report.html"));
        assert!(page.contains(r#"class="recording""#), "{folder} shows no duel");
        let after = sandbox.results(folder);
        assert!(before.iter().all(|(name, text)| after[name] == *text), "{folder} was changed");
    }
}

#[test]
fn a_duel_that_only_its_page_holds_survives_a_new_report() {
    let sandbox = fixtures();
    fs::remove_dir_all(sandbox.path("scenarios")).unwrap();
    typed(&sandbox, "report runs/scripted").exits(0);
    assert!(sandbox.read("runs/scripted/report.html").contains(r#"class="recording""#));
}

#[test]
fn its_runs_compare_with_new_ones_either_way() {
    let sandbox = fixtures();
    let run = "run scenarios/normal.toml --duels 64 --bots casual,expert";
    typed(&sandbox, &format!("{run} --out same")).exits(0);
    typed(&sandbox, &format!("{run} --set knobs.difficulty=1 --out harder")).exits(0);
    for folders in ["runs/normal runs/normal", "runs/normal same", "same runs/normal"] {
        typed(&sandbox, &format!("compare {folders}"))
            .exits(3)
            .prints(&["No duel changed", "No scenario key differs"]);
    }
    for folders in ["runs/normal harder", "harder runs/normal"] {
        typed(&sandbox, &format!("compare {folders}")).exits(1).prints(&["player_win_rate"]);
    }
}

#[test]
fn its_shards_merge_with_new_ones() {
    let sandbox = fixtures();
    typed(&sandbox, "run scenarios/unfair.toml --duels 6 --shard 3/3 --out run-3").exits(0);
    for shards in ["shards/run-1 shards/run-2 run-3", "run-3 shards/run-2 shards/run-1"] {
        typed(&sandbox, &format!("merge {shards} --out run")).exits(0);
        assert_keeps_cells(&sandbox, "shards/run-whole", "run");
    }
    typed(&sandbox, &format!("{SWEEP} --shard 2/2 --out sweep-2")).exits(0);
    typed(&sandbox, "merge shards/sweep-1 sweep-2 --out sweep").exits(0);
    assert_keeps_cells(&sandbox, "sweeps/finished", "sweep");
}

#[test]
fn its_sweep_resumes() {
    let sandbox = fixtures();
    let (resume, journal) =
        (format!("{SWEEP} --resume --out"), "sweeps/interrupted/.sparring-progress");
    // A saved cell is not played again, so a change to its record shows.
    let marked = sandbox.read(journal).replacen("\"duels\":64", "\"duels\":65", 1);
    sandbox.write("marked/.sparring-progress", marked);
    typed(&sandbox, &format!("{resume} marked")).exits(0);
    assert_eq!(sandbox.rows("marked/cells.csv")[0]["duels"], "65");

    typed(&sandbox, &format!("{resume} sweeps/interrupted")).exits(0);
    assert_keeps_cells(&sandbox, "sweeps/finished", "sweeps/interrupted");
    typed(&sandbox, &format!("{resume} sweeps/finished")).exits(0).prints(&["already finished"]);
}

#[test]
fn its_event_log_gives_its_findings_and_is_written_again() {
    let sandbox = fixtures();
    typed(&sandbox, "telemetry telemetry/events.jsonl --out now").exits(0);
    assert_keeps_cells(&sandbox, "telemetry/findings", "now");

    typed(&sandbox, "replay scenarios/unfair.toml --bot novice --duel 1 --events now.jsonl")
        .exits(0);
    let events = |file: &str| -> Vec<serde_json::Map<_, _>> {
        sandbox.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let mut new = events("now.jsonl").into_iter();
    for old in events("telemetry/events.jsonl") {
        let is_kept = new.any(|new| old.iter().all(|(field, value)| new.get(field) == Some(value)));
        assert!(is_kept, "{old:?} is lost");
    }
}

#[test]
fn its_training_data_and_frame_data_are_written_again() {
    let sandbox = fixtures();
    typed(&sandbox, "record scenarios/teacher.toml --duels 2 --out now/teacher.csv").exits(0);
    assert_keeps_cells(&sandbox, "training", "now");
    let frames = typed(&sandbox, "frames scenarios/boss.toml --format csv").exits(0).stdout;
    assert_eq!(lost_row(&sandbox.read("frames.csv"), &frames), None);
}

#[test]
fn its_profile_is_known_for_one_and_a_new_one_has_its_columns() {
    let sandbox = fixtures();
    typed(&sandbox, "run scenarios/normal.toml --duels 1 --out profile")
        .exits(2)
        .says(&["profile"]);
    let tables =
        ["latency", "worst", "latency-histogram"].map(|it| format!("profile/timing/{it}.csv"));
    let header = |file: &str| sandbox.read(file).lines().next().unwrap().to_owned();
    let old = tables.each_ref().map(|file| header(file));
    let flags = "--duels 2 --bots casual --evict-mib 1 --engine builtin --out profile";
    typed(&sandbox, &format!("profile scenarios/normal.toml {flags}")).exits(0);
    for (file, old) in tables.iter().zip(old) {
        assert_eq!(lost_row(&old, &header(file)), None);
    }
}

#[test]
fn its_commands_keep_their_flags() {
    let sandbox = fixtures();
    let flags = parse_rows(&sandbox.read("flags.csv"));
    for flags in flags.chunk_by(|one, next| one["command"] == next["command"]) {
        let command = &flags[0]["command"];
        let help = typed(&sandbox, &format!("{command} --help")).exits(0).stdout;
        let words: Vec<_> = help.split([' ', '[', '\n']).collect();
        for row in flags {
            assert!(words.contains(&row["flag"].as_str()), "{command} has lost {}", row["flag"]);
        }
    }
}

use crate::sandbox::Sandbox;
use crate::sweep::{kill_midway, typed};

/// Plays a command whole and in shards, and compares the merged files.
pub fn merges_to_the_same_bytes(line: &str, count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    typed(&sandbox, &format!("{line} --out whole")).exits(0);
    let mut folders = String::new();
    for index in (1..=count).rev() {
        typed(&sandbox, &format!("{line} --shard {index}/{count} --out s{index}")).exits(0);
        folders += &format!(" s{index}");
    }
    typed(&sandbox, &format!("merge {folders} --out merged")).exits(0);
    let (whole, shard) = (sandbox.results("whole"), sandbox.results("s1"));
    assert_eq!(sandbox.results("merged"), whole);
    assert!(shard.keys().all(|name| name.starts_with('.') || !whole.contains_key(name)));
    sandbox
}

#[test]
fn a_run_merges_to_the_bytes_of_one_process() {
    let sandbox = merges_to_the_same_bytes("run @unfair --duels 100", 3);
    assert!(sandbox.rows("merged/incidents.csv").len() > 100);
    assert!(sandbox.read("merged/report.html").contains("unfair"));
    let counts = |out: &str| {
        let rows = sandbox.rows(&format!("{out}/timing/latency.csv"));
        rows.iter().map(|row| row["count"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(counts("merged"), counts("whole"));
    merges_to_the_same_bytes("run @boss --duels 2", 4);
}

#[test]
fn a_sweep_merges_to_the_bytes_of_one_process() {
    let sandbox =
        merges_to_the_same_bytes("sweep @normal @unfair --vary knobs.assist=0,1 --duels 8", 5);
    assert_eq!(sandbox.read("merged/report.html"), sandbox.read("whole/report.html"));
    merges_to_the_same_bytes("sweep @normal --sensitivity=knobs --duels 8", 3);
}

#[test]
fn merge_names_the_shard_that_is_wrong() {
    let sandbox = merges_to_the_same_bytes("run @normal --duels 6", 3);
    typed(&sandbox, "run @normal --duels 6 --shard 3/3 --out again").exits(0);
    typed(&sandbox, "run @normal --duels 6 --shard 3/3 --seed 9 --out seeded").exits(0);
    typed(&sandbox, "run @normal --duels 6 --shard 3/3 --set enemy.health=9 --out weak").exits(0);
    typed(&sandbox, "run @normal --duels 6 --shard 3/4 --out quarter").exits(0);
    typed(&sandbox, "run @normal --duels 6 --shard 3/3 --out short").exits(0);
    sandbox.write("short/duels.part", sandbox.read("short/duels.part").lines().next().unwrap());
    sandbox.write("bare/.sparring-lock", "");
    kill_midway(
        &sandbox,
        "sweep @normal --vary knobs.assist=0:1:0.001 --duels 16 --shard 3/3",
        "killed",
    );
    for (folders, phrases) in [
        ("", ["shard 3/3", "missing"]),
        ("s3 again", ["again", "repeated"]),
        ("seeded", ["seeded", "the seed differs"]),
        ("weak", ["weak", "the scenario differs"]),
        ("quarter", ["quarter", "number of shards"]),
        ("short", ["short", "damaged"]),
        ("bare", ["bare", "unfinished"]),
        ("killed", ["killed", "--resume"]),
        ("whole", ["whole", "not a shard"]),
        ("nowhere", ["nowhere", "not a folder"]),
    ] {
        typed(&sandbox, &format!("merge s1 s2 {folders} --out out")).exits(2).says(&phrases);
        assert!(!sandbox.path("out").exists());
    }
    typed(&sandbox, "merge s1 s2 s3 --out s1").exits(2).says(&["holds a shard"]);
    typed(&sandbox, "run @normal --shard 1/2 --out whole").exits(2).says(&["holds a run"]);
    for shard in ["0/2", "3/2", "1", "1/0"] {
        typed(&sandbox, &format!("run @normal --shard {shard}")).exits(2).says(&["from 1 to N"]);
    }
}

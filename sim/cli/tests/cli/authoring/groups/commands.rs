//! Every command takes a group.

use crate::browser::Browser;
use crate::sandbox::{Sandbox, model, scenario};
use crate::shards::merges_to_the_same_bytes;
use crate::sweep::typed;

#[test]
fn the_shipped_groups_pass_the_budgets_and_reward_skill() {
    for name in ["ambush", "duo", "horde"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&["gate", &scenario(name), "--duels=512", "--out=out"]);
        let wins = sandbox.metric("out", "player_win_rate");
        assert!(wins[0] + 0.2 < wins[3], "{name} {wins:?}");
        assert!(sandbox.metric("out", "stuck_share").iter().all(|&it| it < 0.03), "{name}");
    }
}

#[test]
fn the_bytes_are_the_same_for_any_threads_and_any_shards() {
    let sandbox =
        merges_to_the_same_bytes("run @duo --duels 70 --bots casual,expert --threads 2", 3);
    typed(&sandbox, "run @duo --duels 70 --bots casual,expert --threads 1 --out alone").exits(0);
    assert_eq!(sandbox.results("alone"), sandbox.results("whole"));
    // A replay watches every tick, and must give the run's digest.
    typed(&sandbox, "replay --from whole --bot expert --duel 69").exits(0).prints(&["squire"]);
    typed(&sandbox, "compare whole merged").prints(&["expert"]);
    typed(&sandbox, "report merged").exits(0);
}

#[test]
fn the_gate_passes_an_unchanged_group_and_stops_one_kinds_bad_model() {
    let sandbox = Sandbox::new();
    typed(&sandbox, "baseline @ambush --duels 512 --bots casual --out base.csv").exits(0);
    let gate = |flags: &[&str]| {
        sandbox.run(
            &[
                &[
                    "gate",
                    &scenario("ambush"),
                    "--baseline=base.csv",
                    "--duels=512",
                    "--bots=casual",
                    "--out=out",
                ],
                flags,
            ]
            .concat(),
        )
    };
    gate(&[]).exits(0);
    gate(&["--model", &format!("soldier={}", model("torch-legacy"))]).exits(1).prints(&["soldier"]);
    typed(&sandbox, "run @duo --model x.onnx").exits(2).says(&["--model KIND=FILE"]);
}

#[test]
fn sweep_and_tune_turn_a_groups_keys() {
    let sandbox = Sandbox::new();
    typed(
        &sandbox,
        "sweep @ambush --vary enemies.soldier.count=1,3 --bots casual --duels 128 --out sweep",
    )
    .exits(0);
    let rows = sandbox
        .rows("sweep/sweep.csv")
        .into_iter()
        .filter(|row| row["metric"] == "player_win_rate");
    let wins = Vec::from_iter(rows.map(|row| row["value"].parse::<f64>().unwrap()));
    assert!(wins[0] > wins[1] + 0.2, "{wins:?}");
    typed(&sandbox, "tune @ambush --vary enemies.soldier.health=10:100 --bots casual --target player_win_rate=0.5+-0.1 --duels 512 --out tuned").exits(0).prints(&["enemies.soldier.health"]);
}

#[test]
fn attempts_name_each_kinds_moves() {
    let sandbox = Sandbox::new();
    typed(&sandbox, "attempts @ambush --bots skilled --people 32 --out out")
        .exits(0)
        .prints(&["soldier.slash"]);
}

#[test]
fn record_and_frames_take_one_kind() {
    let sandbox = Sandbox::new();
    typed(&sandbox, "record @ambush --duels 2 --out data.csv")
        .exits(2)
        .says(&["--kind `archer` or `soldier`"]);
    for (kind, action) in [("archer", "shoot"), ("soldier", "light_attack")] {
        typed(&sandbox, &format!("record @ambush --kind {kind} --set enemies.{kind}.features.friends.value=enemy.friends --duels 2 --out {kind}.csv")).exits(0);
        let rows = sandbox.rows(&format!("{kind}.csv"));
        assert!(rows.iter().any(|row| row["action"] == action), "{kind}");
    }
    typed(&sandbox, "frames @ambush").exits(2).says(&["--kind"]);
    typed(&sandbox, "frames @ambush --kind archer").exits(0).prints(&["bolas"]);
}

#[test]
fn a_groups_log_gives_telemetry_the_runs_counts() {
    let sandbox = Sandbox::new();
    let flags = "--set director.enabled=false --set guard.fairness=false";
    typed(&sandbox, &format!("run @ambush --bots novice --duels 1 --out run {flags}")).exits(0);
    typed(&sandbox, &format!("replay @ambush --bot novice --events log.jsonl {flags}")).exits(0);
    assert!(sandbox.read("log.jsonl").contains(r#""enemyId":"soldier 2""#));
    typed(&sandbox, "telemetry log.jsonl --out seen");
    for metric in ["unavoidable_hit_rate", "reaction_violation_rate", "attack_during_stun_rate"] {
        assert_eq!(sandbox.metric("seen", metric)[0], sandbox.metric("run", metric)[0], "{metric}");
    }
}

#[test]
fn profile_times_the_whole_group_with_its_director() {
    let sandbox = Sandbox::new();
    typed(
        &sandbox,
        "profile @ambush --bots novice --duels 1 --evict-mib 1 --out out --trace trace.json",
    )
    .exits(0);
    let rows = sandbox.rows("out/timing/latency.csv");
    let count = |stage: &str| {
        rows.iter().find(|row| row["stage"] == stage).unwrap()["count"].parse::<u64>().unwrap()
    };
    // It looks round on one tick in six.
    assert!(count("director") >= count("tick") / 6 && count("infer") > 0);
    assert!(sandbox.read("trace.json").contains("soldier 1: "));
    typed(&sandbox, "profile @ambush --agents 10 --out out").exits(2).says(&["timed whole"]);
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn the_viewer_draws_the_room_the_fighters_the_camera_and_the_tokens() {
    let sandbox = Sandbox::new();
    typed(&sandbox, "replay @ambush --bot skilled --html duel.html").exits(0);
    let mut browser = Browser::open(&sandbox.path("duel.html"));
    browser
        .evaluate("show(shown.hits.find((it) => it.attack.startsWith('soldier')).tick - 1) ?? 0");
    let counts = [".obstacle", ".player", ".enemy", ".camera", ".token"]
        .map(|it| browser.count(&format!("#room {it}")));
    assert_eq!(counts, [4, 1, 4, 1, 1]);
    let before = browser.text("#clock");
    browser.click("#next-hit");
    assert_ne!(browser.text("#clock"), before);
    assert!(
        browser.text("#proof").contains("avoidable")
            || browser.text("#proof").contains("unreactable")
    );
    assert_eq!(browser.faults(), [""; 0]);
    browser.check_looks("group");
}

use super::{DUMMY, fight};

/// An enemy that starts one long attack as soon as it may, and asks again each tick.
fn attacker(name: &str, y: i32, weight: u32) -> String {
    format!(
        "enemies.{name} = {{ at = [3, {y}], weight = 0, attack_weight = {weight}, guard.fairness = false, ai.steps = [{{ attack = 'blow' }}] }}\n"
    )
}

#[test]
fn with_12_for_places_a_soldier_and_a_troll_close_in_and_a_second_soldier_waits() {
    let sandbox = fight(&format!(
        "{DUMMY}arena.player_at = [0, 0]\ndirector.places = 12\n[enemies]\nnear = {{ from = SOLDIER, at = [3, 0], weight = 4 }}\n\
         troll = {{ from = SOLDIER, at = [0, 4], weight = 8 }}\nfar = {{ from = SOLDIER, at = [-9, 0], weight = 4 }}"
    ));
    for tick in [30, 300, 900] {
        let waits = ["near", "troll", "far"]
            .map(|name| sandbox.line_of(name, tick, &[]).contains("waits for a place"));
        assert_eq!(waits, [false, false, true], "tick {tick}");
    }
    assert!(!sandbox.line_of("far", 300, &["--set=director.places=16"]).contains("waits"));
}

#[test]
fn with_10_for_attacks_a_charge_and_a_swing_go_together_and_a_lunge_is_refused() {
    // The nearest ask first: the charge, the lunge, and then the swing.
    let enemies = [("charge", 0, 6), ("lunge", 2, 5), ("swing", -3, 3)]
        .map(|(name, y, weight)| attacker(name, y, weight));
    let sandbox = fight(&format!(
        "{DUMMY}arena.player_at = [0, 0]\nenemy.moves.blow = {{ windup = '2s', damage = 1, reach = 6 }}\n\
         director = {{ tokens = 3, attacks = 10, without = 'gap' }}\n{}",
        enemies.concat()
    ));
    let attacks = ["charge", "swing", "lunge"]
        .map(|name| sandbox.line_of(name, 60, &[]).contains("blow windup"));
    assert_eq!(attacks, [true, true, false]);
    sandbox.play_file("fight.toml", 1, "out", &[]);
    assert!(sandbox.total("out/duels.csv", "vetoed_attacks", &[]) > 0.0);
}

const FOUR_SOLDIERS: &str =
    "run.bots = 'casual, skilled'\nenemies.soldier = { from = SOLDIER, count = 4, health = 80 }";

#[test]
fn no_more_attack_at_once_than_there_are_tokens() {
    let sandbox = fight(FOUR_SOLDIERS);
    let most = |flags: &[&str]| {
        sandbox.play_file(
            "fight.toml",
            64,
            "out",
            &[flags, &["--set=director.without=gap,attacks,places"]].concat(),
        );
        sandbox.metric("out", "most_attackers")
    };
    assert_eq!(most(&["--set=director.tokens=1"]), [1.0; 2]);
    assert_eq!(most(&["--set=director.tokens=2"]), [2.0; 2]);
    assert_eq!(
        most(&[
            "--set=director.tokens=1",
            "--set=curves.difficulty.director_tokens=[1, 3]",
            "--set=knobs.difficulty=1"
        ]),
        [3.0; 2]
    );
    assert_eq!(most(&["--set=director.enabled=false"]), [4.0; 2]);
}

#[test]
fn four_soldiers_with_no_director_and_no_fairness_are_cheap_and_the_report_blames_the_overlap() {
    let sandbox = fight(FOUR_SOLDIERS);
    sandbox.play_file("fight.toml", 256, "fair", &[]);
    sandbox.play_file(
        "fight.toml",
        256,
        "mob",
        &["--set=director.enabled=false", "--set=guard.fairness=false"],
    );
    let [fair, mob] = ["fair", "mob"].map(|out| sandbox.metric(out, "cheap_damage_share"));
    assert!(
        fair.iter().zip(&mob).all(|(fair, mob)| *mob >= 3.0 * fair && *mob > 0.1),
        "{fair:?} and {mob:?}"
    );
    assert!(sandbox.read("mob/report.html").contains("overlap other enemies"));
    let incidents = sandbox.rows("mob/incidents.csv");
    let overlap = incidents.iter().find(|row| row["detail"] == "overlap").unwrap();
    assert!(overlap["enemy"].starts_with("soldier ") && overlap["move"].starts_with("soldier."));
    let which = [("--bot", "bot"), ("--duel", "duel"), ("--tick", "tick")]
        .map(|(flag, column)| format!("{flag}={}", overlap[column]));
    sandbox
        .ok(&["replay", "--from=mob", &which[0], &which[1], &which[2]])
        .prints(&["runs into another enemy's attack"]);
}

/// Two swings all round and out of reach of any roll. The second lands `gap_ms` after the first.
fn pincer(gap_ms: u32) -> crate::sandbox::Sandbox {
    let swing = "recovery = '60s', damage = 1, hitstun = '0ms', poise_damage = 0, reach = 30, arc = 360, unparryable = true";
    let kind = |name: &str, x: i32, ms: u32| {
        format!("enemies.{name} = {{ at = [{x}, 1], moves.blow.windup = '{ms}ms' }}\n")
    };
    fight(&format!(
        "{DUMMY}player.poise = 1000\narena.player_at = [0, 0]\ndirector.enabled = false\nguard.fairness = false\nai.steps = [{{ attack = 'blow' }}]\n\
         enemy.moves.blow = {{ windup = '1s', active = '250ms', {swing} }}\n{}{}",
        kind("first", 3, 1000),
        kind("second", 5, 1000 + gap_ms),
    ))
}

#[test]
fn an_escape_into_another_attack_is_no_escape() {
    // A roll is safe for 433 ms of its 700. It covers two swings that come together, and ends before one that comes late.
    for (gap_ms, overlaps) in [(0, 0.0), (250, 1.0), (1500, 0.0)] {
        let sandbox = pincer(gap_ms);
        sandbox.play_file("fight.toml", 1, "out", &[]);
        let of_first = |column| sandbox.total("out/moves.csv", column, &[("move", "first.blow")]);
        assert_eq!(
            [of_first("hits"), of_first("overlap_hits"), of_first("unavoidable_hits")],
            [1.0, overlaps, overlaps],
            "{gap_ms}"
        );
    }
}

#[test]
fn a_hit_from_outside_the_camera_is_cheap_unless_it_is_announced() {
    let sandbox = fight(&format!(
        "{DUMMY}arena.player_at = [0, 0]\ncamera.turn_speed = 1\nenemy.moves.blow = {{ windup = '800ms', recovery = '2s', damage = 5, reach = 6 }}\n\
         enemies.decoy = {{ at = [2, 0], ai.steps = [{{ wait = '1s' }}] }}\nenemies.sneak = {{ at = [-4, 0], ai.steps = [{{ attack = 'blow' }}] }}"
    ));
    let figures = |set: &str| {
        sandbox.play_file("fight.toml", 1, "out", &["--set", set]);
        ["hits", "offscreen_hits", "cheap_damage_milli"]
            .map(|it| sandbox.total("out/duels.csv", it, &[]))
    };
    let [hits, offscreen, cheap] = figures("director.without=offscreen");
    assert!(
        hits > 3.0 && offscreen == hits && cheap == 5000.0 * hits,
        "{hits} {offscreen} {cheap}"
    );
    assert_eq!(figures("director.offscreen=announce"), [hits, hits, 0.0]);
    assert_eq!(figures("director.offscreen=forbid"), [0.0; 3]);
    assert_eq!(figures("camera.arc=360"), [hits, 0.0, 0.0]);
    assert!(sandbox.metric("out", "surrounded_share")[0] > 0.0);
}

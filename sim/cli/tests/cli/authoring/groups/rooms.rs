use super::{DUMMY, fight};
use crate::sandbox::Sandbox;

const WALLED: &str = "[arena]\nsize = [20, 14]\nplayer_at = [-6, -4]\nwalls.middle = { from = [0, -7], to = [0, 4] }\n\
                      [enemies.soldier]\nfrom = SOLDIER\nat = [6, -4]\nhealth = 100\n";

#[test]
fn with_a_wall_between_them_and_a_way_round_fighters_meet_in_every_duel() {
    let sandbox = fight(WALLED);
    sandbox.play_file("fight.toml", 128, "out", &[]);
    assert_eq!(sandbox.metric("out", "timeout_rate"), [0.0; 4]);
    assert!(sandbox.metric("out", "stuck_share").iter().all(|&it| it < 0.02));

    // The enemy finds the way too, once it has heard the player.
    let sandbox = fight(&format!("{DUMMY}{WALLED}aggro.hearing = 30"));
    sandbox.play_file(
        "fight.toml",
        16,
        "out",
        &["--set=bots.dummy.rules=[{ when = 'time < 1', do = 'roll' }]"],
    );
    assert!(sandbox.rows("out/duels.csv").iter().all(|row| row["hits"] != "0"));
}

#[test]
fn an_enemy_behind_a_friend_in_a_passage_is_stuck() {
    let sandbox = fight(&format!(
        "{DUMMY}arena = {{ corners = [[-6, -1], [6, -0.2], [-6, 1]], player_at = [-4, 0] }}\n\
         enemies.coward = {{ at = [-2, 0], ai.steps = [{{ approach = 0.1 }}] }}\nenemies.wall = {{ at = [-3, 0], ai.steps = [{{ wait = '1s' }}] }}\nenemy.moves.taunt.recovery = '1s'"
    ));
    sandbox.play_file("fight.toml", 1, "out", &[]);
    assert!(
        sandbox.metric("out", "stuck_share")[0] > 0.5,
        "{:?}",
        sandbox.metric("out", "stuck_share")
    );
}

#[test]
fn check_refuses_a_start_in_a_wall_or_out_of_reach_with_its_line() {
    for (from, to, phrases) in [
        ("at = [6, -4]", "at = [0, 1]", ["fight.toml:9", "inside a wall"]),
        ("to = [0, 4]", "to = [0, 7]", ["fight.toml:9", "no way between"]),
        ("player_at = [-6, -4]", "player_at = [-60, 0]", ["fight.toml:5", "outside"]),
        ("health = 100", "count = 40", ["fight.toml:", "at most 32"]),
        ("health = 100", "helth = 100", ["fight.toml:10", "did you mean `health`"]),
        ("health = 100", "time_limit = '9s'", ["fight.toml:10", "the whole fight"]),
        ("health = 100", "moves.slash.damage = -1", ["fight.toml:10", "damage"]),
    ] {
        fight(&WALLED.replace(from, to)).run(&["check", "fight.toml"]).exits(2).says(&phrases);
    }
}

#[test]
fn a_ring_of_fire_waits_for_its_condition_and_closes_in() {
    let sandbox = fight(&format!(
        "{DUMMY}arena.player_at = [-6, 0]\nenemies.idler = {{ ai.steps = [{{ wait = '1s' }}], moves.taunt.recovery = '1s' }}\n\
         arena.zones.fire = {{ at = [0, 0], radius = 12, outside = true, closes_to = 0.1, closes_in = '4s', damage = 3, affects = 'players', when = 'time > 10' }}"
    ));
    let damage = |flags: &[&str]| {
        sandbox.play_file("fight.toml", 1, "out", flags);
        sandbox.total("out/duels.csv", "zone_damage_milli", &[]) / 1000.0
    };
    assert!((12.0..=24.0).contains(&damage(&[])), "{}", damage(&[]));
    assert_eq!(damage(&["--set=arena.zones.fire.when=time > 30"]), 0.0);
    // It has time to walk into what is left.
    assert_eq!(damage(&["--set=arena.zones.fire.closes_to=3"]), 0.0);
}

#[test]
fn a_push_over_a_ledge_kills_and_a_wall_there_does_not() {
    let sandbox = fight(&format!(
        "{DUMMY}arena = {{ size = [10, 10], ledge = true, player_at = [-4, 0] }}\n[enemies.ram]\nat = [-2, 0]\nai.steps = [{{ attack = 'shove' }}]\n\
         moves.shove = {{ windup = '800ms', recovery = '2s', damage = 1, poise_damage = 100, reach = 3, pushback = 3 }}"
    ));
    for (ledge, falls) in [(true, 1.0), (false, 0.0)] {
        sandbox.play_file("fight.toml", 1, "out", &[&format!("--set=arena.ledge={ledge}")]);
        assert_eq!(sandbox.total("out/duels.csv", "player_falls", &[]), falls);
        assert_eq!(sandbox.total("out/moves.csv", "kills", &[("move", "ram.shove")]), falls);
    }
}

#[test]
fn mud_slows_only_those_whom_it_affects() {
    let sandbox = fight(&format!(
        "{DUMMY}arena = {{ player_at = [-8, 0], zones.mud = {{ at = [0, 0], radius = 12, speed = 0.5 }} }}\n\
         enemies.walker = {{ at = [8, 0], walk_speed = 2, ai.steps = [{{ approach = 1 }}], moves.taunt.recovery = '1s' }}"
    ));
    assert!(sandbox.line_of("walker", 240, &[]).contains("at [4.0, 0.0]"));
    let dry = sandbox.line_of("walker", 240, &["--set=arena.zones.mud.affects=players"]);
    assert!(dry.contains("at [0.0, 0.0]") || dry.contains("at [-0.0, 0.0]"), "{dry}");
}

/// The name of the best trick that a small search finds, and its win rate.
fn best_trick(lines: &str) -> (String, f64) {
    let sandbox: Sandbox = fight(&format!(
        "time_limit = '60s'\nguard.fairness = false\n\
         ai.steps = [{{ approach = 2.2, run = true }}, {{ attack = 'cut' }}]\n\
         enemy.moves.cut = {{ windup = '150ms', recovery = '700ms', damage = 25, reach = 2.2, arc = 360, threat = 'unblockable', unparryable = true }}\n{lines}"
    ));
    sandbox.run(&["exploit", "fight.toml", "--set=exploit.duels=4000", "--out=out"]);
    let best = sandbox.rows("out/exploits.csv").remove(0);
    (best["bot"].clone(), best["win_rate"].parse().unwrap())
}

#[test]
fn exploit_pushes_an_enemy_into_a_pit() {
    let (name, wins) = best_trick(
        "player.moves.light.pushback = 2.5\narena.player_at = [-5, 4]\narena.pits.well = { at = [0, 0], radius = 2.5 }\n\
         enemies.brute = { at = [3.2, 0], health = 5000, poise = 1, walk_speed = 0.1, run_speed = 0.1, moves.cut.damage = 5 }",
    );
    assert!(name.starts_with("pit_") && wins > 0.8, "{name} {wins}");
}

#[test]
fn exploit_shoots_from_beyond_a_leash() {
    let (name, wins) = best_trick(
        "player.moves.dart = { windup = '300ms', recovery = '400ms', damage = 8, stamina = 8, projectile = { speed = 20, range = 14 } }\n\
         arena.player_at = [-5, 0]\nenemies.brute = { at = [5, 0], health = 200, poise = 1000, run_speed = 8, aggro.leash = 3 }",
    );
    assert!(name.starts_with("leash_") && wins > 0.8, "{name} {wins}");
}

#[test]
fn exploit_holds_a_doorway() {
    let (name, wins) = best_trick(
        "player.moves.light = { reach = 3, arc = 40, stamina = 0, pushback = 0.5 }\ndirector.enabled = false\n[arena]\nsize = [20, 14]\nplayer_at = [-2, 2]\n\
         walls = { north = { from = [0, 7], to = [0, 1] }, south = { from = [0, -7], to = [0, -1] } }\n\
         [enemies.rat]\ncount = 20\nat = [7, 0]\nhealth = 12\npoise = 1\nrun_speed = 2.5\nwalk_speed = 2.5\naggro = { sight_arc = 360, hearing = 30 }\n\
         moves.cut.reach = 1.2\nai.steps = [{ approach = 1.4 }, { attack = 'cut' }]",
    );
    assert!(name.starts_with("doorway_") && wins > 0.8, "{name} {wins}");
}

#[test]
fn exploit_hides_behind_a_pillar() {
    let (name, wins) = best_trick(
        "player.moves.flask.heal = 1\nplayer.moves.dart = { windup = '300ms', recovery = '400ms', damage = 20, projectile = { speed = 20, range = 14 } }\n\
         arena = { player_at = [-3, 2], pillars.p = { at = [-2, 0], radius = 1 } }\n\
         [enemies.turret]\nat = [6, 0]\nhealth = 240\npoise = 1000\nwalk_speed = 0.1\nrun_speed = 0.1\nai.steps = [{ attack = 'cut' }]\n\
         moves.cut = { windup = '2s', active = '1s', recovery = '2s', reach = 40, damage = 60 }",
    );
    assert!(name.starts_with("cover_") && wins > 0.8, "{name} {wins}");
}

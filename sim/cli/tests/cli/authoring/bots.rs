use super::{extending, rises};
use crate::sandbox::Sandbox;

/// Shares no name and no timing with the shipped player, and has no shield or parry.
const SPEAR: &str = r#"
[player]
health = 150
stamina = 60
stamina_regen = 30
block_arc = 0
without = ["light", "heavy", "riposte", "roll", "parry", "flask"]
[player.moves]
"estoc léger" = { windup = "22f", active = "4f", recovery = "19f", damage = 13, reach = 2.6, arc = 30, stamina = 9 }
javelin = { windup = "40f", recovery = "30f", damage = 15, projectile = { speed = 20 }, stamina = 15, cooldown = "9s" }
slide = { windup = "2f", active = "22f", recovery = "12f", invulnerable = "active", stamina = 8, motion = [{ distance = 2 }] }
bandage = { windup = "45f", recovery = "45f", heal = 60, charges = 1 }
"#;

#[test]
fn win_rates_rise_by_tier_with_another_moveset() {
    let sandbox = Sandbox::new();
    sandbox.write("spear.toml", extending("normal") + SPEAR);
    sandbox.play_file("spear.toml", 400, "out", &[]);
    let wins = sandbox.metric("out", "player_win_rate");
    assert!(rises(&wins), "{wins:?}");
    for name in ["estoc léger", "javelin", "slide", "bandage"] {
        assert!(sandbox.total("out/moves.csv", "uses", &[("move", name)]) > 0.0, "{name}");
    }
}

#[test]
fn win_rates_rise_with_skill_and_fall_with_one_trait_set_by_hand() {
    let sandbox = Sandbox::new();
    let bots = "[bots]\nslow = { skill = 0.5, reaction_mu = '700ms' }\nlow.skill = 0.5\nmiddle.skill = 0.65\nhigh.skill = 0.8";
    sandbox.write("bots.toml", extending("normal") + bots);
    sandbox.play_file("bots.toml", 400, "out", &["--bots", "slow,low,middle,high"]);
    let wins = sandbox.metric("out", "player_win_rate");
    assert!(rises(&wins), "{wins:?}");
}

#[test]
fn each_style_fights_in_its_own_way() {
    let styles = ["dodger", "parrier", "blocker", "masher", "kiter"];
    let sandbox = Sandbox::new();
    sandbox.play(
        "boss",
        100,
        "out",
        &["--bots", &styles.join(","), "--set", "player.block_damage=0.1"],
    );
    let per_second = |moves: &[&str]| {
        styles.map(|bot| {
            let uses = moves.iter().map(|name| {
                sandbox.total("out/moves.csv", "uses", &[("bot", bot), ("move", name)])
            });
            uses.sum::<f64>() / sandbox.total("out/duels.csv", "ticks", &[("bot", bot)]) * 60.0
        })
    };
    let (rolls, parries, attacks) =
        (per_second(&["roll"]), per_second(&["parry"]), per_second(&["light", "heavy"]));
    let place_of = |rates: [f64; 5], pick: fn(f64, f64) -> f64| {
        let extreme = rates.into_iter().reduce(pick).unwrap();
        styles[rates.iter().position(|&rate| rate == extreme).unwrap()]
    };
    assert_eq!(place_of(parries, f64::max), "parrier");
    assert_eq!(place_of(attacks, f64::max), "masher");
    assert_eq!(place_of(attacks, f64::min), "kiter");
    assert!(rolls[0] > rolls[1] && rolls[0] > rolls[2], "{rolls:?}");

    // Only a blocker minds a shield that lets most of a blow through.
    let before = sandbox.metric("out", "player_win_rate");
    sandbox.play(
        "boss",
        100,
        "out",
        &["--bots", "dodger,blocker", "--set", "player.block_damage=0.9"],
    );
    let after = sandbox.metric("out", "player_win_rate");
    assert!(after[0] > before[0] - 0.1 && after[1] < before[2] - 0.2, "{before:?} {after:?}");
}

#[test]
fn a_restriction_is_kept_and_each_build_uses_its_special_on_a_cooldown() {
    let sandbox = Sandbox::new();
    sandbox.play("boss", 50, "out", &["--bots", "balanced,no_parry,no_flask,fast,heavy"]);
    let uses = |bot, name| sandbox.total("out/moves.csv", "uses", &[("bot", bot), ("move", name)]);
    for (bot, name) in [("no_parry", "parry"), ("no_flask", "flask")] {
        assert!(uses(bot, name) == 0.0 && uses("balanced", name) > 0.0, "{bot}");
    }
    for (bot, special, cooldown_ticks) in [("fast", "flurry", 720.0), ("heavy", "quake", 900.0)] {
        let most = 50.0 + sandbox.total("out/duels.csv", "ticks", &[("bot", bot)]) / cooldown_ticks;
        assert!(
            (100.0..=most).contains(&uses(bot, special)),
            "{bot}: {} of {most}",
            uses(bot, special)
        );
    }
}

//! A change to a fight moves the players' wins as it would move a person's.

use std::fs;

use sparring_bout::combat::MoveId;
use sparring_bout::unstable;

use crate::*;

#[test]
fn an_enemy_move_that_is_never_made_changes_no_duel() {
    let unused = [
        r#"aaa = { windup = "260ms", recovery = "500ms", damage = 15, reach = 2.0 }"#,
        r#"mmm = { windup = "4s", recovery = "1s", damage = 90, reach = 9, threat = "grab" }"#,
        r#"zzz = { windup = "100ms", damage = 5, projectile = { speed = 30, range = 30 } }"#,
    ];
    for fight in ["normal", "boss", "skirmisher", "scripted"] {
        let lines = format!("extends = \"{fight}.toml\"\n");
        let with_more = load(&format!("{lines}[enemy.moves]\n{}", unused.join("\n")), &[]);
        let plain = load(&lines, &[]);
        for bot in ["novice", "expert"] {
            assert_eq!(
                play(&with_more, bot, 12, &mut ()),
                play(&plain, bot, 12, &mut ()),
                "{fight}"
            );
        }
    }
}

#[test]
fn renaming_a_move_changes_no_duel() {
    // Each new name also changes the order of the moves, and so their ids.
    type Names<'a> = &'a [(&'a str, &'a str)];
    let cases: [(&str, &[&str], Names); 3] = [
        ("normal", &["fighters/soldier.toml"], &[("slash", "aaa"), ("backstep", "zzz")]),
        (
            "normal",
            &["fighters/knight.toml"],
            &[("light", "aaa"), ("roll", "bbb"), ("flask", "zzz")],
        ),
        ("boss", &["boss.toml", "parts/warden.toml"], &[("backcut", "zzz"), ("backstep", "yyy")]),
    ];
    for (fight, files, names) in cases {
        let (folder, lines) = (Folder::new(), format!("extends = \"{fight}.toml\""));
        let plain = folder.load(&lines, &[]);
        for path in files.iter().map(|file| folder.0.path().join(file)) {
            let text = fs::read_to_string(&path).unwrap();
            let renamed =
                names.iter().fold(text.clone(), |text, (old, new)| text.replace(old, new));
            assert_ne!(renamed, text);
            fs::write(path, renamed).unwrap();
        }
        let renamed = folder.load(&lines, &[]);
        for bot in TIERS {
            assert_eq!(
                play(&renamed, bot, 12, &mut ()),
                play(&plain, bot, 12, &mut ()),
                "{names:?}"
            );
        }
    }
}

#[test]
fn every_tier_walks_behind_an_enemy_that_cannot_turn() {
    let statue = format!(
        r#"{FIGHTERS}guard.fairness = false
        ai.steps = [{{ attack = "slash" }}]
        [enemy]
        health = 600
        poise = 1000
        turn_speed = 0.01
        moves.slash = {{ damage = 30, recovery = "300ms", stamina = 0, tracking = "0ms", motion = [] }}"#
    );
    let kinds: [&[(&str, &str)]; 5] = [
        &[],
        &[("enemy.moves.slash.arc", "200")],
        &[("enemy.moves.slash.reach", "3.5"), ("enemy.radius", "1")],
        &[("enemy.moves.slash.windup", "300ms")],
        &[("enemy.moves.slash.windup", "1200ms"), ("enemy.moves.slash.threat", "unblockable")],
    ];
    for sets in kinds {
        let encounter = load(&statue, sets);
        for bot in TIERS {
            let wins = win_rate(&encounter, bot, 96);
            assert!(wins >= 0.9, "{bot} wins {wins} with {sets:?}");
        }
    }
}

#[test]
fn no_poor_move_costs_a_tier_more_than_three_points() {
    let poor = [
        r#"{ windup = "900ms", recovery = "900ms", damage = 3, reach = 1.8, stamina = 30 }"#,
        r#"{ windup = "100ms", recovery = "150ms", damage = 1, reach = 1.8, stamina = 20 }"#,
        r#"{ windup = "400ms", recovery = "500ms", damage = 11, reach = 1.8, stamina = 20 }"#,
        r#"{ windup = "2s", recovery = "2s", damage = 40, reach = 2, stamina = 30 }"#,
        r#"{ windup = "600ms", recovery = "1500ms", damage = 26, reach = 2, stamina = 60 }"#,
        r#"{ windup = "700ms", recovery = "700ms", damage = 6, projectile = { speed = 10, range = 12 } }"#,
        r#"{ windup = "500ms", recovery = "700ms", damage = 30, reach = 2, arc = 2, tracking = "0ms", stamina = 30 }"#,
        r#"{ windup = "300ms", recovery = "400ms", damage = 30, reach = 2, inflicts = "sore", grants = "cursed" }"#,
        r#"{ windup = "100ms", active = "100ms", recovery = "900ms", invulnerable = "active", stamina = 30 }"#,
        r#"{ active = "600ms", recovery = "2s", invulnerable = "active", stamina = 60 }"#,
        r#"{ windup = "300ms", active = "33ms", recovery = "1s", parry = "active", stamina = 40 }"#,
        r#"{ windup = "3s", recovery = "2s", heal = 12 }"#,
        r#"{ role = "item", windup = "1s", recovery = "1s", grants = "cursed" }"#,
    ];
    let statuses = "statuses.cursed = { duration = \"10s\", damage = 6 }\n\
                    statuses.sore = { duration = \"1s\", speed = 0.99 }\n";
    let tiers = &TIERS[..3];
    let wins = |moves: String| {
        let encounter = load(&format!("{EVEN_FIGHT}{statuses}{moves}"), &[]);
        Vec::from_iter(tiers.iter().map(|bot| win_rate(&encounter, bot, 1536)))
    };
    let plain = wins(String::new());
    // A third of them at a time, which also tries them in company.
    for first in 0..3 {
        let some = poor.iter().enumerate().skip(first).step_by(3);
        let moves =
            String::from_iter(some.map(|(n, it)| format!("player.moves.poor_{n} = {it}\n")));
        for ((bot, with), without) in tiers.iter().zip(wins(moves.clone())).zip(&plain) {
            assert!(with >= without - 0.03, "{bot} falls from {without} to {with} with\n{moves}");
        }
    }
}

#[test]
fn nothing_that_only_helps_the_player_lowers_its_wins() {
    const DUELS: u64 = 768;
    let helps = [
        ("player.health", "115"),
        ("player.stamina", "130"),
        ("player.input_buffer", "200ms"),
        ("player.stagger_immunity", "2s"),
        ("enemy.stance", "{ full = 150, drain = 10, delay = '3s' }"),
        ("player.moves.heavy", "{ hold = ['0ms', '500ms'], charged_damage = 1.3 }"),
        ("player.moves.jump", "{ active = '450ms', invulnerable = 'active', clears = 'low' }"),
        ("player.moves.light", "{ bonus_when = 'from_behind', bonus_damage = 1.5 }"),
        (
            "player.moves.stab",
            "{ only = 'from_behind', windup = '300ms', recovery = '600ms', damage = 26, reach = 1.5, stamina = 15 }",
        ),
        (
            "player.moves.counter",
            "{ only = 'after_block', windup = '400ms', recovery = '500ms', damage = 20, reach = 2.2, stamina = 18 }",
        ),
        ("player.moves.light.damage", "14"),
        ("player.moves.heavy.damage", "27"),
        ("player.moves.roll.active", "550ms"),
        ("player.moves.heavy.hitstun", "1100ms"),
        ("enemy.moves.slash.recovery", "900ms"),
        ("enemy.moves.overhead.recovery", "1400ms"),
    ];
    for bot in &TIERS[..3] {
        let plain = win_rate(&load(EVEN_FIGHT, &[]), bot, 2 * DUELS);
        // Two and a half standard errors of the difference, with people's own variance allowed for.
        let noise = 2.5 * (1.5 * 1.5 * plain * (1.0 - plain) / DUELS as f64).sqrt();
        for help in helps {
            let helped = win_rate(&load(EVEN_FIGHT, &[help]), bot, DUELS);
            assert!(helped >= plain - noise, "{bot} falls from {plain} to {helped} with {help:?}");
        }
    }
}

#[test]
fn a_doubled_stagger_takes_clearly_more_damage() {
    for bot in TIERS {
        let [short, long] = ["1200ms", "2400ms"].map(|stagger| {
            let sets = [
                ("player.moves.heavy.hitstun", stagger),
                ("player.moves.light.poise_damage", "0"),
                // Or a hit in the stagger would renew it, and hide its length.
                ("enemy.hitstun_decay", "[1, 0]"),
                ("enemy.health", "800"),
                // A parry staggers too, for a time that does not change.
                ("player.without", "parry, riposte"),
            ];
            let counts = Counts::of(&load(EVEN_FIGHT, &sets), bot, 64);
            counts.damage_in_staggers / counts.staggers
        });
        assert!(long > short + 10.0, "{bot} deals {short} and then {long} in each stagger");
    }
}

#[test]
fn a_swing_that_is_held_for_three_seconds_is_no_easier() {
    let kinds: [&[(&str, &str)]; 4] = [
        &[],
        &[("enemy.moves.slash.threat", "unblockable")],
        &[("enemy.moves.slash.reach", "4"), ("enemy.moves.slash.arc", "60")],
        &[("enemy.moves.slash.recovery", "1200ms"), ("enemy.moves.slash.damage", "25")],
    ];
    let lines = format!(
        r#"{FIGHTERS}enemy.poise = 1000
        ai.steps = [{{ approach = 1.8 }}, {{ attack = "slash" }}, {{ wait = ["200ms", "600ms"] }}]"#
    );
    for (sets, bot) in kinds.iter().flat_map(|sets| TIERS.map(|bot| (sets, bot))) {
        let [quick, held] = ["700ms", "3s"].map(|windup| {
            let sets = [sets, &[("enemy.moves.slash.windup", windup)][..]].concat();
            let counts = Counts::of(&load(&lines, &sets), bot, 96);
            counts.enemy_hits / counts.enemy_moves
        });
        assert!(held >= quick, "{bot} is hit by {quick} and then {held} with {sets:?}");
    }
}

/// One enemy move's hits, and its swings that came out. A stagger in the windup leaves no swing.
struct Swings {
    id: MoveId,
    windup_ticks: u32,
    start_tick: u32,
    swings: f64,
    hits: f64,
}

impl Observer for Swings {
    fn stepped(&mut self, _: &State, _: [Command; 2], events: &[Event]) {
        for event in events.iter().filter(|event| event.side == Side::Enemy) {
            match event.kind {
                EventKind::MoveStarted(id) if id == self.id => self.start_tick = event.tick,
                EventKind::MoveEnded(id) if id == self.id => {
                    self.swings += f64::from(event.tick - self.start_tick >= self.windup_ticks);
                }
                EventKind::Struck { strike, contact: Contact::Hit, .. } => {
                    self.hits += f64::from(strike.move_id == self.id);
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_held_swing_is_no_easier_among_other_moves() {
    for (name, bot) in ["slash", "overhead"].iter().flat_map(|name| TIERS.map(|bot| (name, bot))) {
        let [quick, held] = ["700ms", "3s"].map(|windup| {
            let encounter = load(EVEN_FIGHT, &[(&format!("enemy.moves.{name}.windup"), windup)]);
            let scenario = &unstable::parts(&encounter).scenario;
            let mut moves = scenario.builds[0].rules.fighter(Side::Enemy).moves_by_id();
            let (id, it) = moves.find(|(_, it)| it.name == *name).unwrap();
            let mut seen =
                Swings { id, windup_ticks: it.windup_ticks, start_tick: 0, swings: 0.0, hits: 0.0 };
            play(&encounter, bot, 256, &mut seen);
            seen.hits / seen.swings
        });
        assert!(held >= quick, "{bot} is hit by {quick} and then {held} of each {name}");
    }
}

#[test]
fn the_tick_rate_does_not_change_a_fight_whose_times_need_no_rounding() {
    let lines = r#"extends = "teacher.toml"
        guard = { answer_time = "100ms", grace_time = "300ms" }
        [player.moves]
        light = { hitstun = "300ms", blockstun = "200ms" }
        heavy = { windup = "600ms", active = "100ms", recovery = "600ms", hitstun = "800ms" }
        riposte = { windup = "300ms", recovery = "600ms", hitstun = "300ms" }
        roll = { active = "400ms", recovery = "300ms" }
        parry = { windup = "100ms", active = "200ms", recovery = "400ms" }
        [enemy]
        poise = 70
        health = 440
        [enemy.moves]
        slash = { windup = "600ms", recovery = "600ms", hitstun = "300ms", blockstun = "200ms" }
        overhead = { windup = "1s", active = "100ms", hitstun = "800ms", blockstun = "200ms" }
        kick = { hitstun = "300ms" }
        knife = { windup = "700ms", hitstun = "300ms", blockstun = "200ms" }
        backstep = { recovery = "300ms" }"#;
    for (bot, duels) in [("novice", 6144), ("casual", 6144), ("skilled", 2048)] {
        let wins =
            ["30", "60", "120"].map(|hz| win_rate(&load(lines, &[("tick_hz", hz)]), bot, duels));
        let (least, most) =
            (wins.into_iter().fold(1.0, f64::min), wins.into_iter().fold(0.0, f64::max));
        assert!(
            least > 0.05 && least < 0.98,
            "{bot} is too near an end to show anything: {wins:?}"
        );
        assert!(most - least <= 0.03, "{bot}: {wins:?}");
    }
}

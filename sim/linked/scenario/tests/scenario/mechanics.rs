//! The keys of the mechanics: what they become, and what is said of a mistake in them.

use sparring_combat::{Delivery, Occasions, Side, Span};
use sparring_scenario::Overrides;

use crate::desk::{Desk, move_of, problems, sound};

/// The base's bots are classic, which gets a warning of its own.
const LEARNER: [&str; 2] = ["run.bots=casual", "bots.casual.mind=learner"];

#[test]
fn times_and_amounts_become_the_ticks_worked_out_on_paper() {
    let scenario = sound(
        "enemy.stance = { full = 80, drain = 12, delay = '6s', parried = 0.5 }
        enemy.hit_stop = '50ms'
        statuses.bleed = { build_up = { full = 90, decay = 3 } }
        enemy.moves.slash = { hold = ['100ms', '900ms'], release = '150ms', build_up = 'bleed 30' }
        enemy.moves.pool = { windup = '1s', damage = 4, hazard = { aimed = true, delay = '2s' } }
        player.moves.roll.perfect = '100ms'
        player.moves.jab = { only = 'after perfect dodge, From_Behind' }",
        &LEARNER,
    );
    let stance = scenario.builds[0].rules.fighter(Side::Enemy).stance.unwrap();
    assert_eq!(
        (stance.full_milli, stance.drain_milli_per_tick, stance.delay_ticks, stance.broken_ticks),
        (80_000, 200, 360, 180)
    );
    let slash = move_of(&scenario, Side::Enemy, "slash");
    let hold = slash.hold.unwrap();
    assert_eq!((hold.tick, hold.least_ticks, hold.most_ticks), (21, 6, 54));
    assert_eq!((slash.strikes[0].hit_stop_ticks, slash.strikes[0].build_ups[0].1), (3, 30_000));
    let pool = &move_of(&scenario, Side::Enemy, "pool").strikes[0];
    let Delivery::Hazard(hazard) = pool.delivery else { panic!("{pool:?}") };
    assert_eq!((hazard.delay_ticks, hazard.live_ticks, pool.hit_stop_ticks), (120, 6, 0));
    assert_eq!(move_of(&scenario, Side::Player, "roll").perfect, Span { start: 0, end: 6 });
    assert_eq!(
        move_of(&scenario, Side::Player, "jab").only,
        Occasions::AFTER_PERFECT_DODGE | Occasions::FROM_BEHIND
    );
}

#[test]
fn tracking_takes_whatever_a_window_does() {
    let slash = |tracking: &str| {
        let scenario = sound(&format!("enemy.moves.slash.tracking = {tracking}"), &[]);
        move_of(&scenario, Side::Enemy, "slash").clone()
    };
    let alike = [
        ("'windup'", "'500ms'"),
        ("'never'", "'0ms'"),
        ("'always'", "'1s'"),
        ("'active'", "['500ms', '600ms']"),
    ];
    for (word, time) in alike {
        assert_eq!(slash(word), slash(time), "{word}");
    }
    assert_ne!(slash("'active'"), slash("'600ms'"));
}

#[test]
fn a_mistake_gets_one_message_with_its_fix() {
    let cases = [
        ("enemy.moves.slash.hold = ['900ms', '0ms']", "write the least first"),
        ("enemy.moves.slash = { hold = '1s', release = '600ms' }", "500ms can be seen"),
        ("player.moves.roll.hold = '1s'", "write a `windup`"),
        ("player.moves.jab = { hold = ['0s', '1s'], hold_until = 'distance < 2' }", "remove it"),
        ("enemy.moves.slash = { hold = ['0s', '1s'], hold_until = 'chance(0.1)' }", "dice"),
        ("enemy.stance = { drain = 5 }", "`full` is missing"),
        ("player.moves.jab.only = 'from_behnd'", "did you mean `from_behind`?"),
        ("player.moves.jab.follows = 'rol'", "did you mean `roll`?"),
        ("player.moves.jab.bonus_damage = 2", "`bonus_when` is missing"),
        ("player.moves.jab.bonus_when = 'from_behind'", "`bonus_damage` is missing"),
        ("player.wake_up.invulnerable = 'dwon'", "did you mean `down`?"),
        ("enemy.moves.slash.build_up.bleed = 30", "there is no status `bleed`"),
        ("statuses.bleed = {}\nenemy.moves.slash.build_up.bleed = 30", "has no meter"),
        ("enemy.moves.slash.hazard = {}", "a hazard has no `reach`"),
    ];
    for (text, words) in cases {
        let found = problems(text, &LEARNER);
        assert!(
            found.len() == 1 && found[0].starts_with("a.toml:") && found[0].contains(words),
            "{text}: {found:#?}"
        );
    }
}

#[test]
fn a_key_that_can_do_nothing_gets_a_warning_that_says_what_would_help() {
    const RIPOSTE: &str = "player.moves.jab.role = 'riposte'\n";
    const PARRY: &str = "player.moves.parry = { active = '200ms', parry = 'active' }\n";
    let cases = [
        (
            RIPOSTE.into(),
            "give the player a move with a `parry` window, or give the enemy a `[enemy.stance]`",
        ),
        (format!("{RIPOSTE}{PARRY}enemy.parried_stun = '0ms'"), "raise `enemy.parried_stun`"),
        (
            format!("{RIPOSTE}{PARRY}enemy.moves.slash.unparryable = true"),
            "a swing that can be parried",
        ),
        ("player.moves.jab.only = 'after_perfect_dodge'".into(), "a `perfect` time"),
        (
            "player.moves.jab.only = 'after_block'\nplayer.block_arc = 0".into(),
            "raise `player.block_arc`",
        ),
        ("player.moves.jab.follows = 'jab'".into(), "no string leads to it"),
        ("player.moves.jab.charged_damage = 2".into(), "unless `hold` is a range"),
        ("player.moves.jab.perfect = '50ms'".into(), "without an `invulnerable` window"),
        ("player.wake_up.moves = 'roll'".into(), "write `get_up`"),
        (
            "player.moves.roll.clears = 'low'\nenemy.moves.slash.tags = 'lwo'".into(),
            "did you mean `low`?",
        ),
    ];
    for (text, words) in cases {
        let found = sound(&text, &LEARNER).warnings;
        assert!(found.len() == 1 && found[0].contains(words), "{text}: {found:#?}");
    }
    for opener in [PARRY, "enemy.stance.full = 50"] {
        assert_eq!(sound(&format!("{RIPOSTE}{opener}"), &LEARNER).warnings, [""; 0]);
    }
    assert!(
        sound("enemy.stance.full = 50", &[]).warnings[0].contains("a classic bot knows nothing")
    );
}

const SHEET: &str = "Move,Windup,Hold,Release (ms),Tags,Build up,Stance damage,Hit stop,Damage,hazard.radius,Hazard delay,Tracking\n\
    slash,,0~900ms,150,low,bleed 30,25,4,,,,never\n\
    pool,60,0,,,,,,4,2,1s,\n";
const AROUND: &str = "statuses.bleed.build_up.full = 100\nplayer.moves.roll.caught_by = 'low'\n";

fn with_sheet(format: u32, csv: &str, columns: &str) -> sparring_scenario::Scenario {
    let desk = Desk::new();
    desk.write("moves.csv", csv);
    let sheet = format!("enemy.sheet = {{ file = 'moves.csv', frame_rate = 60{columns} }}");
    desk.write("a.toml", format!("format = {format}\nextends = 'base.toml'\n{AROUND}{sheet}"));
    desk.load("a.toml", &Overrides::default()).unwrap()
}

#[test]
fn a_sheet_gives_the_mechanics_that_toml_does() {
    let in_toml = sound(
        &format!(
            "{AROUND}[enemy.moves]
            slash = {{ hold = ['0ms', '900ms'], release = '150ms', tags = 'low', build_up.bleed = 30, stance_damage = 25, hit_stop = '4f', tracking = 'never' }}
            pool = {{ windup = '1s', damage = 4, hazard = {{ radius = 2, delay = '1s' }} }}"
        ),
        &[],
    );
    for csv in [SHEET.into(), SHEET.replace(',', ";").replace("0~900ms", "0 to 54")] {
        let [found, wanted] = [&with_sheet(2, &csv, ""), &in_toml]
            .map(|scenario| scenario.builds[0].rules.fighter(Side::Enemy).clone());
        assert_eq!(found, wanted, "{csv}");
    }
}

#[test]
fn in_format_1_a_later_keys_column_is_read_only_if_it_is_named() {
    let is_held = |columns| {
        let scenario = with_sheet(1, "move,damage,hold\nslash,12,30\n", columns);
        move_of(&scenario, Side::Enemy, "slash").hold.is_some()
    };
    assert!(!is_held("") && is_held(", columns = { hold = 'hold' }"));
}

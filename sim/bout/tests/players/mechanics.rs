//! The learner uses each mechanic, and answers it.

use std::collections::BTreeMap;

use sparring_bout::combat::Rules;
use sparring_bout::unstable;

use crate::*;

/// Release 1's soldier, who cannot be staggered, walks up and slashes.
const SLASHER: &str = r#"enemy = { poise = 1000, health = 500 }
ai.steps = [{ approach = 1.8 }, { attack = "slash" }, { wait = ["200ms", "600ms"] }]
"#;

/// How often each thing happened, under a name such as `player starts heavy` or `slash Hit`.
struct Tally(BTreeMap<String, f64>);

struct Counter<'a>(&'a Rules, Tally);

impl Observer for Counter<'_> {
    fn stepped(&mut self, _: &State, _: [Command; 2], events: &[Event]) {
        for &Event { side, kind, .. } in events {
            let name = |id| &self.0.move_of(side, id).name;
            let who = if side == Side::Player { "player" } else { "enemy" };
            let what = match kind {
                EventKind::MoveStarted(id) => format!("{who} starts {}", name(id)),
                EventKind::Held(id) => format!("{who} holds {}", name(id)),
                EventKind::PressKept(id) => format!("{who} buffers {}", name(id)),
                EventKind::Struck { strike, contact, .. } => {
                    format!("{} {contact:?}", name(strike.move_id))
                }
                other => format!("{who} {other:?}"),
            };
            *self.1.0.entry(what).or_default() += 1.0;
        }
    }
}

impl Tally {
    fn of(bot: &str, sets: &[(&str, &str)]) -> Self {
        let encounter = load(&format!("{FIGHTERS}{SLASHER}"), sets);
        let mut counter = Counter(unstable::parts(&encounter).rules(0), Self(BTreeMap::new()));
        play(&encounter, bot, 96, &mut counter);
        counter.1
    }

    fn count(&self, what: &str) -> f64 {
        self.0.get(what).copied().unwrap_or(0.0)
    }

    #[track_caller]
    fn per(&self, what: &str, whole: &str) -> f64 {
        assert!(self.count(whole) >= 50.0, "too few of `{whole}` in {:#?}", self.0);
        self.count(what) / self.count(whole)
    }

    #[track_caller]
    fn per_slash(&self, what: &str) -> f64 {
        self.per(what, "enemy starts slash")
    }
}

fn held_slash(bot: &str, hold: &str, release: &str) -> Tally {
    let keys = ["enemy.moves.slash.hold", "enemy.moves.slash.release", "enemy.moves.slash.windup"];
    Tally::of(bot, &Vec::from_iter(keys.into_iter().zip([hold, release, "700ms"])))
}

const VARIED: &str = r#"["0ms", "1200ms"]"#;

#[test]
fn a_varied_hold_with_a_late_release_hits_every_tier_clearly_more_than_a_fixed_one() {
    for bot in TIERS {
        let [fixed, varied] =
            ["600ms", VARIED].map(|hold| held_slash(bot, hold, "150ms").per_slash("slash Hit"));
        println!("{bot} is hit by {fixed:.3} and then {varied:.3}");
        assert!(varied > fixed + 0.1, "{bot} is hit by {fixed} and then {varied}");
    }
}

#[test]
fn the_expert_mostly_dodges_a_varied_hold_whose_release_it_can_see() {
    let tally = held_slash("expert", VARIED, "600ms");
    let (hits, dodges) = (tally.per_slash("slash Hit"), tally.per_slash("slash Dodged"));
    println!("{hits:.3} hit, and {dodges:.3} are dodged");
    assert!(hits < 0.15 && dodges > 0.5, "{hits} hit, and {dodges} are dodged");
}

#[test]
fn it_charges_in_an_opening_that_is_long_enough_and_not_in_a_short_one() {
    let [short, long] = ["300ms", "2500ms"].map(|recovery| {
        let charge = r#"{ hold = ["0ms", "600ms"], charged_damage = 2.5 }"#;
        let sets = [("player.moves.heavy", charge), ("enemy.moves.slash.recovery", recovery)];
        Tally::of("expert", &sets).per_slash("player holds heavy")
    });
    assert!(long > 0.5 && short < long / 3.0, "{short} and then {long}");
}

#[test]
fn every_tier_takes_the_critical_that_a_broken_stance_offers() {
    for bot in TIERS {
        let sets = [("enemy.stance.full", "70"), ("player.health", "300")];
        let taken =
            Tally::of(bot, &[&sets[..], &[(&format!("bots.{bot}.never"), "parry")]].concat())
                .per("riposte Hit", "enemy StanceBroken");
        assert!(taken > 0.7, "{bot} takes {taken}");
    }
}

#[test]
fn it_takes_a_strong_move_whenever_its_moment_comes() {
    const STRONG: &str = "windup = '250ms', recovery = '300ms', damage = 30, reach = 2.2";
    type Sets<'a> = &'a [(&'a str, &'a str)];
    let cases: [(&str, Sets, &str); 5] = [
        ("only = 'after_block'", &[("bots.skilled.style", "blocker")], "slash Blocked"),
        (
            "only = 'after_parry'",
            &[("enemy.parried_stun", "0ms"), ("bots.skilled.style", "parrier")],
            "slash Parried",
        ),
        (
            "only = 'after_perfect_dodge'",
            &[("player.moves.roll.perfect", "200ms")],
            "player PerfectDodge",
        ),
        ("follows = 'light'", &[("ai.steps", "[{ wait = '1s' }]")], "player starts light"),
        ("only = 'from_behind'", &[("enemy.moves.slash.recovery", "2s")], "enemy starts slash"),
    ];
    for (need, sets, moment) in cases {
        let strong = format!("{{ {need}, {STRONG} }}");
        let tally = Tally::of("skilled", &[sets, &[("player.moves.strong", &strong)]].concat());
        let taken = tally.per("strong Hit", moment);
        assert!(taken > 0.5, "with {need} it takes {taken}");
    }
}

#[test]
fn it_jumps_a_low_sweep_that_a_roll_cannot_escape_and_never_a_high_swing() {
    let with_tag = |tag| {
        let sets = [
            ("player.moves.jump", "{ active = '450ms', invulnerable = 'active', clears = 'low' }"),
            ("player.moves.roll.caught_by", "low"),
            ("enemy.moves.slash", "{ threat = 'unblockable', unparryable = true, reach = 5 }"),
            ("enemy.moves.slash.tags", tag),
        ];
        Tally::of("expert", &sets)
    };
    let (low, high) = (with_tag("low"), with_tag("high"));
    assert!(low.per_slash("player starts jump") > 0.7 && low.per_slash("slash Hit") < 0.25);
    assert!(high.per_slash("player starts jump") < 0.05 && high.per_slash("slash Hit") < 0.25);
}

#[test]
fn it_prefers_the_attack_that_builds_up_a_status() {
    let [plain, barbed] = ["0", "40"].map(|bleed| {
        let cut = format!(
            "{{ windup = '300ms', recovery = '400ms', damage = 8, reach = 1.8, stamina = 15, build_up.bleed = {bleed} }}"
        );
        let bleed = "{ build_up.full = 100, duration = '100ms', burst = 60 }";
        Tally::of("skilled", &[("statuses.bleed", bleed), ("player.moves.cut", &cut)])
            .per_slash("player starts cut")
    });
    assert!(barbed > 0.5 && barbed > 3.0 * plain, "{plain} and then {barbed}");
}

#[test]
fn rolling_out_of_a_knockdown_escapes_a_swing_that_meets_it_as_it_rises() {
    let [rising, rolling] = ["[]", "roll"].map(|moves| {
        let sets = [
            ("guard.fairness", "false"),
            ("player.health", "400"),
            ("player.wake_up", "{ get_up = '1500ms', invulnerable = 'down' }"),
            ("player.wake_up.moves", moves),
            ("enemy.moves.slash.knockdown", "true"),
        ];
        Tally::of("casual", &sets).per_slash("slash Hit")
    });
    assert!(rolling < rising - 0.2, "{rising} and then {rolling}");
}

#[test]
fn a_panicked_player_presses_into_the_buffer() {
    let sets = [
        ("player.input_buffer", "300ms"),
        ("bots.novice.panic", "1"),
        ("enemy.moves.slash.windup", "1s"),
    ];
    assert!(Tally::of("novice", &sets).per_slash("player buffers roll") > 0.05);
}

#[test]
fn a_hazard_that_shows_in_time_seldom_hits_and_a_pool_is_not_stood_in() {
    let hits = |hazard: &str| {
        let burst = format!(
            "{{ windup = '400ms', recovery = '1500ms', damage = 8, hitstun = '0ms', hazard = {{ aimed = true, {hazard} }} }}"
        );
        let sets = [
            ("guard.fairness", "false"),
            ("enemy.moves.burst", &burst),
            ("ai.steps", "[{ attack = 'burst' }, { wait = '3s' }]"),
        ];
        Tally::of("expert", &sets).per("burst Hit", "enemy starts burst")
    };
    let (blast, pool) = (hits("delay = '1500ms'"), hits("lasts = '4s', every = '400ms'"));
    // To stand in the pool would be ten hits.
    assert!(blast < 0.1 && pool < 3.5, "{blast} and {pool}");
}

#[test]
fn it_starts_no_long_attack_under_a_blast_that_it_knows_is_coming() {
    let geyser = "{ windup = '700ms', recovery = '1s', damage = 20, hazard = { aimed = true, delay = '1s' } }";
    let sets = [
        ("guard.fairness", "false"),
        ("enemy.moves.geyser", geyser),
        ("ai.steps", "[{ attack = 'geyser' }, { wait = ['500ms', '2s'] }]"),
    ];
    let hits = Tally::of("expert", &sets).per("geyser Hit", "enemy starts geyser");
    assert!(hits < 0.1, "{hits}");
}

#[test]
fn after_rolling_past_the_enemy_it_turns_before_it_swings() {
    for bot in TIERS {
        let tally =
            Tally::of(bot, &[("player.without", "heavy"), ("enemy.moves.slash.recovery", "2s")]);
        let hits = tally.per("light Hit", "player starts light");
        assert!(hits > 0.9, "{bot} lands {hits}");
    }
}

#[test]
fn it_dodges_a_homing_shot_from_afar() {
    let sets = [
        ("enemy.moves.knife.projectile", "{ speed = 8, range = 20, homing = 360 }"),
        ("ai.steps", "[{ attack = 'knife' }, { wait = '3s' }]"),
        ("player.walk_speed", "0.1"),
        ("player.run_speed", "0.1"),
        ("player.moves.roll.motion", "[]"),
        ("time_limit", "20s"),
    ];
    assert!(Tally::of("expert", &sets).per("knife Hit", "enemy starts knife") < 0.25);
}

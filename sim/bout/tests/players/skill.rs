//! Skill, practice, style and restrictions mean what they say.

use sparring_bout::combat::{Role, Rules};
use sparring_bout::unstable::{self, Reason};

use crate::*;

#[test]
fn wins_rise_with_skill_on_every_shipped_fight() {
    let files =
        fs::read_dir(in_repository("scenarios")).unwrap().map(|entry| entry.unwrap().path());
    let fights =
        Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == "toml")));
    assert!(fights.len() >= 9);
    for path in fights {
        let tiers = Options::default().set("run.bots", format!("{TIERS:?}"));
        let encounter = Encounter::load_with(&path, &tiers).unwrap();
        let wins = TIERS.map(|bot| win_rate(&encounter, bot, 320));
        let at_an_end =
            |pair: &[f64]| pair.iter().all(|it| *it < 0.02) || pair.iter().all(|it| *it > 0.98);
        assert!(
            wins.windows(2).all(|pair| pair[0] < pair[1] || at_an_end(pair)),
            "{path:?}: {wins:?}"
        );
        assert!(wins[3] > wins[0] + 0.05, "{path:?}: {wins:?}");
    }
}

#[test]
fn wins_rise_with_practice() {
    for (lines, bot) in [(EVEN_FIGHT, "casual"), ("extends = \"boss.toml\"", "skilled")] {
        let key = format!("bots.{bot}.practice");
        let [first, tenth] =
            ["0", "9"].map(|practice| win_rate(&load(lines, &[(&key, practice)]), bot, 1024));
        assert!(tenth > first + 0.15, "{lines}: {first} and then {tenth}");
    }
}

/// What a bot did, as shares of its dodges, blocks and parries, and its other habits.
#[derive(Debug, Default)]
struct Habits {
    roles: Vec<Role>,
    blocks: usize,
    runs: usize,
    reasons: Vec<Reason>,
    hits: usize,
}

struct Watcher<'a>(&'a Rules, Habits);

impl Observer for Watcher<'_> {
    fn stepped(&mut self, _: &State, commands: [Command; 2], events: &[Event]) {
        self.1.runs += usize::from(matches!(commands[0], Command::Run(_)));
        for event in events {
            match (event.side, event.kind) {
                (Side::Player, EventKind::MoveStarted(id)) => {
                    self.1.roles.push(self.0.move_of(Side::Player, id).role);
                }
                (Side::Player, EventKind::BlockRaised) => self.1.blocks += 1,
                (Side::Enemy, EventKind::Struck { contact: Contact::Hit, .. }) => self.1.hits += 1,
                _ => {}
            }
        }
    }

    fn explained(&mut self, _: sparring_bout::combat::StrikeId, reason: Reason) {
        self.1.reasons.push(reason);
    }
}

impl Habits {
    fn of(sets: &[(&str, &str)]) -> Self {
        let sets =
            Vec::from_iter(sets.iter().map(|(key, value)| (format!("bots.skilled.{key}"), *value)));
        let sets = Vec::from_iter(sets.iter().map(|(key, value)| (key.as_str(), *value)));
        let encounter = load(EVEN_FIGHT, &sets);
        let mut watcher = Watcher(unstable::parts(&encounter).rules(0), Self::default());
        play(&encounter, "skilled", 32, &mut watcher);
        watcher.1
    }

    fn uses(&self, role: Role) -> usize {
        self.roles.iter().filter(|it| **it == role).count()
    }

    fn share_of(&self, reason: Reason) -> f64 {
        self.reasons.iter().filter(|it| **it == reason).count() as f64 / self.hits as f64
    }
}

#[test]
fn a_style_is_a_taste() {
    let [balanced, dodger, parrier, blocker, masher] =
        ["balanced", "dodger", "parrier", "blocker", "masher"]
            .map(|it| Habits::of(&[("style", it)]));
    assert!(balanced.uses(Role::Dodge) > balanced.blocks + balanced.uses(Role::Parry));
    assert!(dodger.uses(Role::Dodge) > 10 * (dodger.blocks + dodger.uses(Role::Parry)));
    assert!(parrier.uses(Role::Parry) > parrier.uses(Role::Dodge));
    assert!(blocker.blocks > 2 * blocker.uses(Role::Dodge));
    assert!(masher.share_of(Reason::Greedy) > balanced.share_of(Reason::Greedy) + 0.1);
}

#[test]
fn a_bot_never_does_what_it_is_told_never_to() {
    let plain = Habits::of(&[]);
    for (name, role) in [("dodge", Role::Dodge), ("parry", Role::Parry), ("heal", Role::Heal)] {
        assert!(plain.uses(role) > 0);
        assert_eq!(Habits::of(&[("never", name)]).uses(role), 0);
    }
    assert!(plain.blocks > 0 && plain.runs > 0);
    assert_eq!(Habits::of(&[("never", "block")]).blocks, 0);
    assert_eq!(Habits::of(&[("never", "run")]).runs, 0);
}

#[test]
fn every_hit_has_a_reason_and_a_fault_shows_under_its_own() {
    let plain = Habits::of(&[]);
    assert_eq!(plain.reasons.len(), plain.hits);
    let faults = [
        (("practice", "0"), Reason::NeverSeen),
        (("misread", "0.9"), Reason::Misread),
        (("panic", "1"), Reason::Early),
        (("reaction_mu", "700ms"), Reason::Late),
        (("greed", "1"), Reason::Greedy),
        (("no_response", "0.6"), Reason::Unnoticed),
        (("wrong_button", "1"), Reason::WrongAnswer),
    ];
    for (set, reason) in faults {
        let (share, usual) = (Habits::of(&[set]).share_of(reason), plain.share_of(reason));
        assert!(share > usual + 0.04, "{set:?}: {reason:?} goes from {usual} to {share}");
    }
}

#[test]
fn a_roll_that_waits_in_the_buffer_behind_an_attack_does_not_hide_the_greed() {
    let [plain, buffered] = ["0ms", "300ms"].map(|buffer| {
        let encounter = load(EVEN_FIGHT, &[("player.input_buffer", buffer)]);
        let mut watcher = Watcher(unstable::parts(&encounter).rules(0), Habits::default());
        play(&encounter, "skilled", 1024, &mut watcher);
        watcher.1.share_of(Reason::Greedy)
    });
    assert!(plain > 0.3 && (plain - buffered).abs() < 0.06, "{plain} and then {buffered}");
}

#[test]
fn a_swing_that_lands_before_it_can_be_seen_is_never_blamed_on_greed() {
    let lines = format!(
        r#"{FIGHTERS}guard.fairness = false
        ai.steps = [{{ approach = 1.8 }}, {{ attack = "slash" }}]
        enemy.moves.slash = {{ windup = "50ms", motion = [] }}"#
    );
    let encounter = load(&lines, &[]);
    let mut watcher = Watcher(unstable::parts(&encounter).rules(0), Habits::default());
    play(&encounter, "skilled", 16, &mut watcher);
    assert_eq!(watcher.1.share_of(Reason::Greedy), 0.0);
    assert!(watcher.1.share_of(Reason::Late) > 0.9);
}

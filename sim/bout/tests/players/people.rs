//! A duel depends on its number and its person's own practice, and on nothing else that was played.

use sparring_bout::Digest;
use sparring_bout::unstable::{self, Career, DUELS_PER_PERSON, Desk, person_of};

use crate::*;

fn digest(encounter: &Encounter, duel: u64) -> u64 {
    let mut bout = encounter.start(Key::new("casual", duel)).unwrap();
    let mut digest = Digest::new(&bout);
    play_out(&mut bout, &mut encounter.scorers().unwrap(), &mut digest);
    digest.value(&bout)
}

#[test]
fn a_person_keeps_to_one_block_and_people_grow_with_the_duels() {
    let mut blocks = std::collections::BTreeMap::<u64, Vec<u64>>::new();
    (0..8192).for_each(|duel| blocks.entry(person_of(duel)).or_default().push(duel % 32));
    assert_eq!(blocks.len() as u64, 8192 / DUELS_PER_PERSON);
    for blocks in blocks.values() {
        assert_eq!(*blocks, vec![blocks[0]; DUELS_PER_PERSON as usize]);
    }
}

#[test]
fn a_far_duel_needs_only_its_own_persons_practice() {
    let encounter = load(EVEN_FIGHT, &[("run.bots", "casual"), ("bots.casual.practice", "3")]);
    let mut scorers = encounter.scorers().unwrap();
    for duel in [0, 999_999] {
        let mut career = Career::new(0, person_of(duel));
        for _ in 0..3 {
            let mut bout = career.attempt(&encounter);
            play_out(&mut bout, &mut scorers, &mut ());
            career.learn_from(bout);
        }
        let (next, measured) =
            (career.attempt(&encounter), encounter.start(Key::new("casual", duel)).unwrap());
        let [practised, started] =
            [&next, &measured].map(|it| unstable::person(it).unwrap().memory());
        assert_eq!(practised, started);
    }
}

#[test]
fn a_duel_is_the_same_in_any_order_on_any_thread_and_after_practice_in_lanes() {
    let duels = [0, 1, 32, 33, 1023, 1024, 1025, 40_000];
    let fresh = || load(EVEN_FIGHT, &[("run.bots", "casual")]);
    let alone = duels.map(|duel| digest(&fresh(), duel));

    let shared = fresh();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(duels.map(|duel| digest(&shared, duel)), alone));
        }
    });

    let in_lanes = fresh();
    unstable::practise_together(&in_lanes, 0, 1..514, &mut Desk::all(&in_lanes, 0).unwrap())
        .unwrap();
    let backwards = Vec::from_iter(duels.iter().rev().map(|&duel| digest(&in_lanes, duel)));
    assert!(backwards.iter().rev().eq(&alone));
}

#[test]
fn a_paired_difference_has_under_half_the_variance_of_an_unpaired_one() {
    let [easier, harder] = ["0.5", "0.55"].map(|difficulty| {
        let options = Options::default().set("knobs.difficulty", difficulty);
        let encounter = Encounter::load_with(in_repository("scenarios/normal.toml"), &options);
        let endings = play(&encounter.unwrap(), "casual", 16_384, &mut ());
        Vec::from_iter(endings.iter().map(|(ending, _)| f64::from(*ending == Ending::Win)))
    });
    let variance = |all: &[f64]| {
        let mean = all.iter().sum::<f64>() / all.len() as f64;
        all.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / all.len() as f64
    };
    let differences = Vec::from_iter(easier.iter().zip(&harder).map(|(a, b)| a - b));
    let share = variance(&differences) / (variance(&easier) + variance(&harder));
    assert!(share < 0.5, "{share}");
}

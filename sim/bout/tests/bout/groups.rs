//! A group, driven as a game would drive it.

use sparring_bout::{Digest, Ending, Key, Need, Observer};
use sparring_combat::Command;

use crate::{digest_of, load, play_out};

struct EveryTick;

impl Observer for EveryTick {
    const SEES_EVERY_TICK: bool = true;
}

#[test]
fn a_group_ends_alike_in_a_clone_and_when_every_tick_is_watched() {
    let (encounter, mut scorers) = load("ambush");
    let start = || encounter.start(Key::new("skilled", 5)).unwrap();
    let expected = digest_of(start(), &mut scorers);

    let mut bout = start();
    let mut digest = Digest::new(&bout);
    for _ in 0..40 {
        assert!(matches!(bout.advance(&mut digest).unwrap(), Need::Policy(_)));
        scorers.answer(&mut bout).unwrap();
    }
    let (mut clone, mut its_digest) = (bout.clone(), digest.clone());
    play_out(&mut bout, &mut scorers, &mut digest);
    play_out(&mut clone, &mut scorers, &mut (&mut its_digest, &mut EveryTick));
    assert_eq!([digest.value(&bout), its_digest.value(&clone)], [expected; 2]);
}

#[test]
fn a_caller_who_only_stands_loses_to_a_group() {
    let (encounter, mut scorers) = load("ambush");
    let mut bout = encounter.start(Key::new("skilled", 0).pressed()).unwrap();
    let ending = loop {
        match bout.advance(&mut ()).unwrap() {
            Need::Policy(_) => scorers.answer(&mut bout).unwrap(),
            Need::Over(ending) => break ending,
            _ => bout.press(Command::Stand).unwrap(),
        }
    };
    assert_eq!(ending, Ending::Loss);
}

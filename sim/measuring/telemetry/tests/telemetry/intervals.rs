use sparring_ai::{Dice, Stream};
use sparring_telemetry::LEAST_DUELS;

use crate::{findings, line};

/// The interval of the share of unavoidable hits, in duels that each have these hits.
fn interval(duels: impl Iterator<Item = Vec<&'static str>>) -> Option<(f64, f64)> {
    let mut text = String::new();
    for (duel, events) in duels.enumerate() {
        for (second, name) in events.into_iter().enumerate() {
            // Names that share a remainder must not share a block.
            text += &line(name, format_args!("{},\"duel\":{}", second * 1000, duel * 32));
        }
    }
    findings(&text).summary[0].interval
}

#[test]
fn an_interval_needs_many_duels_that_bear_on_its_metric() {
    let with_hits =
        |count| (0..500).map(move |duel| vec![if duel < count { "hit" } else { "attack" }]);
    assert_eq!(interval(with_hits(LEAST_DUELS - 1)), None);
    // The exact upper bound for no event in 64 trials is 0.056.
    let (low, high) = interval(with_hits(LEAST_DUELS)).unwrap();
    assert!(low == 0.0 && (0.05..0.06).contains(&high), "{low} {high}");
    assert_eq!(interval([vec!["unfair"; 5000]].into_iter()), None);
}

/// A fifth of the duels have half of their hits unavoidable, and the rest have none.
#[test]
fn the_fewest_duels_give_intervals_that_cover_though_hits_come_in_bursts() {
    let covers = |&log: &u64| {
        let mut dice = Dice::new(1, "all", log, Stream::Setup);
        let (low, high) = interval((0..LEAST_DUELS).map(|_| {
            let (is_bad, hits) = (dice.between(1, 5) == 1, dice.between(1, 8));
            (0..hits)
                .map(|_| if is_bad && dice.between(0, 1) == 1 { "unfair" } else { "hit" })
                .collect()
        }))
        .unwrap();
        (low..=high).contains(&0.1)
    };
    let covered = (0..1000).filter(covers).count();
    println!("{covered} of 1000");
    assert!(covered >= 930, "{covered} of 1000");
}

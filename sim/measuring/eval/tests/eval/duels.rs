use sparring_eval::Contest;
use sparring_eval::batch::Worker;
use sparring_eval::duel::Observer;

use crate::{contest, shipped};

struct EveryTick;

impl Observer for EveryTick {
    const SEES_EVERY_TICK: bool = true;
}

#[test]
fn skipping_quiet_ticks_changes_nothing_in_any_shipped_scenario() {
    shipped().iter().for_each(|name| assert_skipping_changes_nothing(&contest(name, &[]), 40));
}

pub fn assert_skipping_changes_nothing(contest: &Contest, duels: u64) {
    let mut worker = Worker::new(contest).unwrap();
    for bot in 0..contest.scenario.bots.len() {
        let (mut skipped, mut stepped) = (contest.new_tally(bot), contest.new_tally(bot));
        for duel in 0..duels {
            assert_eq!(
                worker.play_duel(bot, duel, &mut skipped, &mut ()).unwrap(),
                worker.play_duel(bot, duel, &mut stepped, &mut EveryTick).unwrap(),
            );
        }
        assert_eq!(skipped, stepped);
    }
}

#[test]
fn a_duel_allocates_as_it_starts_and_never_in_its_ticks() {
    let allocations = |limit: &str| {
        // Practice duels would be counted too, and they differ with the time limit.
        let unpractised = ("bots.expert.practice", "0");
        let contest =
            contest("normal", &[("time_limit", limit), ("enemy.health", "100000"), unpractised]);
        let (mut worker, mut tally) = (Worker::new(&contest).unwrap(), contest.new_tally(3));
        let mut played = None;
        let counted = allocation_counter::measure(|| {
            played = Some(worker.play_duel(3, 0, &mut tally, &mut ()).unwrap());
        });
        (counted.count_total, played.unwrap().counters)
    };
    let ((at_once, _), (in_all, counters)) = (allocations("1s"), allocations("90s"));
    assert!(counters.ticks > 3000 && counters.hits > 0, "{counters:?}");
    assert_eq!(in_all, at_once);
}

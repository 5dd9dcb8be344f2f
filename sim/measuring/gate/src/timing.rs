//! Two models timed in turn in one process, which is the only fair way to compare their latency.

use sparring_eval::batch::Worker;
use sparring_eval::latency::{Latencies, Stopwatch, new_latencies};
use sparring_eval::statistics::{BLOCKS, BlockSums};
use sparring_eval::{Contest, Error};

/// Two for each block, so that each model goes first in one of them.
pub(crate) const ROUNDS: u64 = 2 * BLOCKS as u64;
/// Enough for a round to have a 99th percentile.
const ROUND_DECISIONS: u64 = 300;
/// Ends a round in which the enemy hardly decides.
const ROUND_DUELS: u64 = 16;

/// One model's decisions against one bot.
pub struct Timed {
    /// Each round's 99th percentile, in nanoseconds.
    pub(crate) tails: BlockSums,
    pub(crate) all: Latencies,
}

/// For each bot, the times of the baseline and of the candidate. Both contests have the same bots.
pub fn time_in_turn(contests: [&Contest; 2]) -> Result<Vec<[Timed; 2]>, Error> {
    let mut workers = [Worker::new(contests[0])?, Worker::new(contests[1])?];
    let time_bot = |bot| {
        let mut timed =
            contests.map(|_| Timed { tails: BlockSums::default(), all: new_latencies() });
        for round in 0..ROUNDS {
            for side in if round % 2 == 0 { [0, 1] } else { [1, 0] } {
                let (mut latencies, mut tally) = (new_latencies(), contests[side].new_tally(bot));
                while latencies.len() < ROUND_DECISIONS && tally.duels < ROUND_DUELS {
                    let duel = round * ROUND_DUELS + tally.duels;
                    let stopwatch = &mut Stopwatch::new(&mut latencies);
                    workers[side].play_duel(bot, duel, &mut tally, stopwatch)?;
                }
                let tail = (latencies.value_at_quantile(0.99), u64::from(!latencies.is_empty()));
                timed[side].tails.add(round / 2, tail);
                timed[side].all.add(latencies).expect("the histogram grows to fit");
            }
        }
        Ok(timed)
    };
    (0..contests[1].scenario.bots.len()).map(time_bot).collect()
}

//! Whole runs of Normal that differ only in their seed, each gated against each other.

use sparring_eval::Error;
use sparring_gate::{Judge, Limit, Verdict};

use crate::pool::Store;
use crate::{mark, percent};

/// The fewest that give 200 pairs.
pub const SEEDS: u64 = 21;

/// The built-in limits on all of Normal's bots. In format 1 the later ones only warn, but they
/// are measured as they are where they bind.
pub fn limits(store: &Store) -> Result<Vec<Limit>, Error> {
    let run = store.normal(1)?;
    let bots: Vec<_> = run.manifest.bots.iter().map(String::as_str).collect();
    let limits = run.limits()?.for_run(&bots, &run.snapshot()?.results);
    Ok(limits.into_iter().map(|limit| Limit { is_advisory: false, ..limit }).collect())
}

pub fn measure(store: &Store) -> Result<bool, Error> {
    let runs = (1..=SEEDS).map(|seed| Ok(store.normal(seed)?.snapshot()?.results));
    let (runs, limits) = (runs.collect::<Result<Vec<_>, Error>>()?, limits(store)?);
    let (judge, mut verdicts) = (Judge::of(&limits), Vec::new());
    for (place, candidate) in runs.iter().enumerate() {
        for baseline in &runs[..place] {
            let checks = limits.iter().map(|limit| judge.check(limit, Some(baseline), candidate));
            verdicts.push(Verdict::of(&checks.collect::<Vec<_>>()));
        }
    }
    let share =
        |verdict| percent(verdicts.iter().filter(|&&it| it == verdict).count(), verdicts.len());
    let (passed, failed) = (share(Verdict::Pass), share(Verdict::Fail));
    let is_met = passed >= 90.0 && failed <= 5.0;
    println!(
        "{} pairs of {SEEDS} runs, {} checks each: {passed:.1}% pass, {failed:.1}% fail{}",
        verdicts.len(),
        limits.len(),
        mark(is_met)
    );
    Ok(is_met)
}

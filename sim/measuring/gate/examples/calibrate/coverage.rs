//! How often the intervals of `summary.csv` hold the long-run value, for each bot and metric.

use sparring_eval::Error;
use sparring_eval::metrics::Scale;
use sparring_eval::statistics::{BlockSums, Sample};

use crate::changes::Variant;
use crate::pool::{self, DEFAULT_DUELS, Pool, Store};
use crate::{luck, mark, percent};

const RUNS: usize = 1000;
/// Small drawn runs are cheap, and this many put a coverage within 0.3 points in place of 0.8.
const SMALL_DRAWN_RUNS: usize = 10_000;
/// The duels of a small run: the most whole blocks that let the runs share no duel.
const SMALL: usize = 160;
/// Events are plentiful if a run expects this many duels with one. A share needs as many without.
const PLENTY: f64 = 100.0;

pub fn measure(store: &Store) -> Result<bool, Error> {
    let runs = (1..=luck::SEEDS).map(|seed| store.normal(seed)).collect::<Result<Vec<_>, _>>()?;
    let normal = Pool::of_each_bot(&runs)?;
    let combos = [store.pool(&Variant::shipped("unfair", "casual"))?];
    let rarely_hit = [store.pool(&Variant::flawless("normal"))?];
    let hits = rarely_hit[0].column("unavoidable_hit_rate").0;
    let hits = pool::sums(hits, 0..hits.len()).total_y() as f64 / hits.len() as f64;
    println!("The rarely hit bot takes {hits:.3} hits a duel");

    let apart = |_, run| (run * SMALL..(run + 1) * SMALL).collect();
    let drawn = |size, run| pool::draw(size, "coverage", run);
    let drawn_small = |size, run| drawn(size, run)[..SMALL].to_vec();
    let are_met = [
        report(&format!("normal, separate runs of {SMALL}"), &normal, RUNS, apart),
        report(&format!("normal, drawn runs of {DEFAULT_DUELS}"), &normal, RUNS, drawn),
        report(&format!("combos, drawn runs of {DEFAULT_DUELS}"), &combos, RUNS, drawn),
        report(&format!("rarely hit, drawn runs of {DEFAULT_DUELS}"), &rarely_hit, RUNS, drawn),
        report(
            &format!("rarely hit, drawn runs of {SMALL}"),
            &rarely_hit,
            SMALL_DRAWN_RUNS,
            drawn_small,
        ),
    ];
    Ok(are_met.iter().all(|&is_met| is_met))
}

fn report(
    title: &str,
    pools: &[Pool],
    runs: usize,
    duels_of: impl Fn(usize, usize) -> Vec<usize>,
) -> bool {
    let (mut plentiful, mut rare, mut is_met) = (Vec::new(), Vec::new(), true);
    for pool in pools {
        let size = pool.column(&pool.metrics[0].0).0.len();
        let runs: Vec<_> = (0..runs).map(|run| duels_of(size, run)).collect();
        let duels = runs[0].len();
        for (metric, _) in &pool.metrics {
            let (column, scale) = pool.column(metric);
            let whole = pool::sums(column, 0..size);
            // What never varies is covered every time, and would only flatter the figures.
            let truth = Sample::new(&whole, scale, size as u64).filter(|it| !it.is_constant());
            let Some(truth) = truth.map(|truth| truth.value()) else { continue };
            let intervals = runs.iter().filter_map(|run| {
                let estimate =
                    pool::sums(column, run.iter().copied()).estimate(scale, duels as u64)?;
                estimate.high.is_finite().then_some(estimate.low..=estimate.high)
            });
            let covers: Vec<_> = intervals.map(|interval| interval.contains(&truth)).collect();
            let coverage = percent(covers.iter().filter(|&&it| it).count(), covers.len());
            let is_plentiful = events(&whole, scale) * duels as f64 / size as f64 >= PLENTY;
            if coverage < 92.0 || is_plentiful && coverage > 98.0 {
                println!("  {} {metric}: {coverage:.1}%{}", pool.bot, mark(false));
                is_met = false;
            }
            if is_plentiful { &mut plentiful } else { &mut rare }.push(coverage);
        }
    }
    println!("{title:34} plentiful: {:28} others: {}", range(plentiful), range(rare));
    is_met
}

fn events(sums: &BlockSums, scale: Scale) -> f64 {
    let left_out = if scale == Scale::Share { sums.total_y() - sums.total_x() } else { u64::MAX };
    sums.duels_with_x.min(left_out) as f64
}

fn range(mut coverages: Vec<f64>) -> String {
    coverages.sort_by(f64::total_cmp);
    let ends = coverages.first().zip(coverages.last());
    ends.map_or("none".into(), |(least, most)| {
        format!("{least:.1} to {most:.1}% of {}", coverages.len())
    })
}

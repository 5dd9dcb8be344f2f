//! Measures the gate's error rates on the real simulator, and fails if one misses its target:
//! `just calibrate [luck] [margins] [coverage] [--trials=N] [--only=METRIC]...`.

mod changes;
mod coverage;
mod luck;
mod margins;
mod pool;

use std::process::ExitCode;

use pool::Store;
use sparring_eval::Error;

const TRIALS: usize = 2000;

/// Each part prints a table, and says whether it met its targets.
type Part = fn(&Store) -> Result<bool, Error>;
const PARTS: [(&str, Part); 3] =
    [("luck", luck::measure), ("margins", margins::measure), ("coverage", coverage::measure)];

fn main() -> Result<ExitCode, Error> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let usage = || {
        let flags = "[--trials=N] [--only=METRIC]...";
        Error::Input(format!("usage: calibrate SCENARIOS RUNS [luck|margins|coverage]... {flags}"))
    };
    let [scenarios, runs, asked @ ..] = &arguments[..] else { return Err(usage()) };
    let mut store =
        Store { scenarios: scenarios.into(), runs: runs.into(), trials: TRIALS, only: Vec::new() };
    let mut parts = Vec::new();
    for word in asked {
        match word.split_once('=') {
            Some(("--trials", count)) => {
                store.trials = count.parse().ok().filter(|&it| it > 0).ok_or_else(usage)?
            }
            Some(("--only", metric)) => store.only.push(metric.into()),
            _ if PARTS.iter().any(|part| part.0 == word) => parts.push(word.as_str()),
            _ => return Err(usage()),
        }
    }
    let mut is_met = true;
    for (name, measure) in PARTS {
        if parts.is_empty() || parts.contains(&name) {
            println!("\n== {name}");
            is_met &= measure(&store)?;
        }
    }
    println!("\n{}", if is_met { "Every target is met." } else { "A target was MISSED." });
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn percent(count: usize, total: usize) -> f64 {
    100.0 * count as f64 / total as f64
}

fn mark(is_met: bool) -> &'static str {
    if is_met { "" } else { "  MISSED" }
}

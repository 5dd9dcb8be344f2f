//! Measures the gate's error rates on the real simulator, and fails if one misses its target:
//! `just calibrate [luck] [margins] [coverage]`.

mod coverage;
mod luck;
mod margins;
mod pool;

use std::process::ExitCode;

use pool::Store;
use sparring_eval::Error;

/// Each part prints a table, and says whether it met its targets.
type Part = fn(&Store) -> Result<bool, Error>;
const PARTS: [(&str, Part); 3] =
    [("luck", luck::measure), ("margins", margins::measure), ("coverage", coverage::measure)];

fn main() -> Result<ExitCode, Error> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let usage =
        || Error::Input("usage: calibrate SCENARIOS RUNS [luck|margins|coverage]...".into());
    let [scenarios, runs, asked @ ..] = &arguments[..] else { return Err(usage()) };
    if !asked.iter().all(|name| PARTS.iter().any(|part| part.0 == name)) {
        return Err(usage());
    }
    let store = Store { scenarios: scenarios.into(), runs: runs.into() };
    let mut is_met = true;
    for (name, measure) in PARTS {
        if asked.is_empty() || asked.iter().any(|it| it == name) {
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

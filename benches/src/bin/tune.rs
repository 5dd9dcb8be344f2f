//! How near `tune` comes on fresh seeds, and its duels against those of a fine grid: `just bench`.

use std::path::Path;

use sparring_eval::parallel::default_threads;
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};
use sparring_sweep::tune::{self, Dial, Tuning, Wish};
use sparring_sweep::{Axis, Precision, Request, Sweep};

const TARGETS: [f64; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/// Neither the search nor its confirmation plays this seed.
const FRESH_SEED: u64 = 2;
const FRESH_DUELS: u64 = 16_384;

fn main() -> Result<(), Error> {
    let scenario = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenarios/normal.toml");
    let overrides = Overrides { bots: Some(vec!["casual".into()]), ..Overrides::default() };
    let scratch = tempfile::tempdir().map_err(|cause| Error::Machine(cause.to_string()))?;
    let (out, effort) = (scratch.path(), Effort { threads: default_threads(), progress: &|_| {} });

    let grid = Sweep::check(Request {
        scenarios: vec![scenario.clone()],
        overrides: overrides.clone(),
        axes: vec![Axis::parse("knobs.difficulty=0:1:0.01").map_err(Error::Input)?],
        precision: vec![Precision::parse("player_win_rate=0.01").map_err(Error::Input)?],
        threads: effort.threads,
        ..Request::default()
    })?;
    let grid_duels = grid.play_into(out, None, false, &|_, _| {})?.expect("it is whole").duels();
    println!("a grid in steps of 0.01, each cell to within 0.01: {grid_duels} duels");

    for target in TARGETS {
        let tuning = Tuning::check(tune::Request {
            scenario: scenario.clone(),
            overrides: overrides.clone(),
            dials: vec![Dial::parse("knobs.difficulty=0:1").map_err(Error::Input)?],
            wishes: vec![Wish::parse(&format!("player_win_rate={target}")).map_err(Error::Input)?],
            engine: EngineChoice::Auto,
        })?;
        let answer = tuning.solve_into(out, effort)?;
        let fresh = Overrides { seed: Some(FRESH_SEED), ..overrides.clone() };
        let tuned = Source::read(&out.join(answer.file))?.compile(&fresh)?;
        let contest = Contest::load(tuned, EngineChoice::Auto)?;
        let results = run::play(&contest, 0..FRESH_DUELS, effort, None)?.results;
        println!(
            "target {target}: {:?} at {}, {:.3} on fresh seeds, {} duels, {:.3} of the grid's",
            answer.verdict,
            answer.settings_in_words(),
            results.value(&results.bots[0], "player_win_rate").unwrap_or(f64::NAN),
            answer.total_duels,
            answer.total_duels as f64 / grid_duels as f64,
        );
    }
    Ok(())
}

//! The files of a run. All but `timing/` depend on nothing but the scenario, the models and the seed.

mod contents;
mod draft;
mod folder;
mod lock;
mod manifest;
mod ownership;
mod results;
pub mod rows;
mod table;
pub mod tables;
pub mod timing;

use crate::Error;

pub use contents::{
    Contents, GATE_SEARCH_FOLDER, GATE_SEARCH_MARK, JOURNAL, MANIFEST, MOST_PROFILE_VARIANTS,
    PLAYTEST_LOG, REPORT, VERDICT_ACCOUNT, VERDICT_FILES, page_name, variant_folder,
};
pub use draft::{Draft, is_standard_output_taken};
pub use folder::{Folder, StagedFile};
pub use manifest::Manifest;
pub use ownership::{Product, check_is_no_file};
pub use results::{BotResults, Results, SummaryRow};
pub use table::{Table, decimal};

/// Stages the files that come from sums, and `run.json`.
pub fn stage_results(folder: &Folder, manifest: &Manifest, results: &Results) -> Result<(), Error> {
    folder.write("summary.csv", &tables::summary(&results.summary()))?;
    folder.write("stunlock.csv", &tables::stunlock(results))?;
    folder.write("actions.csv", &tables::actions(results))?;
    folder.write("moves.csv", &tables::moves(results))?;
    folder.write("recovery-gaps.csv", &tables::recovery_gaps(results))?;
    folder.write_json(MANIFEST, manifest)
}

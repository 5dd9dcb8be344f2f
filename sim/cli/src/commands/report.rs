use std::path::PathBuf;

use clap::Args;
use sparring_eval::Error;
use sparring_eval::output::{Contents, Folder, page_name};
use sparring_report::inputs::{Restored, Whereabouts};
use sparring_report::report;

use crate::flags::parse_model;
use crate::{Status, terminal};

/// Build report.html again, from the files of a run or a gate
#[derive(Args)]
#[command(after_help = "Example:\n  sparring report reports/normal")]
pub struct Arguments {
    /// The folder that `run` or `gate` wrote in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The scenario file, to record the worst duels with [default: where the run found it]
    scenario: Option<PathBuf>,
    /// The run's ONNX model, or SLOT=FILE for one of several [default: where the run found it]
    #[arg(long = "model", value_name = "FILE", value_parser = parse_model)]
    models: Vec<(Option<String>, PathBuf)>,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let Self { folder: path, scenario, models } = self;
        report::check_folder(&path)?;
        let folder = Folder::open(&path, Contents::Page, &[])?;
        let page = page_name(&path);
        let has_named_files = scenario.is_some() || !models.is_empty();
        let run = match Restored::from(&path, &Whereabouts { scenario, models, engine: None }) {
            Err(error) if has_named_files => return Err(error),
            run => run,
        };
        let contest = run.as_ref().ok().map(|run| &run.contest);
        let trouble =
            run.as_ref().map_or_else(|it| Some(it.to_string()), |it| it.differences.clone());
        let built = report::build_explaining(&path, contest, trouble.as_deref())?;
        folder.write(page, built.html.as_bytes())?;
        folder.commit()?;

        terminal::print(format_args!("Wrote {}", path.join(page).display()))?;
        if let Some(judgement) = &built.judgement {
            terminal::print(format_args!("\n{}", judgement.lines().join("\n")))?;
        }
        if let Some(shortfall) = built.shortfall {
            terminal::warn(shortfall);
            trouble.into_iter().for_each(terminal::warn);
        }
        Ok(Status::Done)
    }
}

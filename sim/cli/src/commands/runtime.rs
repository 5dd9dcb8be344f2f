use clap::Subcommand;
use sparring_eval::Error;
use sparring_policy::runtime;

use crate::{Status, terminal};

const EXAMPLE: &str = "Example:\n  sparring runtime install";

/// Manage ONNX Runtime, which runs the models that the builtin engine cannot
#[derive(Subcommand)]
#[command(after_help = EXAMPLE)]
pub enum Command {
    /// Fetch Microsoft's pinned ONNX Runtime with pip, into the user's cache
    #[command(after_help = EXAMPLE)]
    Install,
}

impl Command {
    pub fn execute(self) -> Result<Status, Error> {
        let Self::Install = self;
        let library = runtime::install()?;
        terminal::print(format_args!(
            "ONNX Runtime {} is at {}",
            runtime::VERSION,
            library.display()
        ))?;
        Ok(Status::Done)
    }
}

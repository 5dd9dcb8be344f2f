use clap::{Args, CommandFactory};
use clap_complete::Shell;
use sparring_eval::Error;

use crate::{Status, terminal};

/// Print a completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  sparring completions bash > ~/.local/share/bash-completion/completions/sparring"
)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::Arguments::command(),
            "sparring",
            &mut script,
        );
        terminal::write(&script)?;
        Ok(Status::Done)
    }
}

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, File, include_dir};
use sparring_eval::Error;
use sparring_eval::output::check_is_no_file;

use crate::Status;
use crate::terminal::{self, counted};

static STARTER: Dir<'_> = include_dir!("$SPARRING_STARTER");

/// Write the starter scenarios and models into a folder, overwriting nothing
#[derive(Args)]
#[command(
    after_help = "Example:\n  sparring init my-game\n  sparring run my-game/scenarios/normal.toml"
)]
pub struct Arguments {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let scenarios = self.folder.join("scenarios");
        for file in files_in(&STARTER) {
            scenarios.join(file.path()).ancestors().skip(1).try_for_each(check_is_no_file)?;
        }
        let mut written = 0;
        for file in files_in(&STARTER) {
            let path = scenarios.join(file.path());
            if path.symlink_metadata().is_err() {
                write_new(&path, file.contents()).map_err(|cause| Error::writing(&path, cause))?;
                written += 1;
            } else if fs::read(&path).ok().as_deref() != Some(file.contents()) {
                terminal::warn(format_args!("kept your {}, which differs", path.display()));
            }
        }
        terminal::print(format_args!(
            "Wrote {} in {}{}. Start with `sparring run` on {}",
            counted(written, "file"),
            scenarios.display(),
            if written < files_in(&STARTER).len() as u64 {
                ", and kept those that were there"
            } else {
                ""
            },
            scenarios.join("normal.toml").display(),
        ))?;
        Ok(Status::Done)
    }
}

fn files_in<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}

/// A half-written file would be kept by the next `init` as the user's own, so it is removed.
fn write_new(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = fs::File::create_new(path)?.write_all(contents);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

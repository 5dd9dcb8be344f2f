//! One file on its way to `--out`. It takes that name only when the whole command has succeeded.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Error;

pub struct Draft {
    /// Beside `out`, so that the last step is a rename.
    folder: TempDir,
    out: PathBuf,
}

impl Draft {
    /// Finds out before any work whether `out` can be written. Its name must have this extension,
    /// so that a slip cannot write over one of the inputs.
    pub fn begin(out: &Path, extension: &str) -> Result<Self, Error> {
        if out.is_dir() || out.extension().is_none_or(|its| !its.eq_ignore_ascii_case(extension)) {
            let out = out.display();
            return Err(Error::Input(format!(
                "--out {out}: give a file whose name ends in .{extension}"
            )));
        }
        let parent = out.parent().filter(|parent| parent != &Path::new("")).unwrap_or(".".as_ref());
        let folder = fs::create_dir_all(parent)
            .and_then(|()| TempDir::with_prefix_in(".sparring-draft-", parent))
            .map_err(|cause| Error::writing(out, cause))?;
        Ok(Self { folder, out: out.into() })
    }

    /// Where it can be read until it is published.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join("draft")
    }

    pub fn create(&self) -> Result<File, Error> {
        File::create(self.path()).map_err(|cause| Error::writing(&self.out, cause))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        fs::write(self.path(), bytes).map_err(|cause| Error::writing(&self.out, cause))
    }

    pub fn publish(self) -> Result<(), Error> {
        let synced = File::options().write(true).open(self.path()).and_then(|file| file.sync_all());
        synced
            .and_then(|()| fs::rename(self.path(), &self.out))
            .map_err(|cause| Error::writing(&self.out, cause))
    }
}

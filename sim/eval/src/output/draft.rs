//! One file that the user names. It takes that name only when the whole command has succeeded.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Error;

pub struct Draft {
    /// Beside `out`, so that the last step is a rename.
    folder: TempDir,
    out: PathBuf,
}

impl Draft {
    /// Finds out before any work whether `out` can be written. A file that is there already is
    /// replaced only if its name ends in one of the `extensions`, so that a slip loses no input.
    pub fn begin(out: &Path, extensions: &[&str]) -> Result<Self, Error> {
        let is_ours =
            |its: &std::ffi::OsStr| extensions.iter().any(|it| its.eq_ignore_ascii_case(it));
        let is_taken = out.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        if out.is_dir() || (is_taken && !out.extension().is_some_and(is_ours)) {
            return Err(Error::Input(format!(
                "{} is there already, and would be lost. Give a new name, or a file whose name ends in .{}",
                out.display(),
                extensions[0]
            )));
        }
        // A link is followed, so that it still leads to the file.
        let out = out
            .canonicalize()
            .ok()
            .filter(|_| out.is_symlink() && out.is_file())
            .unwrap_or(out.into());
        let parent = out.parent().filter(|parent| parent != &Path::new("")).unwrap_or(".".as_ref());
        let folder = if is_stream(&out) {
            TempDir::new()
        } else {
            fs::create_dir_all(parent)
                .and_then(|()| TempDir::with_prefix_in(".sparring-draft-", parent))
        };
        Ok(Self { folder: folder.map_err(|cause| Error::writing(&out, cause))?, out })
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
        let publish = || {
            let mut draft = File::options().read(true).write(true).open(self.path())?;
            if is_stream(&self.out) {
                io::copy(&mut draft, &mut File::options().append(true).open(&self.out)?).map(drop)
            } else {
                draft.sync_all().and_then(|()| fs::rename(self.path(), &self.out))
            }
        };
        publish().map_err(|cause| Error::writing(&self.out, cause))
    }

    /// Writes these bytes and publishes them.
    pub fn finish_with(self, bytes: &[u8]) -> Result<(), Error> {
        self.write(bytes)?;
        self.publish()
    }
}

/// A pipe or a device, such as `/dev/stdout`, which must be written to and not replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

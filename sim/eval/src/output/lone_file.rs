use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::Error;

/// A file that the user names, apart from any [`Folder`](super::Folder).
pub struct LoneFile(PathBuf);

impl LoneFile {
    /// Fails now if the file cannot be written, and leaves it as it is.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let try_it = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            if path.symlink_metadata().is_ok() {
                File::options().append(true).open(path).map(drop)
            } else {
                File::create_new(path).map(drop).and_then(|()| fs::remove_file(path))
            }
        };
        let file = Self(path.to_owned());
        try_it().map_err(|cause| file.unwritable(cause))?;
        Ok(file)
    }

    pub fn write(self, bytes: &[u8]) -> Result<(), Error> {
        fs::write(&self.0, bytes).map_err(|cause| self.unwritable(cause))
    }

    fn unwritable(&self, cause: std::io::Error) -> Error {
        Error::Machine(format!(
            "cannot write {}: {cause}. Check its permissions and the free space, or name another file",
            self.0.display()
        ))
    }
}

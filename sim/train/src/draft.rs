//! The model in training, which is written to `--out` only when the whole command has succeeded.

use std::fs;
use std::path::{Path, PathBuf};

use sparring_eval::Error;
use sparring_eval::output::{self, Product};
use tempfile::NamedTempFile;

pub struct Draft {
    out: PathBuf,
    /// A scenario loads its model from a path.
    model: NamedTempFile,
}

impl Draft {
    /// Fails now if `out` cannot be written, is one of the `inputs`, or is not the trainer's own.
    pub fn begin(out: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let model = NamedTempFile::with_prefix("sparring-draft-");
        let model = model.map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        let draft = Self { out: out.into(), model };
        draft.spare(inputs).map(|()| draft)
    }

    /// Fails if `out` is one of these files, which the command reads.
    pub fn spare(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        output::Draft::begin(&self.out, Product::Model, inputs).map(drop)
    }

    pub fn path(&self) -> &Path {
        self.model.path()
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        fs::write(self.path(), bytes).map_err(|cause| Error::writing(self.path(), cause))
    }

    pub fn publish(self) -> Result<(), Error> {
        let bytes = fs::read(self.path()).map_err(|cause| Error::writing(&self.out, cause))?;
        output::Draft::begin(&self.out, Product::Model, &[])?.finish_with(&bytes)
    }
}

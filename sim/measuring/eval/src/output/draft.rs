//! One file that the user names. It takes that name only when the whole command has succeeded.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::contents::is_page_of_results;
use super::ownership::{Product, is_same_file, spare_inputs, spare_others};
use crate::Error;

const FIX: &str = "Name another file";

static IS_STANDARD_OUTPUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether a file goes to standard output, where nothing else may then be printed.
pub fn is_standard_output_taken() -> bool {
    IS_STANDARD_OUTPUT_TAKEN.load(Relaxed)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    File,
    StandardOutput,
    /// Another pipe or device, which must be written to and not replaced.
    Stream,
}

pub struct Draft {
    /// It has no name, so it goes with the process however that ends.
    file: File,
    out: PathBuf,
    target: Target,
    product: Product,
}

impl Draft {
    /// Fails now if `out` cannot be written, is one of the command's `inputs`, or holds anything but
    /// an earlier product of this kind.
    pub fn begin(out: &Path, product: Product, inputs: &[PathBuf]) -> Result<Self, Error> {
        spare_inputs(out, inputs, FIX)?;
        if out.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Error::Input(format!("{} names a folder. Name a file", out.display())));
        }
        let is_stream = out.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        let target = match is_same_file(out, "/dev/stdout".as_ref()) {
            true => Target::StandardOutput,
            false if is_stream => Target::Stream,
            false => Target::File,
        };
        IS_STANDARD_OUTPUT_TAKEN.fetch_or(target == Target::StandardOutput, Relaxed);
        let mut out = out.to_owned();
        let file = if target == Target::File {
            check_replaceable(&out, product)?;
            // A link is followed, so that it still leads to the file.
            out = out.canonicalize().ok().filter(|_| out.is_symlink()).unwrap_or(out);
            let _ = fs::remove_file(last_copy(&out));
            let parent = Path::new(".").join(out.parent().unwrap_or(&out));
            fs::create_dir_all(&parent).and_then(|()| tempfile::tempfile_in(parent))
        } else {
            tempfile::tempfile()
        };
        Ok(Self { file: file.map_err(|cause| Error::writing(&out, cause))?, out, target, product })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|cause| Error::writing(&self.out, cause))
    }

    pub fn publish(mut self) -> Result<(), Error> {
        if self.target == Target::File {
            // A file may have come while the command worked.
            check_replaceable(&self.out, self.product)?;
        }
        match self.deliver() {
            // A reader that has left, as `head` does, is no fault.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::writing(&self.out, cause))
            }
            _ => Ok(()),
        }
    }

    /// Writes these bytes and publishes them.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.append(bytes)?;
        self.publish()
    }

    fn deliver(&mut self) -> io::Result<()> {
        let Self { file, out, target, .. } = self;
        file.rewind()?;
        match target {
            Target::StandardOutput => {
                io::copy(file, &mut io::stdout()).and_then(|_| io::stdout().flush())
            }
            Target::Stream => {
                io::copy(file, &mut File::options().append(true).open(&*out)?).map(drop)
            }
            Target::File => {
                let path = last_copy(out);
                let mut copy = File::create_new(&path)?;
                let copied = io::copy(file, &mut copy).and_then(|_| copy.sync_all());
                let renamed = copied.and_then(|()| fs::rename(&path, &*out));
                renamed.inspect_err(|_| drop(fs::remove_file(&path)))
            }
        }
    }
}

fn check_replaceable(out: &Path, product: Product) -> Result<(), Error> {
    spare_others(out, Some(product.opening()), product.noun(), "Move it, or name another file")?;
    if is_page_of_results(out) {
        let out = out.display();
        return Err(Error::Input(format!(
            "{out} would be lost, and is the page of the results beside it. {FIX}"
        )));
    }
    Ok(())
}

/// The copy that is renamed to `out`. Its name is always the same, so that the next command
/// removes one that a kill has left.
fn last_copy(out: &Path) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    out.file_name().hash(&mut hasher);
    out.with_file_name(format!(".sparring-draft-{:016x}", hasher.finish()))
}

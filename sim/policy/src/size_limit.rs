//! Reads a model's files, up to a limit on their size.

use std::path::Path;
use std::{fs, io};

use prost::bytes::Bytes;

/// The most that a model and its external weights may hold together: 6,000 times the shipped model.
pub const MAX_MODEL_BYTES: u64 = 128 << 20;

/// Reads a whole file, unless it would take the model past its size limit.
pub(crate) fn read_within(
    path: &Path,
    allowance_bytes: u64,
    unreadable: impl Fn(io::Error) -> String,
) -> Result<Bytes, String> {
    let check_size = |size_bytes: u64| match size_bytes <= allowance_bytes {
        true => Ok(()),
        false => Err(format!(
            "the model is over the limit of {} MiB, external weights included. Export a smaller network",
            MAX_MODEL_BYTES >> 20
        )),
    };
    let metadata = fs::metadata(path).map_err(&unreadable)?;
    if !metadata.is_file() {
        return Err(unreadable(io::Error::other("it is not a regular file")));
    }
    check_size(metadata.len())?;
    let bytes = fs::read(path).map_err(unreadable)?;
    // An exporter may still be writing it.
    check_size(bytes.len() as u64)?;
    Ok(bytes.into())
}

//! Reading back the files that sweeps and shards write.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use sparring_eval::Error;

/// The version of `sweep.json`, `shard.json`, `tune.json` and the files that go with them.
pub(crate) const FORMAT: u32 = 1;

pub(crate) fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::Input(format!("{} is missing or damaged ({cause}). Play it again", path.display()))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = fs::read_to_string(path).map_err(|cause| damaged(path, cause))?;
    let value: serde_json::Value = serde_json::from_str(&text).map_err(|it| damaged(path, it))?;
    if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT.into()) {
        return Err(Error::Input(format!(
            "{} has format {format}, and this sparring reads up to {FORMAT}. Upgrade sparring",
            path.display()
        )));
    }
    serde_json::from_value(value).map_err(|cause| damaged(path, cause))
}

/// Hands a file to `take` piece by piece, so that its size does not matter.
pub(crate) fn stream(
    path: &Path,
    mut take: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut reader = BufReader::new(File::open(path).map_err(|cause| damaged(path, cause))?);
    loop {
        let piece = reader.fill_buf().map_err(|cause| damaged(path, cause))?;
        let length = piece.len();
        if length == 0 {
            return Ok(());
        }
        take(piece)?;
        reader.consume(length);
    }
}

pub(crate) fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn hash_file(path: &Path) -> Result<String, Error> {
    let mut hasher = Sha256::new();
    stream(path, |piece| {
        hasher.update(piece);
        Ok(())
    })?;
    Ok(hex(hasher))
}

pub(crate) fn remove_if_there(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

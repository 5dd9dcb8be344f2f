//! An output folder that never holds files of two runs at once.
//!
//! Files are staged in a hidden folder. Renaming that folder is the one step that commits them.
//! Every earlier file is then removed before the first new one is moved into place. If that is cut
//! short, the next command to read or write the folder finishes it.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::contents::PROFILE_MANIFEST;
use super::lock::{LOCK, Lock};
use super::ownership::{holds, is_same_file};
use super::{Contents, MANIFEST, VERDICT_FILES};
use crate::Error;

const STAGING: &str = ".sparring-staging";
const COMMITTED: &str = ".sparring-committed";
const STALE: &str = ".stale.json";
/// Each of these says that the files beside it are whole, so it goes first and comes last.
const SEALS: [&str; 8] = [
    VERDICT_FILES[0],
    MANIFEST,
    PROFILE_MANIFEST,
    "sweep.json",
    "shard.json",
    "tune.json",
    "attempts.json",
    "exploit.json",
];

/// The earlier files that no new one replaces. It is committed with the new ones.
#[derive(Serialize, Deserialize)]
struct Stale {
    format: u32,
    names: Vec<String>,
}

/// Held by one command at a time. Dropping it without [`commit`](Self::commit) changes nothing.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    contents: Contents,
    inputs: Vec<PathBuf>,
    _lock: Lock,
}

impl Folder {
    /// Creates the folder if need be. Fails now if it cannot be written, or if these contents would
    /// replace one of the command's `inputs` or anything but earlier results of their kind.
    pub fn open(path: &Path, contents: Contents, inputs: &[PathBuf]) -> Result<Self, Error> {
        let unwritable = |cause: io::Error| Error::writing(path, cause);
        // The first check leaves a refused folder untouched, and the second is under the lock.
        contents.check_room_in(path, inputs)?;
        fs::create_dir_all(path).map_err(unwritable)?;
        let lock = hold(path)?;
        contents.check_room_in(path, inputs)?;
        allow_missing(fs::remove_dir_all(path.join(STAGING))).map_err(unwritable)?;
        fs::create_dir(path.join(STAGING)).map_err(unwritable)?;
        Ok(Self { path: path.to_owned(), contents, inputs: inputs.into(), _lock: lock })
    }

    /// Finishes a commit that was cut short. A command calls it before it reads results.
    pub fn settle(path: &Path) -> Result<(), Error> {
        if path.join(COMMITTED).is_dir() { hold(path).map(drop) } else { Ok(()) }
    }

    /// Removes sparring's own verdict and its page, which needs no free space. False if the folder
    /// holds none.
    pub fn remove_verdict(path: &Path) -> Result<bool, Error> {
        if !VERDICT_FILES.iter().any(|name| holds(path, name)) {
            return Ok(false);
        }
        let _lock = hold(path)?;
        remove_files(path, Contents::Verdict.earlier_in(path))
            .map_err(|cause| Error::writing(path, cause))?;
        Ok(true)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the staged files can be read until they are committed.
    pub fn staging(&self) -> PathBuf {
        self.path.join(STAGING)
    }

    /// Stages a file to be written bit by bit. Its name may hold a `/`.
    pub fn create(&self, name: &str) -> Result<StagedFile, Error> {
        let (staged, path) = (self.staging().join(name), self.path.join(name));
        let file = staged.parent().map_or(Ok(()), fs::create_dir_all);
        match file.and_then(|()| File::create(&staged)) {
            Ok(file) => Ok(StagedFile { writer: BufWriter::with_capacity(1 << 16, file), path }),
            Err(cause) => Err(Error::writing(&path, cause)),
        }
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let mut file = self.create(name)?;
        file.append(bytes)?;
        file.close()
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(value).expect("our own types are valid JSON");
        self.write(name, (text + "\n").as_bytes())
    }

    /// Puts the staged files in place of the earlier results, and leaves the user's own alone.
    pub fn commit(self) -> Result<(), Error> {
        let (path, staging) = (&self.path, self.staging());
        let unwritable = |cause: io::Error| Error::writing(path, cause);
        let staged = names_in(&staging).map_err(unwritable)?;
        for name in &staged {
            debug_assert!(self.contents.names(path).contains(name), "{name} is not listed");
            debug_assert!(holds(&staging, name), "{name} would not be known for sparring's own");
            // A file may have come while the duels were played.
            self.contents.check_name(path, name, &self.inputs)?;
        }
        let is_input = |name: &str| self.inputs.iter().any(|it| is_same_file(it, &path.join(name)));
        let mut names = self.contents.earlier_in(path);
        names.retain(|name| !staged.contains(name) && !is_input(name));
        if !names.is_empty() {
            self.write_json(STALE, &Stale { format: 1, names })?;
        }
        fs::rename(&staging, path.join(COMMITTED)).map_err(unwritable)?;
        publish(path, self.contents)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // Whatever is left is cleared when the folder is next opened.
        let _ = fs::remove_dir_all(self.staging());
    }
}

/// Locks a folder, and finishes any commit that was cut short in it.
fn hold(path: &Path) -> Result<Lock, Error> {
    let lock = Lock::take(path).map_err(|cause| Error::writing(path, cause))?.ok_or_else(|| {
        Error::Input(format!(
            "another sparring command is writing to {}. Wait for it, or use another folder",
            path.display()
        ))
    })?;
    if path.join(COMMITTED).is_dir() {
        publish(path, Contents::Page)?;
    }
    Ok(lock)
}

/// Moves the committed files into place. It can be stopped at any step, and begun again.
fn publish(path: &Path, contents: Contents) -> Result<(), Error> {
    let (committed, unwritable) = (path.join(COMMITTED), |cause| Error::writing(path, cause));
    let mut names = names_in(&committed).map_err(unwritable)?;
    names.retain(|name| name != STALE);
    names.sort_by_key(|name| seal_rank(name));
    names.iter().try_for_each(|name| contents.check_name(path, name, &[]))?;
    let stale = fs::read(committed.join(STALE)).ok();
    let stale = stale.and_then(|bytes| serde_json::from_slice::<Stale>(&bytes).ok());
    let mut stale = stale.map(|stale| stale.names).unwrap_or_default();
    // The list is read from the disk, so it is not trusted to stay inside the folder.
    stale.retain(|name| !name.contains("..") && Path::new(name).is_relative() && holds(path, name));

    let swap = || {
        remove_files(path, [&stale[..], &names[..]].concat())?;
        stale.iter().rev().for_each(|name| remove_emptied_folder(path, name));
        for name in &names {
            let target = path.join(name);
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(committed.join(name), target)?;
        }
        fs::remove_dir_all(&committed)
    };
    swap().map_err(unwritable)
}

/// None, which sorts first, for a file that is no seal.
fn seal_rank(name: &str) -> Option<usize> {
    SEALS.iter().position(|seal| *seal == name)
}

fn remove_files(path: &Path, mut names: Vec<String>) -> io::Result<()> {
    names.sort_by_key(|name| seal_rank(name));
    names.iter().rev().try_for_each(|name| allow_missing(fs::remove_file(path.join(name))))
}

/// Removes the inner folder that held this file, unless more than its lock is left in it.
fn remove_emptied_folder(path: &Path, name: &str) {
    let Some((inner, _)) = name.rsplit_once('/') else { return };
    let inner = path.join(inner);
    if fs::read_dir(&inner).is_ok_and(|left| left.flatten().all(|it| it.file_name() == LOCK)) {
        // An empty folder misleads nobody, so a failure here is none of the command's.
        let _ = allow_missing(fs::remove_file(inner.join(LOCK))).and(fs::remove_dir(inner));
    }
}

/// Every file under a folder, with `/` between the parts of its name.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            names.extend(names_in(&entry.path())?.iter().map(|inner| format!("{name}/{inner}")));
        } else {
            names.push(name);
        }
    }
    Ok(names)
}

fn allow_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// A file being staged. It is whole only once [`close`](Self::close) has succeeded.
pub struct StagedFile {
    writer: BufWriter<File>,
    /// Where it will go, for messages.
    path: PathBuf,
}

impl StagedFile {
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.writer.write_all(bytes).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Some file systems report a full disk only when asked to sync.
    pub fn close(mut self) -> Result<(), Error> {
        let result = self.writer.flush().and_then(|()| self.writer.get_ref().sync_data());
        result.map_err(|cause| Error::writing(&self.path, cause))
    }
}

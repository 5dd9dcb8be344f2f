//! The finished cells of a sweep, saved one by one so that a killed sweep can continue.
//!
//! The first line says which sweep it is, and each further line is a cell. A kill can only cut the
//! last line short, and that cell is then played again.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sparring_eval::Error;
use sparring_eval::output::JOURNAL;

use crate::record::Record;
use crate::shard::Shard;
use crate::{Plan, stored};

#[derive(Serialize, Deserialize)]
pub(crate) struct Heading {
    pub plan: Plan,
    pub shard: Option<Shard>,
}

impl Heading {
    /// Fails unless the `earlier` work in this folder is of the very same sweep.
    pub fn check_continues(&self, earlier: &Self, folder: &Path) -> Result<(), Error> {
        let of_shard = (self.shard != earlier.shard).then_some("--shard");
        self.plan.difference(&earlier.plan).or(of_shard).map_or(Ok(()), |what| {
            Err(Error::Input(format!(
                "cannot resume the sweep in {}: {what} has changed since it began. Put that back, or leave out --resume to start again",
                folder.display()
            )))
        })
    }
}

pub(crate) struct Journal {
    pub path: PathBuf,
    file: File,
    /// How many cells it holds.
    pub cells: usize,
}

impl Journal {
    /// Replaces any journal in the folder.
    pub fn start(folder: &Path, heading: &Heading) -> Result<Self, Error> {
        let path = folder.join(JOURNAL);
        // Writing through a link would empty the file that it leads to.
        stored::remove_if_there(&path)?;
        let file = File::create(&path).map_err(|cause| Error::writing(&path, cause))?;
        let mut journal = Self { path, file, cells: 0 };
        journal.write_line(heading)?;
        Ok(journal)
    }

    /// Notes that a sweep began here, on a disk that is too full for anything but an empty file.
    pub fn note_beginning(folder: &Path) {
        let _ = File::create_new(folder.join(JOURNAL));
    }

    /// None if the folder has no journal, or one that was cut before its first line ended.
    pub fn resume(folder: &Path, heading: &Heading, first: usize) -> Result<Option<Self>, Error> {
        let path = folder.join(JOURNAL);
        let failed = |cause: io::Error| Error::writing(&path, cause);
        // Windows cannot shorten a file that was opened for appending.
        let mut file = match OpenOptions::new().read(true).write(true).open(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(failed)?,
        };
        let mut reader = BufReader::new(&file);
        let mut next_line = || {
            let mut line = Vec::new();
            reader.read_until(b'\n', &mut line).map_err(failed)?;
            Ok::<_, Error>(line.ends_with(b"\n").then_some(line))
        };
        let Some(line) = next_line()? else { return Ok(None) };
        let earlier = serde_json::from_slice(&line).map_err(|_| {
            Error::Input(format!(
                "{} is damaged, or from another version. Leave out --resume to start again",
                path.display()
            ))
        })?;
        heading.check_continues(&earlier, folder)?;
        let (mut sound_bytes, mut cells) = (line.len(), 0);
        while let Some(line) = next_line()?
            && serde_json::from_slice(&line).is_ok_and(|it: Record| it.cell == first + cells)
        {
            sound_bytes += line.len();
            cells += 1;
        }
        file.set_len(sound_bytes as u64)
            .and_then(|()| file.seek(SeekFrom::End(0)))
            .map_err(failed)?;
        Ok(Some(Self { path, file, cells }))
    }

    pub fn append(&mut self, record: &Record) -> Result<(), Error> {
        self.cells += 1;
        self.write_line(record)
    }

    fn write_line(&mut self, value: &impl Serialize) -> Result<(), Error> {
        let mut line = serde_json::to_vec(value).expect("our own types are valid JSON");
        line.push(b'\n');
        self.file.write_all(&line).map_err(|cause| Error::writing(&self.path, cause))
    }
}

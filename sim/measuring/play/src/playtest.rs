//! A playtest's folder: a file for each try, and one log of them all.
//!
//! A try's file is written first, and each file in one step. Whatever the log then lacks, the next
//! `play` in the folder adds.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sparring_eval::Error;
use sparring_eval::output::{Contents, Draft, Folder, PLAYTEST_LOG, Product, check_is_no_file};

use crate::stored::Try;

const TRIES: &str = "tries";
const ENDED: &str = ".json";
/// An empty file, which counts a try that was given up.
const GIVEN_UP: &str = ".given-up";

pub(crate) struct Playtest {
    folder: Folder,
    /// Everyone's, in order of player and number.
    pub tries: Vec<Try>,
}

/// The player, number and path of each file in a playtest's folder that is named as a try
/// with this ending, in order.
fn listed(folder: &Path, ending: &str) -> Vec<(String, u64, PathBuf)> {
    let paths =
        fs::read_dir(folder.join(TRIES)).into_iter().flatten().flatten().map(|it| it.path());
    let mut found = Vec::from_iter(paths.filter_map(|path| {
        let (player, number) =
            path.file_name()?.to_str()?.strip_suffix(ending)?.rsplit_once('-')?;
        Some((player.to_owned(), number.parse::<u32>().ok()?.into(), path))
    }));
    found.sort();
    found
}

fn is_same_name(left: &str, right: &str) -> bool {
    left.to_lowercase() == right.to_lowercase()
}

/// The file of a try in a playtest's folder: by default the first player's last. None if the folder
/// has no tries, or holds a run too and no try of this player's.
pub fn find_try(
    folder: &Path,
    player: Option<&str>,
    number: Option<u64>,
) -> Result<Option<PathBuf>, Error> {
    let all = listed(folder, ENDED);
    let Some(first) = all.first() else { return Ok(None) };
    let has_a_run = folder.join(sparring_eval::output::MANIFEST).exists();
    let name = player.unwrap_or(&first.0);
    let own = Vec::from_iter(all.iter().filter(|it| is_same_name(&it.0, name)));
    if has_a_run && (player.is_none() || own.is_empty()) {
        return Ok(None);
    }
    if let Some(found) = own.iter().rfind(|it| number.is_none_or(|number| number == it.1)) {
        return Ok(Some(found.2.clone()));
    }
    let mut players = Vec::from_iter(all.iter().map(|it| &*it.0));
    players.dedup();
    let cause = match (own.last(), number) {
        (Some(last), Some(number)) => {
            format!(
                "`{name}` finished no try {number}. Give --duel one that ended, such as {}",
                last.1
            )
        }
        _ => format!("`{name}` did not play in it. Give --bot one of {}", players.join(", ")),
    };
    Err(Error::Input(format!("{}: {cause}", folder.display())))
}

impl Playtest {
    /// Takes the folder for as long as this lasts. What could not be read or mended goes in `warnings`.
    pub fn open(
        path: &Path,
        inputs: &[PathBuf],
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        [TRIES, crate::copy::FIGHTS].iter().try_for_each(|it| check_is_no_file(&path.join(it)))?;
        let mut playtest =
            Self { folder: Folder::open(path, Contents::Playtest, inputs)?, tries: Vec::new() };
        let (logged, mut missing) = (playtest.logged()?, String::new());
        for (.., file) in listed(path, ENDED) {
            let read = Try::read(&file).and_then(|it| {
                if !logged.contains(&(it.player.clone(), it.duel)) {
                    missing += &it.events(&it.restore(&file)?)?;
                }
                Ok(it)
            });
            read.map_or_else(
                |error| warnings.push(error.to_string()),
                |it| playtest.tries.push(it),
            );
        }
        if !missing.is_empty() {
            playtest.log(&missing)?;
        }
        Ok(playtest)
    }

    /// The name as the folder has it, if it differs only in letter case. Then that player's next
    /// number, and the tries that they have given up since the last that ended.
    pub fn next_of(&self, name: &str) -> (String, u64, u64) {
        let [ended, given_up] = [ENDED, GIVEN_UP].map(|ending| {
            Vec::from_iter(
                listed(self.folder.path(), ending)
                    .into_iter()
                    .filter(|it| is_same_name(&it.0, name)),
            )
        });
        let last_ended = ended.iter().map(|it| it.1).max();
        let since = given_up.iter().filter(|it| Some(it.1) > last_ended).count() as u64;
        let last = ended.into_iter().chain(given_up).max_by_key(|it| it.1);
        last.map_or((name.into(), 1, 0), |(name, last, _)| (name, last + 1, since))
    }

    fn path(&self, player: &str, number: u64, ending: &str) -> PathBuf {
        self.folder.path().join(TRIES).join(format!("{player}-{number:04}{ending}"))
    }

    pub fn path_of(&self, it: &Try) -> PathBuf {
        self.path(&it.player, it.duel, ENDED)
    }

    pub fn note_given_up(&self, player: &str, number: u64) -> Result<(), Error> {
        Draft::begin(&self.path(player, number, GIVEN_UP), Product::Try, &[])?.publish()
    }

    pub fn write(&self, it: &Try) -> Result<(), Error> {
        let json = serde_json::to_string(it).expect("our own types are valid JSON") + "\n";
        Draft::begin(&self.path_of(it), Product::Try, &[])?.finish_with(json.as_bytes())
    }

    /// The log is written anew, since a line that a kill cut short would spoil all of it.
    pub fn log(&self, lines: &str) -> Result<(), Error> {
        let mut draft =
            Draft::begin(&self.folder.path().join(PLAYTEST_LOG), Product::PlaytestLog, &[])?;
        let earlier = self.read_log()?;
        draft.append(&earlier)?;
        if earlier.last().is_some_and(|&it| it != b'\n') {
            draft.append(b"\n")?;
        }
        draft.finish_with(lines.as_bytes())
    }

    fn read_log(&self) -> Result<Vec<u8>, Error> {
        let path = self.folder.path().join(PLAYTEST_LOG);
        match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => read.map_err(|cause| Error::writing(&path, cause)),
        }
    }

    /// The player and number of each try in the log.
    fn logged(&self) -> Result<Vec<(String, u64)>, Error> {
        #[derive(Deserialize)]
        struct Line {
            bot: String,
            duel: u64,
        }
        let log = self.read_log()?;
        let lines =
            log.split(|&it| it == b'\n').filter_map(|it| serde_json::from_slice::<Line>(it).ok());
        let mut found = Vec::from_iter(lines.map(|it| (it.bot, it.duel)));
        found.dedup();
        Ok(found)
    }
}

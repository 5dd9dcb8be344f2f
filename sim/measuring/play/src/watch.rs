//! Notices that the scenario has been saved.

use std::path::PathBuf;
use std::time::SystemTime;

use sparring_eval::Error;

use crate::fight::{Fight, Setup};
use crate::stored::Try;

pub(crate) struct Watch {
    /// Each file, with when it was last saved and its size.
    files: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    /// A scenario that does not compile gives no list of its files, so it is read at every look.
    is_unreadable: bool,
}

impl Watch {
    pub fn of(files: Vec<PathBuf>) -> Self {
        let stamped = files.into_iter().map(|file| {
            let stamp = file.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
            (file, stamp)
        });
        Self { files: stamped.collect(), is_unreadable: false }
    }

    /// What the files now give, or none if they are as they were.
    pub fn look(&mut self, setup: &Setup, earlier: &[Try]) -> Option<Result<Fight, Error>> {
        let now = Self::of(self.files.iter().map(|it| it.0.clone()).collect());
        if now.files == self.files && !self.is_unreadable {
            return None;
        }
        // The stamps are taken before the fight is read, so a save during the reading is seen next time.
        let compiled = setup.compile().map(|scenario| *self = Self::of(scenario.files));
        self.is_unreadable = compiled.is_err();
        Some(compiled.and_then(|()| Fight::load(setup, earlier)))
    }
}

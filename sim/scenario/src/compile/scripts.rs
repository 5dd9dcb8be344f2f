//! Scripted goals.

use sparring_ai::behaviour::{Behaviour, Goal};

use super::Compiler;
use crate::key::Key;

impl Compiler<'_> {
    pub(super) fn scripts(&mut self, _: &Behaviour) {
        for (name, written) in &self.file.scripts {
            let key = Key::new("scripts").at(name);
            let path = self.notes.path(&key, written);
            match self.notes.source.files.text(&path) {
                Ok(text) => self.resolved["scripts"][name] = text.hash.as_str().into(),
                Err(cause) => self.notes.problem(&key, format!("{}: {cause}", path.display())),
            }
            self.notes.problem(&key, "this build cannot run scripts; write the goal as an act");
        }
    }

    pub(super) fn goals_in_scripts(&self) -> Vec<Goal> {
        Vec::new()
    }
}

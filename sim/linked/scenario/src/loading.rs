//! From a scenario as it was written to one that can be played.

use std::path::PathBuf;

use serde_json::Value;

use crate::compile::{self, Notes};
use crate::formats::with_later_defaults;
use crate::key::Key;
use crate::problems::Problems;
use crate::sheet::lay_sheets;
use crate::source::Source;
use crate::{Overrides, Scenario, Student, document, group, spec, typed};

impl Source {
    /// Applies the overrides, checks everything and converts it to the units of the rules.
    pub fn compile(&self, overrides: &Overrides) -> Result<Scenario, Problems> {
        self.compile_for(overrides, None)
    }

    /// As [`compile`](Self::compile). A `student` becomes a last policy, with no slot.
    pub fn compile_for(
        &self,
        overrides: &Overrides,
        student: Option<&Student>,
    ) -> Result<Scenario, Problems> {
        let mut notes = Notes::new(self, self.problems());
        let root = self.overridden(overrides, &mut notes);
        if group::is_group(&root) {
            return group::compile(self, overrides, student, self.problems());
        }
        for table in
            ["director", "camera", "friendly_fire"].into_iter().filter(|it| root.get(it).is_some())
        {
            notes.warn(
                &Key::new(table),
                "this does nothing in a duel in an open arena; add `[enemies.NAME]`, or remove it",
            );
        }
        let Some((file, sheets)) = self.typed(root, &mut notes) else {
            return Err(notes.into_problems());
        };
        compile::scenario(&file, overrides, sheets, student, notes, None)
    }

    /// The file in types, and the sheets that were laid into it.
    pub(crate) fn typed(
        &self,
        mut root: Value,
        notes: &mut Notes<'_>,
    ) -> Option<(spec::File, Vec<PathBuf>)> {
        let sheets = lay_sheets(&mut root, notes);
        typed::read(with_later_defaults(root), notes).zip(sheets)
    }

    /// Its keys, with the command line's changes.
    pub(crate) fn overridden(&self, overrides: &Overrides, notes: &mut Notes<'_>) -> Value {
        let mut root = self.document.root.clone();
        for (key, text) in &overrides.sets {
            let key = Key::new(key.trim());
            notes.set_by(&key, format!("--set {key}"));
            let outcome = match key.as_str() {
                "extends" | "format" => Err("this can be written only in a file".into()),
                _ => document::set(&mut root, &key, text),
            };
            outcome.unwrap_or_else(|message| notes.problem(&key, message));
        }
        let options = [
            ("duels", overrides.duels.map(Value::from)),
            ("seed", overrides.seed.map(Value::from)),
            ("bots", overrides.bots.clone().map(Value::from)),
        ];
        for (name, value) in options {
            if let Some(value) = value {
                notes.set_by(&Key::new("run").at(name), format!("--{name}"));
                document::merge(&mut root, serde_json::json!({ "run": { name: value } }));
            }
        }
        root
    }
}

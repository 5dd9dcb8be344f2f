//! Scripted goals.

use std::path::PathBuf;
use std::sync::Arc;

use sparring_ai::behaviour::{Behaviour, Goal};
use sparring_script::{Library, LoadError, Source};

use super::Compiler;
use crate::key::Key;
use crate::problems::Origin;

impl Compiler<'_> {
    pub(super) fn scripts(&mut self, behaviour: &Behaviour) -> Option<Arc<Library>> {
        let file = self.file;
        let (mut sources, mut paths) = (Vec::new(), Vec::new());
        for (name, written) in &file.scripts {
            let key = Key::new("scripts").at(name);
            if let Some((source, path, hash)) = self.script_source(&key, name, written) {
                self.resolved["scripts"][name] = hash.into();
                sources.push(source);
                paths.push(path);
            }
        }
        if sources.is_empty() || sources.len() < file.scripts.len() {
            return None;
        }
        let compiled = Library::compile(&sources, &self.vocabulary, behaviour);
        let library = self.loaded_scripts(compiled, paths)?;
        Some(Arc::new(library.scaling_waits(self.scales.enemy_waits)))
    }

    /// The script that a key names, with its path and its hash.
    pub(super) fn script_source(
        &mut self,
        key: &Key,
        name: &str,
        written: &str,
    ) -> Option<(Source, PathBuf, String)> {
        let path = self.notes.path(key, written);
        let file = path.display().to_string();
        let text = self.notes.source.files.text(&path);
        let unreadable = |cause| self.notes.problem(key, format!("it names {file}, but {cause}"));
        let text = text.map_err(unreadable).ok()?;
        self.note_knobs_in(&text.content);
        self.script_mentions.add_text(&text.content);
        let source = Source { name: name.into(), file, text: text.content.clone() };
        Some((source, path, text.hash.clone()))
    }

    /// Notes the mistakes of the scripts at these paths, or else what they read.
    pub(super) fn loaded_scripts(
        &mut self,
        compiled: Result<Library, Vec<LoadError>>,
        paths: Vec<PathBuf>,
    ) -> Option<Library> {
        let library = compiled.map_err(|errors| {
            for error in errors {
                let line = error.line.map(|line| line as usize);
                self.notes.problem_at(
                    Origin::File { path: paths[error.script].as_path().into(), line },
                    error.message,
                );
            }
        });
        let (library, knobs) = (library.ok()?, self.file.knobs.keys().map(String::as_str));
        self.knobs_read.extend(knobs.filter(|knob| library.mentions(knob)));
        self.paths.extend(paths);
        Some(library)
    }
}

/// The goals that a script may run, since it holds their names.
pub(super) fn goals_named(library: &Library, behaviour: &Behaviour) -> Vec<Goal> {
    let acts = behaviour.acts.iter().enumerate().map(|(place, act)| (&act.name, Goal::Act(place)));
    let tables = behaviour
        .tables
        .iter()
        .enumerate()
        .map(|(place, table)| (&table.name, Goal::Weighted(place)));
    let policies = behaviour
        .policies
        .iter()
        .enumerate()
        .map(|(place, policy)| (&policy.name, Goal::Policy(place)));
    let scripts =
        behaviour.scripts.iter().enumerate().map(|(place, name)| (name, Goal::Script(place)));
    let all = acts.chain(tables).chain(policies).chain(scripts);
    all.filter(|(name, _)| library.mentions(name)).map(|(_, goal)| goal).collect()
}

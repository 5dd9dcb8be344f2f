//! Scripted goals.

use std::sync::Arc;

use sparring_ai::behaviour::{Behaviour, Goal};
use sparring_script::{Library, Source};

use super::Compiler;
use crate::key::Key;
use crate::problems::Origin;

impl Compiler<'_> {
    pub(super) fn scripts(&mut self, behaviour: &Behaviour) -> Option<Arc<Library>> {
        let file = self.file;
        let (mut sources, mut paths) = (Vec::new(), Vec::new());
        for (name, written) in &file.scripts {
            let key = Key::new("scripts").at(name);
            let path = self.notes.path(&key, written);
            match self.notes.source.files.text(&path) {
                Ok(text) => {
                    self.resolved["scripts"][name] = text.hash.as_str().into();
                    self.note_knobs_in(&text.content);
                    sources.push(Source {
                        name: name.clone(),
                        file: path.display().to_string(),
                        text: text.content.clone(),
                    });
                    paths.push(path);
                }
                Err(cause) => {
                    self.notes.problem(&key, format!("it names {}, but {cause}", path.display()))
                }
            }
        }
        if sources.is_empty() || sources.len() < file.scripts.len() {
            return None;
        }
        let library = Library::compile(&sources, &self.vocabulary, behaviour).map_err(|errors| {
            for error in errors {
                let line = error.line.map(|line| line as usize);
                self.notes.problem_at(
                    Origin::File { path: paths[error.script].as_path().into(), line },
                    error.message,
                );
            }
        });
        let library = library.ok()?;
        self.knobs_read
            .extend(file.knobs.keys().map(String::as_str).filter(|knob| library.mentions(knob)));
        self.paths.extend(paths);
        Some(Arc::new(library.scaling_waits(self.scales.enemy_waits)))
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

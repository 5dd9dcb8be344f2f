//! A scenario file with all that it extends, ready to compile under any overrides.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use sparring_spelling::nearest;

use crate::document::Document;
use crate::files::Files;
use crate::formats::FORMATS;
use crate::key::Key;
use crate::problems::{Origin, Problems};
use crate::{limits, near_miss, spec};

/// A scenario as it was written. Its files are read once.
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) document: Document,
    pub(crate) files: Arc<Files>,
    /// The scenario files that were read.
    pub(crate) paths: Vec<PathBuf>,
    /// The same, each after those that it lies over.
    pub(crate) layers: Vec<PathBuf>,
    /// Each name that was new in its file and nearly one that the file inherits, with that name.
    pub(crate) near_misses: BTreeMap<Key, String>,
    /// Mistakes that did not stop the reading. They are reported with those that compiling finds.
    pub(crate) problems: Problems,
}

impl Source {
    /// Parses a file and all that it extends.
    pub fn read(path: &Path) -> Result<Self, Problems> {
        let mut source = Self {
            path: path.into(),
            document: Document { root: spec::built_in(), ..Document::default() },
            files: Arc::default(),
            paths: Vec::new(),
            layers: Vec::new(),
            near_misses: BTreeMap::new(),
            problems: Problems::default(),
        };
        let is_whole = source.add_file(path, None, &mut Vec::new());
        if is_whole { Ok(source) } else { Err(source.problems) }
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn problems(&self) -> Problems {
        self.problems.clone()
    }

    /// This scenario as one kind of the group in `top`, whose files lie over its own.
    pub(crate) fn with_document(&self, document: Document, top: &Self) -> Self {
        Self {
            path: self.path.clone(),
            document,
            files: Arc::clone(&top.files),
            paths: self.paths.clone(),
            layers: self
                .layers
                .iter()
                .filter(|it| !top.layers.contains(it))
                .chain(&top.layers)
                .cloned()
                .collect(),
            near_misses: self
                .near_misses
                .iter()
                .chain(&top.near_misses)
                .map(|(key, it)| (key.clone(), it.clone()))
                .collect(),
            problems: self.problems(),
        }
    }

    /// Layers a file over those that it extends. False if it or one of them could not be read.
    fn add_file(
        &mut self,
        path: &Path,
        named_at: Option<&Origin>,
        chain: &mut Vec<(PathBuf, PathBuf)>,
    ) -> bool {
        let whole_file = Origin::File { path: path.into(), line: None };
        let identity = path.canonicalize().unwrap_or_else(|_| path.into());
        let text =
            match self.check_chain(path, &identity, chain).and_then(|()| self.files.text(path)) {
                Ok(text) => text,
                Err(cause) => {
                    match named_at {
                        Some(origin) => self.problems.add(
                            origin.clone(),
                            format!("`extends` names {}, but {cause}", path.display()),
                        ),
                        None => self.problems.add(whole_file, cause),
                    }
                    return false;
                }
            };
        self.paths.push(path.into());
        let Some(mut document) = Document::parse(path, &text.content, &mut self.problems) else {
            return false;
        };
        let origin_of =
            |key: &str| document.origins.get(&Key::new(key)).unwrap_or(&whole_file).clone();
        match document.root.get("format") {
            Some(format) if format.as_u64().is_some_and(|it| FORMATS.contains(&it)) => {}
            Some(format) => {
                let message = format!(
                    "`format` is {format}, and this version of sparring reads formats 1 and 2; write `format = 2`, or upgrade sparring"
                );
                self.problems.add(origin_of("format"), message);
                return false;
            }
            None if document.origins.is_empty() => {
                self.problems.add(whole_file, "the file is empty; start it with `format = 2`");
                return false;
            }
            None => self.problems.add(
                Origin::File { path: path.into(), line: Some(1) },
                "`format` is missing; start the file with `format = 2`",
            ),
        }

        let origin = origin_of("extends");
        let table = document.root.as_object_mut().expect("a TOML file is a table");
        // Without this, every name in the file that was meant would be reported as unknown too.
        if let Some(name) = table.keys().find(|name| {
            *name != "extends" && nearest(name, ["extends", "enemy"]).contains("mean `extends`")
        }) {
            self.problems.add(
                document.origins[&Key::new(name)].clone(),
                format!("unknown key `{name}`; did you mean `extends`?"),
            );
            return false;
        }
        let parents = match table.shift_remove("extends") {
            Some(Value::Array(parents)) => parents,
            parent => Vec::from_iter(parent),
        };
        chain.push((identity, path.into()));
        let mut is_whole = true;
        for parent in parents.iter().take(limits::EXTENDED_FILES + 1) {
            is_whole &= match parent.as_str() {
                Some(parent) => self.add_file(&beside(path, parent), Some(&origin), chain),
                None => {
                    self.problems.add(
                        origin.clone(),
                        format!(
                            "`extends` has {parent}; write a path in quotes, or a list of them"
                        ),
                    );
                    false
                }
            };
        }
        chain.pop();
        self.near_misses.extend(near_miss::between(&self.document.root, &document.root));
        self.document.layer(document);
        self.layers.push(path.into());
        is_whole
    }

    fn check_chain(
        &self,
        path: &Path,
        identity: &Path,
        chain: &[(PathBuf, PathBuf)],
    ) -> Result<(), String> {
        if let Some(start) = chain.iter().position(|(known, _)| known == identity) {
            let cycle = chain[start..].iter().map(|(_, path)| path.as_path()).chain([path]);
            let cycle: Vec<_> = cycle.map(|path| path.display().to_string()).collect();
            Err(format!("that makes a cycle: {}; remove one `extends`", cycle.join(" → ")))
        } else if chain.len() >= limits::EXTENDS_DEPTH {
            Err(format!("a chain can be at most {} files long; merge some", limits::EXTENDS_DEPTH))
        } else if self.paths.len() >= limits::EXTENDED_FILES {
            Err(format!("a scenario can have at most {} files; merge some", limits::EXTENDED_FILES))
        } else {
            Ok(())
        }
    }
}

/// A path as a file wrote it, from that file's folder. Either kind of slash separates folders.
pub(crate) fn beside(file: &Path, written: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

//! What compiling has to say, each remark placed where its key was written.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;
use sparring_spelling::nearest;

use crate::key::Key;
use crate::problems::{Origin, Problems};
use crate::source::beside;
use crate::units::Names;
use crate::{Source, near_miss};

pub(crate) struct Notes<'a> {
    pub source: &'a Source,
    pub problems: Problems,
    pub warnings: Problems,
    /// The keys that sheets gave, each with its row.
    pub cells: BTreeMap<Key, Origin>,
    /// The keys that the command line set, in order, each with its option.
    options: Vec<(Key, String)>,
    /// Keys whose mistakes have been reported, so that their absence is not reported too.
    discarded: Vec<Key>,
    /// Each name that may be a slip, with the name that was likely meant.
    near_misses: BTreeMap<Key, String>,
}

impl<'a> Notes<'a> {
    pub fn new(source: &'a Source, problems: Problems) -> Self {
        Self {
            source,
            problems,
            warnings: Problems::default(),
            cells: BTreeMap::new(),
            options: Vec::new(),
            discarded: Vec::new(),
            near_misses: source.near_misses.clone(),
        }
    }

    pub fn set_by(&mut self, key: &Key, option: String) {
        self.options.push((key.clone(), option));
    }

    pub fn options(&self) -> &[(Key, String)] {
        &self.options
    }

    pub fn discard(&mut self, key: &Key) {
        self.discarded.push(key.clone());
    }

    /// Whether something at or inside this key was left out for a mistake.
    pub fn is_damaged(&self, key: &Key) -> bool {
        let inherited = key.in_player();
        self.discarded.iter().any(|lost| {
            lost.is_within(key) || inherited.as_ref().is_some_and(|key| lost.is_within(key))
        })
    }

    pub fn problem(&mut self, key: &Key, message: impl AsRef<str>) {
        let (origin, message) = self.remark(key, message.as_ref());
        self.problems.add(origin, message);
    }

    /// For a message that names its own key.
    pub fn problem_as_is(&mut self, key: &Key, message: String) {
        self.problems.add(self.origin(key), message);
    }

    pub fn problem_at(&mut self, origin: Origin, message: String) {
        self.problems.add(origin, message);
    }

    /// Reports that `table` lacks a key, unless it had one that was wrong.
    pub fn missing(&mut self, table: &Key, name: &str, fix: &str) {
        if self.misspelling(table).is_none() && !self.is_damaged(&table.at(name)) {
            let doubt = self.meant(table).map(|meant| format!(". Or did you mean `{meant}`?"));
            self.problem(table, format!("`{name}` is missing; {fix}{}", doubt.unwrap_or_default()));
        }
    }

    /// A `--set` with a misspelt name makes a new entry, and leaves the one that was meant as it was.
    pub fn check_spelling(&mut self, entry: &Key) {
        if let Some(message) = self.misspelling(entry) {
            self.problem_as_is(entry, message);
        }
    }

    fn misspelling(&self, entry: &Key) -> Option<String> {
        let (_, name) = entry.as_str().rsplit_once('.').filter(|_| self.is_new(entry))?;
        if entry.in_player().is_some_and(|inherited| !self.is_new(&inherited)) {
            return None;
        }
        let advice = nearest(name, self.written(&entry.parent()?)?.as_object()?.keys());
        (advice.contains("did you mean") && !name.ends_with(']'))
            .then(|| format!("there is no `{entry}`{advice}"))
    }

    /// Whether this key, or a table around it, was left out for a mistake.
    pub fn is_lost(&self, key: &Key) -> bool {
        self.discarded.iter().any(|lost| key.is_within(lost))
    }

    pub fn warn(&mut self, key: &Key, message: impl AsRef<str>) {
        let (origin, message) = self.remark(key, message.as_ref());
        self.warnings.add(origin, message);
    }

    /// Warns of an entry that nothing names: as a slip if it looks like one, and else with any `message`.
    pub fn warn_of_unused(&mut self, entry: &Key, message: Option<&str>) {
        let slip = self.meant(entry).map(|meant| {
            format!("this is a new name, so `{meant}` stays as it was; did you mean `{meant}`?")
        });
        if let Some(message) = slip.as_deref().or(message) {
            self.warn(entry, message);
        }
    }

    /// The inherited name that this entry's is a near miss of. A sheet inherits what the files wrote.
    pub fn meant(&self, entry: &Key) -> Option<String> {
        self.near_misses.get(entry).cloned().or_else(|| {
            let (table, name) =
                entry.as_str().rsplit_once('.').filter(|_| self.cells.contains_key(entry))?;
            let mut written = near_miss::names(&self.source.document.root, &Key::new(table));
            written.retain(|it| *it == name || !self.cells.contains_key(&Key::new(table).at(it)));
            near_miss::meant(name, &written).map(String::from)
        })
    }

    /// Notes whether this entry's name is a near miss of one that no file defines.
    pub fn compare(&mut self, entry: &Key, name: &str, known: &[&str]) {
        self.near_misses.extend(near_miss::meant(name, known).map(|it| (entry.clone(), it.into())));
    }

    /// The place of a name among those of its kind.
    pub fn find<N: AsRef<str>>(
        &mut self,
        key: &Key,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = N> + Clone,
    ) -> Option<usize> {
        let place = known.clone().into_iter().position(|known| known.as_ref() == name);
        if place.is_none() && !self.problems.is_full() {
            self.problem(key, format!("there is no {noun} `{name}`{}", nearest(name, known)));
        }
        place
    }

    pub fn find_all<N: AsRef<str>>(
        &mut self,
        key: &Key,
        noun: &str,
        names: &Names,
        known: impl IntoIterator<Item = N> + Clone,
    ) -> Vec<usize> {
        names.0.iter().filter_map(|name| self.find(key, noun, name, known.clone())).collect()
    }

    /// What each of these words stands for, in either letter case.
    pub fn choose_all<T: Copy>(
        &mut self,
        key: &Key,
        noun: &str,
        names: &Names,
        choices: &[(&str, T)],
    ) -> Vec<T> {
        let names = Names(names.0.iter().map(|name| name.to_lowercase()).collect());
        let places = self.find_all(key, noun, &names, choices.iter().map(|(name, _)| name));
        places.into_iter().map(|place| choices[place].1).collect()
    }

    /// Whether this key exists only because the command line made it.
    pub fn is_new(&self, key: &Key) -> bool {
        self.written(key).is_none() && !self.cells.contains_key(key)
    }

    fn written(&self, key: &Key) -> Option<&Value> {
        key.as_str().split('.').try_fold(&self.source.document.root, |table, name| table.get(name))
    }

    /// A path, from the file that wrote it or else from the working directory.
    pub fn path(&self, key: &Key, written: &str) -> PathBuf {
        match self.origin(key) {
            Origin::File { path, .. } => beside(&path, written),
            Origin::Option(_) => written.into(),
        }
    }

    pub fn has_problems(&self) -> bool {
        !self.problems.is_empty()
    }

    pub fn into_problems(self) -> Problems {
        self.problems
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lines()
    }

    fn remark(&self, key: &Key, message: &str) -> (Origin, String) {
        let is_written = |key: &Key| self.written_at(key).is_some();
        let inherited = key.in_player().filter(|_| {
            let nearest_written = key
                .ancestors()
                .find(|key| is_written(key) || key.in_player().is_some_and(|key| is_written(&key)));
            nearest_written.is_some_and(|key| !is_written(&key))
        });
        let key = inherited.as_ref().unwrap_or(key);
        let origin = self.origin(key);
        let is_named = key.as_str().is_empty()
            || matches!(&origin, Origin::Option(option) if !option.contains(' ') || option.ends_with(&format!(" {key}")));
        (origin, if is_named { message.into() } else { format!("`{key}`: {message}") })
    }

    pub fn origin(&self, key: &Key) -> Origin {
        let written = key.ancestors().find_map(|key| self.written_at(&key));
        written
            .unwrap_or_else(|| Origin::File { path: self.source.path.as_path().into(), line: None })
    }

    pub fn written_at(&self, key: &Key) -> Option<Origin> {
        let option = |matches: &dyn Fn(&Key) -> bool| {
            let option = self.options.iter().rfind(|(set, _)| matches(set));
            option.map(|(_, option)| Origin::Option(option.clone()))
        };
        option(&|set| key.is_within(set))
            .or_else(|| self.cells.get(key).or(self.source.document.origins.get(key)).cloned())
            .or_else(|| option(&|set| set.is_within(key)))
    }
}

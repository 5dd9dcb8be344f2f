//! A copy of each version of the scenario, so that a try replays however the files change later.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use sparring_eval::Error;
use sparring_scenario::{Overrides, Scenario, Source};
use sparring_sweep::Overlay;
use walkdir::WalkDir;

pub(crate) const FIGHTS: &str = "fights";

/// Paths are from the playtest's folder.
pub(crate) struct KeptCopy {
    pub top: String,
    /// Each folder, and each file with its bytes.
    entries: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl KeptCopy {
    fn read(out: &Path, folder: &Path, top: String) -> Result<Self, Error> {
        let read = |entry: walkdir::Result<walkdir::DirEntry>| {
            let path = entry?.into_path();
            let bytes = path.is_file().then(|| fs::read(&path)).transpose()?;
            Ok((path.strip_prefix(out).unwrap_or(&path).to_owned(), bytes))
        };
        let entries = WalkDir::new(folder).into_iter().map(read).collect::<io::Result<_>>();
        Ok(Self { top, entries: entries.map_err(|cause| Error::writing(folder, cause))? })
    }

    /// Writes whatever of it is gone, as when a person clears the folder after a few warm-ups.
    pub fn put_back(&self, out: &Path) -> Result<(), Error> {
        for (path, bytes) in
            self.entries.iter().map(|it| (out.join(&it.0), &it.1)).filter(|it| !it.0.exists())
        {
            let written =
                bytes.as_ref().map_or_else(|| fs::create_dir_all(&path), |it| fs::write(&path, it));
            written.map_err(|cause| Error::writing(&path, cause))?;
        }
        Ok(())
    }
}

/// Keeps a copy in the playtest's folder, unless there is one.
/// `scenario` is what the file at the absolute `path` gave under `overrides`.
pub(crate) fn keep(
    out: &Path,
    path: &Path,
    overrides: &Overrides,
    scenario: &Scenario,
    build: usize,
) -> Result<KeptCopy, Error> {
    let (fingerprint, top) = (scenario.fingerprint(build), format!("{}.toml", scenario.name));
    let plain = Overrides { sets: Vec::new(), models: Vec::new(), ..overrides.clone() };
    // Two versions share a fingerprint if only their bots or thresholds differ.
    for count in 1.. {
        let suffix = if count == 1 { String::new() } else { format!("-{count}") };
        let name = format!("{FIGHTS}/{fingerprint}{suffix}");
        let folder = out.join(&name);
        if !folder.exists() {
            write(&folder, &top, Overlay { path, scenario, overrides, out })?;
        } else if !Source::read(&folder.join(&top))
            .and_then(|it| it.compile(&plain))
            .is_ok_and(|it| it.resolved == scenario.resolved)
        {
            continue;
        }
        return KeptCopy::read(out, &folder, format!("{name}/{top}"));
    }
    unreachable!("some name is free")
}

/// The folder appears whole or not at all. Its top file holds what `--set` and `--model` changed.
fn write(folder: &Path, top: &str, original: Overlay<'_>) -> Result<(), Error> {
    let (parent, files) = (original.out.join(FIGHTS), &original.scenario.files);
    let unwritable = |cause| Error::writing(folder, cause);
    fs::create_dir_all(&parent).map_err(unwritable)?;
    let draft =
        tempfile::Builder::new().prefix(".sparring-").tempdir_in(parent).map_err(unwritable)?;
    let out = draft.path().join("copy");

    let routes = Vec::from_iter(files.iter().map(|file| Route::of(file)));
    let mut root = original.path.to_owned();
    for folder in routes.iter().flat_map(|it| &it.folders) {
        while !folder.starts_with(&root) && root.pop() {}
    }
    let place_of = |path: &Path| {
        let inner = path.strip_prefix(&root).unwrap_or(path).components();
        out.join("files")
            .join(PathBuf::from_iter(inner.filter(|it| matches!(it, Component::Normal(_)))))
    };
    for (file, route) in files.iter().zip(&routes) {
        route
            .folders
            .iter()
            .try_for_each(|it| fs::create_dir_all(place_of(it)))
            .map_err(unwritable)?;
        fs::read(file)
            .and_then(|bytes| fs::write(place_of(&route.file), bytes))
            .map_err(unwritable)?;
    }

    let copy_of = |path: &Path| {
        let file = Route::of(path).file;
        routes.iter().any(|it| it.file == file).then(|| place_of(&file))
    };
    let mut overrides = original.overrides.clone();
    for (_, text) in &mut overrides.sets {
        if let Some(copy) = copy_of(text.trim_matches(['"', '\'']).as_ref()) {
            *text = copy.to_string_lossy().into();
        }
    }
    overrides.models.iter_mut().for_each(|(_, file)| *file = copy_of(file).unwrap_or(file.clone()));
    let overlay =
        Overlay { path: &place_of(original.path), overrides: &overrides, out: &out, ..original };
    let text = format!(
        "# Written by `sparring play`: the fight as it was played.\n{}",
        overlay.text(&overlay.keys()?, "")?
    );
    fs::write(out.join(top), text).and_then(|()| fs::rename(&out, folder)).map_err(unwritable)
}

/// A path with its `..` worked out.
struct Route {
    file: PathBuf,
    /// The file's own, and each that a `..` leaves or leads to. The copy needs them all.
    folders: Vec<PathBuf>,
}

impl Route {
    fn of(path: &Path) -> Self {
        let (mut file, mut folders) = (PathBuf::new(), Vec::new());
        for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
            if part == Component::ParentDir {
                folders.push(file.clone());
                file.pop();
                folders.push(file.clone());
            } else {
                file.push(part);
            }
        }
        folders.extend(file.parent().map(Path::to_owned));
        Self { file, folders }
    }
}

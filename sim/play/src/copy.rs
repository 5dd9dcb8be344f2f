//! A copy of each version of the scenario, so that a try replays however the files change later.

use std::fs;
use std::path::{Component, Path, PathBuf};

use sparring_eval::Error;
use sparring_scenario::{Overrides, Scenario, Source};
use sparring_sweep::Overlay;

pub(crate) const FIGHTS: &str = "fights";

/// Keeps a copy in the playtest's folder unless there is one, and gives its top file from there.
/// `scenario` is what the file at the absolute `path` gave under `overrides`.
pub(crate) fn keep(
    out: &Path,
    path: &Path,
    overrides: &Overrides,
    scenario: &Scenario,
    build: usize,
) -> Result<String, Error> {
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
        return Ok(format!("{name}/{top}"));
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

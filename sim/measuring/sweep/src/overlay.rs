//! A scenario under some flags, saved as a file that extends it.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sparring_eval::Error;
use sparring_scenario::{Overrides, Scenario, Source, with_later_defaults};

use crate::axis::{names_a_file, unquoted};

/// `scenario` is what the file at `path` gave under `overrides`. It is to be saved in the folder `out`.
pub struct Overlay<'a> {
    pub path: &'a Path,
    pub scenario: &'a Scenario,
    pub overrides: &'a Overrides,
    pub out: &'a Path,
}

impl Overlay<'_> {
    /// The keys that extend the file, and keep what `--set` and `--model` changed.
    pub fn keys(&self) -> Result<Value, Error> {
        let Self { path, scenario, overrides, out } = *self;
        let resolved = with_later_defaults(scenario.resolved.clone());
        // The top file's format chooses the defaults, so the saved file keeps that of its scenario.
        let mut root = json!({ "format": resolved["format"], "extends": path_from(out, path)? });
        let mut put = |key: &str, value| {
            *key.split('.').fold(&mut root, |table, name| &mut table[name]) = value
        };
        for (key, text) in &overrides.sets {
            // A list cannot be changed in part, so the whole of it is written.
            let whole = key.split('[').next().unwrap_or(key);
            match names_a_file(key) {
                true => put(key, path_from(out, Path::new(unquoted(text)))?),
                false => put(
                    whole,
                    Scenario::resolved_key(whole)
                        .split('.')
                        .fold(&resolved, |it, name| &it[name])
                        .clone(),
                ),
            }
        }
        for (slot, file) in &overrides.models {
            let slot = slot.as_ref().unwrap_or(&scenario.behaviour.policies[0].name);
            // A group's slots go by their kind, with the kind's own slot after a dot if it has several.
            let (name, own) = slot.split_once('.').unwrap_or((slot, ""));
            let team =
                ["enemies", "allies"].into_iter().find(|&team| resolved[team].get(name).is_some());
            let (prefix, table) = team.map_or((String::new(), &resolved), |team| {
                (format!("{team}.{name}."), &resolved[team][name])
            });
            let slot = match (team, table["policies"].as_object()) {
                (None, _) => slot.as_str(),
                (_, Some(slots)) if own.is_empty() => {
                    slots.keys().next().map_or("", String::as_str)
                }
                _ => own,
            };
            let is_named = table["policies"].get(slot).is_some();
            let key =
                if is_named { format!("policies.{slot}.model") } else { "policy.model".into() };
            put(&(prefix + &key), path_from(out, file)?);
        }
        Ok(root)
    }

    /// The keys as TOML, and then these tables. Fails unless that gives exactly the scenario.
    pub fn text(&self, keys: &Value, tables: &str) -> Result<String, Error> {
        if let Ok(text) = toml::to_string(keys).map(|keys| keys + tables)
            && self.is_given_by(&text)?
        {
            return Ok(text);
        }
        Err(Error::Input(format!(
            "these settings cannot be saved as a scenario in {}. Give --set one key at a time, or write them in {}",
            self.out.display(),
            self.path.display()
        )))
    }

    fn is_given_by(&self, text: &str) -> Result<bool, Error> {
        let overrides =
            Overrides { sets: Vec::new(), models: Vec::new(), ..self.overrides.clone() };
        let unwritable = |cause| Error::writing(self.out, cause);
        let file = tempfile::Builder::new().prefix(".sparring-").tempfile_in(self.out);
        let file = file.map_err(unwritable)?;
        file.as_file().write_all(text.as_bytes()).map_err(unwritable)?;
        let read_back = Source::read(file.path()).and_then(|source| source.compile(&overrides));
        Ok(read_back.is_ok_and(|scenario| scenario.resolved == self.scenario.resolved))
    }
}

/// The way from the folder `out` to a file.
fn path_from(out: &Path, file: &Path) -> Result<Value, Error> {
    // The file's own name is kept, as it may be a link beside the files that it names.
    let real = |folder: &Path| {
        Path::new(".").join(folder).canonicalize().map_err(|it| Error::writing(out, it))
    };
    let file = real(file.parent().unwrap_or(file))?.join(file.file_name().unwrap_or_default());
    let path: PathBuf = pathdiff::diff_paths(&file, real(out)?).unwrap_or(file);
    Ok(path.to_string_lossy().replace('\\', "/").into())
}

//! Gets back from a run's folder to what was played.
//!
//! `run.json` has every key's value, but only a hash for each file. So the files come from the
//! command line or from a note under `timing/`, and every other key is set to what the run had.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sparring_eval::output::rows::DUELS;
use sparring_eval::output::{Folder, Manifest};
use sparring_eval::{Contest, Error, RULES_VERSION};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};

use crate::files;

const NOTE: &str = "timing/inputs.json";
const FORMAT: u32 = 1;
/// Keys beyond this many are left out of a message.
const MOST_NAMED_KEYS: usize = 8;

/// Where a command's files were. It holds paths, and so goes under `timing/`.
#[derive(Serialize, Deserialize)]
struct Note {
    format: u32,
    /// That of the run, which tells a note left by an earlier one.
    digest: String,
    scenario: String,
    models: Vec<(Option<String>, String)>,
    sets: Vec<(String, String)>,
}

/// Notes where the files are of the run that is staged in this folder.
pub fn stage(folder: &Folder, scenario: &Path, overrides: &Overrides) -> Result<(), Error> {
    let whole = |path: &Path| {
        std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy().into_owned()
    };
    let note = Note {
        format: FORMAT,
        digest: Manifest::read(&folder.staging())?.digest,
        scenario: whole(scenario),
        models: overrides.models.iter().map(|(slot, file)| (slot.clone(), whole(file))).collect(),
        sets: overrides.sets.clone(),
    };
    folder.write_json(NOTE, &note)
}

fn read_note(folder: &Path) -> Option<Note> {
    let note: Note = serde_json::from_slice(&std::fs::read(folder.join(NOTE)).ok()?).ok()?;
    (note.format == FORMAT).then_some(note)
}

/// Whether `timing/` was left by another run, as when a merge is written over one.
pub(crate) fn has_stale_timing(folder: &Path, manifest: &Manifest) -> bool {
    read_note(folder).is_some_and(|note| note.digest != manifest.digest)
}

/// What the command line says of where a run's files are now.
#[derive(Clone, Debug, Default)]
pub struct Whereabouts {
    pub scenario: Option<PathBuf>,
    pub models: Vec<(Option<String>, PathBuf)>,
    /// In place of the run's.
    pub engine: Option<EngineChoice>,
}

/// A finished run, ready to play its duels again.
pub struct Restored {
    pub contest: Contest,
    folder: PathBuf,
    /// What could not be made as it was in the run.
    pub differences: Option<String>,
}

impl Restored {
    pub fn from(folder: &Path, given: &Whereabouts) -> Result<Self, Error> {
        let manifest = Manifest::read(folder)?;
        let refuse = |cause: String| Error::Input(format!("{}: {cause}", folder.display()));
        let note = read_note(folder).filter(|note| note.digest == manifest.digest);
        let noted = note.as_ref().map(|note| PathBuf::from(&note.scenario));
        let Some(path) = given.scenario.clone().or(noted.filter(|path| path.exists())) else {
            let cause = match &note {
                Some(note) => format!("its scenario is no longer at {}", note.scenario),
                None => "it does not say where its scenario is".into(),
            };
            return Err(refuse(format!(
                "{cause}. Give the file, {}.toml, as SCENARIO",
                manifest.name
            )));
        };
        let (noted_models, sets) = note.map(|note| (note.models, note.sets)).unwrap_or_default();
        let is_given = |slot: &Option<String>| {
            given.models.iter().any(|it| it.0 == *slot || it.0.is_none() || slot.is_none())
        };
        let models = noted_models.into_iter().map(|(slot, file)| (slot, PathBuf::from(file)));
        let models = models.filter(|(slot, file)| !is_given(slot) && file.exists());
        let models = models.chain(given.models.iter().cloned()).collect();
        let mut overrides =
            Overrides { sets, models, seed: Some(manifest.seed), ..Overrides::default() };

        let source = Source::read(&path)?;
        let mut scenario = source.compile(&overrides)?;
        let changes = changes("", &manifest.scenario, &scenario.resolved);
        let sets = changes.into_iter().filter_map(|(key, was)| Some((key, setting(was?)?)));
        overrides.sets.extend(sets);
        // If the old values no longer fit the file, the digest will tell whether that matters.
        scenario = source.compile(&overrides).unwrap_or(scenario);
        scenario.name.clone_from(&manifest.name);

        let own = if manifest.engine.as_deref() == Some("ort") {
            EngineChoice::Ort
        } else {
            EngineChoice::Auto
        };
        let contest = Contest::load(scenario, given.engine.unwrap_or(own))?;
        if contest.model_hash() != manifest.model_hash {
            let as_it_was = "Give the scenario as it was then as SCENARIO";
            return Err(refuse(match (manifest.model_hash, contest.model_hash()) {
                (Some(then), Some(now)) => format!(
                    "the run's model has the hash {then}, and the one found has {now}. Give the run's with --model"
                ),
                (None, _) => {
                    format!("the run had no model, and its scenario now has one. {as_it_was}")
                }
                (_, None) => {
                    format!("the run had a model, and its scenario now has none. {as_it_was}")
                }
            }));
        }
        let differences = differences(&manifest, &contest);
        Ok(Self { contest, folder: folder.into(), differences })
    }

    /// The error for a bot of the run that the scenario no longer has.
    pub fn lacks(&self, bot: &str) -> Error {
        let (folder, differences) =
            (self.folder.display(), self.differences.as_deref().unwrap_or_default());
        Error::Input(format!(
            "{folder}: the scenario cannot be set back to play `{bot}`. {differences}. Give the run's own file as SCENARIO"
        ))
    }

    /// Fails unless a replayed duel is the one in `duels.csv`. False if that has no such duel.
    pub fn check(&self, bot: &str, duel: u64, digest: &str) -> Result<bool, Error> {
        let (path, number) = (self.folder.join(DUELS), duel.to_string());
        let recorded = files::find(&path, ["bot", "duel", "digest"], |[name, duel, digest]| {
            let is_it = duel == number && name == bot;
            Some(if is_it {
                ControlFlow::Break(digest.to_owned())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        match recorded {
            Some(recorded) if recorded != digest => Err(Error::Input(format!(
                "{}: duel {duel} of {bot} has the digest {recorded}, and its replay has {digest}, so it is another duel. {}. Replay with the files and the version of sparring that played the run",
                path.display(),
                self.differences.as_deref().unwrap_or("No input differs, so the file was edited, or ONNX Runtime gives other bits here"),
            ))),
            recorded => Ok(recorded.is_some()),
        }
    }
}

fn differences(manifest: &Manifest, contest: &Contest) -> Option<String> {
    let keys = changes("", &manifest.scenario, &contest.scenario.resolved);
    let keys: Vec<_> = keys.into_iter().map(|(key, _)| key).take(MOST_NAMED_KEYS).collect();
    let runtimes = manifest.runtime_version.as_ref().zip(contest.runtime_version());
    let others = [
        (manifest.rules_version != RULES_VERSION, "the version of the rules"),
        (manifest.engine != contest.engine(), "the engine"),
        (runtimes.is_some_and(|(then, now)| *then != now), "the version of ONNX Runtime"),
    ];
    let others = others.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
    let all = others.chain(keys).reduce(|all, key| format!("{all}, {key}"))?;
    Some(format!("These differ from the run's: {all}"))
}

/// Each key that differs, with its value in the run, if it had one.
fn changes<'a>(key: &str, then: &'a Value, now: &Value) -> Vec<(String, Option<&'a Value>)> {
    let inner = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
    match (then, now) {
        // Limits judge duels, and do not shape them.
        _ if then == now || key == "gate" => Vec::new(),
        (Value::Object(then), Value::Object(_)) => {
            let old = then.iter().flat_map(|(name, was)| changes(&inner(name), was, &now[name]));
            let new = now.as_object().into_iter().flatten().filter(|it| !then.contains_key(it.0));
            old.chain(new.filter(|it| it.0 != "gate").map(|it| (inner(it.0), None))).collect()
        }
        _ => vec![(key.into(), Some(then))],
    }
}

/// A value as `--set` takes it, which is TOML. A file's hash cannot stand for the file.
fn setting(value: &Value) -> Option<String> {
    let joined = |parts: Option<Vec<String>>| Some(parts?.join(", "));
    match value {
        Value::String(text)
            if text.len() == 64 && text.bytes().all(|it| it.is_ascii_hexdigit()) =>
        {
            None
        }
        Value::Array(items) => Some(format!("[{}]", joined(items.iter().map(setting).collect())?)),
        Value::Object(table) => {
            let entry = |(name, value): (&String, _)| {
                Some(format!("{} = {}", Value::from(name.as_str()), setting(value)?))
            };
            Some(format!("{{{}}}", joined(table.iter().map(entry).collect())?))
        }
        _ => Some(value.to_string()),
    }
}

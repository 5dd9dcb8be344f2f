//! Checks that some folders are exactly the shards of one job, and joins them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sparring_eval::Error;
use sparring_eval::output::{Contents, Folder, MANIFEST, Manifest};
use sparring_eval::run::Run;

use super::number::Shard;
use super::{CELLS, LABEL, Label, Whole, of_run};
use crate::plan::PLAN;
use crate::record::Record;
use crate::{Sweep, Swept, stored};

/// The missing shards that a message lists.
const MOST_LISTED: usize = 20;

pub enum Merged {
    /// The folder is yet to be committed, so that a report can be added.
    Run {
        folder: Folder,
        manifest: Box<Manifest>,
        run: Run,
    },
    Sweep(Swept),
}

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Merged, Error> {
    let first = folders.first().ok_or_else(|| Error::Input("name the shards' folders".into()))?;
    let leader = read_label(first)?;
    let (mut shards, mut runtimes) = (BTreeMap::new(), Vec::new());
    for folder in folders {
        let label = read_label(folder)?;
        let (name, shard) = (folder.display(), label.shard);
        if let Some(what) = difference(&leader, &label) {
            return Err(Error::Input(format!(
                "{name} (shard {shard}) does not belong with {}: {what} differs. Merge only shards of one command",
                first.display()
            )));
        }
        if let Whole::Run(manifest) = &label.whole {
            runtimes.push((manifest.runtime_version.clone(), folder.as_path()));
        }
        if let Some(earlier) = shards.insert(shard.index, folder.as_path()) {
            return Err(Error::Input(format!(
                "shard {shard} is repeated, in {} and in {name}. Name it once",
                earlier.display()
            )));
        }
    }
    check_none_is_missing(&shards, leader.shard.count)?;
    let runtime_version = shared_runtime(&runtimes)?;

    let is_run = matches!(leader.whole, Whole::Run(_));
    let contents = if is_run { Contents::Run } else { Contents::MergedSweep };
    let parts = || leader.whole.part_names().iter().chain([&LABEL]);
    let inputs = folders.iter().flat_map(|folder| parts().map(move |name| folder.join(name)));
    let folder = Folder::open(out, contents, &Vec::from_iter(inputs))?;
    let shards = Vec::from_iter(shards.into_values());
    match leader.whole {
        Whole::Run(mut manifest) => {
            manifest.runtime_version = runtime_version;
            let run = of_run::stage(&folder, &mut manifest, &shards)?;
            Ok(Merged::Run { folder, manifest: manifest.into(), run })
        }
        Whole::Sweep(plan) => {
            let paths: Vec<_> = shards.iter().map(|shard| shard.join(CELLS)).collect();
            let records = paths.iter().flat_map(|path| Record::read_all(path, 1));
            Swept::commit(folder, &plan, records).map(Merged::Sweep)
        }
    }
}

/// The label of a shard that is finished and undamaged.
fn read_label(folder: &Path) -> Result<Label, Error> {
    Folder::settle(folder)?;
    let has = |name: &str| folder.join(name).exists();
    let fault = if !folder.is_dir() {
        "is not a folder. Check the path"
    } else if Sweep::is_unfinished(folder) {
        "is an unfinished shard. Finish it with --resume"
    } else if has(LABEL) {
        let label: Label = stored::read_json(&folder.join(LABEL))?;
        for &name in label.whole.part_names() {
            let path = folder.join(name);
            if label.parts.get(name) != Some(&stored::hash_file(&path)?) {
                return Err(stored::damaged(&path, "it is not what the shard wrote"));
            }
        }
        return Ok(label);
    } else if has(MANIFEST) || has(PLAN) {
        "is a whole run or sweep, not a shard. Leave it out"
    } else {
        "has no shard.json, so it is an unfinished shard or none. Play it again with --shard"
    };
    Err(Error::Input(format!("{} {fault}", folder.display())))
}

fn difference(leader: &Label, other: &Label) -> Option<&'static str> {
    let of_whole = match (&leader.whole, &other.whole) {
        (Whole::Sweep(one), Whole::Sweep(other)) => one.difference(other),
        (Whole::Run(one), Whole::Run(other)) => {
            let plain = |it: &Manifest| Manifest { runtime_version: None, ..it.clone() };
            let differences = [
                ("the version of sparring", one.version != other.version),
                ("the version of the rules", one.rules_version != other.rules_version),
                ("the seed", one.seed != other.seed),
                ("the number of duels", one.duels != other.duels),
                ("the list of bots", one.bots != other.bots),
                ("the model", one.model_hash != other.model_hash),
                ("the engine", one.engine != other.engine),
                ("the scenario", plain(one) != plain(other)),
            ];
            differences.into_iter().find(|(_, differs)| *differs).map(|(what, _)| what)
        }
        _ => Some("the command, `run` or `sweep`,"),
    };
    of_whole.or((leader.shard.count != other.shard.count).then_some("the number of shards"))
}

/// The version of ONNX Runtime, if every shard names it. One of release 1 does not.
fn shared_runtime(runtimes: &[(Option<String>, &Path)]) -> Result<Option<String>, Error> {
    let mut known =
        runtimes.iter().filter_map(|(version, folder)| Some((version.as_ref()?, folder)));
    let Some((version, first)) = known.next() else { return Ok(None) };
    match known.find(|other| other.0 != version) {
        Some((other, folder)) => Err(Error::Input(format!(
            "{} was played on ONNX Runtime {other}, and {} on {version}, which can change duels. Play every shard on one version",
            folder.display(),
            first.display()
        ))),
        None => Ok(runtimes.iter().all(|it| it.0.is_some()).then(|| version.clone())),
    }
}

fn check_none_is_missing(shards: &BTreeMap<u64, &Path>, count: u64) -> Result<(), Error> {
    let missing = (1..=count).filter(|index| !shards.contains_key(index));
    let missing: Vec<_> = missing.map(|index| Shard { index, count }.to_string()).collect();
    let fault = match &missing[..] {
        [] => return Ok(()),
        [only] => format!("shard {only} is missing"),
        _ if missing.len() <= MOST_LISTED => format!("shards {} are missing", missing.join(", ")),
        _ => format!(
            "shards {} and {} more are missing",
            missing[..MOST_LISTED].join(", "),
            missing.len() - MOST_LISTED
        ),
    };
    Err(Error::Input(format!("{fault}. Play every shard, and name all their folders")))
}

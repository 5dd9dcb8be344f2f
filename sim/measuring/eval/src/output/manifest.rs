//! `run.json`: what was played. A folder is a finished run exactly when it has one.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::contents::MANIFEST;
use super::{Folder, Results};
use crate::{Contest, Error, RULES_VERSION};

/// The version of a run folder's layout.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The version of sparring that played it.
    pub version: String,
    pub rules_version: u32,
    /// The scenario file's name, without folder or extension.
    pub name: String,
    pub seed: u64,
    /// For each bot.
    pub duels: u64,
    pub bots: Vec<String>,
    pub tick_hz: u32,
    pub model_hash: Option<String>,
    pub engine: Option<String>,
    /// That of ONNX Runtime, if it ran a model. Release 1 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runtime_version: Option<String>,
    pub digest: String,
    pub scenario: serde_json::Value,
}

impl Manifest {
    pub fn new(contest: &Contest, results: &Results) -> Self {
        let scenario = &contest.scenario;
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            rules_version: RULES_VERSION,
            name: scenario.name.clone(),
            seed: scenario.seed,
            duels: scenario.duels,
            bots: scenario.bots.iter().map(|bot| bot.name.clone()).collect(),
            tick_hz: scenario.tick_hz,
            model_hash: contest.model_hash(),
            engine: contest.engine(),
            runtime_version: contest.runtime_version(),
            digest: format!("{:016x}", results.digest()),
            scenario: scenario.resolved.clone(),
        }
    }

    /// Reads that of the run in this folder.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        Folder::settle(folder)?;
        let path = folder.join(MANIFEST);
        let refuse = |cause: String| Error::Input(format!("{}: {cause}", path.display()));
        let text = fs::read_to_string(&path).map_err(|cause| {
            refuse(format!("{cause}. Give a folder in which `sparring run` has finished"))
        })?;
        let damaged = |cause| refuse(format!("it is damaged ({cause}). Play the run again"));
        let value: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
        if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(refuse(format!(
                "it has format {format}, and this sparring reads up to {FORMAT}. Upgrade sparring"
            )));
        }
        serde_json::from_value(value).map_err(damaged)
    }
}

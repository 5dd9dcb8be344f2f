//! The files that a scenario names, each read once however often it is compiled.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use sha2::{Digest, Sha256};
use sparring_policy::{Contract, ModelFile};
use sparring_sheet::{Tab, read_workbook};

use crate::{Problems, Source, limits};

/// A text file, with the same content and hash whichever editor saved it.
pub(crate) struct Text {
    pub content: String,
    pub hash: String,
}

impl Text {
    pub fn new(content: String) -> Self {
        let hash = Sha256::digest(&content).iter().map(|byte| format!("{byte:02x}")).collect();
        Self { content, hash }
    }
}

struct Cache<K, V, E = String>(Mutex<BTreeMap<K, Result<V, E>>>);

impl<K, V, E> Default for Cache<K, V, E> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord, V: Clone, E: Clone> Cache<K, V, E> {
    fn get(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.entry(key).or_insert_with(make).clone()
    }
}

/// A model, its counts of features, history and actions, and the output that is named.
type FitKey = (PathBuf, [usize; 3], Option<String>);

#[derive(Default)]
pub(crate) struct Files {
    texts: Cache<PathBuf, Arc<Text>>,
    sources: Cache<PathBuf, Arc<Source>, Problems>,
    workbooks: Cache<PathBuf, Arc<Vec<Tab>>>,
    models: Cache<PathBuf, Arc<ModelFile>>,
    fits: Cache<FitKey, (Contract, usize)>,
}

impl Files {
    pub fn text(&self, path: &Path) -> Result<Arc<Text>, String> {
        self.texts.get(path.into(), || {
            let content = read_text(path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            Ok(Arc::new(Text::new(content)))
        })
    }

    /// The scenario of one kind of a group.
    pub fn source(&self, path: &Path) -> Result<Arc<Source>, Problems> {
        self.sources.get(path.into(), || Source::read(path).map(Arc::new))
    }

    pub fn workbook(&self, path: &Path) -> Result<Arc<Vec<Tab>>, String> {
        self.workbooks.get(path.into(), || {
            read_workbook(&read_bytes(path, limits::WORKBOOK_BYTES)?).map(Arc::new)
        })
    }

    pub fn model(&self, path: &Path) -> Result<Arc<ModelFile>, String> {
        self.models.get(path.into(), || {
            ModelFile::read(path).map(Arc::new).map_err(|error| error.to_string())
        })
    }

    /// The contract of these sizes, if the model fits it, and the length of the model's state.
    pub fn fit(
        &self,
        model: &ModelFile,
        sizes @ [features, history, actions]: [usize; 3],
        output: &Option<String>,
    ) -> Result<(Contract, usize), String> {
        self.fits.get((model.path().into(), sizes, output.clone()), || {
            let contract =
                Contract::new(features, actions).with_history(history).with_output(output.clone());
            model
                .fit(&contract)
                .map(|fit| (contract, fit.state_len()))
                .map_err(|error| error.to_string())
        })
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    String::from_utf8(read_bytes(path, limits::FILE_BYTES)?)
        .map_err(|_| "it is not UTF-8 text; save it as UTF-8".into())
}

fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>, String> {
    let unreadable = |error: io::Error| format!("it cannot be read: {error}; check the path");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("it is not a regular file; check the path".into());
    }
    if metadata.len() > most_bytes {
        return Err(format!("it is over the limit of {} MiB; split it", most_bytes >> 20));
    }
    fs::read(path).map_err(unreadable)
}

//! The files that a scenario names, each read once however often it is compiled.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use sha2::{Digest, Sha256};
use sparring_policy::{Contract, ModelFile};

use crate::limits;

/// A text file, with the same content and hash whichever editor saved it.
pub(crate) struct Text {
    pub content: String,
    pub hash: String,
}

struct Cache<K, V>(Mutex<BTreeMap<K, Result<V, String>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord, V: Clone> Cache<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> Result<V, String>) -> Result<V, String> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.entry(key).or_insert_with(make).clone()
    }
}

#[derive(Default)]
pub(crate) struct Files {
    texts: Cache<PathBuf, Arc<Text>>,
    models: Cache<PathBuf, Arc<ModelFile>>,
    fits: Cache<(PathBuf, usize, usize, Option<String>), Contract>,
}

impl Files {
    pub fn text(&self, path: &Path) -> Result<Arc<Text>, String> {
        self.texts.get(path.into(), || {
            let content = read_text(path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            let hash = Sha256::digest(&content).iter().map(|byte| format!("{byte:02x}")).collect();
            Ok(Arc::new(Text { content, hash }))
        })
    }

    pub fn model(&self, path: &Path) -> Result<Arc<ModelFile>, String> {
        self.models.get(path.into(), || {
            ModelFile::read(path).map(Arc::new).map_err(|error| error.to_string())
        })
    }

    /// The contract of these sizes, if the model fits it.
    pub fn fit(
        &self,
        model: &ModelFile,
        features: usize,
        actions: usize,
        output: &Option<String>,
    ) -> Result<Contract, String> {
        self.fits.get((model.path().into(), features, actions, output.clone()), || {
            let contract = Contract::new(features, actions).with_output(output.clone());
            model.fit(&contract).map(|_| contract).map_err(|error| error.to_string())
        })
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::InvalidData => "it is not UTF-8 text; save it as UTF-8".to_owned(),
        _ => format!("it cannot be read: {error}; check the path"),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("it is not a regular file; check the path".into());
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(format!("it is over the limit of {} MiB; split it", limits::FILE_BYTES >> 20));
    }
    fs::read_to_string(path).map_err(unreadable)
}

/// A path as a file wrote it, from that file's folder. Either kind of slash separates folders.
pub(crate) fn beside(file: &Path, written: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

use std::fmt;
use std::sync::Arc;

use crate::builtin::{BuiltinScorer, Network};
use crate::scorer::Scorer;
use crate::{Contract, Fit, ModelFile, PolicyError};

#[cfg(feature = "onnxruntime")]
use crate::{ort_engine::OrtModel, runtime};

/// Which engine to load a model on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    /// The built-in engine where it can run the model, and otherwise ONNX Runtime.
    #[default]
    Auto,
    /// The built-in engine, or an error.
    Builtin,
    /// ONNX Runtime, or an error.
    Ort,
}

/// The engine that runs a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Plain dense networks, with the same bits on every CPU.
    Builtin,
    /// ONNX Runtime.
    Ort,
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Builtin => "builtin",
            Self::Ort => "ort",
        })
    }
}

/// A model that is ready to run. Clones share the weights.
#[derive(Clone)]
pub struct Model {
    backend: Backend,
    multiply_adds: Option<u64>,
    wants_masks: bool,
    state_len: usize,
}

#[derive(Clone)]
enum Backend {
    Builtin(Arc<Network>),
    #[cfg(feature = "onnxruntime")]
    Ort(Arc<OrtModel>),
}

impl Backend {
    #[cfg(feature = "onnxruntime")]
    fn ort(file: &ModelFile, fit: &Fit, reason: &str) -> Result<Self, PolicyError> {
        let environment = runtime::environment().map_err(|error| {
            let path = file.path().display();
            PolicyError::machine(format!("{path} needs ONNX Runtime, as {reason}. {error}"))
        })?;
        Ok(Self::Ort(Arc::new(OrtModel::load(environment, file, fit)?)))
    }

    #[cfg(not(feature = "onnxruntime"))]
    fn ort(file: &ModelFile, _: &Fit, reason: &str) -> Result<Self, PolicyError> {
        let problem = format!(
            "it needs ONNX Runtime, as {reason}, and this program was built without it. Turn on the `onnxruntime` feature, or run a plain dense network on the builtin engine"
        );
        Err(PolicyError::input(file.path(), problem))
    }
}

impl Model {
    /// Checks `file` against `contract` and prepares it on an engine. What the file alone shows to be wrong is
    /// reported before ONNX Runtime is looked for.
    pub fn load(
        file: &ModelFile,
        contract: &Contract,
        engine: EngineChoice,
    ) -> Result<Self, PolicyError> {
        let fit = file.fit(contract)?;
        let backend = match (&fit.chain, engine) {
            (Ok(chain), EngineChoice::Auto | EngineChoice::Builtin) => {
                Backend::Builtin(Arc::new(Network::new(chain)))
            }
            (Err(obstacle), EngineChoice::Builtin) => {
                let problem =
                    format!("the builtin engine cannot run it, as {obstacle}. Use `--engine ort`");
                return Err(PolicyError::input(file.path(), problem));
            }
            (chain, _) => {
                let reason =
                    chain.as_ref().err().map_or("the ort engine was chosen", String::as_str);
                Backend::ort(file, &fit, reason)?
            }
        };
        Ok(Self {
            backend,
            multiply_adds: fit.multiply_adds(),
            wants_masks: fit.wants_masks(),
            state_len: fit.state_len(),
        })
    }

    /// The engine that was chosen.
    pub fn engine(&self) -> Engine {
        match self.backend {
            Backend::Builtin(_) => Engine::Builtin,
            #[cfg(feature = "onnxruntime")]
            Backend::Ort(_) => Engine::Ort,
        }
    }

    /// The version that the loaded ONNX Runtime gives for itself, if that is the engine.
    pub fn runtime_version(&self) -> Option<&'static str> {
        match self.backend {
            Backend::Builtin(_) => None,
            #[cfg(feature = "onnxruntime")]
            Backend::Ort(_) => runtime::loaded_version(),
        }
    }

    /// The multiply-adds of the dense layers behind one row's scores, if the graph lets them be counted. The figure
    /// is the same on either engine, and does not fall when zeros are skipped.
    pub fn multiply_adds(&self) -> Option<u64> {
        self.multiply_adds
    }

    /// Whether the model has an `action_masks` input.
    pub fn wants_masks(&self) -> bool {
        self.wants_masks
    }

    /// The numbers that it carries from one decision to the next, as a GRU or an LSTM does. Most models have none.
    pub fn state_len(&self) -> usize {
        self.state_len
    }

    /// Whether many rows in one call cost less than one call each: the engine is ONNX Runtime, the batch axis is
    /// dynamic, and rows probed at load came out the same alone and in batches.
    pub fn batches(&self) -> bool {
        match &self.backend {
            Backend::Builtin(_) => false,
            #[cfg(feature = "onnxruntime")]
            Backend::Ort(model) => model.batches(),
        }
    }

    /// Makes a scorer. Keep one for each thread.
    pub fn scorer(&self) -> Result<Box<dyn Scorer>, PolicyError> {
        Ok(match &self.backend {
            Backend::Builtin(network) => Box::new(BuiltinScorer::new(Arc::clone(network))),
            #[cfg(feature = "onnxruntime")]
            Backend::Ort(model) => Box::new(model.scorer()?),
        })
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Model").field("engine", &self.engine()).finish_non_exhaustive()
    }
}

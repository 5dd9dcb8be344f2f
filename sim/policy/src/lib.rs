//! Turns an ONNX file into action scores.
//!
//! A [`ModelFile`] is read without any runtime. Loaded against a [`Contract`] it becomes a [`Model`], which hands
//! each thread a [`Scorer`].
//!
//! ```
//! use sparring_policy::{Contract, EngineChoice, Model, ModelFile};
//!
//! let file = ModelFile::read("tests/models/torch-legacy.onnx".as_ref())?;
//! let model = Model::load(&file, &Contract::new(7, 7), EngineChoice::Auto)?;
//! let mut logits = [0.0; 7];
//! model.scorer()?.score(&[0.2, 0.0, 1.0, 0.0, 0.8, 1.0, 0.4], &[0b111_1111], &mut logits)?;
//! # Ok::<(), sparring_policy::PolicyError>(())
//! ```
// Some of what is learned from a file is of use to ONNX Runtime alone.
#![cfg_attr(not(feature = "onnxruntime"), expect(dead_code))]

mod binding;
mod builtin;
mod contract;
mod distribution;
mod error;
mod file;
mod fit;
mod head;
mod model;
mod onnx;
#[cfg(feature = "onnxruntime")]
mod ort_engine;
mod port;
pub mod runtime;
mod scorer;
mod scores;
mod size_limit;
mod state;
mod work;

#[doc(hidden)]
pub use builtin::{Activation, Dense};

pub use contract::{Contract, MAX_ACTIONS, MAX_FEATURES};
pub use error::PolicyError;
pub use file::ModelFile;
pub use fit::Fit;
pub use model::{Engine, EngineChoice, Model};
pub use port::Port;
pub use scorer::Scorer;
pub use scores::softmax;
pub use size_limit::MAX_MODEL_BYTES;

#[cfg(feature = "onnxruntime")]
#[doc(hidden)]
pub use ort_engine::yardstick::yardstick;

//! The call that speed targets are ratios to.

use ort::session::Session;
use ort::value::TensorRef;

use super::OrtModel;
use crate::{Contract, ModelFile, PolicyError, Scorer, runtime};

/// For benchmarks: one plain ONNX Runtime call on one row of a classic float32 model. The usual scorer does a little
/// more around that call, which would flatter every ratio.
#[doc(hidden)]
pub fn yardstick(file: &ModelFile) -> Result<Box<dyn Scorer>, PolicyError> {
    let model = OrtModel::load(runtime::environment()?, file, &file.fit(&Contract::new(7, 7))?)?;
    Ok(Box::new(Yardstick(model.session()?)))
}

struct Yardstick(Session);

impl Scorer for Yardstick {
    fn score(
        &mut self,
        observation: &[f32],
        _legal: &[u64],
        logits: &mut [f32],
    ) -> Result<(), PolicyError> {
        let mut call = || -> ort::Result<()> {
            let outputs =
                self.0.run([TensorRef::from_array_view(([1_usize, 7], observation))?.into()])?;
            logits.copy_from_slice(outputs[0].try_extract_tensor::<f32>()?.1);
            Ok(())
        };
        call().map_err(|error| PolicyError::machine(format!("the yardstick call failed: {error}")))
    }
}

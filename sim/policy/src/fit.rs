use std::collections::BTreeSet;

use crate::binding::{Binding, wrong_score_count};
use crate::builtin::{Chain, Dense};
use crate::head::{Clue, check_softmax_axes};
use crate::onnx::index::Index;
use crate::{Contract, ModelFile, PolicyError, runtime, work};

/// What the file alone says about running a model that fits its [`Contract`].
#[derive(Debug)]
pub struct Fit {
    pub(crate) binding: Binding,
    /// The dense network, or why the model is not one.
    pub(crate) chain: Result<Chain, String>,
    pub(crate) clue: Clue,
    multiply_adds: Option<u64>,
}

impl Fit {
    pub(crate) fn new(file: &ModelFile, contract: &Contract) -> Result<Self, String> {
        contract.check_limits()?;
        check_versions(file)?;
        let (index, opset) = (Index::new(&file.graph), file.opset().unwrap_or_default());
        let binding = Binding::new(file, &index, contract)?;
        check_weights(file, &index)?;
        check_softmax_axes(&index, &binding, opset)?;
        let chain = match binding.states.first() {
            Some(state) => Err(format!("it keeps a state in `{}`", state.input.escape_debug())),
            None => Chain::recognise(&index, &binding, opset),
        };
        let multiply_adds = match &chain {
            Ok(chain) => {
                check_ends(chain, contract)?;
                Some(chain.multiply_adds())
            }
            Err(_) => work::multiply_adds(&index, &binding),
        };
        let clue = Clue::of(&index, &binding, chain.is_ok());
        Ok(Self { binding, chain, clue, multiply_adds })
    }

    /// The name of the input that takes the observation.
    pub fn input(&self) -> &str {
        &self.binding.observation.name
    }

    /// The name of the output that holds the scores, or of the value inside the graph that does.
    pub fn output(&self) -> &str {
        self.binding.output.name()
    }

    /// Whether the model has an `action_masks` input.
    pub fn wants_masks(&self) -> bool {
        self.binding.masks.is_some()
    }

    /// The name of each state input, with that of the output that feeds it.
    pub fn states(&self) -> impl Iterator<Item = (&str, &str)> {
        self.binding.states.iter().map(|it| (&*it.input, it.output.name()))
    }

    /// The numbers in all of those, for one row.
    pub fn state_len(&self) -> usize {
        self.binding.state_len()
    }

    /// Why the built-in engine cannot run the model, or `None` if it can.
    pub fn builtin_obstacle(&self) -> Option<&str> {
        self.chain.as_ref().err().map(String::as_str)
    }

    /// The layers that the built-in engine would run, such as `7 → 64 Relu → 7`.
    pub fn builtin_layers(&self) -> Option<String> {
        self.chain.as_ref().ok().map(Chain::to_string)
    }

    /// The weights of those layers, for the trainer, or why the model is not a plain dense network.
    #[doc(hidden)]
    pub fn dense_layers(&self) -> Result<Vec<Dense>, &str> {
        self.chain.as_ref().map(|chain| chain.layers().cloned().collect()).map_err(String::as_str)
    }

    /// The multiply-adds of the dense layers behind one row's scores, if the graph lets them be counted.
    pub fn multiply_adds(&self) -> Option<u64> {
        self.multiply_adds
    }
}

/// Holds on either engine, so that a model which passes here also loads in the game.
fn check_versions(file: &ModelFile) -> Result<(), String> {
    let versions = [
        ("IR version", file.ir_version(), runtime::NEWEST_IR_VERSION, "Save it with `ir_version`"),
        (
            "opset",
            file.opset().unwrap_or_default(),
            runtime::NEWEST_OPSET,
            "Export it with `opset_version`",
        ),
    ];
    match versions.into_iter().find(|(_, found, newest, _)| found > newest) {
        Some((what, found, newest, fix)) => Err(format!(
            "its {what} is {found}, newer than ONNX Runtime {} reads. {fix} at most {newest}",
            runtime::VERSION
        )),
        None => Ok(()),
    }
}

/// Holds on either engine too, since an operator such as Max may drop a NaN and leave scores that look sound.
fn check_weights<'a>(file: &'a ModelFile, index: &Index<'a>) -> Result<(), String> {
    let dense =
        file.graph.nodes.iter().filter(|node| matches!(node.operator.as_str(), "Gemm" | "MatMul"));
    let dense_weights: BTreeSet<&str> = dense
        .flat_map(|node| &node.inputs)
        .map(|input| index.source(input, &["Identity", "Transpose"]))
        .collect();
    for (name, tensor) in index.constants() {
        // Elsewhere a graph has its uses for them: −∞ to mask an action, a lone NaN to mark a missing value.
        let is_broken = |value: &f32| match dense_weights.contains(name) {
            true => !value.is_finite(),
            false => value.is_nan() && tensor.count() > Some(1),
        };
        if let Some(value) = tensor.floats().and_then(|values| values.into_iter().find(is_broken)) {
            return Err(format!(
                "its weight `{name}` holds {value}, which is not a finite number. Training probably diverged: \
                 export an earlier checkpoint"
            ));
        }
    }
    Ok(())
}

/// The weights tell the true counts of a model whose declared shapes are open.
fn check_ends(chain: &Chain, contract: &Contract) -> Result<(), String> {
    let cause = match chain.ends() {
        (features, _) if features != contract.features => {
            format!("it takes {features} features, but is given {}", contract.features)
        }
        (_, scores) if scores != contract.actions => wrong_score_count(scores, contract.actions),
        _ => return Ok(()),
    };
    Err(format!("{cause}. Export a model of the expected shape"))
}

impl ModelFile {
    /// Checks the model against `contract` as far as the file alone allows, with no runtime.
    pub fn fit(&self, contract: &Contract) -> Result<Fit, PolicyError> {
        Fit::new(self, contract).map_err(|problem| PolicyError::input(&self.path, problem))
    }
}

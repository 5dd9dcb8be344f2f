//! Decides which of a model's inputs and outputs play which part.

use std::collections::BTreeSet;

use crate::distribution::scores_behind;
use crate::onnx::index::Index;
use crate::onnx::proto::Node;
use crate::onnx::tensor::Element;
use crate::state::{self, State, namesake};
use crate::{Contract, ModelFile, Port};

/// A batch fixed at export is filled with copies of one row, so its size is paid on every decision.
const MAX_FIXED_BATCH_ROWS: usize = 4096;

const MASK_INPUT_NAMES: [&str; 2] = ["action_masks", "action_mask"];

const SAMPLING_OPERATORS: [&str; 6] = [
    "Bernoulli",
    "Multinomial",
    "RandomNormal",
    "RandomNormalLike",
    "RandomUniform",
    "RandomUniformLike",
];

const RECURRENT_OPERATORS: [&str; 3] = ["GRU", "LSTM", "RNN"];

pub const EXPORT_LOGITS: &str = "Export a module whose forward takes the observation and returns the logits, one for \
     each action, before any argmax or sampling. In Stable-Baselines3 those are \
     `policy.action_net(policy.mlp_extractor.forward_actor(obs))`";

const MATCH_COUNTS: &str = "Export a model of the expected shape, or name this one's features and actions in its \
     `sparring.features` and `sparring.actions` metadata or in the scenario";

/// How rows are laid out in an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    Absent,
    Fixed(usize),
    Dynamic,
}

/// One input, and how to feed it.
#[derive(Clone, Debug)]
pub struct Feed {
    pub name: String,
    pub element: Element,
    pub batch: Batch,
    /// The dimensions after the batch axis.
    pub row_shape: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub features: usize,
    pub actions: usize,
    pub observation: Feed,
    pub masks: Option<Feed>,
    pub states: Vec<State>,
    /// An output, or a value inside the graph.
    pub output: Port,
    /// Whether the graph can run only when cut down to what the scores need: they are inside it, or
    /// the rest samples or has inputs of its own.
    pub needs_trimming: bool,
}

/// One way in which a model does not fit.
struct Misfit {
    cause: String,
    fix: &'static str,
}

impl Binding {
    pub fn state_len(&self) -> usize {
        self.states.iter().map(State::len).sum()
    }

    /// The error gives every misfit at once, with what the model has and what was expected.
    pub fn new<'a>(
        file: &'a ModelFile,
        index: &Index<'a>,
        contract: &Contract,
    ) -> Result<Self, String> {
        let output = choose_output(file, index, contract);
        // With no scores to start from, any part of the graph may be at fault.
        let (nodes, needed) = match &output {
            Ok(output) => (index.ancestors(output.name()), Some(index.dependencies(output.name()))),
            Err(_) => (file.graph.nodes.iter().collect(), None),
        };
        let is_needed = |input: &&Port| needed.as_ref().is_none_or(|it| it.contains(input.name()));

        let (masks, mut others): (Vec<_>, Vec<_>) =
            file.inputs().iter().partition(|input| MASK_INPUT_NAMES.contains(&input.name()));
        let mut spare = others.clone();
        if others.iter().any(is_needed) {
            others.retain(is_needed);
        }
        // A state may be as wide as the observation.
        others.sort_by_key(|input| namesake(input, file).is_some());
        let observation =
            others.iter().find(|input| input.width() == Some(contract.features)).or(others.first());
        spare.retain(|input| Some(input.name()) != observation.map(|fed| fed.name()));
        let states = output.as_ref().map(|it| state::states(file, index, &spare, it.name()));
        let (states, unfed) = match states {
            Ok(Ok(states)) => (states, None),
            Ok(Err(unfed)) => (Vec::new(), Some(unfed)),
            Err(_) => (Vec::new(), spare.iter().copied().find(|it| namesake(it, file).is_none())),
        };
        let unfed = unfed.into_iter().chain(masks.iter().skip(1).copied().filter(is_needed));

        let mut misfits: Vec<_> = unfed.map(|input| unfed_input(input, file, &nodes)).collect();
        let observation =
            observation_feed(observation.copied(), contract).map_err(|misfit| misfits.push(misfit));
        let masks = masks
            .first()
            .map(|port| mask_feed(port, contract))
            .transpose()
            .map_err(|it| misfits.push(it));
        let sampling = find_operator(file, nodes, &SAMPLING_OPERATORS).map(|operator| Misfit {
            cause: format!("it samples inside its graph ({operator}), so no seed repeats it"),
            fix: EXPORT_LOGITS,
        });
        let output = output.map_err(|misfit| misfits.push(misfit));
        misfits.extend(sampling);

        match (observation, masks, output) {
            (Ok(observation), Ok(masks), Ok(output)) if misfits.is_empty() => {
                let Contract { features, actions, .. } = *contract;
                let every_node = file.graph.nodes.iter().collect();
                let needs_trimming = file.outputs().iter().all(|it| it.name() != output.name())
                    || file.inputs().len() > 1 + usize::from(masks.is_some()) + states.len()
                    || find_operator(file, every_node, &SAMPLING_OPERATORS).is_some();
                Ok(Self { features, actions, observation, masks, states, output, needs_trimming })
            }
            _ => Err(describe(file, contract, &misfits)),
        }
    }
}

fn unfed_input<'a>(input: &Port, file: &'a ModelFile, nodes: &[&'a Node]) -> Misfit {
    let name = input.name();
    Misfit {
        cause: match find_operator(file, nodes.into(), &RECURRENT_OPERATORS) {
            Some(operator) => format!(
                "it is recurrent ({operator}), and nothing carries its input `{name}` from one decision to the next"
            ),
            None => format!("nothing can feed its input `{name}`"),
        },
        fix: "Export it with one input for the whole observation. Beside that it may have `action_masks`, and \
              states such as `h_in`, each with an output of its shape such as `h_out`, and only the batch size open",
    }
}

fn describe(file: &ModelFile, contract: &Contract, misfits: &[Misfit]) -> String {
    let list = |ports: &[Port]| ports.iter().map(Port::to_string).collect::<Vec<_>>().join(", ");
    let causes: Vec<_> = misfits.iter().map(|misfit| misfit.cause.as_str()).collect();
    let mut message = format!(
        "{}.\n  inputs:   {}\n  outputs:  {}\n  expected: {} features in, and a score for each of {} actions out",
        causes.join("; "),
        list(file.inputs()),
        list(file.outputs()),
        contract.features,
        contract.actions
    );
    for misfit in misfits {
        if !message.contains(misfit.fix) {
            message += &format!("\n{}.", misfit.fix);
        }
    }
    message
}

fn observation_feed(port: Option<&Port>, contract: &Contract) -> Result<Feed, Misfit> {
    let port = port.ok_or(Misfit {
        cause: "it has no input for the observation".into(),
        fix: EXPORT_LOGITS,
    })?;
    if !port.holds_floats() {
        let cause = format!("its input `{}` is not float16, float32 or float64", port.name());
        return Err(Misfit { cause, fix: "Export it with a float32 example input" });
    }
    feed(port, contract.features, contract.history, "features")
}

fn mask_feed(port: &Port, contract: &Contract) -> Result<Feed, Misfit> {
    let whole_numbers =
        [Element::BOOL, Element::UINT8, Element::INT8, Element::INT32, Element::INT64];
    if !port.element().is_some_and(|element| element.is_float() || whole_numbers.contains(&element))
    {
        let cause = format!("its input `{}` has a type that cannot be fed", port.name());
        return Err(Misfit { cause, fix: "Export it with float32 or bool masks" });
    }
    feed(port, contract.actions, 1, "action masks")
}

fn feed(port: &Port, width: usize, history: usize, what: &str) -> Result<Feed, Misfit> {
    let (batch, row) = match port.shape() {
        None => (Batch::Dynamic, vec![None]),
        Some([first, row @ ..]) if !row.is_empty() => (
            first.fixed_size().map_or(Batch::Dynamic, Batch::Fixed),
            row.iter().map(|it| it.fixed_size()).collect(),
        ),
        Some(row) => (Batch::Absent, row.iter().map(|dimension| dimension.fixed_size()).collect()),
    };
    // An open last axis takes the row. Any other open axis, such as time, has one step, or the history's.
    let steps_axis = row.iter().position(Option::is_none).filter(|axis| axis + 1 < row.len());
    let size = |(axis, size): (usize, &Option<usize>)| {
        size.unwrap_or(match steps_axis {
            Some(steps_axis) if steps_axis == axis => history,
            Some(_) if axis + 1 == row.len() => width / history,
            _ if axis + 1 == row.len() => width,
            _ => 1,
        })
    };
    let row_shape: Vec<usize> = row.iter().enumerate().map(size).collect();
    let found = row_shape.iter().fold(1_usize, |product, size| product.saturating_mul(*size));
    if found != width {
        let stacked =
            if history > 1 { format!(", as a history of {history}") } else { String::new() };
        return Err(Misfit {
            cause: format!("it takes {found} {what}, but is given {width}{stacked}"),
            fix: MATCH_COUNTS,
        });
    }
    if matches!(batch, Batch::Fixed(rows) if rows > MAX_FIXED_BATCH_ROWS) {
        let cause = format!("its batch is fixed at more than {MAX_FIXED_BATCH_ROWS} rows");
        return Err(Misfit { cause, fix: "Export it with an example input of one row" });
    }
    Ok(Feed {
        name: port.name().into(),
        element: port.element().unwrap_or(Element::FLOAT32),
        batch,
        row_shape,
    })
}

fn choose_output<'a>(
    file: &'a ModelFile,
    index: &Index<'a>,
    contract: &Contract,
) -> Result<Port, Misfit> {
    const NAME_ONE: &str = "Set `policy.output` to the name of the output that holds the scores";
    let mut candidates: Vec<&Port> = file.outputs().iter().collect();
    if let Some(name) = &contract.output {
        candidates.retain(|output| output.name() == name);
        if candidates.is_empty() {
            return index.producer(name).map(|_| Port::inner(name)).ok_or_else(|| Misfit {
                cause: format!("it has no output named `{name}`"),
                fix: NAME_ONE,
            });
        }
    }
    let is_state = |output: &&Port| {
        file.inputs()
            .iter()
            .any(|it| namesake(it, file).is_some_and(|it| it.name() == output.name()))
    };
    if !candidates.iter().all(is_state) {
        candidates.retain(|output| !is_state(output));
    }
    let behind =
        |output: &'a Port| scores_behind(index, output.name(), file.opset().unwrap_or_default());
    let inner: BTreeSet<&str> = candidates.iter().copied().filter_map(behind).collect();
    let gives_a_choice = candidates.iter().any(|output| !output.holds_floats());
    candidates.retain(|&output| output.holds_floats() && behind(output).is_none());
    let mut fitting: Vec<&Port> =
        candidates.iter().copied().filter(|it| it.width() == Some(contract.actions)).collect();
    if fitting.is_empty() {
        // The file may leave the width open. A lone open axis beside other outputs is one value a row, though.
        let open = |output: &&Port| {
            output.width().is_none()
                && (file.outputs().len() == 1 || output.shape().is_none_or(|shape| shape.len() > 1))
        };
        fitting.extend(candidates.iter().copied().filter(open));
    }
    let widest = candidates.iter().filter_map(|output| output.width()).max();
    match (fitting.as_slice(), widest) {
        ([only], _) => Ok((*only).clone()),
        ([], _) if !inner.is_empty() => match Vec::from_iter(inner)[..] {
            [only] => Ok(Port::inner(only)),
            ref several => Err(Misfit {
                cause: format!("its actions are chosen from `{}`", several.join("` and from `")),
                fix: NAME_ONE,
            }),
        },
        ([], Some(width)) if contract.output.is_some() => {
            Err(Misfit { cause: wrong_score_count(width, contract.actions), fix: NAME_ONE })
        }
        ([], Some(width)) if width > 1 && (!gives_a_choice || candidates.len() == 1) => {
            Err(Misfit { cause: wrong_score_count(width, contract.actions), fix: MATCH_COUNTS })
        }
        ([], _) if gives_a_choice => Err(Misfit {
            cause: "it gives a chosen action, not a score for each".into(),
            fix: EXPORT_LOGITS,
        }),
        ([], _) => Err(Misfit {
            cause: wrong_score_count(widest.unwrap_or(1), contract.actions),
            fix: EXPORT_LOGITS,
        }),
        (several, _) => Err(Misfit {
            cause: format!("{} outputs could be the scores", several.len()),
            fix: NAME_ONE,
        }),
    }
}

pub fn wrong_score_count(scores: usize, actions: usize) -> String {
    format!(
        "it gives {scores} {}, but there are {actions} actions",
        if scores == 1 { "score" } else { "scores" }
    )
}

/// One of `operators` among these nodes, in their own graphs, or in the functions that they call.
fn find_operator<'a>(
    file: &'a ModelFile,
    mut pending: Vec<&'a Node>,
    operators: &[&str],
) -> Option<&'a str> {
    let mut seen = BTreeSet::new();
    while let Some(node) = pending.pop() {
        let operator = node.operator.as_str();
        if operators.contains(&operator) {
            return Some(operator);
        }
        pending.extend(node.graphs().flat_map(|graph| &graph.nodes));
        if seen.insert(operator) {
            let called = file.header.functions.iter().filter(|it| it.name == operator);
            pending.extend(called.flat_map(|function| &function.nodes));
        }
    }
    None
}

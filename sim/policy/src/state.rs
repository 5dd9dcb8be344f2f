//! A model's state: inputs that are fed what its outputs gave at the last decision.

use crate::onnx::index::Index;
use crate::onnx::tensor::Element;
use crate::{ModelFile, Port};

/// The most numbers of state for one enemy. An LSTM of two layers of 256 has 1,024.
const MOST_NUMBERS: usize = 1 << 16;
/// What exporters put round a state's name, to tell its input from its output.
const AFFIXES: [&str; 12] =
    ["in", "out", "input", "output", "prev", "next", "new", "old", "init", "initial", "final", "n"];

/// One input, with the output that feeds it.
#[derive(Clone, Debug)]
pub struct State {
    pub input: String,
    pub output: Port,
    pub element: Element,
    /// With one row.
    pub shape: Vec<usize>,
    /// None if every size is fixed, so that it takes one row at a time.
    pub batch_axis: Option<usize>,
}

impl State {
    /// The numbers in one row.
    pub fn len(&self) -> usize {
        self.shape.iter().fold(1, |product, size| product.saturating_mul(*size))
    }

    /// For each number of a tensor that holds these rows, its row and its place in that row.
    pub fn places(&self, rows: usize) -> impl Iterator<Item = (usize, usize)> {
        let inner: usize = self.shape[self.batch_axis.unwrap_or(0)..].iter().product();
        (0..self.len() * rows)
            .map(move |it| (it / inner % rows, it / (inner * rows) * inner + it % inner))
    }
}

/// `h_in` and `next_h` both give `h`, and so do `h0` and `hn`.
fn stem(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(['_', '.', '-']).filter(|word| !AFFIXES.contains(word));
    match Vec::from_iter(words).join("_") {
        short if ["h0", "hn", "h_0", "c0", "cn", "c_0"].contains(&&*short) => short[..1].into(),
        stem => stem,
    }
}

/// An exporter may leave open in the output a size that is fixed in the input.
fn are_alike(input: &Port, output: &Port) -> bool {
    let Some((ins, outs)) = input.shape().zip(output.shape()) else { return false };
    let mut sizes =
        ins.iter().zip(outs).map(|(left, right)| (left.fixed_size(), right.fixed_size()));
    input.holds_floats()
        && output.holds_floats()
        && ins.len() == outs.len()
        && sizes.all(|(left, right)| left.is_none() || right.is_none() || left == right)
}

/// The output that is named for this input, and has its shape.
pub fn namesake<'a>(input: &Port, file: &'a ModelFile) -> Option<&'a Port> {
    // A lone `input` and `output` have no name left, and are no state.
    let own = Some(stem(input.name())).filter(|it| !it.is_empty() && file.inputs().len() > 1)?;
    let mut named =
        file.outputs().iter().filter(|it| stem(it.name()) == own && are_alike(input, it));
    named.next().filter(|_| named.next().is_none())
}

/// The states that the scores need, directly or through another state. `spare` is the inputs that
/// are neither the observation nor the masks. Fails with one that is needed, and that nothing feeds.
pub fn states<'a>(
    file: &'a ModelFile,
    index: &Index<'a>,
    spare: &[&'a Port],
    scores: &'a str,
) -> Result<Vec<State>, &'a Port> {
    let is_taken = |output: &Port| {
        spare.iter().any(|it| namesake(it, file).is_some_and(|it| it.name() == output.name()))
    };
    // With no names to go by, those of one shape pair off in order.
    let in_order = |input: &'a Port| {
        let outputs = file
            .outputs()
            .iter()
            .filter(|it| it.name() != scores && are_alike(input, it) && !is_taken(it));
        let outputs = Vec::from_iter(outputs);
        let rivals = spare.iter().filter(|it| {
            namesake(it, file).is_none() && outputs.iter().any(|output| are_alike(it, output))
        });
        let rivals = Vec::from_iter(rivals.map(|it| it.name()));
        let place = rivals.iter().position(|&it| it == input.name());
        place.filter(|_| rivals.len() == outputs.len()).map(|place| outputs[place])
    };
    let (mut needed, mut found) = (index.dependencies(scores), Vec::<State>::new());
    while let Some(&input) = spare
        .iter()
        .find(|it| needed.contains(it.name()) && found.iter().all(|known| known.input != it.name()))
    {
        let output = namesake(input, file).or_else(|| in_order(input)).ok_or(input)?;
        let sizes =
            Vec::from_iter(input.shape().unwrap_or_default().iter().map(|it| it.fixed_size()));
        let state = State {
            input: input.name().into(),
            output: output.clone(),
            element: input.element().unwrap_or(Element::FLOAT32),
            shape: sizes.iter().map(|it| it.unwrap_or(1)).collect(),
            batch_axis: sizes.iter().position(Option::is_none),
        };
        let so_far: usize = found.iter().map(State::len).sum();
        if sizes.iter().filter(|it| it.is_none()).count() > 1 || state.len() > MOST_NUMBERS - so_far
        {
            return Err(input);
        }
        needed.extend(index.dependencies(output.name()));
        found.push(state);
    }
    found.sort_by_key(|it| spare.iter().position(|port| port.name() == it.input));
    Ok(found)
}

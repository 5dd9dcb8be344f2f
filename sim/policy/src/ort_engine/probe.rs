//! Learns, by running a model on made-up rows, what its graph does not say.

use ort::session::Session;

use super::{MAX_BATCH_ROWS, OrtModel};
use crate::PolicyError;
use crate::binding::{Batch, Binding, EXPORT_LOGITS};
use crate::scores::{Head, LOWEST_PROBABILITY};

/// With their remainders, these reach each way in which the runtime's kernels split a batch.
const BATCH_SIZES: [usize; 7] = [2, 3, 5, 12, 31, 100, MAX_BATCH_ROWS];

/// Wide enough for probabilities rounded to float16 or to eight bits.
const PROBABILITY_SUM_TOLERANCE: f32 = 0.03;

pub struct Findings {
    pub head: Head,
    pub batches: bool,
}

pub fn probe(
    model: &OrtModel,
    declared_head: Option<Head>,
    session: &mut Session,
) -> Result<Findings, PolicyError> {
    let binding = &model.binding;
    let (observations, legal) = made_up_rows(binding);
    let mut run = |rows_per_run| {
        let mut scores = vec![0.0; legal.len() * binding.actions];
        model
            .run_in_batches(session, rows_per_run, &observations, &legal, &mut scores)
            .map(|()| scores)
    };
    let alone = run(1)?;
    if !same_bits(&alone, &run(1)?) {
        let problem = format!(
            "it gives different scores for the same observation, so it samples inside its graph, perhaps in a \
             dropout layer left in training mode. Call `eval()` on it first. {EXPORT_LOGITS}"
        );
        return Err(PolicyError::input(&model.path, problem));
    }
    if declared_head == Some(Head::Probabilities)
        && binding.actions > 1
        && alone.iter().all(|score| *score == 1.0)
    {
        let problem = "it gives every action a probability of 1, as a Softmax over the batch axis does. \
                       Export it with `softmax(dim=-1)`, or with no softmax";
        return Err(PolicyError::input(&model.path, problem));
    }
    let is_dynamic =
        binding.masks.iter().chain([&binding.observation]).all(|feed| feed.batch == Batch::Dynamic);
    // Some exports declare a dynamic axis and then fail on a second row. They still run one row at a time.
    let batches = is_dynamic
        && BATCH_SIZES.iter().all(|size| run(*size).is_ok_and(|it| same_bits(&alone, &it)));
    Ok(Findings {
        head: declared_head.unwrap_or_else(|| apparent_head(&alone, binding.actions)),
        batches,
    })
}

/// Half of the rows lie in [0, 1], as most features do, and half in [−1, 1]. Every other row has all actions legal.
fn made_up_rows(binding: &Binding) -> (Vec<f32>, Vec<u64>) {
    // Knuth's 64-bit linear congruential generator: the rows need only be varied, and the same on every run.
    let mut state = 1_u64;
    let mut next = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state.rotate_left(32)
    };
    let (mut observations, mut legal) = (Vec::new(), Vec::new());
    for row in 0..MAX_BATCH_ROWS {
        let lowest = if row < MAX_BATCH_ROWS / 2 { 0.0 } else { -1.0 };
        observations.extend(
            (0..binding.features)
                .map(|_| lowest + (1.0 - lowest) * f32::from(next() as u16) / 65_535.0),
        );
        legal.push(if row % 2 == 0 { u64::MAX } else { next() | 1 });
    }
    (observations, legal)
}

fn same_bits(left: &[f32], right: &[f32]) -> bool {
    left.iter()
        .zip(right)
        .all(|(left, right)| left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan())
}

/// Looks only at the rows with every action legal: masked probabilities may sum to less than 1.
fn apparent_head(scores: &[f32], actions: usize) -> Head {
    let mut rows = scores
        .chunks(actions)
        .step_by(2)
        .filter(|row| !row.iter().any(|score| score.is_nan()))
        .peekable();
    let is_distribution = |row: &[f32]| {
        row.iter().all(|score| *score >= LOWEST_PROBABILITY)
            && (row.iter().sum::<f32>() - 1.0).abs() <= PROBABILITY_SUM_TOLERANCE
    };
    if rows.peek().is_some() && rows.all(is_distribution) {
        Head::Probabilities
    } else {
        Head::Logits
    }
}

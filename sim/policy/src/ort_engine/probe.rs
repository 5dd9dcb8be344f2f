//! Learns, by running a model on made-up rows, what its graph does not say.

use ort::session::Session;

use super::{MAX_BATCH_ROWS, OrtModel};
use crate::PolicyError;
use crate::binding::{Batch, Binding, EXPORT_LOGITS};
use crate::head::{Clue, FIX_SOFTMAX_AXIS};
use crate::scores::{Head, LOWEST_PROBABILITY};

/// With their remainders, these reach each way in which the runtime's kernels split a batch.
const BATCH_SIZES: [usize; 7] = [2, 3, 5, 12, 31, 100, MAX_BATCH_ROWS];

/// Wide enough for probabilities rounded to float16 or to eight bits.
const PROBABILITY_SUM_TOLERANCE: f32 = 0.03;

/// A batch may be summed in another order than one row, which changes a score by far less than this share.
const ROUNDING: f32 = 1e-3;

pub struct Findings {
    pub head: Head,
    pub batches: bool,
}

pub fn probe(model: &OrtModel, clue: Clue, session: &mut Session) -> Result<Findings, PolicyError> {
    let binding = &model.binding;
    let (observations, legal) = made_up_rows(binding);
    // The scores, and then the next states. Any numbers will do for a state, if each row has its own.
    let count = legal.len() * binding.actions;
    let mut run = |rows_per_run| {
        let states = observations.iter().rev().cycle().take(legal.len() * binding.state_len());
        let mut all = Vec::from_iter(std::iter::repeat_n(&0.0, count).chain(states).copied());
        let (scores, states) = all.split_at_mut(count);
        model
            .run_in_batches(session, rows_per_run, &observations, &legal, states, scores)
            .map(|()| all)
    };
    let alone = run(1)?;
    if !same_bits(&alone, &run(1)?) {
        let problem = format!(
            "it gives different scores for the same observation, so it samples inside its graph, perhaps in a \
             dropout layer left in training mode. Call `eval()` on it first. {EXPORT_LOGITS}"
        );
        return Err(PolicyError::input(&model.path, problem));
    }
    let takes_two_rows = (binding.masks.iter().chain([&binding.observation]))
        .all(|feed| matches!(feed.batch, Batch::Dynamic | Batch::Fixed(2..)))
        && binding.states.is_empty();
    // A Softmax over the batch sees one row, or copies of it, and so gives the same whatever that row is.
    let rows = unmasked_rows(&alone[..count], binding.actions);
    let is_over_batch = rows.windows(2).all(|pair| same_bits(pair[0], pair[1]))
        && (gives_certainty_to_all(clue, &rows)
            || takes_two_rows && run(2).is_ok_and(|paired| differ_clearly(&alone, &paired)));
    if is_over_batch {
        let problem = format!(
            "its scores compare the rows of a batch, as a Softmax over the batch axis does, so one row alone \
             always gets the same. {FIX_SOFTMAX_AXIS}"
        );
        return Err(PolicyError::input(&model.path, problem));
    }
    let is_dynamic =
        binding.masks.iter().chain([&binding.observation]).all(|feed| feed.batch == Batch::Dynamic);
    // Some exports declare a dynamic axis and then fail on a second row. They still run one row at a time.
    let batches = is_dynamic
        && binding.states.iter().all(|state| state.batch_axis.is_some())
        && BATCH_SIZES.iter().all(|size| run(*size).is_ok_and(|it| same_bits(&alone, &it)));
    let head = head(clue, &rows);
    Ok(Findings {
        head: head.map_err(|problem| PolicyError::input(&model.path, problem))?,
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

fn differ_clearly(left: &[f32], right: &[f32]) -> bool {
    left.iter().zip(right).any(|(left, right)| (left - right).abs() > ROUNDING * left.abs())
}

/// The rows with every action legal and no NaN. Masked probabilities may sum to less than 1.
fn unmasked_rows(scores: &[f32], actions: usize) -> Vec<&[f32]> {
    let rows = scores.chunks(actions).step_by(2);
    rows.filter(|row| !row.iter().any(|score| score.is_nan())).collect()
}

fn gives_certainty_to_all(clue: Clue, rows: &[&[f32]]) -> bool {
    let certain = match clue {
        Clue::Probabilities | Clue::AlteredProbabilities => 1.0,
        Clue::LogProbabilities => 0.0,
        _ => return false,
    };
    rows.first().is_some_and(|row| row.len() > 1 && row.iter().all(|score| *score == certain))
}

fn head(clue: Clue, rows: &[&[f32]]) -> Result<Head, &'static str> {
    let scores = || rows.iter().copied().flatten();
    let has_no_negative = scores().all(|score| *score >= LOWEST_PROBABILITY);
    let could_be = has_no_negative && !rows.is_empty();
    let are_probabilities = match clue {
        Clue::Logits | Clue::LogProbabilities => false,
        Clue::AlteredProbabilities if !has_no_negative => {
            return Err(
                "its scores come from a Softmax and then go below 0, so they are neither probabilities \
                        nor logits. Export the logits, or the Softmax's own output",
            );
        }
        Clue::Probabilities | Clue::AlteredProbabilities => true,
        Clue::PerhapsProbabilities => {
            could_be && scores().all(|score| *score <= 1.0 + PROBABILITY_SUM_TOLERANCE)
        }
        Clue::Unknown => {
            let sums = rows.iter().map(|row| row.iter().sum::<f32>());
            could_be && sums.map(|sum| (sum - 1.0).abs()).all(|it| it <= PROBABILITY_SUM_TOLERANCE)
        }
    };
    Ok(if are_probabilities { Head::Probabilities } else { Head::Logits })
}

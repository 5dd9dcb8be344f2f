use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::portable::fused_in_software;
use super::*;
use crate::builtin::chain::{Chain, Dense};

const ACTIVATIONS: [Option<Activation>; 6] = [
    None,
    Some(Activation::Relu),
    Some(Activation::LeakyRelu { slope: 0.1 }),
    Some(Activation::Elu { scale: 1.0 }),
    Some(Activation::Tanh),
    Some(Activation::Sigmoid),
];

/// Numbers in (−1, 1), an eighth of them zeros of either sign.
fn numbers(seed: &mut u32, count: usize) -> Vec<f32> {
    let mut next = || {
        *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        *seed as i32 as f32 / 2_147_483_648.0
    };
    (0..count).map(|_| next() * f32::from(next() < 0.75)).collect()
}

fn chain(seed: &mut u32, features: usize, layers: &[(usize, Option<Activation>)]) -> Chain {
    let mut inputs = features;
    let mut hidden = Vec::new();
    for &(outputs, activation) in layers {
        hidden.push(Dense {
            inputs,
            weights: numbers(seed, inputs * outputs),
            bias: numbers(seed, outputs),
            activation,
        });
        inputs = outputs;
    }
    Chain { last: hidden.pop().unwrap(), hidden }
}

/// The scores from the portable path, and then from each other path that this CPU has.
fn scores_on_every_path(chain: &Chain, observation: &[f32]) -> Vec<Vec<f32>> {
    let network = Network::new(chain);
    let mut scratch = Scratch::new(&network);
    let evaluate = |set: InstructionSet| {
        let mut scores = vec![0.0; network.actions];
        set.evaluate(&network, observation, &mut scratch, &mut scores);
        scores
    };
    [InstructionSet::PORTABLE]
        .into_iter()
        .chain(InstructionSet::vectorised())
        .map(evaluate)
        .collect()
}

/// The textbook sums in `f64`, and a bound on the size of their terms.
fn textbook(chain: &Chain, observation: &[f32]) -> (Vec<f32>, f32) {
    let (mut values, mut scale) = (observation.to_vec(), 1.0_f32);
    for layer in chain.hidden.iter().chain([&chain.last]) {
        let outputs = layer.bias.len();
        let sum = |output: usize| {
            let terms = values.iter().zip(layer.weights[output..].iter().step_by(outputs));
            terms.fold(f64::from(layer.bias[output]), |sum, (x, weight)| {
                sum + f64::from(*x) * f64::from(*weight)
            }) as f32
        };
        values = (0..outputs).map(sum).collect();
        scale *= 1.0 + (layer.inputs as f32).sqrt();
        layer.activation.inspect(|activation| activation.apply(&mut values));
    }
    (values, scale)
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(300))]
    #[test]
    fn every_path_gives_the_same_bits_and_the_textbook_answer(
        mut seed: u32,
        features in 1..=256_usize,
        mut layers in prop::collection::vec((1..150_usize, prop::sample::select(&ACTIVATIONS)), 0..4),
        last in (1..=64_usize, prop::sample::select(&ACTIVATIONS)),
    ) {
        layers.push(last);
        let chain = chain(&mut seed, features, &layers);
        let observation = numbers(&mut seed, features);
        let paths = scores_on_every_path(&chain, &observation);
        for scores in &paths {
            prop_assert_eq!(bits(scores), bits(&paths[0]));
        }
        let (expected, scale) = textbook(&chain, &observation);
        for (score, expected) in paths[0].iter().zip(expected) {
            prop_assert!((score - expected).abs() <= 1e-6 * scale, "{} is not {}", score, expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(50_000))]
    #[test]
    fn the_software_multiply_add_is_fused(left: u32, right: u32, addend: u32, nudge in -4..=4_i32) {
        let (left, right) = (f32::from_bits(left), f32::from_bits(right));
        let nearly_cancelling = f32::from_bits((-left * right).to_bits().wrapping_add_signed(nudge));
        for addend in [f32::from_bits(addend), nearly_cancelling, f32::INFINITY] {
            let (found, expected) = (fused_in_software(left, right, addend), libm::fmaf(left, right, addend));
            prop_assert!(found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan());
        }
    }
}

#[test]
fn the_software_multiply_add_rounds_once_beside_a_tie() {
    // Each product is just under half of the addend's last place. In `f64` the sum is a tie, and would round to even.
    for (scale, addend) in
        [(1.0 / 4096.0, 1.0 + f32::EPSILON), (libm::ldexpf(1.0, -75), f32::from_bits(0x0040_0001))]
    {
        let (left, right) = (scale * (1.0 + f32::EPSILON), scale * (1.0 - f32::EPSILON));
        assert_ne!((f64::from(left) * f64::from(right) + f64::from(addend)) as f32, addend);
        assert_eq!(fused_in_software(left, right, addend), addend);
        assert_eq!(fused_in_software(-left, right, -addend), -addend);
    }
}

#[test]
fn nan_reaches_every_score_through_every_activation() {
    for activation in ACTIVATIONS {
        let chain = chain(&mut 1, 3, &[(70, activation), (20, activation), (7, activation)]);
        let paths = scores_on_every_path(&chain, &[0.5, f32::NAN, 0.0]);
        assert!(paths.iter().flatten().all(|score| score.is_nan()), "{activation:?}");
    }
}

/// If this moves, so does every user's digest.
#[test]
fn the_order_of_operations_is_frozen() {
    let layers: Vec<_> =
        [70, 64, 33, 100, 65, 70].into_iter().zip(ACTIVATIONS).chain([(11, None)]).collect();
    let mut seed = 7;
    let chain = chain(&mut seed, 9, &layers);
    for scores in scores_on_every_path(&chain, &numbers(&mut seed, 9)) {
        assert_eq!(
            bits(&scores[..4]),
            [1_063_246_152, 3_230_914_335, 1_080_212_947, 3_225_890_597]
        );
    }
}

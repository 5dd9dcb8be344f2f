//! The expected figures are textbook values, or worked by hand in the comments.

use sparring_eval::metrics::Scale;
use sparring_eval::statistics::{BlockSums, Confidence};

const DUELS: u64 = 8192;

fn sums(parts: impl Fn(u64) -> (u64, u64)) -> BlockSums {
    let mut sums = BlockSums::default();
    (0..DUELS).for_each(|duel| sums.add(duel, parts(duel)));
    sums
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2], tolerance: f64) {
    let is_near = (0..2).all(|side| (found[side] - expected[side]).abs() <= tolerance);
    assert!(is_near, "{found:?} is not {expected:?}");
}

fn interval(sums: &BlockSums, scale: Scale) -> [f64; 2] {
    let estimate = sums.estimate(scale, DUELS).unwrap();
    [estimate.low, estimate.high]
}

#[test]
fn t_is_students() {
    let t = |risk| Confidence::with_risk(risk).t();
    assert_near([t(0.05), t(0.0005)], [1.695_519, 3.633_456], 1e-6);
    assert_near([t(0.025), 0.0], [Confidence::INTERVAL.t(), 0.0], 1e-11);
}

#[test]
fn few_events_get_the_exact_poisson_interval_and_so_do_few_misses() {
    for (events, expected) in [(0, [0.0, 3.6889]), (1, [0.0253, 5.5716]), (10, [4.7954, 18.3904])] {
        let rare = interval(&sums(|duel| ((duel < events).into(), 1)), Scale::Share);
        assert_near(rare.map(|bound| bound * DUELS as f64), expected, 1e-4);
        let [low, high] = interval(&sums(|duel| ((duel >= events).into(), 1)), Scale::Share);
        assert_near([1.0 - high, 1.0 - low], rare, 1e-12);
    }
}

#[test]
fn a_burst_is_one_piece_of_evidence() {
    let in_bursts = sums(|duel| (if duel < 10 { 8 } else { 0 }, 8));
    assert_near(interval(&in_bursts, Scale::Share).map(|it| it * 8192.0), [4.7954, 18.3904], 1e-4);
}

#[test]
fn a_share_of_few_hits_allows_for_combos_not_yet_seen() {
    let rarely_hit = sums(|duel| (0, (duel < 400).into()));
    assert_near(interval(&rarely_hit, Scale::Share), [0.0, 6.0 * 3.6889 / 400.0], 1e-5);
}

#[test]
fn a_plain_mean_gets_the_t_interval_of_its_blocks() {
    // Blocks average 9 and 11 in turn, so SE = 1 / √31.
    let mean = sums(|duel| (9 + 2 * (duel % 2), 1));
    assert_near(interval(&mean, Scale::Mean(2.0)), [20.0 - 0.732_615, 20.0 + 0.732_615], 1e-5);
}

#[test]
fn a_mean_is_widened_only_when_its_blocks_show_no_spread() {
    // t · √3 · 8192 / 8192
    let flat = interval(&sums(|_| (8192, 1)), Scale::Mean(1.0));
    assert_near(flat, [8192.0 - 3.532_541, 8192.0 + 3.532_541], 1e-5);
    // Blocks average 0 to 31 above a million, so SE = √(88 / 32).
    let tight = interval(&sums(|duel| (1_000_000 + duel % 32, 1)), Scale::Mean(1.0));
    assert_near(tight.map(|bound| bound - 1_000_015.5), [-3.382_150, 3.382_150], 1e-5);
}

#[test]
fn a_mean_of_zeros_has_no_upper_bound_and_an_empty_denominator_no_value() {
    assert_eq!(interval(&sums(|_| (0, 1)), Scale::Mean(1.0)), [0.0, f64::INFINITY]);
    assert_eq!(sums(|_| (0, 0)).estimate(Scale::Share, DUELS), None);
    assert_eq!(sums(|_| (1, 1)).difference(&sums(|_| (0, 0)), Scale::Share, DUELS), None);
}

#[test]
fn shared_luck_cancels_in_a_difference_but_never_to_certainty() {
    let [before, after] = [0, 1].map(|more| sums(|duel| (9 + more + 2 * (duel % 2), 1)));
    let difference = after.difference(&before, Scale::Mean(1.0), DUELS).unwrap();
    // t · √3 · 11 / 8192
    assert_near([difference.low, difference.high], [1.0 - 0.004_743, 1.0 + 0.004_743], 1e-6);
}

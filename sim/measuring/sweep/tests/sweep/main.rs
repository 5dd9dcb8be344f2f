//! The parsers of what follows `--vary`, `--target` and `--shard`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparring_sweep::shard::Shard;
use sparring_sweep::tune::{Dial, Wish};
use sparring_sweep::{Axis, MOST_CELLS, Precision};

fn values(text: &str) -> Result<Vec<String>, String> {
    Axis::parse(&format!("key={text}")).map(|axis| axis.values)
}

#[test]
fn ranges_and_lists_give_exact_values() {
    for (text, expected) in [
        ("0:1:0.1", "0|0.1|0.2|0.3|0.4|0.5|0.6|0.7|0.8|0.9|1"),
        ("0:1:0.3", "0|0.3|0.6|0.9|1"),
        (" .10 : 0.30 : .1 ", "0.1|0.2|0.3"),
        ("0.1:-0.1:-0.1", "0.1|0|-0.1"),
        ("2:2:1", "2"),
        ("800MS:1s:0.1 s", "800ms|900ms|1000ms"),
        ("0:12f:6f", "0f|6f|12f"),
        ("true, false", "true|false"),
        (r#"["0ms", "1s"],"a,b",min(1, 2)"#, r#"["0ms", "1s"]|"a,b"|min(1, 2)"#),
        (r"C:\it's.onnx,2/a:b.onnx", r"C:\it's.onnx|2/a:b.onnx"),
    ] {
        assert_eq!(values(text).unwrap().join("|"), expected, "{text}");
    }
}

#[test]
fn each_mistake_is_named() {
    for (text, cause) in [
        ("0:1:0", "step is zero"),
        ("0:1:-0.0", "step is zero"),
        ("1:0:0.1", "empty"),
        ("0:1:-0.1", "empty"),
        ("0:1", "no step"),
        ("0:1:0.1:2", "not a range"),
        ("0:1:0,1", "with a point"),
        ("0,25,0,5", "with a point"),
        ("0,25;0,5", "with a point"),
        ("0.5,0.50", "twice"),
        ("400ms:800ms:50", "units"),
        ("400ms:30f:1f", "units"),
        ("0:inf:1", "not a number"),
        ("0:1e9:1", "not a number"),
        ("0:1:0.00001", "limit"),
        ("0:99999999999999999999999999999999:1", "too long"),
        ("1,,2", "missing"),
        ("", "missing"),
        ("[1,2", "never closed"),
    ] {
        let message = values(text).unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_label_holds_no_absolute_path() {
    let axis = Axis::parse("policy.model=/x/a/best.onnx,/x/b/best.onnx,/x/c.onnx,y/d.onnx");
    assert_eq!(axis.unwrap().labels, ["a/best.onnx", "b/best.onnx", "c.onnx", "y/d.onnx"]);
}

fn thousandths(amount: i64) -> String {
    let sign = if amount < 0 { "-" } else { "" };
    let text = format!("{sign}{}.{:03}", amount.abs() / 1000, amount.abs() % 1000);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_range_equals_whole_number_arithmetic(start in -9000..9000_i64, span in 0..9000_i64, step in 20..3000_usize) {
        let text = [start, start + span, step as i64].map(thousandths).join(":");
        let expected = (start..start + span).step_by(step).chain([start + span]).map(thousandths);
        prop_assert_eq!(values(&text).unwrap(), expected.collect::<Vec<_>>());
    }

    #[test]
    fn extreme_ranges_keep_to_the_limit_or_are_refused(
        text in "(-?(0|1|9{11,13})(\\.(0{10,12}1|9{12}))?(ms|s)?:){2}-?(0|1|9{12})(\\.0{11}1)?(ms|s)?"
    ) {
        let _ = Dial::parse(&format!("key={text}"));
        if let Ok(values) = values(&text) {
            prop_assert!((1..=MOST_CELLS).contains(&values.len()));
        }
    }

    #[test]
    fn no_text_panics(text in "[-+0-9.:,;=/msfSİß±é \"'\\[\\]{}]{0,12}") {
        let keyed = format!("key={text}");
        let _ = (Dial::parse(&keyed), Wish::parse(&keyed), Precision::parse(&keyed), Shard::parse(&text));
        if let Ok(values) = values(&text) {
            prop_assert!(values.iter().all(|value| !value.is_empty()));
        }
    }

    #[test]
    fn shards_cover_everything_once(total in 0..1_000_000_000_u64, count in 1..40_u64) {
        let mut next = 0;
        for index in 1..=count {
            let part = Shard::parse(&format!("{index}/{count}")).unwrap().part_of(total);
            prop_assert_eq!(part.start, next);
            prop_assert!(part.end - part.start <= total.div_ceil(count));
            next = part.end;
        }
        prop_assert_eq!(next, total);
    }
}

//! The top file's format chooses defaults, and nothing else.

use sparring_measure::{Cause, Detail};
use sparring_scenario::{Gate, Scenario, measure_keys, with_later_defaults};

use crate::desk::{Desk, problems, setting, sound};

/// A file of format `top` that extends one of format `below`, which says `text`.
fn layered(top: u8, below: u8, text: &str, sets: &[&str]) -> Scenario {
    let desk = Desk::new();
    desk.write("below.toml", format!("format = {below}\nextends = 'base.toml'\n{text}"));
    desk.write("top.toml", format!("format = {top}\nextends = 'below.toml'"));
    desk.load("top.toml", &setting(sets)).unwrap()
}

#[test]
fn the_top_file_chooses_a_default_and_a_written_key_wins() {
    let cases: [(u8, u8, &str, &[&str], bool); 7] = [
        (1, 1, "", &[], false),
        (1, 2, "", &[], false),
        (2, 1, "", &[], true),
        (2, 2, "", &[], true),
        (1, 2, "gate.strict = true", &[], true),
        (2, 1, "gate.strict = false", &[], false),
        (2, 2, "", &["gate.strict=false"], false),
    ];
    for (top, below, text, sets, is_strict) in cases {
        let scenario = layered(top, below, text, sets);
        let finished = Gate::of_resolved(&scenario.resolved).unwrap();
        assert_eq!([scenario.gate.is_strict, finished.is_strict], [is_strict; 2], "{top} {text}");
        assert_eq!(with_later_defaults(scenario.resolved)["gate"]["strict"], is_strict);
    }
}

#[test]
fn a_later_key_at_its_default_leaves_no_trace_in_format_1() {
    let plain = sound("", &[]).resolved;
    let keys = |table: &str| Vec::from_iter(plain[table].as_object().unwrap().keys().cloned());
    assert_eq!(keys("gate"), ["defaults", "limits", "bots"]);
    assert_eq!(
        keys("measure"),
        ["reaction", "recovery_grace", "stunlock_gap", "escapes", "excused"]
    );
    assert_eq!(sound("gate.strict = false\nmeasure.one_shot = 0.90", &[]).resolved, plain);
    assert_eq!(sound("measure.one_shot = 0.5", &[]).resolved["measure"]["one_shot"], 0.5);
}

#[test]
fn committed_excuses_a_trap_in_format_1_alone() {
    let excuses = |format, names: &str| {
        let measure = layered(format, 1, &format!("measure.excused = '{names}'"), &[]).measure;
        [Detail::Healing, Detail::Attacking, Detail::Evading, Detail::Trapped]
            .map(|detail| measure.excuses(Cause::Committed, Some(detail)))
    };
    assert_eq!(excuses(1, "committed"), [true; 4]);
    assert_eq!(excuses(2, "committed"), [true, true, true, false]);
    assert_eq!(excuses(2, "committed, trapped"), [true; 4]);
    assert_eq!(excuses(1, "healing, stunned"), [true, false, false, false]);
}

#[test]
fn the_formats_have_the_same_thresholds_unless_a_metric_would_differ() {
    let keys = |format, text| measure_keys(&layered(format, 1, text, &[]).resolved).unwrap();
    assert_eq!(keys(1, "measure.excused = 'healing'"), keys(2, "measure.excused = 'healing'"));
    assert_ne!(keys(1, "measure.excused = 'committed'"), keys(2, "measure.excused = 'committed'"));
    assert_ne!(keys(1, ""), keys(1, "measure.one_shot = 0.5"));
}

#[test]
fn a_one_shot_of_nothing_is_refused() {
    assert!(problems("measure.one_shot = 0", &[])[0].contains("every hit would be a one-shot"));
}

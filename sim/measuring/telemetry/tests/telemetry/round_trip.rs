use std::collections::BTreeSet;
use std::path::Path;

use sparring_combat::Side;
use sparring_eval::Contest;
use sparring_eval::output::Results;
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};
use sparring_telemetry::{Findings, TimeUnit, export};

pub fn contest(name: &str, sets: &[(&str, &str)]) -> Contest {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../../scenarios/{name}.toml"));
    let sets = sets.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let overrides = Overrides { sets, ..Overrides::default() };
    Contest::load(Source::read(&path).unwrap().compile(&overrides).unwrap(), EngineChoice::Builtin)
        .unwrap()
}

/// Reads one duel back, and gives the metrics that were above zero in it.
fn read_back(contest: &Contest, bot: usize, duel: u64) -> Vec<String> {
    let mut results = Results::empty(contest);
    let tally = &mut results.bots[bot].tally;
    let (played, text) = export(contest, bot, duel, tally).unwrap();
    let measure = &contest.scenario.measure;
    let found = Findings::of("duel.jsonl".as_ref(), &text, TimeUnit::default(), measure).unwrap();

    assert!(found.warnings.iter().all(|it| !it.contains("dropped")), "{:?}", found.warnings);
    assert_eq!(found.summary.len(), 7);
    for row in &found.summary {
        let expected = results.summary_of(&results.bots[bot]).find(|it| it.metric == row.metric);
        let expected = expected.unwrap();
        let slack = if row.metric.ends_with("_ms") { 0.001 } else { 0.0 };
        let is_near = row.value.zip(expected.value).is_some_and(|(a, b)| (a - b).abs() <= slack);
        assert!(is_near || row.value == expected.value, "{row:?} {expected:?}\n{text}");
        assert_eq!((&row.bot, row.n), (&expected.bot, expected.n));
    }
    let seen = found.summary.iter().filter(|row| row.value > Some(0.0));
    let seen = seen.map(|row| row.metric.clone()).collect();

    let [_, _, incidents] = crate::files(found);
    let cells = |row: &str| row.split(',').skip(2).take(3).collect::<Vec<_>>().join(",");
    let expected = played.incidents.iter().map(|it| {
        let name = &contest.rules(bot).move_of(Side::Enemy, it.move_id).name;
        format!("{},{},{name}", it.tick, it.kind.name())
    });
    assert_eq!(Vec::from_iter(incidents.lines().skip(1).map(cells)), Vec::from_iter(expected));
    seen
}

#[test]
fn a_duel_s_exported_events_give_that_duel_s_metrics_and_incidents() {
    let mut seen = BTreeSet::new();
    for contest in [
        contest("normal", &[]),
        contest("unfair", &[]),
        contest("unfair", &[("tick_hz", "144"), ("measure.excused", "committed")]),
        contest("unfair", &[("measure.excused", "attacking")]),
        contest("unfair", &[("measure.recovery_grace", "10f"), ("measure.stunlock_gap", "17f")]),
    ] {
        for bot in 0..contest.scenario.bots.len() {
            seen.extend((0..25).flat_map(|duel| read_back(&contest, bot, duel)));
        }
    }
    assert_eq!(seen.len(), 7, "only {seen:?} were ever above zero");
}

//! Checks on made-up sums, whose right verdict is known.

use sparring_eval::metrics::{Record, Scale, Tally};
use sparring_eval::output::{BotResults, Results};
use sparring_eval::statistics::BlockSums;
use sparring_gate::Verdict::{Fail, Inconclusive, Pass};
use sparring_gate::{Check, Doubt, Judge, Kind, Limit};
use sparring_scenario::Amount::{self, Number, Percent};

const MULTIPLY_ADDS: &str = "multiply_adds_per_decision";

/// A run of one metric. Its digest is that of its numerators, as if they told the duels apart.
fn run(metric: &str, scale: Scale, duels: u64, parts: impl Fn(u64) -> (u64, u64)) -> Results {
    let mut sums = BlockSums::default();
    (0..duels).for_each(|duel| sums.add(duel, parts(duel)));
    let tally = Tally { duels, digest: sums.total_x(), sums: vec![sums], ..Tally::default() };
    let bots = vec![BotResults { name: "casual".into(), tally, ..BotResults::default() }];
    Results { tick_hz: 60, metrics: vec![(metric.into(), scale)], bots, ..Results::default() }
}

/// A share that is true of about this many duels in a thousand, in no pattern.
fn share(duels: u64, permille: u64, luck: u64) -> Results {
    let draw = |duel: u64| {
        let mix = |word: u64| (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mix(mix(mix(duel + (luck << 32)))) >> 32) % 1000
    };
    run("rate", Scale::Share, duels, |duel| ((draw(duel) < permille).into(), 1))
}

fn limit(metric: &str, kind: Kind, amount: Amount) -> Limit {
    Limit::new("casual", metric, kind, amount)
}

fn check(limit: &Limit, baseline: Option<&Results>, candidate: &Results) -> Check {
    Judge::of([limit]).check(limit, baseline, candidate)
}

#[test]
fn each_kind_of_limit_holds_back_its_own_side() {
    let baseline = share(8192, 500, 1);
    for (kind, size, verdicts) in [
        (Kind::Rise, 0.04, [Pass, Pass, Fail]),
        (Kind::Fall, 0.04, [Fail, Pass, Pass]),
        (Kind::Margin, 0.04, [Fail, Pass, Fail]),
        (Kind::Max, 0.55, [Pass, Pass, Fail]),
        (Kind::Min, 0.45, [Fail, Pass, Pass]),
    ] {
        let limit = limit("rate", kind, Number(size));
        let verdict = |permille| check(&limit, Some(&baseline), &share(8192, permille, 2)).verdict;
        assert_eq!([400, 500, 600].map(verdict), verdicts, "{kind:?}");
    }
}

#[test]
fn a_percentage_is_of_the_baseline() {
    let mean = |size: u64| run("mean", Scale::Mean(0.5), 8192, |duel| (size + duel % 3, 1));
    let limit = limit("mean", Kind::Margin, Percent(10.0));
    let judged = [89, 91, 109, 112].map(|size| check(&limit, Some(&mean(100)), &mean(size)));
    assert!((judged[0].size.unwrap() - 5.05).abs() < 1e-4);
    assert_eq!(judged.map(|check| check.verdict), [Fail, Pass, Pass, Fail]);
}

#[test]
fn the_duels_that_an_inconclusive_check_asks_for_settle_it() {
    let limit = limit("rate", Kind::Margin, Number(0.04));
    let judge = |duels| check(&limit, Some(&share(duels, 500, 1)), &share(duels, 500, 2));
    let Some(Doubt::Duels(needed)) = judge(256).doubt else { panic!("{:?}", judge(256)) };
    assert_eq!(judge(needed).verdict, Pass);
}

#[test]
fn more_checks_need_more_evidence_to_fail() {
    // 0.5 with SE = 0.1 / √31 = 0.018, which is 2.5 errors past the limit.
    let results = run("rate", Scale::Share, 8192, |duel| (4 + 2 * (duel % 2), 10));
    let limit = limit("rate", Kind::Max, Number(0.455));
    let among = |count| Judge::of(vec![&limit; count]).check(&limit, None, &results).verdict;
    assert_eq!([1, 60].map(among), [Fail, Inconclusive]);
}

#[test]
fn the_baselines_own_duels_pass_any_margin_from_64_duels() {
    let limit = limit("rate", Kind::Margin, Number(0.0));
    let same = |duels| check(&limit, Some(&share(duels, 500, 1)), &share(duels, 500, 1));
    assert_eq!((same(63).verdict, same(63).doubt), (Inconclusive, Some(Doubt::Duels(64))));
    assert_eq!(same(64).verdict, Pass);
}

#[test]
fn a_costlier_model_fails_though_it_plays_the_same_duels() {
    let costing = |work: u64| {
        let mut results = run(MULTIPLY_ADDS, Scale::Mean(1.0), 64, |_| (work * 50, 50));
        results.bots[0].tally.digest = 7;
        results
    };
    let limit = limit(MULTIPLY_ADDS, Kind::Rise, Percent(25.0));
    let verdict = |work| check(&limit, Some(&costing(1000)), &costing(work)).verdict;
    assert_eq!([1250, 1251].map(verdict), [Pass, Fail]);
}

#[test]
fn what_is_missing_never_passes() {
    let (full, empty) = (share(8192, 0, 1), run("rate", Scale::Share, 8192, |_| (0, 0)));
    let (other_metric, no_bot) = (run("other", Scale::Share, 8192, |_| (0, 1)), Results::default());
    let margin = limit("rate", Kind::Rise, Number(1.0));
    for lacking in [&empty, &other_metric, &no_bot] {
        for (baseline, candidate, doubt) in [
            (&full, lacking, Doubt::NoCandidate),
            (lacking, lacking, Doubt::NoCandidate),
            (lacking, &full, Doubt::NoBaseline),
        ] {
            let check = check(&margin, Some(baseline), candidate);
            assert_eq!((check.verdict, check.doubt), (Inconclusive, Some(doubt)));
        }
    }
    let budget = limit(sparring_gate::LATENCY, Kind::Max, Number(1e9));
    let untimed = sparring_eval::latency::new_latencies();
    assert_eq!(Judge::of([&budget]).latency(&budget, Some(&untimed), 8192).verdict, Inconclusive);
}

#[test]
fn no_events_among_few_hits_do_not_meet_a_budget() {
    let budget = limit("rate", Kind::Max, Number(0.03));
    let hit_in = |duels| run("rate", Scale::Share, 8192, |duel| (0, (duel < duels).into()));
    // Three unseen combos of six, in 600 hits, are the budget.
    assert_eq!(
        [598, 601].map(|it| check(&budget, None, &hit_in(it)).verdict),
        [Inconclusive, Pass]
    );
}

#[test]
fn a_budget_of_zero_allows_no_event() {
    let never = limit("rate", Kind::Max, Number(0.0));
    let with = |events| run("rate", Scale::Share, 8192, |duel| ((duel < events).into(), 1));
    assert_eq!([0, 1].map(|events| check(&never, None, &with(events)).verdict), [Pass, Fail]);
}

#[test]
fn a_worst_case_may_sit_on_its_limit() {
    let telegraph = limit("min_telegraph_ms", Kind::Min, Number(250.0));
    let verdict = |ticks: Option<u64>| {
        let mut results = share(64, 0, 1);
        results.bots[0].tally.records[2] = ticks.map(|figure| Record { figure, duel: 0 });
        check(&telegraph, None, &results).verdict
    };
    assert_eq!([Some(15), Some(14), None].map(verdict), [Pass, Fail, Inconclusive]);
}

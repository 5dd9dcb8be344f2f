//! True changes of a known size. A changed enemy takes over just enough of a pool's duels to reach
//! a built-in limit, or twice that, and runs are drawn from the pool before and after.

use sparring_eval::Error;
use sparring_eval::metrics::Scale;
use sparring_gate::{Evidence, Judge, Kind, Limit, Verdict, early};
use sparring_scenario::Amount;

use crate::changes::{self, Family, Variant};
use crate::pool::{self, DEFAULT_DUELS, Parts, Store};
use crate::{luck, mark, percent};

/// A change has to reach twice the limit. The search asks for more, since its runs are small.
const SOUGHT_TIMES: f64 = 2.5;
/// The first of these for which some change is large enough plays the case.
const BOTS: [&str; 4] = ["casual", "novice", "skilled", "expert"];

/// A metric, the way in which it breaks a limit, and the changes among which to find one that does.
const CASES: [(&str, Kind, Family); 20] = [
    ("player_win_rate", Kind::Fall, changes::HARDER),
    ("player_win_rate", Kind::Rise, changes::CALMER),
    ("enemy_attacks_per_minute", Kind::Fall, changes::CALMER),
    ("enemy_attacks_per_minute", Kind::Rise, changes::COMBOS),
    ("unavoidable_hit_rate", Kind::Rise, changes::UNGUARDED),
    ("unavoidable_hit_rate", Kind::Rise, changes::COMBOS),
    ("unavoidable_hits_per_minute", Kind::Rise, changes::UNGUARDED),
    ("unavoidable_hits_per_minute", Kind::Rise, changes::COMBOS),
    ("attack_during_stun_rate", Kind::Rise, changes::COMBOS),
    ("stunlock_rate", Kind::Rise, changes::COMBOS),
    ("repeat_rate", Kind::Rise, changes::ONE_CHOICE),
    ("veto_rate", Kind::Rise, changes::HELD_BACK),
    ("fallback_rate", Kind::Rise, changes::ONE_CHOICE),
    ("fairness_veto_rate", Kind::Rise, changes::HELD_BACK),
    ("unavoidable_hit_rate", Kind::Max, changes::COMBOS),
    ("unavoidable_hit_rate", Kind::Max, changes::RARE_COMBOS),
    ("cheap_damage_share", Kind::Max, changes::UNGUARDED),
    ("one_shot_rate", Kind::Max, changes::FRAIL),
    ("timeout_rate", Kind::Max, changes::SHORTER),
    ("fairness_veto_rate", Kind::Max, changes::HELD_BACK),
];

pub fn measure(store: &Store) -> Result<bool, Error> {
    let limits = luck::limits(store)?;
    if let Some(metric) = store.only.iter().find(|it| CASES.iter().all(|case| case.0 != *it)) {
        return Err(Error::Input(format!("--only: there is no case for `{metric}`")));
    }
    // 5%, and 2.5 standard errors of a rate of 5% over the trials.
    let most_errors = 5.0 + 2.5 * (5.0 * 95.0 / store.trials as f64).sqrt();
    println!("{} trials each, in % with shared luck / with none", store.trials);
    println!(
        "{:72}{:>13}{:>13}{:>13}{:>15}{:>15}",
        "", "at 1×: pass", "fail alone", "if fail-fast", "at 2×: fail", "stop early"
    );
    let mut is_met = true;
    for (metric, kind, family) in CASES {
        if !store.only.is_empty() && store.only.iter().all(|it| it != metric) {
            continue;
        }
        let holds = |it: &&Limit| it.kind == kind || it.kind == Kind::Margin && !kind.is_budget();
        let limit = limits.iter().filter(|it| it.metric == metric).find(holds);
        let limit = limit.expect("each case has a built-in limit");
        let case = format!("{metric} {}", kind.name());
        let Some((name, [once, twice])) = search(store, limit, kind, family)? else {
            println!("{case}: no change that was tried reaches twice the limit{}", mark(false));
            is_met = false;
            continue;
        };

        // A check fails most easily when it is the only one, and least easily among them all.
        let [passed, failed, failed_fast, _] =
            once.rates(std::slice::from_ref(limit), store.trials);
        let [_, caught, _, stopped] = twice.rates(&limits, store.trials);
        let is_sound = passed.iter().chain(&failed_fast).all(|&rate| rate <= most_errors);
        // The target for power is set for margins. A budget's is shown beside them.
        let is_keen = kind.is_budget() || caught.iter().all(|&rate| rate >= 80.0);
        let [passed, failed, failed_fast, caught, stopped] =
            [passed, failed, failed_fast, caught, stopped]
                .map(|[shared, none]| format!("{shared:.1} / {none:.1}"));
        let case = format!("{case}, {name}");
        println!(
            "{case:72}{passed:>13}{failed:>13}{failed_fast:>13}{caught:>15}{stopped:>15}{}",
            mark(is_sound && is_keen)
        );
        is_met &= is_sound && is_keen;
    }
    Ok(is_met)
}

/// The family's mildest change that reaches twice the limit: its name, and it at once and twice.
fn search(
    store: &Store,
    limit: &Limit,
    kind: Kind,
    family: Family,
) -> Result<Option<(String, [Change; 2])>, Error> {
    for bot in BOTS {
        let (before, candidates) = family.variants(store, bot)?;
        let start = store.sample(&before)?.value(&limit.metric);
        let times = |value| Reach::of(limit, kind, start).times(value);
        // A bot that is already past a budget cannot be brought up to it.
        if times(start) >= 1.0 {
            continue;
        }
        for after in &candidates {
            if times(store.sample(after)?.value(&limit.metric)) >= SOUGHT_TIMES
                && let Some(changes) = changes_between(store, limit, kind, [&before, after])?
            {
                return Ok(Some((format!("{}: {}", after.bot, after.name), changes)));
            }
        }
    }
    Ok(None)
}

fn changes_between(
    store: &Store,
    limit: &Limit,
    kind: Kind,
    [before, after]: [&Variant; 2],
) -> Result<Option<[Change; 2]>, Error> {
    let (old, new) = (store.pool(before)?, store.pool(after)?);
    let reach = Reach::of(limit, kind, old.value(&limit.metric));
    let ((old, scale), (new, _)) = (old.column(&limit.metric), new.column(&limit.metric));
    let [once, twice] = [1.0, 2.0].map(|times| Change::new(limit, reach, times, scale, old, new));
    Ok(once.zip(twice).map(Into::into))
}

/// Measures a value in multiples of a limit.
#[derive(Clone, Copy)]
struct Reach {
    origin: f64,
    /// The limit in the metric's unit, which is negative for a fall.
    step: f64,
}

impl Reach {
    /// `start` is the value before any change.
    fn of(limit: &Limit, kind: Kind, start: f64) -> Self {
        let size = match limit.amount {
            Amount::Number(size) => size,
            Amount::Percent(percent) => percent * start / 100.0,
            Amount::Off => unreachable!("a limit in force has a size"),
        };
        let origin = if kind.is_budget() { 0.0 } else { start };
        Self { origin, step: if kind == Kind::Fall { -size } else { size } }
    }

    fn times(self, value: f64) -> f64 {
        (value - self.origin) / self.step
    }
}

struct Change {
    before: Vec<Parts>,
    after: Vec<Parts>,
    scale: Scale,
    limit: Limit,
}

impl Change {
    /// Duels come whole, so the limit is then moved by under one duel's worth, to be exact. There
    /// is none if the pool starts past the limit, or never gets that far.
    fn new(
        limit: &Limit,
        reach: Reach,
        times: f64,
        scale: Scale,
        before: &[Parts],
        changed: &[Parts],
    ) -> Option<Self> {
        let whole = pool::sums(before, 0..before.len());
        let (mut x, mut y) = (whole.total_x() as f64, whole.total_y() as f64);
        if reach.times(x / y * scale.factor()) >= 1.0 {
            return None;
        }
        let mut after = before.to_vec();
        pool::across_people(before.len()).find_map(|duel| {
            let (old, new) = (before[duel], changed[duel]);
            after[duel] = new;
            x += f64::from(new[0]) - f64::from(old[0]);
            y += f64::from(new[1]) - f64::from(old[1]);
            let stretch =
                Some(reach.times(x / y * scale.factor()) / times).filter(|&it| it >= 1.0)?;
            let amount = match limit.amount {
                Amount::Number(size) => Amount::Number(size * stretch),
                Amount::Percent(size) => Amount::Percent(size * stretch),
                Amount::Off => Amount::Off,
            };

            Some(Self {
                before: before.into(),
                after: after.clone(),
                scale,
                limit: Limit { amount, ..limit.clone() },
            })
        })
    }

    /// Among these limits, the percentages that pass, fail, fail with `--fail-fast`, and stop early.
    /// Each is given with shared luck and with none.
    fn rates(&self, limits: &[Limit], trials: usize) -> [[f64; 2]; 4] {
        let (judge, hasty) = (Judge::of(limits), Judge::at_risk(limits, early::risk_of_a_look(1)));
        let mut counts = [[0; 2]; 4];
        for trial in 0..trials {
            let draws = ["first", "second"].map(|purpose| {
                let mut drawn = pool::draw(self.after.len(), purpose, trial);
                pool::shuffle_turns(&mut drawn, purpose, trial);
                drawn
            });
            let before = pool::sums(&self.before, draws[0].iter().copied());
            for (luck, drawn) in draws.iter().enumerate() {
                let verdict = |judge: Judge, duels: u64| {
                    let after = pool::sums(&self.after, drawn[..duels as usize].iter().copied());
                    let evidence = |sums, duels| {
                        Some(Evidence { sums, scale: self.scale, duels, digest: None })
                    };
                    judge
                        .weigh(
                            &self.limit,
                            evidence(&before, DEFAULT_DUELS),
                            evidence(&after, duels),
                        )
                        .verdict
                };
                let stops = early::looks(DEFAULT_DUELS)
                    .into_iter()
                    .any(|it| verdict(hasty, it) == Verdict::Fail);
                let whole = verdict(judge, DEFAULT_DUELS);
                let seen = [
                    whole == Verdict::Pass,
                    whole == Verdict::Fail,
                    whole == Verdict::Fail || stops,
                    stops,
                ];
                counts
                    .iter_mut()
                    .zip(seen)
                    .for_each(|(count, is_seen)| count[luck] += usize::from(is_seen));
            }
        }
        counts.map(|both| both.map(|count| percent(count, trials)))
    }
}

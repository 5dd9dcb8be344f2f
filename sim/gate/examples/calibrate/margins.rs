//! True changes of a known size. A changed enemy takes over just enough of a pool's duels to reach
//! a built-in limit, or twice that, and runs are drawn from the pool before and after.

use sparring_eval::Error;
use sparring_eval::metrics::Scale;
use sparring_gate::{Evidence, Judge, Kind, Limit, Verdict};
use sparring_scenario::Amount;

use crate::pool::{self, COMBO_KILL, COMBOS, DEFAULT_DUELS, Parts, RARELY_HIT, Store, Variant};
use crate::{luck, mark, percent};

const TRIALS: usize = 2000;
/// 5%, and 2.5 standard errors of a rate of 5% over the trials.
const MOST_ERRORS_PERCENT: f64 = 6.2;

const fn normal(name: &'static str, sets: &'static [(&'static str, &'static str)]) -> Variant {
    Variant { name, scenario: "normal", bot: "casual", sets }
}

const UNCHANGED: Variant = normal("unchanged", &[]);
const HARDER: Variant = normal("harder", &[("knobs.difficulty", "0.6")]);
const CALMER: Variant = normal("calmer", &[("knobs.aggression", "0"), ("policy.rate", "5")]);
const UNGUARDED: Variant = normal("unguarded", &[("guard.fairness", "false")]);
const ONE_CHOICE: Variant = normal("one choice", &[("policy.top_k", "1")]);
const COOLING: Variant =
    normal("cooling", &[("policy.top_k", "1"), ("enemy.moves.slash.cooldown", "4s")]);

/// A metric, the way in which it breaks a limit, and the enemy before and after.
const CASES: [(&str, Kind, Variant, Variant); 15] = [
    ("player_win_rate", Kind::Fall, UNCHANGED, HARDER),
    ("player_win_rate", Kind::Rise, UNCHANGED, CALMER),
    ("enemy_attacks_per_minute", Kind::Fall, UNCHANGED, CALMER),
    ("enemy_attacks_per_minute", Kind::Rise, UNCHANGED, COMBOS),
    ("unavoidable_hit_rate", Kind::Rise, UNCHANGED, UNGUARDED),
    ("unavoidable_hit_rate", Kind::Rise, UNCHANGED, COMBOS),
    ("unavoidable_hits_per_minute", Kind::Rise, UNCHANGED, UNGUARDED),
    ("unavoidable_hits_per_minute", Kind::Rise, UNCHANGED, COMBOS),
    ("attack_during_stun_rate", Kind::Rise, UNCHANGED, COMBOS),
    ("stunlock_rate", Kind::Rise, UNCHANGED, COMBOS),
    ("repeat_rate", Kind::Rise, UNCHANGED, ONE_CHOICE),
    ("veto_rate", Kind::Rise, UNCHANGED, COOLING),
    ("fallback_rate", Kind::Rise, UNCHANGED, ONE_CHOICE),
    ("unavoidable_hit_rate", Kind::Max, UNCHANGED, COMBOS),
    ("unavoidable_hit_rate", Kind::Max, RARELY_HIT, COMBO_KILL),
];

pub fn measure(store: &Store) -> Result<bool, Error> {
    let (limits, mut is_met) = (luck::limits(store)?, true);
    println!("{TRIALS} trials each, in % with shared luck / with none");
    println!("{:56}{:>13}{:>13}{:>15}", "", "at 1×: pass", "fail alone", "at 2×: fail");
    for (metric, kind, before, after) in CASES {
        let holds = |it: &&Limit| it.kind == kind || it.kind == Kind::Margin && !kind.is_budget();
        let limit = limits.iter().filter(|it| it.metric == metric).find(holds);
        let limit = limit.expect("each case has a built-in limit");
        let (old, new) = (store.pool(before)?, store.pool(after)?);
        let ((old, scale), (new, _)) = (old.column(metric), new.column(metric));
        let [once, twice] =
            [1.0, 2.0].map(|times| Change::new(limit, kind, times, scale, old, new));

        // A check fails most easily when it is the only one, and least easily among them all.
        let [passed, failed] = once?.rates(Judge::of([limit]));
        let [_, caught] = twice?.rates(Judge::of(&limits));
        let is_sound = passed.iter().chain(&failed).all(|&rate| rate <= MOST_ERRORS_PERCENT);
        // The target for power is set for margins. A budget's is shown beside them.
        let is_keen = kind.is_budget() || caught.iter().all(|&rate| rate >= 80.0);
        let [passed, failed, caught] =
            [passed, failed, caught].map(|[shared, none]| format!("{shared:.1} / {none:.1}"));
        let case = format!("{metric} {}, {} → {}", kind.name(), before.name, after.name);
        println!("{case:56}{passed:>13}{failed:>13}{caught:>15}{}", mark(is_sound && is_keen));
        is_met &= is_sound && is_keen;
    }
    Ok(is_met)
}

struct Change<'a> {
    before: &'a [Parts],
    after: Vec<Parts>,
    scale: Scale,
    limit: Limit,
}

impl<'a> Change<'a> {
    /// Duels come whole, so the limit is then moved by under one duel's worth, to be exact.
    fn new(
        limit: &Limit,
        kind: Kind,
        times: f64,
        scale: Scale,
        before: &'a [Parts],
        changed: &[Parts],
    ) -> Result<Self, Error> {
        let whole = pool::sums(before, 0..before.len());
        let (mut x, mut y) = (whole.total_x() as f64, whole.total_y() as f64);
        let start = if kind.is_budget() { 0.0 } else { x / y * scale.factor() };
        let (size, unit, amount): (_, _, fn(f64) -> Amount) = match limit.amount {
            Amount::Number(size) => (size, 1.0, Amount::Number),
            Amount::Percent(size) => (size, start / 100.0, Amount::Percent),
            Amount::Off => unreachable!("a limit in force has a size"),
        };
        let sign = if kind == Kind::Fall { -1.0 } else { 1.0 };
        for (duel, (old, new)) in before.iter().zip(changed).enumerate() {
            x += f64::from(new[0]) - f64::from(old[0]);
            y += f64::from(new[1]) - f64::from(old[1]);
            let effect = sign * (x / y * scale.factor() - start) / unit;
            if effect >= times * size {
                let limit = Limit { amount: amount(effect / times), ..limit.clone() };
                let after = [&changed[..=duel], &before[duel + 1..]].concat();
                return Ok(Self { before, after, scale, limit });
            }
        }
        let metric = &limit.metric;
        Err(Error::Input(format!("the change to {metric} is too small. Choose a larger one")))
    }

    /// The percentages that pass and that fail, each with shared luck and with none.
    fn rates(&self, judge: Judge) -> [[f64; 2]; 2] {
        let mut verdicts = [Vec::new(), Vec::new()];
        for trial in 0..TRIALS {
            let [first, second] =
                ["first", "second"].map(|it| pool::draw(self.after.len(), it, trial));
            let before = pool::sums(self.before, first.iter().copied());
            for (verdicts, duels) in verdicts.iter_mut().zip([first, second]) {
                let after = pool::sums(&self.after, duels);
                let [before, after] = [&before, &after].map(|sums| {
                    Some(Evidence { sums, scale: self.scale, duels: DEFAULT_DUELS, digest: None })
                });
                verdicts.push(judge.weigh(&self.limit, before, after).verdict);
            }
        }
        [Verdict::Pass, Verdict::Fail].map(|verdict| {
            let count = |all: &Vec<_>| all.iter().filter(|&&it| it == verdict).count();
            verdicts.each_ref().map(|all| percent(count(all), TRIALS))
        })
    }
}

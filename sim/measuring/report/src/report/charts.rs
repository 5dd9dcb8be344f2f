//! The charts of a run.

use std::collections::BTreeMap;
use std::path::Path;

use maud::{Markup, html};
use sparring_ai::guard::Rule;
use sparring_eval::Error;
use sparring_gate::Judgement;

use super::run::Run;
use crate::chart::{Axis, Bar, Bars, Column, Estimate, Estimates, Guide, Histogram};
use crate::figures::{count, counted, nanoseconds, number, percent};
use crate::files::{optional, scan};
use crate::inputs::has_stale_timing;
use crate::page::{self, absent, card};

/// Longer chains share one bar.
const LONGEST_CHAIN: u64 = 10;
/// The most bars in a chart of names. The rest are rarer, and are in the CSV files.
const MOST_BARS: usize = 16;

/// A share for each bot, on an axis that reaches at least `most`.
fn shares(run: &Run, metric: &str, most: f64, limits: &[(String, f64)]) -> Estimates {
    let rows = run.bots.iter().map(|bot| {
        let figure = run.figure(bot, metric);
        Estimate {
            label: bot.clone(),
            value: figure.map(|it| it.value),
            interval: figure.and_then(|it| it.interval),
            text: figure.map_or("–".into(), |it| percent(it.value)),
            limit: limits.iter().find(|limit| limit.0 == *bot).map(|limit| limit.1),
        }
    });
    Estimates { axis: Axis::share("").including(&[0.0, most]), rows: rows.collect() }
}

pub(super) fn by_skill(run: &Run, judgement: &Judgement) -> Markup {
    let chart = |metric, most| shares(run, metric, most, &[]);
    let limits = &judgement.most_unavoidable;
    let unavoidable = format!(
        "Hits that no evasion could escape{}. {}",
        if run.excused().is_empty() { "" } else { ", less those that are excused" },
        if limits.is_empty() { "The scenario sets no limit." } else { "The dashes are the limit." },
    );
    let is_measured = |metric| run.bots.iter().any(|bot| run.figure(bot, metric).is_some());
    let cheap = match is_measured("offscreen_hit_rate") {
        true => {
            "The share of lost health that went to hits with no escape, too fast to react to, or unseen and unannounced."
        }
        false => {
            "The share of lost health that went to hits with no escape, or too fast to react to."
        }
    };
    let unreactable = format!(
        "Hits that had an escape, but none after a reaction time of {}. That includes a player who began a move of their own in that time.",
        run.threshold("reaction")
    );
    let violations = format!(
        "Attacks that start within {} of the player regaining control.",
        run.threshold("recovery_grace")
    );
    html! {
        (card("Player wins", "Share of duels. Whiskers are 95% intervals.", chart("player_win_rate", 1.0)))
        (card("Unavoidable hits", &unavoidable, shares(run, "unavoidable_hit_rate", 0.04, limits)))
        @for (title, note, metric) in [
            ("Cheap damage", cheap, "cheap_damage_share"),
            ("One-shots", "Duels in which one hit or combo took all or most of the player's health.", "one_shot_rate"),
            ("Overlapping hits", "Hits that could be escaped only into another enemy's attack.", "overlap_hit_rate"),
            ("Hits from outside the camera", "Announced or not.", "offscreen_hit_rate"),
            ("Surrounded", "The share of the time with enemies close by on opposite sides.", "surrounded_share"),
            ("Stuck enemies", "Of the time that an enemy wants to move, the share in which it gets nowhere.", "stuck_share"),
        ] {
            @if is_measured(metric) { (card(title, note, chart(metric, 0.04))) }
        }
        (card("Unreactable hits", &unreactable, chart("unreactable_hit_rate", 0.04)))
        (card("Reaction violations", &violations, chart("reaction_violation_rate", 0.04)))
    }
}

fn bars_or(sentence: &str, parts: Vec<String>, mut bars: Vec<Bar>) -> Markup {
    let hidden = bars.len().saturating_sub(MOST_BARS);
    bars.truncate(MOST_BARS);
    html! {
        @if bars.is_empty() { (absent(sentence)) } @else { (Bars { parts, bars }) }
        @if hidden > 0 { p.muted.after { "The CSV files list " (hidden) " more." } }
    }
}

pub(super) fn pressure(folder: &Path, run: &Run) -> Result<Markup, Error> {
    Ok(html! { (stunlocks(folder, run)?) (gaps(folder, run)?) })
}

fn stunlocks(folder: &Path, run: &Run) -> Result<Markup, Error> {
    let mut lengths = BTreeMap::<u64, Vec<f64>>::new();
    scan(&folder.join("stunlock.csv"), ["bot", "length", "chains"], |[bot, length, chains]| {
        let counts = lengths.entry(LONGEST_CHAIN.min(length.parse().ok()?));
        let counts = counts.or_insert_with(|| vec![0.0; run.bots.len()]);
        counts[run.bots.iter().position(|it| it == bot)?] += chains.parse::<f64>().ok()?;
        Some(())
    })?;
    let bars = lengths.into_iter().map(|(length, values)| Bar {
        label: format!("{length}{} hits", if length == LONGEST_CHAIN { "+" } else { "" }),
        text: counted(values.iter().sum::<f64>() as u64, "chain"),
        values,
    });
    let note = format!(
        "Chains of hits with under {} of control between them.",
        run.threshold("stunlock_gap")
    );
    let content = html! {
        (bars_or("No duel had a stunlock.", run.bots.clone(), bars.collect()))
        p.muted.after { "Duels with at least one chain:" }
        (shares(run, "stunlock_rate", 0.04, &[]))
    };
    Ok(card("Stunlock lengths", &note, content))
}

fn gaps(folder: &Path, run: &Run) -> Result<Markup, Error> {
    let (mut buckets, mut later, mut last_ms) = (BTreeMap::<[u64; 2], f64>::new(), 0.0, 0);
    scan(
        &folder.join("recovery-gaps.csv"),
        ["from_ms", "to_ms", "attacks"],
        |[from, to, attacks]| {
            let (from, attacks) = (from.parse().ok()?, attacks.parse::<f64>().ok()?);
            match optional(to)? {
                Some(to) => *buckets.entry([from, to as u64]).or_default() += attacks,
                None => (later, last_ms) = (later + attacks, from),
            }
            Some(())
        },
    )?;
    let (title, total) =
        ("From regaining control to the next attack", buckets.values().sum::<f64>() + later);
    if total == 0.0 {
        return Ok(card(title, "", absent("No attack followed a stun.")));
    }
    let columns = buckets.into_iter().map(|([from, to], attacks)| Column {
        from: from as f64,
        to: to as f64,
        height: attacks / total,
    });
    let grace = run.threshold("recovery_grace");
    let guide = milliseconds(grace, run.manifest.tick_hz).map(|ms| Guide::AtX(ms, "grace".into()));
    let chart = Histogram {
        x: Axis::linear("milliseconds"),
        y: Axis::share("share of these attacks"),
        columns: columns.collect(),
        guides: Vec::from_iter(guide),
    };
    let note = format!(
        "{}, all bots together. {} came after {} ms. Those inside the grace are reaction violations.",
        counted(total as u64, "attack"),
        percent(later / total),
        count(last_ms),
    );
    Ok(card(title, &note, chart))
}

/// A time as `run.json` holds it.
fn milliseconds(time: &str, tick_hz: u32) -> Option<f64> {
    let units = [("ms", 1.0), ("s", 1000.0), ("f", 1000.0 / f64::from(tick_hz))];
    let (amount, size) =
        units.iter().find_map(|(unit, size)| Some((time.strip_suffix(unit)?, size)))?;
    Some(amount.trim().parse::<f64>().ok()? * size)
}

/// Sums a column over the bots for each name, and gives those above 0, the greatest first.
fn totals(path: &Path, name: &str, column: &str) -> Result<Vec<(String, f64)>, Error> {
    let mut totals = BTreeMap::<String, f64>::new();
    scan(path, [name, column], |[name, amount]| {
        *totals.entry(name.into()).or_default() += amount.parse::<f64>().ok()?;
        Some(())
    })?;
    let mut totals: Vec<_> = totals.into_iter().filter(|it| it.1 > 0.0).collect();
    totals.sort_by(|left, right| right.1.total_cmp(&left.1));
    Ok(totals)
}

pub(super) fn choices(folder: &Path) -> Result<Markup, Error> {
    let path = folder.join("actions.csv");
    let (moves, decisions): (Vec<_>, Vec<_>) =
        totals(&path, "action", "chosen")?.into_iter().partition(|it| it.0.starts_with("move:"));
    let mix = |counts: Vec<(String, f64)>, sentence| {
        let total: f64 = counts.iter().map(|it| it.1).sum();
        let bar = |(name, amount): (String, f64)| Bar {
            label: name.strip_prefix("move:").unwrap_or(&name).into(),
            values: vec![amount],
            text: percent(amount / total),
        };
        bars_or(sentence, Vec::new(), counts.into_iter().map(bar).collect())
    };

    let (mut rules, mut vetoed) = (Vec::new(), BTreeMap::<String, Vec<f64>>::new());
    for rule in Rule::ALL {
        let counts = totals(&path, "action", &format!("vetoed_{}", rule.name()))?;
        rules.extend((!counts.is_empty()).then(|| rule.name().to_owned()));
        for (action, amount) in counts {
            let values = vetoed.entry(action).or_default();
            values.resize(rules.len() - 1, 0.0);
            values.push(amount);
        }
    }
    let sum = |values: &[f64]| values.iter().sum::<f64>() as u64;
    let bar =
        |(label, values): (String, Vec<f64>)| Bar { label, text: count(sum(&values)), values };
    let mut vetoes: Vec<_> = vetoed.into_iter().map(bar).collect();
    vetoes.sort_by_key(|bar| std::cmp::Reverse(sum(&bar.values)));
    let by =
        if let [only] = &rules[..] { format!("all by the rule {only}") } else { "by rule".into() };
    let note = format!("How often the guard refused an action, or a move about to start, {by}.");

    Ok(html! {
        (card("Action mix", "Each policy action's or act's share of the choices.", mix(decisions, "No policy or table chose anything.")))
        (card("Moves", "Each move's share of those that the enemy started.", mix(moves, "The enemy started no move.")))
        (page::wide_card("Vetoes", &note, bars_or("The guard vetoed nothing.", rules, vetoes)))
    })
}

pub(super) fn latency(folder: &Path, run: &Run) -> Result<Markup, Error> {
    let title = "Time for one decision";
    let [summary, buckets] =
        ["latency", "latency-histogram"].map(|name| folder.join(format!("timing/{name}.csv")));
    if !summary.is_file() || !buckets.is_file() || has_stale_timing(folder, &run.manifest) {
        return Ok(page::wide_card(title, "", absent("This folder holds no timings of this run.")));
    }
    let mut times = Vec::new();
    scan(&buckets, ["stage", "high_ns", "count"], |[stage, high_ns, count]| {
        times.extend((stage == "decision").then_some((high_ns.parse().ok()?, count.parse().ok()?)));
        Some(())
    })?;
    if times.is_empty() {
        return Ok(page::wide_card(title, "", absent("The enemy made no decision to time.")));
    }
    let mut rows = Vec::new();
    let columns = ["stage", "bot", "count", "p50_ns", "p99_ns", "max_ns"];
    scan(&summary, columns, |[stage, bot, amount, times @ ..]| {
        let times = times.iter().map(|ns| Some(optional(ns)?.map_or("–".into(), nanoseconds)));
        let cells = [Some(bot.into()), Some(number(amount.parse().ok()?))].into_iter().chain(times);
        rows.extend((stage == "decision").then_some(cells.collect::<Option<Vec<String>>>()?));
        Some(())
    })?;
    let chart = Histogram::on_log_scale(
        Axis::log("time, on a log scale").formatted(nanoseconds),
        Axis::share("share of decisions"),
        &times,
    );
    let table = page::table(&["bot", "timed", "p50", "p99", "longest"], 1, rows);
    Ok(html! {
        (card(title, "A sample of decisions, each timed alone, on the machine that played the run.", chart))
        (card("By bot", "The longest is usually the operating system's doing.", table))
    })
}

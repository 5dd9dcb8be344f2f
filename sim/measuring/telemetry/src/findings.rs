//! What a log comes to: the metrics that it supports, and the files that hold them.

use std::collections::BTreeMap;
use std::path::Path;

use sparring_eval::Error;
use sparring_eval::metrics::{Extreme, Metric, Tally};
use sparring_eval::output::rows::{DETAIL, INCIDENT_HEADER, INCIDENTS};
use sparring_eval::output::{BotResults, Results, SummaryRow, Table, tables};
use sparring_measure::Measure;

use crate::delays::Delays;
use crate::fields::text_of;
use crate::log::{Duels, Log};
use crate::moments::{Evidence, Incident, LONGEST_STUN_SECONDS, Reader};
use crate::outcomes::{self, LEAST_DUELS};
use crate::story::Story;
use crate::time::{MICROS_PER_SECOND, TimeUnit, milliseconds};

/// No game attacks this often or warns this briefly, so such times were written in seconds.
const IMPLAUSIBLE_MICROS: u64 = 10_000;
const UNAVOIDABLE: &str = "unavoidable_hit_rate";
/// The collector's other ratios need the state that a proof does, or the optional events.
const RATIOS: [&str; 4] =
    [UNAVOIDABLE, "reaction_violation_rate", "attack_during_stun_rate", "stunlock_rate"];

pub struct Findings {
    /// The rows of `summary.csv`, by bot.
    pub summary: Vec<SummaryRow>,
    pub events: u64,
    pub duels: u64,
    pub warnings: Vec<String>,
    stunlock: Table,
    incidents: Table,
}

impl Findings {
    /// Measures a log's text. `path` names it in messages.
    pub fn of(path: &Path, text: &str, unit: TimeUnit, measure: &Measure) -> Result<Self, Error> {
        Log::with(path, text, unit, |log| Self::of_log(log, unit, measure))
    }

    fn of_log(log: &Log<'_>, unit: TimeUnit, measure: &Measure) -> Self {
        let mut metrics = Metric::common(MICROS_PER_SECOND);
        metrics.retain(|metric| RATIOS.contains(&metric.name.as_str()));
        let mut findings = Self {
            summary: Vec::new(),
            events: log.events(),
            duels: 0,
            warnings: log.warnings(),
            stunlock: Table::new(tables::STUNLOCK_HEADER.into_iter().chain(["example_t"])),
            incidents: Table::new(INCIDENT_HEADER.into_iter().chain(["t", "enemy", DETAIL])),
        };
        let (mut evidence, mut delays) = (Evidence::default(), Delays::default());
        let attacks = &mut BTreeMap::new();
        let stories =
            Vec::from_iter(log.bots.values().map(|duels| {
                Vec::from_iter(duels.values().map(|events| Story::of(events, attacks)))
            }));
        findings.warnings.extend(outcomes::warnings(stories.iter().flatten()));
        for ((bot, duels), stories) in log.bots.iter().zip(&stories) {
            let tally = findings.add_duels(bot, duels, measure, &metrics, &mut evidence);
            findings.add_summary(bot, tally, &metrics);
            findings.summary.extend(outcomes::rows(bot, stories));
            duels.values().for_each(|events| delays.add_duel(events));
        }
        findings.warnings.extend(delays.warning(unit));
        findings.weigh(&evidence);
        findings
    }

    /// Each file's name and bytes.
    pub fn into_files(self) -> [(&'static str, Vec<u8>); 3] {
        [
            ("summary.csv", tables::summary(&self.summary)),
            ("stunlock.csv", self.stunlock.into_bytes()),
            (INCIDENTS, self.incidents.into_bytes()),
        ]
    }

    fn add_duels(
        &mut self,
        bot: &str,
        duels: &Duels<'_>,
        measure: &Measure,
        metrics: &[Metric],
        evidence: &mut Evidence,
    ) -> Tally {
        let (mut tally, mut examples) = (Tally::of_metrics(metrics), BTreeMap::new());
        // Duels go by their places, which fill the blocks evenly whatever their names.
        for (place, (name, events)) in (0..).zip(duels) {
            let (counters, incidents) =
                Reader::new(place, measure, &mut tally, evidence).read(events);
            tally.add_duel(place, &counters, metrics);
            for incident in incidents {
                self.add_incident(bot, &name.text(), &incident);
                if let Some(length) = incident.length {
                    examples.entry(length).or_insert((name, incident.event));
                }
            }
        }
        for (length, (duel, event)) in examples {
            let row = self.stunlock.text(bot).number(length).number(tally.chains[&length].chains);
            row.text(&duel.text())
                .optional(event.tick)
                .number(milliseconds(event.micros))
                .end_row();
        }
        self.duels += tally.duels;
        tally
    }

    fn add_incident(&mut self, bot: &str, duel: &str, incident: &Incident<'_>) {
        let Incident { event, kind, cause, detail, length } = incident;
        let [attack, enemy] = [event.attack, event.enemy].map(|json| text_of(json.unwrap_or("")));
        let row = self.incidents.text(bot).text(duel).optional(event.tick).text(kind).text(&attack);
        row.text(cause.map_or("", |cause| cause.name())).text("").optional(*length);
        row.number(milliseconds(event.micros)).text(&enemy);
        row.text(detail.map_or("", |detail| detail.name())).end_row();
    }

    fn add_summary(&mut self, name: &str, tally: Tally, metrics: &[Metric]) {
        let bot = BotResults { name: name.into(), tally, ..BotResults::default() };
        let results = Results::of_metrics(metrics, MICROS_PER_SECOND);
        let mut rows: Vec<_> = results.summary_of(&bot).collect();
        for ((row, sums), metric) in rows.iter_mut().zip(&bot.tally.sums).zip(metrics) {
            let estimate = sums.estimate(metric.scale, sums.duels_with_y);
            let estimate = estimate.filter(|_| sums.duels_with_y >= LEAST_DUELS);
            row.interval = estimate.map(|estimate| (estimate.low, estimate.high));
        }
        self.summary.extend(rows);
    }

    /// Leaves out the metrics whose fields the log lacks, and warns of what is only partly there.
    fn weigh(&mut self, evidence: &Evidence) {
        let Evidence { attacks, attacks_with_telegraph, hits, hits_with_verdict, .. } = *evidence;
        let telegraph = Extreme::MinTelegraphMs.name();
        for (metric, field, having, all, noun) in [
            (UNAVOIDABLE, "wasEvadePossible", hits_with_verdict, hits, "hits"),
            (telegraph, "telegraphMs", attacks_with_telegraph, attacks, "attacks"),
        ] {
            if having < all {
                let effect = if having == 0 { "is left out" } else { "covers only the rest" };
                self.warnings.push(format!(
                    "`{field}` is missing from {} of {all} {noun}, so {metric} {effect}",
                    all - having
                ));
                self.summary.retain(|row| having > 0 || row.metric != metric);
            }
        }
        let Evidence { losses, regains, stray_regains, long_stuns, .. } = *evidence;
        let between_attacks = evidence.total_micros.checked_div(attacks.saturating_sub(self.duels));
        let is_implausible = |micros: u64| (1..IMPLAUSIBLE_MICROS).contains(&micros);
        let warnings = [
            (hits > 0 && losses + regains == 0).then(|| {
                "the player is hit and never loses control. If the game has stuns, log them: without them every attack looks fair".into()
            }),
            (losses > self.duels && regains == 0).then(|| {
                "control is lost and never regained. Log `player_control_regained`: without it a stun never ends".into()
            }),
            (long_stuns > 0).then(|| {
                format!("{long_stuns} of {losses} stuns last over {LONGEST_STUN_SECONDS} s. If a `player_control_regained` is missing, the hits that follow count as a stunlock")
            }),
            between_attacks.is_some_and(is_implausible).then(|| {
                "attacks come under 10 ms apart, so `t` may be in seconds. If so, give --time-unit s".into()
            }),
            is_implausible(evidence.longest_telegraph_micros).then(|| {
                "every `telegraphMs` is under 10, so it may be in seconds. Write milliseconds".into()
            }),
            (stray_regains > 0).then(|| {
                format!("{stray_regains} of {regains} returns of control follow no loss of it. Each still starts a recovery grace")
            }),
        ];
        self.warnings.extend(warnings.into_iter().flatten());
    }
}

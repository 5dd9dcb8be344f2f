use std::path::PathBuf;

use clap::Args;
use sparring_eval::Error;
use sparring_eval::output::{Contents, Folder, SummaryRow, decimal};
use sparring_measure::Measure;
use sparring_report::figures::number;
use sparring_scenario::{Overrides, Source};
use sparring_telemetry::{Findings, LEAST_DUELS};

use crate::Status;
use crate::flags::{ClockFlags, parse_setting};
use crate::summary::percent;
use crate::terminal::{self, counted};

/// Compute the fairness metrics from a real game's event log
#[derive(Args)]
#[command(
    after_help = "Example:\n  sparring telemetry playtest.jsonl --set measure.recovery_grace=300ms"
)]
pub struct Arguments {
    /// The log: JSON Lines, one JSON array, or CSV
    events: PathBuf,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = "reports/telemetry")]
    out: PathBuf,
    /// Take the thresholds from this scenario's [measure] table
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Change a threshold, such as measure.stunlock_gap=150ms. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    sets: Vec<(String, String)>,
    #[command(flatten)]
    clock: ClockFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let mut inputs = vec![self.events.clone()];
        let unit = self.clock.unit()?;
        let measure = match &self.scenario {
            Some(path) => {
                let overrides = Overrides { sets: self.sets.clone(), ..Overrides::default() };
                let scenario = Source::read(path)?.compile(&overrides)?;
                inputs.extend(scenario.files);
                scenario.measure
            }
            None => sparring_scenario::measure_with_settings(&self.sets_at_frame_rate())?,
        };
        let text = sparring_telemetry::read(&self.events)?;
        let findings = Findings::of(&self.events, &text, unit, &measure)?;
        let (shown, warnings) = (self.show(&findings, &measure), findings.warnings.clone());

        let folder = Folder::open(&self.out, Contents::Telemetry, &inputs)?;
        for (name, bytes) in findings.into_files() {
            folder.write(name, &bytes)?;
        }
        folder.commit()?;

        terminal::print(shown)?;
        for warning in warnings {
            terminal::warn(format_args!("{}: {warning}", self.events.display()));
        }
        Ok(Status::Done)
    }

    /// A threshold in frames, such as `8f`, counts the log's frames, unless `tick_hz` is set too.
    fn sets_at_frame_rate(&self) -> Vec<(String, String)> {
        let has_frames = self
            .sets
            .iter()
            .any(|(_, value)| value.trim_matches([' ', '"', '\'']).ends_with(['f', 'F']));
        let rate = self.clock.frame_rate.filter(|_| has_frames);
        let tick_hz = rate.map(|rate| ("tick_hz".into(), rate.round().to_string()));
        tick_hz.into_iter().chain(self.sets.iter().cloned()).collect()
    }

    fn show(&self, findings: &Findings, measure: &Measure) -> String {
        let mut table = terminal::table(["bot", "metric", "value", "95% interval", "n"], 2);
        table.add_rows(findings.summary.iter().map(cells));
        let lacks_interval =
            |row: &SummaryRow| is_share(row) && row.value.is_some() && row.interval.is_none();
        let note = findings.summary.iter().any(lacks_interval).then(|| {
            format!("A share has an interval only when {LEAST_DUELS} duels or more bear on it.\n")
        });
        format!(
            "{} in {}, with a recovery grace of {} ms and a stunlock gap of {} ms\n{table}\n{}Files are in {}",
            counted(findings.events, "event"),
            counted(findings.duels, "duel"),
            measure.recovery_grace_us as f64 / 1e3,
            measure.stunlock_gap_us as f64 / 1e3,
            note.unwrap_or_default(),
            self.out.display(),
        )
    }
}

fn is_share(row: &SummaryRow) -> bool {
    row.metric.ends_with("_rate")
}

fn cells(row: &SummaryRow) -> [String; 5] {
    let is_a_mean = row.metric == "duel_seconds" || row.metric.starts_with("player_damage");
    let show = match is_share(row) {
        true => percent,
        false if is_a_mean => number,
        false => decimal,
    };
    let interval = row.interval.map(|(low, high)| format!("{} to {}", show(low), show(high)));
    [
        row.bot.replace(char::is_control, " "),
        row.metric.clone(),
        row.value.map_or("–".into(), show),
        interval.unwrap_or_default(),
        row.n.to_string(),
    ]
}

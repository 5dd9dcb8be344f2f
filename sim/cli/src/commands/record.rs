use std::path::PathBuf;

use clap::Args;
use sparring_eval::Error;
use sparring_eval::output::{Draft, Product};
use sparring_eval::record::{Counts, Recording, Spread};
use sparring_eval::run::Effort;
use sparring_scenario::{CLASSIC_FEATURES, Source, Student, built_in_features};

use crate::Status;
use crate::flags::{PlayFlags, parse_setting};
use crate::terminal::{self, counted};

/// The keys that are spread from 0 to 1 unless a flag names them.
const KNOBS: [&str; 3] = ["knobs.difficulty", "knobs.aggression", "knobs.assist"];

/// Write the enemy's decisions as CSV, for sparring-train or your own trainer to learn from
#[derive(Args)]
#[command(after_help = "Example:\n  sparring record scenarios/teacher.toml --out data.csv")]
pub struct Arguments {
    /// The scenario file. Its enemy may choose by table, utility, script or model
    scenario: PathBuf,
    /// The CSV file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The features to write [default: the classic seven, the three knobs, and the scenario's own]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    features: Option<Vec<String>>,
    /// The actions to learn [default: those of the scenario's policy, or the acts that its tables weigh]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    actions: Option<Vec<String>>,
    /// In a group, the kind whose decisions to write
    #[arg(long, value_name = "NAME")]
    kind: Option<String>,
    /// Give a key another value in each duel. Repeatable. Difficulty, aggression and assist go from
    /// 0 to 1 unless --vary or --set names them
    #[arg(long, value_name = "KEY=LOW:HIGH", value_parser = parse_spread)]
    vary: Vec<Spread>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let trimmed = |names: &Vec<String>| names.iter().map(|name| name.trim().into()).collect();
        let student = Student {
            features: self.features.as_ref().map(trimmed),
            actions: self.actions.as_ref().map(trimmed),
            kind: self.kind.clone(),
        };
        let (source, engine) = (Source::read(&self.scenario)?, self.play.engine.into());
        let recording =
            Recording::new(source, self.play.overrides(), student, self.spreads()?, engine)?;
        let scenario = &recording.scenario;
        scenario.warnings.iter().for_each(terminal::warn);

        let mut draft = Draft::begin(&self.out, Product::Recording, &scenario.files)?;
        let bar = terminal::progress_bar(scenario.duels * scenario.bots.len() as u64);
        let effort = Effort { threads: self.play.threads(), progress: &|duels| bar.inc(duels) };
        let counts = recording.play(effort, |rows| draft.append(rows))?;
        drop(bar);

        for (reason, &count) in &counts.left_out {
            terminal::warn(format_args!("left out {} that {reason}", counted(count, "decision")));
        }
        if counts.rows.iter().all(|&rows| rows == 0) {
            return Err(Error::Input(format!(
                "{}: the enemy never chose one of the actions, so there is nothing to record. \
                 Have a table, utility, script or policy choose among its acts",
                self.scenario.display()
            )));
        }
        draft.publish()?;
        self.show(&recording, &counts)?;
        Ok(Status::Done)
    }

    fn spreads(&self) -> Result<Vec<Spread>, Error> {
        let mut named: Vec<&str> = self.play.sets.iter().map(|(key, _)| key.as_str()).collect();
        for Spread { key, .. } in &self.vary {
            if named.contains(&key.as_str()) {
                return Err(Error::Input(format!("--vary: `{key}` is given twice. Keep one")));
            }
            named.push(key);
        }
        let knobs = KNOBS.into_iter().filter(|knob| !named.contains(knob));
        let knobs = knobs.map(|key| Spread { key: key.into(), low: 0.0, high: 1.0 });
        Ok(knobs.chain(self.vary.clone()).collect())
    }

    fn show(&self, recording: &Recording, counts: &Counts) -> Result<(), Error> {
        let (student, all) = (recording.student(), counts.rows.iter().sum::<u64>());
        let mut table = terminal::table(["action", "rows", "share"], 1);
        for (action, &rows) in student.actions.iter().zip(&counts.rows) {
            let share = format!("{:.1}%", 100.0 * rows as f64 / all as f64);
            table.add_row([action.name.clone(), rows.to_string(), share]);
        }
        terminal::print(format_args!(
            "{table}\nWrote {} to {}",
            counted(all, "row"),
            self.out.display()
        ))?;

        let features: Vec<_> = student.features.iter().map(|it| it.name.as_str()).collect();
        let are_found = CLASSIC_FEATURES.iter().all(|name| features.contains(name))
            && features.iter().all(|&name| built_in_features().any(|known| known == name));
        if are_found {
            return Ok(());
        }
        terminal::print(format_args!("Train on it with --features {}", features.join(",")))
    }
}

fn parse_spread(text: &str) -> Result<Spread, String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let spread = parse_setting(text).ok().and_then(|(key, range)| {
        let (low, high) = range.split_once(':')?;
        Some(Spread { key, low: number(low)?, high: number(high)? })
    });
    spread
        .filter(|spread| spread.low <= spread.high)
        .ok_or("write KEY=LOW:HIGH, the least first, such as knobs.difficulty=0.2:0.8".into())
}

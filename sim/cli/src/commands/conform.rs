use std::path::PathBuf;

use clap::{Args, Subcommand};
use sparring_conform::{Comparison, Difference, Subject};
use sparring_eval::Error;
use sparring_eval::output::{Draft, Product};
use sparring_scenario::Overrides;

use crate::Status;
use crate::flags::{Engine, parse_model, parse_setting};
use crate::terminal::{self, counted};

/// Check a game's own port of the features, the model and the guard
#[derive(Subcommand)]
#[command(
    after_help = "Example:\n  sparring conform export scenarios/normal.toml --out vectors.csv\n  sparring conform check scenarios/normal.toml game.csv"
)]
pub enum Command {
    /// Write test vectors: states in plain units, with the features, probabilities and legal actions that follow
    #[command(
        after_help = "Example:\n  sparring conform export scenarios/normal.toml --out vectors.csv"
    )]
    Export {
        #[command(flatten)]
        policy: PolicyFlags,
        /// The CSV file to write
        #[arg(long, value_name = "FILE", default_value = "vectors.csv")]
        out: PathBuf,
    },
    /// Compare a game's rows with what sparring makes of the same states
    #[command(
        after_help = "Example:\n  sparring conform check scenarios/normal.toml game.csv\n\nIt exits 1 on a difference."
    )]
    Check {
        #[command(flatten)]
        policy: PolicyFlags,
        /// The game's CSV file, with the columns that `export` writes
        rows: PathBuf,
        /// How far a feature or a probability may be off
        #[arg(long, value_name = "X", default_value_t = 0.002, value_parser = parse_tolerance)]
        tolerance: f64,
    },
}

#[derive(Args)]
pub struct PolicyFlags {
    /// The scenario file
    scenario: PathBuf,
    /// Which policy, if there are several
    #[arg(long, value_name = "NAME")]
    policy: Option<String>,
    /// The bot whose build the player has [default: the first]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// An ONNX model in place of the scenario's, or SLOT=FILE for one of several policies
    #[arg(long = "model", value_name = "FILE", value_parser = parse_model)]
    models: Vec<(Option<String>, PathBuf)>,
    /// Change any scenario key, such as knobs.difficulty=0.8. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    sets: Vec<(String, String)>,
    /// What runs the model
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|it| (1e-6..=0.1).contains(it))
        .ok_or("write a number from 0.000001 to 0.1, such as 0.01")
}

impl PolicyFlags {
    fn load(self) -> Result<Subject, Error> {
        let overrides = Overrides {
            sets: self.sets,
            models: self.models,
            bots: self.bot.map(|it| vec![it]),
            ..Overrides::default()
        };
        let subject =
            Subject::load(&self.scenario, overrides, self.engine.into(), self.policy.as_deref())?;
        subject.scenario().warnings.iter().for_each(terminal::warn);
        Ok(subject)
    }
}

impl Command {
    pub fn execute(self) -> Result<Status, Error> {
        match self {
            Self::Export { policy, out } => {
                let mut subject = policy.load()?;
                let draft = Draft::begin(&out, Product::Vectors, &subject.scenario().files)?;
                let export = sparring_conform::export(&mut subject)?;
                draft.finish_with(&export.csv)?;
                export.warnings.iter().for_each(terminal::warn);
                let (rows, columns) = (
                    counted(export.rows as u64, "row"),
                    counted(export.state_columns as u64, "column"),
                );
                terminal::print(format_args!(
                    "Wrote {rows} to {}. The state takes {columns}.",
                    out.display()
                ))?;
                Ok(Status::Done)
            }
            Self::Check { policy, rows, tolerance } => {
                let comparison = sparring_conform::compare(&mut policy.load()?, &rows, tolerance)?;
                comparison
                    .warnings
                    .iter()
                    .for_each(|it| terminal::warn(format_args!("{}: {it}", rows.display())));
                terminal::print(show(&comparison))?;
                Ok(if comparison.differences.is_empty() { Status::Done } else { Status::Failed })
            }
        }
    }
}

fn show(Comparison { rows, columns, differences, .. }: &Comparison) -> String {
    let (rows, columns) = (counted(*rows as u64, "row"), counted(*columns as u64, "column"));
    if differences.is_empty() {
        return format!("The game conforms: {columns} agree in {rows}.");
    }
    let mut text = String::new();
    // Columns with one cause are told together.
    for (place, Difference { cause, .. }) in differences.iter().enumerate() {
        if differences[..place].iter().any(|it| it.cause == *cause) {
            continue;
        }
        let alike = Vec::from_iter(differences.iter().filter(|it| it.cause == *cause));
        let mut table = terminal::table(["column", "line", "game", "sparring"], 1);
        for Difference { column, rows, first, .. } in &alike {
            text += &format!("{column} differs in {}.\n", counted(*rows as u64, "row"));
            let shown = first.iter().take(if alike.len() > 2 { 1 } else { first.len() });
            table.add_rows(shown.map(|(line, game, own)| {
                [column.clone(), line.to_string(), decimals(*game), decimals(*own)]
            }));
        }
        text += &format!("The likely cause is {cause}.\n{table}\n\n");
    }
    text + &format!("The game differs in {} of {columns}, over {rows}.", differences.len())
}

fn decimals(value: f64) -> String {
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}

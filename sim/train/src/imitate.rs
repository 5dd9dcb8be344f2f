//! The `imitate` command.

use std::path::{Path, PathBuf};

use sparring_ai::{Dice, Stream};
use sparring_eval::Contest;
use sparring_policy::{MAX_ACTIONS, MAX_FEATURES};

use crate::arguments::{name, within};
use crate::confusion::Confusion;
use crate::data::{self, Data};
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::imitation::{self, Settings};
use crate::network::Network;
use crate::play::{self, PlayFlags};
use crate::{comparison, onnx, terminal};

/// The epochs that a large file gets by default. A small one gets as many as make `LEAST_STEPS`.
const LEAST_EPOCHS: usize = 10;
const LEAST_STEPS: usize = 2000;

/// Trains a network to choose as the recorded teacher did
#[derive(clap::Args)]
#[command(after_help = "Example:
  sparring-train imitate data.csv --out student.onnx \\
      --scenario scenarios/normal.toml --teacher scenarios/teacher.toml")]
pub struct Imitate {
    /// CSV files from `sparring record` or a playtest, with a column for each feature and `action`
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The ONNX file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The columns to learn from [default: the classic seven, and other built-in features in the data]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = name)]
    features: Option<Vec<String>>,
    /// The actions, in the order of their indices [default: those of a recording, or the classic seven]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = name)]
    actions: Option<Vec<String>>,
    /// The widths of the hidden layers
    #[arg(long, value_name = "N,N", default_value = "64,64", value_delimiter = ',', value_parser = within(1_usize, 1024))]
    hidden: Vec<usize>,
    /// Weight a rare action up to this share of the rows. 0 weighs each row alike, and 1 each action
    #[arg(long, value_name = "SHARE", default_value_t = 0.01, value_parser = within(0.0, 1.0))]
    class_weights: f64,
    /// Passes over the data [default: 10, or more for a small file]
    #[arg(long, value_name = "N", value_parser = within(1_usize, 100_000))]
    epochs: Option<usize>,
    /// Rows in a mini-batch
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = within(1_usize, 65_536))]
    batch_size: usize,
    /// AdamW's first learning rate, which falls to zero
    #[arg(long, value_name = "RATE", default_value_t = 0.005, value_parser = within(1e-6, 1.0))]
    learning_rate: f64,
    /// The share of duels that is kept back to judge by
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, value_parser = within(0.01, 0.9))]
    validation: f64,
    /// Seeds the first weights, the split and the order of the rows
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Then play the student in this scenario, and show its combat metrics beside the teacher's
    #[arg(long, value_name = "FILE", help_heading = "What to play")]
    scenario: Option<PathBuf>,
    /// The teacher's scenario [default: --scenario, with its own model]
    #[arg(long, value_name = "FILE", requires = "scenario", help_heading = "What to play")]
    teacher: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Imitate {
    pub fn run(self) -> Result<()> {
        let draft = Draft::begin(&self.out, &self.data)?;
        let (features, actions) = self.names()?;
        let teacher = self
            .scenario
            .as_ref()
            .map(|scenario| self.teacher(scenario, &features, &actions, &draft));
        let teacher = teacher.transpose()?;
        let data = Data::read(&self.data, features, actions)?;
        terminal::warn(&data.warnings);
        let split = data.split(self.validation, self.seed)?;

        let settings = self.settings(split.training.len());
        let (rows, duels, features) = (data.taken.len(), data.duels, data.features.join(", "));
        terminal::note(format_args!(
            "{rows} rows from {duels} duels, with the features {features}"
        ));
        let epochs = settings.epochs;
        let layers = imitation::fit(&data, &split, &settings, |epoch, training, validation| {
            if epoch % epochs.div_ceil(20) == 0 || epoch == epochs {
                terminal::note(format_args!(
                    "epoch {epoch}/{epochs}: loss {training:.4}, on validation {validation:.4}"
                ));
            }
        })?;
        draft.write(&onnx::encode(&layers, &data.features, &data.actions))?;

        let confusion = Confusion::of(&Network::new(&layers)?, &data, &split.validation)?;
        terminal::print(format_args!(
            "On {} validation rows:\n{confusion}",
            split.validation.len()
        ))?;
        if let Some((scenario, teacher)) = self.scenario.as_ref().zip(teacher) {
            let student = play::load(scenario, &self.play.overrides(Some(draft.path())))?;
            let measure = |contest| comparison::measure(contest, self.play.threads());
            let table = comparison::table(&measure(&teacher)?, &measure(&student)?);
            let duels = student.scenario.duels;
            terminal::print(format_args!(
                "\nTeacher → student, over {duels} duels for each bot:\n{table}"
            ))?;
        }
        draft.publish()?;
        terminal::note(format_args!("wrote {}", self.out.display()));
        Ok(())
    }

    /// The features and the actions.
    fn names(&self) -> Result<(Vec<String>, Vec<String>)> {
        let (features, actions) = data::evident_names(&self.data[0])?;
        let features = self.features.clone().unwrap_or(features);
        if features.iter().any(|feature| feature == "action") {
            return Err(Failure::input("--features: `action` is what is learned. Leave it out"));
        }
        let actions = self.actions.clone().unwrap_or(actions);
        Ok((
            checked("--features", features, MAX_FEATURES)?,
            checked("--actions", actions, MAX_ACTIONS)?,
        ))
    }

    /// The teacher, set to meet the student's bots and luck. An untrained student is tried in its
    /// scenario first, so that a misfit shows before the training.
    fn teacher(
        &self,
        scenario: &Path,
        features: &[String],
        actions: &[String],
        draft: &Draft,
    ) -> Result<Contest> {
        let dice = &mut Dice::new(0, "", 0, Stream::Setup);
        let untrained = Network::random(&[features.len(), actions.len()], dice)?;
        draft.write(&onnx::encode(&untrained.layers()?, features, actions))?;
        let student =
            play::load(scenario, &self.play.overrides(Some(draft.path())))?.scenario.clone();
        terminal::warn(&student.warnings);

        let mut overrides = self.play.overrides(None);
        (overrides.duels, overrides.seed) = (Some(student.duels), Some(student.seed));
        overrides.bots = Some(student.bots.into_iter().map(|bot| bot.name).collect());
        let teacher = play::load(self.teacher.as_deref().unwrap_or(scenario), &overrides)?;
        draft.spare(&[&student.files[..], &teacher.scenario.files[..]].concat())?;
        Ok(teacher)
    }

    fn settings(&self, training_rows: usize) -> Settings {
        let steps_an_epoch = training_rows.div_ceil(self.batch_size);
        Settings {
            hidden: self.hidden.clone(),
            epochs: self.epochs.unwrap_or(LEAST_STEPS.div_ceil(steps_an_epoch).max(LEAST_EPOCHS)),
            batch_rows: self.batch_size,
            learning_rate: self.learning_rate,
            class_weights: self.class_weights,
            seed: self.seed,
        }
    }
}

fn checked(flag: &str, names: Vec<String>, most: usize) -> Result<Vec<String>> {
    if names.len() > most {
        return Err(Failure::input(format!(
            "{flag} has {} names. Give at most {most}",
            names.len()
        )));
    }
    match (1..names.len()).find(|&place| names[..place].contains(&names[place])) {
        Some(place) => {
            Err(Failure::input(format!("{flag} has `{}` twice. Give it once", names[place])))
        }
        None => Ok(names),
    }
}

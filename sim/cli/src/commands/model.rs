use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use sparring_bout::unstable::Recall;
use sparring_eval::Error;
use sparring_eval::output::Table;
use sparring_policy::{Contract, Model, ModelFile, softmax};
use sparring_scenario::{
    CLASSIC_ACTIONS, CLASSIC_FEATURES, Overrides, Slot, Source, built_in_features,
};
use sparring_sheet::{Sheet, SheetError};

use crate::flags::{Engine, parse_setting};
use crate::{Status, terminal};

const INSPECT_EXAMPLE: &str =
    "Example:\n  sparring model inspect new.onnx --scenario scenarios/normal.toml";

/// Look at an ONNX model, or compare two
#[derive(Subcommand)]
#[command(after_help = INSPECT_EXAMPLE)]
pub enum Command {
    /// Show its inputs, outputs, features, engine and hash, and whether it fits
    #[command(after_help = INSPECT_EXAMPLE)]
    Inspect(Subject),
    /// Print the probability of each action, for each row of a CSV file of features
    #[command(after_help = "Example:\n  sparring model eval new.onnx --obs obs.csv")]
    Eval {
        #[command(flatten)]
        subject: Subject,
        /// A CSV file with a column for each feature, by name
        #[arg(long, value_name = "CSV")]
        obs: PathBuf,
        /// Take the rows as successive decisions, for a model with a memory. It starts again where
        /// a `duel` or `bot` column changes [default: each row is a first decision]
        #[arg(long)]
        sequence: bool,
    },
    /// Examine a new model against an old one, as the gate does: exit 0 to pass, 1 to fail
    #[command(
        after_help = "Example:\n  sparring model diff old.onnx new.onnx --scenario scenarios/normal.toml --html diff.html"
    )]
    Diff(super::model_diff::Arguments),
}

#[derive(Args)]
pub struct Subject {
    /// The ONNX file
    file: PathBuf,
    /// The scenario that it must fit [default: its own metadata, or else the classic seven]
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Which of that scenario's policies, if it has several
    #[arg(long, requires = "scenario")]
    slot: Option<String>,
    /// Change a key of that scenario, such as policy.output=logits. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "scenario", value_parser = parse_setting)]
    sets: Vec<(String, String)>,
    /// What runs the model
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
}

/// What a model's numbers stand for.
struct Names {
    features: Vec<String>,
    actions: Vec<String>,
    contract: Contract,
    /// Whether any of them is only assumed to be the classic seven.
    is_assumed: bool,
}

impl Command {
    pub fn execute(self) -> Result<Status, Error> {
        match self {
            Self::Inspect(subject) => inspect(&subject)?,
            Self::Eval { subject, obs, sequence } => evaluate(&subject, &obs, sequence)?,
            Self::Diff(arguments) => return arguments.execute(),
        }
        Ok(Status::Done)
    }
}

impl Subject {
    fn names(&self, file: &ModelFile) -> Result<Names, Error> {
        let Some(path) = &self.scenario else {
            let or_classic = |own: Option<&[String]>, classic: &[&str]| -> Vec<String> {
                own.map_or_else(|| classic.iter().map(|&name| name.into()).collect(), <[_]>::to_vec)
            };
            let features = or_classic(file.features(), &CLASSIC_FEATURES);
            let actions = or_classic(file.actions(), &CLASSIC_ACTIONS);
            let contract = Contract::new(features.len(), actions.len())
                .with_history(file.history().unwrap_or(1));
            let is_assumed = file.features().is_none() || file.actions().is_none();
            return Ok(Names { features, actions, contract, is_assumed });
        };
        let models = vec![(self.slot.clone(), self.file.clone())];
        let overrides = Overrides { models, sets: self.sets.clone(), ..Overrides::default() };
        let scenario = Source::read(path)?.compile(&overrides)?;
        scenario.warnings.iter().for_each(terminal::warn);
        let mut policies = scenario.behaviour.policies.iter().zip(&scenario.slots);
        let (policy, slot) = policies
            .find(|(policy, _)| self.slot.as_ref().is_none_or(|name| *name == policy.name))
            .expect("a scenario refuses a model that nothing would ask");
        Ok(Names {
            features: policy.features.iter().map(|feature| feature.name.clone()).collect(),
            actions: policy.actions.iter().map(|action| action.name.clone()).collect(),
            contract: slot.contract.clone(),
            is_assumed: false,
        })
    }
}

/// Each line is printed as soon as it is known, so a model that is refused still shows what it has.
fn inspect(subject: &Subject) -> Result<(), Error> {
    let line =
        |label: &str, value: &dyn Display| terminal::print(format_args!("{label:<10}{value}"));
    let file = ModelFile::read(&subject.file)?;
    line("file", &subject.file.display())?;
    for weights in file.external_files() {
        line("weights", &weights.display())?;
    }
    line("hash", &file.hash())?;
    let opset = file.opset().map_or("none".into(), |opset| opset.to_string());
    let made_by =
        Some(file.producer()).filter(|it| !it.is_empty()).map(|it| format!(", from {it}"));
    let version = format!("opset {opset}, IR {}{}", file.ir_version(), made_by.unwrap_or_default());
    line("version", &version)?;
    file.inputs().iter().try_for_each(|port| line("input", port))?;
    file.outputs().iter().try_for_each(|port| line("output", port))?;

    let names = subject.names(&file)?;
    line("features", &names.features.join(", "))?;
    line("actions", &names.actions.join(", "))?;
    if names.is_assumed {
        line("", &"(the classic seven are assumed where the model's metadata names none)")?;
    }
    let fit = file.fit(&names.contract)?;
    let is_output = file.outputs().iter().any(|port| port.name() == fit.output());
    let place = if is_output { "" } else { ", inside the graph" };
    line("scores", &format_args!("`{}`{place}", fit.output().escape_debug()))?;
    if names.contract.history() > 1 {
        line(
            "history",
            &format_args!("the last {} observations, oldest first", names.contract.history()),
        )?;
    }
    for (input, output) in fit.states() {
        line(
            "state",
            &format_args!("`{}` is fed by `{}`", input.escape_debug(), output.escape_debug()),
        )?;
    }
    if let Some(count) = fit.multiply_adds() {
        line("cost", &terminal::counted(count, "multiply-add"))?;
    }
    let builtin = match (fit.builtin_layers(), fit.builtin_obstacle()) {
        (Some(layers), _) => format!("can run it, as the plain dense network {layers}"),
        (None, obstacle) => format!("cannot run it, as {}", obstacle.unwrap_or_default()),
    };
    line("builtin", &builtin)?;
    match Model::load(&file, &names.contract, subject.engine.into()) {
        Ok(model) => {
            line("engine", &model.engine())?;
            line("fits", &"yes")
        }
        Err(error) if error.is_machine_fault() => {
            terminal::warn(error);
            line("engine", &"ort, which is not installed or does not load")?;
            line("fits", &"yes, as far as the file alone shows")
        }
        Err(error) => Err(error.into()),
    }
}

/// Nothing is printed until every row is read, so a fault never leaves a table that looks whole.
fn evaluate(subject: &Subject, observations: &Path, is_sequence: bool) -> Result<(), Error> {
    let bad_sheet = |error: SheetError| Error::Input(error.to_string());
    let file = ModelFile::read(&subject.file)?;
    let names = subject.names(&file)?;
    if names.is_assumed {
        terminal::warn("the classic seven are assumed where the model's metadata names none");
    }
    let model = Model::load(&file, &names.contract, subject.engine.into())?;
    let slot = Slot { file: file.into(), contract: names.contract, state_len: model.state_len() };
    if slot.has_memory() && !is_sequence {
        terminal::warn(
            "the model has a memory, and each row is taken as a first decision. --sequence carries it from row to row",
        );
    }
    let (mut scorer, mut recall, mut duel) = (model.scorer()?, Recall::new(&slot), Vec::new());
    let labels: &[&str] = if is_sequence { &["bot", "duel"] } else { &[] };
    let features: Vec<_> = names.features.iter().map(String::as_str).collect();
    let mut sheet = Sheet::open(observations, &features, labels).map_err(bad_sheet)?.ragged();
    let columns: Vec<_> = features.iter().map(|name| sheet.required(name)).collect();

    let labels = Vec::from_iter(labels.iter().filter_map(|name| sheet.column(name)));

    let mut table = Table::new(&names.actions);
    let mut logits = vec![0.0; names.actions.len()];
    let mut probabilities = logits.clone();
    let mut out_of_range = BTreeSet::new();
    while let Some(row) = sheet.next_row().map_err(bad_sheet)? {
        let numbers = columns.iter().map(|&column| row.number_or_flag(column).map(|it| it as f32));
        let observation = numbers.collect::<Result<Vec<_>, _>>().map_err(bad_sheet)?;
        out_of_range.extend(
            features.iter().zip(&observation).filter(|it| it.1.abs() > 1.0).map(|it| *it.0),
        );
        let this_duel = Vec::from_iter(labels.iter().map(|&column| row.text(column).to_owned()));
        if !is_sequence || this_duel != duel {
            (recall, duel) = (Recall::new(&slot), this_duel);
        }
        recall.see(&observation);
        scorer.score_with_state(&recall.history, &[u64::MAX], &mut recall.state, &mut logits)?;
        softmax(&logits, &mut probabilities);
        if probabilities.iter().any(|probability| probability.is_nan()) {
            let cause = format!("{} gives NaN for this row", subject.file.display());
            return Err(bad_sheet(
                row.error(cause, "Check the row's range, and the model's weights"),
            ));
        }
        probabilities.iter().fold(&mut table, Table::number).end_row();
    }
    sheet.warning().into_iter().for_each(terminal::warn);
    for name in built_in_features().filter(|name| out_of_range.contains(name)) {
        terminal::warn(format_args!(
            "{}: `{name}` goes outside -1 to 1, which it never does in a duel. Check its unit",
            observations.display()
        ));
    }
    terminal::write(&table.into_bytes())
}

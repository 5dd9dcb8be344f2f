use std::path::{Path, PathBuf};

use clap::Args;
use sparring_eval::output::{Draft, Product};
use sparring_eval::{Contest, Error};
use sparring_gate::exam::{self, Curves, ModelLimits};
use sparring_gate::{ExactCheck, Verdict};
use sparring_report::curves;
use sparring_scenario::{Gate, Source};

use crate::flags::{Engine, PlayFlags, parse_setting};
use crate::{Status, sightings, terminal, verdict};

#[derive(Args)]
pub struct Arguments {
    /// The accepted ONNX file
    old: PathBuf,
    /// The ONNX file to examine
    new: PathBuf,
    /// The scenario that both must fit. A few of its duels give the observations
    #[arg(long, value_name = "FILE")]
    scenario: PathBuf,
    /// Which of that scenario's policies, if it has several
    #[arg(long)]
    slot: Option<String>,
    /// Change a key of that scenario, such as gate.model.max_shift=0.3. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    sets: Vec<(String, String)>,
    /// What runs the models
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Write a page that draws each action's probability against each feature
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let [old_flags, new_flags] = [&self.old, &self.new].map(|file| self.flags(file));
        let old = Source::read(&self.scenario)?.compile(&old_flags.overrides())?;
        let old = Contest::load(old, self.engine.into())?;
        let new = new_flags.contest(&self.scenario)?;
        let inputs = [&old.scenario.files[..], &new.scenario.files[..]].concat();
        let begin = |out| Draft::begin(out, Product::Page, &inputs);
        let page = self.html.as_deref().map(begin).transpose()?;
        // An examination was asked for, so its built-in limits bind in either format.
        let gate = Gate { keeps_defaults: true, is_strict: true, ..new.scenario.gate.clone() };
        let threads = new_flags.threads();
        let imprints = exam::imprints(&old, usize::MAX, threads)?;
        let mut examination =
            exam::examine(&new, Some(&imprints), ModelLimits::of(&gate), threads)?;
        if let Some(slot) = &self.slot {
            examination.checks.retain(|check| check.slot.as_ref() == Some(slot));
            examination.curves.retain(|curves| curves.slot == *slot);
        }
        sightings::follow_leads(&mut examination, &self.scenario, &new_flags);

        let title =
            format!("{} → {}, in {}", self.old.display(), self.new.display(), new.scenario.name);
        if let Some(page) = page {
            page.finish_with(
                curves::page(&title, &examination, &new.scenario.warnings).as_bytes(),
            )?;
        }
        terminal::print(title)?;
        examination.curves.iter().try_for_each(show_shifts)?;
        for check in &examination.checks {
            let verdict = if check.is_warning() { "warning" } else { check.verdict().name() };
            terminal::print(format_args!("{verdict}: {}", check.summary()))?;
        }
        let notes = examination.notes.iter().cloned().map(Into::into);
        verdict::show_remarks(examination.replays().chain(notes))?;
        let binding = examination.checks.iter().filter(|check| !check.is_warning());
        let verdict = binding.map(ExactCheck::verdict).max().unwrap_or(Verdict::Inconclusive);
        let page = self.html.map(|out| format!(". The curves are in {}", out.display()));
        terminal::print(format_args!(
            "\n{}{}",
            verdict.name().to_uppercase(),
            page.unwrap_or_default()
        ))?;
        Ok(verdict::status(verdict))
    }

    fn flags(&self, model: &Path) -> PlayFlags {
        let models = vec![(self.slot.clone(), model.into())];
        PlayFlags { models, sets: self.sets.clone(), engine: self.engine, ..PlayFlags::default() }
    }
}

/// The terminal's stand-in for the curves.
fn show_shifts(curves: &Curves) -> Result<(), Error> {
    let mut table = terminal::table(["feature", "greatest change, points"], 1);
    for feature in &curves.features {
        let condition = feature.condition.as_ref().map(|text| format!(", {text}"));
        let shift = match feature.new.iter().flatten().any(Option::is_none) {
            true => "not finite".into(),
            false => format!("{:.0}", feature.greatest_shift() * 100.0),
        };
        table.add_row([format!("{}{}", feature.feature, condition.unwrap_or_default()), shift]);
    }
    terminal::print(table)
}

//! One policy of a scenario, at whichever settings of the knobs the rows ask for.

use std::path::{Path, PathBuf};

use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Scenario, Source};

use crate::columns::{self, Column, Domain, Row};
use crate::oracle::Oracle;

/// A game may turn a knob on every row, and each setting holds a whole scenario.
const MOST_SETTINGS_KEPT: usize = 32;

pub struct Subject {
    pub(crate) path: PathBuf,
    source: Source,
    overrides: Overrides,
    engine: EngineChoice,
    place: usize,
    /// How many of the columns, from the first, are knobs. Only a knob that a feature reads is one.
    pub(crate) knobs: usize,
    pub(crate) columns: Vec<Column>,
    /// The scenario's own setting is the first.
    settings: Vec<(Vec<f64>, Oracle)>,
}

impl Subject {
    /// A policy needs a name only if there are several.
    pub fn load(
        path: &Path,
        overrides: Overrides,
        engine: EngineChoice,
        policy: Option<&str>,
    ) -> Result<Self, Error> {
        let source = Source::read(path)?;
        let contest = Contest::load(source.compile(&overrides)?, engine)?;
        let place = place_of(&contest.scenario, policy)
            .map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))?;
        let oracle = Oracle::new(contest, place)?;
        let is_read = |name: &str| {
            oracle.policy().features.iter().any(|it| it.value.text() == format!("knobs.{name}"))
        };
        let knobs = oracle.duel().resolved["knobs"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|it| is_read(it.0));
        let knobs =
            Vec::from_iter(knobs.filter_map(|(name, value)| Some((name.clone(), value.as_f64()?))));
        Ok(Self {
            path: path.into(),
            source,
            overrides,
            engine,
            place,
            knobs: knobs.len(),
            columns: columns::all(oracle.rules(), oracle.duel(), oracle.is_in_a_group(), &knobs),
            settings: vec![(knobs.into_iter().map(|it| it.1).collect(), oracle)],
        })
    }

    pub fn scenario(&self) -> &Scenario {
        &self.own().contest.scenario
    }

    pub(crate) fn own(&self) -> &Oracle {
        &self.settings[0].1
    }

    /// The columns, with the oracle for a row's knobs.
    pub(crate) fn at(&mut self, row: &[f64]) -> Result<(&[Column], &mut Oracle), Error> {
        let knobs = &row[..self.knobs];
        // A game's floats give 0.699999988 for 0.7.
        let is_near =
            |own: &[f64]| own.iter().zip(knobs).all(|(own, knob)| (own - knob).abs() < 1e-6);
        let known = self.settings.iter().position(|it| is_near(&it.0));
        if known.is_none() {
            let mut overrides = self.overrides.clone();
            for (column, knob) in self
                .columns
                .iter()
                .zip(knobs)
                .filter(|(column, knob)| (column.default - **knob).abs() >= 1e-6)
            {
                let key = self.own().key_of(&column.name);
                overrides.sets.retain(|it| it.0 != key);
                overrides.sets.push((key, knob.to_string()));
            }
            let contest = Contest::load(self.source.compile(&overrides)?, self.engine)?;
            self.settings.truncate(MOST_SETTINGS_KEPT - 1);
            self.settings.push((knobs.into(), Oracle::new(contest, self.place)?));
        }
        let place = known.unwrap_or(self.settings.len() - 1);
        Ok((&self.columns, &mut self.settings[place].1))
    }

    /// The rows that a game could as well have meant: each has one value off by its slack, or by up to so many ticks.
    pub(crate) fn neighbours(&self, row: &[f64], ticks: f64) -> Vec<Row> {
        let hz = f64::from(self.own().tick_hz());
        let mut rows = Vec::new();
        for (place, (column, &value)) in
            self.columns.iter().zip(row).enumerate().filter(|it| !it.1.1.is_nan())
        {
            let values = match column.domain {
                Domain::Amount { slack, .. } if slack > 0.0 => [value - slack, value + slack],
                Domain::Time { .. } => {
                    // Within this, it is a whole tick that has lost some decimals.
                    let margin = 0.1 - ticks;
                    [(value * hz + margin).floor() / hz, (value * hz - margin).ceil() / hz]
                }
                _ => continue,
            };
            for other in values.into_iter().filter(|it| (it - value).abs() > 1e-4) {
                rows.push([&row[..place], &[other], &row[place + 1..]].concat());
            }
        }
        rows
    }
}

fn place_of(scenario: &Scenario, wanted: Option<&str>) -> Result<usize, String> {
    let names = Vec::from_iter(scenario.behaviour.policies.iter().map(|it| &*it.name));
    let choices = names.join("` or `");
    match (wanted, names.len()) {
        (_, 0) => Err("its enemy has no policy, so it has no features or actions to port. Give a scenario with a model".into()),
        (None, 1) => Ok(0),
        (None, _) => Err(format!("it has several policies. Give --policy `{choices}`")),
        (Some(name), _) => sparring_sheet::find_name(&names, name).ok_or_else(|| format!("it has no policy `{name}`. Give --policy `{choices}`")),
    }
}

//! Runs any graph on ONNX Runtime.

mod probe;
mod trim;
mod values;
pub mod yardstick;

use std::path::PathBuf;
use std::sync::Arc;

use ort::environment::Environment;
use ort::logging::LogLevel;
use ort::session::Session;

use crate::binding::{Batch, Binding, wrong_score_count};
use crate::port::Kind;
use crate::scores::Head;
use crate::state::State;
use crate::{Fit, ModelFile, PolicyError, Port, Scorer};

/// The largest batch that is probed, and so the largest that is run. A row costs no less in a larger one.
const MAX_BATCH_ROWS: usize = 256;

/// The session's setting for where a model that is loaded from memory keeps its external weights.
const WEIGHTS_FOLDER: &str = "session.model_external_initializers_file_folder_path";

pub struct OrtModel {
    environment: &'static Environment,
    /// As the user wrote it, for messages.
    path: PathBuf,
    /// Sessions are opened later, when the working directory may have changed.
    absolute_path: PathBuf,
    /// What is run in place of the file, if that [needs trimming](Binding::needs_trimming).
    trimmed: Option<Vec<u8>>,
    binding: Binding,
    class_names: Vec<String>,
    head: Head,
    rows_per_run: usize,
}

impl OrtModel {
    pub fn load(
        environment: &'static Environment,
        file: &ModelFile,
        fit: &Fit,
    ) -> Result<Self, PolicyError> {
        let mut binding = fit.binding.clone();
        let trimmed = binding.needs_trimming.then(|| trim::trim(file, &binding)).transpose();
        let trimmed = trimmed.map_err(|error| PolicyError::input(file.path(), error))?;
        if trimmed.is_some() && !matches!(binding.output.kind, Kind::ClassMap { .. }) {
            binding.output = Port::inner(trim::SCORES);
        }
        let mut model = Self {
            environment,
            path: file.path().into(),
            absolute_path: std::path::absolute(file.path())
                .map_err(|error| PolicyError::input(file.path(), error))?,
            trimmed,
            binding,
            class_names: file.actions().unwrap_or_default().into(),
            head: Head::Logits,
            rows_per_run: 1,
        };
        let findings = probe::probe(&model, fit.clue, &mut model.session()?)?;
        model.head = findings.head;
        model.rows_per_run = if findings.batches { MAX_BATCH_ROWS } else { 1 };
        Ok(model)
    }

    pub fn batches(&self) -> bool {
        self.rows_per_run > 1
    }

    pub fn scorer(self: &Arc<Self>) -> Result<OrtScorer, PolicyError> {
        Ok(OrtScorer { session: self.session()?, model: Arc::clone(self) })
    }

    fn session(&self) -> Result<Session, PolicyError> {
        let open = || -> ort::Result<Session> {
            let mut builder = Session::builder(self.environment)?
                .with_intra_threads(1)?
                .with_inter_threads(1)?
                .with_intra_op_spinning(false)?
                .with_log_level(LogLevel::Fatal)?;
            let Some(trimmed) = &self.trimmed else {
                return builder.commit_from_file(&self.absolute_path);
            };
            let folder = self.absolute_path.with_file_name("");
            builder
                .with_config_entry(WEIGHTS_FOLDER, folder.to_string_lossy())?
                .commit_from_memory(trimmed)
        };
        open().map_err(|error| {
            let problem = format!("ONNX Runtime cannot load it: {error}\nExport it again, with standard operators only");
            PolicyError::input(&self.path, problem)
        })
    }

    /// One call of the runtime, which leaves the model's own numbers in `scores` and the next `states`.
    fn run(
        &self,
        session: &mut Session,
        observations: &[f32],
        legal: &[u64],
        states: &mut [f32],
        scores: &mut [f32],
    ) -> Result<(), PolicyError> {
        let Binding { actions, observation, masks, output, .. } = &self.binding;
        let failed = |error: ort::Error| {
            let features = self.binding.features;
            let problem = format!(
                "ONNX Runtime cannot run it: {error}\nCheck that it takes {features} features, each from -1 to 1"
            );
            PolicyError::input(&self.path, problem)
        };
        let rows = legal.len();
        let fed = values::input(observation, observations, rows).map_err(failed)?;
        let outputs = if masks.is_none() && states.is_empty() {
            session.run([fed])
        } else {
            let mut inputs = vec![(observation.name.as_str(), fed)];
            if let Some(masks) = masks {
                let flags = legal
                    .iter()
                    .flat_map(|bits| (0..*actions).map(move |action| (bits >> action & 1) as f32));
                inputs.push((
                    &masks.name,
                    values::owned_input(masks, flags.collect(), rows).map_err(failed)?,
                ));
            }
            for (state, places) in self.state_places(rows) {
                let numbers = places.map(|place| states[place]).collect();
                inputs.push((
                    &state.input,
                    values::state_input(state, numbers, rows).map_err(failed)?,
                ));
            }
            session.run(inputs)
        };
        let outputs = outputs.map_err(failed)?;
        let found =
            values::output(output, &outputs[output.name()], &self.class_names).map_err(failed)?;
        let rows_run = if let Batch::Fixed(fixed) = observation.batch { fixed } else { rows };
        if found.len() != rows_run * actions {
            let cause = wrong_score_count(found.len() / rows_run, *actions);
            return Err(PolicyError::input(
                &self.path,
                format!("{cause}. Export a model of the expected shape"),
            ));
        }
        scores.copy_from_slice(&found[..scores.len()]);
        for (state, places) in self.state_places(rows) {
            let next = values::output(&state.output, &outputs[state.output.name()], &[])
                .map_err(failed)?;
            if next.len() != rows * state.len() {
                let (input, output) =
                    (state.input.escape_debug(), state.output.name().escape_debug());
                let problem = format!(
                    "its output `{output}` has another size than the state `{input}`. Export both in one shape"
                );
                return Err(PolicyError::input(&self.path, problem));
            }
            places.zip(&*next).for_each(|(place, number)| states[place] = *number);
        }
        Ok(())
    }

    /// Each state, with where each number of its tensor lies among these rows' states.
    fn state_places(
        &self,
        rows: usize,
    ) -> impl Iterator<Item = (&State, impl Iterator<Item = usize>)> {
        let (row_len, mut end) = (self.binding.state_len(), 0);
        self.binding.states.iter().map(move |state| {
            let start = end;
            end += state.len();
            (state, state.places(rows).map(move |(row, place)| row * row_len + start + place))
        })
    }

    fn run_in_batches(
        &self,
        session: &mut Session,
        rows_per_run: usize,
        observations: &[f32],
        legal: &[u64],
        states: &mut [f32],
        scores: &mut [f32],
    ) -> Result<(), PolicyError> {
        let Binding { features, actions, .. } = self.binding;
        assert_eq!(observations.len(), legal.len() * features, "one observation for each row");
        assert_eq!(scores.len(), legal.len() * actions, "one logit for each row and action");
        let state_len = self.binding.state_len();
        assert_eq!(states.len(), legal.len() * state_len, "one state for each row");
        (0..legal.len()).step_by(rows_per_run).try_for_each(|first| {
            let of = |width: usize| first * width..legal.len().min(first + rows_per_run) * width;
            let (states, scores) = (&mut states[of(state_len)], &mut scores[of(actions)]);
            self.run(session, &observations[of(features)], &legal[of(1)], states, scores)
        })
    }
}

pub struct OrtScorer {
    model: Arc<OrtModel>,
    session: Session,
}

impl Scorer for OrtScorer {
    fn score(
        &mut self,
        observations: &[f32],
        legal: &[u64],
        logits: &mut [f32],
    ) -> Result<(), PolicyError> {
        let states = &mut vec![0.0; legal.len() * self.model.binding.state_len()];
        self.score_with_state(observations, legal, states, logits)
    }

    fn score_with_state(
        &mut self,
        observations: &[f32],
        legal: &[u64],
        states: &mut [f32],
        logits: &mut [f32],
    ) -> Result<(), PolicyError> {
        self.model.run_in_batches(
            &mut self.session,
            self.model.rows_per_run,
            observations,
            legal,
            states,
            logits,
        )?;
        self.model.head.make_logits(logits);
        Ok(())
    }
}

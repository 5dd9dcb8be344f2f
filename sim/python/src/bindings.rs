//! What Python sees. The work is done without the GIL.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use sparring_bout::Ending;
use sparring_eval::Error;
use sparring_eval::output::{Draft, Product};
use sparring_policy::{Contract, Model, ModelFile, Scorer};

use crate::arena::{Answers, Arena, Wish};
use crate::plan::{Plan, engine_named};
use crate::{picture, terms};

pyo3::import_exception!(sparring.errors, InputError);
pyo3::import_exception!(sparring.errors, MachineError);

fn raise(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(message) => InputError::new_err(message),
        Error::Machine(message) => MachineError::new_err(message),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Python gives each its shape.
type Flat<'py, T> = Bound<'py, PyArray1<T>>;
/// Observations, masks, terms, and for each lane: its ending, setting, bot, duel, seat, tick and digest.
type Reports<'py> = (Flat<'py, f32>, Flat<'py, bool>, Flat<'py, f64>, Flat<'py, u64>);

#[pyfunction]
fn command(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
    python.detach(|| sparring::run(arguments))
}

#[pyfunction]
fn offer_runtime(library: PathBuf) {
    sparring_policy::runtime::offer(library);
}

#[pyfunction]
fn describe(python: Python<'_>, plan: &str) -> PyResult<String> {
    python.detach(|| Ok::<_, Error>(Plan::of(plan)?.describe()?.to_string())).map_err(raise)
}

#[pyfunction]
fn write_export(path: PathBuf, model: &[u8]) -> PyResult<()> {
    Draft::begin(&path, Product::Export, &[]).and_then(|it| it.finish_with(model)).map_err(raise)
}

#[pyclass(frozen, name = "Arena")]
struct PyArena(Mutex<Arena>);

impl PyArena {
    fn after<'py>(
        &self,
        python: Python<'py>,
        work: impl FnOnce(&mut Arena) -> Result<(), Error> + Send,
    ) -> PyResult<Reports<'py>> {
        let read = || {
            let mut arena = lock(&self.0);
            work(&mut arena)?;
            let actions = arena.actions;
            Ok::<_, Error>(arena.with_reports(|reports| {
                let count = reports.len();
                let mut observations = Vec::with_capacity(count * reports[0].observation.len());
                let (mut masks, mut terms) = (
                    Vec::with_capacity(count * actions),
                    Vec::with_capacity(count * terms::NAMES.len()),
                );
                let mut facts = Vec::with_capacity(count * 7);
                for it in reports {
                    observations.extend_from_slice(&it.observation);
                    // With no legal action, any is as good as another. A learner needs one to choose.
                    masks.extend(
                        (0..actions).map(|action| it.legal == 0 || it.legal >> action & 1 == 1),
                    );
                    terms.extend_from_slice(&it.terms);
                    let ending = it.ending.map_or(0, |it| 1 + u64::from(it == Ending::Timeout));
                    let (setting, bot) = (it.choice.setting as u64, it.choice.bot as u64);
                    facts.extend([
                        ending,
                        setting,
                        bot,
                        it.choice.duel,
                        it.seat as u64,
                        it.tick.into(),
                        it.digest,
                    ]);
                }
                (observations, masks, terms, facts)
            }))
        };
        let (observations, masks, terms, facts) = python.detach(read).map_err(raise)?;
        Ok((
            observations.into_pyarray(python),
            masks.into_pyarray(python),
            terms.into_pyarray(python),
            facts.into_pyarray(python),
        ))
    }
}

#[pymethods]
impl PyArena {
    #[new]
    fn new(
        python: Python<'_>,
        plan: &str,
        lanes: usize,
        threads: Option<usize>,
        actions: usize,
        is_drawn: bool,
    ) -> PyResult<Self> {
        let threads = threads.unwrap_or_else(sparring_eval::parallel::default_threads);
        let arena =
            python.detach(|| Arena::new(&Plan::of(plan)?, lanes, threads, actions, is_drawn));
        Ok(Self(arena.map_err(raise)?.into()))
    }

    fn reset<'py>(
        &self,
        python: Python<'py>,
        chosen: Vec<bool>,
        seeds: Vec<Option<u64>>,
        wish: Wish,
    ) -> PyResult<Reports<'py>> {
        self.after(python, |arena| arena.reset(&chosen, &seeds, wish))
    }

    fn step<'py>(
        &self,
        python: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Reports<'py>> {
        let actions = actions.as_array().to_vec();
        self.after(python, |arena| arena.step(Answers::Actions(&actions)))
    }

    fn step_by_scores<'py>(
        &self,
        python: Python<'py>,
        scores: PyReadonlyArray1<'py, f32>,
    ) -> PyResult<Reports<'py>> {
        let scores = scores.as_array().to_vec();
        self.after(python, |arena| arena.step(Answers::Scores(&scores)))
    }

    fn picture<'py>(&self, python: Python<'py>, lane: usize) -> Option<Flat<'py, u8>> {
        python
            .detach(|| lock(&self.0).with_bout(lane, picture::draw))
            .map(|it| it.into_pyarray(python))
    }
}

#[pyclass(frozen, name = "Scorer")]
struct PyScorer {
    scorer: Mutex<Box<dyn Scorer>>,
    actions: usize,
    #[pyo3(get)]
    state_len: usize,
    #[pyo3(get)]
    engine: String,
}

#[pymethods]
impl PyScorer {
    #[new]
    fn new(
        python: Python<'_>,
        path: PathBuf,
        features: Vec<String>,
        history: usize,
        actions: Vec<String>,
        engine: &str,
    ) -> PyResult<Self> {
        let load = || {
            let file = ModelFile::read(&path)?;
            for (what, own, wanted) in
                [("features", file.features(), &features), ("actions", file.actions(), &actions)]
            {
                if let Some(own) = own.filter(|own| own != wanted) {
                    let (path, own, wanted) = (path.display(), own.join(", "), wanted.join(", "));
                    return Err(Error::Input(format!(
                        "{path}: its {what} are {own}, and the environment's are {wanted}. Give the environment {what}= in the model's order"
                    )));
                }
            }
            let (contract, actions) =
                (Contract::new(features.len(), actions.len()).with_history(history), actions.len());
            let model = Model::load(&file, &contract, engine_named(engine)?)?;
            let (state_len, engine) = (model.state_len(), model.engine().to_string());
            Ok::<_, Error>(Self { scorer: model.scorer()?.into(), actions, state_len, engine })
        };
        python.detach(load).map_err(raise)
    }

    /// The logits, and the next states.
    fn score<'py>(
        &self,
        python: Python<'py>,
        observations: PyReadonlyArray1<'py, f32>,
        legal: Vec<u64>,
        states: PyReadonlyArray1<'py, f32>,
    ) -> PyResult<(Flat<'py, f32>, Flat<'py, f32>)> {
        let (observations, mut states) =
            (observations.as_array().to_vec(), states.as_array().to_vec());
        let mut logits = vec![0.0; legal.len() * self.actions];
        python
            .detach(|| {
                lock(&self.scorer).score_with_state(&observations, &legal, &mut states, &mut logits)
            })
            .map_err(raise)?;
        Ok((logits.into_pyarray(python), states.into_pyarray(python)))
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("TERMS", terms::NAMES)?;
    module.add("PICTURE_SIDE", picture::SIDE)?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(offer_runtime, module)?)?;
    module.add_function(wrap_pyfunction!(describe, module)?)?;
    module.add_function(wrap_pyfunction!(write_export, module)?)?;
    module.add_class::<PyArena>()?;
    module.add_class::<PyScorer>()
}

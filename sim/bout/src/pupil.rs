//! A player whose model is outside the bout, as while it is being trained.

use crate::Error;

/// The last question to that model, with its answer once that has come.
#[derive(Clone, Debug, Default)]
pub struct Pupil {
    /// With its history, oldest first.
    pub observation: Vec<f32>,
    /// A bit for each action that can be done.
    pub legal: u64,
    /// A logit for each action. It is empty until the caller has answered.
    pub scores: Vec<f32>,
    pub(crate) is_asking: bool,
}

/// Has a person think, and gives none if that took an answer which has yet to come. A thought
/// cannot wait halfway, so the person is then put back as they were, to think it again.
#[inline]
pub(crate) fn think<P: Clone, T>(
    pupil: Option<&mut Pupil>,
    person: &mut P,
    thought: impl FnOnce(&mut P, Option<&mut Pupil>) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let Some(pupil) = pupil else { return thought(person, None).map(Some) };
    let before = pupil.scores.is_empty().then(|| Box::new(person.clone()));
    pupil.is_asking = false;
    let result = thought(person, Some(pupil))?;
    pupil.scores.clear();
    match before.filter(|_| pupil.is_asking) {
        Some(before) => {
            *person = *before;
            Ok(None)
        }
        None => Ok(Some(result)),
    }
}

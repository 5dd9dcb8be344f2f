//! A person in the place of a scenario's bots.

use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_scenario::{Contender, Scenario};

/// A file's name has to hold it.
const MOST_NAME_BYTES: usize = 64;

/// A fitted bot will have this name, so it follows a bot's rule.
pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    let is_sound = name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && !name.ends_with(' ')
        && name.len() <= MOST_NAME_BYTES
        && name.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter));
    if is_sound {
        return Ok(());
    }
    Err(Error::Input(format!(
        "--name {name:?} cannot be a name. Use a few letters, digits, `_`, and inside it `-` and spaces"
    )))
}

/// The place of a build, or that of `player` itself.
pub(crate) fn build_named(scenario: &Scenario, name: Option<&str>) -> Result<usize, Error> {
    let Some(name) = name else { return Ok(0) };
    scenario.builds.iter().position(|it| it.name == name).ok_or_else(|| {
        let known = Vec::from_iter(scenario.builds.iter().map(|it| &*it.name)).join(", ");
        Error::Input(format!(
            "{} has no build `{name}`. Give --build one of {known}",
            scenario.name
        ))
    })
}

/// A person has the luck of a bot of their name. That bot's mind is never asked.
pub(crate) fn for_a_person(
    mut scenario: Scenario,
    name: &str,
    build: usize,
    engine: EngineChoice,
) -> Result<Contest, Error> {
    scenario.bots = vec![Contender { name: name.into(), build, ..scenario.bots[0].clone() }];
    Contest::load(scenario, engine)
}

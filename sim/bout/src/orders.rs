//! Has a designer's rules, script or model decide for the player.

use sparring_ai::expression::percepts::Perceiver;
use sparring_ai::policy::Selection;
use sparring_combat::{Command, Rules, State};
use sparring_players::{Perception, Player, Rule};
use sparring_policy::{MAX_ACTIONS, MAX_FEATURES, softmax};
use sparring_scenario::{Guide, Orders, PlayerModel, Slot};

use crate::encounter::Parts;
use crate::player_model::LoadedModel;
use crate::pupil::Pupil;
use crate::recall::Recall;
use crate::{Error, runners};

/// The command of a person who follows these orders. Kept out of the loop, which other bots share.
#[inline(never)]
pub(crate) fn follow(
    parts: &Parts,
    orders: &Orders,
    person: &mut Player,
    pupil: Option<&mut Pupil>,
    rules: &Rules,
    state: &State,
) -> Result<Command, Error> {
    person.follow(rules, state, &orders.repertoire, |player| {
        decide(parts, &orders.guide, pupil, player)
    })
}

#[inline]
fn decide(
    parts: &Parts,
    guide: &Guide,
    pupil: Option<&mut Pupil>,
    player: &mut Perception<'_>,
) -> Result<(), Error> {
    match guide {
        Guide::Rules(rules) => {
            rules.decide(player);
            Ok(())
        }
        Guide::Script { library, .. } => {
            runners::with_runner(library, |runner| runner.decide(player)).map_err(Error::input)
        }
        Guide::Model(model) => {
            let loaded = parts.player_models.iter().find(|it| it.slot.is_same_as(&model.slot));
            ask_model(model, loaded.expect("each player's model is loaded"), pupil, player)
        }
    }
}

fn ask_model(
    model: &PlayerModel,
    loaded: &LoadedModel,
    pupil: Option<&mut Pupil>,
    player: &mut Perception<'_>,
) -> Result<(), Error> {
    let mut legal = 0_u64;
    for (place, Rule { when, instruction }) in model.actions.iter().enumerate() {
        let is_legal = player.can(instruction.order) && when.perceived_by(player) != 0.0;
        legal |= u64::from(is_legal) << place;
    }
    if legal == 0 {
        return Ok(());
    }
    let (mut observation, mut logits) = ([0.0; MAX_FEATURES], [0.0; MAX_ACTIONS]);
    let observation = &mut observation[..model.features.len()];
    let logits = &mut logits[..model.actions.len()];
    for (number, feature) in observation.iter_mut().zip(&model.features) {
        let value = feature.value.perceived_by(player) * feature.scale + feature.offset;
        *number = value.clamp(feature.low, feature.high) as f32;
    }
    let mut recall = model.slot.has_memory().then(|| recall_of(&model.slot, player, observation));
    let (row, state) =
        recall.as_mut().map_or((&*observation, &mut [][..]), |it| (&it.history, &mut it.state));
    match pupil {
        None => loaded.score(row, legal, state, logits)?,
        Some(pupil) if pupil.scores.is_empty() => {
            (pupil.observation, pupil.legal, pupil.is_asking) = (row.into(), legal, true);
            return Ok(());
        }
        Some(pupil) => logits.copy_from_slice(&pupil.scores),
    }
    if let Some(Recall { history, state }) = recall {
        *player.numbers_mut() = history.into_iter().chain(state).map(f64::from).collect();
    }
    if let Some(message) = model.slot.unsound_scores(&model.features, observation, logits) {
        return Err(Error::input(message));
    }
    for (place, logit) in logits.iter_mut().enumerate() {
        if legal >> place & 1 == 0 {
            *logit = f32::NEG_INFINITY;
        }
    }
    if let Some(place) = select(logits, model.selection, player) {
        player.attempt(model.actions[place].instruction);
    }
    Ok(())
}

/// A player keeps its model's memory as its numbers, which go with it from one target to the next.
fn recall_of(slot: &Slot, player: &mut Perception<'_>, observation: &[f32]) -> Recall {
    let mut recall = Recall::new(slot);
    let cells = recall.history.iter_mut().chain(&mut recall.state);
    cells.zip(&*player.numbers_mut()).for_each(|(cell, number)| *cell = *number as f32);
    recall.see(observation);
    recall
}

/// None if the model rules out every action that is legal.
fn select(logits: &mut [f32], selection: Selection, player: &mut Perception<'_>) -> Option<usize> {
    let highest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let best = logits.iter().position(|&logit| logit == highest && logit.is_finite())?;
    let Selection::Sample(temperature) = selection else { return Some(best) };
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest) / temperature);
    let mut chances = [0.0; MAX_ACTIONS];
    softmax(logits, &mut chances[..logits.len()]);
    let mut left = player.roll();
    let drawn = chances[..logits.len()].iter().position(|&chance| {
        left -= f64::from(chance);
        left < 0.0
    });
    drawn.or(Some(best))
}

//! What Python asks for, as JSON, and what it is told of a scenario.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use sparring_ai::policy::Feature;
use sparring_combat::Side;
use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_scenario::{Guide, Overrides, Scenario, Source};
use sparring_spelling::nearest;

pub type Sets = Vec<(String, String)>;

#[derive(Deserialize)]
pub struct Plan {
    scenario: PathBuf,
    sets: Sets,
    models: Vec<(Option<String>, PathBuf)>,
    bots: Option<Vec<String>>,
    engine: String,
    /// The knobs of each setting that duels are drawn from.
    settings: Vec<Sets>,
    /// Whether the caller plays for the only bot, and not for an enemy.
    is_player: bool,
    policy: Option<String>,
    /// Whether that policy's model gives every action one score, for want of a real one.
    has_stand_in: bool,
}

/// Whom the caller decides for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Every enemy that asks the policy at this place.
    Enemy(usize),
    Player,
}

pub fn engine_named(name: &str) -> Result<EngineChoice, Error> {
    match name {
        "auto" => Ok(EngineChoice::Auto),
        "builtin" => Ok(EngineChoice::Builtin),
        "ort" => Ok(EngineChoice::Ort),
        _ => Err(Error::Input(format!("there is no engine `{name}`. Give auto, builtin or ort"))),
    }
}

impl Plan {
    pub fn of(json: &str) -> Result<Self, Error> {
        serde_json::from_str(json)
            .map_err(|cause| Error::Input(format!("an argument has the wrong type: {cause}")))
    }

    fn compile(&self, source: &Source, setting: &Sets) -> Result<Scenario, Error> {
        let (sets, models, bots) =
            ([&self.sets[..], setting].concat(), self.models.clone(), self.bots.clone());
        Ok(source.compile(&Overrides { sets, models, bots, ..Overrides::default() })?)
    }

    /// A contest for each setting. They share their models.
    pub fn load(&self) -> Result<(Vec<Contest>, Role), Error> {
        let source = Source::read(&self.scenario)?;
        let role = self.role(&self.compile(&source, &Sets::new())?)?;
        let mut contests: Vec<Contest> = Vec::new();
        for setting in &self.settings {
            let mut scenario = self.compile(&source, setting)?;
            if let (Role::Enemy(place), true) = (role, self.has_stand_in) {
                consider_every_action(&mut scenario, place);
            }
            let mut contest = match contests.first() {
                Some(first) => Contest::with_models(scenario, first.all_models()),
                None => Contest::load(scenario, engine_named(&self.engine)?)?,
            };
            contest.always_masks = role != Role::Player;
            contests.push(contest);
        }
        Ok((contests, role))
    }

    fn role(&self, scenario: &Scenario) -> Result<Role, Error> {
        if self.is_player {
            return Ok(Role::Player);
        }
        let kinds = scenario.group.iter().flat_map(|it| &it.kinds);
        let allies = kinds.filter(|it| it.team == Side::Player).map(|it| it.first.policies).min();
        let policies = scenario.behaviour.policies.iter().take(allies.unwrap_or(usize::MAX));
        let names = Vec::from_iter(policies.map(|it| &*it.name));
        let cause = match (&self.policy, &names[..]) {
            (_, []) => {
                "its enemy asks no policy, so there is nothing to decide. Add `[policy]`".into()
            }
            (None, [_]) => return Ok(Role::Enemy(0)),
            (None, _) => {
                format!("it has several policies. Give policy=\"{}\"", names.join("\" or \""))
            }
            (Some(name), _) => match names.iter().position(|it| it == name) {
                Some(place) => return Ok(Role::Enemy(place)),
                None => format!("its enemies have no policy `{name}`{}", nearest(name, &names)),
            },
        };
        Err(Error::Input(format!("{}: {cause}", self.scenario.display())))
    }

    /// What Python needs to choose its defaults and its spaces. No model is loaded.
    pub fn describe(&self) -> Result<Value, Error> {
        let scenario = self.compile(&Source::read(&self.scenario)?, &Sets::new())?;
        let (bot, names) = (&scenario.bots[0], |all: &[sparring_combat::Move]| {
            Vec::from_iter(all.iter().map(|it| it.name.clone()))
        });
        let player = scenario.builds[bot.build].rules.fighter(Side::Player);
        let kinds =
            scenario.group.iter().flat_map(|it| &it.kinds).filter(|it| it.team == Side::Enemy);
        let duels =
            kinds.map(|it| &it.scenario).chain(scenario.group.is_none().then_some(&scenario));
        let moves = duels.flat_map(|it| &it.builds[0].rules.fighter(Side::Enemy).moves);
        let contract = match (self.role(&scenario)?, bot.mind.orders().map(|it| &it.guide)) {
            (Role::Enemy(place), _) => {
                let policy = &scenario.behaviour.policies[place];
                let actions = policy.actions.iter().map(|it| it.name.clone()).collect();
                contract(&policy.features, actions, scenario.slots[place].contract.history())
            }
            (Role::Player, Some(Guide::Model(model))) => {
                let listed =
                    serde_json::from_value(scenario.resolved["bots"][&bot.name]["actions"].clone());
                let actions =
                    model.slot.file.actions().map_or(listed.unwrap_or_default(), Vec::from);
                contract(&model.features, actions, model.slot.contract.history())
            }
            _ => Value::Null,
        };
        Ok(json!({
            "contract": contract,
            "bots": Vec::from_iter(scenario.bots.iter().map(|it| &it.name)),
            "player_moves": names(&player.moves),
            "can_block": player.can_block(),
            "enemy_attacks": Vec::from_iter(moves.filter(|it| it.is_attack()).map(|it| &it.name)),
            "warnings": scenario.warnings,
        }))
    }
}

fn contract(features: &[Feature], actions: Vec<String>, history: usize) -> Value {
    let each = |part: fn(&Feature) -> Value| Vec::from_iter(features.iter().map(part));
    json!({
        "features": each(|it| it.name.clone().into()),
        "low": each(|it| it.low.into()),
        "high": each(|it| it.high.into()),
        "actions": actions,
        "history": history,
    })
}

/// Ties go to the first actions, so bots would otherwise practise against only those.
fn consider_every_action(scenario: &mut Scenario, place: usize) {
    let kinds =
        scenario.group.as_mut().map(|it| &mut Arc::make_mut(it).kinds).into_iter().flatten();
    let own = kinds.filter_map(|it| {
        it.scenario.behaviour.policies.get_mut(place.checked_sub(it.first.policies)?)
    });
    own.chain([&mut scenario.behaviour.policies[place]]).for_each(|it| it.top_k = it.actions.len());
}

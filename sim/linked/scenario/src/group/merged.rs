//! The one enemy that stands for all the kinds in results.

use serde_json::{Value, json};
use sparring_ai::behaviour::Behaviour;
use sparring_combat::{Rules, Side};

use super::layers::{LAID_OVER, OF_THE_GROUP, SHARED};
use super::{Firsts, Kind};
use crate::spec;

/// A lone `[enemy]` keeps its own names.
fn named(kind: &Kind, is_lone: bool, name: &str) -> String {
    if is_lone { name.into() } else { format!("{}.{name}", kind.name) }
}

/// It has the kinds' names and policies, and tells each kind where its own begin.
pub(super) fn behaviour(kinds: &mut [Kind], is_lone: bool) -> Behaviour {
    let (mut all, mut moves) = (Behaviour::default(), 0);
    all.tick_hz = kinds[0].scenario.tick_hz;
    for kind in kinds {
        kind.first = Firsts {
            moves,
            acts: all.acts.len(),
            phases: all.phases.len(),
            policies: all.policies.len(),
            handlers: all.handlers.len(),
            scripts: all.scripts.len(),
        };
        let mut own = kind.scenario.behaviour.clone();
        // A student has no model, and is never asked.
        own.policies.truncate(kind.scenario.slots.len());
        let has_one_policy = own.policies.len() == 1;
        for policy in own.policies.iter_mut().filter(|_| !is_lone) {
            policy.name =
                if has_one_policy { kind.name.clone() } else { named(kind, false, &policy.name) };
        }
        all.policies.append(&mut own.policies);
        if kind.team == Side::Player {
            continue;
        }
        let names = own.acts.iter_mut().map(|it| &mut it.name);
        let names = names.chain(own.phases.iter_mut().map(|it| &mut it.name));
        let names =
            names.chain(own.handlers.iter_mut().map(|it| &mut it.name)).chain(&mut own.scripts);
        names.for_each(|name| *name = named(kind, is_lone, name));
        all.acts.append(&mut own.acts);
        all.phases.append(&mut own.phases);
        all.handlers.append(&mut own.handlers);
        all.scripts.append(&mut own.scripts);
        moves += kind.scenario.builds[0].rules.fighter(Side::Enemy).moves.len();
    }
    all
}

/// Its moves keep their timing and strikes. None if they are too many.
pub(super) fn rules(kinds: &[Kind], build: usize, is_lone: bool) -> Option<Rules> {
    let lead = &kinds[0].scenario.builds[build].rules;
    let mut fighters = Side::BOTH.map(|side| lead.fighter(side).clone());
    let enemy = &mut fighters[Side::Enemy as usize];
    (enemy.moves, enemy.wake_up) = Default::default();
    for kind in kinds.iter().filter(|kind| kind.team == Side::Enemy) {
        for mut it in kind.scenario.builds[build].rules.fighter(Side::Enemy).moves.iter().cloned() {
            it.name = named(kind, is_lone, &it.name);
            (it.cooldown_ticks, it.charges, it.cancels, it.follows) = Default::default();
            enemy.moves.push(it);
        }
    }
    Rules::new(lead.arena_radius_um(), fighters, lead.statuses().into()).ok()
}

/// What the kinds share, the group's own keys, and under each kind all of its scenario's.
pub(super) fn resolved(file: &spec::File, kinds: &[Kind], is_lone: bool) -> Value {
    let (mut all, mut top) = (kinds[0].scenario.resolved.clone(), json!(file));
    top["director"] = json!(file.director.clone().unwrap_or_default());
    top["camera"] = json!(file.camera.clone().unwrap_or_default());
    top["friendly_fire"] = file.friendly_fire.unwrap_or(false).into();
    if !is_lone {
        let table = all.as_object_mut().expect("a scenario is a table");
        table.retain(|name, _| {
            SHARED.contains(&name.as_str()) || LAID_OVER[..1].contains(&name.as_str())
        });
        all["knobs"] = top["knobs"].take();
        all["curves"] = top["curves"].take();
    }
    for kind in kinds.iter().filter(|_| !is_lone) {
        let entry =
            &mut top[if kind.team == Side::Enemy { "enemies" } else { "allies" }][&kind.name];
        entry["from"] = Value::Null;
        let own = kind.scenario.resolved.as_object().into_iter().flatten();
        for (name, value) in
            own.filter(|(name, _)| !SHARED.contains(&name.as_str()) && *name != "arena")
        {
            entry[name] = value.clone();
        }
    }
    for name in OF_THE_GROUP {
        all[name] = top[name].take();
    }
    spec::drop_nulls(&mut all);
    all
}

//! Chooses the duels that can be fitted, and tells a log of another scenario.

use std::collections::{BTreeMap, BTreeSet};

use sparring_combat::{Move, Side};
use sparring_gate::figures::{counted, number};
use sparring_scenario::Scenario;
use sparring_sheet::find_name;
use sparring_telemetry::{Action, Fact, Stories, Story};

use crate::player::Subject;

// For a game's log, which has no fingerprint. All of these are our own choice.
/// Of a log's attacks, this share may be ones that the scenario leaves out.
const MOST_UNKNOWN: f64 = 0.1;
/// A game's frames, and its rounding, may put a telegraph off by this many seconds.
const TELEGRAPH_SLACK: f64 = 0.04;
const DAMAGE_SLACK: f64 = 0.04;
/// Hits of one attack, before their usual damage is held against the scenario's.
const LEAST_HITS: usize = 5;

/// Each player of the log who can be fitted. What is left out goes in `warnings`. Fails, with the
/// cause and the fix, if nobody can be.
pub fn subjects(
    log: Stories,
    scenario: &Scenario,
    warnings: &mut Vec<String>,
) -> Result<Vec<Subject>, String> {
    let moves = &scenario.builds[0].rules.fighter(Side::Enemy).moves;
    let names = Vec::from_iter(moves.iter().map(|it| &it.name));
    let attack_of = |name: &String| find_name(&names, name).filter(|&it| moves[it].is_attack());
    let judge = Judge {
        scenario,
        moves,
        logged_names: &log.attacks,
        places: log.attacks.iter().map(attack_of).collect(),
        fights: (0..scenario.builds.len()).map(|build| scenario.fingerprint(build)).collect(),
    };
    let (mut subjects, mut refusals) = (Vec::new(), Vec::new());
    for (name, duels) in log.players {
        match judge.subject(&name, duels, warnings) {
            Ok(subject) => subjects.push(subject),
            Err(cause) => refusals.push((name, cause)),
        }
    }
    if subjects.is_empty() {
        let empty = || {
            "it has no duel. Give a log from `sparring play`, `sparring run --events` or your game"
                .into()
        };
        return Err(refusals.into_iter().next().map_or_else(empty, |it| it.1));
    }
    warnings
        .extend(refusals.iter().map(|(name, cause)| format!("`{name}` is not fitted: {cause}")));
    Ok(subjects)
}

struct Judge<'a> {
    scenario: &'a Scenario,
    moves: &'a [Move],
    logged_names: &'a [String],
    /// The move of each of those.
    places: Vec<Option<usize>>,
    /// Each build's fingerprint.
    fights: Vec<String>,
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

impl Judge<'_> {
    fn build_of(&self, duel: &Story) -> Option<usize> {
        let names = Vec::from_iter(self.scenario.builds.iter().map(|it| &it.name));
        duel.build.as_ref().map_or(Some(0), |name| find_name(&names, name))
    }

    fn subject(
        &self,
        name: &str,
        mut duels: Vec<Story>,
        warnings: &mut Vec<String>,
    ) -> Result<Subject, String> {
        let (all, own) = (duels.len(), &self.scenario.name);
        let mut keep = |duels: &mut Vec<Story>,
                        is_kept: &dyn Fn(&Story) -> bool,
                        which: &str,
                        refusal: String| {
            let before = duels.len();
            duels.retain(is_kept);
            if duels.is_empty() {
                return Err(refusal);
            }
            let left_out = before - duels.len();
            warnings.extend((left_out > 0).then(|| {
                format!(
                    "left out {left_out} of the {} of `{name}`, which {which}",
                    counted(all as u64, "duel")
                )
            }));
            Ok(())
        };

        let is_of_this_fight = |it: &Story| {
            self.build_of(it)
                .is_some_and(|build| it.fight.as_ref().is_none_or(|it| *it == self.fights[build]))
        };
        let refusal = match (&duels[0], self.build_of(&duels[0])) {
            (Story { build: Some(build), .. }, None) => {
                format!(
                    "the log comes from another scenario: `{own}` has no build `{build}`. Give the one that was played"
                )
            }
            (Story { scenario: Some(other), .. }, _) if other != own => {
                format!(
                    "the log comes from another scenario, `{other}`, and not from `{own}`. Give the one that was played"
                )
            }
            (Story { fight, .. }, _) => format!(
                "the log comes from another scenario, or from `{own}` before a change or under another --set or --model. Give it as it was played. A playtest keeps that in fights/{}",
                fight.as_deref().unwrap_or_default()
            ),
        };
        keep(
            &mut duels,
            &is_of_this_fight,
            "come from another scenario, or another version of this one",
            refusal,
        )?;
        let refusal = "its fights share a `duel`. Give each fight its own".into();
        keep(&mut duels, &|it| !it.is_mixed, "start or end more than once", refusal)?;
        let refusal = "every try ran too badly to time a press by. Play again with less running beside the browser".into();
        keep(&mut duels, &|it| !it.ran_badly, "ran too badly to time a press by", refusal)?;
        if duels.iter().any(|it| it.is_whole) {
            keep(&mut duels, &|it| it.is_whole, "lack a start or an end", String::new())?;
        }
        let uses = |build| duels.iter().filter(|it| self.build_of(it) == Some(build)).count();
        let build = (0..self.fights.len()).max_by_key(|&it| uses(it)).unwrap_or(0);
        keep(
            &mut duels,
            &|it| self.build_of(it) == Some(build),
            "are of a build that it used less",
            String::new(),
        )?;

        self.check_events(&duels)?;
        let unmarked = Vec::from_iter(duels.iter().filter(|it| it.fight.is_none()));
        self.check_attacks(&unmarked).map_err(|cause| {
            format!("the log comes from another scenario: {cause}. Give the one that was played, or make `{own}` match the game")
        })?;
        let given_up = duels.iter().map(|it| it.given_up).sum::<u64>();
        warnings.extend((given_up > 0).then(|| {
            format!("`{name}` gave up {given_up} more before the end. If those were going badly, the bot is too good")
        }));
        duels.iter_mut().for_each(|it| self.translate(it));
        Ok(Subject { name: name.into(), build: self.scenario.builds[build].name.clone(), duels })
    }

    fn check_events(&self, duels: &[Story]) -> Result<(), String> {
        let has =
            |is_it: fn(Fact) -> bool| duels.iter().flat_map(|it| &it.facts).any(|it| is_it(it.1));
        if !has(|it| matches!(it, Fact::Press { action, .. } if action != Action::Other)) {
            return Err("it has no `player_press`, so it cannot say how anyone played. Log presses, as `sparring play` and `sparring run --events` do".into());
        }
        if !has(|it| matches!(it, Fact::Attack(_))) {
            return Err("it has no `enemy_attack_start`, so no press answers anything. Log the enemy's attacks".into());
        }
        Ok(())
    }

    /// Holds a game's attacks against the scenario's, by name, telegraph and damage.
    fn check_attacks(&self, duels: &[&Story]) -> Result<(), String> {
        let facts = || duels.iter().flat_map(|it| &it.facts);
        let attacks =
            facts().filter_map(|it| if let Fact::Attack(it) = it.1 { Some(it) } else { None });
        let unknown = Vec::from_iter(attacks.clone().filter(|&it| self.places[it].is_none()));
        if unknown.len() as f64 > MOST_UNKNOWN * attacks.clone().count() as f64 {
            let names = BTreeSet::from_iter(unknown.iter().map(|&it| &*self.logged_names[it]));
            let names = Vec::from_iter(names.into_iter().take(5)).join("`, `");
            return Err(format!(
                "{} of its {} attacks are none of the enemy's, such as `{names}`",
                unknown.len(),
                attacks.count()
            ));
        }
        let mut damages: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        for duel in duels {
            let hit = |time: f64| {
                duel.facts.iter().find_map(|it| match it.1 {
                    Fact::Hit(attack) if it.0 == time => Some(attack),
                    _ => None,
                })
            };
            let hurts = duel.facts.iter().filter_map(|it| match it.1 {
                Fact::Hurt { milli, .. } => Some((hit(it.0)?, milli as f64 / 1e3)),
                _ => None,
            });
            // A killing blow takes only the health that is left.
            let hurts = Vec::from_iter(hurts);
            hurts.iter().rev().skip(1).for_each(|it| damages.entry(it.0).or_default().push(it.1));
        }
        for (logged, definition) in self
            .places
            .iter()
            .enumerate()
            .filter_map(|(it, place)| Some((it, &self.moves[(*place)?])))
        {
            let name = &definition.name;
            let telegraphs = duels.iter().flat_map(|it| &it.telegraphs).filter(|it| it.0 == logged);
            let own = f64::from(definition.telegraph_ticks()) / f64::from(self.scenario.tick_hz);
            let longer = definition.hold.map_or(0, |it| it.most_ticks - it.least_ticks);
            let allowed = own - TELEGRAPH_SLACK
                ..=own + f64::from(longer) / f64::from(self.scenario.tick_hz) + TELEGRAPH_SLACK;
            if let Some(seen) =
                median(telegraphs.map(|it| it.1).collect()).filter(|it| !allowed.contains(it))
            {
                return Err(format!(
                    "`{name}` has a telegraph of {:.0} ms in it, and {:.0} ms here",
                    seen * 1e3,
                    own * 1e3
                ));
            }
            let hits = damages
                .remove(&logged)
                .filter(|it| it.len() >= LEAST_HITS && self.deals_plainly(definition));
            let own = Vec::from_iter(
                definition.strikes.iter().map(|it| f64::from(it.damage_milli) / 1e3),
            );
            let is_off = |seen: &f64| own.iter().all(|own| (seen - own).abs() > DAMAGE_SLACK * own);
            if let Some(seen) = hits.and_then(median).filter(is_off) {
                return Err(format!(
                    "`{name}` deals {} in it, and {} here",
                    number(seen),
                    number(own[0])
                ));
            }
        }
        Ok(())
    }

    /// Whether nothing can change what this move deals.
    fn deals_plainly(&self, definition: &Move) -> bool {
        let mut statuses = self.scenario.builds[0].rules.statuses().iter();
        definition.hold.is_none()
            && definition.bonus_when == Default::default()
            && statuses
                .all(|it| (it.damage_dealt_permille, it.damage_taken_permille) == (1000, 1000))
    }

    /// Makes a duel's attacks go by the scenario's moves, and drops those that it lacks.
    fn translate(&self, duel: &mut Story) {
        duel.facts.retain_mut(|(_, fact)| {
            if let Fact::Hurt { attack, .. } = fact {
                attack.take_if(|it| self.places[*it].is_none());
            }
            fact.attack_mut().is_none_or(|it| self.places[*it].map(|place| *it = place).is_some())
        });
    }
}

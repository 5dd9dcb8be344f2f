//! What follows from a row, at one setting of the knobs.

use sparring_ai::guard::Rule;
use sparring_ai::policy::Policy;
use sparring_ai::{Dice, Enemy, Stream};
use sparring_bout::unstable::Turn;
use sparring_bout::{Key, Need, Observer};
use sparring_combat::group::PLAYER;
use sparring_combat::{Rules, State};
use sparring_eval::{Contest, Error};
use sparring_policy::Scorer;
use sparring_scenario::Scenario;

use crate::columns::{Column, Row};
use crate::situation::{row_of, state_of};

/// All that follows from a row without the model.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub features: Vec<f64>,
    pub unclamped: Vec<f64>,
    /// For each action.
    pub vetoes: Vec<Option<Rule>>,
    /// What a model with an `action_masks` input is given.
    pub mask: u64,
}

impl Reading {
    /// Whether a file would show the two alike.
    pub fn shows_as(&self, other: &Self) -> bool {
        self.features == other.features && self.mask == other.mask && self.legal().eq(other.legal())
    }

    pub fn legal(&self) -> impl Iterator<Item = f64> {
        self.vetoes.iter().map(|it| it.is_none().into())
    }
}

pub(crate) struct Oracle {
    pub contest: Contest,
    /// The policy's place among all the kinds'.
    place: usize,
    /// In a group, a seat of the kind that has the policy.
    seat: Option<usize>,
    scorer: Box<dyn Scorer>,
}

impl Oracle {
    pub fn new(contest: Contest, place: usize) -> Result<Self, Error> {
        let seat = contest.group_of(0).and_then(|(group, roster)| {
            (1..roster.seats().len()).find(|&seat| {
                let kind = group.kind_at(seat);
                (kind.first.policies..kind.first.policies + kind.scenario.slots.len())
                    .contains(&place)
            })
        });
        if seat.is_none() && contest.scenario.group.is_some() {
            return Err(Error::Input(
                "no fighter has that policy, since its kind's `count` is 0. Name another".into(),
            ));
        }
        Ok(Self {
            scorer: contest.models[place].scorer().map_err(sparring_bout::Error::from)?,
            contest,
            place,
            seat,
        })
    }

    pub fn is_in_a_group(&self) -> bool {
        self.seat.is_some()
    }

    /// That of the enemy which has the policy.
    pub fn duel(&self) -> &Scenario {
        let kind =
            self.contest.group_of(0).zip(self.seat).map(|((group, _), seat)| group.kind_at(seat));
        kind.map_or(&self.contest.scenario, |kind| &kind.scenario)
    }

    /// The player has the first bot's build.
    pub fn rules(&self) -> &Rules {
        let in_room = self
            .contest
            .group_of(0)
            .zip(self.seat)
            .map(|((_, roster), seat)| roster.duel(seat, PLAYER));
        in_room.unwrap_or_else(|| self.contest.rules(0))
    }

    pub fn tick_hz(&self) -> u32 {
        self.contest.scenario.tick_hz
    }

    fn own_place(&self) -> usize {
        let first = self
            .contest
            .group_of(0)
            .zip(self.seat)
            .map(|((group, _), seat)| group.kind_at(seat).first.policies);
        self.place - first.unwrap_or(0)
    }

    /// What `--set` calls a key of this enemy's.
    pub fn key_of(&self, own: &str) -> String {
        let kind =
            self.contest.group_of(0).zip(self.seat).map(|((group, _), seat)| group.kind_at(seat));
        kind.map_or(own.into(), |it| {
            format!("{}.{}.{own}", ["allies", "enemies"][it.team as usize], it.name)
        })
    }

    pub fn policy(&self) -> &Policy {
        &self.duel().behaviour.policies[self.own_place()]
    }

    /// Whether its scores depend on earlier decisions, so that no one row gives them.
    pub fn has_memory(&self) -> bool {
        self.contest.scenario.slots[self.place].has_memory()
    }

    fn enter(&self, columns: &[Column], row: &[f64]) -> Result<(State, Enemy<'_>), String> {
        let mut enemy =
            Enemy::new(self.rules(), &self.duel().behaviour, Dice::new(0, "", 0, Stream::Enemy));
        Ok((state_of(columns, row, self.rules(), self.tick_hz(), enemy.memory_mut())?, enemy))
    }

    /// The same row, with the values that follow from others set to agree with them.
    pub fn tidied(&self, columns: &[Column], row: &[f64]) -> Option<Row> {
        let (state, enemy) = self.enter(columns, row).ok()?;
        Some(row_of(columns, self.rules(), self.tick_hz(), &state, enemy.memory()))
    }

    pub fn read(&self, columns: &[Column], row: &[f64]) -> Result<Reading, String> {
        let ((state, enemy), place, policy) =
            (self.enter(columns, row)?, self.own_place(), self.policy());
        let mut features = vec![0.0; policy.features.len()];
        enemy.peek(policy, &state, &mut features);
        Ok(Reading {
            features: features.into_iter().map(f64::from).collect(),
            unclamped: policy
                .features
                .iter()
                .map(|it| enemy.value_of(&it.value, &state) * it.scale + it.offset)
                .collect(),
            vetoes: (0..policy.actions.len())
                .map(|action| enemy.veto_of(place, action, &state))
                .collect(),
            mask: if self.contest.models[self.place].wants_masks() {
                enemy.legal_actions(place, &state)
            } else {
                u64::MAX
            },
        })
    }

    /// The model's own, before the guard and any temperature. They are NaN if it gives NaN.
    pub fn probabilities(&mut self, features: &[f64], mask: u64) -> Result<Vec<f64>, Error> {
        let observation = Vec::from_iter(features.iter().map(|&it| it as f32));
        let mut logits = vec![0.0; self.policy().actions.len()];
        self.scorer
            .score(&observation, &[mask], &mut logits)
            .map_err(sparring_bout::Error::from)?;
        Ok(softmax(&Vec::from_iter(logits.into_iter().map(f64::from))))
    }

    /// A row for each turn that the enemy takes against the player, in some duels of each bot of the build.
    pub fn sample(&self, columns: &[Column], duels: u64) -> Result<Vec<Row>, Error> {
        let (encounter, bots) = (&self.contest.encounter, &self.contest.scenario.bots);
        let (mut sampler, mut scorers) =
            (Sampler { oracle: self, columns, rows: Vec::new() }, encounter.scorers()?);
        for bot in bots.iter().filter(|it| it.build == bots[0].build) {
            // These are one person's duels, so only one has to practise.
            for duel in (0..duels).map(|it| it * sparring_bout::unstable::PEOPLE_AT_ONCE) {
                let mut bout = encounter.start(Key::new(&bot.name, duel))?;
                while let Need::Policy(_) = bout.advance(&mut sampler)? {
                    scorers.answer(&mut bout)?;
                }
            }
        }
        Ok(sampler.rows)
    }
}

struct Sampler<'a> {
    oracle: &'a Oracle,
    columns: &'a [Column],
    rows: Vec<Row>,
}

impl Observer for Sampler<'_> {
    fn turn_ended(&mut self, state: &State, enemy: &Enemy<'_>) {
        self.rows.push(row_of(
            self.columns,
            self.oracle.rules(),
            self.oracle.tick_hz(),
            state,
            enemy.memory(),
        ));
    }

    fn member_thought(&mut self, turn: &Turn<'_>) {
        if turn.target == PLAYER && std::ptr::eq(&turn.kind.scenario, self.oracle.duel()) {
            self.turn_ended(turn.state, turn.enemy);
        }
    }
}

pub(crate) fn softmax(scores: &[f64]) -> Vec<f64> {
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    // With every action masked, none has any chance.
    let weights = Vec::from_iter(
        scores.iter().map(|&it| if it == f64::NEG_INFINITY { 0.0 } else { libm::exp(it - best) }),
    );
    let total = weights.iter().sum::<f64>();
    weights.iter().map(|it| if total == 0.0 { 0.0 } else { it / total }).collect()
}

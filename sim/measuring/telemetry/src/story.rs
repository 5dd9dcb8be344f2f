//! A log's duels as what each player did and what came of it, from the optional events.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use sparring_combat::ControlLoss;
use sparring_eval::Error;
use sparring_eval::metrics::DuelEnd;

use crate::event::{Event, Kind, OUTCOMES};
use crate::fact::Fact;
use crate::fields::text_of;
use crate::log::Log;
use crate::time::{MICROS_PER_SECOND, TimeUnit};

/// All the duels of a log.
#[derive(Debug, Default)]
pub struct Stories {
    /// Each `bot`, with its duels in the order of their names.
    pub players: Vec<(String, Vec<Story>)>,
    /// The `attackId`s, by whose places the facts go. A missing one is empty.
    pub attacks: Vec<String>,
    pub warnings: Vec<String>,
}

/// One duel.
#[derive(Clone, Debug, Default)]
pub struct Story {
    pub scenario: Option<String>,
    pub fight: Option<String>,
    pub build: Option<String>,
    /// The tries that were given up just before it.
    pub given_up: u64,
    /// None unless the log has exactly one end for it.
    pub outcome: Option<DuelEnd>,
    /// Whether the log has both its start and its end, so that `micros` is its length.
    pub is_whole: bool,
    /// Whether it starts or ends more than once, as when fights share a name.
    pub is_mixed: bool,
    pub ran_badly: bool,
    /// From its first event to its last.
    pub micros: u64,
    /// Each with the seconds since its first event.
    pub facts: Vec<(f64, Fact)>,
    /// Each attack that has a `telegraphMs`, with that in seconds.
    pub telegraphs: Vec<(usize, f64)>,
}

impl Stories {
    /// Reads a log's text. `path` names it in messages.
    pub fn of(path: &Path, text: &str, unit: TimeUnit) -> Result<Self, Error> {
        Log::with(path, text, unit, |log| {
            let mut stories = Self { warnings: log.warnings(), ..Self::default() };
            let mut attacks = BTreeMap::new();
            for (name, duels) in log.bots.iter().filter(|(_, duels)| !duels.is_empty()) {
                let duels = duels.values().map(|events| Story::of(events, &mut attacks));
                stories.players.push((name.to_string(), duels.collect()));
            }
            stories.attacks = vec![String::new(); attacks.len()];
            attacks.into_iter().for_each(|(name, place)| stories.attacks[place] = name.into());
            stories
        })
    }

    /// Adds another log's duels. They stay apart from these, even where their names are the same.
    pub fn join(&mut self, other: Self) {
        let mut place_of = |name: &String| {
            self.attacks.iter().position(|it| it == name).unwrap_or_else(|| {
                self.attacks.push(name.clone());
                self.attacks.len() - 1
            })
        };
        let places = Vec::from_iter(other.attacks.iter().map(&mut place_of));
        for (name, mut duels) in other.players {
            for duel in &mut duels {
                let of_facts = duel.facts.iter_mut().filter_map(|it| it.1.attack_mut());
                let attacks = of_facts.chain(duel.telegraphs.iter_mut().map(|it| &mut it.0));
                attacks.for_each(|attack| *attack = places[*attack]);
            }
            match self.players.iter_mut().find(|it| it.0.to_lowercase() == name.to_lowercase()) {
                Some((_, known)) => known.extend(duels),
                None => self.players.push((name, duels)),
            }
        }
    }
}

impl Story {
    /// Takes one duel's sorted events.
    pub(crate) fn of<'a>(
        events: &[Event<'a>],
        attacks: &mut BTreeMap<Cow<'a, str>, usize>,
    ) -> Self {
        let (mut story, mut starts, mut ends) = (Self::default(), Vec::new(), Vec::new());
        let seconds = |micros: u64| micros as f64 / f64::from(MICROS_PER_SECOND);
        for event in events {
            story.micros = event.micros.abs_diff(events[0].micros);
            let mut attack = || {
                let next = attacks.len();
                *attacks.entry(text_of(event.attack.unwrap_or(""))).or_insert(next)
            };
            let fact = match event.kind {
                Kind::DuelStart { scenario, fight, build, given_up } => {
                    [story.scenario, story.fight, story.build] =
                        [scenario, fight, build].map(|json| json.map(|it| text_of(it).into()));
                    story.given_up = given_up.into();
                    starts.push(story.micros);
                    continue;
                }
                Kind::DuelEnd { outcome, ran_badly } => {
                    (story.outcome, story.ran_badly) =
                        (Some(OUTCOMES[usize::from(outcome)]), ran_badly);
                    ends.push(story.micros);
                    continue;
                }
                Kind::AttackStart { telegraph_micros } => {
                    let attack = attack();
                    story.telegraphs.extend(telegraph_micros.map(|it| (attack, seconds(it))));
                    Fact::Attack(attack)
                }
                Kind::AttackRelease => Fact::Release(attack()),
                Kind::Press { action, was_ignored } => {
                    Fact::Press { action, move_id: None, was_ignored }
                }
                Kind::Hit { .. } => Fact::Hit(attack()),
                Kind::PlayerDamaged { milli } => {
                    Fact::Hurt { attack: event.attack.map(|_| attack()), milli }
                }
                Kind::EnemyDamaged { milli } => Fact::Dealt { milli },
                Kind::ControlLost => Fact::ControlLost(ControlLoss::Hitstun),
                Kind::ControlRegained => Fact::ControlRegained,
            };
            story.facts.push((seconds(story.micros), fact));
        }
        story.is_mixed = starts.len().max(ends.len()) > 1;
        story.outcome.take_if(|_| story.is_mixed);
        if let ([start], [end]) = (&starts[..], &ends[..])
            && start <= end
        {
            (story.is_whole, story.micros) = (true, end - start);
        }
        story
    }

    /// The thousandths of a point that the player lost, and that its enemies did.
    pub fn damage_milli(&self) -> [u64; 2] {
        self.facts.iter().fold([0, 0], |[taken, dealt], (_, fact)| match fact {
            Fact::Hurt { milli, .. } => [taken.saturating_add(*milli), dealt],
            Fact::Dealt { milli } => [taken, dealt.saturating_add(*milli)],
            _ => [taken, dealt],
        })
    }
}

/// Whether these duels' events tell what the player lost, and what it dealt. A log with no hit and
/// some damage dealt is that of a player who was never hurt.
pub fn tells_damage<'a>(duels: impl Iterator<Item = &'a Story> + Clone) -> [bool; 2] {
    let has = |is_it: fn(&Fact) -> bool| {
        duels.clone().any(|story| story.facts.iter().any(|(_, fact)| is_it(fact)))
    };
    let is_dealt = has(|it| matches!(it, Fact::Dealt { .. }));
    let is_untouched = is_dealt && !has(|it| matches!(it, Fact::Hit(_)));
    [has(|it| matches!(it, Fact::Hurt { .. })) || is_untouched, is_dealt]
}

//! Simulated duels, as the log that a game would have written.

use serde::Serialize;
use serde_json::Number;
use sparring_combat::group::PLAYER;
use sparring_combat::{ControlLoss, Side};
use sparring_eval::batch::{Chunk, Worker};
use sparring_eval::duel::{Observer, Played};
use sparring_eval::metrics::Tally;
use sparring_eval::proof::{Avoidability, Finding};
use sparring_eval::run::Effort;
use sparring_eval::{Contest, Error, parallel};

use crate::event::{self, FIRST_OPTIONAL_TYPE, TYPES};
use crate::fact::{Fact, Witness, Witnessed};
use crate::time::MICROS_PER_SECOND;

/// How smoothly a duel that a person played ran.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Smoothness {
    pub frames: u32,
    pub dropped_frames: u32,
    pub input_delay_ms: Option<f64>,
    pub ran_badly: bool,
}

/// What the log of a person's try has, and that of a bot's duel lacks.
#[derive(Clone, Copy, Debug)]
pub struct Sitting {
    /// The tries that were given up since the last one that ended.
    pub given_up: u64,
    pub smoothness: Smoothness,
}

/// Plays this duel of the bot at this place in the scenario, adds it to the tally, and gives the
/// events that the fairness metrics need as JSON Lines.
pub fn export(
    contest: &Contest,
    bot: usize,
    duel: u64,
    tally: &mut Tally,
) -> Result<(Played, String), Error> {
    let account = Account::play(contest, &mut Worker::new(contest)?, bot, duel, tally)?;
    let is_needed = |line: &Line<'_>| TYPES[..FIRST_OPTIONAL_TYPE].contains(&line.kind);
    let text = json_lines(account.lines("").into_iter().filter(is_needed));
    Ok((account.played, text))
}

/// Plays again the try whose inputs the contest has, and gives all of its events.
pub fn export_try(contest: &Contest, duel: u64, sitting: Sitting) -> Result<String, Error> {
    let tally = &mut contest.new_tally(0);
    let account = Account::play(contest, &mut Worker::new(contest)?, 0, duel, tally)?;
    let fight = contest.scenario.fingerprint(contest.scenario.bots[0].build);
    let mut lines = account.lines(&fight);
    if let [start, .., end] = &mut lines[..] {
        (start.played_by, start.given_up) = (Some("person"), Some(sitting.given_up));
        end.smoothness = Some(sitting.smoothness);
    }
    Ok(json_lines(lines))
}

/// Plays every duel of every bot, and hands all of their events to `sink` in order.
pub fn export_run(
    contest: &Contest,
    effort: Effort<'_>,
    mut sink: impl FnMut(&str) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    parallel::map_in_order(
        effort.threads,
        contest.chunks(0..contest.scenario.duels),
        || Worker::new(contest),
        |worker, Chunk { bot, duels }| {
            let fight = contest.scenario.fingerprint(contest.scenario.bots[bot].build);
            let (mut text, mut tally) = (String::new(), contest.new_tally(bot));
            for duel in duels {
                let account = Account::play(contest, worker, bot, duel, &mut tally)?;
                text += &json_lines(account.lines(&fight));
            }
            (effort.progress)(tally.duels);
            Ok(text)
        },
        |text| sink(&text),
    )
}

fn json_lines<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> String {
    let json = |line| serde_json::to_string(&line).expect("our own types are valid JSON") + "\n";
    lines.into_iter().map(json).collect()
}

/// Declares a line whose fields are written in this order, and left out while they are `None`.
macro_rules! declare_line {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Default, Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Line<'a> {
            /// It comes first, so that a playtest's log is never taken for a run's and replaced.
            #[serde(skip_serializing_if = "Option::is_none")]
            played_by: Option<&'static str>,
            t: Option<Number>,
            #[serde(rename = "type")]
            kind: &'static str,
            bot: &'a str,
            duel: u64,
            tick: u32,
            $(#[serde(skip_serializing_if = "Option::is_none")] $field: Option<$type>,)*
            #[serde(flatten)]
            smoothness: Option<Smoothness>,
        }
    };
}

declare_line! {
    enemy_id: String,
    attack_id: &'a str,
    telegraph_ms: Number,
    was_evade_possible: bool,
    cause: &'static str,
    detail: &'static str,
    reason: &'static str,
    action: &'static str,
    move_id: &'a str,
    was_ignored: bool,
    amount: Number,
    scenario: &'a str,
    build: &'a str,
    fight: &'a str,
    given_up: u64,
    outcome: &'static str,
}

/// The proof of each hit, in order.
#[derive(Default)]
struct Proofs(Vec<Finding>);

impl Observer for Proofs {}

/// One duel, played.
struct Account<'a> {
    contest: &'a Contest,
    bot: usize,
    played: Played,
    facts: Vec<Witnessed>,
    proofs: Proofs,
}

impl<'a> Account<'a> {
    fn play(
        contest: &'a Contest,
        worker: &mut Worker<'_>,
        bot: usize,
        duel: u64,
        tally: &mut Tally,
    ) -> Result<Self, Error> {
        let (mut witness, mut proofs) = (Witness::new(contest.rules(bot)), Proofs::default());
        let both = &mut (&mut witness, &mut proofs);
        let played = match contest.scenario.group {
            Some(_) => worker.play_group_with_proofs(bot, duel, tally, both, |both, hit| {
                both.1.0.push(hit.finding);
            }),
            None => worker.play_duel_with_proofs(bot, duel, tally, both, |both, _, finding| {
                both.1.0.push(finding);
            }),
        }?;
        Ok(Self { contest, bot, played, facts: witness.facts, proofs })
    }

    fn lines(&self, fight: &'a str) -> Vec<Line<'a>> {
        let (scenario, counters) = (&self.contest.scenario, &self.played.counters);
        let start = Line {
            scenario: Some(&scenario.name),
            build: Some(&scenario.builds[scenario.bots[self.bot].build].name),
            fight: Some(fight),
            ..self.line(0, event::DUEL_START)
        };
        let mut proofs = self.proofs.0.iter().copied();
        let mut lines = vec![start];
        lines.extend(self.facts.iter().map(|it| self.line_of(it, &mut proofs)));
        // A hit reads best after all else on its tick, and before what it causes.
        let last = [event::HIT, event::PLAYER_DAMAGED, event::CONTROL_LOST];
        lines.sort_by_key(|line| (line.tick, last.iter().position(|&it| it == line.kind)));
        let end = self.line(counters.ticks as u32, event::DUEL_END);
        lines.push(Line { outcome: Some(counters.outcome.name()), ..end });
        lines
    }

    fn line(&self, tick: u32, kind: &'static str) -> Line<'a> {
        let (bot, duel) = (&self.contest.scenario.bots[self.bot].name, self.played.duel);
        Line { t: Some(self.milliseconds(tick)), kind, bot, duel, tick, ..Line::default() }
    }

    fn line_of(
        &self,
        &Witnessed { tick, seat, fact }: &Witnessed,
        proofs: &mut impl Iterator<Item = Finding>,
    ) -> Line<'a> {
        let (scenario, rules) = (&self.contest.scenario, self.contest.rules(self.bot));
        let enemy_moves = &rules.fighter(Side::Enemy).moves;
        let of_enemy = |kind, attack: Option<usize>| Line {
            enemy_id: match &scenario.group {
                Some(group) => (seat != PLAYER).then(|| group.name_at(seat)),
                None => Some(scenario.name.clone()),
            },
            attack_id: attack.map(|it| &*enemy_moves[it].name),
            ..self.line(tick, kind)
        };
        match fact {
            Fact::Attack(attack) => Line {
                telegraph_ms: Some(self.milliseconds(enemy_moves[attack].telegraph_ticks())),
                ..of_enemy(event::ATTACK_START, Some(attack))
            },
            Fact::Release(attack) => of_enemy(event::ATTACK_RELEASE, Some(attack)),
            Fact::Press { action, move_id, was_ignored } => Line {
                action: Some(action.name()),
                move_id: move_id.map(|id| &*rules.move_of(Side::Player, id).name),
                was_ignored: was_ignored.then_some(true),
                ..self.line(tick, event::PRESS)
            },
            Fact::Hit(attack) => {
                let Finding { verdict, detail, .. } = proofs.next().expect("each hit is judged");
                let cause =
                    if let Avoidability::Unavoidable(it) = verdict { Some(it) } else { None };
                Line {
                    was_evade_possible: Some(cause.is_none()),
                    cause: cause.map(|it| it.name()),
                    detail: cause.and(detail).map(|it| it.name()),
                    ..of_enemy(event::HIT, Some(attack))
                }
            }
            Fact::Hurt { attack, milli } => {
                Line { amount: Some(thousandths(milli)), ..of_enemy(event::PLAYER_DAMAGED, attack) }
            }
            Fact::Dealt { milli } => {
                Line { amount: Some(thousandths(milli)), ..of_enemy(event::ENEMY_DAMAGED, None) }
            }
            Fact::ControlLost(loss) => {
                let reason = match loss {
                    ControlLoss::Grab => "grab",
                    ControlLoss::Knockdown => "knockdown",
                    _ => "hitstun",
                };
                Line { reason: Some(reason), ..self.line(tick, event::CONTROL_LOST) }
            }
            Fact::ControlRegained => self.line(tick, event::CONTROL_REGAINED),
        }
    }

    /// To the nearest microsecond, so that times a whole number of those apart stay so.
    fn milliseconds(&self, ticks: u32) -> Number {
        let tick_hz = u64::from(self.contest.scenario.tick_hz);
        thousandths((u64::from(ticks) * u64::from(MICROS_PER_SECOND) + tick_hz / 2) / tick_hz)
    }
}

/// A whole number is written with no decimal point.
fn thousandths(count: u64) -> Number {
    let fraction = Number::from_f64(count as f64 / 1e3).filter(|_| !count.is_multiple_of(1000));
    fraction.unwrap_or((count / 1000).into())
}

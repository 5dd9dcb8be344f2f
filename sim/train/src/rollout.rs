//! Plays duels, and notes what followed each of the policy's decisions.

use sparring_ai::{Enemy, Record};
use sparring_combat::{Command, Event, EventKind, Rules, Side, State};
use sparring_eval::batch::{Chunk, Worker};
use sparring_eval::duel::{Observer, Played};
use sparring_eval::metrics::DuelEnd;
use sparring_eval::output::Results;
use sparring_eval::{Contest, parallel};

use crate::failure::Result;

/// A decision's credit for what follows falls by a factor of e in this long: about one exchange.
const CREDIT_SECONDS: f64 = 2.5;
/// A win or a loss is worth this much of a health bar, beyond the blow that brought it.
const OUTCOME_WORTH: f64 = 0.2;

/// What happened on some tick, or after some decision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Yield {
    /// How far the player drew ahead, in health bars. It stands for the win rate, which is one bit
    /// for hundreds of decisions, and so says little of any one.
    pub player_gain: f64,
    /// Attacks that the enemy began.
    pub attacks: f64,
    /// Unavoidable hits, reaction violations and stunlock chains.
    pub incidents: f64,
}

impl Yield {
    fn plus(self, other: Self, factor: f64) -> Self {
        Self {
            player_gain: self.player_gain + factor * other.player_gain,
            attacks: self.attacks + factor * other.attacks,
            incidents: self.incidents + factor * other.incidents,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Decision {
    pub bot: usize,
    pub observation: Vec<f32>,
    /// One bit for each action that the draw was among.
    pub candidates: u64,
    pub chosen: usize,
    /// The discounted sum of what came after.
    pub followed: Yield,
    tick: u32,
}

/// Plays these duels of every bot. Gives their metrics, and the decisions of the policy at this
/// place in which there was a choice.
pub fn play(
    contest: &Contest,
    policy: usize,
    duels: std::ops::Range<u64>,
    threads: usize,
) -> Result<(Results, Vec<Decision>)> {
    let (mut results, mut all) = (Results::empty(contest), Vec::new());
    parallel::map_in_order(
        threads,
        contest.chunks(duels),
        || Worker::new(contest),
        |worker, Chunk { bot, duels }| {
            let (mut tally, mut decisions) = (contest.new_tally(bot), Vec::new());
            for duel in duels {
                let mut diary = Diary::new(contest, policy, bot);
                let played = worker.play_duel(bot, duel, &mut tally, &mut diary)?;
                decisions.append(&mut diary.close(&played));
            }
            Ok((bot, tally, decisions))
        },
        |(bot, tally, mut decisions)| {
            results.bots[bot].tally.merge(&tally);
            all.append(&mut decisions);
            Ok(())
        },
    )?;
    Ok((results, all))
}

/// The decisions and yields of one duel.
struct Diary<'a> {
    contest: &'a Contest,
    rules: &'a Rules,
    policy: usize,
    bot: usize,
    /// The observation and logits of this turn, if the policy was asked.
    answer: Option<(Vec<f32>, Vec<f32>)>,
    player_lead: f64,
    decisions: Vec<Decision>,
    yields: Vec<(u32, Yield)>,
}

impl Observer for Diary<'_> {
    fn answered(&mut self, policy: usize, observation: &[f32], logits: &[f32]) {
        self.answer = (policy == self.policy).then(|| (observation.into(), logits.into()));
    }

    fn turn_ended(&mut self, state: &State, enemy: &Enemy<'_>) {
        let Some((observation, logits)) = self.answer.take() else { return };
        let mut candidates = self.considered(&logits, enemy.phase());
        for &record in enemy.records() {
            match record {
                Record::Vetoed { action, .. } => candidates &= !(1 << action),
                Record::Decided { chosen: Some(chosen), .. } if candidates.count_ones() > 1 => {
                    let (bot, tick, followed) = (self.bot, state.tick(), Yield::default());
                    self.decisions.push(Decision {
                        bot,
                        observation,
                        candidates,
                        chosen,
                        followed,
                        tick,
                    });
                    return;
                }
                _ => {}
            }
        }
    }

    fn stepped(&mut self, state: &State, _: [Command; 2], events: &[Event]) {
        let health = |side| {
            f64::from(state.body(side).health_milli)
                / f64::from(self.rules.fighter(side).health_milli)
        };
        let is_attack = |event: &&Event| {
            matches!((event.side, event.kind), (Side::Enemy, EventKind::MoveStarted(id))
                if self.rules.move_of(Side::Enemy, id).is_attack())
        };
        let (lead, attacks) =
            (health(Side::Player) - health(Side::Enemy), events.iter().filter(is_attack));
        let happened = Yield {
            player_gain: lead - self.player_lead,
            attacks: attacks.count() as f64,
            incidents: 0.0,
        };
        if happened != Yield::default() {
            self.yields.push((state.tick() - 1, happened));
        }
        self.player_lead = lead;
    }
}

impl<'a> Diary<'a> {
    fn new(contest: &'a Contest, policy: usize, bot: usize) -> Self {
        let (rules, decisions, yields) = (contest.rules(bot), Vec::new(), Vec::new());
        Self { contest, rules, policy, bot, answer: None, player_lead: 0.0, decisions, yields }
    }

    /// The `top_k` best actions that the phase allows, as the guard ranks them.
    fn considered(&self, logits: &[f32], phase: usize) -> u64 {
        let behaviour = &self.contest.scenario.behaviour;
        let barred = behaviour.phases[phase].barred_actions.get(self.policy).copied().unwrap_or(0);
        let mut ranked: Vec<_> =
            (0..logits.len()).filter(|action| barred >> action & 1 == 0).collect();
        ranked.sort_by(|&left, &right| logits[right].total_cmp(&logits[left]));
        let best = ranked.iter().take(behaviour.policies[self.policy].top_k);
        best.fold(0, |mask, action| mask | 1 << action)
    }

    fn close(mut self, played: &Played) -> Vec<Decision> {
        // A timeout is worth nothing either way, so running out the clock is never a goal.
        let player_gain = match played.counters.outcome {
            DuelEnd::Win => OUTCOME_WORTH,
            DuelEnd::Loss | DuelEnd::Draw => -OUTCOME_WORTH,
            DuelEnd::Timeout => 0.0,
        };
        self.yields.push((played.counters.ticks as u32, Yield { player_gain, ..Yield::default() }));
        let incident = Yield { incidents: 1.0, ..Yield::default() };
        self.yields.extend(played.incidents.iter().map(|it| (it.tick, incident)));
        self.yields.sort_by_key(|(tick, _)| *tick);

        let credit_ticks = CREDIT_SECONDS * f64::from(self.contest.scenario.tick_hz);
        let discount = |ticks: u32| libm::exp(-f64::from(ticks) / credit_ticks);
        let (mut later, mut later_tick) = (Yield::default(), u32::MAX);
        for decision in self.decisions.iter_mut().rev() {
            later = Yield::default().plus(later, discount(later_tick - decision.tick));
            while let Some((tick, happened)) =
                self.yields.pop_if(|(tick, _)| *tick >= decision.tick)
            {
                later = later.plus(happened, discount(tick - decision.tick));
            }
            (decision.followed, later_tick) = (later, decision.tick);
        }
        self.decisions
    }
}

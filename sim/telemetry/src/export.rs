//! A simulated duel, as the log that a game would have written.

use std::fmt::Write;

use serde_json::{Value, json};
use sparring_combat::group::PLAYER;
use sparring_combat::{
    Command, ControlLoss, Event, EventKind, Events, Move, Rules, Side, State, StrikeId,
};
use sparring_eval::batch::Worker;
use sparring_eval::duel::{JudgedHit, Observer, Played, Scene};
use sparring_eval::metrics::Tally;
use sparring_eval::proof::{Case, Finding, Verdict};
use sparring_eval::{Contest, Error};

use crate::event::{ATTACK_START, CONTROL_LOST, CONTROL_REGAINED, HIT};
use crate::time::MICROS_PER_SECOND;

/// Plays this duel of the bot at this place in the scenario, adds it to the tally, and gives its
/// events as JSON Lines.
pub fn export(
    contest: &Contest,
    bot: usize,
    duel: u64,
    tally: &mut Tally,
) -> Result<(Played, String), Error> {
    let (mut worker, mut exporter) = (Worker::new(contest)?, Exporter::new(contest, bot, duel));
    let played = match contest.scenario.group {
        Some(_) => worker.play_group_with_proofs(
            bot,
            duel,
            tally,
            &mut exporter,
            Exporter::judged_in_group,
        )?,
        None => worker.play_duel_with_proofs(bot, duel, tally, &mut exporter, Exporter::judged)?,
    };
    Ok((played, exporter.into_json_lines()))
}

struct Exporter<'a> {
    contest: &'a Contest,
    rules: &'a Rules,
    bot: &'a str,
    duel: u64,
    /// The name of the enemy whose event it is.
    enemy: String,
    /// Each with its tick, and its place among the events of that tick.
    lines: Vec<((u32, u8), Value)>,
}

impl<'a> Exporter<'a> {
    fn new(contest: &'a Contest, bot: usize, duel: u64) -> Self {
        let (rules, bot) = (contest.rules(bot), &contest.scenario.bots[bot].name);
        Self { contest, rules, bot, duel, enemy: contest.scenario.name.clone(), lines: Vec::new() }
    }

    fn into_json_lines(mut self) -> String {
        self.lines.sort_by_key(|(order, _)| *order);
        self.lines.iter().fold(String::new(), |mut text, (_, line)| {
            writeln!(text, "{line}").expect("a string takes any text");
            text
        })
    }

    /// To the nearest microsecond, so that times a whole number of those apart stay so.
    fn milliseconds(&self, ticks: u32) -> Value {
        let tick_hz = u64::from(self.contest.scenario.tick_hz);
        let micros = (u64::from(ticks) * u64::from(MICROS_PER_SECOND) + tick_hz / 2) / tick_hz;
        if micros.is_multiple_of(1000) { json!(micros / 1000) } else { json!(micros as f64 / 1e3) }
    }

    fn add(&mut self, tick: u32, kind: &str) -> &mut Value {
        let time = self.milliseconds(tick);
        let line =
            json!({ "t": time, "type": kind, "bot": self.bot, "duel": self.duel, "tick": tick });
        // A hit is judged after its tick was shown, but reads best before the stun that it causes.
        &mut self.lines.push_mut(((tick, u8::from(kind == CONTROL_LOST)), line)).1
    }

    fn add_of_attack(&mut self, tick: u32, kind: &str, attack: &Move) -> &mut Value {
        let enemy = self.enemy.clone();
        let line = self.add(tick, kind);
        (line["enemyId"], line["attackId"]) = (json!(enemy), json!(attack.name));
        line
    }

    fn judged(&mut self, case: &Case<'_>, _: Verdict) {
        self.add_hit(case.hit_tick, case.strike, case.examine(&mut Events::new()));
    }

    fn judged_in_group(&mut self, JudgedHit { scene, case, finding, .. }: &JudgedHit<'_>) {
        self.enemy = scene.group.name_at(case.seat);
        self.add_hit(case.hit_tick, scene.merged_strike(case.seat, case.strike), *finding);
    }

    fn add_hit(&mut self, tick: u32, strike: StrikeId, Finding { verdict, detail, .. }: Finding) {
        let line = self.add_of_attack(tick, HIT, self.rules.move_of(Side::Enemy, strike.move_id));
        line["wasEvadePossible"] = json!(!matches!(verdict, Verdict::Unavoidable(_)));
        if let Verdict::Unavoidable(cause) = verdict {
            line["cause"] = json!(cause.name());
            if let Some(detail) = detail {
                line["detail"] = json!(detail.name());
            }
        }
    }

    fn note(&mut self, events: &[Event]) {
        for event in events {
            match (event.side, event.kind) {
                (Side::Enemy, EventKind::MoveStarted(id)) => {
                    let attack = self.rules.move_of(Side::Enemy, id);
                    if attack.is_attack() {
                        self.add_of_attack(event.tick, ATTACK_START, attack)["telegraphMs"] =
                            self.milliseconds(attack.telegraph_ticks());
                    }
                }
                (Side::Player, EventKind::ControlLost(loss)) => {
                    self.add(event.tick, CONTROL_LOST)["reason"] = json!(match loss {
                        ControlLoss::Grab => "grab",
                        ControlLoss::Knockdown => "knockdown",
                        _ => "hitstun",
                    });
                }
                (Side::Player, EventKind::ControlRegained) => {
                    self.add(event.tick, CONTROL_REGAINED);
                }
                _ => {}
            }
        }
    }
}

impl Observer for Exporter<'_> {
    fn stepped(&mut self, _state: &State, _commands: [Command; 2], events: &[Event]) {
        self.note(events);
    }

    /// Attacks on allies are left out, as they are from the metrics.
    fn clashed(&mut self, scene: &Scene<'_>) {
        for event in scene
            .events
            .iter()
            .filter(|it| it.seat == PLAYER || scene.melee.target(it.seat) == Some(PLAYER))
        {
            self.enemy = scene.group.name_at(event.seat);
            self.note(scene.merged(event).as_slice());
        }
    }
}

//! One duel in the Chrome trace format, which Perfetto opens.

use serde_json::{Value, json};
use sparring_bout::unstable;
use sparring_combat::{EventKind, Side};
use sparring_eval::{Contest, Error};

use crate::actor::Actor;
use crate::laps::Laps;
use crate::rig::Rig;
use crate::tape::{Recorder, Tape};
use crate::worst::hook_names;
use crate::{Measured, Stage};

/// Each tick shows the pass in which it took its median time.
const PASSES: usize = 5;
const AI_THREAD: u32 = 1;
/// By side.
const MOVE_THREADS: [(u32, &str); 2] = [(3, "player's moves"), (2, "enemy's moves")];

/// The duel that holds the costliest tick, on the game's clock.
pub fn of_worst_duel(measured: &Measured<'_>) -> Result<Vec<u8>, Error> {
    let (variant, worst) = (measured.variant, &measured.worst[0]);
    let (contest, bot) = (&variant.contest, variant.bot_name(worst.bot));
    let tape = Recorder::new(contest)?.record(worst.bot, worst.duel)?;
    let rig = &mut Rig::new(contest, 1)?;
    let mut passes = vec![Vec::new(); tape.commands.len()];
    rig.actor_at(&tape, tape.commands.len() as u32)?;
    for _ in 0..PASSES {
        let mut actor = Actor::new(contest, &tape);
        for passes in &mut passes {
            rig.time_stages(&mut actor)?;
            passes.push(rig.laps.clone());
        }
    }

    let title =
        format!("{}: {bot}, duel {}, {}", contest.scenario.name, tape.duel, variant.label());
    let mut events = vec![metadata("process_name", AI_THREAD, &title)];
    let threads = [(AI_THREAD, "enemy AI")].into_iter().chain(MOVE_THREADS);
    events.extend(threads.map(|(thread, name)| metadata("thread_name", thread, name)));
    let mut timeline = Timeline { contest, tape: &tape, events, ai_free_ns: 0, moves: [None; 2] };
    let mut actor = Actor::new(contest, &tape);
    for (tick, passes) in (0..).zip(&mut passes) {
        passes.sort_by_key(Laps::total_ns);
        rig.time_tick(&mut actor)?;
        let laps = &passes[PASSES / 2];
        timeline.add_turn(tick, laps, &actor.goal_path(laps.seats));
        timeline.add_moves(&actor);
    }
    Side::BOTH.into_iter().for_each(|side| timeline.end_move(side, actor.tick()));

    let replay = variant.replay.of(bot, tape.duel, None);
    let about = json!({ "format": 1, "replay": replay, "worst_tick": worst.tick });
    let trace =
        json!({ "traceEvents": timeline.events, "displayTimeUnit": "ns", "otherData": about });
    Ok(format!("{trace}\n").into_bytes())
}

struct Timeline<'a> {
    contest: &'a Contest,
    tape: &'a Tape,
    events: Vec<Value>,
    /// Slices of a thread may not overlap, so a turn that overruns its tick delays the next.
    ai_free_ns: u64,
    /// Each side's move in hand, with its first tick.
    moves: [Option<(&'a str, u32)>; 2],
}

impl Timeline<'_> {
    fn start_ns(&self, tick: u32) -> u64 {
        u64::from(tick) * 1_000_000_000 / u64::from(self.contest.scenario.tick_hz)
    }

    fn add_turn(&mut self, tick: u32, laps: &Laps, goal_path: &str) {
        let start_ns = self.start_ns(tick).max(self.ai_free_ns);
        self.ai_free_ns = start_ns + laps.total_ns();
        let is_decision = self.tape.decision_ticks.binary_search(&tick).is_ok();
        let whole = if is_decision { Stage::Decision } else { Stage::Tick };
        let details = json!({ "tick": tick, "goal_path": goal_path });
        self.events.push(slice(whole.name(), AI_THREAD, start_ns, laps.total_ns(), details));
        // Turns are too thin to see across a whole duel, and a counter shows where to zoom in.
        self.events.push(json!({
            "name": "enemy AI", "ph": "C", "pid": 1, "tid": AI_THREAD,
            "ts": microseconds(start_ns), "args": { "ns": laps.total_ns() },
        }));
        let mut hooks = hook_names(self.contest, laps).into_iter();
        for (stage, offset_ns, length_ns) in laps.spans().filter(|span| span.0 != Stage::Tick) {
            let details =
                if stage == Stage::Lua { json!({ "hook": hooks.next() }) } else { json!({}) };
            self.events.push(slice(
                stage.name(),
                AI_THREAD,
                start_ns + offset_ns,
                length_ns,
                details,
            ));
        }
    }

    fn add_moves(&mut self, actor: &Actor<'_>) {
        for event in unstable::last_events(&actor.bout) {
            match event.kind {
                EventKind::MoveStarted(id) => {
                    self.end_move(event.side, event.tick);
                    let name = &self.contest.rules(self.tape.bot).move_of(event.side, id).name;
                    self.moves[event.side as usize] = Some((name.as_str(), event.tick));
                }
                EventKind::MoveEnded(_) => self.end_move(event.side, event.tick),
                _ => {}
            }
        }
    }

    fn end_move(&mut self, side: Side, end_tick: u32) {
        if let Some((name, tick)) = self.moves[side as usize].take() {
            let (start_ns, end_ns) = (self.start_ns(tick), self.start_ns(end_tick));
            let (thread, details) = (MOVE_THREADS[side as usize].0, json!({ "tick": tick }));
            self.events.push(slice(name, thread, start_ns, end_ns - start_ns, details));
        }
    }
}

fn microseconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1000.0
}

fn slice(name: &str, thread: u32, start_ns: u64, length_ns: u64, details: Value) -> Value {
    // As a difference, so that a reader who adds them as floats finds no overlap with the next.
    let (start, end) = (microseconds(start_ns), microseconds(start_ns + length_ns));
    json!({
        "name": name, "cat": if thread == AI_THREAD { "ai" } else { "move" }, "ph": "X",
        "pid": 1, "tid": thread,
        "ts": start, "dur": end - start, "args": details,
    })
}

fn metadata(kind: &str, thread: u32, name: &str) -> Value {
    json!({ "name": kind, "ph": "M", "pid": 1, "tid": thread, "args": { "name": name } })
}

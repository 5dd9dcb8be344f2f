//! One tick split into stages.

use std::time::Instant;

use sparring_ai::script::Hook;
use sparring_bout::Observer;
use sparring_bout::unstable::{Lap, Turn};

use crate::Stage;
use crate::hardware::nanoseconds_since;

/// A tick's stages in the order that they ran. Each lap ends where the next begins.
#[derive(Clone, Debug)]
pub(crate) struct Laps {
    start: Instant,
    /// With the nanoseconds from the start to each one's end.
    ends: Vec<(Stage, u64)>,
    /// Each hook that ran, with the seat and its script's place.
    pub hooks: Vec<(usize, usize, Hook)>,
    /// In a group: the seat that is thinking, and a bit for each that has.
    seat: usize,
    pub seats: u32,
    /// The place of each policy that was answered.
    pub answers: Vec<usize>,
    pub lua_steps: u64,
    /// The place of the policy that was asked.
    pub policy: Option<usize>,
    /// The stage that is running, and so would be the one to call a script.
    caller: Stage,
}

impl Laps {
    pub fn new() -> Self {
        // More than a tick has, so that no lap includes an allocation.
        const ROOM: usize = 1024;
        let (ends, hooks) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        let caller = Stage::Interrupts;
        Self {
            seat: 0,
            seats: 0,
            answers: Vec::with_capacity(ROOM),
            start: Instant::now(),
            ends,
            hooks,
            lua_steps: 0,
            policy: None,
            caller,
        }
    }

    #[inline]
    pub fn begin(&mut self) {
        self.ends.clear();
        self.hooks.clear();
        self.answers.clear();
        self.seats = 0;
        (self.lua_steps, self.policy, self.caller) = (0, None, Stage::Interrupts);
        self.start = Instant::now();
    }

    /// Gives the time since the last lap to this stage.
    #[inline]
    pub fn end(&mut self, stage: Stage) {
        self.ends.push((stage, nanoseconds_since(self.start)));
    }

    /// Ends the last lap of a turn in which the enemy slept, or used a policy's answer.
    #[inline]
    pub fn finish(&mut self) {
        if self.ends.is_empty() {
            self.end(Stage::Tick);
        } else if self.policy.is_some() {
            self.end(Stage::Guard);
        }
    }

    /// Each lap's stage, start and length.
    pub fn spans(&self) -> impl Iterator<Item = (Stage, u64, u64)> {
        self.ends.iter().scan(0, |last_ns, &(stage, end_ns)| {
            let start_ns = std::mem::replace(last_ns, end_ns);
            Some((stage, start_ns, end_ns - start_ns))
        })
    }

    pub fn total_ns(&self) -> u64 {
        self.ends.last().map_or(0, |&(_, end_ns)| end_ns)
    }

    /// The sum of a stage's laps, if it ran.
    pub fn of(&self, stage: Stage) -> Option<u64> {
        self.spans().filter(|span| span.0 == stage).map(|span| span.2).reduce(|sum, ns| sum + ns)
    }
}

/// The clock, as a bout's observer. It takes the time of scripts out of the stage that calls them.
impl Observer for Laps {
    const TIMES_STAGES: bool = true;

    #[inline]
    fn answered(&mut self, policy: usize, _: &[f32], _: &[f32]) {
        self.answers.push(policy);
    }

    fn directed(&mut self, next_seat: Option<usize>) {
        self.end(Stage::Director);
        (self.seat, self.caller) = (next_seat.unwrap_or(0), Stage::Interrupts);
        self.seats |= next_seat.map_or(0, |seat| 1 << seat);
    }

    /// A command that needed no model has just been steered round the room.
    fn member_thought(&mut self, _: &Turn<'_>) {
        self.end(if self.answers.is_empty() { Stage::Director } else { Stage::Guard });
    }

    #[inline]
    fn lap(&mut self, lap: Lap) {
        match lap {
            Lap::Reacted => {
                self.end(Stage::Interrupts);
                self.caller = Stage::Goals;
            }
            Lap::Pursued => self.end(Stage::Goals),
            Lap::Observed => self.end(Stage::Observe),
            Lap::CallsScript => self.end(self.caller),
            Lap::Collected => self.end(Stage::LuaGc),
            Lap::Hooked { script, hook, steps } => {
                self.end(Stage::Lua);
                self.hooks.push((self.seat, script, hook));
                self.lua_steps += u64::from(steps);
            }
        }
    }
}

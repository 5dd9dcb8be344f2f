//! What a hook has spent of its steps, and of its work inside the library.

use std::cell::Cell;

use mlua::{Error, Result, Value};

/// Calls, returns and turns of a loop in one hook: a thousand times what a real one takes.
const MOST_STEPS: i32 = 100_000;
/// Entries and bytes that the library may handle in one hook. It is our own choice: enough to
/// empty a queue of 10,000 from its front, and about a second at the worst.
const MOST_WORK: u64 = 100_000_000;
/// Passing over this many slots of a table, empty or not, is one unit of work.
const SLOTS_A_UNIT: u64 = 4;

/// Work has a budget apart from steps, so that a script's count of steps does not depend on it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter {
    /// Below zero only for a moment, after [`Meter::refund`].
    steps: Cell<i32>,
    work: Cell<u64>,
    /// The work that each further step may stand for.
    step_work: Cell<u64>,
    /// The most slots that a table of this hook is known to have. Luau does not tell a table's
    /// own, and an emptied table keeps them.
    most_slots: Cell<u64>,
}

impl Meter {
    /// Starts again from what another has spent.
    #[inline]
    pub fn reset_to(&self, other: &Self) {
        self.steps.set(other.steps.get());
        self.work.set(other.work.get());
        self.step_work.set(other.step_work.get());
        self.most_slots.set(other.most_slots.get());
    }

    pub fn steps(&self) -> u32 {
        self.steps.get().max(0).unsigned_abs()
    }

    #[inline]
    pub fn step(&self) -> Result<()> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MOST_STEPS {
            return Err(out_of_steps());
        }
        match self.step_work.get() {
            0 => Ok(()),
            work => self.charge(work),
        }
    }

    /// Gives back steps that are the sandbox's, and not the script's.
    pub fn refund(&self, steps: i32) {
        self.steps.set(self.steps.get() - steps);
    }

    /// Call it before the work is done, since nothing can stop a library function half way.
    #[inline]
    pub fn charge(&self, work: u64) -> Result<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() > MOST_WORK { Err(out_of_work()) } else { Ok(()) }
    }

    /// Each step from here to the hook's end costs at least this much work.
    pub fn raise_step_work(&self, work: u64) {
        self.step_work.set(self.step_work.get().max(work));
    }

    pub fn note_slots(&self, slots: u64) {
        self.most_slots.set(self.most_slots.get().max(slots));
    }

    pub fn most_slots(&self) -> u64 {
        self.most_slots.get()
    }

    /// Charges for passing over every slot of a table.
    #[inline]
    pub fn charge_walk(&self) -> Result<()> {
        self.charge(self.most_slots() / SLOTS_A_UNIT)
    }

    /// The same for the options of a goal or an order, if it has any.
    #[inline]
    pub fn charge_options(&self, options: &Value) -> Result<()> {
        if options.is_table() { self.charge_walk() } else { Ok(()) }
    }
}

#[cold]
fn out_of_steps() -> Error {
    Error::runtime(format!("the script took more than its {MOST_STEPS} steps; is a loop endless?"))
}

#[cold]
fn out_of_work() -> Error {
    Error::runtime(format!(
        "the script's tables and strings took more than its {} million units of work; \
         is a large one sorted, searched or shifted again and again?",
        MOST_WORK / 1_000_000
    ))
}

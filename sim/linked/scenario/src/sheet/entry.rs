//! One move of a sheet, gathered from its rows.

use sparring_combat::limits::STRIKES_PER_MOVE;

use super::cells::{Cell, Cells, Fault, Values};
use super::keys::{STUNS, is_of_a_hit};
use super::notation::Aftermath;
use crate::problems::Origin;

pub(super) struct Entry {
    pub name: String,
    pub origin: Origin,
    /// The first row's cells, and from any row those that a move has once.
    pub cells: Cells,
    pub later_hits: Vec<(Origin, Cells)>,
    /// Whether one cell gave several windows.
    pub has_windows_in_a_cell: bool,
    pub aftermath: Aftermath,
    pub is_hitstun_a_word: bool,
    /// With any, the rest is not to be used.
    pub faults: Vec<Fault>,
}

impl Entry {
    pub fn new(name: String, origin: Origin, mut values: Values) -> Self {
        values.cells.remove("gap");
        let mut entry = Self {
            name,
            origin: origin.clone(),
            cells: values.cells,
            later_hits: Vec::new(),
            has_windows_in_a_cell: false,
            aftermath: values.aftermath,
            is_hitstun_a_word: values.is_hitstun_a_word,
            faults: values.faults,
        };
        entry.add_windows(&origin, &Cells::new(), &values.later_windows);
        entry
    }

    /// Takes a further row.
    pub fn add_hit(&mut self, origin: Origin, values: Values) {
        self.faults.extend(values.faults);
        if !self.faults.is_empty() {
            return;
        }
        self.aftermath = self.aftermath.max(values.aftermath);
        self.is_hitstun_a_word |= values.is_hitstun_a_word;
        let (of_hit, of_move): (Cells, Cells) =
            values.cells.into_iter().partition(|(key, _)| is_of_a_hit(key));
        for (key, cell) in of_move {
            if self.cells.entry(key).or_insert(cell.clone()).0 != cell.0 {
                let text = format!(
                    "the rows of `{}` differ in their {key}. A move has one, so leave it empty in all rows but one",
                    self.name
                );
                return self.faults.push(Fault::mistake(&origin, text));
            }
        }
        self.later_hits.push((origin.clone(), of_hit.clone()));
        self.add_windows(&origin, &of_hit, &values.later_windows);
    }

    fn add_windows(&mut self, origin: &Origin, shared: &Cells, windows: &[[u32; 2]]) {
        for &[gap, active] in windows {
            let own = [("gap", gap), ("active", active)];
            let mut cells = shared.clone();
            cells.extend(own.map(|(key, frames)| (key, (Cell::Frames(frames), origin.clone()))));
            self.later_hits.push((origin.clone(), cells));
            self.has_windows_in_a_cell = true;
        }
        if self.later_hits.len() >= STRIKES_PER_MOVE {
            let text = format!("a move can have at most {STRIKES_PER_MOVE} hit windows. Split it");
            self.faults.push(Fault::mistake(origin, text));
        }
    }

    /// The cells of each hit window, in order.
    pub fn hits(&self) -> impl Iterator<Item = &Cells> {
        [&self.cells].into_iter().chain(self.later_hits.iter().map(|(_, cells)| cells))
    }

    /// A time of one of its hits, or else of its first row.
    pub fn frames(&self, hit: &Cells, key: &str, frame_rate: Option<u32>) -> Option<u32> {
        hit.get(key).or(self.cells.get(key))?.0.frames(frame_rate)
    }

    /// Turns `total` into a recovery, and each advantage into the stun that gives it after the last window's first frame.
    pub fn work_out_figures(&mut self, frame_rate: Option<u32>) -> Result<(), Fault> {
        if let Some((total, origin)) = self.cells.remove("total") {
            let frames = |hit, key| self.frames(hit, key, frame_rate);
            let window = |hit| Some(frames(hit, "gap").unwrap_or(0) + frames(hit, "active")?);
            let windows = self.hits().map(window).sum::<Option<u32>>();
            let Some((windup, windows)) = frames(&self.cells, "windup").zip(windows) else {
                let text = "it has a `total`, but no `startup` or no `active`. Fill them in";
                return Err(Fault::unclear(&origin, text));
            };
            let recovery = total.frames(frame_rate).and_then(|it| it.checked_sub(windup + windows));
            let text = "it is active after its `total`, as a projectile is. Write the fighter's own active frames";
            let recovery = recovery.ok_or_else(|| Fault::unclear(&origin, text))?;
            self.cells.insert("recovery", (Cell::Frames(recovery), origin));
        }
        for (stun, figure) in STUNS {
            let Some((Cell::Advantage(advantage), origin)) = self.cells.remove(figure) else {
                continue;
            };
            let last = self.hits().last().unwrap_or(&self.cells);
            let [active, recovery] =
                ["active", "recovery"].map(|it| self.frames(last, it, frame_rate));
            let Some((active, recovery)) = active.zip(recovery) else {
                let text =
                    format!("it has an `{figure}`, but no `active` or no `recovery`. Fill them in");
                return Err(Fault::unclear(&origin, text));
            };
            let frames = (active + recovery).checked_add_signed(advantage).ok_or_else(|| {
                let text = format!(
                    "it is {advantage} in `{figure}`, but ends {} frames after it connects. Correct one of them",
                    active + recovery
                );
                Fault::unclear(&origin, text)
            })?;
            self.cells.insert(stun, (Cell::Frames(frames), origin));
        }
        Ok(())
    }
}

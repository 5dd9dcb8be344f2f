//! A sheet of frame data with no scenario round it. A frame is a tick.

use std::path::Path;

use sparring_combat::limits::SPAN_TICKS;
use sparring_combat::{Move, Role, Span, Strike};

use super::cells::{Cell, Kind};
use super::rows::{Cells, Entry, Rows, at};
use crate::Problems;
use crate::files::Files;

const REQUIRED: [&str; 4] = ["active", "recovery", "hitstun", "blockstun"];
const OPTIONAL: [&str; 3] = ["startup", "windup", "gap"];

/// Attacks that have a timeline and stuns, and nothing else.
pub struct FrameSheet {
    /// In the order of their rows.
    pub moves: Vec<SheetMove>,
    pub warnings: Vec<String>,
}

pub struct SheetMove {
    pub definition: Move,
    /// False where the cell is empty, as a knockdown's often is. The strikes then have no stun.
    pub has_hitstun: bool,
    /// Likewise, as for a throw.
    pub has_blockstun: bool,
}

impl FrameSheet {
    pub fn read(path: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let text = Files::default().text(path).map_err(|cause| {
            problems.add(at(path, None), cause);
            problems.clone()
        })?;
        let columns = REQUIRED.into_iter().chain(OPTIONAL).map(|key| (key, Kind::Frames));
        let rows = Rows::read(path, &text.content, &Vec::from_iter(columns), &REQUIRED)?;
        if !rows.entries.iter().any(|entry| entry.cells.contains_key("windup")) {
            problems.add(
                at(path, None),
                "no move has a `startup` or `windup`. Add one of those columns",
            );
            return Err(problems);
        }
        let convert = |entry: &Entry| {
            let message = |cause| format!("`{}` {cause}", entry.name);
            attack(entry).map_err(|cause| problems.add(entry.origin.clone(), message(cause))).ok()
        };
        let moves = rows.entries.iter().filter_map(convert).collect();
        if problems.is_empty() {
            Ok(Self { moves, warnings: rows.warnings.lines() })
        } else {
            Err(problems)
        }
    }
}

fn attack(entry: &Entry) -> Result<SheetMove, String> {
    let frames = |cells: &Cells, key| match cells.get(key).or(entry.cells.get(key)) {
        Some(&(Cell::Frames(frames), _)) => Some(frames),
        _ => None,
    };
    let needed = |key, name| {
        frames(&entry.cells, key).ok_or(format!("has no {name}. Fill it in, or remove the row"))
    };
    let mut definition = Move::default();
    (definition.name, definition.role) = (entry.name.clone(), Role::Attack);
    definition.windup_ticks = needed("windup", "`startup` or `windup`")?;
    definition.recovery_ticks = needed("recovery", "`recovery`")?;
    let mut end = definition.windup_ticks;
    for cells in [&entry.cells].into_iter().chain(entry.later_hits.iter().map(|(_, cells)| cells)) {
        let active = frames(cells, "active").filter(|&active| active > 0);
        let start = end + frames(cells, "gap").unwrap_or(0);
        end = start + active.ok_or("has no `active` frame. Write 1 or more, or remove the row")?;
        let mut strike = Strike::default();
        strike.window = Span { start, end };
        strike.hitstun_ticks = frames(cells, "hitstun").unwrap_or(0);
        strike.blockstun_ticks = frames(cells, "blockstun").unwrap_or(0);
        definition.strikes.push(strike);
    }
    definition.active_ticks = end - definition.windup_ticks;
    let stuns = definition.strikes.iter().map(|it| it.hitstun_ticks.max(it.blockstun_ticks));
    if stuns.fold(definition.total_ticks(), u32::max) > SPAN_TICKS {
        return Err(format!("lasts or stuns too long. Write at most {SPAN_TICKS} frames"));
    }
    let [has_hitstun, has_blockstun] =
        ["hitstun", "blockstun"].map(|key| entry.cells.contains_key(key));
    Ok(SheetMove { definition, has_hitstun, has_blockstun })
}

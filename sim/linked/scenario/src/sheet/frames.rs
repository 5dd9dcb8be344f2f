//! A sheet of frame data with no scenario round it. A frame is a tick.

use std::path::Path;

use sparring_combat::limits::SPAN_TICKS;
use sparring_combat::{Move, Role, Span, Strike};

use super::cells::{Cell, Cells, Fault};
use super::entry::Entry;
use super::headings::Headings;
use super::keys::STUNS;
use super::notation::Aftermath;
use super::rows::{Rows, at};
use super::{Purpose, SheetOptions, tabs};
use crate::Problems;
use crate::files::Files;
use crate::problems::Origin;

/// Attacks that have a timeline and stuns, and nothing else.
pub struct FrameSheet {
    /// In the order of their rows.
    pub moves: Vec<SheetMove>,
    /// Among them, one for each move that was skipped.
    pub warnings: Vec<String>,
}

pub struct SheetMove {
    pub definition: Move,
    /// False where the cell is empty, as a knockdown's often is. The strikes then have no stun.
    pub has_hitstun: bool,
    /// Likewise, as for a throw.
    pub has_blockstun: bool,
    /// False where a hit leaves the defender in the air, on the ground or able to block.
    pub is_plain_stun: bool,
    /// False where the sheet gives advantage alone. The move then has a made-up length that yields it.
    pub has_length: bool,
}

impl FrameSheet {
    pub fn read(path: &Path) -> Result<Self, Problems> {
        Self::read_with(path, &SheetOptions::default())
    }

    /// A move whose rows are unclear is skipped with a warning. It is an error if all are.
    pub fn read_with(path: &Path, options: &SheetOptions) -> Result<Self, Problems> {
        let refuse = |origin, cause| {
            let mut problems = Problems::default();
            problems.add(origin, cause);
            problems
        };
        let headings = Headings::new(options, Purpose::FrameData)
            .map_err(|cause| refuse(Origin::Option("--column".into()), cause))?;
        let text = tabs::text_of(&Files::default(), path, &headings)
            .map_err(|cause| refuse(at(path, None), cause))?;
        let Rows { entries, mut warnings, .. } = Rows::read(path, &text.content, &headings)?;
        let (mut moves, mut problems) = (Vec::new(), Problems::default());
        for entry in entries {
            let name = entry.name.clone();
            match attack(entry, options.frame_rate) {
                Ok(attack) => moves.push(attack),
                Err(Fault { origin, text, .. }) => {
                    let named = text.strip_prefix("it ").map(|rest| format!("`{name}` {rest}"));
                    problems.add(origin.clone(), named.as_ref().unwrap_or(&text));
                    warnings.push((origin, format!("skipped `{name}`: {text}")));
                }
            }
        }
        warnings.sort_by(|left, right| left.0.cmp(&right.0));
        let warnings = warnings.iter().map(|(origin, text)| format!("{origin}: {text}")).collect();
        if moves.is_empty() { Err(problems) } else { Ok(Self { moves, warnings }) }
    }
}

fn attack(mut entry: Entry, frame_rate: Option<u32>) -> Result<SheetMove, Fault> {
    if !entry.faults.is_empty() {
        return Err(entry.faults.swap_remove(0));
    }
    let has_length = !make_up_length(&mut entry);
    entry.work_out_figures(frame_rate)?;
    let lacks = |what: &str| Fault::unclear(&entry.origin, format!("it has no {what}"));
    let frames = |hit: &Cells, key: &str| entry.frames(hit, key, frame_rate);
    let mut definition = Move::default();
    (definition.name, definition.role) = (entry.name.clone(), Role::Attack);
    definition.windup_ticks =
        frames(&entry.cells, "windup").ok_or_else(|| lacks("`startup` or `windup`. Fill it in"))?;
    definition.recovery_ticks =
        frames(&entry.cells, "recovery").ok_or_else(|| lacks("`recovery`. Fill it in"))?;
    let mut end = definition.windup_ticks;
    for hit in entry.hits() {
        let active = frames(hit, "active").filter(|&active| active > 0);
        let start = end + frames(hit, "gap").unwrap_or(0);
        end = start + active.ok_or_else(|| lacks("`active` frame. An attack has 1 or more"))?;
        let mut strike = Strike::default();
        strike.window = Span { start, end };
        strike.hitstun_ticks = frames(hit, "hitstun").unwrap_or(0);
        strike.blockstun_ticks = frames(hit, "blockstun").unwrap_or(0);
        definition.strikes.push(strike);
    }
    definition.active_ticks = end - definition.windup_ticks;
    let stuns = definition.strikes.iter().map(|it| it.hitstun_ticks.max(it.blockstun_ticks));
    if stuns.fold(definition.total_ticks(), u32::max) > SPAN_TICKS {
        let text = format!("it lasts or stuns too long. Write at most {SPAN_TICKS} frames");
        return Err(Fault::mistake(&entry.origin, text));
    }
    Ok(SheetMove {
        definition,
        has_hitstun: entry.cells.contains_key("hitstun") && !entry.is_hitstun_a_word,
        has_blockstun: entry.cells.contains_key("blockstun"),
        is_plain_stun: entry.aftermath == Aftermath::Stunned,
        has_length,
    })
}

/// Gives the shortest length that fits to a move with advantages and no length, and says whether it did.
/// Advantages and links are the same whatever the length is.
fn make_up_length(entry: &mut Entry) -> bool {
    let has = |key: &str| entry.cells.contains_key(key);
    let advantages = STUNS.iter().filter_map(|(_, figure)| match entry.cells.get(figure) {
        Some(&(Cell::Advantage(frames), _)) => Some(frames),
        _ => None,
    });
    let Some(worst) = advantages.min() else { return false };
    let has_stun = entry.hits().any(|hit| STUNS.iter().any(|(stun, _)| hit.contains_key(stun)));
    if has_stun || (has("active") && (has("recovery") || has("total"))) {
        return false;
    }
    let cell = |frames| (Cell::Frames(frames), entry.origin.clone());
    entry.cells.remove("total");
    entry.cells.entry("active").or_insert(cell(1));
    entry.cells.insert("recovery", cell(worst.min(0).unsigned_abs()));
    true
}

//! The cells of one row become values.

use std::collections::BTreeMap;

use serde_json::Value;
use sparring_combat::limits::DUEL_TICKS;
use sparring_sheet::{Row, SheetError};

use super::Purpose;
use super::columns::{Columns, Field};
use super::headings::{TIME_UNITS, Unit};
use super::keys::Kind;
use super::notation::{self, Aftermath, Impact};
use crate::problems::Origin;
use crate::units::Time;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    /// At the sheet's own rate.
    Frames(u32),
    /// In seconds or milliseconds.
    Time(Time),
    /// The least and the greatest of a range of times.
    Times(Box<[Cell; 2]>),
    /// In frames, at the sheet's own rate.
    Advantage(i32),
    /// As a scenario file would have it.
    Value(Value),
}

impl Cell {
    /// Whether it is what a tidy designer puts in a column that does not apply.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Frames(frames) => *frames == 0,
            Self::Time(_) => false,
            Self::Times(ends) => ends.iter().all(Self::is_zero),
            Self::Advantage(frames) => *frames == 0,
            Self::Value(value) => *value == 0.0 || *value == false,
        }
    }

    /// A time to the nearest frame. One that is far too long stays too long, and small enough to add up.
    pub fn frames(&self, frame_rate: Option<u32>) -> Option<u32> {
        match self {
            Self::Frames(frames) => Some(*frames),
            Self::Time(time) => {
                Some((time.exact_ticks(frame_rate?).round() as u32).min(DUEL_TICKS))
            }
            Self::Times(_) | Self::Advantage(_) | Self::Value(_) => None,
        }
    }
}

/// Cells by key, each with where it was written.
pub(super) type Cells = BTreeMap<&'static str, (Cell, Origin)>;

/// Why a move cannot be taken from its rows.
pub(super) struct Fault {
    pub origin: Origin,
    /// The cause and the fix.
    pub text: String,
    /// Whether the row may well be right, in a notation that is not understood here.
    pub is_unclear: bool,
}

impl Fault {
    pub fn mistake(origin: &Origin, text: impl Into<String>) -> Self {
        Self { origin: origin.clone(), text: text.into(), is_unclear: false }
    }

    pub fn unclear(origin: &Origin, text: impl Into<String>) -> Self {
        Self { is_unclear: true, ..Self::mistake(origin, text) }
    }
}

enum Refusal {
    Mistake(SheetError),
    Unclear(SheetError),
}

impl From<SheetError> for Refusal {
    fn from(error: SheetError) -> Self {
        Self::Mistake(error)
    }
}

/// What one row says.
#[derive(Default)]
pub(super) struct Values {
    pub cells: Cells,
    /// The gap and active frames of each window after the first, where one cell holds several.
    pub later_windows: Vec<[u32; 2]>,
    pub aftermath: Aftermath,
    /// Whether `hitstun` is a word such as `KD`.
    pub is_hitstun_a_word: bool,
    pub faults: Vec<Fault>,
}

impl Values {
    pub fn read(row: Row<'_>, columns: &Columns, origin: &Origin) -> Self {
        let mut reader = Reader { row, columns, origin, impact: None, values: Self::default() };
        for field in &columns.fields {
            let (error, is_unclear) = match reader.cell(field) {
                Ok(cell) => {
                    let cell = cell.filter(|cell| !(field.is_zero_empty && cell.is_zero()));
                    reader.values.cells.extend(cell.map(|it| (field.key, (it, origin.clone()))));
                    continue;
                }
                Err(Refusal::Mistake(error)) => (error, false),
                Err(Refusal::Unclear(error)) => (error, true),
            };
            let fault = Fault::mistake(origin, format!("{}. {}", error.cause, error.fix));
            reader.values.faults.push(Fault { is_unclear, ..fault });
        }
        if reader.values.faults.is_empty() {
            let outcome = reader.impact_to_active().and_then(|()| reader.startup_to_windup());
            reader.values.faults.extend(outcome.err());
        }
        reader.values
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.faults.is_empty() && self.aftermath == Aftermath::Stunned
    }
}

struct Reader<'a> {
    row: Row<'a>,
    columns: &'a Columns,
    origin: &'a Origin,
    /// The startup, if it is more than a number.
    impact: Option<Impact>,
    values: Values,
}

impl Reader<'_> {
    /// None for a cell that is empty, says so, or gives no number.
    fn cell(&mut self, field: &Field) -> Result<Option<Cell>, Refusal> {
        let (row, text) = (self.row, notation::plain(self.row.text(field.column)));
        if notation::is_empty(&text) {
            return Ok(None);
        }
        let value = match field.kind {
            Kind::Time if field.key == "tracking" && !has_digit(&text) => text.into(),
            Kind::Times => return self.times(field, &text).map(Some),
            Kind::Time | Kind::Advantage => return self.timed(field, &text),
            Kind::Number | Kind::Metres | Kind::Degrees | Kind::TurnRate => {
                self.number(field, &text)?.into()
            }
            Kind::Flag => row.flag(field.column)?.into(),
            Kind::Word => text.replace([' ', '-'], "_").into(),
            Kind::Name => row.text(field.column).into(),
        };
        Ok(Some(Cell::Value(value)))
    }

    fn number(&self, field: &Field, text: &str) -> Result<f64, Refusal> {
        // A wiki lists the damage of each hit, so its `5,20` is not five and a fifth.
        let may_be_a_list = self.columns.is_named_by_input
            || self.impact.is_some()
            || !self.values.later_windows.is_empty();
        if (may_be_a_list && field.key == "damage" && text.contains(','))
            || (has_digit(text) && !is_number(text))
        {
            let fix = "Write one number, such as 1250 or 0.25, and give a further hit its own row";
            return Err(Refusal::Unclear(self.row.cell_error(
                field.column,
                "that is not a number",
                fix,
            )));
        }
        let parts = if let Some(Unit::Parts(parts)) = field.unit { parts } else { 1.0 };
        Ok(self.row.number(field.column)? / parts)
    }

    /// Such as `600ms`, `0~54` or `0 to 900ms`. The last unit serves for both ends.
    fn times(&self, field: &Field, text: &str) -> Result<Cell, Refusal> {
        let ends = ["..", "to", "~", "-"].iter().find_map(|mark| text.split_once(mark));
        let (least, most) = ends.filter(|(least, _)| !least.is_empty()).unwrap_or((text, text));
        let [(least, own_unit), (most, unit)] =
            [least, most].map(|end| amount_and_unit(end.trim()));
        if !is_number(least) || !is_number(most) {
            let fix = "Write one time, or two as in 0~900ms";
            return Err(Refusal::Unclear(self.row.cell_error(
                field.column,
                "that is not a range of times",
                fix,
            )));
        }
        let field = Field { kind: Kind::Time, ..*field };
        let ends =
            [self.amount(&field, least, own_unit.or(unit))?, self.amount(&field, most, unit)?];
        Ok(Cell::Times(ends.into()))
    }

    fn timed(&mut self, field: &Field, text: &str) -> Result<Option<Cell>, Refusal> {
        let (amount, own_unit) = amount_and_unit(text);
        let is_in_frames = field.unit.is_none_or(|unit| unit == Unit::Frames);
        // In Tekken, `+5s` is five frames and a stagger.
        let is_stagger = field.kind == Kind::Advantage
            && is_in_frames
            && text.strip_suffix('s').is_some_and(|frames| frames.parse::<i32>().is_ok());
        if is_stagger || !is_number(amount) {
            let is_stun = ["hitstun", "on_hit", "blockstun", "on_block"].contains(&field.key);
            if let Some(aftermath) = notation::aftermath(text).filter(|_| is_stun) {
                return self.note_aftermath(field, aftermath, None);
            }
            if is_in_frames && field.kind == Kind::Advantage {
                let has_range = self.impact.is_some_and(|impact| impact.count.is_some());
                if let Some((frames, aftermath)) = notation::advantage(text, has_range) {
                    return self.note_aftermath(field, aftermath, Some(Cell::Advantage(frames)));
                }
            }
            if is_in_frames && let Some(frames) = self.frames_in_notation(field.key, text) {
                return Ok(Some(Cell::Frames(frames)));
            }
            if has_digit(text) || is_stun {
                return Err(
                    self.unclear(field, "that is not a number, or a notation with one meaning")
                );
            }
        }
        match self.amount(field, amount, own_unit) {
            Err(_) if field.key == "active" && is_in_frames && text.contains(',') => {
                let fix = "For two windows, put a space after the comma";
                let error = self.row.cell_error(field.column, "that is not whole frames", fix);
                Err(Refusal::Unclear(error))
            }
            outcome => Ok(Some(outcome?)),
        }
    }

    fn unclear(&self, field: &Field, objection: &str) -> Refusal {
        Refusal::Unclear(self.row.cell_error(field.column, objection, "Write a plain number"))
    }

    fn note_aftermath(
        &mut self,
        field: &Field,
        aftermath: Aftermath,
        figure: Option<Cell>,
    ) -> Result<Option<Cell>, Refusal> {
        let is_of_a_hit = ["hitstun", "on_hit"].contains(&field.key);
        let can_be_played =
            aftermath == Aftermath::Stunned || (is_of_a_hit && aftermath == Aftermath::Floored);
        if self.columns.purpose == Purpose::Scenario && !can_be_played {
            return Err(self.unclear(field, "the rules have no such state"));
        }
        if is_of_a_hit {
            self.values.aftermath = aftermath;
            self.values.is_hitstun_a_word = field.key == "hitstun";
        }
        Ok(figure)
    }

    fn frames_in_notation(&mut self, key: &str, text: &str) -> Option<u32> {
        match key {
            "startup" => {
                self.impact = notation::impact(text);
                Some(self.impact?.first)
            }
            "recovery" => notation::recovery(text),
            "active" => {
                // Capcom gives the first and last active frame. Any other range is a length that varies.
                if let Some((first, count)) = notation::frame_range(text) {
                    let (startup, _) = self.values.cells.get("startup")?;
                    return (*startup == Cell::Frames(first)).then_some(count);
                }
                let windows = notation::windows(text)?;
                self.values.later_windows = windows[1..].to_vec();
                Some(windows[0][1])
            }
            _ => None,
        }
    }

    fn amount(
        &self,
        field: &Field,
        amount: &str,
        own_unit: Option<Unit>,
    ) -> Result<Cell, SheetError> {
        let refuse = |objection, fix| Err(self.row.cell_error(field.column, objection, fix));
        let amount = self.row.number_within(field.column, amount)?;
        if amount < 0.0 && field.kind == Kind::Time {
            return refuse("a time cannot be negative", "Write 0 or more");
        }
        let time = match own_unit.or(field.unit) {
            // A bare 0 says that the column does not apply, whatever its unit.
            _ if amount == 0.0 && own_unit.is_none() && field.key != "startup" => None,
            Some(Unit::Milliseconds) => Some(Time::Milliseconds(amount.abs())),
            Some(Unit::Seconds) => Some(Time::Seconds(amount.abs())),
            _ => None,
        };
        let frames = match (time, self.columns.frame_rate) {
            (Some(time), Some(_)) if field.kind == Kind::Time => return Ok(Cell::Time(time)),
            (Some(time), Some(rate)) => time.exact_ticks(rate).round().copysign(amount),
            (Some(_), None) => {
                let fix = "Write a whole number of frames, or give --frame-rate";
                return refuse("that is not whole frames", fix);
            }
            (None, _) => amount,
        };
        if frames.abs() > DUEL_TICKS.into() {
            refuse("that is too long", "Write a number of frames")
        } else if frames.fract() != 0.0 {
            let fix = "Write a whole number of frames, or a time with its unit, as in 250ms";
            refuse("that is not whole frames", fix)
        } else if field.kind == Kind::Advantage {
            Ok(Cell::Advantage(frames as i32))
        } else {
            Ok(Cell::Frames(frames as u32))
        }
    }

    /// Tekken's sheets have no `active`: `i12` is one frame, and `i12~13` is two.
    fn impact_to_active(&mut self) -> Result<(), Fault> {
        let Some(Impact { count, is_marked, .. }) = self.impact else { return Ok(()) };
        let (cells, is_alone) =
            (&mut self.values.cells, self.columns.purpose == Purpose::FrameData);
        let is_needed = ["on_hit", "on_block", "total"].iter().any(|key| cells.contains_key(key));
        let active = cells.get("active").map(|(cell, _)| cell.clone());
        match (active, count) {
            (None, _) if is_marked && (count.is_some() || !self.columns.has("active")) => {
                if is_alone || is_needed || count.is_some() {
                    cells.insert("active", (Cell::Frames(count.unwrap_or(1)), self.origin.clone()));
                }
                Ok(())
            }
            (_, None) => Ok(()),
            (None, Some(_)) if is_alone => Ok(()),
            (Some(active), Some(count)) if active == Cell::Frames(count) => Ok(()),
            _ => Err(Fault::unclear(
                self.origin,
                "`startup` is a range that is not its `active` frames. Write one number",
            )),
        }
    }

    /// A fighting game's startup counts the first active frame, and a windup does not. A time has no frame to count.
    fn startup_to_windup(&mut self) -> Result<(), Fault> {
        let Some((startup, origin)) = self.values.cells.remove("startup") else { return Ok(()) };
        let refuse = |text: &str| Err(Fault::mistake(self.origin, text));
        let windup = match startup {
            Cell::Frames(0) => {
                return refuse(
                    "`startup` is 0, but it counts the first active frame. Write 1 or more",
                );
            }
            Cell::Frames(startup) => Cell::Frames(startup - 1),
            time => time,
        };
        match self.values.cells.insert("windup", (windup.clone(), origin)) {
            Some((given, _)) if given != windup => {
                refuse("`startup` is not `windup` + 1. Correct one, or leave it empty")
            }
            _ => Ok(()),
        }
    }
}

fn amount_and_unit(text: &str) -> (&str, Option<Unit>) {
    let split = |&(word, unit): &(&str, Unit)| Some((text.strip_suffix(word)?, Some(unit)));
    TIME_UNITS.iter().find_map(split).unwrap_or((text, None))
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// With either decimal mark.
fn is_number(text: &str) -> bool {
    text.trim().replace(',', ".").parse::<f64>().is_ok()
}

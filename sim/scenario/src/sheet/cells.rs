//! The columns of a move sheet, and what their cells may hold.

use serde_json::Value;
use sparring_combat::limits::DUEL_TICKS;
use sparring_sheet::{Column, Row, SheetError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Whole frames, or a time with its unit.
    Time,
    /// Whole frames alone.
    Frames,
    Number,
    Flag,
    /// One of a few words, in any letter case.
    Word,
    Name,
}

/// The keys that a move has once.
pub(super) const MOVE_COLUMNS: [(&str, Kind); 15] = [
    ("startup", Kind::Frames),
    ("windup", Kind::Time),
    ("recovery", Kind::Time),
    ("cue", Kind::Time),
    ("cooldown", Kind::Time),
    ("tracking", Kind::Time),
    ("stamina", Kind::Number),
    ("charges", Kind::Number),
    ("tracking_speed", Kind::Number),
    ("heal", Kind::Number),
    ("role", Kind::Word),
    ("invulnerable", Kind::Word),
    ("parry", Kind::Word),
    ("armour", Kind::Word),
    ("grants", Kind::Name),
];

/// The keys that each hit window has. All but the first two make a move strike.
pub(super) const HIT_COLUMNS: [(&str, Kind); 15] = [
    ("gap", Kind::Time),
    ("active", Kind::Time),
    ("hitstun", Kind::Time),
    ("blockstun", Kind::Time),
    ("damage", Kind::Number),
    ("reach", Kind::Number),
    ("arc", Kind::Number),
    ("direction", Kind::Number),
    ("poise_damage", Kind::Number),
    ("stamina_damage", Kind::Number),
    ("pushback", Kind::Number),
    ("threat", Kind::Word),
    ("unparryable", Kind::Flag),
    ("knockdown", Kind::Flag),
    ("inflicts", Kind::Name),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    /// At the sheet's own rate.
    Frames(u32),
    /// As a scenario file would have it.
    Value(Value),
}

impl Cell {
    /// None for a cell that is empty, or says so.
    pub fn read(row: &Row<'_>, column: Column, kind: Kind) -> Result<Option<Self>, SheetError> {
        let text = row.text(column).to_lowercase();
        if matches!(&*text, "" | "-" | "–" | "—" | "n/a") {
            return Ok(None);
        }
        let value = match kind {
            Kind::Time | Kind::Frames => return Self::time(row, column, &text, kind).map(Some),
            Kind::Number => row.number(column)?.into(),
            Kind::Flag => row.flag(column)?.into(),
            Kind::Word => text.replace([' ', '-'], "_").into(),
            Kind::Name => row.text(column).into(),
        };
        Ok(Some(Self::Value(value)))
    }

    fn time(row: &Row<'_>, column: Column, text: &str, kind: Kind) -> Result<Self, SheetError> {
        let split = |&unit: &&'static str| Some((text.strip_suffix(unit)?, unit));
        let (amount, unit) = ["ms", "s", "f"].iter().find_map(split).unwrap_or((text, "f"));
        let amount = row.number_within(column, amount)?;
        if amount < 0.0 {
            Err(row.cell_error(column, "a time cannot be negative", "Write 0 or more"))
        } else if unit != "f" && kind == Kind::Time {
            Ok(Self::Value(format!("{}{unit}", amount.abs()).into()))
        } else if unit != "f" || amount.fract() != 0.0 {
            let unit =
                if kind == Kind::Time { ", or a time with its unit, as in 250ms" } else { "" };
            let fix = format!("Write a whole number of frames{unit}");
            Err(row.cell_error(column, "that is not whole frames", fix))
        } else if amount > DUEL_TICKS.into() {
            Err(row.cell_error(column, "that is too long", "Write a number of frames"))
        } else {
            Ok(Self::Frames(amount as u32))
        }
    }

    /// Whether it is what a tidy designer puts in a column that does not apply.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Frames(frames) => *frames == 0,
            Self::Value(value) => *value == 0.0 || *value == false,
        }
    }
}

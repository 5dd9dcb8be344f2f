//! Settles which columns of a sheet are read, from their headings and from what stands under them.

use std::collections::BTreeSet;
use std::path::Path;

use sparring_sheet::{Column, Sheet, SheetError};

use super::headings::{GUARD_RECOVERY, Headings, INPUT, MOVE, Match, Unit, name_and_unit};
use super::keys::{Kind, STUNS, is_zero_empty};
use super::{Purpose, notation};

type Text<'t> = Sheet<&'t [u8]>;

pub(super) struct Field {
    pub key: &'static str,
    pub kind: Kind,
    pub column: Column,
    /// The one that its heading gives.
    pub unit: Option<Unit>,
    pub is_zero_empty: bool,
}

pub(super) struct Columns {
    pub purpose: Purpose,
    pub frame_rate: Option<u32>,
    pub name: Column,
    /// Whether moves are named by their buttons, as a fighting game's are.
    pub is_named_by_input: bool,
    pub fields: Vec<Field>,
    pub warnings: Vec<String>,
}

/// The cells of a column, other than the empty ones.
struct Contents(Vec<String>);

impl Contents {
    fn of(mut sheet: Text<'_>, keys: [&str; 4]) -> [Self; 4] {
        let (columns, mut contents) = (keys.map(|it| sheet.column(it)), keys.map(|_| Self(vec![])));
        // A faulty row is reported when the rows are read.
        while let Ok(Some(row)) = sheet.next_row() {
            for (column, Self(cells)) in columns.iter().zip(&mut contents) {
                let cell = column.map(|column| row.text(column)).filter(|cell| !cell.is_empty());
                cells.extend(cell.map(String::from));
            }
        }
        contents
    }

    fn distinct(&self) -> usize {
        BTreeSet::from_iter(&self.0).len()
    }

    fn has_advantage(&self, needs_sign: bool) -> bool {
        self.0.iter().map(|cell| notation::plain(cell)).any(|cell| {
            let digits = cell.strip_prefix(['+', '-', '±']).or((!needs_sign).then_some(&*cell));
            digits.is_some_and(|digits| digits.starts_with(|it: char| it.is_ascii_digit()))
        })
    }
}

impl Columns {
    /// With the sheet, before its first row.
    pub fn open<'t>(
        path: &Path,
        text: &'t str,
        headings: &Headings<'_>,
    ) -> Result<(Text<'t>, Self), SheetError> {
        let mut sheet = headings.open(path, text)?;
        for (key, heading) in &headings.mapped {
            if !heading.is_empty() && sheet.column(key).is_none() {
                let cause = format!("no column is left for `{key}` under the heading `{heading}`");
                return Err(sheet.error(cause, format!("Correct the heading{}", unread(&sheet))));
            }
        }
        let [names, inputs, on_hit, on_block] =
            Contents::of(headings.open(path, text)?, [MOVE, INPUT, "on_hit", "on_block"]);
        let mut name = sheet.required(MOVE);
        if let Some(mut other) = sheet.column(INPUT) {
            if inputs.distinct() > names.distinct() {
                std::mem::swap(&mut name, &mut other);
            }
            sheet.ignore(other);
        }
        let mut columns = Self {
            purpose: headings.purpose,
            frame_rate: headings.options.frame_rate,
            name,
            is_named_by_input: headings.key_of(sheet.heading(name)).is_some_and(|it| it.0 == INPUT),
            fields: Vec::new(),
            warnings: Vec::new(),
        };
        columns.ignore_false_figures(&mut sheet, headings, [on_hit, on_block]);
        for &(key, kind) in headings.keys.iter().filter(|it| ![MOVE, INPUT].contains(&it.0)) {
            if let Some(column) = sheet.column(key) {
                let (name, unit) = name_and_unit(sheet.heading(column), kind);
                let is_zero_empty = name == GUARD_RECOVERY || is_zero_empty(key);
                columns.fields.push(Field { key, kind, column, unit, is_zero_empty });
            }
        }
        if columns.purpose == Purpose::FrameData {
            columns.check_frame_data(&sheet, headings)?;
        }
        if !sheet.ignored().is_empty() {
            columns.warnings.push(format!("ignored the columns {}", listed(sheet.ignored())));
        }
        Ok((sheet, columns))
    }

    pub fn has(&self, key: &str) -> bool {
        self.fields.iter().any(|field| field.key == key)
    }

    /// `Block` may say whether a move can be blocked, `On Hit` may name a poison, and `Total` may sum damage.
    fn ignore_false_figures(
        &mut self,
        sheet: &mut Text<'_>,
        headings: &Headings<'_>,
        contents: [Contents; 2],
    ) {
        let is_scenario = self.purpose == Purpose::Scenario;
        let guessed = |sheet: &Text<'_>, key: &str| {
            let column = sheet.column(key).filter(|_| !headings.mapped.contains_key(key))?;
            Some((column, name_and_unit(sheet.heading(column), Kind::Time)))
        };
        if let Some((column, (name, None))) = guessed(sheet, "total")
            && (is_scenario && name == "total")
        {
            sheet.ignore(column);
        }
        let has = |key| sheet.column(key).is_some();
        let has_length =
            (has("recovery") || has("total")) && (has("active") || self.is_named_by_input);
        let has_signs = contents.iter().any(|cells| cells.has_advantage(true));
        for ((stun, figure), cells) in STUNS.into_iter().zip(contents) {
            let Some((column, (name, _))) = guessed(sheet, figure) else { continue };
            if (["hit", "block"].contains(&&*name) && !has_signs)
                || (is_scenario && !cells.has_advantage(false))
            {
                sheet.ignore(column);
            } else if is_scenario && !has_length {
                let heading = listed(&[sheet.heading(column).into()]);
                self.warnings.push(format!(
                    "{heading} gives no `{stun}` without the columns `active` and `recovery`; add them"
                ));
                sheet.ignore(column);
            }
        }
    }

    fn check_frame_data(
        &mut self,
        sheet: &Text<'_>,
        headings: &Headings<'_>,
    ) -> Result<(), SheetError> {
        let lacks = |keys: &[&str]| {
            let cause = format!("the header has no column `{}`", keys.join("` or `"));
            let fix = format!("Add it{}{}", headings.advice(keys[0]), unread(sheet));
            Err(sheet.error(cause, fix))
        };
        let has_stun = self.has("hitstun") || self.has("blockstun");
        let mut needed = vec![&["startup", "windup"][..]];
        if has_stun {
            needed.extend([&["active"][..], &["recovery", "total"]]);
        }
        if let Some(keys) = needed.iter().find(|keys| !keys.iter().any(|key| self.has(key))) {
            return lacks(keys);
        }
        for [(stun, figure), (other_stun, other_figure)] in [STUNS, [STUNS[1], STUNS[0]]] {
            let is_waived = [stun, figure].iter().any(|key| headings.mapped.contains_key(key));
            if self.has(stun) || self.has(figure) || is_waived {
                continue;
            }
            // Published sheets often give one of the two. A sheet in our own keys has more likely misspelt the other.
            let other = sheet.column(other_stun).or(sheet.column(other_figure));
            let other = other.and_then(|column| headings.key_of(sheet.heading(column)));
            if other.is_none_or(|other| other == (other_stun, Match::Exact)) {
                return lacks(&[stun, figure]);
            }
            self.warnings
                .push(format!("no column gives `{stun}` or `{figure}`, so that is left empty"));
        }
        let is_timed = |it: &&Field| matches!(it.unit, Some(Unit::Milliseconds | Unit::Seconds));
        match self.fields.iter().find(is_timed) {
            Some(field) if self.frame_rate.is_none() => Err(sheet.error(
                format!("{} is not in frames", listed(&[sheet.heading(field.column).into()])),
                "Give the frames in a second, as in --frame-rate 60",
            )),
            _ => Ok(()),
        }
    }
}

/// The end of a fix, with the headings that are still to be had.
fn unread(sheet: &Text<'_>) -> String {
    match sheet.ignored() {
        [] => String::new(),
        ignored => format!(". The unread headings are {}", listed(ignored)),
    }
}

fn listed(headings: &[String]) -> String {
    format!("`{}`", headings.join("`, `").replace(char::is_control, " "))
}

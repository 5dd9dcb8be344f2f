//! A log in CSV, as an analytics tool exports it, becomes the JSON objects of the plain format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde_json::value::RawValue;
use sparring_eval::Error;
use sparring_sheet::{Column, Row, Sheet, SheetError, find_name};

use crate::columns::{CLOCKS, Meaning, expected_headings};
use crate::event::{TYPES, is_optional};
use crate::fields::{Field, digest, shown, text_of};
use crate::time::{TimeUnit, is_date, parse_time};

/// How databases and data frames write a cell with no value.
const NULLS: [&str; 5] = ["", "null", "\\N", "undefined", "nan"];

#[derive(Default)]
pub(crate) struct CsvLog {
    /// Each row's line, and the row as a JSON object.
    pub objects: Vec<(u64, String)>,
    pub warnings: Vec<String>,
}

struct Heading {
    meaning: Meaning,
    text: String,
    /// Known for a column that may hold a time.
    column: Option<Column>,
}

/// One value of a row, from a cell or from the JSON in one.
struct Value<'a> {
    meaning: Meaning,
    heading: Cow<'a, str>,
    text: Cow<'a, str>,
    column: Option<Column>,
}

/// What the rows so far have shown.
struct Converter {
    unit: TimeUnit,
    /// Where every event's time comes from. Two clocks must not be mixed.
    clock: Option<Meaning>,
    has_fraction_of_second: bool,
    /// The first player seen in each bot's duel.
    players: BTreeMap<[String; 2], String>,
    shared_duel: Option<String>,
}

impl CsvLog {
    pub fn read(path: &Path, text: &str, unit: TimeUnit) -> Result<Self, Error> {
        Self::convert(path, text, unit).map_err(|error| Error::Input(error.to_string()))
    }

    fn convert(path: &Path, text: &str, unit: TimeUnit) -> Result<Self, SheetError> {
        let expected = expected_headings();
        let names = Vec::from_iter(expected.iter().map(String::as_str));
        let mut sheet = Sheet::read(path, text.as_bytes(), &[], &names).map_err(|mut error| {
            // It would list every spelling that is expected.
            if error.fix.starts_with("Start with") {
                error.fix = "Write JSON Lines, or CSV with the columns `type` and `t`".into();
            }
            error
        })?;
        let column = |heading| sheet.column(names[find_name(&names, heading)?]);
        let headings = sheet.headings().map(|it| Heading {
            meaning: Meaning::of(it),
            text: it.into(),
            column: column(it),
        });
        let headings = Vec::from_iter(headings);
        let has = |meaning| headings.iter().any(|heading| heading.meaning == meaning);
        if has(Meaning::FieldName) {
            let cause = "the export has a row for each field of an event";
            return Err(
                sheet.error(cause, "Export one row for each event, with a column for each field")
            );
        }
        if !has(Meaning::Type) && !has(Meaning::Holder) {
            let fix =
                "Name the column of event names `type`, `event`, `event_name` or `event_type`";
            return Err(sheet.error("no column holds the events' types", fix));
        }

        let own_clock = Meaning::Field(Field::Time.name());
        let mut converter = Converter {
            unit,
            clock: has(own_clock).then_some(own_clock),
            has_fraction_of_second: false,
            players: BTreeMap::new(),
            shared_duel: None,
        };
        let mut log = Self::default();
        let mut first_row = None;
        while let Some(row) = sheet.next_row()? {
            refuse_shift(&row, &headings, &mut first_row)?;
            let values = values(&row, &headings)?;
            log.objects.push((row.line(), converter.object(&row, &values)?));
        }

        if let Some(Meaning::Clock(place)) = converter.clock {
            let clock = CLOCKS[place];
            if !converter.has_fraction_of_second {
                let cause = format!(
                    "`{clock}` is in whole seconds, which is too coarse to judge a fight by"
                );
                return Err(sheet.error(
                    cause,
                    "Log the game's own time as `t`, or export it with its milliseconds",
                ));
            }
            log.warnings.push(format!("there is no `t`, so the times are those of `{clock}`. If your tool stamps an event when it is sent, log the game's own time as `t`"));
        }
        log.warnings.extend(converter.shared_duel.map(|duel| {
            format!("the duel `{}` has events of more than one player, which count as one fight. Give each fight a `duel` that no other player's has", shown(&duel))
        }));
        Ok(log)
    }
}

/// Most events leave the last columns empty, so only the count of a row's cells shows a shift. Rows
/// may end in more separators than the header, if they all do.
fn refuse_shift(
    row: &Row<'_>,
    headings: &[Heading],
    first_row: &mut Option<(u64, usize)>,
) -> Result<(), SheetError> {
    let named = headings.iter().rposition(|it| !it.text.is_empty()).map_or(0, |last| last + 1);
    let this = (row.line(), row.cells().count());
    let first = *first_row.get_or_insert(this);
    if this.1 == first.1 && this.1 >= named {
        return Ok(());
    }
    let (line, cells) = if this.1 == headings.len() { first } else { this };
    let cause = format!("the row has {cells} cells and the header has {}", headings.len());
    let mut error = row.error(cause, "Give each row one cell for every column, even an empty one");
    error.line = Some(line);
    Err(error)
}

fn values<'a>(row: &Row<'a>, headings: &'a [Heading]) -> Result<Vec<Value<'a>>, SheetError> {
    let mut values = Vec::new();
    for (&Heading { meaning, text: ref heading, column }, cell) in headings.iter().zip(row.cells())
    {
        if meaning == Meaning::Holder && cell.starts_with('{') {
            let held: BTreeMap<String, &RawValue> =
                serde_json::from_str(cell).map_err(|error| {
                    let cause =
                        format!("`{}` is not JSON: {}", shown(heading), shown(&error.to_string()));
                    row.error(cause, "Export it as one JSON object, or as a column for each field")
                })?;
            values.extend(held.into_iter().map(|(key, json)| Value {
                meaning: Meaning::of(&key),
                heading: key.into(),
                text: text_of(json.get()),
                column: None,
            }));
        } else {
            values.push(Value { meaning, heading: heading.into(), text: cell.into(), column });
        }
    }
    values.retain(|value| !NULLS.iter().any(|null| null.eq_ignore_ascii_case(&value.text)));
    Ok(values)
}

impl Converter {
    fn object(&mut self, row: &Row<'_>, values: &[Value<'_>]) -> Result<String, SheetError> {
        // A tool may have a `type` of its own, such as `track`, beside the event's name.
        let mut types = values.iter().filter(|value| value.meaning == Meaning::Type);
        let Some(ours) = types.clone().find(|it| find_name(&TYPES, &it.text).is_some()) else {
            let other = types.clone().find(|it| !it.heading.eq_ignore_ascii_case("type"));
            let name = other.or(types.next()).map(|value| &*value.text);
            return Ok(serde_json::json!({ "type": name }).to_string());
        };
        let object = self.event(row, values, &ours.text);
        // An optional event that cannot be read is skipped, and counted in a warning.
        let untimed = || Ok(serde_json::json!({ "type": ours.text }).to_string());
        if object.is_err() && is_optional(&ours.text) { untimed() } else { object }
    }

    fn event(
        &mut self,
        row: &Row<'_>,
        values: &[Value<'_>],
        kind: &str,
    ) -> Result<String, SheetError> {
        let (mut object, mut rest) = (format!("{{\"type\":{}", json(kind)), 0_u64);
        let clock = self.clock(row, values)?;
        for value in values {
            let (name, text) = match value.meaning {
                meaning if meaning == clock => (Field::Time.name(), self.time(row, value)?),
                Meaning::Field(name) if name != Field::Time.name() => {
                    (name, plain(row, name, value)?)
                }
                // A server may stamp each delivery with its own time.
                Meaning::Delivery | Meaning::Clock(_) => continue,
                _ => {
                    rest = rest.wrapping_add(digest((&value.heading, &value.text)));
                    continue;
                }
            };
            write!(object, ",\"{name}\":{}", json(&text)).expect("a string takes any text");
        }
        self.note_player(values);
        Ok(format!("{object},\"rest\":{rest}}}"))
    }

    fn clock(&mut self, row: &Row<'_>, values: &[Value<'_>]) -> Result<Meaning, SheetError> {
        let mut clocks = [Meaning::Field(Field::Time.name())]
            .into_iter()
            .chain((0..CLOCKS.len()).map(Meaning::Clock));
        let has = |clock: &Meaning| values.iter().any(|value| value.meaning == *clock);
        self.clock = self.clock.or_else(|| clocks.find(has));
        self.clock.filter(has).ok_or_else(|| {
            let name = match self.clock {
                Some(Meaning::Clock(place)) => CLOCKS[place],
                _ => Field::Time.name(),
            };
            row.error(format!("`{name}` is missing"), "Give each event its time")
        })
    }

    fn time<'a>(
        &mut self,
        row: &Row<'_>,
        value: &'a Value<'_>,
    ) -> Result<Cow<'a, str>, SheetError> {
        let is_date = is_date(&value.text);
        let text = if is_date { Cow::from(&*value.text) } else { number(row, value)? };
        let micros =
            parse_time(&text, self.unit).ok_or_else(|| refusal(row, value, self.unit.fix()))?;
        let may_be_coarse = is_date || self.unit == TimeUnit::Seconds;
        self.has_fraction_of_second |= !may_be_coarse || micros % 1_000_000 != 0;
        Ok(text)
    }

    fn note_player(&mut self, values: &[Value<'_>]) {
        let text =
            |meaning| values.iter().find(|it| it.meaning == meaning).map(|it| it.text.to_string());
        let player = values.iter().find(|value| value.meaning == Meaning::Player);
        let [bot, duel] = [Field::Bot, Field::Duel].map(|field| text(Meaning::Field(field.name())));
        if let Some((player, duel)) = player.zip(duel) {
            let duel = whole(&duel).to_owned();
            let first = self.players.entry([bot.unwrap_or_default(), duel.clone()]);
            if *first.or_insert_with(|| player.text.to_string()) != player.text {
                self.shared_duel.get_or_insert(duel);
            }
        }
    }
}

/// A field's value as the JSON reader takes it.
fn plain<'a>(row: &Row<'_>, name: &str, value: &'a Value<'_>) -> Result<Cow<'a, str>, SheetError> {
    let whole = whole(&value.text);
    Ok(if name == Field::Telegraph.name() {
        // R writes `NA` in the rows that are not attacks.
        if value.text == "NA" { "NA".into() } else { number(row, value)? }
    } else if name == Field::Amount.name() {
        // Only a damage event needs a number here, and it says so itself.
        number(row, value).unwrap_or(Cow::from(&*value.text))
    } else if [Field::WasEvadePossible, Field::WasIgnored, Field::RanBadly]
        .map(Field::name)
        .contains(&name)
    {
        let word = find_name(&["f", "t", "no", "yes"], whole);
        word.map_or(whole, |place| ["false", "true"][place % 2]).into()
    } else if name == Field::Duel.name() || name == Field::Tick.name() {
        refuse_rounded(row, value)?;
        whole.into()
    } else {
        Cow::from(&*value.text)
    })
}

/// A data frame writes a column of whole numbers with gaps as 1.0, 2.0 and so on.
fn whole(text: &str) -> &str {
    text.strip_suffix(".0").filter(|it| it.parse::<u64>().is_ok()).unwrap_or(text)
}

/// With a decimal point, and every digit as it was written.
fn number<'a>(row: &Row<'_>, value: &'a Value<'_>) -> Result<Cow<'a, str>, SheetError> {
    refuse_rounded(row, value)?;
    match value.column {
        // The sheet knows whether `1,250` has a decimal comma.
        Some(column) if value.text.contains([',', '.']) => {
            row.number(column).map(|_| value.text.replace(',', ".").into())
        }
        _ => Ok(Cow::from(&*value.text)),
    }
}

/// A spreadsheet saves a number of 12 digits or more as it shows it, such as `1.79842E+12`.
fn refuse_rounded(row: &Row<'_>, value: &Value<'_>) -> Result<(), SheetError> {
    let is_rounded = value.text.split_once("E+").is_some_and(|(mantissa, exponent)| {
        mantissa.len() <= "1.23456".len() && exponent.parse().is_ok_and(|it: u32| it >= 11)
    });
    let fix = "A spreadsheet has rounded it. Use the file as your tool exported it";
    if is_rounded { Err(refusal(row, value, fix)) } else { Ok(()) }
}

fn refusal(row: &Row<'_>, value: &Value<'_>, fix: &str) -> SheetError {
    row.error(format!("`{}` is `{}`", shown(&value.heading), shown(&value.text)), fix)
}

fn json(text: &str) -> String {
    serde_json::to_string(text).expect("any text is a JSON string")
}

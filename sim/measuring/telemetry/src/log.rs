//! A log's text becomes the events of each bot's duels.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::value::RawValue;
use sparring_eval::Error;
use sparring_measure::{Cause, Detail};
use sparring_sheet::find_name;

use crate::csv_log::CsvLog;
use crate::event::{Event, FIRST_OPTIONAL_TYPE, Kind, REASONS, TYPES, is_optional};
use crate::fields::{Field, Fields, shown};
use crate::repeats::{Entry, Repeats};
use crate::time::TimeUnit;

/// The largest log, which is about two million events.
pub const FILE_BYTES: u64 = 256 << 20;
const DEFAULT_BOT: &str = "all";
/// More would bury the warning.
const MOST_NAMES_LISTED: usize = 8;

/// The text of a log file.
pub fn read(path: &Path) -> Result<String, Error> {
    let refuse = |cause: String| Error::Input(format!("{}: {cause}", path.display()));
    let unreadable =
        |cause| refuse(format!("cannot read the file: {cause}. Give the path of an event log"));
    let file = File::open(path).map_err(unreadable)?;
    let (size, mut bytes) = (file.metadata().map_err(unreadable)?.len(), Vec::new());
    if size <= FILE_BYTES {
        bytes.reserve_exact(size as usize);
        // A pipe has no size until it is read.
        file.take(FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > FILE_BYTES {
        let limit = FILE_BYTES >> 20;
        return Err(refuse(format!(
            "it is over the limit of {limit} MiB. Split it, or take out other types of event"
        )));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        on_line(path, line, "this is not UTF-8 text. Save the log as UTF-8")
    })
}

/// Whether a log is JSON, and not CSV. A name decides only what the first character cannot.
fn is_json(path: &Path, text: &str) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match text.trim_start_matches('\u{feff}').trim_start().chars().next() {
        None | Some('{') => true,
        Some('[') => !extension.ends_with("sv"),
        Some(_) => extension.contains("json"),
    }
}

/// A duel's name. Whole numbers go first, in order of size, and no name goes before those.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DuelName<'a> {
    None,
    Number(u64),
    Text(Cow<'a, str>),
}

impl<'a> DuelName<'a> {
    fn of(label: Cow<'a, str>) -> Self {
        let is_plain = label == "0" || !label.starts_with(['0', '+']);
        label.parse().ok().filter(|_| is_plain).map_or(Self::Text(label), Self::Number)
    }

    pub fn text(&self) -> String {
        match self {
            Self::None => String::new(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.to_string(),
        }
    }
}

pub(crate) type Duels<'a> = BTreeMap<DuelName<'a>, Vec<Event<'a>>>;
type EntriesByBot<'a> = BTreeMap<Cow<'a, str>, BTreeMap<DuelName<'a>, Vec<Entry<'a>>>>;

/// How often each name that is not ours was written.
#[derive(Default)]
struct Unknown<'a>(BTreeMap<Cow<'a, str>, u64>);

impl<'a> Unknown<'a> {
    fn add(&mut self, name: Option<Cow<'a, str>>) {
        if let Some(name) = name {
            *self.0.entry(name).or_default() += 1;
        }
    }

    fn listed(&self) -> Option<String> {
        let listed = self.0.iter().take(MOST_NAMES_LISTED);
        let mut listed =
            Vec::from_iter(listed.map(|(name, count)| format!("{count} `{}`", shown(name))));
        listed.extend((self.0.len() > MOST_NAMES_LISTED).then(|| "…".into()));
        (!listed.is_empty()).then(|| listed.join(", "))
    }
}

#[derive(Default)]
pub(crate) struct Log<'a> {
    /// Each duel's events are in order of time.
    pub bots: BTreeMap<Cow<'a, str>, Duels<'a>>,
    /// The events as they are read, under each spelling of a bot's name.
    spellings: EntriesByBot<'a>,
    /// How many events of our types there are, repeats included.
    read: u64,
    repeats: Repeats,
    without_duel: u64,
    without_bot: u64,
    /// The events that are earlier than the one written before them in their duel.
    backward: u64,
    unknown_types: Unknown<'a>,
    unknown_causes: Unknown<'a>,
    unknown_details: Unknown<'a>,
    /// The first reason for a loss of control that is not one of ours.
    unknown_reason: Option<Cow<'a, str>>,
    /// For each optional type, how many could not be read, and why the first could not.
    unread: BTreeMap<Cow<'a, str>, (u64, String)>,
    csv_warnings: &'a [String],
}

impl<'a> Log<'a> {
    /// Lends the log that a text holds, which `path` names in messages.
    pub fn with<T>(
        path: &Path,
        text: &str,
        unit: TimeUnit,
        work: impl FnOnce(&Log<'_>) -> T,
    ) -> Result<T, Error> {
        if is_json(path, text) {
            return Ok(work(&Log::of_json(path, text, unit)?));
        }
        Ok(work(&Log::of_csv(path, &CsvLog::read(path, text, unit)?, unit)?))
    }

    /// Reads JSON Lines or one array.
    fn of_json(path: &Path, text: &'a str, unit: TimeUnit) -> Result<Self, Error> {
        let (mut log, text) = (Self::default(), text.trim_start_matches('\u{feff}'));
        let objects: Box<dyn Iterator<Item = &str>> = if text.trim_start().starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(text)
                .map_err(|error| on_line(path, error.line(), &malformed(&error, text)))?;
            Box::new(items.into_iter().map(RawValue::get))
        } else {
            // Files that were joined keep a byte-order mark each.
            let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}'));
            Box::new(lines.filter(|line| !line.trim().is_empty()))
        };
        for object in objects {
            log.add(object, unit).map_err(|message| {
                let offset = object.as_ptr().addr() - text.as_ptr().addr();
                on_line(path, line_at(text.as_bytes(), offset), &message)
            })?;
        }
        Ok(log.finish())
    }

    fn of_csv(path: &Path, csv: &'a CsvLog, unit: TimeUnit) -> Result<Self, Error> {
        let mut log = Self { csv_warnings: &csv.warnings, ..Self::default() };
        for (line, object) in &csv.objects {
            log.add(object, unit).map_err(|message| on_line(path, *line as usize, &message))?;
        }
        Ok(log.finish())
    }

    fn add(&mut self, object: &'a str, unit: TimeUnit) -> Result<(), String> {
        let fields: Fields<'a> =
            serde_json::from_str(object).map_err(|error| malformed(&error, object))?;
        let optional = fields.text(Field::Type).filter(|name| is_optional(name));
        match (self.add_fields(&fields, unit), optional) {
            (Err(cause), Some(name)) => {
                self.unread.entry(name).or_insert((0, cause)).0 += 1;
                Ok(())
            }
            (added, _) => added,
        }
    }

    fn add_fields(&mut self, fields: &Fields<'a>, unit: TimeUnit) -> Result<(), String> {
        let Some(event) = Event::of(fields, unit)? else {
            self.unknown_types.add(fields.text(Field::Type));
            return Ok(());
        };
        let (bot, duel) = (fields.label(Field::Bot)?, fields.label(Field::Duel)?);
        let given = |field| fields.text(field).filter(|text| !text.is_empty());
        match event.kind {
            Kind::ControlLost if self.unknown_reason.is_none() => {
                self.unknown_reason =
                    fields.text(Field::Reason).filter(|it| find_name(&REASONS, it).is_none());
            }
            Kind::Hit { cause: None, .. } => self.unknown_causes.add(given(Field::Cause)),
            Kind::Hit { cause: Some(cause), detail: None, .. }
                if Cause::ALL[usize::from(cause)] == Cause::Committed =>
            {
                self.unknown_details.add(given(Field::Detail));
            }
            _ => {}
        }
        self.without_bot += u64::from(bot.is_none());
        self.without_duel += u64::from(duel.is_none());
        let duels = self.spellings.entry(bot.unwrap_or(DEFAULT_BOT.into())).or_default();
        let entries = duels.entry(duel.map_or(DuelName::None, DuelName::of)).or_default();
        entries.push(Entry { event, marks: fields.marks, position: self.read });
        self.read += 1;
        Ok(())
    }

    fn finish(mut self) -> Self {
        for (bot, duels) in join_spellings(std::mem::take(&mut self.spellings)) {
            let duels = duels.into_iter().map(|(name, entries)| (name, self.events_of(entries)));
            let duels = duels.collect();
            self.bots.insert(bot, duels);
        }
        if self.bots.is_empty() {
            self.bots.insert(DEFAULT_BOT.into(), Duels::new());
        }
        self
    }

    /// One duel's events in order of time, with no repeats.
    fn events_of(&mut self, mut entries: Vec<Entry<'a>>) -> Vec<Event<'a>> {
        self.repeats.remove_from(&mut entries);
        let events = entries.iter().map(|entry| entry.event).collect();
        entries.sort_unstable_by_key(|entry| entry.position);
        let backward =
            entries.windows(2).filter(|pair| pair[0].event.micros > pair[1].event.micros);
        self.backward += backward.count() as u64;
        events
    }

    /// The events that are measured.
    pub fn events(&self) -> u64 {
        self.read - self.repeats.removed()
    }

    /// A name that two of a bot's duels share but for letter case, as generated names may.
    fn twin_duel(&self) -> Option<&str> {
        self.bots.values().find_map(|duels| {
            let mut seen = BTreeSet::new();
            duels.keys().find_map(|name| match name {
                DuelName::Text(text) if !seen.insert(text.to_lowercase()) => Some(&**text),
                _ => None,
            })
        })
    }

    /// What may have been read otherwise than it was meant.
    pub fn warnings(&self) -> Vec<String> {
        let Self { read: events, without_duel, without_bot, backward, .. } = *self;
        let skipped: u64 = self.unknown_types.0.values().sum();
        let warnings = [
            self.unknown_types.listed().map(|listed| {
                let noun = if skipped == 1 { "event" } else { "events" };
                format!("skipped {skipped} {noun} of unknown type: {listed}")
            }),
            self.unknown_causes.listed().map(|listed| {
                format!("hits have an unknown `cause`, which is left out and excuses nothing: {listed}. Write one of `{}`", Cause::ALL.map(Cause::name).join("`, `"))
            }),
            self.unknown_details.listed().map(|listed| {
                format!("committed hits have an unknown `detail`, which is left out and excuses nothing: {listed}. Write one of `{}`", Detail::ALL.map(Detail::name).join("`, `"))
            }),
            (events == 0).then(|| format!("no event has one of the types `{}`", TYPES[..FIRST_OPTIONAL_TYPE].join("`, `"))),
            (without_duel > 0).then(|| {
                format!("`duel` is missing from {without_duel} of {events} events, which count as one duel")
            }),
            (without_bot > 0 && without_bot < events).then(|| {
                format!("`bot` is missing from {without_bot} of {events} events, which count under `{DEFAULT_BOT}`")
            }),
            self.twin_duel().map(|name| {
                format!("the duel `{}` is also written in other letter case, which counts as another duel. If it is one fight, spell it one way", shown(name))
            }),
            self.unknown_reason.as_ref().map(|reason| {
                format!("control is lost for the reason `{}`, which counts as a stun. Log only `{}`: blockstun is no loss of control", shown(reason), REASONS.join("`, `"))
            }),
            (backward > 0).then(|| {
                format!("`t` goes back within a duel at {backward} of {events} events, so they were sorted. If the clock restarts with each fight, give each its own `duel`")
            }),
        ];
        let unread = self.unread.iter().map(|(name, (count, cause))| {
            format!(
                "skipped {count} `{}` that could not be read. In the first, {cause}",
                shown(name)
            )
        });
        let warnings = warnings.into_iter().flatten().chain(unread);
        self.repeats
            .warnings()
            .into_iter()
            .chain(warnings)
            .chain(self.csv_warnings.to_vec())
            .collect()
    }
}

/// Bots whose names differ only in letter case are one, under the commonest spelling.
fn join_spellings(spellings: EntriesByBot<'_>) -> EntriesByBot<'_> {
    let mut spellings = Vec::from_iter(spellings);
    spellings.sort_by_cached_key(|(_, duels)| Reverse(duels.values().map(Vec::len).sum::<usize>()));
    let (mut commonest, mut bots) = (BTreeMap::new(), EntriesByBot::new());
    for (spelling, duels) in spellings {
        let name: &Cow<'_, str> = commonest.entry(spelling.to_lowercase()).or_insert(spelling);
        let joined = bots.entry(name.clone()).or_default();
        for (duel, mut entries) in duels {
            joined.entry(duel).and_modify(|it| it.append(&mut entries)).or_insert(entries);
        }
    }
    bots
}

fn malformed(error: &serde_json::Error, json: &str) -> String {
    let message = error.to_string();
    let cause = shown(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause));
    let line = json.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let near = shown(line[line.floor_char_boundary(error.column().saturating_sub(20))..].trim());
    format!(
        "this is not an event: {cause}, near `{near}`. Write one JSON object on each line, or one array of them"
    )
}

/// Counts from 1. A line ends with a line feed, a carriage return or both.
fn line_at(bytes: &[u8], offset: usize) -> usize {
    let ends_line = |&place: &usize| match bytes[place] {
        b'\r' => bytes.get(place + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    };
    (0..offset).filter(ends_line).count() + 1
}

fn on_line(path: &Path, line: usize, message: &str) -> Error {
    Error::Input(format!("{}, line {line}: {message}", path.display()))
}

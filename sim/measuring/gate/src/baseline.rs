//! The baseline file: `section,bot,key,value`, with what people read first and a checksum last.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use sparring_eval::metrics::{Extreme, Record, Scale, Tally};
use sparring_eval::output::{BotResults, Table, decimal};
use sparring_eval::statistics::{BLOCKS, BlockSums};
use sparring_eval::{Error, RULES_VERSION};
use sparring_sheet::Sheet;

use crate::Snapshot;
use crate::cheese::{self, Cheese};
use crate::exam::{Imprint, stored};
use crate::snapshot::other_rules;

const FORMAT: u32 = 1;
const HEADER: [&str; 4] = ["section", "bot", "key", "value"];
/// A scenario with every bot that it may have comes to under 5 MB.
const MOST_BYTES: u64 = 16 << 20;
/// A baseline is kept under 100 kB, so that it is no burden in version control.
const WANTED_BYTES: usize = 99_000;
/// The models get this much however large the rest is: enough for each of ten features alone.
const LEAST_IMPRINT_BYTES: usize = 4000;
const REMAKE: &str = "Restore it from version control, or make it again with `sparring baseline`";

type Row = [String; 4];
/// A numerator or a denominator: the duels that had any, and each block's sum.
type Side = (u64, [u64; BLOCKS]);

/// The file's bytes.
pub fn encode(snapshot: &Snapshot) -> Vec<u8> {
    let mut rows = rows_of(snapshot);
    rows.push(["end".into(), String::new(), "checksum".into(), checksum(rows.iter().flatten())]);
    let mut table = Table::new(HEADER);
    for row in &rows {
        row.iter().fold(&mut table, |table, cell| table.text(cell)).end_row();
    }
    table.into_bytes()
}

/// The room for the imprints of a snapshot that has none yet.
pub fn room_for_imprints(snapshot: &Snapshot, models: usize) -> usize {
    WANTED_BYTES.saturating_sub(encode(snapshot).len()).max(models * LEAST_IMPRINT_BYTES)
}

fn rows_of(snapshot: &Snapshot) -> Vec<Row> {
    let (results, mut rows) = (&snapshot.results, Vec::new());
    let mut add = |section: &str, bot: &str, key: &str, value: &dyn Display| {
        rows.push([section.into(), bot.into(), key.into(), value.to_string()]);
    };
    add("run", "", "format", &FORMAT);
    add("run", "", "rules_version", &snapshot.rules_version);
    add("run", "", "name", &snapshot.name);
    add("run", "", "seed", &snapshot.seed);
    add("run", "", "duels", &snapshot.duels);
    add("run", "", "tick_hz", &results.tick_hz);
    add("run", "", "engine", &snapshot.engine);
    add("run", "", "model_hash", &snapshot.model_hash);
    add("run", "", "digest", &format_args!("{:016x}", results.digest()));
    for bot in &results.bots {
        add("bot", &bot.name, "digest", &format_args!("{:016x}", bot.tally.digest));
        for row in results.summary_of(bot) {
            add("metric", &bot.name, &row.metric, &row.value.map(decimal).unwrap_or_default());
        }
    }
    for (key, value) in snapshot.cheese.iter().flat_map(Cheese::to_rows) {
        add(cheese::SECTION, "", key, &value);
    }
    for (section, keys) in [("measure", &snapshot.measure), ("scenario", &snapshot.scenario)] {
        keys.iter().for_each(|(key, value)| add(section, "", key, value));
    }
    for (metric, scale) in &results.metrics {
        match scale {
            Scale::Share => add("unit", "", metric, &"share"),
            Scale::Mean(factor) => add("unit", "", metric, &format_args!("mean {factor}")),
            Scale::Frequency(factor) => {
                add("unit", "", metric, &format_args!("frequency {factor}"))
            }
        }
    }
    for BotResults { name, tally, .. } in &results.bots {
        for (extreme, record) in Extreme::ALL.into_iter().zip(tally.records) {
            if let Some(Record { figure, duel }) = record {
                add("worst", name, extreme.name(), &format_args!("{figure} in duel {duel}"));
            }
        }
        for ((metric, _), sums) in results.metrics.iter().zip(&tally.sums) {
            // Most metrics share a denominator, which is written once.
            let first = tally.sums.iter().position(|other| denominator(other) == denominator(sums));
            let owner = first.map(|place| &results.metrics[place].0).filter(|&it| it != metric);
            let y = owner.map_or_else(|| spelled(denominator(sums)), |it| format!("as {it}"));
            let x = spelled((sums.duels_with_x, sums.x));
            add("sums", name, metric, &format_args!("{x} / {y}"));
        }
    }
    for imprint in &snapshot.imprints {
        for (key, value) in imprint.to_rows() {
            add(stored::SECTION, imprint.slot(), &key, &value);
        }
    }
    rows
}

fn denominator(sums: &BlockSums) -> Side {
    (sums.duels_with_y, sums.y)
}

fn spelled((duels, blocks): Side) -> String {
    format!("{duels}: {}", blocks.map(|sum| sum.to_string()).join(" "))
}

/// Over the cells, so that line ends, quoting and the separator are free to change. It shows
/// accidents and hand edits, and is no defence against forgery.
pub(crate) fn checksum(cells: impl Iterator<Item = impl Display>) -> String {
    let mut hash = Sha256::new();
    cells.for_each(|cell| hash.update(format!("{cell}\n")));
    hash.finalize().iter().take(16).fold("sha256:".into(), |text, byte| format!("{text}{byte:02x}"))
}

pub fn read(path: &Path) -> Result<Snapshot, Error> {
    let refuse = |message: String| Error::Input(format!("{}: {message}", path.display()));
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|cause| {
        refuse(format!("cannot read the baseline: {cause}. Make one with `sparring baseline`"))
    })?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(refuse(format!("it is over 16 MB, so it is not a baseline. {REMAKE}")));
    }
    decode(path, &bytes).map_err(refuse)
}

fn decode(path: &Path, bytes: &[u8]) -> Result<Snapshot, String> {
    let is_marker =
        |line: &[u8]| [b"<<<<<<<", b"=======", b">>>>>>>"].iter().any(|it| line.starts_with(*it));
    if let Some(place) = bytes.split(|&byte| byte == b'\n').position(is_marker) {
        return Err(format!(
            "line {} is a merge-conflict marker, and baselines cannot be merged. Make it again with `sparring baseline`",
            place + 1
        ));
    }
    let rows = cells_of(path, bytes)?;
    let version = |key: &str| -> Option<u32> {
        rows.iter().find(|row| row[0] == "run" && row[2] == key)?[3].parse().ok()
    };
    if let Some(format) = version("format").filter(|&format| format > FORMAT) {
        return Err(format!(
            "it has the newer format {format}, and this sparring reads up to {FORMAT}. Upgrade sparring"
        ));
    }
    let examinations = rows.iter().filter(|row| row[0] == stored::SECTION && row[2] == "version");
    let newest = examinations.filter_map(|row| row[3].parse::<u32>().ok()).max();
    if let Some(newest) = newest.filter(|&newest| newest > stored::VERSION) {
        return Err(format!(
            "its examination of a model has the newer format {newest}, and this sparring reads up to {}. Upgrade sparring",
            stored::VERSION
        ));
    }
    if let Some(cause) = version("rules_version").and_then(|it| other_rules(it, RULES_VERSION)) {
        return Err(format!("{cause}. Make it again with `sparring baseline`"));
    }
    let Some(end) = rows.iter().position(|row| row[0] == "end") else {
        return Err(format!("it is truncated: its last row, the checksum, is missing. {REMAKE}"));
    };
    let (expected, found) = (checksum(rows[..end].iter().flatten()), &rows[end][3]);
    if found.len() < expected.len() && expected.starts_with(found) {
        return Err(format!("it is truncated within its last row. {REMAKE}"));
    } else if *found != expected || end + 1 < rows.len() {
        return Err(format!(
            "it was altered after it was written, by hand or by a spreadsheet: its checksum does not match. {REMAKE}"
        ));
    }
    let mut snapshot = Snapshot::default();
    for row in &rows[..end] {
        take_row(&mut snapshot, row).ok_or_else(|| {
            format!("it was altered: the row `{}` makes no sense. {REMAKE}", row[..3].join(","))
        })?;
    }
    let results = &snapshot.results;
    let is_whole = |bot: &BotResults| bot.tally.sums.len() == results.metrics.len();
    if results.bots.is_empty() || !results.bots.iter().all(is_whole) {
        return Err(format!("it was altered: some of its sums are missing. {REMAKE}"));
    }
    if !snapshot.imprints.iter().all(Imprint::is_whole) {
        return Err(format!(
            "it was altered: a part of a model's examination is missing. {REMAKE}"
        ));
    }
    Ok(snapshot)
}

fn cells_of(path: &Path, bytes: &[u8]) -> Result<Vec<Row>, String> {
    let unreadable = |error: sparring_sheet::SheetError| {
        let place = error.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        format!("it is truncated, altered or not a baseline ({place}{}). {REMAKE}", error.cause)
    };
    // The checksum catches a row that has slipped.
    let mut sheet = Sheet::read(path, bytes, &HEADER, &[]).map_err(unreadable)?.ragged();
    let (columns, mut rows) = (HEADER.map(|name| sheet.required(name)), Vec::new());
    while let Some(row) = sheet.next_row().map_err(unreadable)? {
        rows.push(columns.map(|column| row.text(column).to_owned()));
    }
    Ok(rows)
}

/// Rows that only repeat what the sums say, and any that a later version adds, are passed over.
fn take_row(snapshot: &mut Snapshot, [section, bot, key, value]: &Row) -> Option<()> {
    fn number<T: FromStr>(text: &str) -> Option<T> {
        text.trim().parse().ok()
    }
    let results = &mut snapshot.results;
    let tally = results.bots.iter_mut().find(|it| it.name == *bot).map(|bot| &mut bot.tally);
    match (section.as_str(), key.as_str()) {
        ("run", "rules_version") => snapshot.rules_version = number(value)?,
        ("run", "name") => snapshot.name = value.clone(),
        ("run", "seed") => snapshot.seed = number(value)?,
        ("run", "duels") => snapshot.duels = number(value)?,
        ("run", "tick_hz") => results.tick_hz = number(value)?,
        ("run", "engine") => snapshot.engine = value.clone(),
        ("run", "model_hash") => snapshot.model_hash = value.clone(),
        ("bot", "digest") => {
            let digest = u64::from_str_radix(value, 16).ok()?;
            let tally = Tally { duels: snapshot.duels, digest, ..Tally::default() };
            results.bots.push(BotResults { name: bot.clone(), tally, ..BotResults::default() });
        }
        ("measure", _) => drop(snapshot.measure.insert(key.clone(), value.clone())),
        ("scenario", _) => drop(snapshot.scenario.insert(key.clone(), value.clone())),
        (stored::SECTION, _) => Imprint::take_row(&mut snapshot.imprints, bot, key, value)?,
        (cheese::SECTION, _) => Cheese::take_row(&mut snapshot.cheese, key, value)?,
        ("unit", _) => {
            let scale = match value.split_once(' ') {
                None if value == "share" => Scale::Share,
                Some(("mean", factor)) => Scale::Mean(number(factor)?),
                Some(("frequency", factor)) => Scale::Frequency(number(factor)?),
                _ => return None,
            };
            results.metrics.push((key.clone(), scale));
        }
        ("worst", _) => {
            let (figure, duel) = value.split_once(" in duel ")?;
            if let Some(place) = Extreme::ALL.iter().position(|it| it.name() == key) {
                tally?.records[place] =
                    Some(Record { figure: number(figure)?, duel: number(duel)? });
            }
        }
        ("sums", _) => {
            let side = |text: &str| -> Option<Side> {
                let (duels, blocks) = text.split_once(':')?;
                let blocks = blocks.split_whitespace().map(number).collect::<Option<Vec<u64>>>()?;
                blocks.iter().try_fold(0_u64, |total, &sum| total.checked_add(sum))?;
                Some((number(duels)?, blocks.try_into().ok()?))
            };
            let ((x, y), tally) = (value.split_once(" / ")?, tally?);
            let shared = |owner| {
                let place = results.metrics.iter().position(|metric| metric.0 == owner)?;
                tally.sums.get(place).map(denominator)
            };
            let (duels_with_x, x) = side(x)?;
            let (duels_with_y, y) = y.strip_prefix("as ").map_or_else(|| side(y), shared)?;
            results.metrics.get(tally.sums.len()).filter(|metric| metric.0 == *key)?;
            tally.sums.push(BlockSums { x, y, duels_with_x, duels_with_y });
        }
        _ => {}
    }
    Some(())
}

//! What each heading of a move sheet means: its key, and its unit.

use std::collections::BTreeMap;
use std::path::Path;

use sparring_sheet::{Naming, Sheet, SheetError, find_name};
use sparring_spelling::nearest;

use super::keys::{Kind, STUNS, is_later, keys_for};
use super::{Purpose, SheetOptions};

pub(super) const MOVE: &str = "move";
/// A column of button inputs, which names the moves where no other column does it as well.
pub(super) const INPUT: &str = "input";
/// FightingICE's blockstun. Its sheets have no hitstun, and give a throw a blockstun of 0.
pub(super) const GUARD_RECOVERY: &str = "attackgiveguardrecov";

/// Other headings for a key, the likeliest first, without spaces or punctuation. They are those of the SuperCombo,
/// Dustloop and Wavu wikis, Capcom's tables, the FAT and TekkenDocs sheets, and FightingICE's `Motion.csv`.
const OTHER_NAMES: [(&str, &[&str]); 11] = [
    (MOVE, &["movename", "motionname", "name", "attackname", "attack", "action", "moveid", "id"]),
    (INPUT, &["command", "numcmd", "notation"]),
    // FightingICE's startup is the frames before the first one that can hit.
    ("windup", &["attackstartup"]),
    ("active", &["attackactive"]),
    ("recovery", &["recv"]),
    ("blockstun", &["guardstun", GUARD_RECOVERY]),
    ("damage", &["attackhitdamage"]),
    ("knockdown", &["attackdownprop"]),
    ("total", &["framenumber"]),
    ("on_hit", &["hitadv", "hitadvantage", "advonhit", "advantageonhit", "onhitadv", "hit"]),
    (
        "on_block",
        &[
            "blockadv",
            "blockadvantage",
            "advonblock",
            "advantageonblock",
            "onblockadv",
            "onguard",
            "block",
        ],
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Frames,
    Milliseconds,
    Seconds,
    /// This many make one of the unit that a scenario uses.
    Parts(f64),
}

/// A word comes before any shorter one that it ends in.
pub(super) const TIME_UNITS: [(&str, Unit); 12] = [
    ("milliseconds", Unit::Milliseconds),
    ("msec", Unit::Milliseconds),
    ("ms", Unit::Milliseconds),
    ("seconds", Unit::Seconds),
    ("secs", Unit::Seconds),
    ("sec", Unit::Seconds),
    ("frames", Unit::Frames),
    ("frame", Unit::Frames),
    ("ticks", Unit::Frames),
    ("fr", Unit::Frames),
    ("s", Unit::Seconds),
    ("f", Unit::Frames),
];

fn unit_named(word: &str, kind: Kind) -> Option<Unit> {
    match (kind, word) {
        (Kind::Time | Kind::Times | Kind::Advantage, _) => {
            TIME_UNITS.iter().find(|(name, _)| *name == word).map(|&(_, unit)| unit)
        }
        (Kind::Metres, "cm") => Some(Unit::Parts(100.0)),
        (Kind::Metres, "mm") => Some(Unit::Parts(1000.0)),
        (Kind::Metres, "m" | "metres" | "meters")
        | (Kind::Degrees, "°" | "deg" | "degrees")
        | (Kind::TurnRate, "°s" | "degs" | "degsec" | "degreess")
        | (Kind::Number, "hp" | "points" | "pts") => Some(Unit::Parts(1.0)),
        _ => None,
    }
}

/// A heading's words in lower case. `windupMs`, `windup_ms` and `Windup (ms)` have the same two.
fn words(heading: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in heading.chars() {
        if letter.is_alphanumeric() || matches!(letter, '%' | '°' | '#') {
            let goes_on = letter.is_alphanumeric()
                && previous.is_alphanumeric()
                && !(previous.is_lowercase() && letter.is_uppercase());
            match words.last_mut().filter(|_| goes_on) {
                Some(word) => word.extend(letter.to_lowercase()),
                None => words.push(letter.to_lowercase().collect()),
            }
        }
        previous = letter;
    }
    words
}

/// Each way to take a heading as a name and then a unit, which is empty in the first.
fn splits(heading: &str) -> impl Iterator<Item = (String, String)> {
    let words = words(heading);
    (0..words.len().min(3)).map(move |unit_words| {
        let (name, unit) = words.split_at(words.len() - unit_words);
        let has_in = !unit.is_empty() && name.last().is_some_and(|word| word == "in");
        (name[..name.len() - usize::from(has_in)].concat(), unit.concat())
    })
}

/// The heading without spaces, punctuation or its unit, and that unit.
pub(super) fn name_and_unit(heading: &str, kind: Kind) -> (String, Option<Unit>) {
    let with_unit = |(name, unit): (String, String)| Some((name, Some(unit_named(&unit, kind)?)));
    splits(heading).find_map(with_unit).unwrap_or_else(|| (words(heading).concat(), None))
}

/// How sure it is that a heading means a key. The surest is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    Mapped { is_loose: bool },
    Exact,
    Guessed { other_name: usize, is_time: bool },
}

pub(super) struct Headings<'a> {
    pub options: &'a SheetOptions,
    pub purpose: Purpose,
    pub keys: Vec<(&'static str, Kind)>,
    /// The heading that the user gave for each key that has one.
    pub mapped: BTreeMap<&'static str, &'a str>,
    /// Each name, with its key's place and its own among that key's names.
    spellings: BTreeMap<String, (usize, usize)>,
}

impl<'a> Headings<'a> {
    pub fn new(options: &'a SheetOptions, purpose: Purpose) -> Result<Self, String> {
        let names = [(MOVE, Kind::Name), (INPUT, Kind::Name)];
        let keys: Vec<_> = names.into_iter().chain(keys_for(purpose)).collect();
        let mappable: Vec<_> = keys.iter().map(|it| it.0).filter(|&key| key != INPUT).collect();
        let mut mapped = BTreeMap::new();
        for (key, heading) in &options.columns {
            let Some(place) = find_name(&mappable, key) else {
                return Err(format!("no column is read for `{key}`{}", nearest(key, &mappable)));
            };
            mapped.insert(mappable[place], heading.trim());
        }
        let given = |key| mapped.get(key).filter(|heading| !heading.is_empty());
        for (key, figure) in stand_ins() {
            if given(key).and(given(figure)).is_some() {
                return Err(format!("`{figure}` stands in place of `{key}`; map only one of them"));
            }
        }
        let mut spellings = BTreeMap::new();
        for (place, &(key, _)) in keys.iter().enumerate() {
            if !mapped.contains_key(if key == INPUT { MOVE } else { key }) {
                let others = OTHER_NAMES.iter().filter(|it| it.0 == key).flat_map(|it| it.1);
                let names = [key].into_iter().chain(others.copied()).enumerate();
                spellings.extend(
                    names.map(|(rank, name)| (name.replace(['_', '.'], ""), (place, rank))),
                );
            }
        }
        Ok(Self { options, purpose, keys, mapped, spellings })
    }

    /// A sheet of release 1 may have a column of its own under a later key's name, and must play as it did.
    /// So in format 1 such a column is read only if the scenario names it.
    pub fn of_release_1(mut self) -> Self {
        let keys = &self.keys;
        self.spellings.retain(|_, (place, _)| !is_later(keys[*place].0));
        self
    }

    pub fn open<'t>(&self, path: &Path, text: &'t str) -> Result<Sheet<&'t [u8]>, SheetError> {
        let names: Vec<_> = self.keys.iter().map(|(key, _)| *key).collect();
        let naming = Naming {
            names: &names,
            // A heading that the user gave is reported by that name, later.
            required: usize::from(self.mapped.get(MOVE).is_none_or(|heading| heading.is_empty())),
            advice: &self.advice(MOVE),
            meanings: &|headings| self.meanings(headings),
        };
        Sheet::read_as(path, text.as_bytes(), &naming).map(Sheet::ragged)
    }

    /// The end of a fix for a column that was not found.
    pub fn advice(&self, key: &str) -> String {
        match self.purpose {
            Purpose::FrameData => format!(". Or say which it is, with --column {key}=HEADING"),
            Purpose::Scenario => {
                format!(". Or say which it is, with `columns.{key} = \"HEADING\"` in `sheet`")
            }
        }
    }

    /// The key that a heading could mean.
    pub fn key_of(&self, heading: &str) -> Option<(&'static str, Match)> {
        let (keys, given): (Vec<&'static str>, Vec<&str>) = self.mapped.iter().unzip();
        if let Some(place) = find_name(&given, heading).filter(|&it| !given[it].is_empty()) {
            return Some((keys[place], Match::Mapped { is_loose: given[place] != heading }));
        }
        splits(heading).find_map(|(name, unit)| {
            let &(place, other_name) = self.spellings.get(&name)?;
            let (key, kind) = self.keys[place];
            let unit = if unit.is_empty() { None } else { Some(unit_named(&unit, kind)?) };
            let is_time = matches!(unit, Some(Unit::Milliseconds | Unit::Seconds));
            let is_exact = find_name(&[key], heading).is_some();
            Some((
                key,
                if is_exact { Match::Exact } else { Match::Guessed { other_name, is_time } },
            ))
        })
    }

    /// Gives each key its surest heading. A sheet's own keys always win over what is guessed or worked out.
    fn meanings(&self, headings: &[&str]) -> Vec<Option<usize>> {
        let claims: Vec<_> = headings.iter().map(|heading| self.key_of(heading)).collect();
        let mut best = BTreeMap::new();
        for &(key, how) in claims.iter().flatten() {
            best.entry(key).and_modify(|best: &mut Match| *best = how.min(*best)).or_insert(how);
        }
        for (key, figure) in stand_ins() {
            if best.contains_key(key) && best.contains_key(figure) {
                best.remove(if best[figure] < Match::Exact { key } else { figure });
            }
        }
        if let (Some(&startup), Some(&windup)) = (best.get("startup"), best.get("windup"))
            && (startup, windup) != (Match::Exact, Match::Exact)
        {
            best.remove(if startup < windup { "windup" } else { "startup" });
        }
        if best.get(MOVE).is_some_and(|&how| how <= Match::Exact) {
            best.remove(INPUT);
        }
        let meaning = |claim: Option<(&str, Match)>| {
            let (key, _) = claim.filter(|(key, how)| best.get(key) == Some(how))?;
            let key = if key == INPUT && !best.contains_key(MOVE) { MOVE } else { key };
            self.keys.iter().position(|(known, _)| *known == key)
        };
        claims.into_iter().map(meaning).collect()
    }
}

/// Each key that can be worked out, and the figure that it is worked out from.
fn stand_ins() -> impl Iterator<Item = (&'static str, &'static str)> {
    STUNS.into_iter().chain([("recovery", "total")])
}

//! No cell or heading of a move sheet makes its reader panic, and no row goes missing in silence.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use sparring_combat::limits::SPAN_TICKS;
use sparring_scenario::{FrameSheet, SheetOptions};

use crate::desk::Desk;

/// Opening a sheet costs far more than reading a row, so each fuzzed row shares its sheet.
const ROWS: u32 = 200;
/// Each with the rows that are sound under it.
const SHAPES: [(&str, &[&str]); 4] = [
    (
        "startup;active;recovery;hitstun;blockstun",
        &["5;2;9;15;10", "i12~13;2;3+12;KD;-", "8;2(3)4, 1;r14 FC;0.25s;12f", "6;6-8;11;999999;0"],
    ),
    (
        "Start up frame;Active;Total;Hit frame;Block frame",
        &["i10;1;29;+8;±0", "i15~16;;;+20a (+15);-9~-8", "9;3;40;KD +30;-14c", "7;2;20;+5s;-99ms"],
    ),
    ("Startup (ms);Active [s];recovery_ms;On Hit (ms);On Block", &["160;0,1;220;-50;+2"]),
    ("windup;gap;active;recovery;hitAdv", &["4;0;3;7;+4", ";6;2;;"]),
];
const PIECES: [&str; 28] = [
    "",
    "0",
    "1",
    "9",
    "999999",
    "4294967296",
    "1e300",
    "-",
    "+",
    "−",
    "~",
    "(",
    ")",
    "(2)1",
    ",",
    ".",
    " ",
    "i",
    "r",
    "a",
    "g",
    "f",
    "s",
    "ms",
    "kd",
    "±",
    "é",
    "İ",
];

type Edit = (Index, usize, &'static str);

fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..3_usize, select(&PIECES[..])), 0..=most)
}

/// The separators stay, since the reader of CSV is fuzzed by itself.
fn edited(line: &str, edits: &[Edit]) -> String {
    let mut letters: Vec<_> = line.chars().collect();
    for (place, most_removed, piece) in edits {
        let start = place.index(letters.len() + 1);
        let removed =
            letters[start..].iter().take(*most_removed).take_while(|it| **it != ';').count();
        letters.splice(start..start + removed, piece.chars());
    }
    String::from_iter(letters)
}

/// Some rows have no name, and so belong to the move before.
fn sheet(rows: usize) -> impl Strategy<Value = String> {
    let row = (any::<Index>(), edits(3), 0..20_u8);
    let heading_edits = prop_oneof![4 => edits(0), 1 => edits(2)];
    let parts = (select(&SHAPES[..]), heading_edits, prop::collection::vec(row, rows));
    parts.prop_map(|((header, sound), heading_edits, rows)| {
        let mut text = format!("move;{}\n", edited(header, &heading_edits));
        for (number, (which, edits, luck)) in rows.into_iter().enumerate() {
            let name = if luck == 0 { String::new() } else { format!("m{number}") };
            text += &format!("{name};{}\n", edited(which.get::<&str>(sound), &edits));
        }
        text
    })
}

fn runner(cases: u32) -> TestRunner {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    TestRunner::new(ProptestConfig { cases, rng_seed, failure_persistence, ..Default::default() })
}

fn fuzzed_rows() -> u32 {
    std::env::var("SPARRING_FUZZ_CASES").map_or(6000, |it| it.parse().unwrap())
}

#[test]
fn each_row_of_frame_data_becomes_a_sound_move_or_is_named() {
    let (desk, read) = (Desk::new(), std::cell::Cell::new(0));
    let options = SheetOptions { frame_rate: Some(60), ..SheetOptions::default() };
    let outcome = runner(fuzzed_rows().div_ceil(ROWS)).run(&sheet(ROWS as usize), |text| {
        let Ok(sheet) = FrameSheet::read_with(&desk.write("moves.csv", &text), &options) else {
            return Ok(());
        };
        for it in sheet.moves.iter().map(|it| &it.definition) {
            let mut windows = it.strikes.iter().map(|strike| strike.window);
            let end = windows.try_fold(it.windup_ticks, |end, window| {
                (end <= window.start && window.start < window.end).then_some(window.end)
            });
            prop_assert_eq!(end, Some(it.windup_ticks + it.active_ticks));
            prop_assert!(it.total_ticks() <= SPAN_TICKS);
        }
        let named = text.lines().filter(|line| line.starts_with('m')).count() - 1;
        let skipped = sheet.warnings.iter().filter(|it| it.contains(": skipped `m")).count();
        let kept = sheet.moves.len();
        prop_assert_eq!(kept + skipped, named);
        read.set(read.get() + kept as u32);
        Ok(())
    });
    outcome.unwrap();
    assert!(read.get() > fuzzed_rows() / 10, "only {} rows were read", read.get());
}

#[test]
fn a_row_in_a_scenario_is_played_or_refused_with_its_file() {
    let desk = Desk::new();
    let outcome = runner(fuzzed_rows().div_ceil(ROWS)).run(&sheet(2), |text| {
        desk.write("moves.csv", text.replace("\nm0;", "\nslash;"));
        let naming = "enemy.sheet = { file = 'moves.csv', frame_rate = 50 }";
        let problems = desk.extend(naming, &[]).err().unwrap_or_default();
        prop_assert!(problems.iter().all(|it| it.contains(".csv") || it.contains(".toml")));
        Ok(())
    });
    outcome.unwrap();
}

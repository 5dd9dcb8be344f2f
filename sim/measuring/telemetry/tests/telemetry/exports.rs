//! Logs in CSV. The samples are made up, in the shapes that analytics tools export.

use sparring_telemetry::{Findings, TimeUnit};

use crate::{assert_warns, files, findings, read};

pub const PLAIN: &str = include_str!("logs/plain.csv");
pub const DOTTED: &str = include_str!("logs/dotted.csv");
pub const NESTED: &str = include_str!("logs/nested.csv");
const AS_JSON: &str = r#"
{"t":1000,"duel":1,"type":"enemy_attack_start","enemyId":"ogre","attackId":"slash","telegraphMs":400}
{"t":1400,"duel":1,"type":"player_hit","enemyId":"ogre","attackId":"slash","wasEvadePossible":true}
{"t":1400,"duel":1,"type":"player_control_lost","reason":"hitstun"}
{"t":1700,"duel":1,"type":"player_control_regained"}
{"t":1716.5,"duel":1,"type":"enemy_attack_start","enemyId":"ogre","attackId":"jab","telegraphMs":50.5}
{"t":1767,"duel":1,"type":"player_hit","enemyId":"ogre","attackId":"jab","wasEvadePossible":false,"cause":"stunned"}"#;

fn csv(text: &str) -> Result<Findings, String> {
    read("play.csv", text, TimeUnit::Milliseconds)
}

/// With a first column of this heading and this cell.
fn with_column(text: &str, heading: &str, cell: &str) -> String {
    format!("{heading},{}", text.trim().replace('\n', &format!("\n{cell},")))
}

#[test]
fn an_export_gives_the_files_of_its_json() {
    let expected = files(findings(AS_JSON));
    for text in [
        PLAIN.into(),
        DOTTED.into(),
        NESTED.into(),
        DOTTED.replace("properties.", "event_properties.").replace(",event,", ",event_type,"),
        NESTED.replace("EVENT_JSON", "properties").replace("EVENT_TIMESTAMP", "timestamp"),
        PLAIN.replacen("t,duel,type", "Time,Duel,Event Name", 1),
        with_column(&PLAIN.replacen("type", "event", 1), "type", "track"),
        with_column(PLAIN, "", "0"),
        format!("\u{feff}Playtest 3\r\n\r\n{}", PLAIN.replace('\n', "\r\n\r\n")),
        PLAIN.replace(',', ";").replace('.', ","),
        PLAIN.replace(',', "\t"),
        PLAIN
            .replace(",,", ",NULL,")
            .replace(",,", ",\\N,")
            .replace("true", "t")
            .replace("false", "f"),
        PLAIN.replace("true", "1.0").replace("false", "0.0"),
        PLAIN.replace('\n', ",\n"),
        PLAIN.repeat(2),
    ] {
        assert_eq!(files(csv(&text).unwrap()), expected, "{text}");
    }
    assert_eq!(files(read("/dev/stdin", PLAIN, TimeUnit::Milliseconds).unwrap()), expected);
    assert_eq!(csv(PLAIN).unwrap().warnings, [""; 0]);
}

#[test]
fn a_doubtful_export_gets_a_warning() {
    for (text, phrase) in [
        (DOTTED.into(), "dropped 1 repeat"),
        (DOTTED.into(), "1 `$pageview`"),
        (NESTED.into(), "the times are those of `event_timestamp`"),
        (DOTTED.replace("r2,p1", "r2,p2"), "the duel `1` has events of more than one player"),
        (PLAIN.replace("stunned", "stuned"), "1 `stuned`"),
    ] {
        assert_warns(&csv(&text).unwrap(), phrase);
    }
}

#[test]
fn a_row_with_a_cell_too_many_or_too_few_is_refused_with_its_line() {
    for (row, line) in PLAIN.lines().enumerate().skip(1) {
        let cells = Vec::from_iter(line.split(','));
        for cell in 0..cells.len() {
            let fewer = [&cells[..cell], &cells[cell + 1..]].concat();
            let more = [&cells[..cell], &["7"], &cells[cell..]].concat();
            for shifted in [fewer, more] {
                let text = PLAIN.replace(line, &shifted.join(","));
                let error = csv(&text).err().expect(&text);
                assert!(error.starts_with(&format!("play.csv, line {}: ", row + 1)), "{error}");
            }
        }
    }
}

#[test]
fn an_export_that_cannot_be_trusted_is_refused() {
    let whole_seconds = "event,duel,time\nplayer_hit,1,2027-01-01 10:00:02\n";
    for (text, phrase) in [
        (whole_seconds.into(), "line 1: `time` is in whole seconds"),
        (PLAIN.replace("1700", "1.79876E+12"), "line 5: `t` is `1.79876E+12`. A spreadsheet"),
        (PLAIN.replace("1700", "\"1,700\""), "could mark decimals or thousands"),
        (PLAIN.replace("1700", "01/02/2027 10:00"), "line 5: `t` is `01/02/2027 10:00`"),
        (PLAIN.replace("true", "maybe"), "line 3: `wasEvadePossible` is \"maybe\""),
        (PLAIN.replacen("type", "kind", 1), "no column holds the events' types"),
        (DOTTED.replace(",1700.0,", ",,"), "line 6: `t` is missing"),
        (with_column(DOTTED, "duel", "2"), "line 2: this is not an event: `duel` has two values"),
        (NESTED.replace("null", "None"), "line 7: `EVENT_JSON` is not JSON"),
        (with_column(PLAIN, "event_params.key", "duel"), "a row for each field"),
        ("hello\nworld\n".into(), "Write JSON Lines, or CSV"),
    ] {
        let error = csv(&text).err().expect(&text);
        assert!(error.contains(phrase), "{error}");
    }
}

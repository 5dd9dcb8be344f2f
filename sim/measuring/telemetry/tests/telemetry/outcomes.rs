//! The optional events, and the wins, length and damage that they give.

use sparring_eval::run::{self, Effort};
use sparring_telemetry::{TimeUnit, export_run};

use crate::round_trip::contest;
use crate::{assert_warns, files, findings, lines, read, value};

const METRICS: [&str; 4] =
    ["player_win_rate", "duel_seconds", "player_damage_taken", "player_damage_dealt"];
/// A win of 10 s, and a loss of 20 s in which two equal blows land at once.
pub const TWO_DUELS: &str = r#"{"t":1000,"duel":1,"type":"duel_start"}
{"t":2000,"duel":1,"type":"player_press","action":"attack"}
{"t":2300,"duel":1,"type":"enemy_damaged","amount":50.5}
{"t":11000,"duel":1,"type":"duel_end","outcome":"win"}
{"t":20000,"duel":2,"type":"duel_start"}
{"t":40000,"duel":2,"type":"player_damaged","amount":12.5}
{"t":40000,"duel":2,"type":"player_damaged","amount":12.5}
{"t":40000,"duel":2,"type":"duel_end","outcome":"Loss"}
"#;
const FIGURES: [f64; 4] = [0.5, 15.0, 12.5, 25.25];

fn figures(findings: &sparring_telemetry::Findings) -> [f64; 4] {
    METRICS.map(|metric| (value(findings, metric).unwrap() * 1e6).round() / 1e6)
}

#[test]
fn a_run_s_log_gives_that_run_s_figures() {
    let effort = Effort { threads: 2, progress: &|_| {} };
    for name in ["normal", "champion", "ambush", "duo"] {
        let contest = contest(
            name,
            &[("run.duels", "6"), ("friendly_fire", if name == "duo" { "true" } else { "false" })],
        );
        let (results, mut log) =
            (run::play(&contest, 0..6, effort, None).unwrap().results, String::new());
        export_run(&contest, effort, |lines| {
            log += lines;
            Ok(())
        })
        .unwrap();
        let found = findings(&log);
        assert!(
            found.warnings.iter().all(|it| !it.contains("dropped") && !it.contains("skipped")),
            "{:?}",
            found.warnings
        );
        for bot in &results.bots {
            for metric in [
                "player_win_rate",
                "timeout_rate",
                "duel_seconds",
                "player_damage_taken",
                "min_telegraph_ms",
            ] {
                let row = found.summary.iter().find(|it| it.bot == bot.name && it.metric == metric);
                let (logged, played) =
                    (row.unwrap().value.unwrap(), results.value(bot, metric).unwrap());
                assert!(
                    (logged - played).abs() < 1e-3,
                    "{name} {} {metric}: {logged} {played}",
                    bot.name
                );
            }
        }
    }
}

#[test]
fn a_log_gives_the_same_figures_shuffled_sent_twice_or_as_a_sheet() {
    assert_eq!(figures(&findings(TWO_DUELS)), FIGURES);
    let backward = Vec::from_iter(TWO_DUELS.lines().rev()).join("\n");
    assert_eq!(figures(&findings(&backward)), FIGURES);
    assert_eq!(figures(&findings(&TWO_DUELS.repeat(2))), FIGURES);
    let sheet = "Event;t;Duel;Outcome;Amount\nDuelStart;1000;1;;\nenemy_damaged;2300;1;;50,5\nduel_end;11000;1;WIN;\n\
        duel_start;20000;2;;\nplayer_damaged;40000;2;;25\nduel_end;40000;2;loss;\n";
    assert_eq!(figures(&read("play.csv", sheet, TimeUnit::default()).unwrap()), FIGURES);
}

#[test]
fn a_duel_with_no_end_or_two_is_left_out_with_a_warning() {
    for (more, phrase) in [
        (
            r#"{"t":0,"duel":3,"type":"player_damaged","amount":9}"#,
            "1 of 3 duels have no `duel_end`",
        ),
        (
            concat!(
                r#"{"t":0,"duel":3,"type":"duel_end","outcome":"win"}"#,
                "\n",
                r#"{"t":9,"duel":3,"type":"duel_end","outcome":"win"}"#
            ),
            "start or end more than once",
        ),
    ] {
        let found = findings(&format!("{TWO_DUELS}{more}"));
        assert_eq!(figures(&found), FIGURES);
        assert_warns(&found, phrase);
    }
}

#[test]
fn a_game_s_own_events_and_fields_of_these_names_stop_no_log_and_change_no_figure() {
    let plain = lines("attack 0, hit 400, lost 400, free 900, attack 1000", (0, 0)).concat();
    let own = plain
        .replace("\"telegraphMs\"", r#""amount":"a lot","Amount":[1],"outcome":{},"telegraphMs""#)
        + "{\"type\":\"duel_start\"}\n{\"t\":5,\"type\":\"duel_end\",\"outcome\":\"victory\"}\n{\"t\":5,\"type\":\"player_damaged\",\"amount\":-3}";
    let found = findings(&own);
    assert_warns(
        &found,
        "skipped 1 `duel_end` that could not be read. In the first, `outcome` is \"victory\". Write one of `win`",
    );
    assert_eq!(files(found), files(findings(&plain)));
    let sheet =
        read("play.csv", "type,t\nduel_start,\nplayer_hit,5\n", TimeUnit::default()).unwrap();
    assert_warns(&sheet, "skipped 1 `duel_start`");
}

#[test]
fn a_log_that_tells_only_one_side_s_damage_has_no_figure_for_the_other() {
    let found = findings(
        &(lines("hit 400", (0, 0)).concat() + r#"{"t":5,"type":"enemy_damaged","amount":3}"#),
    );
    assert_eq!(value(&found, "player_damage_dealt"), Some(0.001 * 3000.0));
    let unnamed = findings(&TWO_DUELS.replace("\"duel_start\"", "\"duel_start\",\"bot\":\"me\""));
    assert!(unnamed.summary.iter().all(|it| it.bot != "me" || !METRICS.contains(&&*it.metric)));
    assert!(found.summary.iter().all(|it| !METRICS[..3].contains(&&*it.metric)));
}

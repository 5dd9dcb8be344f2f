use sparring_measure::Measure;
use sparring_telemetry::{Findings, TimeUnit};

use crate::{files, findings, line, lines, value};

fn clean() -> String {
    let story = "attack 0, hit 400, lost 400, attack 500, unfair 700, free 1000, attack 1100";
    lines(story, (0, 0)).concat().replace('{', r#"{"duel":7,"enemyId":"ogré","#)
}

#[test]
fn a_small_log_gives_these_files() {
    let found = findings(&clean());
    assert_eq!(found.warnings, [""; 0]);
    assert_eq!(
        files(found),
        [
            "bot,metric,value,low,high,n\n\
             all,unavoidable_hit_rate,0.5,,,2\n\
             all,reaction_violation_rate,0.333333333,,,3\n\
             all,attack_during_stun_rate,0.333333333,,,3\n\
             all,stunlock_rate,1,,,1\n\
             all,longest_stunlock_hits,2,,,1\n\
             all,longest_stunlock_ms,300,,,1\n\
             all,min_telegraph_ms,400,,,1\n",
            "bot,length,chains,example_duel,example_tick,example_t\nall,2,1,7,,400\n",
            "bot,duel,tick,kind,move,cause,decided_by,length,t,enemy,detail\n\
             all,7,,stunlock,grab,,,2,400,ogré,\n\
             all,7,,unavoidable_hit,grab,,,,700,ogré,\n\
             all,7,,reaction_violation,slash,,,,1100,ogré,\n",
        ]
    );
}

#[test]
fn a_log_as_it_is_really_saved_gives_the_same_files() {
    let clean = clean();
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\u{feff}"),
        format!("\u{feff}\n[\n{}\n]", clean.trim().replace('\n', ",\n").replace(':', ":\n  ")),
        clean.replace("\"duel\"", "\"Duel\"").replace("wasEvadePossible", "was_evade_possible"),
        clean
            .replace("player_hit", "PlayerHit")
            .replace("enemy_attack_start", "ENEMY_ATTACK_START"),
        clean.replacen(":7,", ":\"7\",", 2).replacen(":7,", ":7.0,", 2),
        clean.replace("false", "\"False\"").replace("true", "1").replace(":400}", ":\"4e2\"}"),
        clean.replace('é', "\\u00e9").replace('}', ",\"bot\":null,\"at\":{\"t\":[1]}}"),
        clean.replace('\n', "\n{\"type\":\"footstep\",\"t\":\"noon\",\"duel\":9}\n"),
    ] {
        assert_eq!(files(findings(&saved)), files(findings(&clean)), "{saved}");
    }
}

#[test]
fn letter_case_does_not_split_a_bot_and_is_pointed_out_in_a_duel() {
    let clean = clean().replace(r#""duel":7"#, r#""bot":"novice","duel":"a""#);
    assert_eq!(files(findings(&clean.replacen("novice", "NOVICE", 2))), files(findings(&clean)));
    let warnings = findings(&clean.replacen(r#""a""#, r#""A""#, 1)).warnings;
    assert!(warnings[0].contains("the duel `a` is also written in other letter case"));
}

#[test]
fn interleaved_duels_and_bots_stay_apart() {
    let event =
        |name, time, bot, duel| line(name, format!(r#"{time},"bot":"{bot}","duel":{duel}"#));
    let text = [
        event("lost", 0, "=1+1", "10"),
        event("attack", 1, "=1+1", "\"b\""),
        event("attack", 2, "zed", "10"),
        event("attack", 3, "=1+1", "10"),
    ];
    let [summary, ..] = files(findings(&text.concat()));
    assert!(summary.contains("\n'=1+1,attack_during_stun_rate,0.5,,,2\n"), "{summary}");
    assert!(summary.contains("\nzed,attack_during_stun_rate,0,,,1\n"), "{summary}");
}

#[test]
fn what_a_log_cannot_support_is_left_out_and_what_it_lacks_is_empty() {
    let bare = findings(&clean().replace("wasEvadePossible", "a").replace("telegraphMs", "b"));
    let names: Vec<_> = bare.summary.iter().map(|row| row.metric.as_str()).collect();
    assert!(!names.contains(&"unavoidable_hit_rate") && !names.contains(&"min_telegraph_ms"));
    assert_eq!((names.len(), bare.warnings.len()), (5, 2));

    let partial = findings(&clean().replace(",\"wasEvadePossible\":true", ""));
    assert_eq!(value(&partial, "unavoidable_hit_rate"), Some(1.0));
    assert_eq!(value(&partial, "longest_stunlock_hits"), Some(2.0));
    for text in ["", "[]", &line("hit", 5)] {
        assert_eq!(value(&findings(text), "min_telegraph_ms"), None);
        assert_eq!(value(&findings(text), "reaction_violation_rate"), None);
    }
}

#[test]
fn a_doubtful_log_gets_a_warning() {
    let story = |story| lines(story, (0, 0)).concat();
    for (text, phrase) in [
        ("{\"type\":\"jump\"}\n".repeat(3), "skipped 3 events of unknown type: 3 `jump`"),
        (String::new(), "no event has"),
        (story("attack 0"), "`duel` is missing from 1 of 1"),
        (clean().replacen('{', "{\"bot\":\"a\",", 1), "`bot` is missing from 6 of 7"),
        (clean() + &clean().replace(".000", ".5"), "goes back within a duel at 1 of 14"),
        (story("hit 0"), "never loses control"),
        (story("lost 0, lost 900"), "never regained"),
        (story("free 0, free 900"), "1 of 2 returns"),
        (story("lost 0, free 300, lost 900, hit 9400, hit 9900"), "1 of 2 stuns last over 5 s"),
        (story("attack 1.5, attack 4, attack 6.2"), "`t` may be in seconds"),
        (clean().replace("Ms\":400", "Ms\":0.4"), "every `telegraphMs` is under 10"),
        (clean().replace("hitstun", "blockstun"), "the reason `blockstun`"),
        (
            include_str!("logs/unknown-cause.jsonl").into(),
            "unknown `cause`, which is left out and excuses nothing: 1 `comitted`",
        ),
        (line("unfair", r#"0,"cause":"committed","detail":"heeling""#), "1 `heeling`"),
    ] {
        let warnings = findings(&text).warnings.join("\n");
        assert!(warnings.contains(phrase), "no {phrase:?} in {warnings:?}");
    }
}

#[test]
fn a_malformed_event_is_refused_with_its_line() {
    for (event, phrase) in [
        (r#"{"t":5,"type":"player_hit",}"#, "not an event"),
        (r#"{"t":NaN,"type":"player_hit"}"#, "near `{\"t\":NaN,"),
        ("12", "expected an object"),
        (r#"{"t":5}"#, "`type` is missing"),
        (r#"{"time":5,"type":"player_hit"}"#, "`t` is missing"),
        (r#"{"t":"12:30","type":"player_hit"}"#, "`t` is \"12:30\""),
        (r#"{"t":1798000000000000,"type":"player_hit"}"#, "milliseconds"),
        (r#"{"t":5,"T":6,"type":"player_hit"}"#, "`t` has two values"),
        (r#"{"t":5,"type":"player_hit","wasEvadePossible":-1}"#, "true or false"),
        (r#"{"t":5,"type":"player_hit","duel":[1]}"#, "a name or a number"),
        (r#"{"t":5,"type":"enemy_attack_start","telegraphMs":-1}"#, "0 or more"),
    ] {
        let good = line("hit", 0);
        for text in [format!("{good}\r\n{event}\n{good}"), format!("[{good},\n{event},\n{good}]")] {
            let error = Findings::of(
                "play.jsonl".as_ref(),
                &text,
                TimeUnit::default(),
                &Measure::default(),
            );
            let message = error.err().expect(event).to_string();
            assert!(message.starts_with("play.jsonl, line 3: "), "{message}");
            assert!(message.contains(phrase), "{message}");
        }
    }
}

#[test]
fn the_detail_of_a_committed_hit_is_listed_and_can_be_excused() {
    let hit = |(time, fields)| line("unfair", format!("{time},{fields}"));
    let log = [
        (0, r#""cause":"committed","detail":"trapped""#),
        (1000, r#""cause":"committed","detail":"Healing""#),
        (2000, r#""cause":"committed""#),
        (3000, r#""cause":"stunned","detail":"healing""#),
    ];
    let log = log.map(hit).concat();
    let listed = |sets: &[(&str, &str)]| {
        let sets = Vec::from_iter(sets.iter().map(|&(key, value)| (key.into(), value.into())));
        let measure = sparring_scenario::measure_with_settings(&sets).unwrap();
        let found = sparring_telemetry::Findings::of(
            "play.jsonl".as_ref(),
            &log,
            TimeUnit::default(),
            &measure,
        );
        let [_, _, incidents] = files(found.unwrap());
        Vec::from_iter(incidents.lines().skip(1).map(|row| row.rsplit(',').next().unwrap()))
            .join("|")
    };
    let committed = ("measure.excused", "committed");
    assert_eq!(listed(&[]), "trapped|healing||");
    assert_eq!(listed(&[("measure.excused", "healing")]), "trapped||");
    assert_eq!(listed(&[committed]), "");
    assert_eq!(listed(&[committed, ("measure.committed_excuses_trapped", "false")]), "trapped|");
}

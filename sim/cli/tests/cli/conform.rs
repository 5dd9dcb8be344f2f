use crate::sandbox::{Finished, Row, Sandbox, frozen_scenario, scenario};

struct Port {
    sandbox: Sandbox,
    fight: Vec<String>,
    vectors: Vec<Row>,
}

fn number(row: &Row, column: &str) -> f64 {
    match row.get(column).unwrap_or_else(|| panic!("no {column}")).as_str() {
        "never" => f64::INFINITY,
        text => text.parse().unwrap(),
    }
}

fn set(row: &mut Row, column: &str, value: f64) {
    *row.get_mut(column).unwrap() = (value as f32).to_string();
}

fn distance(row: &Row) -> f64 {
    let [x, y] = offset(row);
    (x * x + y * y).sqrt()
}

fn offset(row: &Row) -> [f64; 2] {
    ["x", "y"]
        .map(|axis| number(row, &format!("player.{axis}")) - number(row, &format!("enemy.{axis}")))
}

impl Port {
    fn of(scenario: String, flags: &[&str]) -> Self {
        let fight = Vec::from_iter([scenario].into_iter().chain(flags.iter().map(|&it| it.into())));
        let mut port = Self { sandbox: Sandbox::new(), fight, vectors: Vec::new() };
        port.conform("export", "--out=vectors.csv").exits(0).prints(&["Wrote"]);
        port.vectors = port.sandbox.rows("vectors.csv");
        port
    }

    fn normal() -> Self {
        Self::of(scenario("normal"), &[])
    }

    fn conform(&self, command: &str, last: &str) -> Finished {
        let fight = self.fight.iter().map(String::as_str);
        self.sandbox
            .run(&Vec::from_iter(["conform", command].into_iter().chain(fight).chain([last])))
    }

    /// Checks the vectors after a change to each row, which is shown the row before it.
    fn check(&self, change: impl Fn(&mut Row, &Row)) -> Finished {
        let mut writer = csv::Writer::from_path(self.sandbox.path("game.csv")).unwrap();
        for (place, mut row) in self.vectors.iter().cloned().enumerate() {
            change(&mut row, &self.vectors[place.saturating_sub(1)]);
            if place == 0 {
                writer.write_record(row.keys()).unwrap();
            }
            writer.write_record(row.values()).unwrap();
        }
        writer.flush().unwrap();
        self.conform("check", "game.csv")
    }
}

#[test]
fn the_vectors_pass_their_own_check_and_are_the_same_each_time() {
    let fights =
        [scenario("normal"), scenario("boss"), scenario("ambush"), frozen_scenario("normal")];
    for port in fights.map(|it| Port::of(it, &[])) {
        let checked = port.conform("check", "vectors.csv").exits(0).prints(&["conforms"]);
        assert_eq!(checked.stderr, "", "{:?}", port.fight);
        port.conform("export", "--out=vectors.csv").exits(0);
        assert!(port.sandbox.rows("vectors.csv") == port.vectors);
    }
}

#[test]
fn the_vectors_cover_each_range_and_stand_on_both_sides_of_a_boundary() {
    let Port { vectors, .. } = Port::of(scenario("boss"), &[]);
    for (feature, low) in
        [("dist", 0.0), ("rel_angle", -1.0), ("enemy_stamina", 0.0), ("time_since_hit", 0.0)]
    {
        let tenth = |row: &Row| {
            ((number(row, &format!("feature.{feature}")) - low) / (1.0 - low) * 10.0) as u32
        };
        assert!((0..10).all(|wanted| vectors.iter().any(|row| tenth(row) == wanted)), "{feature}");
    }
    // `ranged` is legal when `distance > 3.5`.
    for (legal, side) in [(0.0, 3.46..3.5), (1.0, 3.5..3.54)] {
        let is_there = |row: &&Row| {
            row["case"].starts_with("boundary of ranged") && side.contains(&distance(row))
        };
        assert!(vectors.iter().filter(is_there).any(|row| number(row, "legal.ranged") == legal));
    }
}

#[test]
fn a_threshold_that_is_a_little_off_and_a_move_that_no_bot_makes_are_covered() {
    let port = Port::normal();
    let flags = [
        "conform",
        "check",
        &scenario("normal"),
        "vectors.csv",
        "--set",
        "guard.stamina.kick=0.402",
    ];
    port.sandbox.run(&flags).exits(1).prints(&[
        "legal.guard_break differs",
        "`stamina`",
        "differs in 1 of",
    ]);
    for (column, value) in [
        ("player.activity", "knocked_down"),
        ("enemy.activity", "stance_broken"),
        ("player.move", "roll"),
    ] {
        assert!(port.vectors.iter().any(|row| row[column] == value), "{value}");
    }
    assert!(port.vectors.iter().any(|row| row["player.move"] == "riposte" && row["feature.player_is_attacking"] == "1"));

    let few = Port { vectors: port.vectors[..2].into(), ..port };
    few.check(|_, _| {}).exits(0).says(&["could go unseen", "feature.assist", "legal.dodge_back"]);
}

/// It is written from the manual, in floats, and shares no code with sparring.
#[test]
#[allow(clippy::disallowed_methods)]
fn an_honest_port_of_the_features_passes() {
    let port = Port::of(scenario("normal"), &["--set", "policy.combat_range=8"]);
    let ported = port.check(|row, _| {
        let [x, y] = offset(row);
        let angle = (y.atan2(x).to_degrees() - number(row, "enemy.facing") + 540.0) % 360.0 - 180.0;
        let since_hit = number(row, "player.since_hit").min(number(row, "enemy.since_hit"));
        let is_blocking = row["player.activity"].starts_with("block");
        set(row, "feature.dist", (distance(row) / 8.0).min(1.0));
        set(row, "feature.rel_angle", angle / 180.0);
        set(row, "feature.time_since_hit", (since_hit / 5.0).min(1.0));
        set(row, "feature.player_guard", is_blocking.into());
    });
    ported.exits(0);
}

#[test]
fn each_planted_mistake_is_named_with_its_column_and_no_other() {
    fn scaled(row: &mut Row, column: &str, factor: f64, most: f64) {
        set(row, column, (number(row, column) * factor).min(most));
    }
    fn swap(row: &mut Row, [left, right]: [&str; 2]) {
        let values = [left, right].map(|it| number(row, it));
        set(row, left, values[1]);
        set(row, right, values[0]);
    }
    #[allow(clippy::disallowed_methods)]
    fn second_softmax(row: &mut Row, _: &Row) {
        let names = Vec::from_iter(row.keys().filter(|it| it.starts_with("probability.")).cloned());
        let total: f64 = names.iter().map(|it| number(row, it).exp()).sum();
        names.iter().for_each(|it| set(row, it, number(row, it).exp() / total));
    }
    fn unclamped(row: &mut Row, _: &Row) {
        let since_hit = number(row, "player.since_hit").min(number(row, "enemy.since_hit"));
        set(row, "feature.time_since_hit", since_hit.min(999.0) / 5.0);
    }
    type Mistake = fn(&mut Row, &Row);
    let cases: [(Mistake, &str, &str, usize); 18] = [
        (
            |row, _| {
                set(row, "feature.rel_angle", number(row, "feature.rel_angle").rem_euclid(2.0))
            },
            "feature.rel_angle",
            "0° to 360°",
            1,
        ),
        (
            |row, _| {
                set(row, "feature.dist", (number(row, "feature.dist") * 100.0).round() / 100.0)
            },
            "feature.dist",
            "two decimals",
            1,
        ),
        (|row, _| set(row, "feature.aggression", 0.5), "feature.aggression", "a fixed value", 1),
        (|row, _| scaled(row, "feature.rel_angle", -1.0, 1.0), "feature.rel_angle", "a sign", 1),
        (
            |row, _| scaled(row, "feature.dist", 100.0, 1e9),
            "feature.dist",
            "a scale: the game's value is 100 times",
            1,
        ),
        (|row, _| scaled(row, "feature.dist", 100.0, 1.0), "feature.dist", "a scale", 1),
        (|row, _| scaled(row, "feature.dist", 1.3, 1.0), "feature.dist", "1.3 times", 1),
        (
            |row, _| scaled(row, "feature.rel_angle", 0.017453, 1.0),
            "feature.rel_angle",
            "radians",
            1,
        ),
        (
            |row, _| swap(row, ["feature.dist", "feature.enemy_stamina"]),
            "feature.enemy_stamina",
            "two columns swapped",
            2,
        ),
        (
            |row, _| swap(row, ["feature.difficulty", "feature.aggression"]),
            "feature.aggression",
            "two columns swapped",
            2,
        ),
        (
            |row, _| swap(row, ["probability.idle", "probability.ranged"]),
            "probability.idle",
            "two columns swapped",
            2,
        ),
        (unclamped, "feature.time_since_hit", "a missing clamp", 1),
        (second_softmax, "probability.light_attack", "a second softmax", 7),
        (
            |row, last| set(row, "feature.dist", number(last, "feature.dist")),
            "feature.dist",
            "a value one row late",
            1,
        ),
        (
            |row, last| set(row, "legal.ranged", number(last, "legal.ranged")),
            "legal.ranged",
            "a value one row late",
            1,
        ),
        (|row, _| set(row, "legal.heavy_attack", 1.0), "legal.heavy_attack", "`stamina`", 1),
        (|row, _| set(row, "feature.dist", f64::NAN), "feature.dist", "not a finite number", 1),
        (
            |row, _| set(row, "feature.enemy_poised", number(row, "feature.dist").sqrt()),
            "feature.enemy_poised",
            "none of the usual",
            1,
        ),
    ];
    let port = Port::normal();
    for (mistake, column, cause, columns) in cases {
        port.check(mistake).exits(1).prints(&[
            &format!("{column} differs"),
            cause,
            &format!("differs in {columns} of"),
            "line",
        ]);
    }
}

#[test]
fn another_model_and_a_boundary_that_is_a_tick_off_are_seen() {
    let port = Port::of(scenario("normal"), &["--set", "guard.grace_time=300ms"]);
    let check = |flags: &[&str]| {
        port.sandbox
            .run(&[&["conform", "check", &scenario("normal"), "vectors.csv"], flags].concat())
    };
    check(&["--set", "guard.grace_time=316ms"]).exits(1).prints(&["one tick off"]);
    check(&["--set", "guard.grace_time=600ms"]).exits(1).prints(&["missing or too lax", "`grace`"]);
    let other =
        crate::sandbox::in_repository("sim/cli/tests/release-1/scenarios/models/soldier.onnx");
    check(&["--set", "guard.grace_time=300ms", "--model", &other])
        .exits(1)
        .prints(&["probability.idle differs"]);
}

#[test]
fn a_scenario_s_own_features_bring_their_columns() {
    let sandbox = Sandbox::new();
    let fight = format!(
        "format = 2\nextends = '{}'\nai.memory = {{ zeal = 1, anger = 2 }}\nai.timers.rest = '2s'\n\
         actions.ranged.when = 'memory.anger > 4 and timers.rest == 0 and player.health < 0.5'",
        scenario("normal")
    );
    sandbox.write("own.toml", fight);
    let port = Port::of(sandbox.path("own.toml").display().to_string(), &[]);
    assert!(!port.vectors[0].contains_key("memory.zeal"));
    let legal = Vec::from_iter(port.vectors.iter().filter(|row| row["legal.ranged"] == "1"));
    assert!(
        !legal.is_empty()
            && legal
                .iter()
                .all(|row| number(row, "memory.anger") > 4.0 && row["timers.rest"] == "0")
    );
    assert!(port.vectors[0].contains_key("player.health"));
}

#[test]
fn a_bad_file_names_its_fault_and_a_partial_one_says_what_was_not_checked() {
    let port = Port::normal();
    let text = |column: &'static str, text: &'static str| {
        move |row: &mut Row, _: &Row| _ = row.insert(column.into(), text.into())
    };
    let without = |start: &'static str| {
        move |row: &mut Row, _: &Row| row.retain(|name, _| !name.starts_with(start))
    };
    port.check(without("player.x")).exits(2).says(&["game.csv", "player.x"]);
    port.check(without("feature.dist")).exits(2).says(&["no column `feature.dist`"]);
    port.check(text("player.x", "450")).exits(2).says(&["game.csv:2", "Give metres"]);
    port.check(text("player.activity", "rolling")).exits(2).says(&["`rolling`", "blockstun"]);
    port.check(text("player.since_hit", "")).exits(2).says(&["`never`"]);
    port.check(text("knobs.difficulty", "80")).exits(2).says(&["game.csv:2", "knobs.difficulty"]);
    port.check(text("version", "2")).exits(2).says(&["later sparring"]);
    port.check(without("probability.")).exits(0).says(&["no `probability.` columns"]);
    port.check(text("Notes", "mine")).exits(0).says(&["Notes"]);

    let resaved =
        port.sandbox.read("vectors.csv").replace(',', ";").replace('\n', "\r\n").to_uppercase();
    port.sandbox.write("resaved.csv", format!("\u{feff}Build 12\r\n\r\n{resaved}"));
    port.conform("check", "resaved.csv").exits(0);
    port.sandbox.run(&["conform", "export", &scenario("scripted")]).exits(2).says(&["no policy"]);
}

use crate::sandbox::{Sandbox, in_repository, scenario};

const BODY: &str = r#"
[enemy]
health = 200
moves.cut = { windup = "500ms", recovery = "600ms", damage = 9, reach = 2, markers.follow = "700ms" }
moves.smash = { windup = "900ms", recovery = "900ms", damage = 20, reach = 2.4, cooldown = "3s" }
[curves.aggression]
enemy_waits = [2.0, 1.0, 0.3]
[ai]
memory.count = 0
"#;

const IN_DATA: &str = r#"
steps = [{ act = "fight" }]
[acts.fight]
interrupts = ["follow"]
steps = [{ set = { count = "memory.count + 1" } }, { choose = { circle = 1, press = "min(memory.count, 3)" } }]
[acts.circle]
steps = [{ strafe = "either", for = ["300ms", "900ms"] }, { retreat = 4, for = "500ms" }]
[acts.press]
steps = [{ approach = 2, run = true }, { attack = "cut" }, { wait = ["200ms", "700ms"] }]
[interrupts.follow]
marker = "follow"
when = "distance < 2.5 and ready(smash)"
chance = "knobs.aggression"
clear = true
steps = [{ attack = "smash" }]
"#;

const IN_LUAU: &str = r#"
function activate()
    memory.count += 1
    if dice() * (1 + math.min(memory.count, 3)) >= 1 then
        approach(2, { run = true }) attack("cut") wait({ 0.2, 0.7 })
    else
        strafe({ 0.3, 0.9 }) retreat(4, { duration = 0.5 })
    end
    return "delegate"
end

function interrupt(kind)
    if kind == "marker" and distance < 2.5 and ready("smash") and chance(knobs.aggression) then
        clear() attack("smash")
        return "consume"
    end
end
"#;

/// `just platforms` runs the same script on Arm.
#[test]
fn a_script_gets_the_numbers_of_x86() {
    let scenario = in_repository("sim/cli/tests/golden/portable.toml");
    let sandbox = Sandbox::new();
    sandbox.ok(&["run", &scenario, "--out", "out"]);
    assert_ne!(sandbox.rows("out/duels.csv")[0]["script_calls"], "0");
    let refused = [
        ("string.char(65, 0/0)", "#2 to 'char'"),
        ("select(1e10, 1)", "out of range"),
        ("('%d'):format('1e300')", "cannot show"),
    ];
    for (call, phrase) in refused {
        let sandbox = sandbox_with(&format!("function activate() local _ = {call} end"));
        sandbox.run(&["run", "luau.toml", "--duels", "1"]).exits(2).says(&[phrase, "fight.luau:1"]);
    }
}

/// A sandbox in which `data.toml` and `luau.toml` have one body, and the second has this script.
fn sandbox_with(script: &str) -> Sandbox {
    let (sandbox, knight) = (Sandbox::new(), in_repository("scenarios/fighters/knight.toml"));
    let head = format!("format = 1\nextends = '{knight}'\n{BODY}");
    sandbox.write("data.toml", format!("{head}{IN_DATA}"));
    sandbox.write("luau.toml", format!("{head}[scripts]\nfight = 'fight.luau'"));
    sandbox.write("fight.luau", script);
    sandbox
}

#[test]
fn one_enemy_in_data_and_in_luau_plays_identical_duels() {
    let sandbox = sandbox_with(IN_LUAU);
    let duels = |file, aggression| {
        let knob = format!("knobs.aggression={aggression}");
        sandbox.ok(&["run", file, "--duels", "40", "--set", &knob, "--out", "out"]);
        let smashes =
            sandbox.rows("out/moves.csv").into_iter().filter(|row| row["move"] == "smash");
        assert!(smashes.map(|row| row["uses"].parse::<u32>().unwrap()).sum::<u32>() > 20);
        Vec::from_iter(sandbox.rows("out/duels.csv").into_iter().map(|row| row["digest"].clone()))
    };
    let [normal, calm] = ["0.5", "0.2"].map(|aggression| duels("data.toml", aggression));
    assert_ne!(normal, calm);
    assert_eq!(duels("luau.toml", "0.5"), normal);
    assert_eq!(duels("luau.toml", "0.2"), calm);
}

#[test]
fn the_duellist_gives_the_same_bytes_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let [one, two, seven] = ["1", "2", "7"].map(|threads| {
        sandbox.play("scripted", 150, threads, &["--threads", threads]);
        sandbox.results(threads)
    });
    assert!(one.len() >= 7 && one == two && one == seven);
}

#[test]
fn the_duellist_is_fair_uses_all_its_moves_and_falls_to_skill() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok(&["check", &scenario("scripted")]).stderr, "");
    assert_eq!(sandbox.play("scripted", 400, "out", &[]).stderr, "");
    let wins = sandbox.metric("out", "player_win_rate");
    assert!(wins.windows(2).all(|pair| pair[0] + 0.05 < pair[1]), "{wins:?}");
    assert_eq!(sandbox.metric("out", "timeout_rate"), [0.0; 4]);
    for row in sandbox.rows("out/moves.csv").iter().filter(|row| row["fighter"] == "enemy") {
        assert_ne!(row["uses"], "0", "{row:?}");
    }
}

#[test]
fn a_script_that_fails_in_play_gives_its_file_line_bot_duel_and_tick() {
    for (fault, phrase) in [
        ("local none = nil; memory.count = none.count", "index nil"),
        ("while true do end", "steps"),
        ("local heap = {} for i = 1, 9999 do heap[i] = string.rep('x', 1000000 + i) end", "MiB"),
    ] {
        let script = format!("function update()\n  if time >= 1 then\n    {fault}\n  end\nend");
        let sandbox = sandbox_with(&script);
        let [one, seven] = ["1", "7"].map(|threads| {
            let flags = ["--bots", "casual,expert", "--duels", "200", "--threads", threads];
            let finished =
                sandbox.run(&[&["run", "luau.toml", "--out", "out"][..], &flags].concat());
            finished.exits(2).says(&["fight.luau:3: ", phrase, "(bot casual, duel 0, tick 60)"])
        });
        assert_eq!(one.stderr, seven.stderr);
        assert!(!sandbox.path("out/run.json").exists());
    }
}

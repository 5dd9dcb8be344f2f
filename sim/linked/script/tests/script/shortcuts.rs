//! The quicker ways of running a hook, against the plain ones.

use crate::arena::Arena;

/// With this first line, which asks for what is usual, a script runs as it was written.
const AS_WRITTEN: &str = "--!optimize 1\n";

/// The enemy's memory, and the steps of its last hook, after each of a duel's first ticks.
fn trace_of(script: &str) -> Vec<(Vec<f64>, u32)> {
    let arena = Arena::new();
    let mut runner = arena.compile(&[script]).expect(script).runner().unwrap();
    let mut duel = arena.duel(0);
    let tick = |_| {
        duel.tick(&mut runner).expect(script);
        (duel.enemy.memory().cells.clone(), runner.steps())
    };
    (0..90).map(tick).collect()
}

#[test]
fn readings_give_the_same_values_in_the_same_steps_however_they_are_written() {
    let bodies = [
        "memory.count += distance + player.health * knobs.aggression + dice()",
        "memory.count = if player.moving == true and not knobs.cruel then time else memory.other",
        "memory.count, memory.other = memory.other + 1, distance",
        "memory.count //= 2 memory.count += player\n.\nstamina + player['health']",
        "memory.count = #`{distance} {`{time}`}` + #('a' .. time) + select('#', distance, time)",
        "for _, value in { distance, time } do memory.count += value end",
        "local mine = { distance = 2, player = { health = 3 } } memory.count = mine.distance + mine.player.health + distance",
        "memory.count += since('slash') + if ready(\"smash\") and not using [[roll]] then 1 else 0",
        "for _, name in { 'slash' } do memory.count += since(name) + since('sm\\97sh') end",
        "local function since(name) return #name end memory.count = since('slash')",
        "memory.count = (function(ready) return ready('slash') end)(string.len)",
        "local distance = 7 memory.count = distance",
        "local other, time = 1 memory.count = time or other",
        "for time = 1, 3 do memory.count += time end",
        "memory.count = (function(distance) return distance end)(4) + distance",
        "local function time() return 5 end memory.count = time()",
        "local player = { health = 9 } memory.count = player.health",
        "for _, enemy in { { health = 8 } } do memory.count = enemy.health end",
        "local function wait() return 6 end memory.count = wait() + distance",
        "local function __read() return 2 end memory.count = __read() + distance",
    ];
    for body in bodies {
        let script = format!("function update() {body} end");
        let trace = trace_of(&script);
        assert!(trace.iter().any(|(cells, _)| cells[0] != 0.0), "{body}");
        assert_eq!(trace, trace_of(&format!("{AS_WRITTEN}{script}")), "{body}");
    }
}

#[test]
fn a_top_level_that_only_its_quick_form_breaks_runs_as_written() {
    for top in ["local distance: typeof(1)", "local distance\n(function() end)()"] {
        let script = format!("{top} function update() memory.count = distance or 7 end");
        assert_eq!(trace_of(&script).last().unwrap().0[0], 7.0, "{top}");
    }
}

#[test]
fn nothing_lasts_from_one_hook_to_the_next_however_deeply_it_is_captured() {
    let tops = [
        "local count = 0 local function bump() count += 1 return count end",
        "local counts = { 0 } local function bump() counts[1] += 1 return counts[1] end",
        "local counts = {} local function add() table.insert(counts, 1) end \
         local function bump() add() return #counts end",
        "local function counter() local count = 0 return function() count += 1 return count end end \
         local bump = counter()",
        "local words = string.gmatch('1 2 3', '%d') local function bump() return tonumber(words()) end",
        "local bump bump = function() bump = function() return 2 end return 1 end",
        "local one = 1 local function bump() return one end",
    ];
    for top in tops {
        let trace = trace_of(&format!("{top} function update() memory.count += bump() end"));
        // The first tick activates the goal, and each later one updates it.
        assert_eq!(trace.last().unwrap().0[0], (trace.len() - 1) as f64, "{top}");
    }
}

#[test]
fn a_hook_is_charged_for_the_top_level_whether_or_not_that_has_to_run_again() {
    let steps_with = |captured: &str| {
        let script = format!(
            "for _ = 1, 50 do end local it = {captured} function update() local _ = it end"
        );
        trace_of(&script).last().unwrap().1
    };
    assert!(steps_with("{}") > 50);
    assert_eq!(steps_with("function() end"), steps_with("{}"));
}

#[test]
fn the_name_that_the_quick_form_calls_is_unknown_to_a_script() {
    let error = crate::arena::error_of(&["function update() __read(0) end"]);
    assert!(error.starts_with("first.luau:1: unknown name `__read`"), "{error}");
}

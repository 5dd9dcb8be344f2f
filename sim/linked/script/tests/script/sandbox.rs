//! Nothing but the duel decides what a hook does.

use crate::arena::{Arena, error_of, value_of};

#[test]
fn interleaved_duels_play_as_they_do_alone() {
    // Each keeps a count that, if it lasted, would change how long the enemy waits.
    for (top, count) in [
        ("local n = 0", "n += 1 local count = n"),
        ("local t = { n = 0 }", "t.n += 1 local count = t.n"),
        ("local t = { {} }", "table.insert(t[1], 1) local count = #t[1]"),
        (
            "local up = (function() local n = 0 return function() n += 1 return n end end)()",
            "local count = up()",
        ),
        ("local letters = string.gmatch('123456789', '.')", "local count = tonumber(letters())"),
        (
            "local n = 0 function terminate(up) if up == 1 then n += 1 return n end end",
            "local count = terminate(1)",
        ),
    ] {
        let script = format!(
            "{top}\nfunction activate() {count} memory.count += 1 \
             wait(count / 10 + memory.count % 3 / 10) approach(1.5) attack('slash') end"
        );
        let arena = Arena::new();
        let library = arena.compile(&[&script]).unwrap();
        let stateless = arena.compile(&[&script.replace("wait(count", "wait(1")]).unwrap();

        let mut runner = library.runner().unwrap();
        let mut duels: Vec<_> = (0..4).map(|duel| arena.duel(duel)).collect();
        for _ in 0..900 {
            for duel in &mut duels {
                duel.tick(&mut runner).unwrap();
            }
        }
        for (number, duel) in (0..).zip(duels) {
            let alone = arena.duel(number).finish(&mut stateless.runner().unwrap()).unwrap();
            assert!(duel.finish(&mut runner).unwrap() == alone, "{top}");
        }
    }
}

#[test]
fn threads_share_a_library() {
    let arena = Arena::new();
    let script = "function activate() wait(dice()) approach(1.5) act('combo') end";
    let library = arena.compile(&[script]).unwrap();
    let play = || arena.duel(3).finish(&mut library.runner().unwrap()).unwrap();
    std::thread::scope(|scope| {
        for thread in [scope.spawn(play), scope.spawn(play)] {
            assert!(thread.join().unwrap() == play());
        }
    });
}

#[test]
fn nothing_shared_can_be_written() {
    for statement in [
        "count = 1",
        "activate = nil",
        "math.pi = 3",
        "string.x = 1",
        "table.insert(player, 1)",
        "table.clear(enemy)",
    ] {
        let error = error_of(&[&format!("function activate() {statement} end")]);
        assert!(error.contains("readonly table"), "{statement}: {error}");
    }
}

#[test]
fn the_outside_world_is_withheld() {
    let names = "os io require loadstring debug print pcall xpcall coroutine next _G getfenv setfenv \
                 getmetatable setmetatable rawset newproxy gcinfo collectgarbage buffer vector bit32 \
                 math.random math.randomseed math.noise table.foreach table.move string.pack ('').pack";
    for name in names.split(' ') {
        let message = value_of(&format!("return {name}"));
        assert!(message.contains("is not available"), "{name}: {message}");
    }
}

#[test]
fn no_address_shows() {
    for (body, expected) in [
        ("return tostring({}) .. tostring(wait)", "tablefunction"),
        ("return `{player} {wait} {1.5}`", "table function 1.5"),
        ("return string.format('%* %s %5.2f %d', {}, {}, 1.234, 7)", "table table  1.23 7"),
        ("return `{0 / 0} {1 / 0}`", "nan inf"),
        ("return string.format('%f', 0 / 0)", "`string.format` cannot show nan; use `tostring`"),
        ("return {}", "table"),
    ] {
        assert_eq!(value_of(body), expected);
    }
}

#[test]
fn loops_take_keys_in_order_and_refuse_objects() {
    for subject in ["t", "pairs(t)", "(t)"] {
        let keys_of = |table: &str| {
            value_of(&format!(
                "local t, s = {table}, '' for k in {subject} do s ..= tostring(k) .. ',' end return s"
            ))
        };
        assert_eq!(keys_of("{ 7, 8, 9 }"), "1,2,3,");
        assert_eq!(
            keys_of("{ z = 1, [true] = 1, b = 1, [10] = 1, a = false, [-0.5] = 1, 1 }"),
            "-0.5,1,10,a,b,z,true,"
        );
        for table in ["{ [{}] = 1, [{}] = 2 }", "{ 1, [wait] = 2 }"] {
            assert!(keys_of(table).contains("no fixed order"), "{subject} {table}");
        }
    }
}

#[test]
fn maths_is_the_pinned_library_to_the_bit() {
    type Reference = fn(f64) -> f64;
    let cases: [(&str, Reference); 7] = [
        ("sin(X)", libm::sin),
        ("cos(X)", libm::cos),
        ("exp(X)", libm::exp),
        ("log(X)", libm::log),
        ("tanh(X)", libm::tanh),
        ("atan2(X, 3)", |x| libm::atan2(x, 3.0)),
        ("pow(X, 1.7)", |x| libm::pow(x, 1.7)),
    ];
    for (call, reference) in cases {
        // Constants, so that the compiler could work them out, and enough for libraries to differ.
        let checks = (1..400).map(|step| f64::from(step) / 37.0).map(|x| {
            format!("assert(math.{} == {:?})\n", call.replace('X', &x.to_string()), reference(x))
        });
        let checks: String = checks.collect();
        let error =
            error_of(&[&format!("--!optimize 2\nfunction activate()\n{checks}error('same') end")]);
        assert!(error.ends_with("same"), "{call}: {error}");
    }
}

#[test]
fn a_remainder_is_not_fused() {
    // Rounded once, as a fused multiply-add would, this is -5.55e-17.
    assert_eq!(value_of("return (1 + memory.count) % 0.1"), "0");
}

#[test]
fn runaways_hit_a_budget() {
    for (statement, cause) in [
        ("while true do end", "100000 steps"),
        ("for _ = 1, math.huge do dice() end", "100000 steps"),
        ("string.find(string.rep('a', 99), string.rep('.-', 20) .. 'b')", "100000 steps"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("local s = 'x' while true do s ..= s end", "16 MiB"),
        ("local t = table.create(1e7, 0)", "16 MiB"),
    ] {
        let error = error_of(&[&format!("function activate()\n{statement}\nend")]);
        assert!(
            error.starts_with("first.luau:2: ") && error.contains(cause),
            "{statement}: {error}"
        );
    }
}

#[test]
fn a_budget_ends_at_the_same_place_whatever_ran_before() {
    let arena = Arena::new();
    // It leaves garbage on most ticks. In the end it allocates a little on each line, without end.
    let lines = "table.insert(kept, table.create(60, 0))\n".repeat(50);
    let script = format!(
        "function update() local kept = {{ string.rep('x', dice() * 50000 // 1), {{}}, {{}} }}\n\
         while time > 2 do\n{lines}end end"
    );
    let library = arena.compile(&[&script]).unwrap();
    let mut runner = library.runner().unwrap();
    for duel in 0..3 {
        let used = arena.duel(duel).finish(&mut runner).map(drop).unwrap_err();
        let new = arena.duel(duel).finish(&mut library.runner().unwrap()).map(drop).unwrap_err();
        assert!(used.0.contains("16 MiB"), "{used}");
        assert_eq!(used, new);
    }
}

#[test]
fn a_hook_that_is_large_but_within_budget_acts_once() {
    let arena = Arena::new();
    let play = |bytes: u32| {
        let script = format!(
            "function activate() memory.count += 1 wait(dice()) local s = string.rep('x', {bytes}) \
             wait(memory.count / 10 + dice()) attack('slash') end"
        );
        let mut runner = arena.compile(&[&script]).unwrap().runner().unwrap();
        arena.duel(0).finish(&mut runner).unwrap()
    };
    assert!(play(6_000_000) == play(6));
}

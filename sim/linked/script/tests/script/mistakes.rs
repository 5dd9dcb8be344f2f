//! What a designer is told.

use crate::arena::{Arena, error_of};

fn load_errors(texts: &[&str]) -> Vec<(usize, Option<u32>, String)> {
    let errors = Arena::new().compile(texts).map(drop).expect_err(texts[0]);
    errors.into_iter().map(|error| (error.script, error.line, error.message)).collect()
}

#[test]
fn loading_gives_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("function activate()\nif then end\nend", Some(2), "Expected identifier"),
        ("function activate()\nwait(2 ^ 2)\nend", Some(2), "math.pow"),
        ("function activate()\nlocal x = `{2 ^ 0.5}`\nend", Some(2), "math.pow"),
        ("function activate()\nlocal x = 2 x ^= 2\nend", Some(2), "math.pow"),
        ("function activate()\nlocal s = 'a\\z\n\n b' wait(2 ^ 2)\nend", Some(4), "math.pow"),
        ("function activate() -- note\rwait(2 ^ 2) end", Some(1), "math.pow"),
        ("function activate()\nattack('slsh')\nend", Some(2), "did you mean `slash`"),
        ("function activate()\nact('cmbo')\nend", Some(2), "did you mean `combo`"),
        ("function activate()\nwait(player.helth)\nend", Some(2), "did you mean `health`"),
        ("function activate()\nmemory.cont = 1\nend", Some(2), "did you mean `count`"),
        ("function activate() end\nfunction updat() end", Some(2), "did you mean `update`"),
        ("\nlocal far = distance > 2\nfunction activate() end", Some(2), "into a hook"),
        ("\nwhile true do end", Some(2), "100000 steps"),
        ("\nlocal s = string.rep('x', 1e9)", Some(2), "16 MiB"),
        ("\nlocal __iterate = 1", Some(2), "reserved"),
        ("\nfor x in function() do end end do end", Some(2), "brackets"),
        ("count = 0\nfunction activate() end", None, "local count"),
        ("function activate() end\n\0function update() end", Some(2), "U+0000"),
        ("", None, "does nothing"),
    ] {
        let errors = load_errors(&[text]);
        assert!(
            matches!(&errors[..], [(0, at, message)] if *at == line && message.contains(cause)),
            "{text}: {errors:?}"
        );
    }
    assert!(
        load_errors(&["return { activate = function() end }"])[0].2.contains("function activate()")
    );
}

#[test]
fn the_mistakes_of_all_scripts_come_at_once() {
    let errors = load_errors(&["function activate() act('a')\nattack('b') end", "\n\nend"]);
    let places: Vec<_> = errors.iter().map(|&(script, line, _)| (script, line)).collect();
    assert_eq!(places, [(0, Some(1)), (0, Some(2)), (1, Some(3))]);
}

#[test]
fn what_only_looks_wrong_is_accepted() {
    for text in [
        "\u{feff}-- x ^ y\r\nfunction activate()\r\n\twait(1)\r\nend\r\n",
        "--[==[ ^ ]] in ]==] function activate() local s = '^ \\' in' .. [[^]] .. `\\u{5e}^{1}é^` end",
        "local function act(name) end function activate() act('anything') end",
        "function activate() local enemy = { mood = 1 } wait(enemy.mood) end",
        "type Row = { [string]: number } function activate(last: string?) local r: Row = {} end",
        "function activate() for f in (function() for _ in {} do end end) do end end",
    ] {
        let arena = Arena::new();
        let mut runner = arena.compile(&[text]).expect(text).runner().unwrap();
        arena.duel(0).tick(&mut runner).expect(text);
    }
}

#[test]
fn a_fault_in_play_gives_the_file_line_and_cause() {
    for (statement, cause) in [
        ("local x = nil + 1", "attempt to perform arithmetic"),
        ("wait(distnce)", "unknown name `distnce`; did you mean `distance`?"),
        ("local name = 'slsh' attack(name)", "there is no enemy move `slsh`"),
        ("wait(player['helth'])", "`player` has no `helth`"),
        ("wait(-1)", "a time in seconds must be from 0 to 86400"),
        ("wait(0 / 0)", "a time in seconds must be a number, and this is NaN"),
        ("wait('1s')", "a time in seconds must be a number, and this is a string"),
        ("wait({ 2, 1 })", "a range of seconds"),
        ("approach()", "this goal needs a distance"),
        ("approach(2, { rnu = true })", "there is no option `rnu`"),
        ("approach(2, { run = 1 })", "`run` must be true or false"),
        ("strafe(2, { side = 'up' })", "there is no side `up`"),
        ("attack('slash', 2)", "the options must be a table"),
        ("player.health = 1", "`player` cannot be changed"),
        ("memory.count = true", "a value in memory must be a number"),
        ("for _ = 1, 300 do wait(1) end", "a hook can push at most 256 goals"),
        ("clear()", "`clear` works only in `interrupt`"),
        ("for _ in 5 do end", "only a table can be looped over"),
        ("math.sin({})", "bad argument"),
        ("assert(false, 'mine')", "mine"),
        ("error('mine', 0)", "mine"),
    ] {
        let error = error_of(&[&format!("function activate()\n\n{statement}\nend")]);
        assert!(error.starts_with(&format!("first.luau:3: {cause}")), "{statement}: {error}");
        assert!(!error.contains('\n'), "{error}");
    }
}

#[test]
fn a_wrong_reply_points_at_its_return() {
    let error = error_of(&[
        "function activate() script('second') end",
        "function update()\nreturn true\nend",
    ]);
    assert!(error.starts_with("second.luau:2: `update` returned a boolean"), "{error}");
}

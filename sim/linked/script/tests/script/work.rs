//! No call of the library, however often it is made, outlasts the hook's budgets.

use crate::arena::{Arena, error_of, value_of};

const WORK: &str = "100 million units of work";
const MEMORY: &str = "16 MiB";

/// A value called `x`, a call that is made 5,000 times, and the budget that stops it. None of them
/// comes near 100,000 steps.
const RUNAWAYS: [(&str, &str, &str); 29] = [
    ("table.create(4e5, 0)", "table.sort(x)", WORK),
    ("table.create(99, string.rep('a', 2e6))", "table.sort(x)", WORK),
    ("table.create(2e5, 0)", "table.insert(x, 1, 0)", WORK),
    ("table.create(2e5, 0)", "table.insert(x, '1', nil) x[1] = 0", WORK),
    ("table.create(2e5, 0)", "table.remove(x, 1)", WORK),
    ("table.create(2e5, 0)", "table.find(x, 1)", WORK),
    ("table.create(2e5, 0) x[2e5] = nil x[1] = nil", "table.find(x, 1, 2)", WORK),
    ("table.create(2e5, '')", "table.concat(x)", WORK),
    ("table.create(2e5, 0)", "table.unpack(x)", WORK),
    ("table.create(2e5, 0)", "unpack(x, -1e5, 1e5)", WORK),
    ("table.create(9e5)", "table.clear(x)", WORK),
    ("table.create(9e5)", "for _ in x do end", WORK),
    (
        "{ string.rep('a', 2e6), string.rep('b', 2e6) }",
        "for _ in { [x[1]] = 1, [x[2]] = 2 } do end",
        WORK,
    ),
    ("string.rep('a', 2e5)", "x:byte(1, -1)", WORK),
    ("string.rep('a', 2e6)", "x:sub(2)", WORK),
    ("string.rep('a', 2e6)", "x:split(x:sub(1e6) .. 'b')", WORK),
    ("string.rep('a', 2e6)", "x:find(x:sub(1e6) .. 'b', 1, true)", WORK),
    ("string.rep('a', 2e6)", "string.find(x, 'b')", WORK),
    ("string.rep('a', 2e6)", "x:match('.*')", WORK),
    ("string.rep('a', 2e6)", "x:gmatch('a+')()", WORK),
    ("string.rep('a', 2e6)", "x:gsub('.+', '')", WORK),
    ("string.rep('(', 2e6)", "x:find('%b()')", WORK),
    ("string.rep('a', 9e4)", "x:find(x:sub(45000) .. '%d')", WORK),
    ("string.rep('%1', 1e5)", "string.gsub(string.rep('a', 9e4), '(b*)', x)", WORK),
    ("string.rep('1', 2e6)", "tonumber(x)", WORK),
    ("string.rep('a', 2e6)", "x:rep(2)", MEMORY),
    ("string.rep('a', 2e6)", "x:lower() x:upper() x:reverse()", MEMORY),
    ("string.rep('a', 2e6)", "string.format('%s', x)", MEMORY),
    ("table.create(2e5, 0)", "table.clone(x)", MEMORY),
];

#[test]
fn repeated_work_inside_the_library_hits_a_budget() {
    for (value, call, cause) in RUNAWAYS {
        let body = format!("local x = {value}\nfor _ = 1, 5000 do {call} end");
        let error = error_of(&[&format!("function activate()\n{body}\nerror('ended') end")]);
        assert!(error.starts_with("first.luau:3: ") && error.contains(cause), "{call}: {error}");
    }
}

#[test]
fn passing_on_a_long_list_is_work() {
    let most = "local function most(...) for _ = 1, 3e4 do math.max(...) end end";
    assert!(value_of(&format!("{most} most(unpack(table.create(1e5, 0)))")).contains(WORK));
}

#[test]
fn the_top_level_has_the_same_budget() {
    let script = "local t = table.create(2e5, 0) for _ = 1, 5000 do table.remove(t, 1) end";
    let errors = Arena::new().compile(&[script]).map(drop).unwrap_err();
    assert!(errors[0].message.contains(WORK), "{errors:?}");
}

#[test]
fn each_hook_starts_with_the_whole_budget() {
    // Six tenths of it, on each of five ticks. The search ends at the first entry.
    let script = "function update() local t = table.create(6e4, 0)
        for _ = 1, 1000 do table.find(t, 0) end
        memory.count += 1 if memory.count == 5 then error('five') end end";
    assert!(error_of(&[script]).ends_with("five"));
    assert!(error_of(&[&script.replace("1000", "2000")]).contains(WORK));
}

#[test]
fn large_but_ordinary_work_fits() {
    for (body, expected) in [
        ("local t = table.create(1e4, 0) while #t > 0 do table.remove(t, 1) end return #t", "0"),
        (
            "local t = {} for n = 1, 4e4 do table.insert(t, -n) end table.sort(t) return t[1]",
            "-40000",
        ),
        (
            "local t, n = {}, 0 for _ = 1, 3e4 do t.a = 1 table.clear(t) n += 1 end return n",
            "30000",
        ),
        (
            "local s, n = ('ab '):rep(9e3), 0 for _ in s:gmatch('%a+') do n += 1 end return n",
            "9000",
        ),
        (
            "local s, n = ('a'):rep(4e4), 0 for i = 1, #s do n += s:byte(i) end return n / 97",
            "40000",
        ),
        ("local s, n = ('a'):rep(4e4), 0 for i = 1, #s do n += #s:sub(i, i) end return n", "40000"),
    ] {
        assert_eq!(value_of(body), expected, "{body}");
    }
}

#[test]
fn a_charged_function_gives_what_luau_s_own_does() {
    for (body, expected) in [
        ("local t = { 1, 2 } table.insert(t, 1, nil) return `{t[1]} {t[3]}`", "nil 2"),
        ("return select('#', table.remove({})) .. select('#', unpack({}, 1, 3))", "03"),
        ("return table.concat({ ('a=1'):find('(%a)=(%d)') }, ' ')", "1 3 a 1"),
        ("table.insert(5, 1)", "invalid argument #1 to 'insert' (table expected, got number)"),
        ("table.insert({}, 1, 2, 3)", "wrong number of arguments to 'insert'"),
    ] {
        assert_eq!(value_of(body), expected, "{body}");
    }
}

/// The counts are those of release 1, whose `profile` writes them as `lua_steps`.
#[test]
fn charging_adds_no_step() {
    for (statements, steps) in [
        ("", 1),
        ("table.insert(t, 4) table.insert(t, 1, 0) table.remove(t, 1) table.sort(t)", 5),
        ("table.find(t, 2) table.concat(t) unpack(t) table.create(2) table.clear(t)", 6),
        ("s:byte(1, 2) s:sub(2) s:split(' ') s:find('d') tonumber(s)", 6),
        ("s:match('%a+$')", 10),
    ] {
        let script =
            format!("function update() local t, s = {{ 3, 1, 2 }}, 'ab cd' {statements} end");
        let arena = Arena::new();
        let mut runner = arena.compile(&[&script]).unwrap().runner().unwrap();
        arena.duel(0).finish(&mut runner).unwrap();
        assert_eq!(runner.steps(), steps, "{statements}");
    }
}

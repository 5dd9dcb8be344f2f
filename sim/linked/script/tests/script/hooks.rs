//! When each hook runs, and what it is told.

use crate::arena::{Arena, error_of, value_of};

#[test]
fn hooks_run_when_they_should() {
    let cases: [(&[&str], &str); 9] = [
        (&["function activate(last) error(last) end"], "nil"),
        (&["function activate(last) if last then error(last) end wait(0.1) end"], "success"),
        (
            &[
                "function activate(last) if last then error(last) end wait(1, { lifetime = 0.1 }) end",
            ],
            "failure",
        ),
        (&["function activate() sleep(0.5) end function update() error(time) end"], "0.5"),
        (
            &["function update() if time >= 0.25 then return 'failure' end end \
               function terminate(outcome) error(`{outcome} at {time}`) end"],
            "failure at 0.25",
        ),
        (
            &["function activate() watch('close') wait(20) end \
               function interrupt(kind, name) error(`{kind} {name}`) end"],
            "enters close",
        ),
        (
            &["function activate() watch('close') unwatch('close') wait(20) end \
               function interrupt(kind, name) error(`{kind} {name}`) end"],
            "player_attacks nil",
        ),
        (
            &[
                "function activate() script('second') end function interrupt(kind) error(kind) end",
                "function update() end \
                 function interrupt(kind) if kind ~= 'damaged' then return 'consume' end end",
            ],
            "damaged",
        ),
        (
            &["function activate() timers.rest = 2 sleep(0.5) end \
               function update() error(timers.rest) end"],
            "1.5",
        ),
    ];
    for (scripts, expected) in cases {
        assert_eq!(error_of(scripts), format!("first.luau:1: {expected}"), "{scripts:?}");
    }
}

#[test]
fn memory_is_read_back_at_once() {
    assert_eq!(value_of("memory.other = 2 memory.other *= 3 return memory.other"), "6");
    assert_eq!(value_of("memory.other = 2 return memory.count + timers.rest"), "0");
}

#[test]
fn a_name_counts_as_mentioned_only_as_a_string() {
    let script = "-- 'remark'\nlocal names = { key = 'single', \"double\", [[long]], `ticked` }\n\
                  function activate() local bare = names end";
    let library = Arena::new().compile(&[script]).unwrap();
    for name in ["key", "single", "double", "long", "ticked"] {
        assert!(library.mentions(name), "{name}");
    }
    for name in ["remark", "bare", "names", "sing"] {
        assert!(!library.mentions(name), "{name}");
    }
}

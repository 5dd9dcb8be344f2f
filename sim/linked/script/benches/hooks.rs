//! What a hook costs: the time that it adds to duels which are otherwise the same, for each call.

#[allow(dead_code)]
#[path = "../tests/script/arena.rs"]
mod arena;

use std::time::Instant;

use arena::Arena;

const DUELS: u64 = 50;
const ROUNDS: usize = 9;

/// Each leaves the enemy standing, so all play the same duels. The first is called only once.
const SCRIPTS: [(&str, &str); 6] = [
    ("asleep", "function update() sleep(60) end"),
    ("empty", "function update() end"),
    (
        "four readings",
        "function update() local _ = distance + player.health + memory.count + dice() end",
    ),
    (
        "four readings, two goals",
        "function update() local _ = distance + player.health + memory.count + dice()
            approach(2) attack('slash') return 'success' end",
    ),
    (
        "the same, with a captured table and an option",
        "local reach = { slash = 2, smash = 3 }
        function update() local _ = distance + player.health + memory.count + dice()
            approach(reach.slash, { run = true }) attack('slash') return 'success' end",
    ),
    (
        "a table filled by four calls of `table.insert`",
        "function update() local t = {} for n = 1, 4 do table.insert(t, n) end end",
    ),
];

/// The seconds that the duels take, and the hooks that they call.
fn play(arena: &Arena, script: &str) -> (f64, u64) {
    let mut runner = arena.compile(&[script]).unwrap().runner().unwrap();
    let (start, mut calls) = (Instant::now(), 0);
    for number in 0..DUELS {
        let mut duel = arena.duel(number);
        while duel.tick(&mut runner).unwrap() {}
        calls += duel.enemy.work().script_calls;
    }
    (start.elapsed().as_secs_f64(), calls)
}

fn main() {
    let arena = Arena::new();
    let [(idle_seconds, _), others @ ..] = SCRIPTS.map(|(_, script)| {
        let rounds = (0..ROUNDS).map(|_| play(&arena, script));
        rounds.min_by(|left, right| left.0.total_cmp(&right.0)).unwrap()
    });
    for ((name, _), (seconds, calls)) in SCRIPTS[1..].iter().zip(others) {
        println!("{:>6.0} ns  {name}", (seconds - idle_seconds) * 1e9 / calls as f64);
    }
}

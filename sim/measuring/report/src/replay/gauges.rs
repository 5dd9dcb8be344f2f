//! A fighter's poise, stance and meters, tick by tick.

use sparring_combat::{Rules, Side, State, StatusId};

use super::recording::Gauge;
use super::track::Track;

/// One gauge as it stands.
struct Reading<'a> {
    kind: &'static str,
    name: &'a str,
    full_milli: i32,
    milli: i32,
}

/// Those that the fighter has. It has a meter if some strike of its opponent's fills it.
fn read<'a>(rules: &'a Rules, state: &State, side: Side) -> Vec<Reading<'a>> {
    let (body, fighter, tick) = (state.body(side), rules.fighter(side), state.tick());
    let plain = |kind, full_milli, milli| Reading { kind, name: kind, full_milli, milli };
    let poise = (fighter.poise_milli > 0)
        .then(|| plain("poise", fighter.poise_milli, body.poise_milli(fighter, tick)));
    // A broken stance is shown full for as long as it is open.
    let stance = fighter.stance.map(|it| {
        plain(
            "stance",
            it.full_milli,
            if body.is_stance_broken() { it.full_milli } else { body.stance_milli(tick) },
        )
    });
    let strikes = || rules.fighter(side.opponent()).moves.iter().flat_map(|it| &it.strikes);
    let meters = (0..).map(StatusId).zip(rules.statuses()).filter_map(|(id, status)| {
        let full_milli = rules.build_up_full_milli(side, id)?;
        let meter = Reading {
            kind: "meter",
            name: &status.name,
            full_milli,
            milli: body.build_up_milli(rules, id, tick),
        };
        strikes().any(|strike| strike.build_ups.iter().any(|it| it.0 == id)).then_some(meter)
    });
    poise.into_iter().chain(stance).chain(meters).collect()
}

/// Upward, so that only what is empty shows 0.
pub(super) fn points(milli: i32) -> i32 {
    milli.unsigned_abs().div_ceil(1000) as i32
}

/// Adds the tick that led to this state.
pub(super) fn note(gauges: &mut Vec<Gauge>, rules: &Rules, state: &State, side: Side) {
    for (place, Reading { kind, name, full_milli, milli }) in
        read(rules, state, side).into_iter().enumerate()
    {
        if place == gauges.len() {
            gauges.push(Gauge {
                kind: kind.into(),
                name: name.into(),
                full: points(full_milli),
                points: Track::default(),
            });
        }
        gauges[place].points.push(points(milli));
    }
}

/// Such as `poise 23/35, stance 40/120`. An empty meter is left out.
pub(super) fn in_words(gauges: &[Gauge], points: impl Fn(&Track) -> i32) -> Option<String> {
    let shown = gauges.iter().filter(|it| it.kind != "meter" || points(&it.points) > 0);
    shown
        .map(|it| format!("{} {}/{}", it.name, points(&it.points), it.full))
        .reduce(|all, one| format!("{all}, {one}"))
}

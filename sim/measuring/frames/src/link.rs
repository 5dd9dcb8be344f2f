//! Plays one attack after another, and asks the unavoidable-hit search about the second.

use sparring_combat::{Angle, Command, Contact, EventKind, Events, MoveId, Rules, Side};
use sparring_eval::proof::{Avoidability, Case, History};
use sparring_measure::{Cause, Measure};

use crate::dojo::{self, OPENER};

/// Whether the follow-up has no escape, started as soon as it can be after any of the opener's
/// hits. None if the opener misses.
pub(crate) fn is_true_combo(rules: &Rules) -> Option<bool> {
    let hits = 1..=rules.move_of(Side::Enemy, OPENER).strikes.len();
    hits.map_while(|hits| follow_up_after(rules, hits)).max()
}

/// None if the opener does not hit that many times.
fn follow_up_after(rules: &Rules, hits_wanted: usize) -> Option<bool> {
    let follow_up = MoveId(rules.fighter(Side::Enemy).moves.len() as u8 - 1);
    let (mut state, mut history, mut events) =
        (dojo::start(rules), History::default(), Events::new());
    let (mut hits, mut has_followed) = (0, false);
    loop {
        let tick = state.tick();
        let may_follow = hits >= hits_wanted && !has_followed;
        let command = if tick == 0 {
            Command::Start(OPENER, Angle::ZERO)
        } else if may_follow && state.hindrance(rules, Side::Enemy, follow_up).is_none() {
            has_followed = true;
            Command::Start(follow_up, Angle::ZERO)
        } else if Side::BOTH.iter().all(|&side| state.body(side).is_free())
            && state.projectiles(Side::Enemy).is_empty()
        {
            return (hits >= hits_wanted).then_some(false);
        } else {
            Command::Stand
        };
        history.note_commands(rules, &state, [Command::Stand, command]);
        state.step(rules, [Command::Stand, command], &mut events);
        history.note_events(&events);
        for event in events.iter() {
            match event.kind {
                EventKind::Struck { strike, contact: Contact::Hit, .. }
                    if strike.start_tick > 0 =>
                {
                    let (measure, history) = (&Measure::default(), &history);
                    let case =
                        Case { rules, measure, reaction_ticks: 0, history, strike, hit_tick: tick };
                    return Some(
                        case.judge(&mut events) == Avoidability::Unavoidable(Cause::Stunned),
                    );
                }
                EventKind::Struck { .. } => hits += 1,
                _ => {}
            }
        }
    }
}

//! Notes which part of a move or stun a fighter is in, and when that part is due to end.

use sparring_combat::{
    Activity, Angle, ControlLoss, Delivery, Move, Rules, Side, Stage, State, Tags,
};

use super::recording::{self, Fighter};
use super::track::{Arc, Span};

/// What a fighter is doing on one tick.
#[derive(Clone, Copy)]
pub(super) struct Doing {
    pub activity: Activity,
    pub since_tick: u32,
    /// The first tick after a stun, if that is known, without any hit-stop that is still to come.
    pub free_tick: Option<u32>,
    /// The tick of its move.
    pub elapsed: u32,
    pub is_holding: bool,
    pub is_immune_to_stagger: bool,
}

impl Doing {
    /// For an activity that began on the tick, and is over.
    pub fn brief(activity: Activity, since_tick: u32, free_tick: Option<u32>) -> Self {
        Self {
            activity,
            since_tick,
            free_tick,
            elapsed: 0,
            is_holding: false,
            is_immune_to_stagger: false,
        }
    }

    /// On the state's next tick.
    pub fn next(rules: &Rules, state: &State, side: Side) -> Self {
        let (body, thaw_tick) = (state.body(side), state.thaw_tick());
        Self {
            activity: body.activity,
            since_tick: body.since_tick,
            free_tick: Some(body.free_tick.saturating_sub(thaw_tick - state.tick())),
            elapsed: body.elapsed_ticks(thaw_tick),
            is_holding: body.is_holding(),
            is_immune_to_stagger: body
                .is_immune_to_stagger(rules.fighter(side), thaw_tick.saturating_sub(1)),
        }
    }

    /// The same activity on the tick before.
    pub fn just_before(self) -> Self {
        Self { elapsed: self.elapsed.saturating_sub((!self.is_holding).into()), ..self }
    }

    /// Adds one tick of it to the fighter's spans.
    pub fn note(
        self,
        fighter: &mut Fighter,
        rules: &Rules,
        side: Side,
        tick: u32,
        is_frozen: bool,
    ) {
        let moment =
            Moment { tick, since_tick: self.since_tick, is_paused: is_frozen || self.is_holding };
        if self.is_immune_to_stagger {
            Moment { since_tick: 0, ..moment }.extend(
                &mut fighter.protections,
                "immune to stagger".into(),
                None,
            );
        }
        let (kind, due) = match self.activity {
            Activity::Move(id) => return self.note_move(moment, fighter, rules.move_of(side, id)),
            Activity::Blocking => ("block", None),
            Activity::Blockstun => ("blockstun", self.free_tick),
            Activity::Stunned(ControlLoss::Grab) => ("grab", self.free_tick),
            Activity::Stunned(ControlLoss::StanceBreak) => ("stance-break", self.free_tick),
            Activity::Stunned(ControlLoss::Knockdown) => {
                let wake_up = &rules.fighter(side).wake_up;
                let get_up_tick =
                    self.free_tick.map(|free| free.saturating_sub(wake_up.get_up_ticks));
                let (part, is_safe) = match get_up_tick.is_some_and(|it| it <= tick) {
                    true => (("getting-up", self.free_tick), wake_up.is_safe_getting_up),
                    false => (("knockdown", get_up_tick), wake_up.is_safe_down),
                };
                if is_safe && tick > self.since_tick {
                    moment.extend(&mut fighter.protections, "invulnerable".into(), None);
                }
                part
            }
            Activity::Stunned(_) => ("hitstun", self.free_tick),
            _ => return,
        };
        let what = recording::Activity { kind: kind.into(), name: String::new(), window: None };
        moment.extend(&mut fighter.activities, what, due);
    }

    fn note_move(self, moment: Moment, fighter: &mut Fighter, definition: &Move) {
        let elapsed = self.elapsed;
        let due =
            |move_tick: u32| Some(moment.tick + u32::from(self.is_holding) + move_tick - elapsed);
        let stops_all = (definition.clears, definition.caught_by) == (Tags::NONE, Tags::NONE);
        let protections = [
            ("armour", definition.armour),
            ("parry", definition.parry),
            (
                if stops_all { "invulnerable" } else { "partly invulnerable" },
                definition.invulnerable,
            ),
        ];
        for (name, _) in protections.iter().filter(|(_, span)| span.contains(elapsed)) {
            moment.extend(&mut fighter.protections, name.to_string(), None);
        }

        let strikes = &definition.strikes;
        let next = strikes.iter().position(|strike| elapsed < strike.window.end);
        let active_end = definition.windup_ticks + definition.active_ticks;
        let (kind, end, window) = match (definition.stage_at(elapsed), next) {
            (Stage::Windup, _) => match definition.hold {
                Some(_) if self.is_holding => ("hold", elapsed, None),
                Some(hold) if elapsed < hold.tick => ("windup", hold.tick, None),
                Some(_) => ("release", definition.windup_ticks, None),
                None => ("windup", definition.windup_ticks, None),
            },
            (Stage::Recovery, _) => ("recovery", definition.total_ticks(), None),
            (Stage::Active, Some(place)) if strikes.len() > 1 => {
                let (span, window) = (strikes[place].window, Some([place + 1, strikes.len()]));
                if span.contains(elapsed) {
                    ("active", span.end, window)
                } else {
                    ("gap", span.start, window)
                }
            }
            (Stage::Active, _) => ("active", active_end, None),
        };
        let what = recording::Activity { kind: kind.into(), name: definition.name.clone(), window };
        moment.extend(&mut fighter.activities, what, due(end));

        // A hazard shows its own ground once it is laid.
        let has_arc = |place: &usize| !matches!(strikes[*place].delivery, Delivery::Hazard(_));
        if let Some(place) = next.filter(has_arc).filter(|_| elapsed >= definition.cue_tick) {
            let strike = &strikes[place];
            let is_live = strike.window.contains(elapsed);
            let arc = Arc {
                is_live,
                reach_cm: (strike.range_um() / 10_000) as i32,
                half_degrees: match strike.delivery {
                    Delivery::Melee { half_arc, .. } => degrees(half_arc).max(1),
                    _ => 0,
                },
                direction_degrees: degrees(strike.direction),
            };
            let end = if is_live { strike.window.end } else { strike.window.start };
            moment.extend(&mut fighter.arcs, arc, due(end));
        }
    }
}

/// A tick of an activity.
#[derive(Clone, Copy)]
struct Moment {
    tick: u32,
    since_tick: u32,
    /// Whether a hold or hit-stop puts off all that is due by this tick.
    is_paused: bool,
}

impl Moment {
    /// Adds the tick to the span that it continues, or starts one. A new activity continues none.
    fn extend<T: PartialEq>(self, spans: &mut Vec<Span<T>>, what: T, due: Option<u32>) {
        let mut own = spans.iter_mut().rev().take_while(|span| span.from >= self.since_tick);
        let was_due = due.map(|due| due - u32::from(self.is_paused));
        match own.find(|span| span.to == self.tick && span.what == what && span.due == was_due) {
            Some(span) => (span.to, span.due) = (span.to + 1, due),
            None => spans.push(Span { from: self.tick, to: self.tick + 1, due, what }),
        }
    }
}

pub fn degrees(angle: Angle) -> i32 {
    (i32::from(angle.0) * 360 + (1 << 15)) >> 16
}

//! How a group stands and moves, counted tick by tick.

use sparring_bout::unstable::Scene;
use sparring_combat::group::{MOST_FIGHTERS, Order, PLAYER, seats_in};
use sparring_combat::{Angle, Command, Vector};

use super::Counters;

/// The player is surrounded while two enemies are this near, and more than a third of a turn apart. Our own choice.
const NEAR_UM: i32 = 4_000_000;
const APART: Angle = Angle(21_845);
/// An enemy is stuck once it has wanted to move for half a second, and has not gone this far. Our own choice.
const PROGRESS_UM: i32 = 100_000;

#[derive(Clone, Copy, Default)]
struct Trip {
    from: Vector,
    ticks: u32,
}

pub(crate) struct Bearing {
    patience_ticks: u32,
    trips: [Trip; MOST_FIGHTERS],
    targets: [Option<usize>; MOST_FIGHTERS],
}

impl Bearing {
    pub fn new(tick_hz: u32) -> Self {
        Self {
            patience_ticks: tick_hz.div_ceil(2),
            trips: Default::default(),
            targets: Default::default(),
        }
    }

    /// Turning from a target that has died is no switch.
    pub fn note_orders(&mut self, scene: &Scene<'_>, counters: &mut Counters) {
        for order in scene.orders {
            let &Order::Target { seat, target } = order else { continue };
            let old = std::mem::replace(&mut self.targets[seat], target);
            let is_switch =
                target.is_some() && old.is_some_and(|it| scene.melee.standing() >> it & 1 == 1);
            counters.target_switches += u64::from(is_switch && seat == PLAYER);
            counters.enemy_target_switches += u64::from(is_switch && scene.is_enemy(seat));
        }
    }

    pub fn note_tick(&mut self, scene: &Scene<'_>, counters: &mut Counters) {
        let (melee, mut attackers) = (scene.melee, 0);
        let (mut near, mut count) = ([(0_u8, Angle::ZERO); MOST_FIGHTERS], 0);
        let sees_the_player = |seat: usize| {
            scene.roster.room().sees(melee.body(seat).position, melee.body(PLAYER).position)
        };
        let mut is_surrounded = false;
        for seat in seats_in(melee.standing() & scene.enemies()) {
            let (body, offset, trip) =
                (melee.body(seat), melee.offset(PLAYER, seat), &mut self.trips[seat]);
            attackers += u64::from(melee.is_attacking(scene.roster, seat));
            if !is_surrounded && offset.is_within(NEAR_UM) {
                let angle = offset.direction();
                // Sight costs the most, so it is tried last.
                is_surrounded = near[..count].iter().any(|&(other, it)| {
                    (it - angle).magnitude() > APART.0 && sees_the_player(other.into())
                }) && sees_the_player(seat);
                near[count] = (seat as u8, angle);
                count += 1;
            }
            let wants_to_move =
                body.is_free() && matches!(melee.command(seat), Command::Walk(_) | Command::Run(_));
            if melee.is_frozen() {
                continue;
            }
            counters.travel_ticks += u64::from(wants_to_move);
            if !wants_to_move || !(body.position - trip.from).is_within(PROGRESS_UM) {
                *trip = Trip { from: body.position, ticks: 0 };
                continue;
            }
            trip.ticks += 1;
            counters.stuck_ticks += u64::from(match trip.ticks.cmp(&self.patience_ticks) {
                std::cmp::Ordering::Less => 0,
                std::cmp::Ordering::Equal => trip.ticks,
                std::cmp::Ordering::Greater => 1,
            });
        }
        counters.most_attackers = counters.most_attackers.max(attackers);
        counters.surrounded_ticks += u64::from(is_surrounded);
    }
}

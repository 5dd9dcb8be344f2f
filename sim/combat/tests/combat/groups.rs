//! What holds in any room, with any crowd.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparring_combat::group::{
    Capsule, Melee, MeleeEvents, Order, Outline, Room, Roster, Seat, seats_in,
};
use sparring_combat::{Angle, Command, Contact, EventKind, Side, Vector};

use crate::kit::*;

const TICKS_PER_ORDER: usize = 12;

#[derive(Clone, Debug)]
struct Brawl {
    is_round: bool,
    obstacles: Vec<Capsule>,
    /// For each fighter: where it would start, and its commands.
    fighters: Vec<(Vector, Vec<Command>)>,
}

fn brawl() -> impl Strategy<Value = Brawl> {
    let place =
        || (-5 * METRE..5 * METRE, -5 * METRE..5 * METRE).prop_map(|(x, y)| Vector { x, y });
    let obstacle = (place(), place(), any::<bool>(), 10_000..METRE).prop_map(
        |(from, to, is_a_pillar, radius_um)| Capsule {
            from,
            to: if is_a_pillar { from } else { to },
            radius_um,
        },
    );
    let command =
        prop_oneof![any::<u16>().prop_map(|it| Command::Run(Angle(it))), (0..3_u8).prop_map(start)];
    (any::<bool>(), vec(obstacle, 0..6), vec((place(), vec(command, 10)), 2..7))
        .prop_map(|(is_round, obstacles, fighters)| Brawl { is_round, obstacles, fighters })
}

impl Brawl {
    /// With the fighters seated in this order. Shows `check` the fight before and after each tick.
    fn play(
        &self,
        seating: &[usize],
        mut check: impl FnMut(&Melee, &Melee, &MeleeEvents),
    ) -> Melee {
        let corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
            .map(|(x, y)| Vector { x: 6 * x * METRE, y: 6 * y * METRE });
        let outline = if self.is_round {
            Outline::Circle(8 * METRE)
        } else {
            Outline::Polygon(corners.into())
        };
        let room =
            Arc::new(Room::new(outline, false, self.obstacles.clone(), Vec::new(), Vec::new()));
        let dash = with(roll(), |it| it.motion = vec![motion(span(0, 3), 2 * METRE, Angle::ZERO)]);
        let kind =
            fighter([jab_with(|it| it.pushback_um = 3 * METRE), shot(3 * METRE / 2, 8), dash]);
        let seats = seating.iter().map(|it| Seat { kind: 0, team: Side::BOTH[it % 2] }).collect();
        let roster = Roster::new(Arc::clone(&room), &[kind], &[], seats, true).unwrap();
        let (mut melee, mut events) = (Melee::new(&roster), MeleeEvents::new(&roster));
        for (seat, &own) in seating.iter().enumerate() {
            let (position, target) = (self.fighters[own].0, (own + 1) % seating.len());
            if room.fits(position, roster.radius_um(seat)) {
                melee.give(Order::Arrive { seat, position, facing: Angle::ZERO });
                melee.give(Order::Target {
                    seat,
                    target: seating.iter().position(|&it| it == target),
                });
            }
        }
        for tick in 0..10 * TICKS_PER_ORDER {
            for (seat, &own) in seating.iter().enumerate().filter(|_| tick % TICKS_PER_ORDER == 0) {
                melee.give(Order::Do {
                    seat,
                    command: self.fighters[own].1[tick / TICKS_PER_ORDER],
                });
            }
            let before = melee.clone();
            melee.step(&roster, &mut events);
            check(&before, &melee, &events);
        }
        melee
    }

    /// How deep the way from one place to another goes into any obstacle, in micrometres. It shares no
    /// geometry with the rules.
    fn depth_um(&self, from: Vector, to: Vector) -> f64 {
        let float = |it: Vector| (f64::from(it.x), f64::from(it.y));
        let (from, to, steps) = (float(from), float(to), if from == to { 1 } else { 64 });
        let points = (0..=steps).map(|it| f64::from(it) / f64::from(steps));
        let points =
            points.map(|part| (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part));
        let depths = points.flat_map(|(x, y)| {
            self.obstacles.iter().map(move |it| {
                let ((ax, ay), (dx, dy)) = (float(it.from), float(it.to - it.from));
                let part = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1.0))
                    .clamp(0.0, 1.0);
                let (across, along) = (ax + dx * part - x, ay + dy * part - y);
                f64::from(it.radius_um) - (across * across + along * along).sqrt()
            })
        });
        depths.fold(f64::NEG_INFINITY, f64::max)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_room_answers_as_its_barriers_do(
        brawl in brawl(),
        paths in vec((-12 * METRE..12 * METRE, -12 * METRE..12 * METRE, any::<u16>(), 0..24), 200),
        radius_um in 0..METRE,
    ) {
        let corners = [(-9, -7), (9, -7), (0, 8)].map(|(x, y)| Vector { x: x * METRE, y: y * METRE });
        let room = Room::new(Outline::Polygon(corners.into()), false, brawl.obstacles, Vec::new(), Vec::new());
        let barriers = || room.barriers(0).map(|it| it.0);
        for (x, y, heading, doublings) in paths {
            let from = Vector { x, y };
            let to = from + Vector::along(Angle(heading), 1 << doublings);
            prop_assert_eq!(room.sees(from, to), !barriers().any(|it| it.meets(from, to, 0)));
            let margin_um = (radius_um - 10_000).max(radius_um / 2);
            prop_assert_eq!(room.is_open(from, to, radius_um), !barriers().any(|it| it.meets(from, to, margin_um)));
            let fits = room.encloses(from) && !barriers().any(|it| it.touches(from, radius_um));
            prop_assert_eq!(room.fits(from, radius_um), fits);
        }
    }

    #[test]
    fn no_body_ends_in_an_obstacle_and_nothing_passes_through_one(brawl in brawl()) {
        let (seating, radius_um) = (Vec::from_iter(0..brawl.fighters.len()), f64::from(fighter([]).radius_um));
        brawl.play(&seating, |before, after, events| {
            for place in seats_in(after.standing()).map(|seat| after.body(seat).position) {
                assert!(brawl.depth_um(place, place) + radius_um < 10.0, "a body is at {place:?}");
                assert!(place.x.abs().max(place.y.abs()) < 8 * METRE, "a body has left at {place:?}");
            }
            for shot in after.shots().iter().map(|it| it.projectile) {
                assert!(brawl.depth_um(shot.position - shot.velocity, shot.position) < 10.0, "{shot:?}");
            }
            for event in events.iter() {
                let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind else { continue };
                let shot = before.shots().iter().find(|it| (it.owner, it.projectile.strike) == (event.seat, strike));
                let from = shot.map(|it| it.projectile.position);
                let from = from.or((strike.move_id.0 == 0).then_some(after.body(event.seat).position));
                let victim = after.body(event.other).position;
                assert!(from.is_none_or(|it| brawl.depth_um(it, victim) < 10.0), "{event:?}");
            }
        });
    }

    #[test]
    fn no_fighter_gains_from_its_seat(brawl in brawl()) {
        let seating = Vec::from_iter(0..brawl.fighters.len());
        let reversed = Vec::from_iter(seating.iter().rev().copied());
        let [first, second] = [&seating, &reversed].map(|it| brawl.play(it, |_, _, _| {}));
        for (&own, &other) in seating.iter().zip(&reversed) {
            prop_assert_eq!(first.body(own), second.body(other));
        }
    }
}

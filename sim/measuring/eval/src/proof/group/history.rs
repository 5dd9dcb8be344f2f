use sparring_bout::unstable::Scene;
use sparring_combat::group::{Melee, Order, PLAYER};
use sparring_combat::{Contact, EventKind, StrikeId};

/// A strike, and the seat that it comes from.
pub type Threat = (usize, StrikeId);

/// Enough of a group's recent past to rewind to any enemy attack that can still hit.
#[derive(Clone, Debug, Default)]
pub struct GroupHistory {
    /// The fight as each such attack was pressed, with the attacker's seat, oldest first.
    starts: Vec<(usize, Melee)>,
    /// All the orders since the oldest of those, and the hits on the player, with their ticks.
    orders: Vec<(u32, Order)>,
    hits: Vec<(u32, Threat)>,
    /// When each held swing let go, with its seat.
    releases: Vec<(u32, usize)>,
}

impl GroupHistory {
    /// Call this once the orders for a tick have been given.
    pub fn note_orders(&mut self, scene: &Scene<'_>) {
        let tick = scene.melee.tick();
        for &order in scene.orders {
            if let Order::Do { seat, command } = order
                && let Some(id) = command.started_move()
                && scene.is_enemy(seat)
                && scene.roster.fighter(seat).moves[id.index()].is_attack()
            {
                self.forget_spent_attacks(scene.melee);
                self.starts.push((seat, scene.melee.clone()));
            }
        }
        self.orders.extend(scene.orders.iter().map(|&order| (tick, order)));
    }

    /// Call this after each tick, before judging its hits.
    pub fn note_events(&mut self, scene: &Scene<'_>) {
        for event in scene.events {
            match event.kind {
                EventKind::Struck { strike, contact: Contact::Hit, .. }
                    if event.other == PLAYER =>
                {
                    self.hits.push((event.tick, (event.seat, strike)));
                }
                EventKind::Released(_) => self.releases.push((event.tick, event.seat)),
                _ => {}
            }
        }
    }

    fn forget_spent_attacks(&mut self, melee: &Melee) {
        let presses = Vec::from_iter(self.starts.iter().map(|(seat, it)| (*seat, it.tick())));
        self.starts.retain(|(seat, start)| {
            let body = melee.body(*seat);
            let shots = melee.shots().iter().filter(|it| it.owner == *seat);
            let live = shots.map(|it| it.projectile.strike.start_tick);
            let live = live.chain(body.current_move().map(|_| body.since_tick));
            // A press that is kept, or is on this very tick, has yet to start its move.
            let is_pending = body.kept_move().is_some() || start.tick() == melee.tick();
            let mut live = live.chain(is_pending.then_some(melee.tick()));
            live.any(|began| {
                presses.iter().rfind(|it| it.0 == *seat && it.1 <= began)
                    == Some(&(*seat, start.tick()))
            })
        });
        let oldest_tick = self.starts.first().map_or(melee.tick(), |it| it.1.tick());
        self.orders.retain(|it| it.0 >= oldest_tick);
        self.hits.retain(|it| it.0 >= oldest_tick);
        self.releases.retain(|it| it.0 >= oldest_tick);
    }

    pub(super) fn start_of(&self, (seat, strike): Threat) -> &Melee {
        let start = self.starts.iter().rfind(|it| it.0 == seat && it.1.tick() <= strike.start_tick);
        &start.expect("an attack is remembered for as long as it can hit").1
    }

    #[inline]
    pub(super) fn orders_on(&self, tick: u32) -> impl Iterator<Item = Order> {
        let first = self.orders.partition_point(|it| it.0 < tick);
        self.orders[first..].iter().take_while(move |it| it.0 == tick).map(|it| it.1)
    }

    /// The last hit by this threat before this tick.
    pub(super) fn earlier_hit_tick(&self, threat: Threat, tick: u32) -> Option<u32> {
        self.hits.iter().rfind(|it| it.1 == threat && it.0 < tick).map(|it| it.0)
    }

    pub(super) fn release_tick(&self, (seat, strike): Threat) -> u32 {
        let release = self.releases.iter().find(|it| it.1 == seat && it.0 >= strike.start_tick);
        release.expect("a held swing lets go before it strikes").0
    }
}

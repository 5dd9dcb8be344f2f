//! What a game tells a brain and what it is told, and the same of a simulated fight.

use sparring_combat::group::PLAYER;
use sparring_combat::pose::{Moment, Pose};
use sparring_combat::{Activity, Angle, Command, EventKind, Side, StrikeId, Vector, limits};

use super::Cast;
use crate::bout::Fight;

/// In one snapshot. The busiest tick of the largest group has far fewer.
pub const MOST_EVENTS: usize = 1024;

/// A fight before one of its ticks.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub moment: Moment,
    /// Where the player's camera looks.
    pub camera: Angle,
    /// By seat. None for one that is not in the fight.
    pub fighters: Vec<Option<Pose>>,
    /// Since the last snapshot, in order.
    pub events: Vec<Happening>,
    pub shots: Vec<Shot>,
}

/// An event that has yet to be dated.
#[derive(Clone, Copy, Debug)]
pub struct Happening {
    pub seat: usize,
    /// For a strike, whom it reached.
    pub other: usize,
    pub kind: EventKind,
}

/// A projectile or a hazard.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub owner: usize,
    pub strike: StrikeId,
    pub position: Vector,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub command: Command,
    /// The seat to turn toward.
    pub target: Option<usize>,
    /// Whether the scenario would have brought on this fighter, which the game has not.
    pub is_due: bool,
}

impl Snapshot {
    /// Empty, with room for any that makes sense.
    pub fn new(cast: Cast<'_>) -> Self {
        Self {
            moment: Moment::default(),
            camera: Angle::ZERO,
            fighters: Vec::with_capacity(cast.seats()),
            events: Vec::with_capacity(MOST_EVENTS),
            shots: Vec::with_capacity(cast.seats() * limits::PROJECTILES),
        }
    }

    /// A bit for each seat that is in the fight.
    pub(crate) fn present(&self) -> u32 {
        self.fighters
            .iter()
            .enumerate()
            .fold(0, |bits, (seat, it)| bits | u32::from(it.is_some()) << seat)
    }
}

impl Fight<'_> {
    pub(crate) fn show(&self, snapshot: &mut Snapshot) {
        let (cast, moment) = (self.cast(), self.moment());
        let Snapshot { fighters, events, shots, camera, .. } = snapshot;
        fighters.clear();
        events.clear();
        shots.clear();
        fighters.extend((0..cast.seats()).map(|seat| {
            let (rules, side) = cast.rules(seat);
            self.has_arrived(seat).then(|| self.body(seat).pose(rules, side, moment))
        }));
        match self {
            Self::Duel(play) => {
                *camera = self.body(PLAYER).facing;
                events.extend(play.last_events().iter().map(|it| Happening {
                    seat: it.side as usize,
                    other: it.side.opponent() as usize,
                    kind: it.kind,
                }));
                for side in Side::BOTH {
                    let own = play.own.state.projectiles(side).iter();
                    shots.extend(own.map(|it| Shot {
                        owner: side as usize,
                        strike: it.strike,
                        position: it.position,
                    }));
                }
            }
            Self::Group(play) => {
                let scene = play.scene();
                *camera = scene.camera().0;
                if let Some(player) = &mut fighters[PLAYER] {
                    player.is_running = matches!(scene.melee.command(PLAYER), Command::Run(_));
                }
                events.extend(scene.events.iter().map(|it| Happening {
                    seat: it.seat,
                    other: it.other,
                    kind: it.kind,
                }));
                shots.extend(scene.melee.shots().iter().map(|it| Shot {
                    owner: it.owner,
                    strike: it.projectile.strike,
                    position: it.projectile.position,
                }));
            }
        }
        snapshot.moment = moment;
    }

    /// Once the minds have thought.
    pub(crate) fn show_orders(&self, orders: &mut [Order]) {
        for (seat, order) in orders.iter_mut().enumerate().skip(1) {
            *order = match self {
                _ if self.body(seat).activity == Activity::Dead => Order::default(),
                Self::Duel(play) => {
                    Order { command: play.enemy_command(), target: Some(PLAYER), is_due: false }
                }
                Self::Group(play) => Order {
                    command: play.own.melee.command(seat),
                    target: play.own.melee.target(seat),
                    is_due: play.due() >> seat & 1 == 1,
                },
            };
        }
    }
}

//! An attack that the learner has weighed, and one that it has settled on.

use crate::Luck;
use crate::memory::Target;

/// What the player expects of an attack.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wager {
    /// The weapon's place in the kit.
    pub place: usize,
    pub target: Target,
    /// The hits that any attack would be expected to make.
    pub usual_share: f64,
    pub chance_of_a_hit: f64,
}

/// An attack that the player has settled on, and is waiting or stepping in for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resolve {
    pub wager: Wager,
    /// It holds until this time, unless the enemy is seen to do something new.
    pub until: f64,
    pub episode: Luck,
}

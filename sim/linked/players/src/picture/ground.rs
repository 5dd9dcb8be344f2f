//! Ground that the player has seen marked.

use sparring_combat::StrikeId;

use crate::space::Point;
use crate::threat::Threat;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    pub id: StrikeId,
    pub centre: Point,
    /// To the player's centre.
    pub reach: f64,
    pub until: f64,
    /// The moment at which it goes off, until the player has taken that for a strike to answer.
    pub blast: Option<Threat>,
}

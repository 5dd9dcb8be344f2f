//! Held swings: whether to wait for the release, and what seeing it tells.

use super::{Doing, Picture};
use crate::estimate::{Bounded, chance_under};
use crate::memory::Lore;
use crate::sight::Sight;
use crate::{Character, Memory};

/// How long a block can be held for without much loss, which is the window of a player with no evasion.
const BLOCK_WINDOW: f64 = 0.5;

/// Whether reacting to the release is likelier to work than timing the swing from its cue, with this doubt.
#[cold]
pub(super) fn is_worth_waiting_for(lore: &Lore, doubt: f64, character: &Character) -> bool {
    let (swing, kit, traits) = (&lore.swings[0], &character.kit, &character.traits);
    let answers = kit.dodges.iter().chain(&kit.parries).filter(|it| it.stops(swing.shape.tags));
    let widest = answers.max_by(|a, b| (a.until - a.from).total_cmp(&(b.until - b.from)));
    let (start_up, window) = widest.map_or((0.0, BLOCK_WINDOW), |it| {
        (it.from, (it.until - it.from - swing.shape.span).at_least(0.25 * (it.until - it.from)))
    });
    let spare = swing.delay.mean + swing.shape.fuse - start_up - character.reaction;
    let (sigma, tau) = (traits.reaction_sigma_ms / 1e3, traits.reaction_tau_ms / 1e3);
    let by_reacting = chance_under(spare / (sigma * sigma + tau * tau + 1e-6).sqrt());
    by_reacting > 2.0 * chance_under(window / 2.0 / doubt.at_least(1e-3)) - 1.0
}

impl Picture {
    /// The release restarts the player's clock, and shows which move this is.
    #[cold]
    pub(super) fn see_release(
        &mut self,
        sight: &Sight,
        character: &Character,
        memory: &mut Memory,
    ) {
        let Doing::Move(watch) = &mut self.doing else { return };
        let cue_at = watch.cue_at;
        memory.moves[watch.slot].lead.add(sight.happened_at - cue_at);
        (watch.believed, watch.second_looks) = (watch.slot, 0);
        (watch.released_at, watch.anchor) = (Some(sight.happened_at), (sight.happened_at, 0.0));
        // An answer that the player has been waiting to give takes no more choosing.
        let seen_at = watch.seen_at;
        self.expect_strikes(seen_at, character, memory);
        if let Doing::Move(watch) = &mut self.doing {
            watch.overdue_at = watch.overdue_at.at_least(sight.arrives_at + character.lag);
        }
        let dodged_until = self.use_of(cue_at).map_or(0.0, |it| it.dodged_until);
        self.threats.retain(|it| it.cue_at != cue_at || it.out_at + it.span > dodged_until);
    }
}

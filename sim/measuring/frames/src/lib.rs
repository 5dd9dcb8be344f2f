//! Frame data, measured by playing each attack through the real rules against a training dummy.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod advantage;
mod answers;
mod dojo;
mod link;
mod page;
mod punish;
pub mod rows;

use sparring_combat::{Move, Rules, Side};
use sparring_scenario::SheetMove;

pub use answers::{Answer, Answers, StrikeAnswers, of_enemy as answers_to_enemy};
use dojo::{Dojo, Spacing};
pub use page::page as answers_page;
pub use punish::Punish;

/// What one attack does. Times are in ticks, and an advantage is the attacker's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attack {
    pub name: String,
    /// Up to the first contact, counting that tick. It and `total` have the shortest hold, and no hit-stop.
    pub startup: u32,
    pub total: u32,
    /// False if a sheet does not give it. `total` and the punish windows then mean nothing.
    pub has_length: bool,
    /// Against a defender who is staggered. None if a sheet does not give the stun.
    pub on_hit: Option<i32>,
    /// None if it cannot be blocked, or a sheet does not give the stun.
    pub on_block: Option<i32>,
    /// The ticks of its recovery, all of which are free to a defender whom it missed.
    pub punish_on_miss: u32,
    /// Those that are free to one who blocked it.
    pub punish_on_block: Option<u32>,
    /// Whether it staggers a defender whose poise is full.
    pub staggers: bool,
    /// By how much a longer hold can lengthen it.
    pub extra_hold: u32,
    /// The uses that break the defender's stance, with no time for it to drain. None if none would.
    pub uses_to_break: Option<u32>,
    /// For each attack in order, whether it is a true combo after this one. None if that is not known.
    pub links: Option<Vec<bool>>,
}

/// The attacks of one of a scenario's fighters, against the other.
pub fn of_fighter(rules: &Rules, side: Side) -> Vec<Attack> {
    let dojo = Dojo::of_fighter(rules, side);
    // A link must hold under every spacing at which its first attack connects.
    let links = |first, second| {
        let holds = |spacing| link::is_true_combo(&dojo.for_pair(first, second, spacing));
        [Spacing::InReach, Spacing::AsItFalls].into_iter().filter_map(holds).all(|holds| holds)
    };
    let attack = |first| Attack {
        links: Some(dojo.attacks().map(|second| links(first, second)).collect()),
        ..advantage::measure(&dojo, first)
    };
    dojo.attacks().map(attack).collect()
}

/// As [`of_fighter`], without playing every pair for the links.
pub fn of_fighter_unlinked(rules: &Rules, side: Side) -> Vec<Attack> {
    let dojo = Dojo::of_fighter(rules, side);
    dojo.attacks().map(|attack| advantage::measure(&dojo, attack)).collect()
}

/// The attacks of a sheet, which says nothing of space.
pub fn of_sheet(moves: &[SheetMove]) -> Vec<Attack> {
    let (mut attacks, definitions) = (of_sheet_unlinked(moves), definitions(moves));
    let dojo = Dojo::of_moves(&definitions);
    // A sheet has no cancels, costs or reach, so whatever starts sooner than a follow-up that links will link too.
    let windup = |place: usize| definitions[place].windup_ticks;
    let mut by_windup: Vec<_> = dojo.attacks().collect();
    by_windup.sort_by_key(|&place| windup(place));
    by_windup.dedup_by_key(|place| windup(*place));
    for (first, written) in moves.iter().enumerate() {
        if written.has_hitstun && written.is_plain_stun {
            let linking = by_windup.partition_point(|&second| {
                link::is_true_combo(&dojo.for_pair(first, second, Spacing::InReach)) == Some(true)
            });
            let too_slow = by_windup.get(linking).map_or(u32::MAX, |&place| windup(place));
            attacks[first].links =
                Some(definitions.iter().map(|it| it.windup_ticks < too_slow).collect());
        }
    }
    attacks
}

/// As [`of_sheet`], without the links.
pub fn of_sheet_unlinked(moves: &[SheetMove]) -> Vec<Attack> {
    let definitions = definitions(moves);
    let dojo = Dojo::of_moves(&definitions);
    let attack = |(place, written): (usize, &SheetMove)| {
        let measured = advantage::measure(&dojo, place);
        Attack {
            has_length: written.has_length,
            on_hit: measured.on_hit.filter(|_| written.has_hitstun),
            on_block: measured.on_block.filter(|_| written.has_blockstun),
            punish_on_block: measured.punish_on_block.filter(|_| written.has_blockstun),
            ..measured
        }
    };
    moves.iter().enumerate().map(attack).collect()
}

fn definitions(moves: &[SheetMove]) -> Vec<Move> {
    moves.iter().map(|it| it.definition.clone()).collect()
}

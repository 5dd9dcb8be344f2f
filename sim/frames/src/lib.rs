//! Frame data, measured by playing each attack through the real rules against a training dummy.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod advantage;
mod dojo;
mod link;

use sparring_combat::{Fighter, Move, Rules, Side};
use sparring_scenario::SheetMove;

use dojo::{Dojo, Spacing};

/// What one attack does. Times are in ticks, and an advantage is the attacker's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attack {
    pub name: String,
    /// Up to the first contact, counting that tick.
    pub startup: u32,
    pub total: u32,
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
    /// For each attack in order, whether it is a true combo after this one. None with `on_hit`.
    pub links: Option<Vec<bool>>,
}

/// The attacks of one of a scenario's fighters, against the other.
pub fn of_fighter(rules: &Rules, side: Side) -> Vec<Attack> {
    let (attacker, defender) = (rules.fighter(side), rules.fighter(side.opponent()));
    let dojo = Dojo::new(attacker, &attacker.moves, defender, rules.statuses());
    measure(&dojo, &[Spacing::InReach, Spacing::AsItFalls])
}

/// The attacks of a sheet, which says nothing of space.
pub fn of_sheet(moves: &[SheetMove]) -> Vec<Attack> {
    let definitions: Vec<Move> = moves.iter().map(|it| it.definition.clone()).collect();
    let fighter = Fighter::default();
    let mut attacks =
        measure(&Dojo::new(&fighter, &definitions, &fighter, &[]), &[Spacing::InReach]);
    for (attack, written) in attacks.iter_mut().zip(moves) {
        if !written.has_hitstun {
            (attack.on_hit, attack.links) = (None, None);
        }
        if !written.has_blockstun {
            (attack.on_block, attack.punish_on_block) = (None, None);
        }
    }
    attacks
}

/// A link must hold under every spacing at which its first attack connects.
fn measure(dojo: &Dojo<'_>, spacings: &[Spacing]) -> Vec<Attack> {
    let links = |first, second| {
        let holds = |&spacing| link::is_true_combo(&dojo.for_pair(first, second, spacing));
        spacings.iter().filter_map(holds).all(|holds| holds)
    };
    let attack = |first| Attack {
        links: Some(dojo.attacks().map(|second| links(first, second)).collect()),
        ..advantage::measure(dojo, first)
    };
    dojo.attacks().map(attack).collect()
}

//! Ranking the player's attacks on paper: which to rely on, and which to leave alone.

use crate::gear::Weapon;

/// An attack with less than this share of the best one's damage for its time is a poor one.
const POOR_SHARE: f64 = 0.45;
/// An attack that is within this factor of another on every count, and no better, adds nothing.
const NEAR_ENOUGH: f64 = 1.1;

/// The attack that the player would rely on, by which it measures everything else.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Staple {
    pub damage: f64,
    pub poise_damage: f64,
    pub stance_damage: f64,
    pub range: f64,
    pub stamina: f64,
    pub exposure: f64,
    /// The time from one use to the next.
    pub again: f64,
    /// The damage of a second of attacking.
    pub pace: f64,
}

/// Marks the poor weapons, and gives the best. `contact` is the distance at which bodies touch.
pub(crate) fn rank(weapons: &mut [Weapon], contact: f64) -> Staple {
    let is_reliable = |it: &Weapon| {
        it.is_everyday
            && it.deed.boon.is_none_or(|boon| boon.damage == 0.0 && boon.more_taken <= 0.0)
    };
    let time = |it: &Weapon| it.deed.cycle.max(it.deed.exposure);
    // Having to stand right against the enemy counts against an attack.
    let pace =
        |it: &Weapon| it.aim * it.damage * ((it.range - contact) / contact).min(1.0) / time(it);
    // So does a long commitment.
    let merit = |it: &Weapon| pace(it) / (1.0 + time(it) / 2.0);
    let best = weapons
        .iter()
        .copied()
        .max_by(|a, b| is_reliable(a).cmp(&is_reliable(b)).then(merit(a).total_cmp(&merit(b))));
    let Some(best) = best else {
        let range = 3.0 * contact;
        return Staple {
            damage: 1.0,
            poise_damage: 1.0,
            stance_damage: 1.0,
            range,
            stamina: 0.0,
            exposure: 1.0,
            again: 1.0,
            pace: 1.0,
        };
    };
    for place in 0..weapons.len() {
        let it = weapons[place];
        let is_outdone = weapons
            .iter()
            .any(|other| is_reliable(other) && merit(other) > merit(&it) && covers(other, &it));
        let is_weak = pace(&it) < POOR_SHARE * pace(&best)
            && it.poise_damage <= best.poise_damage.max(it.damage)
            && it.hitstun <= best.hitstun.max(it.deed.again);
        weapons[place].is_poor = !it.is_riposte && !it.has_a_trick && (is_outdone || is_weak);
    }
    Staple {
        damage: best.damage.max(1e-3),
        poise_damage: best.poise_damage.max(1e-3),
        stance_damage: best.stance_damage.max(1e-3),
        range: best.range,
        stamina: best.deed.stamina,
        exposure: best.deed.exposure,
        again: best.deed.cycle,
        pace: best.damage.max(1e-3) / best.deed.cycle,
    }
}

/// Whether the first does all that the second does, near enough.
fn covers(first: &Weapon, second: &Weapon) -> bool {
    let more = |it: &Weapon| [it.damage, it.poise_damage, it.stance_damage, it.hitstun, it.range];
    let less = |it: &Weapon| [it.deed.windup, it.deed.exposure, it.deed.cycle];
    more(first).into_iter().zip(more(second)).all(|(first, second)| first * NEAR_ENOUGH >= second)
        && less(first)
            .into_iter()
            .zip(less(second))
            .all(|(first, second)| first <= second * NEAR_ENOUGH)
}

//! The ways to answer a strike, each with its chance of working and its cost, and the choice among them.

use sparring_combat::{Angle, Command};

use super::situation::Situation;
use crate::estimate::{Bounded, chance_under, rough_exp};
use crate::gear::Evasion;
use crate::hands;
use crate::luck::Purpose;
use crate::memory::Way;
use crate::picture::USUAL_PARRY_STAGGER;
use crate::threat::Threat;

/// A block goes up, or a step away is finished, this long before a strike is due, and lasts as long after.
const MARGIN: f64 = 0.25;
/// A press that the player's own move has held up is still made this long after the strike was due.
pub(super) const LATE_PRESS: f64 = 0.07;
/// The taste for stepping away, beside the weights of the other answers, before `keep_away` is added.
const STEP_TASTE: f64 = 0.03;
/// A player whose taste is nearly all for one way clings to it by this further factor.
const DEVOTION: f64 = 5.0;
/// A way that the player has no taste for is still better than none.
const LEAST_TASTE: f64 = 1e-4;
/// The answers that a person must give before experience counts as much as their reckoning.
const RECKONING_WEIGHT: f64 = 10.0;
/// The share of a counter's extra damage that a person expects to get, since the enemy may swing on.
const COUNTER_USE: f64 = 0.5;

/// One way to answer, as the player reckons it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub command: Command,
    /// When it would best be pressed.
    pub aim: f64,
    /// For a press, how long it protects. For a held command, when it is let go.
    pub protects_for: f64,
    pub release_at: f64,
    /// The chance that it works, by timing alone.
    pub hope: f64,
    /// What it gains when it works, and costs either way, in health.
    pub prize: f64,
    pub cost: f64,
}

/// A threat, as it bears on the player where it now stands.
pub(super) struct Coming<'a> {
    pub threat: &'a Threat,
    pub due_at: f64,
    pub doubt: f64,
    pub harm: f64,
    /// The soonest that a press could be made, with some time to choose.
    pub ready_at: f64,
    /// The worth in health of a point of damage dealt, and of a second of the fight.
    pub exchange_rate: f64,
    pub second: f64,
}

/// Draws one of the options by its worth and the player's tastes, and gives the time that choosing takes.
pub(super) fn pick(
    it: &Situation<'_>,
    coming: &Coming<'_>,
    options: &[Option<Candidate>; 4],
) -> (Option<usize>, f64) {
    let (traits, lore) = (&it.character.traits, &it.memory.moves[coming.threat.slot]);
    let tastes = [
        traits.dodge_weight,
        traits.block_weight,
        traits.parry_weight,
        STEP_TASTE + traits.keep_away,
    ];
    let chances: [f64; 4] = std::array::from_fn(|place| {
        let experience = lore.answers[place].or_guess(1.0, RECKONING_WEIGHT).at_least(0.0);
        options[place].map_or(0.0, |option| (option.hope * experience).at_most(1.0))
    });
    let all_tastes = tastes.iter().sum::<f64>();
    let devotion = |place: usize| if tastes[place] > 0.8 * all_tastes { DEVOTION } else { 1.0 };
    let best_chance = chances.into_iter().fold(0.0, f64::max);
    let per_health = 1.0 / (it.character.indifference * coming.harm);
    let weights: [f64; 4] = std::array::from_fn(|place| match options[place] {
        // Nobody dithers over an answer that is plainly worse.
        Some(option) if chances[place] * devotion(place) >= best_chance / 2.0 => {
            let worth =
                chances[place] * (coming.harm + option.prize.at_most(coming.harm)) - option.cost;
            (tastes[place] * devotion(place) + LEAST_TASTE) * rough_exp(worth * per_health)
        }
        _ => 0.0,
    });
    let total = weights.iter().sum::<f64>();
    let mut left = coming.threat.luck.of(Purpose::Way).unit() * total;
    let place = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    // An answer that has become a habit takes no choosing.
    let dithering =
        1.0 - weights.into_iter().fold(0.0, f64::max) / total.at_least(f64::MIN_POSITIVE);
    (place, traits.choice_ms / 1e3 * (dithering * 4.0).at_most(1.0))
}

impl Coming<'_> {
    /// The chance that a press which is aimed at `aim`, and not made before `soonest`, falls in the window.
    fn hope(&self, it: &Situation<'_>, aim: f64, soonest: f64, [first, last]: [f64; 2]) -> f64 {
        let press = hands::press_spread(it.character, aim - self.threat.seen_at);
        let per_spread = 1.0 / (press * press + self.doubt * self.doubt + 1e-6).sqrt();
        let at = aim.at_least(soonest);
        (chance_under((last - at) * per_spread) - chance_under((first - at) * per_spread))
            .at_least(0.0)
    }

    /// The aim, hope and prize of a dodge that has a perfect window. Aiming at that means pressing
    /// late, so the player does it only if the counter is worth the risk.
    #[cold]
    fn try_for_perfect(
        &self,
        it: &Situation<'_>,
        [safe_aim, soonest]: [f64; 2],
        window: [f64; 2],
        [from, until]: [f64; 2],
    ) -> (f64, f64, f64) {
        let prize = self.exchange_rate * COUNTER_USE * it.character.kit.counters.perfect_dodge;
        let perfect =
            [(self.due_at - until).at_least(window[0]), (self.due_at - from).at_most(window[1])];
        let [safe, bold] = [safe_aim, (perfect[0] + perfect[1]) / 2.0].map(|aim| {
            let hope = self.hope(it, aim, soonest, window);
            (aim, hope, prize * self.hope(it, aim, soonest, perfect) / hope.at_least(1e-3))
        });
        let worth = |(_, hope, prize): (f64, f64, f64)| hope * (self.harm + prize);
        if worth(bold) > worth(safe) { bold } else { safe }
    }

    fn stamina_cost(&self, it: &Situation<'_>, stamina: f64) -> f64 {
        0.5 * self.second * stamina * it.character.kit.seconds_per_stamina
    }
}

/// The dodge, or the parry, that is worth the most against this threat.
pub(super) fn best_evasion(it: &Situation<'_>, coming: &Coming<'_>, way: Way) -> Option<Candidate> {
    let (kit, threat) = (&it.character.kit, coming.threat);
    let is_parry = way == Way::Parry;
    let stagger = it.memory.parry_stagger.or_guess(USUAL_PARRY_STAGGER, 0.5);
    let punishment =
        kit.riposte_damage.at_least(0.6 * stagger * kit.staple.pace) - kit.staple.damage;
    let is_rewarded = is_parry && threat.flight_per_metre == 0.0;
    let gain = punishment.at_least(0.0) * it.memory.parry_openings.or_guess(1.0, 2.0)
        + COUNTER_USE * kit.counters.parry;
    let prize = if is_rewarded { coming.exchange_rate * gain } else { 0.0 };
    let works = !is_parry || !it.memory.moves[threat.slot].beats_parry;
    let reckon = |evasion: &Evasion| {
        let allowed_at = it.me.ready_at(&evasion.deed);
        if allowed_at > coming.due_at + threat.span + LATE_PRESS + kit.buffer
            || !(evasion.is_bare || evasion.stops(threat.tags))
            || !it.may_start(&evasion.deed, allowed_at.at_least(coming.due_at - evasion.from))
        {
            return None;
        }
        // A dodge must outlast the strike, and a parry need only meet its start.
        let needed =
            if is_parry { 0.0 } else { threat.span.at_most(0.75 * (evasion.until - evasion.from)) };
        let window = [coming.due_at + needed - evasion.until, coming.due_at - evasion.from];
        let aim = (window[0] + window[1]) / 2.0;
        let (direction, clears) = match evasion.is_bare {
            true => (Angle::HALF, it.distance + evasion.travel >= threat.zone.reach),
            false => (Angle::ZERO, true),
        };
        let soonest = allowed_at.at_least(coming.ready_at);
        let (aim, hope, prize) = match evasion.perfect.filter(|_| kit.counters.perfect_dodge > 0.0)
        {
            Some(perfect) => coming.try_for_perfect(it, [aim, soonest], window, perfect),
            None => (aim, coming.hope(it, aim, soonest, window), prize),
        };
        let lost_time = (evasion.total - (evasion.from + evasion.until) / 2.0).at_least(0.0);
        Some(Candidate {
            command: Command::Start(evasion.deed.id, direction),
            aim,
            protects_for: evasion.until,
            release_at: 0.0,
            hope: if works && clears { hope } else { 0.0 },
            prize,
            cost: coming.stamina_cost(it, evasion.deed.stamina)
                + lost_time * (coming.second + it.memory.rates(kit).1)
                + evasion
                    .deed
                    .boon
                    .map_or(0.0, |boon| boon.damage + coming.harm * boon.more_taken.at_least(0.0)),
        })
    };
    let worth = |option: &Candidate| option.hope * (coming.harm + option.prize) - option.cost;
    let all = if is_parry { &kit.parries } else { &kit.dodges };
    all.iter().filter_map(reckon).max_by(|a, b| worth(a).total_cmp(&worth(b)))
}

pub(super) fn block(it: &Situation<'_>, coming: &Coming<'_>) -> Option<Candidate> {
    let (kit, threat) = (&it.character.kit, coming.threat);
    let allowed_at = if it.me.is_blocking() { it.me.now } else { it.me.free_at() };
    if !kit.can_block || allowed_at > coming.due_at + threat.span {
        return None;
    }
    let lore = &it.memory.moves[threat.slot];
    let aim = coming.due_at - MARGIN;
    let soonest = if it.me.is_blocking() { aim } else { allowed_at.at_least(coming.ready_at) };
    let hope = coming.hope(it, aim, soonest, [aim - MARGIN, coming.due_at]);
    let drain = lore.drain.unwrap_or(0.25 * kit.stamina);
    let gives_out = drain > it.me.stamina_at(aim) || it.me.stance_at(aim) + lore.strain >= 1.0;
    let cost = coming.harm * (kit.block_damage + if gives_out { 0.7 } else { 0.7 * lore.strain })
        + coming.stamina_cost(it, drain)
        + coming.second * 2.0 * MARGIN;
    Some(Candidate {
        command: Command::Block,
        aim,
        protects_for: 0.0,
        release_at: coming.due_at + threat.span + MARGIN,
        hope: if lore.beats_block { 0.0 } else { hope },
        prize: if gives_out {
            0.0
        } else {
            coming.exchange_rate * COUNTER_USE * kit.counters.block
        },
        cost,
    })
}

pub(super) fn step_away(it: &Situation<'_>, coming: &Coming<'_>) -> Option<Candidate> {
    let (kit, threat) = (&it.character.kit, coming.threat);
    let soonest = it.me.free_at().at_least(coming.ready_at);
    let (heading, length) = if threat.flight_per_metre > 0.0 {
        let side = if threat.luck.of(Purpose::Side).is_under(0.5) { 2 } else { 6 };
        (it.bearing() + Angle::eighths(side), 2.0 * kit.radius)
    } else {
        threat.zone.way_out(it.me.place, kit)?
    };
    let last = coming.due_at - length.at_least(0.0) / kit.top_speed;
    // A shot is aimed as it leaves, so only its flight is time to get out of its way.
    if soonest > last || threat.homes || (threat.flight_per_metre > 0.0 && threat.out_at > last) {
        return None;
    }
    let aim = last - MARGIN;
    Some(Candidate {
        command: it.hurry(heading),
        aim,
        protects_for: 0.0,
        release_at: coming.due_at + threat.span,
        hope: coming.hope(it, aim, soonest, [aim - MARGIN, last]),
        prize: 0.0,
        cost: coming.second * 2.0 * (coming.due_at + threat.span - aim),
    })
}

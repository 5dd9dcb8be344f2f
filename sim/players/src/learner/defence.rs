//! Answering a strike that the player expects: which way, when, and with what mistakes.

use sparring_combat::{Angle, Command};

use super::{Learner, Plan, Situation};
use crate::estimate::{Bounded, chance_under};
use crate::kit::Evasion;
use crate::luck::Purpose;
use crate::memory::Way;
use crate::outlook::exposure_at;
use crate::space::{Point, degrees_off};
use crate::threat::{Answer, Threat};
use crate::{Intent, hands};

/// For this long before a strike that would reach, a person watches it and starts nothing else.
const WATCHFUL: f64 = 3.5;
/// A block goes up, or a step away is finished, this long before a strike is due, and lasts as long after.
const MARGIN: f64 = 0.25;
/// A press that the player's own move has held up is still made this long after the strike was due.
const LATE_PRESS: f64 = 0.07;
/// Each time that a windup lasts this long, the player is tempted anew to get a hit in first.
const TEMPTATION: f64 = 0.7;
/// A later temptation is this many times as hard to resist as the first.
const LATER_TEMPTATION: f64 = 1.5;
/// A strike that is due this long after an answer stops protecting needs another.
const SECOND_WIND: f64 = 0.3;
/// The taste for stepping away, beside the weights of the other answers, before `keep_away` is added.
const STEP_TASTE: f64 = 0.03;
/// A player whose taste is nearly all for one way clings to it by this further factor.
const DEVOTION: f64 = 5.0;
/// A way that the player has no taste for is still better than none.
const LEAST_TASTE: f64 = 1e-4;
/// The answers that a person must give before experience counts as much as their reckoning.
const RECKONING_WEIGHT: f64 = 10.0;

/// One way to answer, as the player reckons it.
#[derive(Clone, Copy)]
struct Candidate {
    command: Command,
    /// When it would best be pressed.
    aim: f64,
    /// For a press, how long it protects. For a held command, when it is let go.
    protects_for: f64,
    release_at: f64,
    /// The chance that it works, by timing alone.
    hope: f64,
    /// What it gains when it works, and costs either way, in health.
    prize: f64,
    cost: f64,
}

/// A threat, as it bears on the player where it now stands.
struct Coming<'a> {
    threat: &'a Threat,
    due_at: f64,
    doubt: f64,
    harm: f64,
    /// The soonest that a press could be made, with some time to choose.
    ready_at: f64,
    /// The worth in health of a point of damage dealt, and of a second of the fight.
    exchange_rate: f64,
    second: f64,
}

impl Learner {
    /// What to do about the soonest threat. If none needs an answer, gives the time at which one might.
    #[inline]
    pub(super) fn defend(&mut self, it: &mut Situation<'_>) -> Result<Plan, f64> {
        if it.picture.threats.is_empty() {
            return Err(f64::INFINITY);
        }
        self.meet_threats(it)
    }

    fn meet_threats(&mut self, it: &mut Situation<'_>) -> Result<Plan, f64> {
        let (now, place, kit) = (it.me.now, it.me.place, &it.character.kit);
        let over_at = |threat: &Threat| threat.due_at(place, kit) + threat.span;
        it.picture.threats.retain(|threat| {
            now + 1e-6 < threat.answer.map_or_else(|| over_at(threat), |answer| answer.end_at)
        });
        if let Some(&first) = it.picture.threats.first()
            && loses_patience(it, &first)
        {
            it.picture.threats.retain(|other| other.cue_at != first.cue_at);
        }
        let threats = &it.picture.threats;
        let matters = |threat: &Threat| threat.answer.is_some() || threat.zone.covers(place);
        let soonest = (0..threats.len())
            .filter(|&index| matters(&threats[index]))
            .min_by(|&a, &b| over_at(&threats[a]).total_cmp(&over_at(&threats[b])));
        let Some(index) = soonest else {
            return Err(threats.iter().map(over_at).fold(f64::INFINITY, f64::min));
        };
        let threat = threats[index];
        let has_successor = threats.iter().filter(|it| matters(it)).count() > 1;
        if has_successor && now + 1e-6 >= over_at(&threat) {
            it.picture.threats.remove(index);
            return self.defend(it);
        }

        let due_at = threat.due_at(place, kit);
        let answer = match threat.answer {
            Some(answer) => answer,
            None if due_at - now > WATCHFUL + 1e-6 => {
                return Err(due_at - WATCHFUL);
            }
            None if is_greedy(it, &threat) => {
                if due_at - now > TEMPTATION + 1e-6 {
                    return Ok(Plan::new(Command::Stand, due_at - TEMPTATION, Intent::Wait));
                }
                it.picture.threats.retain(|other| other.cue_at != threat.cue_at);
                return self.defend(it);
            }
            None => self.choose_answer(it, &threat, due_at),
        };
        it.picture.threats[index].answer = Some(answer);
        let plan = carry_out(it, index, answer);
        Ok(if has_successor { plan.ending_by(over_at(&threat)) } else { plan })
    }

    fn choose_answer(&self, it: &mut Situation<'_>, threat: &Threat, due_at: f64) -> Answer {
        let (character, kit, luck) = (it.character, &it.character.kit, threat.luck);
        let (traits, lore) = (&character.traits, &it.memory.moves[threat.slot]);
        let exchange_rate = it.memory.exchange_rate(kit);
        // It is aware of a threat from the moment of the sight, which may fall between ticks.
        let aware_at = threat.seen_at.at_least(it.me.now - character.tick_seconds);
        let flight_error = character.timing_drift * (due_at - threat.out_at);
        let coming = Coming {
            threat,
            due_at: due_at + flight_error * luck.of(Purpose::Clock).normal(),
            doubt: threat.doubt + flight_error,
            harm: it.memory.harm_of(threat.slot).at_least(1e-3),
            ready_at: aware_at.at_least(threat.seen_at + traits.choice_ms / 2e3),
            exchange_rate,
            second: exchange_rate * it.memory.rates(kit).0,
        };
        let options = [
            best_evasion(it, &coming, Way::Dodge),
            block(it, &coming),
            best_evasion(it, &coming, Way::Parry),
            step_away(it, &coming),
        ];
        let is_short = |evasion: &Evasion| it.me.affords_at(evasion.deed.stamina) > due_at;
        let lacked_stamina = !kit.dodges.is_empty() && kit.dodges.iter().all(is_short);

        let is_first_sight =
            threat.index == 0 && !threat.is_launched && threat.seen_at + 0.05 >= it.me.now;
        let panics = is_first_sight
            && traits.dodge_weight > 0.0
            && options[0].is_some()
            && it
                .picture
                .episode
                .of(Purpose::Panic)
                .is_under(traits.panic * lore.strangeness().sqrt())
            && it.picture.use_of(threat.cue_at).is_some_and(|it| !it.was_planned);
        let (meant, choice_time) =
            if panics { (Some(0), 0.0) } else { pick(it, &coming, &options) };
        let pressed = meant.map(|meant| match meant {
            0..3 if !panics => hands::button(character, meant, 3, luck),
            _ => meant,
        });
        if let Some(this) = it.picture.note_plan(threat, it.me.is_free()) {
            this.lacked_stamina = lacked_stamina;
            this.slipped = !lacked_stamina && (pressed != meant || meant.is_none());
        }

        let over_at = coming.due_at + threat.span;
        let Some((place, option)) = pressed.and_then(|place| Some((place, options[place]?))) else {
            let (command, end_at) = (Command::Stand, over_at);
            let (way, protects_for, hope) = (None, 0.0, None);
            return Answer {
                way,
                command,
                press_at: end_at,
                end_at,
                protects_for,
                hope,
                has_begun: false,
            };
        };
        let way = [Way::Dodge, Way::Block, Way::Parry, Way::StepAway][place];
        let ready_at = aware_at.at_least(threat.seen_at + choice_time);
        let timed = hands::press_time(character, option.aim, option.aim - threat.seen_at, luck);
        let is_held_already = way == Way::Block && it.me.is_blocking();
        let mut press_at =
            if panics || is_held_already { aware_at } else { timed.at_least(ready_at) };
        // A dodge's window has a tick at each end. Rounding away from the aim makes it as wide at any tick rate.
        if way == Way::Dodge
            && press_at < option.aim
            && press_at > ready_at + character.tick_seconds
        {
            press_at -= character.tick_seconds;
        }
        let command = match option.command {
            Command::Start(id, _)
                if way == Way::Dodge && option.command == Command::Start(id, Angle::ZERO) =>
            {
                Command::Start(id, self.dodge_direction(it, threat, panics))
            }
            command => command,
        };
        Answer {
            way: Some(way),
            command,
            press_at,
            end_at: match way {
                Way::Dodge | Way::Parry => over_at.at_least(press_at.at_most(timed)) + LATE_PRESS,
                Way::Block | Way::StepAway => option.release_at + (timed - option.aim),
            },
            protects_for: option.protects_for,
            hope: (!panics && pressed == meant).then_some(option.hope),
            has_begun: false,
        }
    }

    /// Back, for a player that keeps away, wants to heal or loses its nerve. Otherwise past the
    /// enemy, toward its back, to stay in reach.
    fn dodge_direction(&self, it: &Situation<'_>, threat: &Threat, panics: bool) -> Angle {
        let (traits, luck) = (&it.character.traits, threat.luck);
        let angle = it.enemy.pose.angle_to(it.me.place);
        let goes_right = if degrees_off(angle) > 10.0 {
            angle.signed() > 0
        } else {
            luck.of(Purpose::Side).is_under(0.5)
        };
        let retreat = if self.healing_by.is_some() { 1.0 } else { traits.keep_away };
        let retreat = if panics { retreat.at_least(0.5) } else { retreat };
        let behind =
            it.me.place + Point::along(it.bearing() + Angle::HALF, 2.0 * it.character.kit.contact);
        let backs_off = luck.of(Purpose::Nerve).is_under(retreat)
            && behind.length() < it.character.kit.room
            && exposure_at(Angle::HALF, it.character, it.memory) > 0.5;
        let eighths = if backs_off { 3 } else { 1 };
        Angle::eighths(if goes_right { 8 - eighths } else { eighths })
    }
}

/// Whether it sees the attack, and reckons that it can get one more in first.
fn is_greedy(it: &mut Situation<'_>, threat: &Threat) -> bool {
    let greed = it.character.traits.greed;
    let later = ((threat.out_at - threat.cue_at) / TEMPTATION - 1.0).at_least(0.0);
    let temptations = 1.0 + LATER_TEMPTATION * later;
    let is_tempted = it.distance <= it.character.kit.staple.range
        && it.me.stamina >= it.character.kit.staple.stamina
        && it.picture.episode.of(Purpose::Greed).is_under(greed * greed * temptations);
    let Some(this) = it.picture.use_of(threat.cue_at) else { return false };
    this.was_greedy |= is_tempted && !this.was_planned;
    this.was_greedy
}

/// Whether it has answered a long windup too early, and now takes the rest of it for an opening.
#[inline]
fn loses_patience(it: &mut Situation<'_>, threat: &Threat) -> bool {
    let is_tempted = threat.out_at - it.me.now > TEMPTATION
        && threat.index == 0
        && threat.answer.is_none()
        && it.picture.episode.of(Purpose::Impatience).is_under(it.character.traits.greed);
    match it.picture.use_of(threat.cue_at) {
        Some(this) if is_tempted && this.answered_until.is_some() => {
            this.was_greedy = true;
            true
        }
        _ => false,
    }
}

/// Draws one of the options by its worth and the player's tastes, and gives the time that choosing takes.
fn pick(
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
            (tastes[place] * devotion(place) + LEAST_TASTE) * libm::exp(worth * per_health)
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

    fn stamina_cost(&self, it: &Situation<'_>, stamina: f64) -> f64 {
        0.5 * self.second * stamina * it.character.kit.seconds_per_stamina
    }
}

/// The dodge, or the parry, that is worth the most against this threat.
fn best_evasion(it: &Situation<'_>, coming: &Coming<'_>, way: Way) -> Option<Candidate> {
    let (kit, threat) = (&it.character.kit, coming.threat);
    let is_parry = way == Way::Parry;
    let stagger = it.memory.parry_stagger.or_guess(1.0, 0.5);
    let punishment = kit.riposte_damage.at_least(0.6 * stagger * kit.pace()) - kit.staple.damage;
    let is_rewarded = is_parry && threat.flight_per_metre == 0.0;
    let prize = if is_rewarded { coming.exchange_rate * punishment.at_least(0.0) } else { 0.0 };
    let works = !is_parry || !it.memory.moves[threat.slot].beats_parry;
    let reckon = |evasion: &Evasion| {
        let allowed_at = it.me.ready_at(&evasion.deed);
        if allowed_at > coming.due_at + threat.span + LATE_PRESS {
            return None;
        }
        // A dodge must outlast the strike, and a parry need only meet its start.
        let needed =
            if is_parry { 0.0 } else { threat.span.at_most(0.75 * (evasion.until - evasion.from)) };
        let window = [coming.due_at + needed - evasion.until, coming.due_at - evasion.from];
        let aim = (window[0] + window[1]) / 2.0;
        let (direction, clears) = match evasion.bare_travel {
            Some(travel) => (Angle::HALF, it.distance + travel >= threat.zone.reach),
            None => (Angle::ZERO, true),
        };
        let hope = coming.hope(it, aim, allowed_at.at_least(coming.ready_at), window);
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

fn block(it: &Situation<'_>, coming: &Coming<'_>) -> Option<Candidate> {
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
    let gives_out = drain > it.me.stamina_at(aim);
    let cost = coming.harm * (kit.block_damage + if gives_out { 0.7 } else { 0.0 })
        + coming.stamina_cost(it, drain)
        + coming.second * 2.0 * MARGIN;
    Some(Candidate {
        command: Command::Block,
        aim,
        protects_for: 0.0,
        release_at: coming.due_at + threat.span + MARGIN,
        hope: if lore.beats_block { 0.0 } else { hope },
        prize: 0.0,
        cost,
    })
}

fn step_away(it: &Situation<'_>, coming: &Coming<'_>) -> Option<Candidate> {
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
    if soonest > last || (threat.flight_per_metre > 0.0 && threat.out_at > last) {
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

/// The next step of the answer to the threat at this place.
fn carry_out(it: &mut Situation<'_>, index: usize, answer: Answer) -> Plan {
    let (now, kit) = (it.me.now, &it.character.kit);
    let intent = match (answer.way, answer.command) {
        (None, _) => Intent::TakeTheHit,
        (_, Command::Start(id, _)) => Intent::Evade { id, at: answer.press_at },
        (_, Command::Block) => Intent::Block { at: answer.press_at },
        _ => Intent::StepAway { at: answer.press_at },
    };
    let evasion = match answer.command {
        Command::Start(id, _) => kit.dodges.iter().chain(&kit.parries).find(|it| it.deed.id == id),
        _ => None,
    };
    let allowed_at = evasion.map_or(now, |evasion| it.me.ready_at(&evasion.deed));
    let press_at = answer.press_at.at_least(allowed_at);
    let Some(way) = answer.way.filter(|_| press_at <= now + 1e-6) else {
        let keeps_guard =
            it.me.is_blocking() && allowed_at <= answer.press_at && answer.way.is_some();
        let command = if keeps_guard { Command::Block } else { Command::Stand };
        return Plan::new(command, press_at.at_most(answer.end_at), intent);
    };

    let cue_at = it.picture.threats[index].cue_at;
    let is_press = matches!(answer.command, Command::Start(..));
    let protected_until = if is_press { now + answer.protects_for } else { answer.end_at };
    if !answer.has_begun {
        if let Some(hope) = answer.hope {
            it.picture.credit(cue_at, way, hope, it.memory);
        }
        if let Some(this) = it.picture.use_of(cue_at) {
            this.answered_until = Some(protected_until);
        }
    }
    if !is_press {
        it.picture.threats[index].answer = Some(Answer { has_begun: true, ..answer });
        return Plan::new(answer.command, answer.end_at, intent);
    }
    let place = it.me.place;
    // A player who rolled on sight knows that the strike is still to come.
    if it.picture.threats[index].due_at(place, kit) > protected_until + SECOND_WIND {
        it.picture.threats[index].answer = None;
        return Plan::new(answer.command, protected_until, intent);
    }
    it.picture.threats.remove(index);
    if way == Way::Dodge {
        it.picture.threats.retain(|it| it.due_at(place, kit) + it.span > protected_until);
    }
    let again_at = now + evasion.map_or(0.0, |evasion| evasion.deed.again);
    let until = if it.picture.threats.is_empty() { again_at } else { now };
    Plan::new(answer.command, until, intent)
}

//! Answering a strike that the player expects: which way, when, and with what mistakes.

use std::hint::cold_path;

use sparring_combat::{Angle, Command};

use super::Learner;
use super::situation::{Plan, Situation};
use super::ways::{Coming, LATE_PRESS, best_evasion, block, pick, step_away};
use crate::estimate::Bounded;
use crate::gear::Evasion;
use crate::luck::Purpose;
use crate::memory::Way;
use crate::outlook::exposure_at_a_safe_back;
use crate::space::{Point, degrees_off};
use crate::threat::{Answer, Threat};
use crate::{Intent, hands};

/// For this long before a strike that would reach, a person watches it and starts nothing else.
const WATCHFUL: f64 = 3.5;
/// Each time that a windup lasts this long, the player is tempted anew to get a hit in first.
const TEMPTATION: f64 = 0.7;
/// A later temptation is this many times as hard to resist as the first.
const LATER_TEMPTATION: f64 = 1.5;
/// A strike that is due this long after an answer stops protecting needs another.
const SECOND_WIND: f64 = 0.3;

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
                || (threat.awaits_release && threat.answer.is_none())
        });
        if let Some(cue_at) = loses_patience(it) {
            it.picture.threats.retain(|other| other.cue_at != cue_at);
        }
        let threats = &it.picture.threats;
        // Whatever is already on its way comes before a swing that has yet to let go.
        let urgency =
            |threat: &Threat| if threat.awaits_release { f64::INFINITY } else { over_at(threat) };
        let (mut soonest, mut has_successor) = (None::<usize>, false);
        for (index, threat) in threats.iter().enumerate() {
            if threat.answer.is_some() || threat.zone.covers(place) {
                has_successor = soonest.is_some();
                if soonest.is_none_or(|soonest| urgency(threat) < urgency(&threats[soonest])) {
                    soonest = Some(index);
                }
            }
        }
        let Some(index) = soonest else {
            let timed = threats.iter().filter(|threat| !threat.awaits_release);
            return Err(timed.map(over_at).fold(f64::INFINITY, f64::min));
        };
        let threat = threats[index];
        if has_successor && !threat.awaits_release && now + 1e-6 >= over_at(&threat) {
            cold_path();
            it.picture.threats.remove(index);
            return self.defend(it);
        }

        let due_at = threat.due_at(place, kit);
        let answer = match threat.answer {
            Some(answer) => answer,
            None if due_at - now > WATCHFUL + 1e-6 => {
                cold_path();
                return Err(due_at - WATCHFUL);
            }
            None if is_greedy(it, &threat) => {
                cold_path();
                if due_at - now > TEMPTATION + 1e-6 {
                    return Ok(Plan::new(Command::Stand, due_at - TEMPTATION, Intent::Wait));
                }
                it.picture.threats.retain(|other| other.cue_at != threat.cue_at);
                return self.defend(it);
            }
            None if threat.awaits_release && !panics(it, &threat) => {
                return Ok(await_release(it, &threat));
            }
            None => self.choose_answer(it, &threat, due_at),
        };
        it.picture.threats[index].answer = Some(answer);
        let plan = carry_out(it, index, answer);
        Ok(if has_successor { plan.ending_by(over_at(&threat)) } else { plan })
    }

    fn choose_answer(&self, it: &mut Situation<'_>, threat: &Threat, due_at: f64) -> Answer {
        let (character, kit, luck) = (it.character, &it.character.kit, threat.luck);
        let traits = &character.traits;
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

        let panics = options[0].is_some() && panics(it, threat);
        let (meant, choice_time) =
            if panics { (Some(0), 0.0) } else { pick(it, &coming, &options) };
        let pressed = meant.map(|meant| match meant {
            0..3 if !panics => hands::button(character, meant, 3, luck),
            _ => meant,
        });
        if let Some(this) = it.picture.note_plan(threat, it.me.is_free()) {
            this.lacked_stamina = lacked_stamina;
            let had_none = meant.is_none() && this.answered_until.is_none();
            this.slipped = !lacked_stamina && (pressed != meant || had_none);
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
            && exposure_at_a_safe_back(it.character, it.memory).is_none();
        let eighths = if backs_off { 3 } else { 1 };
        Angle::eighths(if goes_right { 8 - eighths } else { eighths })
    }
}

/// Whether it dodges on sight, however early that is.
#[inline]
fn panics(it: &mut Situation<'_>, threat: &Threat) -> bool {
    let (traits, lore) = (&it.character.traits, &it.memory.moves[threat.slot]);
    let is_first_sight =
        threat.index == 0 && !threat.is_launched && threat.seen_at + 0.05 >= it.me.now;
    is_first_sight
        && traits.dodge_weight > 0.0
        && it.picture.episode.of(Purpose::Panic).is_under(traits.panic * lore.strangeness().sqrt())
        && it.picture.use_of(threat.cue_at).is_some_and(|it| !it.was_planned)
}

/// It stands ready, behind its block if that is how it mostly answers. The release will startle it.
#[cold]
fn await_release(it: &mut Situation<'_>, threat: &Threat) -> Plan {
    let (traits, lore) = (&it.character.traits, &it.memory.moves[threat.slot]);
    let blocks = it.character.kit.can_block
        && !lore.beats_block
        && traits.block_weight > traits.dodge_weight + traits.parry_weight;
    it.picture.note_plan(threat, it.me.is_free());
    let command = if blocks { Command::Block } else { Command::Stand };
    Plan::new(command, f64::INFINITY, Intent::AwaitRelease)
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

/// The cue of a long windup that it has answered too early, and whose rest it now takes for an opening.
#[inline]
fn loses_patience(it: &mut Situation<'_>) -> Option<f64> {
    let threat = it.picture.threats.first()?;
    let cue_at = threat.cue_at;
    let is_tempted = threat.out_at - it.me.now > TEMPTATION
        && threat.index == 0
        && threat.answer.is_none()
        && it.picture.episode.of(Purpose::Impatience).is_under(it.character.traits.greed);
    let this = is_tempted.then(|| it.picture.use_of(cue_at))??;
    this.answered_until?;
    this.was_greedy = true;
    Some(cue_at)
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
    // A press that the buffer keeps is made on time, and comes out when it can.
    let is_held_up =
        evasion.is_some_and(|own| kit.buffer > 0.0 && it.me.affords_at(own.deed.stamina) <= now);
    let press_at =
        answer.press_at.at_least(if is_held_up { allowed_at - kit.buffer } else { allowed_at });
    let out_at = if is_held_up { now.at_least(allowed_at) } else { now };
    let Some(way) = answer.way.filter(|_| press_at <= now + 1e-6) else {
        let keeps_guard =
            it.me.is_blocking() && allowed_at <= answer.press_at && answer.way.is_some();
        let command = if keeps_guard { Command::Block } else { Command::Stand };
        return Plan::new(command, press_at.at_most(answer.end_at), intent);
    };

    let cue_at = it.picture.threats[index].cue_at;
    let is_press = matches!(answer.command, Command::Start(..));
    let protected_until = if is_press { out_at + answer.protects_for } else { answer.end_at };
    if !answer.has_begun {
        if let Some(hope) = answer.hope.filter(|_| out_at == now) {
            it.picture.credit(cue_at, way, hope, it.memory);
        }
        if let Some(this) = it.picture.use_of(cue_at) {
            if this.answered_until.is_none() && out_at > now {
                this.answered_from = out_at;
            }
            this.answered_until = Some(protected_until);
            this.dodged_until = if way == Way::Dodge { protected_until } else { 0.0 };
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
    let again_at = out_at + evasion.map_or(0.0, |evasion| evasion.deed.again);
    let until = if it.picture.threats.is_empty() { again_at } else { out_at };
    Plan::new(answer.command, until, intent)
}

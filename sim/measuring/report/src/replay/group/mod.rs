//! Watches a group's fight, and writes down each tick.

mod recording;
mod text;

use std::collections::BTreeMap;

use sparring_ai::{Origin, Record};
use sparring_combat::group::{MeleeEvent, MeleeEvents, PLAYER, Roster, seats_in};
use sparring_combat::{Activity, Delivery, Event, EventKind, Side, State, StrikeId};
use sparring_eval::batch::Worker;
use sparring_eval::duel::{Errand, JudgedHit, Observer, Scene, Turn};
use sparring_eval::{Contest, Error};
use sparring_scenario::group::Group;

use super::gauges::points;
use super::mind::{self, MindReader};
use super::parts::degrees;
use super::proof::{self, Subject};
use super::recording::{Note, Recording};
use super::track::{Arc, Flight, Span, Track, centimetres};
use super::words::Narrator;
use crate::page::Tone;
use recording::{Seat, Zone};

pub(crate) use recording::GroupRecording;
pub use recording::{Floor, Shape, shape};
pub(super) use text::moment;

pub(super) fn record(
    contest: &Contest,
    bot: usize,
    duel: u64,
    group: &Group,
    roster: &Roster,
) -> Result<Recording, Error> {
    let mut recorder = Recorder::new(contest, bot, duel, group, roster);
    let tally = &mut contest.new_tally(bot);
    let played = Worker::new(contest)?.play_group_with_proofs(
        bot,
        duel,
        tally,
        &mut recorder,
        Recorder::judged,
    )?;
    let Recorder { mut recording, fight, phrases, .. } = recorder;
    recording.phrases = vec![String::new(); phrases.len()];
    phrases.into_iter().for_each(|(phrase, place)| recording.phrases[place] = phrase);
    recording.group = Some(fight);
    recording.close(
        &played,
        &Narrator { rules: contest.rules(bot), behaviour: &contest.scenario.behaviour },
    );
    Ok(recording)
}

struct Recorder<'a> {
    recording: Recording,
    fight: GroupRecording,
    /// Each phrase so far, with its place in order of first use.
    phrases: BTreeMap<String, usize>,
    /// Room for the player and its target.
    pair: State,
    frozen_ticks: u32,
    /// What chose each move, with its seat and the tick of its press.
    origins: Vec<(usize, u32, Origin)>,
    /// The strike of each of the fight's flights.
    flights: Vec<StrikeId>,
    names: Vec<String>,
    roster: &'a Roster,
}

impl<'a> Recorder<'a> {
    fn new(contest: &Contest, bot: usize, duel: u64, group: &Group, roster: &'a Roster) -> Self {
        let names = Vec::from_iter((0..roster.seats().len()).map(|seat| group.name_at(seat)));
        let seats = roster.seats().iter().enumerate().map(|(seat, it)| Seat {
            name: names[seat].clone(),
            role: if seat == PLAYER {
                "player"
            } else if it.team == Side::Player {
                "ally"
            } else {
                "enemy"
            }
            .into(),
            radius_cm: centimetres(roster.radius_um(seat)),
            full_health: points(roster.fighter(seat).health_milli),
            ..Seat::default()
        });
        let zones = roster.room().zones().iter().map(|zone| Zone {
            shape: shape(&zone.shape),
            is_outside: zone.is_outside,
            hurts: zone.pulse_damage_milli > 0,
            radius_cm: Track::default(),
        });
        let fight = GroupRecording {
            floor: Floor::of(roster.room()),
            seats: seats.collect(),
            camera_half_degrees: degrees(group.camera.half_arc),
            zones: zones.collect(),
            ..GroupRecording::default()
        };
        let recording = Recording {
            arena_radius_cm: centimetres(roster.room().radius_um()),
            ..Recording::of(contest, bot, duel)
        };
        let pair = State::facing_off(roster.duel(1, PLAYER), 0);
        let (phrases, origins, flights) = Default::default();
        Self { recording, fight, phrases, pair, frozen_ticks: 0, origins, flights, names, roster }
    }

    fn place_of(&mut self, phrase: String) -> i32 {
        let next = self.phrases.len();
        *self.phrases.entry(phrase).or_insert(next) as i32
    }

    fn judged(&mut self, JudgedHit { scene, case, finding, is_unannounced }: &JudgedHit<'_>) {
        let (origin_tick, escapes) = case.escapes(&mut MeleeEvents::new(self.roster));
        let origin =
            self.origins.iter().rfind(|it| it.0 == case.seat && it.1 <= case.strike.start_tick);
        let subject = Subject {
            rules: case.rules(),
            measure: case.measure,
            attack: format!("{}'s {}", self.names[case.seat], case.attack().name),
            chosen_by: origin
                .map(|it| it.2.label(&scene.group.kind_at(case.seat).scenario.behaviour)),
            hit_tick: case.hit_tick,
            origin_tick,
            reaction_tick: origin_tick + case.reaction_ticks,
            pressed_unaware: false,
        };
        let mut hit = subject.prove(*finding, &escapes);
        if *is_unannounced {
            hit.proof = format!(
                "cheap: it came from outside the camera, with no warning. Had it been seen, {}",
                hit.proof
            );
            hit.tone = Tone::Bad;
        }
        self.recording.log.push(proof::note(&hit));
        self.recording.hits.push(hit);
    }

    /// What a fighter's body is doing, and where its next swing lands.
    fn doing(&self, scene: &Scene<'_>, seat: usize) -> (String, Option<Arc>) {
        let (body, tick) = (scene.melee.body(seat), scene.melee.tick() - 1);
        let words = match body.activity {
            Activity::Move(id) => {
                let (it, elapsed) = (
                    &self.roster.fighter(seat).moves[id.index()],
                    body.elapsed_ticks(tick + 1).saturating_sub(1),
                );
                let Some(strike) = it.strikes.iter().find(|strike| elapsed < strike.window.end)
                else {
                    return (
                        format!("{}{}", it.name, if it.is_attack() { " recovery" } else { "" }),
                        None,
                    );
                };
                let is_live = elapsed >= strike.window.start;
                let (reach_um, half_degrees) = match strike.delivery {
                    Delivery::Melee { reach_um, half_arc } => (reach_um, degrees(half_arc)),
                    _ => (3 * self.roster.radius_um(seat), 0),
                };
                let arc = Arc {
                    is_live,
                    reach_cm: centimetres(reach_um),
                    half_degrees,
                    direction_degrees: degrees(strike.direction),
                };
                return (
                    format!("{} {}", it.name, if is_live { "active" } else { "windup" }),
                    Some(arc),
                );
            }
            Activity::Dead => "dead",
            Activity::Blocking => "blocking",
            Activity::Blockstun | Activity::Stunned(_) => "stunned",
            _ => "free",
        };
        (words.into(), None)
    }

    fn mind(&mut self, scene: &Scene<'_>, seat: usize) -> String {
        if scene.melee.standing() >> seat & 1 == 0 {
            return String::new();
        }
        if seat == PLAYER {
            let Some((thought, target)) = scene.thought().zip(scene.melee.target(PLAYER)) else {
                return String::new();
            };
            scene.melee.show(target, PLAYER, &mut self.pair);
            let reader = MindReader::new(self.roster.duel(target, PLAYER), self.recording.tick_hz)
                .after_freezes(self.frozen_ticks);
            return format!("means to {}", reader.intent(thought.intent, &self.pair));
        }
        match scene.errand(seat) {
            Errand::Idle => "has noticed nobody".into(),
            Errand::Returning => "goes home".into(),
            Errand::Seeking => "looks for its target".into(),
            Errand::Waiting => "waits for a place".into(),
            Errand::Fighting => {
                let goals = scene.mind(seat).goals().into_iter().filter(|it| it.has_started);
                Vec::from_iter(goals.map(|it| it.label)).join(" › ")
            }
        }
    }

    fn note_seat(&mut self, scene: &Scene<'_>, seat: usize) {
        let (melee, tick, body) = (scene.melee, scene.melee.tick() - 1, scene.melee.body(seat));
        let ((doing, arc), mind) = (self.doing(scene, seat), self.mind(scene, seat));
        let (doing, mind, it) =
            (self.place_of(doing), self.place_of(mind), &mut self.fight.seats[seat]);
        it.arrival_tick = it.arrival_tick.or((melee.arrived() >> seat & 1 == 1).then_some(tick));
        it.x_cm.push(centimetres(body.position.x));
        it.y_cm.push(centimetres(body.position.y));
        it.facing_degrees.push(degrees(body.facing));
        it.health.push(points(body.health_milli));
        it.target.push(melee.target(seat).map_or(-1, |it| it as i32));
        it.has_token.push(scene.has_token(seat).into());
        it.is_shown.push((scene.camera().1.shown >> seat & 1) as i32);
        it.doing.push(doing);
        it.mind.push(mind);
        match (arc, it.arcs.last_mut()) {
            (Some(arc), Some(last)) if (last.to, last.what) == (tick, arc) => last.to += 1,
            (Some(what), _) => it.arcs.push(Span { from: tick, to: tick + 1, due: None, what }),
            (None, _) => {}
        }
    }

    fn note_shots(&mut self, scene: &Scene<'_>) {
        let tick = scene.melee.tick() - 1;
        for shot in scene.melee.shots() {
            let (it, flights) = (&shot.projectile, &mut self.fight.flights);
            let place = (0..flights.len()).rfind(|&place| {
                (flights[place].what.0, self.flights[place]) == (shot.owner, it.strike)
            });
            let is_hazard = matches!(
                self.roster.duel(shot.owner, PLAYER).strike_of(Side::Enemy, it.strike).delivery,
                Delivery::Hazard(_)
            );
            let point = [it.position.x, it.position.y].map(centimetres);
            if let Some(span) = place.map(|place| &mut flights[place]) {
                span.to = tick + 1;
                span.what.1.points_cm.extend((!is_hazard).then_some(point));
            } else {
                let flight = Flight {
                    radius_cm: centimetres(it.radius_um),
                    points_cm: vec![point],
                    live_from: is_hazard.then_some(it.armed_tick),
                };
                flights.push(Span {
                    from: tick,
                    to: tick + 1,
                    due: None,
                    what: (shot.owner, flight),
                });
                self.flights.push(it.strike);
            }
        }
    }

    fn narrate(&self, scene: &Scene<'_>, event: &MeleeEvent) -> Option<Note> {
        let (side, enemy) =
            if event.seat == PLAYER { (Side::Player, 1) } else { (Side::Enemy, event.seat) };
        let narrator = Narrator {
            rules: self.roster.duel(enemy, PLAYER),
            behaviour: &scene.group.kind_at(enemy).scenario.behaviour,
        };
        let mut note = narrator.event(&Event::new(event.tick, side, event.kind))?;
        if let EventKind::Struck { .. } = event.kind {
            note.text = format!("on {}: {}", self.names[event.other], note.text);
        }
        Some(Note { who: self.names[event.seat].clone(), ..note })
    }
}

impl Observer for Recorder<'_> {
    fn member_thought(&mut self, turn: &Turn<'_>) {
        let narrator = Narrator {
            rules: self.roster.duel(turn.seat, PLAYER),
            behaviour: &turn.kind.scenario.behaviour,
        };
        for &record in turn.enemy.records() {
            if let Record::Attempt { veto: None, origin, .. } = record {
                self.origins.push((turn.seat, turn.state.tick(), origin));
            }
            // Of a crowd's many thoughts, only those that start a move or are held unfair are told.
            match record {
                Record::Vetoed { rule, .. } | Record::Attempt { veto: Some(rule), .. }
                    if !rule.is_fairness() =>
                {
                    continue;
                }
                Record::Decided { .. } | Record::Picked(_) | Record::ScriptChose(_) => continue,
                _ => {}
            }
            let Some(Note { tick, who, text, tone }) = narrator.record(turn.state.tick(), record)
            else {
                continue;
            };
            let text = if who == "enemy" { text } else { format!("its {who} {text}") };
            self.recording.log.push(Note { tick, who: self.names[turn.seat].clone(), text, tone });
        }
    }

    fn clashed(&mut self, scene: &Scene<'_>) {
        let tick = scene.melee.tick() - 1;
        for seat in seats_in(scene.melee.arrived())
            .filter(|&it| tick > 0 && self.fight.seats[it].arrival_tick.is_none())
        {
            self.recording.log.push(Note {
                tick,
                who: self.names[seat].clone(),
                text: "arrives".into(),
                tone: Tone::Plain,
            });
        }
        (0..self.names.len()).for_each(|seat| self.note_seat(scene, seat));
        self.note_shots(scene);
        self.fight.camera_degrees.push(degrees(scene.camera().0));
        for (place, (zone, it)) in
            self.roster.room().zones().iter().zip(&mut self.fight.zones).enumerate()
        {
            it.radius_cm.push(
                scene
                    .melee
                    .zone_age_ticks(place)
                    .map_or(-1, |age| centimetres(zone.radius_um(age))),
            );
        }
        for event in scene.events {
            if let (PLAYER, EventKind::HitStop(ticks)) = (event.seat, event.kind) {
                self.frozen_ticks += ticks;
            }
            let note = self.narrate(scene, event);
            self.recording.log.extend(note);
        }
        for &(seat, strike, reason) in scene.reasons() {
            self.recording.log.push(mind::reason_note(
                tick,
                &self.roster.fighter(seat).moves[strike.move_id.index()].name,
                reason,
            ));
        }
    }
}

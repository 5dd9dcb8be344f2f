//! What the player takes the enemy to be doing, pieced together from sights.

mod ground;
mod grounds;
mod holds;
mod lessons;
mod staggers;

use std::hint::cold_path;

use sparring_combat::{MoveId, Tags};

use crate::crowd::Crowd;
use crate::estimate::Bounded;
use crate::luck::Purpose;
use crate::memory::{MOST_SWINGS, Target, USUAL_WINDUP, Way};
use crate::sight::{Look, Reel, Shape, Sight, SightKind};
use crate::space::{Pose, degrees_off};
use crate::threat::{Threat, Zone};
use crate::{Character, Luck, Memory};
use ground::Ground;

pub(crate) use staggers::{USUAL_BREAK, USUAL_PARRY_STAGGER};

/// Threats that are kept in mind at once. A person plans no further.
const MOST_THREATS: usize = 8;
/// The time from release to impact that a person expects of a held swing that they do not know.
const USUAL_RELEASE: f64 = 0.3;
/// Uses of moves that are remembered one by one, since a shot can land after later moves began.
const RECENT_USES: usize = 4;
/// The time after a move or a stagger for which a person learns how soon the enemy attacks.
pub(crate) const AFTERMATH: f64 = 0.6;
/// An enemy that faces further than this from the player has some turning to do.
const TURNED_AWAY_DEGREES: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Doing {
    Nothing,
    Move(Watch),
    Reeling { since: f64, until: f64, by: Option<MoveId>, manner: Reel },
}

/// The move that the player is watching.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    /// The move that it is, which the player learns from once it is plain.
    slot: usize,
    /// The move that the player takes it for.
    pub believed: usize,
    pub cue_at: f64,
    /// When the player became aware of it.
    seen_at: f64,
    pub released_at: Option<f64>,
    origin: Pose,
    /// How far from its facing the player stood at the cue, and whether within its reach.
    off_degrees: f64,
    was_in_reach: bool,
    pub swings_seen: usize,
    /// The last moment of it that was seen, and that moment's time in memory.
    anchor: (f64, f64),
    /// How fast the player's sense of time runs on this occasion.
    clock: f64,
    /// When the player will know that an expected strike has not come.
    pub overdue_at: f64,
    second_looks: u64,
}

/// The last move or stagger, once it is over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aftermath {
    /// The move and the moment that memory times it from, or none for a stagger.
    pub after: Option<(usize, f64)>,
    pub ended_at: f64,
    enemy: Pose,
    off_degrees: f64,
    was_near: bool,
}

/// One of the player's own attacks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attack {
    pub weapon: usize,
    pub target: Target,
    /// What it expects a bonus to multiply the damage by.
    pub bonus: f64,
    pub from: f64,
    pub until: f64,
}

/// How the player met one use of a move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Use {
    pub cue_at: Option<f64>,
    slot: usize,
    origin: Pose,
    pub was_unknown: bool,
    pub was_lapse: bool,
    pub was_misread: bool,
    pub was_greedy: bool,
    pub lacked_stamina: bool,
    pub slipped: bool,
    /// Whether an answer was chosen, and the time until which the last one was to protect.
    pub was_planned: bool,
    pub answered_until: Option<f64>,
    /// When the first answer comes out, if the input buffer keeps its press.
    pub answered_from: f64,
    pub dodged_until: f64,
    /// The first answer, while it stands in memory as having worked.
    pub credited: Option<Way>,
}

impl Use {
    /// A press that still waits in the input buffer is no answer yet.
    #[inline]
    pub fn has_answered_by(&self, time: f64) -> bool {
        self.answered_until.is_some() && self.answered_from <= time + 1e-6
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub doing: Doing,
    pub aftermath: Option<Aftermath>,
    /// Soonest first, near enough: in the order of their cues and strikes.
    pub threats: Vec<Threat>,
    pub grounds: Vec<Ground>,
    /// Where a hazard that has yet to show could be laid, and when it should go off.
    pub coming_hazard: Option<(Zone, f64)>,
    pub crowd: Crowd,
    /// The luck of the last move or stagger, and the decisions made since.
    pub episode: Luck,
    pub decisions: u64,
    /// When the player last saw the enemy take damage.
    pub dealt_at: f64,
    /// When the enemy last came out of a stagger, and the player last began a critical.
    pub recovered_at: f64,
    pub critical_at: f64,
    /// Its last attacks, newest first.
    pub attacks: [Option<Attack>; 3],
    uses: [Use; RECENT_USES],
    newest_use: usize,
    last_hit_slot: Option<usize>,
    /// The times up to which the duel, and the enemy's idleness, have been counted in memory.
    counted_until: f64,
    idle_until: f64,
}

impl Watch {
    /// The moment that memory times the move from.
    #[inline]
    fn zero_at(&self) -> f64 {
        self.released_at.unwrap_or(self.cue_at)
    }

    /// When the player expects a moment that memory puts this long after the cue or the release.
    #[inline]
    pub fn expects(&self, delay: f64) -> f64 {
        self.anchor.0 + (delay - self.anchor.1) * self.clock
    }
}

impl Picture {
    pub fn new(luck: Luck) -> Self {
        Self {
            doing: Doing::Nothing,
            aftermath: None,
            threats: Vec::with_capacity(MOST_THREATS),
            grounds: Vec::new(),
            coming_hazard: None,
            crowd: Crowd::default(),
            episode: luck,
            decisions: 0,
            dealt_at: 0.0,
            recovered_at: f64::NEG_INFINITY,
            critical_at: f64::NEG_INFINITY,
            attacks: [None; 3],
            uses: Default::default(),
            newest_use: 0,
            last_hit_slot: None,
            counted_until: 0.0,
            idle_until: 0.0,
        }
    }

    #[inline]
    pub fn use_of(&mut self, cue_at: f64) -> Option<&mut Use> {
        let is_it = |it: &&mut Use| it.cue_at == Some(cue_at);
        let is_newest = self.uses[self.newest_use % RECENT_USES].cue_at == Some(cue_at);
        if is_newest {
            Some(&mut self.uses[self.newest_use % RECENT_USES])
        } else {
            self.uses.iter_mut().find(is_it)
        }
    }

    /// How often the player had seen the move that it takes this threat for, before this use.
    pub fn sightings_before(&self, threat: &Threat, memory: &Memory) -> u32 {
        let is_counted = |it: &Use| it.cue_at == Some(threat.cue_at) && it.slot == threat.slot;
        memory.moves[threat.slot].sightings - u32::from(self.uses.iter().any(is_counted))
    }

    /// Notes that the player has planned for this threat, and whether its body was then free to follow.
    pub fn note_plan(&mut self, threat: &Threat, is_free: bool) -> Option<&mut Use> {
        let it = self.use_of(threat.cue_at)?;
        it.was_planned = true;
        // A mistake that it has put right in time is not why it may yet be hit.
        it.was_misread &= !(is_free && threat.slot == it.slot);
        Some(it)
    }

    /// Credits an answer with having worked, until a hit shows otherwise.
    pub fn credit(&mut self, cue_at: f64, way: Way, hope: f64, memory: &mut Memory) {
        if let Some(it) = self.use_of(cue_at).filter(|it| it.answered_until.is_none())
            && !it.was_misread
            && !it.was_unknown
        {
            memory.moves[it.slot].answers[way as usize].add(1.0, hope);
            it.credited = Some(way);
        }
    }

    /// When the player must look again though it has seen nothing new.
    #[inline]
    pub fn overdue_at(&self) -> f64 {
        if let Doing::Move(watch) = &self.doing { watch.overdue_at } else { f64::INFINITY }
    }

    /// Whether the player knows of no strike and no hazard.
    #[inline]
    pub fn is_calm(&self) -> bool {
        self.threats.is_empty() && self.grounds.is_empty() && self.crowd.due_at.is_none()
    }

    /// For an enemy that arrives in the middle of a fight.
    pub fn begin_at(&mut self, now: f64) {
        (self.counted_until, self.idle_until, self.dealt_at) = (now, now, now);
    }

    /// Leaves out the time in which the player was fighting another enemy.
    pub fn skip_to(&mut self, now: f64) {
        self.counted_until = now;
    }

    /// Learns from the time that has passed with nothing seen.
    #[inline(always)]
    pub fn pass_time(
        &mut self,
        now: f64,
        distance: f64,
        character: &Character,
        memory: &mut Memory,
    ) {
        memory.seconds += now - self.counted_until;
        self.counted_until = now;
        match self.doing {
            Doing::Nothing => self.count_idle(now - character.lag, distance, character, memory),
            Doing::Move(ref watch) if watch.overdue_at <= now + 1e-6 => {
                self.look_again(now, character, memory);
            }
            _ => {}
        }
    }

    pub fn take_in(&mut self, sight: &Sight, character: &Character, memory: &mut Memory) {
        match sight.kind {
            SightKind::Cue { look, luck, is_lapse } => {
                self.see_cue(sight, (look, luck, is_lapse), character, memory);
            }
            SightKind::Swing { index, shape, was_free } => {
                self.see_swing(sight, (index.into(), shape, was_free), character, memory);
            }
            SightKind::Ended { is_whole } => {
                let Doing::Move(watch) = self.doing else { return };
                if is_whole {
                    memory.moves[watch.slot].length.add(sight.happened_at - watch.zero_at());
                }
                self.threats.retain(|threat| threat.is_launched);
                self.see_rest(sight, Some((watch.slot, watch.zero_at())), character);
            }
            SightKind::Release => self.see_release(sight, character, memory),
            SightKind::Laid(patch) => self.see_hazard(sight, patch, character, memory),
            SightKind::Gone(id) => self.see_hazard_go(id),
            SightKind::Staggered(stagger) => self.see_stagger(sight, stagger, character, memory),
            SightKind::Recovered => self.see_recovery(sight, character, memory),
            SightKind::Landed(landing) => self.see_landing(sight, landing, character, memory),
            SightKind::Felt(blow) => self.feel(sight, blow, character, memory),
            SightKind::Ached { damage } => {
                memory.taken += damage;
                if let Some(slot) = self.last_hit_slot {
                    memory.moves[slot].harm.above += damage;
                }
            }
        }
    }

    fn see_cue(
        &mut self,
        sight: &Sight,
        (look, luck, is_lapse): (Look, Luck, bool),
        character: &Character,
        memory: &mut Memory,
    ) {
        let (slot, cue_at) = (memory.find_or_add(look), sight.happened_at);
        let distance = (sight.my_place - sight.enemy.place).length();
        self.count_idle(cue_at, distance, character, memory);
        let lore = &mut memory.moves[slot];
        lore.sightings += 1;
        let was_in_reach = lore
            .known_swings()
            .iter()
            .any(|swing| distance <= swing.shape.reach + swing.travel + character.kit.radius);
        let (was_unknown, strangeness) = (!lore.is_known(), lore.strangeness());
        let misreads = lore.is_attack()
            && luck.of(Purpose::Misread).is_under(character.traits.misread * strangeness);
        self.learn_habits(sight, was_in_reach.then_some(slot), distance, character, memory);

        let mistaken = misreads.then(|| memory.lookalike(slot, luck.of(Purpose::MistakenFor)));
        let believed = mistaken.flatten().unwrap_or(slot);
        let drift = character.timing_drift * strangeness;
        self.doing = Doing::Move(Watch {
            slot,
            believed,
            cue_at,
            seen_at: sight.arrives_at,
            released_at: None,
            origin: sight.enemy,
            off_degrees: degrees_off(sight.my_angle),
            was_in_reach,
            swings_seen: 0,
            anchor: (cue_at, -memory.moves[believed].lead.mean),
            clock: (1.0 + drift * luck.of(Purpose::Clock).normal()).at_least(0.2),
            overdue_at: f64::INFINITY,
            second_looks: 0,
        });
        self.newest_use = (self.newest_use + 1) % RECENT_USES;
        self.uses[self.newest_use] = Use {
            cue_at: Some(cue_at),
            slot,
            origin: sight.enemy,
            was_unknown,
            was_lapse: is_lapse,
            was_misread: believed != slot,
            ..Use::default()
        };
        (self.episode, self.decisions) = (luck, 0);
        self.expect_strikes(sight.arrives_at, character, memory);
    }

    /// Puts in mind the strikes that are still to come of the move that the player believes in.
    fn expect_strikes(&mut self, seen_at: f64, character: &Character, memory: &Memory) {
        let Doing::Move(watch) = &mut self.doing else { return };
        let (kit, lore) = (&character.kit, &memory.moves[watch.believed]);
        let cue_at = watch.cue_at;
        self.threats.retain(|threat| threat.is_launched || threat.cue_at != cue_at);
        if lore.is_known() && lore.swing_count <= watch.swings_seen {
            watch.overdue_at = f64::INFINITY;
            return;
        }
        let luck = self.episode.of(Purpose::Strike).nth(watch.second_looks);
        let mut threat = Threat {
            cue_at,
            index: watch.swings_seen,
            slot: watch.believed,
            zone: Zone::unknown(watch.origin, kit),
            out_at: watch.expects(if watch.released_at.is_some() {
                USUAL_RELEASE
            } else {
                USUAL_WINDUP - lore.lead.mean
            }),
            span: 0.1,
            flight_per_metre: 0.0,
            doubt: USUAL_WINDUP / 2.0,
            seen_at,
            is_launched: false,
            awaits_release: false,
            tags: Tags::NONE,
            homes: false,
            luck,
            answer: None,
        };
        // After a strike has failed to come, the next guess is a little later than now.
        let earliest = |doubt: f64| if watch.second_looks > 0 { seen_at + doubt } else { 0.0 };
        let first = self.threats.len();
        if !lore.is_known() && first < MOST_THREATS {
            cold_path();
            threat.out_at = threat.out_at.at_least(earliest(0.3 * (seen_at - cue_at)));
            self.threats.push(threat);
        }
        let drift = character.timing_drift * lore.strangeness();
        let is_before_release = lore.is_held() && watch.released_at.is_none();
        let is_timed_from_cue = watch.swings_seen == 0 && watch.released_at.is_none();
        let coming = lore.known_swings().iter().enumerate().skip(watch.swings_seen);
        for (index, swing) in coming.take(MOST_THREATS - first) {
            // A hazard that gives time to walk out of it is answered once it shows.
            if swing.shape.ground > 0.0 && swing.shape.fuse >= character.reaction {
                cold_path();
                let at = watch.expects(swing.delay.mean + swing.shape.fuse);
                self.coming_hazard = Some((Zone::of(swing, lore, watch.origin, kit), at));
                continue;
            }
            // A person who has seen a long windup only a few times still expects a usual one.
            let haste =
                (lore.windup() - USUAL_WINDUP).at_least(0.0) * 0.5 / (swing.delay.count + 0.5);
            let delay =
                swing.delay.mean + swing.shape.fuse - if is_timed_from_cue { haste } else { 0.0 };
            let (timing, spread) = (drift * (delay - watch.anchor.1), swing.delay.spread());
            let mut doubt = (timing * timing + spread * spread).sqrt();
            if is_before_release {
                cold_path();
                doubt = (doubt * doubt + lore.lead.spread() * lore.lead.spread()).sqrt();
                threat.awaits_release |=
                    index == 0 && holds::is_worth_waiting_for(lore, doubt, character);
            }
            self.threats.push(Threat {
                index,
                zone: Zone::of(swing, lore, watch.origin, kit),
                out_at: watch.expects(delay).at_least(earliest(doubt)),
                span: swing.shape.span,
                flight_per_metre: swing.shape.flight_per_metre,
                doubt,
                tags: swing.shape.tags,
                homes: swing.shape.homes,
                luck: luck.nth(index as u64),
                ..threat
            });
        }
        let next = self.threats.get(first);
        watch.overdue_at = next.map_or(f64::INFINITY, |it| {
            (it.out_at + it.span + character.lag).at_least(seen_at + character.lag)
        });
    }

    /// The strike has not come. By now the player can tell which move this is, if it knows it.
    #[inline(never)]
    fn look_again(&mut self, now: f64, character: &Character, memory: &Memory) {
        let Doing::Move(watch) = &mut self.doing else { return };
        watch.believed = watch.slot;
        if watch.swings_seen == 0 && watch.released_at.is_none() {
            watch.anchor.1 = -memory.moves[watch.slot].lead.mean;
        }
        watch.second_looks += 1;
        self.expect_strikes(now, character, memory);
    }

    fn see_swing(
        &mut self,
        sight: &Sight,
        (index, shape, was_free): (usize, Shape, bool),
        character: &Character,
        memory: &mut Memory,
    ) {
        let Doing::Move(watch) = &mut self.doing else { return };
        let lore = &mut memory.moves[watch.slot];
        let was_expected = watch.believed == watch.slot && index < lore.swing_count;
        let travel = (sight.enemy.place - watch.origin.place).length();
        lore.note_swing(index, sight.happened_at - watch.zero_at(), shape, travel);
        if index == 0 && watch.off_degrees > TURNED_AWAY_DEGREES {
            let turned = degrees_off(sight.enemy.facing - watch.origin.facing);
            let has_caught_up = turned >= watch.off_degrees - TURNED_AWAY_DEGREES / 2.0;
            lore.turn.add(if has_caught_up {
                lore.turn_degrees().at_least(turned)
            } else {
                turned
            });
        }
        if index == 0 && was_free && watch.was_in_reach {
            memory.failures.below += 1.0;
        }

        let (cue_at, lore) = (watch.cue_at, &memory.moves[watch.slot]);
        let is_this = |it: &Threat| it.cue_at == cue_at && it.index == index;
        let awaited = self.threats.iter().find(|it| is_this(it));
        // By reference: of a copy, the compiler reads `has_begun` before it knows of an answer, which Valgrind reports.
        let answer = awaited.and_then(|it| it.answer.as_ref()).filter(|it| it.has_begun).copied();
        let awaited = awaited.map(|it| it.seen_at);
        let swing = &lore.swings[index.min(MOST_SWINGS - 1)];
        // An answer that is under way, or a dodge that was meant to outlast later strikes, stands.
        let mut later = self.threats.iter().filter(|it| it.cue_at == cue_at && it.index > index);
        let first_open = later.find(|it| it.answer.is_none_or(|answer| !answer.has_begun));
        let first_open = if was_expected { first_open.map(|it| it.index) } else { Some(index + 1) };
        let is_under_way = |it: &&Threat| {
            it.cue_at == cue_at
                && it.index > index
                && it.answer.as_ref().is_some_and(|it| it.has_begun)
        };
        let under_way = self.threats.iter().find(is_under_way).copied();

        (watch.believed, watch.second_looks) = (watch.slot, 0);
        watch.anchor = (sight.happened_at, swing.delay.mean);
        watch.swings_seen = first_open.unwrap_or(MOST_SWINGS).max(index + 1);
        let seen_at = awaited.filter(|_| was_expected).unwrap_or(sight.arrives_at);
        self.expect_strikes(seen_at, character, memory);
        let Doing::Move(watch) = &mut self.doing else { return };
        watch.overdue_at = watch.overdue_at.at_least(sight.arrives_at + character.lag);
        watch.swings_seen = index + 1;

        let is_shot = shape.flight_per_metre > 0.0;
        let is_live =
            is_shot || (shape.ground == 0.0 && sight.happened_at + shape.span > sight.arrives_at);
        let place = self.threats.iter().take_while(|it| it.is_launched).count();
        if let Some(threat) = under_way.filter(|_| self.threats.len() < MOST_THREATS) {
            self.threats.insert(place, threat);
        }
        if !is_live || (awaited.is_none() && was_expected) || self.threats.len() == MOST_THREATS {
            return;
        }
        let this = Threat {
            cue_at,
            index,
            slot: watch.slot,
            zone: Zone::of(
                swing,
                lore,
                if is_shot { sight.enemy } else { watch.origin },
                &character.kit,
            ),
            out_at: sight.happened_at,
            span: shape.span,
            flight_per_metre: shape.flight_per_metre,
            doubt: 0.0,
            seen_at,
            is_launched: is_shot,
            awaits_release: false,
            tags: shape.tags,
            homes: shape.homes,
            luck: self.episode.of(Purpose::Strike).nth(0).nth(index as u64),
            answer,
        };
        self.threats.insert(place, this);
    }

    fn see_rest(&mut self, sight: &Sight, after: Option<(usize, f64)>, character: &Character) {
        let distance = (sight.my_place - sight.enemy.place).length();
        self.aftermath = Some(Aftermath {
            after,
            ended_at: sight.happened_at,
            enemy: sight.enemy,
            off_degrees: degrees_off(sight.my_angle),
            was_near: Memory::band_at(&character.kit, distance) == 0,
        });
        (self.doing, self.idle_until) = (Doing::Nothing, sight.happened_at);
    }
}

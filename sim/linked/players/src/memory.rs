//! What a person has learned of one enemy. All of it came through the eyes.

use crate::estimate::{Average, Bounded, Ratio};
use crate::kit::Kit;
use crate::sight::{Look, Shape};
use crate::{Character, Luck};

/// The attacks a second that a person expects of an enemy that they do not know, in each band.
const USUAL_RATES: [f64; 3] = [0.7, 0.3, 0.1];
/// The strikes of one move that a person tells apart. Later ones blur into the last.
pub(crate) const MOST_SWINGS: usize = 6;
/// Distances at which the enemy behaves differently, as multiples of the distance at which bodies
/// touch. For people with swords they are about 3.3 m and 6.3 m.
const BAND_EDGES: [f64; 2] = [3.7, 7.0];
/// The time from cue to impact that a person expects of a move that they do not know.
pub(crate) const USUAL_WINDUP: f64 = 0.6;
/// The share of full health that they expect it to take.
const USUAL_HARM: f64 = 0.15;

/// The kinds that [`Memory::tempo_of`] gives.
pub(crate) const TEMPOS: usize = 9;

/// The ways to answer an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Dodge,
    Block,
    Parry,
    StepAway,
}

/// What a person has learned, over any number of duels against one enemy.
#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    /// In the order in which they were first seen.
    pub(crate) moves: Vec<Lore>,
    pub(crate) bands: [Band; BAND_EDGES.len() + 1],
    /// One for each of the player's own moves, by id.
    pub(crate) deeds: Vec<Record>,
    /// For each [`Target`], over all its attacks: the damage dealt, in full hits, for their uses.
    pub(crate) yields: [Ratio; 4],
    /// Staggers, for the poise damage that it took to cause them.
    pub(crate) staggers: Ratio,
    /// Attacks begun from close by, for the seconds in which the enemy was free and the player attacked.
    pub(crate) provoked: Ratio,
    pub(crate) parry_stagger: Average,
    /// Staggers, for the swings that the player parried.
    pub(crate) parry_openings: Ratio,
    /// Broken stances, for the stance damage of the player's hits, and how long one lasts.
    pub(crate) breaks: Ratio,
    pub(crate) break_stagger: Average,
    /// The longest after a stagger that the enemy has shrugged off a hit.
    pub(crate) steady_for: f64,
    /// Whether a hit has been seen not to renew its stagger, and to pass through it on the floor.
    pub(crate) keeps_its_stun: bool,
    pub(crate) is_safe_on_the_floor: bool,
    /// Attacks begun, for the seconds just after a stagger.
    pub(crate) after_stagger: Ratio,
    /// The share of a turn toward the player that the enemy leaves undone between its moves.
    pub(crate) slowness_to_turn: Average,
    /// Hits taken, for the attacks that the player was free to answer.
    pub(crate) failures: Ratio,
    pub(crate) dealt: f64,
    pub(crate) taken: f64,
    pub(crate) seconds: f64,
    /// In a group, all the above is of its first kind of enemy. These are of the others.
    other_kinds: Vec<Self>,
}

/// What a person knows of one of the enemy's moves. Times are from its release if it has one, and
/// otherwise from its cue.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lore {
    pub look: Look,
    pub sightings: u32,
    /// From its cue to its release.
    pub lead: Average,
    pub swings: [Swing; MOST_SWINGS],
    pub swing_count: usize,
    /// Until it ends, when nothing cuts it short.
    pub length: Average,
    /// How far it can turn after the player before it strikes, in degrees.
    pub turn: Average,
    /// Damage taken, for its hits.
    pub harm: Ratio,
    /// The stamina that blocking it takes.
    pub drain: Option<f64>,
    /// The share of its stance that blocking it fills.
    pub strain: f64,
    pub beats_block: bool,
    pub beats_parry: bool,
    /// For each [`Way`]: the answers that worked, for those that were expected to.
    pub answers: [Ratio; 4],
    /// Attacks that followed it with no pause, for its uses.
    pub chains: Ratio,
    /// When those were cued, and how long they then took.
    pub chain_cue: Average,
    pub chain_windup: Average,
    /// Attacks begun, for the seconds just after it.
    pub afterwards: Ratio,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Swing {
    pub delay: Average,
    pub shape: Shape,
    /// The farthest that the enemy has come before it.
    pub travel: f64,
}

/// How the enemy attacks from one range of distances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    /// Attacks that could reach, for the seconds in which it was free.
    pub attacks: Ratio,
    windup: Average,
    /// By how much those windups vary, and a quarter of its inverse. Every choice of an attack reads them.
    pub blur: f64,
    pub per_four_blurs: f64,
    pub harm: Average,
}

impl Band {
    fn of(attacks: Ratio, windup: Average, harm: Average) -> Self {
        let blur = 1.5 * windup.spread() + 0.05;
        Self { attacks, windup, blur, per_four_blurs: 0.25 / blur, harm }
    }

    #[inline]
    pub fn windup(&self) -> f64 {
        self.windup.mean
    }

    #[inline]
    pub fn note_attack(&mut self, windup: f64, harm: f64) {
        self.windup.add(windup);
        self.harm.add(harm);
        *self = Self::of(self.attacks, self.windup, self.harm);
    }
}

/// How one of the player's own moves has gone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The damage that it dealt, in full hits, for what any attack would have been expected to.
    pub yields: Ratio,
    /// Staggers, for its hits on an enemy that was not yet reeling.
    pub staggers: Ratio,
    pub stagger: Average,
    /// Hits taken during it, for those that were expected.
    pub punishments: Ratio,
}

/// What the enemy seemed to be doing as the player attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Unable to act before the attack lands.
    Open,
    /// Free for less than a usual reaction time before that, or for longer.
    Hurried,
    Ready,
    Blocking,
}

impl Memory {
    /// A person who has never seen the enemy.
    pub fn new(character: &Character) -> Self {
        let kit = &character.kit;
        let windup = Average::guess(USUAL_WINDUP, 0.15, 4.0);
        let band =
            Band::of(Ratio::default(), windup, Average::guess(USUAL_HARM * kit.health, 0.0, 4.0));
        let ids = kit.weapons.iter().map(|it| it.deed.id);
        let last = ids.chain(kit.remedies.iter().map(|it| it.deed.id)).max();
        Self {
            moves: Vec::new(),
            bands: [band; 3],
            deeds: vec![Record::default(); last.map_or(0, |id| id.index() + 1)],
            yields: Default::default(),
            staggers: Ratio::default(),
            provoked: Ratio::default(),
            parry_stagger: Average::default(),
            parry_openings: Ratio::default(),
            breaks: Ratio::default(),
            break_stagger: Average::default(),
            steady_for: 0.0,
            keeps_its_stun: false,
            is_safe_on_the_floor: false,
            after_stagger: Ratio::default(),
            slowness_to_turn: Average::default(),
            failures: Ratio::default(),
            dealt: 0.0,
            taken: 0.0,
            seconds: 0.0,
            other_kinds: Vec::new(),
        }
    }

    /// One memory that holds that of each kind of enemy.
    pub fn of_kinds(kinds: Vec<Self>) -> Option<Self> {
        let mut kinds = kinds.into_iter();
        let first = kinds.next()?;
        Some(Self { other_kinds: kinds.collect(), ..first })
    }

    pub fn into_kinds(mut self) -> Vec<Self> {
        let others = std::mem::take(&mut self.other_kinds);
        [self].into_iter().chain(others).collect()
    }

    /// The attacks that the enemy begins in a second from close by, and how long they take to land.
    pub(crate) fn close_attacks(&self) -> (f64, f64) {
        (self.attack_rate(0), self.bands[0].windup.mean)
    }

    /// The attacks that the enemy begins in a second from this band.
    #[inline]
    pub(crate) fn attack_rate(&self, band: usize) -> f64 {
        self.bands[band].attacks.or_guess(USUAL_RATES[band], 6.0)
    }

    /// How often the person has seen this move of the enemy's begin.
    pub fn sightings(&self, look: Look) -> u32 {
        self.find(look).map_or(0, |slot| self.moves[slot].sightings)
    }

    #[inline]
    pub(crate) fn find(&self, look: Look) -> Option<usize> {
        self.moves.iter().position(|lore| lore.look == look)
    }

    pub(crate) fn find_or_add(&mut self, look: Look) -> usize {
        self.find(look).unwrap_or_else(|| {
            self.moves.push(Lore::new(look));
            self.moves.len() - 1
        })
    }

    /// Sorts moves into [`TEMPOS`] kinds by how long the person knows them to take. That follows from
    /// neither name nor id, and a small change to the fight seldom alters it, so it can key luck.
    pub(crate) fn tempo_of(&self, look: Look) -> usize {
        /// Each is about half as long again as the last, and away from round numbers.
        const EDGES: [f64; TEMPOS - 3] = [0.27, 0.42, 0.625, 0.88, 1.3, 1.9];
        match self.find(look).map(|slot| &self.moves[slot]) {
            Some(lore) if lore.is_attack() => {
                2 + EDGES.iter().filter(|&&edge| lore.windup() > edge).count()
            }
            Some(lore) if lore.is_known() => 1,
            _ => 0,
        }
    }

    /// Another attack that this one could be taken for: a common one, with much the same timing.
    pub(crate) fn lookalike(&self, slot: usize, luck: Luck) -> Option<usize> {
        let windup = self.moves[slot].windup();
        let weight = |other: usize| {
            let lore = &self.moves[other];
            let difference = (lore.windup() - windup).abs();
            let is_candidate = other != slot && lore.is_attack();
            if is_candidate { f64::from(lore.sightings) / (USUAL_WINDUP + difference) } else { 0.0 }
        };
        let mut left = luck.unit() * (0..self.moves.len()).map(weight).sum::<f64>();
        (0..self.moves.len()).find(|&other| {
            left -= weight(other);
            left < 0.0
        })
    }

    /// Where the first band ends.
    #[inline]
    pub(crate) fn near_edge(kit: &Kit) -> f64 {
        BAND_EDGES[0] * kit.contact
    }

    #[inline]
    pub(crate) fn band_at(kit: &Kit, distance: f64) -> usize {
        BAND_EDGES.iter().filter(|&&edge| distance > edge * kit.contact).count()
    }

    /// The damage of one hit of a move. Until it has landed, that of the enemy's usual attack.
    #[inline]
    pub(crate) fn harm_of(&self, slot: usize) -> f64 {
        self.moves[slot].harm.or_guess(self.bands[0].harm.mean, 0.25)
    }

    /// What a point of damage dealt is worth, in health. It follows what the person has paid for one.
    #[inline]
    pub(crate) fn exchange_rate(&self, kit: &Kit) -> f64 {
        /// With less, the tiers lose by timidity. With more, they trade blows that they could have dodged.
        const FIGHTING_SPIRIT: f64 = 1.5;
        // They start by expecting forty of their own hits to cost a health bar and a half. However
        // well it goes, a hit keeps a third of that worth, or they would never finish the fight.
        let (taken, dealt) = (1.5 * kit.health, 40.0 * kit.staple.damage);
        FIGHTING_SPIRIT
            * ((self.taken + taken) / (self.dealt + dealt)).at_least(taken / dealt / 3.0)
    }

    /// The damage that they deal and take in a second of the fight.
    #[inline]
    pub(crate) fn rates(&self, kit: &Kit) -> (f64, f64) {
        const GUESS_SECONDS: f64 = 20.0;
        let per_second = 1.0 / (self.seconds + GUESS_SECONDS);
        (
            (self.dealt + 0.25 * kit.staple.pace * GUESS_SECONDS) * per_second,
            (self.taken + 0.02 * kit.health * GUESS_SECONDS) * per_second,
        )
    }
}

impl Lore {
    fn new(look: Look) -> Self {
        Self {
            look,
            sightings: 0,
            lead: Average::default(),
            swings: Default::default(),
            swing_count: 0,
            length: Average::default(),
            turn: Average::default(),
            harm: Ratio::default(),
            drain: None,
            strain: 0.0,
            beats_block: false,
            beats_parry: false,
            answers: Default::default(),
            chains: Ratio::default(),
            chain_cue: Average::default(),
            chain_windup: Average::default(),
            afterwards: Ratio::default(),
        }
    }

    #[inline]
    pub fn is_attack(&self) -> bool {
        self.swing_count > 0
    }

    /// Whether it has been seen to let go before it strikes.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.lead.count > 0.0
    }

    /// The usual time from its cue until it can first hurt.
    #[inline]
    pub fn windup(&self) -> f64 {
        self.lead.mean + self.swings[0].delay.mean + self.swings[0].shape.fuse
    }

    /// Whether it has been seen to strike, or to end without striking.
    #[inline]
    pub fn is_known(&self) -> bool {
        self.is_attack() || self.length.count > 0.0
    }

    #[inline]
    pub fn known_swings(&self) -> &[Swing] {
        &self.swings[..self.swing_count]
    }

    /// How much larger the errors are than with a move that is known by heart: from 2.5 down to 1.
    #[inline]
    pub fn strangeness(&self) -> f64 {
        (1.0 + 10.0 / (1.0 + self.swings[0].delay.count.at_least(1.0))).sqrt()
    }

    /// How far it can turn. A person takes it to follow them anywhere until they see that it cannot.
    #[inline]
    pub fn turn_degrees(&self) -> f64 {
        self.turn.or_guess(180.0, 0.25)
    }

    /// Learns from a strike that came out this long after the cue or the release, and this far from where it was.
    pub fn note_swing(&mut self, index: usize, delay: f64, shape: Shape, travel: f64) {
        if index >= MOST_SWINGS {
            let last = &mut self.swings[MOST_SWINGS - 1];
            last.shape.span = last.shape.span.at_least(delay + shape.span - last.delay.mean);
            return;
        }
        let swing = &mut self.swings[index];
        swing.delay.add(delay);
        swing.shape = Shape { span: shape.span.at_least(swing.shape.span), ..shape };
        swing.travel = swing.travel.at_least(travel);
        self.swing_count = self.swing_count.max(index + 1);
    }
}

//! Seeded randomness, sampled from raw words so that no library's distributions can shift a duel.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::lots::{Lots, Purpose};

/// Who draws. Each has its own stream, so two enemies meet the same set-up and the same reflexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stream {
    /// Where the fighters start.
    Setup = 0,
    /// The enemy's choices.
    Enemy = 1,
    /// A bot's choices.
    BotChoices = 2,
    /// A bot's reaction times and misreads. Apart from its choices, so that an attack that it has
    /// not yet seen cannot change them.
    BotSenses = 3,
}

/// One stream of random numbers.
#[derive(Clone, Debug)]
pub struct Dice {
    stream: ChaCha8Rng,
    /// With these, the stream serves only tables, conditions and scripts.
    lots: Option<Lots>,
}

impl Dice {
    /// The stream of one consumer in one duel of one bot.
    pub fn new(seed: u64, bot_name: &str, duel: u64, stream: Stream) -> Self {
        let words = [seed, Self::key_of(bot_name), duel, stream as u64];
        let seed = std::array::from_fn(|byte| words[byte / 8].to_le_bytes()[byte % 8]);
        Self { stream: ChaCha8Rng::from_seed(seed), lots: None }
    }

    /// From now on, times, sides and a policy's choices are keyed by what they are for.
    pub(crate) fn cast_lots(&mut self) {
        self.lots = Some(Lots::new(self.stream.next_u64()));
    }

    #[inline]
    pub(crate) fn has_lots(&self) -> bool {
        self.lots.is_some()
    }

    #[cfg(feature = "saving")]
    pub(crate) fn pass_over(&mut self, tape: &mut impl sparring_combat::tape::Tape) {
        let own = (self.stream.get_seed(), self.stream.get_word_pos());
        let mut taped = own;
        tape.value(&mut taped);
        if taped != own {
            self.stream = ChaCha8Rng::from_seed(taped.0);
            self.stream.set_word_pos(taped.1);
        }
        self.lots.iter_mut().for_each(|lots| tape.value(lots));
    }

    /// A name as a number that never changes: its 64-bit FNV-1a hash.
    pub fn key_of(name: &str) -> u64 {
        name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }

    /// Uniform from 0 up to, and never, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        unit_of(self.stream.next_u32())
    }

    #[inline]
    pub(crate) fn unit_for(&mut self, purpose: Purpose) -> f64 {
        unit_of(self.word_for(purpose))
    }

    #[inline]
    fn word_for(&mut self, purpose: Purpose) -> u32 {
        match &mut self.lots {
            Some(lots) => lots.draw(purpose),
            None => self.stream.next_u32(),
        }
    }

    /// Uniform from `low` to `high`, both included. Draws nothing when they are equal.
    #[inline]
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        if high <= low {
            return low;
        }
        let word = self.word_for(Purpose::Time(low));
        low + ((u64::from(word) * (u64::from(high - low) + 1)) >> 32) as u32
    }

    #[inline]
    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// An index, in proportion to its weight. Draws nothing when no weight is above zero.
    #[inline]
    pub(crate) fn weighted(&mut self, weights: &[f64]) -> Option<usize> {
        weighted(weights, || self.unit())
    }

    /// Mean 0 and standard deviation 1, by Marsaglia's polar method.
    pub(crate) fn normal(&mut self) -> f64 {
        loop {
            let (x, y) = (2.0 * self.unit() - 1.0, 2.0 * self.unit() - 1.0);
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    /// Mean 1.
    pub(crate) fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.unit())
    }
}

#[inline]
fn unit_of(word: u32) -> f64 {
    f64::from(word) / 4_294_967_296.0
}

/// [`Dice::weighted`], for this roll.
#[inline]
pub(crate) fn weighted(weights: &[f64], roll: impl FnOnce() -> f64) -> Option<usize> {
    let last = weights.iter().rposition(|&weight| weight > 0.0)?;
    let target = roll() * weights.iter().sum::<f64>();
    let mut passed = 0.0;
    let reaches = |weight: &f64| {
        passed += weight;
        target < passed
    };
    Some(weights[..last].iter().position(reaches).unwrap_or(last))
}

//! Draws that are keyed by what they are for, and not by their place in one stream.
//!
//! The third choice among the same actions has the same luck however the duel came to it. So two
//! versions of a fight stay alike for longer, and the difference between them has less noise.

/// Each purpose falls in one of so many sequences. Two that share one still have independent draws.
const SEQUENCES_OF_TIMES: u64 = 7;
const SEQUENCES_OF_CHOICES: u64 = 23;

/// What a draw is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Of at least this many ticks.
    Time(u32),
    Side,
    /// Among these actions, one bit each.
    Choice(u64),
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Lots {
    key: u64,
    /// The draws that have been made from each sequence.
    counts: [u32; (1 + SEQUENCES_OF_TIMES + SEQUENCES_OF_CHOICES) as usize],
}

impl Lots {
    pub fn new(key: u64) -> Self {
        Self { key, counts: Default::default() }
    }

    #[inline]
    pub fn draw(&mut self, purpose: Purpose) -> u32 {
        let place = match purpose {
            Purpose::Side => 0,
            Purpose::Time(ticks) => 1 + u64::from(ticks) % SEQUENCES_OF_TIMES,
            Purpose::Choice(actions) => 1 + SEQUENCES_OF_TIMES + actions % SEQUENCES_OF_CHOICES,
        };
        let count = &mut self.counts[place as usize];
        *count = count.wrapping_add(1);
        (keyed_word(keyed_word(self.key, place), (*count).into()) >> 32) as u32
    }
}

/// A random word for each count: what Wang Yi's wyrand gives from this seed, after that many others.
/// No part of the stable API.
#[doc(hidden)]
#[inline]
pub fn keyed_word(key: u64, count: u64) -> u64 {
    let word = key.wrapping_add(count.wrapping_add(1).wrapping_mul(0xa076_1d64_78bd_642f));
    let product = u128::from(word) * u128::from(word ^ 0xe703_7ed1_a0b4_28db);
    (product >> 64) as u64 ^ product as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_for_one_purpose_moves_none_for_another() {
        let purposes =
            [Purpose::Time(12), Purpose::Side, Purpose::Choice(0b101), Purpose::Choice(0b1101)];
        let alone = purposes.map(|purpose| {
            let mut lots = Lots::new(7);
            [(); 3].map(|()| lots.draw(purpose))
        });
        let mut lots = Lots::new(7);
        for turn in 0..3 {
            assert_eq!(purposes.map(|it| lots.draw(it)), alone.map(|draws| draws[turn]));
        }
        let mut all = alone.concat();
        all.sort_unstable();
        all.dedup();
        assert_eq!(all.len(), 12, "no two draws are the same");
    }
}

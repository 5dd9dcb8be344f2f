//! Exact square roots, of which bodies in contact take one on every tick.

/// The square root, rounded down, of a number under 2⁶³.
#[inline]
pub(crate) fn square_root(square: u64) -> u64 {
    if square == 0 {
        return 0;
    }
    let shift = square.leading_zeros() & !1;
    let scaled = square << shift;
    // The inverse root of `scaled / 2⁶⁴`, in units of 2⁻³⁰: 8 good bits from the table, and 15 after
    // one step of Newton's method.
    let rough = u64::from(INVERSE_ROOTS[(scaled >> 56) as usize]) << 16;
    let product = ((((scaled >> 32) * rough) >> 32) * rough) >> 30;
    let inverse = (rough * ((3 << 30) - product)) >> 31;
    // A second step, on the root itself, leaves it within a few units.
    let near = ((scaled >> 32) * inverse) >> 30;
    let shortfall = scaled.wrapping_sub(near.wrapping_mul(near)) as i64;
    let nearer = near.wrapping_add_signed(((shortfall >> 20) * inverse as i64) >> 43);
    let root = nearer >> (shift / 2);
    if square.wrapping_sub(root * root) <= 2 * root { root } else { corrected(root, square) }
}

#[cold]
fn corrected(mut root: u64, square: u64) -> u64 {
    while root * root > square {
        root -= 1;
    }
    while (root + 1) * (root + 1) <= square {
        root += 1;
    }
    root
}

/// For each top byte from 64 on, the inverse root of the middle of its range, in units of 2⁻¹⁴.
static INVERSE_ROOTS: [u16; 256] = {
    let (mut table, mut top) = ([0; 256], 64);
    while top < 256 {
        table[top] = ((1_u64 << 37) / (2 * top as u64 + 1)).isqrt() as u16;
        top += 1;
    }
    table
};

/// The same as [`square_root`] for a square that is not zero, from a guess within a factor of three.
#[inline(always)]
pub(crate) fn square_root_near(square: u64, guess: u32) -> u64 {
    let mut root = u64::from(guess);
    loop {
        // Heron's step never lands under the root.
        root = (root + square / root.max(1)) / 2;
        if root * root <= square {
            return root;
        }
    }
}

#[inline]
pub(crate) fn permille_of(amount: i32, permille: u32, limit: i32) -> i32 {
    if permille == 1000 {
        return amount.min(limit);
    }
    (i64::from(amount) * i64::from(permille) / 1000).min(limit.into()) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers of every size under 2⁶³, spread by Weyl's sequence.
    fn numbers() -> impl Iterator<Item = u64> {
        (0..200_000_u64).map(|count| count.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (1 + count % 63))
    }

    #[test]
    fn square_roots_are_exact_on_both_sides_of_each_square() {
        for number in numbers().chain([i64::MAX as u64]) {
            let square = number.isqrt().pow(2);
            for number in [number, square, square.saturating_sub(1)] {
                assert_eq!(square_root(number), number.isqrt(), "{number}");
            }
        }
    }

    #[test]
    fn a_guess_never_changes_a_square_root() {
        for (number, percent) in numbers().map(|it| (it >> 3).max(4)).zip((34..300).cycle()) {
            let (square, guess) =
                (number.isqrt().pow(2), (number.isqrt() * percent).div_ceil(100) as u32);
            for number in [number, square, square - 1] {
                assert_eq!(
                    square_root_near(number, guess),
                    number.isqrt(),
                    "{number} from {guess}"
                );
            }
        }
    }
}

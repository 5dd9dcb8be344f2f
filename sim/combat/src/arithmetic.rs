//! Exact square roots and quotients that need few divisions. Bodies in contact take several of each
//! on every tick, and on many processors a 64-bit division costs as much as the rest of that tick.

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

/// A positive number to divide by several times, for the cost of one division.
#[derive(Clone, Copy)]
pub(crate) struct Divisor {
    value: u64,
    /// 2⁶⁴ over the value, rounded down.
    reciprocal: u64,
}

impl Divisor {
    #[inline]
    pub fn new(value: u32) -> Self {
        Self { value: value.into(), reciprocal: u64::MAX / u64::from(value) }
    }

    /// The quotient, rounded toward zero.
    #[inline]
    pub fn divide(self, dividend: i64) -> i64 {
        let size = dividend.unsigned_abs();
        // This is the quotient or one under it, since the size is at most 2⁶³.
        let near = ((u128::from(size) * u128::from(self.reciprocal)) >> 64) as u64;
        let quotient = (near + u64::from(size - near * self.value >= self.value)) as i64;
        if dividend < 0 { quotient.wrapping_neg() } else { quotient }
    }
}

#[inline]
pub(crate) fn permille_of(amount: i32, permille: u32, limit: i32) -> i32 {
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
    fn quotients_are_exact_on_both_sides_of_each_multiple() {
        for (number, other) in numbers().zip(numbers().skip(17)) {
            let (number, by) = (number as i64, (other as u32).max(1));
            let multiple = number - number % i64::from(by);
            for number in [number, -number, multiple, multiple - 1, -multiple] {
                assert_eq!(
                    Divisor::new(by).divide(number),
                    number / i64::from(by),
                    "{number}/{by}"
                );
            }
        }
    }
}

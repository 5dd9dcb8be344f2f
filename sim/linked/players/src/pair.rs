//! Two numbers that go through the same sums, which a CPU then does at once.

/// Each half gets the same bits as a lone number would, on any CPU.
pub(crate) type Pair = wide::f64x2;

#[inline(always)]
pub(crate) fn pair_of<T>([first, second]: [T; 2], number: impl Fn(T) -> f64) -> Pair {
    Pair::from_array([number(first), number(second)])
}

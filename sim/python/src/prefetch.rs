//! A thousand fights do not fit in a core's cache, so each step would begin by waiting for its fight.

const CACHE_LINE_BYTES: usize = 64;

/// Asks the CPU to fetch a value's own bytes. It is a hint, and only x86-64 is given it.
#[inline]
pub fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<i8>();
    for _line in (0..size_of::<T>()).step_by(CACHE_LINE_BYTES).map(|it| start.wrapping_add(it)) {
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 CPU has the instruction, and it reads nothing that a program can see.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_line);
        }
    }
}

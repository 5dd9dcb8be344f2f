//! A thousand fights do not fit in a core's cache, so each step would begin by waiting for its fight.

use sparring_combat::ahead::Ahead;

const CACHE_LINE_BYTES: usize = 64;

/// Asks the CPU to fetch memory. That is a hint, and only x86-64 is given it.
pub struct Prefetch;

impl Prefetch {
    /// A value's own bytes.
    #[inline]
    pub fn value<T>(value: &T) {
        fetch_bytes(std::ptr::from_ref(value).cast(), size_of::<T>());
    }
}

impl Ahead for Prefetch {
    #[inline]
    fn fetch<T>(&self, items: &[T]) {
        fetch_bytes(items.as_ptr().cast(), size_of_val(items) + size_of::<T>());
    }
}

#[inline]
fn fetch_bytes(start: *const i8, count: usize) {
    let into_line = start.addr() % CACHE_LINE_BYTES;
    for offset in (0..into_line + count).step_by(CACHE_LINE_BYTES) {
        let _line = start.wrapping_sub(into_line).wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 CPU has the instruction, and no address makes it fault.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_line);
        }
    }
}

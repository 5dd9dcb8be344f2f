//! The clock and the caches.

use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;
use sparring_eval::Error;

/// What reading the clock costs here.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Clock {
    /// The time that an empty span appears to take, and so what every figure includes.
    pub read_ns: u64,
    /// The least time, other than none, that it was seen to tell.
    pub least_span_ns: u64,
}

impl Clock {
    pub fn measure() -> Self {
        // A mean sees under the clock's step, and the median of many ignores an interruption.
        const SPANS: u64 = 1000;
        let mut least_span_ns = u64::MAX;
        let mut means = Vec::new();
        while means.len() < 31 || least_span_ns == u64::MAX {
            let spans = (0..SPANS).map(|_| nanoseconds_since(Instant::now()));
            let spans = spans.inspect(|&span| {
                least_span_ns = if span == 0 { least_span_ns } else { least_span_ns.min(span) }
            });
            means.push(spans.sum::<u64>().div_ceil(SPANS));
        }
        Self { read_ns: median(&mut means), least_span_ns }
    }
}

#[inline]
pub(crate) fn nanoseconds_since(start: Instant) -> u64 {
    start.elapsed().as_nanos() as u64
}

/// Panics if there are no values.
pub(crate) fn median(values: &mut [u64]) -> u64 {
    *values.select_nth_unstable(values.len() / 2).1
}

/// Stands in for the rest of a game's frame, by writing more memory than the caches hold. Reading
/// is not enough: a last-level cache shields its busy lines from a scan.
pub struct Evictor(Vec<Cell<u8>>);

impl Evictor {
    const CACHE_LINE_BYTES: usize = 64;

    pub fn new(mebibytes: usize) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(mebibytes << 20).map_err(|_| {
            Error::Machine(format!("there is no room for {mebibytes} MiB. Lower --evict-mib"))
        })?;
        bytes.resize(mebibytes << 20, Cell::new(1));
        Ok(Self(bytes))
    }

    pub fn mebibytes(&self) -> usize {
        self.0.len() >> 20
    }

    pub(crate) fn evict(&self) {
        for line in black_box(&self.0).chunks_exact(Self::CACHE_LINE_BYTES) {
            line[0].set(1);
        }
        // The clock was evicted too, and fetching it again is no cost of the AI's.
        black_box(nanoseconds_since(Instant::now()));
    }
}

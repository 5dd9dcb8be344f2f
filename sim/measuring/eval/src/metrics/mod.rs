//! What is measured. Collectors read events into per-duel counters, and a tally sums those.

mod bearing;
mod collector;
mod counters;
mod definitions;
pub mod fairness;
mod reasons;
mod recovery;
mod tally;
mod wounds;

pub(crate) use bearing::Bearing;
pub use collector::{Collector, Incident, IncidentKind};
pub use counters::{Counters, DuelEnd};
pub(crate) use definitions::{CHEAP_DAMAGE, OFFSCREEN};
pub use definitions::{Extreme, Metric, Scale};
pub use fairness::Thresholds;
pub use reasons::{MoveReasons, Reason, ReasonCounts};
pub use tally::{CLAMP_DUELS, ClampCounts, StatusCounts};
pub use tally::{ChainCount, ChoiceCounts, GAP_BUCKET_MS, MoveCounts, Record, Tally};

/// The limits of a fair fight: the share of hits with no escape, and the warning that an attack gives.
pub const MOST_UNAVOIDABLE: f64 = 0.03;
pub const LEAST_TELEGRAPH_MS: f64 = 250.0;

//! The bounds that [`Rules::new`](crate::Rules::new) enforces. Inside them no rule overflows.

/// 500 m: two points of the arena are then at most 10⁹ µm apart, which fits `i32`.
pub const LENGTH_UM: i32 = 500_000_000;
/// 5 m a tick, which is 300 m/s at 60 Hz.
pub const SPEED_UM_PER_TICK: i32 = 5_000_000;
/// A million points, so that the sum of two amounts fits `i32`.
pub const POINTS_MILLI: i32 = 1_000_000_000;
/// The longest move, stun or status effect. A minute at 240 Hz.
pub const SPAN_TICKS: u32 = 14_400;
/// The longest duel or cooldown, far enough below `u32::MAX` to add any two.
pub const DUEL_TICKS: u32 = 1_000_000;
/// Tenfold: the largest multiplier.
pub const SCALE_PERMILLE: u32 = 10_000;
/// Moves per fighter. A large boss has about a hundred.
pub const MOVES: usize = 255;
/// Moves per fighter that have a cooldown or charges. Each takes room in the state.
pub const METERED_MOVES: usize = 32;
/// Hit windows and projectiles per move: one bit each in the state.
pub const STRIKES_PER_MOVE: usize = 16;
/// Markers per move.
pub const MARKERS_PER_MOVE: usize = 16;
/// Kinds of status effect: one bit each in the state.
pub const STATUS_EFFECTS: usize = 8;
/// Kinds of tag on strikes: one bit each.
pub const TAGS: usize = 32;
/// Projectiles in flight and hazards on the ground, per fighter. One more ends the oldest.
pub const PROJECTILES: usize = 8;

//! The bounds on a scenario, beyond those of the combat rules. Each is far above real use.

/// One scenario file or script. The shipped boss is a hundredth of this.
pub const FILE_BYTES: u64 = 1 << 20;
/// A workbook of moves, which may hold pictures too.
pub const WORKBOOK_BYTES: u64 = 64 << 20;
/// Files that extend one another in a chain.
pub const EXTENDS_DEPTH: usize = 16;
/// Files read through `extends`, counting each time that one is named.
pub const EXTENDED_FILES: usize = 64;
/// Under 10 Hz a policy could not keep its rate, and over 240 Hz a move could not last a minute.
pub const TICK_HZ: std::ops::RangeInclusive<u32> = 10..=240;
/// The longest duel, which at 240 Hz is within the rules' million ticks.
pub const DUEL_SECONDS: u32 = 3600;
/// Duels for each bot. Their ticks, summed, fit 64 bits with room to spare.
pub const DUELS: u64 = 1_000_000_000;
/// Entries of one kind, such as acts or bots. A large boss has about thirty acts.
pub const NAMES: usize = 255;
/// Moves in a sheet. A fighting game's character has one or two hundred.
pub const SHEET_MOVES: usize = 1024;
/// Builds. Each is a whole set of rules.
pub const BUILDS: usize = 16;
/// Phases. A duel's counters have one bit for each.
pub const PHASES: usize = 64;
/// Cancel windows in one move. Each is looked at whenever another move may follow.
pub const CANCELS: usize = 16;
/// The parts of a key given to `--set`.
pub const KEY_DEPTH: usize = 16;
/// Mistakes listed at once. Each costs another reading of the file.
pub const PROBLEMS: usize = 100;
/// Duels that a person has played before. Little is left to learn long before this.
pub const PRACTICE_DUELS: u32 = 1000;
/// The duels of a search for exploits. With fewer, the finalists' intervals would settle nothing.
pub const LEAST_SEARCH_DUELS: u64 = 2000;
/// A search keeps a few kilobytes for each strategy that it has tried, which is one in twenty duels.
pub const MOST_SEARCH_DUELS: u64 = 10_000_000;
/// Kinds of enemy and ally. Each two have a set of rules.
pub const KINDS: usize = 12;
/// Pillars, walls and pits, and an outline's corners. The way between every two of them is found at loading.
pub const PIECES: usize = 32;
pub const CORNERS: usize = 32;

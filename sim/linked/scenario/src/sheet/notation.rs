//! Frames as fighting-game wikis write them. What could mean two things is not read.

use sparring_combat::limits::STRIKES_PER_MOVE;

/// No count of frames is longer, so no sum of a few overflows.
const MOST_DIGITS: usize = 6;

/// Words for a hit that takes the defender off their feet.
const FLOORED: [&str; 13] = [
    "kd",
    "hkd",
    "skd",
    "knd",
    "d",
    "down",
    "knockdown",
    "knock down",
    "hard knockdown",
    "soft knockdown",
    "launch",
    "juggle",
    "jg",
];
/// Words for other outcomes that are no plain stun.
const SPECIAL: [&str; 6] = ["th", "throw", "crumple", "cs", "ub", "unblockable"];

/// A cell in lower case, with one kind of dash and of tilde.
pub(super) fn plain(cell: &str) -> String {
    let simple = |letter| match letter {
        '−' | '–' | '—' | '‑' | '－' => '-',
        '～' | '〜' => '~',
        _ => letter,
    };
    cell.to_lowercase().chars().map(simple).collect()
}

pub(super) fn is_empty(text: &str) -> bool {
    text == "n/a" || text.bytes().all(|byte| byte == b'-')
}

fn whole(text: &str) -> Option<u32> {
    let digits = text.trim().strip_suffix('f').unwrap_or(text.trim());
    let is_whole = digits.len() <= MOST_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_whole)
}

/// `6-8` or `6~8`: the first frame, and how many there are.
pub(super) fn frame_range(text: &str) -> Option<(u32, u32)> {
    let (first, last) = text.split_once(['~', '-'])?;
    let first = whole(first)?;
    Some((first, whole(last)?.checked_sub(first)? + 1))
}

/// The frames on which a move can connect.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub first: u32,
    /// None where only the first is written.
    pub count: Option<u32>,
    /// Tekken's `i` says that these are all of the active frames. A bare range may be a startup that varies.
    pub is_marked: bool,
}

/// `i12`, `i12~13` or `12~13`.
pub(super) fn impact(text: &str) -> Option<Impact> {
    let (rest, is_marked) = text.strip_prefix('i').map_or((text, false), |rest| (rest, true));
    let range = frame_range(rest).map(|(first, count)| (first, Some(count)));
    let (first, count) = range.or_else(|| Some((whole(rest)?, None)))?;
    Some(Impact { first, count, is_marked })
}

/// `2(3)4` or `2, 4`: each window's gap and its active frames.
pub(super) fn windows(text: &str) -> Option<Vec<[u32; 2]>> {
    let (mut windows, mut gap, mut rest) = (Vec::new(), 0, text);
    while windows.len() < STRIKES_PER_MOVE {
        let (active, after) = rest.split_at(rest.find([',', '(']).unwrap_or(rest.len()));
        windows.push([gap, whole(active).filter(|&frames| frames > 0)?]);
        (gap, rest) = match after.split_at_checked(1) {
            None => return Some(windows),
            Some((",", after)) => (0, after),
            Some((_, after)) => {
                let (gap, after) = after.split_once(')')?;
                (whole(gap)?, after)
            }
        };
    }
    None
}

/// Tekken's `r19`, perhaps with the stance that it ends in, or `3+12` for a fall and a landing.
pub(super) fn recovery(text: &str) -> Option<u32> {
    if let Some(rest) = text.strip_prefix('r') {
        let (frames, stance) = rest.split_once(' ').unwrap_or((rest, ""));
        return whole(frames).filter(|_| stance.bytes().all(|byte| byte.is_ascii_alphabetic()));
    }
    let (fall, landing) = text.strip_suffix("land").unwrap_or(text).split_once('+')?;
    Some(whole(fall)? + whole(landing)?)
}

/// The state that a hit leaves the defender in.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aftermath {
    #[default]
    Stunned,
    Floored,
    /// One that the rules do not have, such as a stagger in which the defender can still block.
    Special,
}

/// `KD`, `Launch (JG?)` or `Throw`.
pub(super) fn aftermath(text: &str) -> Option<Aftermath> {
    let (word, remark) = text.split_once('(').unwrap_or((text, ""));
    let is_among = |words: &[&str]| {
        words.contains(&word.trim()) && !remark.contains(|it: char| it.is_ascii_digit())
    };
    let floored = is_among(&FLOORED).then_some(Aftermath::Floored);
    floored.or(is_among(&SPECIAL).then_some(Aftermath::Special))
}

fn signed(text: &str) -> Option<i32> {
    match text.trim().strip_prefix('-') {
        _ if text.trim() == "±0" => Some(0),
        Some(digits) => whole(digits).map(|frames| -(frames as i32)),
        None => whole(text.trim().strip_prefix('+').unwrap_or(text)).map(|frames| frames as i32),
    }
}

/// `+30a`, `+20a (+15)` or `KD +30`. Where the startup is a range, `-9~-8` too, whose first figure is the first frame's.
pub(super) fn advantage(text: &str, has_range: bool) -> Option<(i32, Aftermath)> {
    let (word, figure) = text.split_at(text.find(['+', '-']).unwrap_or(0));
    if let Some(aftermath) = aftermath(word) {
        return Some((signed(figure)?, aftermath));
    }
    // The figure in brackets is for a defender who rolls on landing.
    let (text, after_roll) = text.split_once('(').unwrap_or((text, ""));
    let text = text.trim_end();
    let (figures, aftermath) = match text.char_indices().last()? {
        (end, 'a' | 'd' | 'k') => (&text[..end], Aftermath::Floored),
        (end, 'g' | 's') => (&text[..end], Aftermath::Special),
        // The defender is made to crouch.
        (end, 'c') => (&text[..end], Aftermath::Stunned),
        _ => (text, Aftermath::Stunned),
    };
    if !after_roll.is_empty() {
        signed(after_roll.strip_suffix(')').filter(|_| aftermath == Aftermath::Floored)?)?;
    }
    let frames = match figures.split_once('~') {
        None => signed(figures)?,
        Some((first, last)) => {
            let (first, last) = (signed(first)?, signed(last)?);
            (has_range && first <= last).then_some(first)?
        }
    };
    Some((frames, aftermath))
}

//! Users' text, made safe to print.

/// The text with each control character spelled out, such as `\u{1b}`, so that no name, cell or log
/// can steer a terminal. Its own line ends and tabs are kept, unless a name on the command line
/// brought them, which could then pass for a line of ours.
pub fn printable(text: &str) -> String {
    let mut text = text.to_owned();
    for argument in std::env::args_os() {
        // A message may hold only a part of a path, such as a scenario's name.
        for part in argument.to_string_lossy().split(['/', '.', '=']) {
            if part.contains(is_layout) && !part.trim().is_empty() {
                text = text.replace(part, &spelled(part, steers));
            }
        }
    }
    spelled(&text, |letter| steers(letter) && !is_layout(letter))
}

/// Whether the command line holds a character that must not be printed as it is.
pub fn has_steering_argument() -> bool {
    std::env::args_os().any(|argument| argument.to_string_lossy().contains(steers))
}

fn is_layout(letter: char) -> bool {
    matches!(letter, '\n' | '\t')
}

/// Control characters, and those that turn the direction of the text after them.
fn steers(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn spelled(text: &str, is_spelled: fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_spelled(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}

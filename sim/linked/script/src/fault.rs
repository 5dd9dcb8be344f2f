//! What went wrong in a script, with its line.

use mlua::Error;

/// What one hook may allocate, measured in a new machine.
pub(crate) const MOST_BYTES: usize = 16 << 20;
/// The names by which Luau's messages tell a script's lines from the sandbox's.
pub(crate) const CHUNK: &str = "script";
pub(crate) const SANDBOX_CHUNK: &str = "sandbox";

/// What went wrong in a script.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub line: Option<u32>,
    pub message: String,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let (message, traceback) = match &error {
            Error::CallbackError { cause, traceback } => {
                let cause = Self::from(Error::clone(cause));
                return Self { line: cause.line.or(script_line(traceback)), ..cause };
            }
            Error::RuntimeError(text) => {
                text.rsplit_once("\nstack traceback:").unwrap_or((text, ""))
            }
            Error::MemoryError(_) => {
                let message = format!(
                    "the script took more than its {} MiB; is a table or string growing without end?",
                    MOST_BYTES >> 20
                );
                return Self { line: None, message };
            }
            other => return Self { line: None, message: other.to_string() },
        };
        let place = [CHUNK, SANDBOX_CHUNK].iter().find_map(|chunk| after_line(message, chunk));
        let message = place.map_or(message, |(_, rest)| rest).trim();
        let advice = if message.ends_with("readonly table") {
            "; only `memory` and `timers` keep a value, and a new variable needs `local`"
        } else {
            ""
        };
        Self { line: script_line(traceback), message: format!("{message}{advice}") }
    }
}

pub(crate) fn script_line(traceback: &str) -> Option<u32> {
    traceback.lines().find_map(|frame| after_line(frame.trim_start(), CHUNK)).map(|(line, _)| line)
}

/// Splits `chunk:12: rest`.
pub(crate) fn after_line<'a>(text: &'a str, chunk: &str) -> Option<(u32, &'a str)> {
    let (line, rest) = text.strip_prefix(chunk)?.strip_prefix(':')?.split_once(':')?;
    Some((line.parse().ok()?, rest))
}

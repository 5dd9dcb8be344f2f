//! A script as it is given, and what can be wrong with it.

/// One script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Its name in the scenario.
    pub name: String,
    /// Its file, as shown in messages.
    pub file: String,
    /// Its Luau.
    pub text: String,
}

/// A mistake in a script that shows without playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    /// The script's place among the sources.
    pub script: usize,
    /// Its line, from 1, unless it concerns the whole file.
    pub line: Option<u32>,
    /// The cause, and the fix where there is one.
    pub message: String,
}

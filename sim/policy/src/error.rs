use std::fmt::Display;
use std::path::Path;

/// Why a model could not be read, loaded or run. The message names the file, the cause and the fix.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct PolicyError {
    message: String,
    machine_fault: bool,
}

impl PolicyError {
    /// True when the machine failed us (no runtime, pip, the disk), and false when the input is at fault.
    pub fn is_machine_fault(&self) -> bool {
        self.machine_fault
    }

    pub(crate) fn input(path: &Path, problem: impl Display) -> Self {
        Self { message: format!("{}: {problem}", path.display()), machine_fault: false }
    }

    pub(crate) fn machine(problem: impl Display) -> Self {
        Self { message: problem.to_string(), machine_fault: true }
    }
}

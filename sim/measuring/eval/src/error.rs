use std::io::{self, ErrorKind};
use std::path::Path;

use sparring_policy::PolicyError;
use sparring_scenario::Problems;

/// Why a job stopped. The message names the file, the cause and the fix.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The user can mend it, in a file or on the command line.
    #[error("{0}")]
    Input(String),
    /// The machine failed us: the disk, or a missing runtime.
    #[error("{0}")]
    Machine(String),
}

impl Error {
    pub fn writing(path: &Path, cause: io::Error) -> Self {
        let fix = match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "Free some space".to_owned(),
            ErrorKind::FileTooLarge => "Raise the limit on a file's size".to_owned(),
            ErrorKind::PermissionDenied => "Check its permissions".to_owned(),
            ErrorKind::ReadOnlyFilesystem => "Make its disk writable".to_owned(),
            _ => match path.ancestors().skip(1).find(|part| part.is_file()) {
                Some(file) => format!("{} is a file, and not a folder. Move it", file.display()),
                None => "Check the path and its disk".to_owned(),
            },
        };
        let path = path.display();
        Self::Machine(format!("cannot write {path}: {cause}. {fix}, or write somewhere else"))
    }
}

impl From<PolicyError> for Error {
    fn from(error: PolicyError) -> Self {
        let message = error.to_string();
        if error.is_machine_fault() { Self::Machine(message) } else { Self::Input(message) }
    }
}

impl From<sparring_bout::Error> for Error {
    fn from(error: sparring_bout::Error) -> Self {
        let message = error.to_string();
        if error.is_machine_fault() { Self::Machine(message) } else { Self::Input(message) }
    }
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        Self::Input(problems.to_string())
    }
}

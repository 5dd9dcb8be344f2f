//! What is wrong with a scenario, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::limits;

/// Where a value was written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    File {
        path: Arc<Path>,
        line: Option<usize>,
    },
    /// A command-line option, such as `--set run.seed`.
    Option(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, line: Some(line) } => write!(formatter, "{}:{line}", path.display()),
            Self::File { path, line: None } => write!(formatter, "{}", path.display()),
            Self::Option(option) => formatter.write_str(option),
        }
    }
}

/// Every mistake that was found, each starting a line, in the order of files and lines.
#[derive(Clone, Debug, Default)]
pub struct Problems(Vec<(Origin, String)>);

impl Problems {
    pub(crate) fn add(&mut self, origin: Origin, message: impl Into<String>) {
        let problem = (origin, message.into().replace('\r', " "));
        if self.0.len() < limits::PROBLEMS && !self.0.contains(&problem) {
            let place = self.0.partition_point(|(origin, _)| *origin <= problem.0);
            self.0.insert(place, problem);
        }
    }

    pub(crate) fn add_all(&mut self, others: &Self) {
        others.0.iter().for_each(|(origin, message)| self.add(origin.clone(), message));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= limits::PROBLEMS
    }

    /// Each mistake, as `file:line: cause; fix`. Any further lines of it are indented.
    pub fn lines(&self) -> Vec<String> {
        let indented = |message: &str| message.replace('\n', "\n  ");
        self.0.iter().map(|(origin, message)| format!("{origin}: {}", indented(message))).collect()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.lines().join("\n"))?;
        if self.is_full() {
            write!(formatter, "\nonly the first {} mistakes are listed", limits::PROBLEMS)?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}

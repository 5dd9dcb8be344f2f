//! Why a command stopped: the simulator's errors, and those of the libraries that only this crate uses.

use std::fmt::Display;

use sparring_eval::Error;
use sparring_policy::PolicyError;
use sparring_scenario::Problems;
use sparring_sheet::SheetError;

#[derive(Debug)]
pub struct Failure(pub Error);

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self(Error::Input(message.to_string()))
    }

    pub fn machine(message: impl Display) -> Self {
        Self(Error::Machine(message.to_string()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<PolicyError> for Failure {
    fn from(error: PolicyError) -> Self {
        Self(error.into())
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self(problems.into())
    }
}

impl From<SheetError> for Failure {
    fn from(error: SheetError) -> Self {
        Self::input(error)
    }
}

impl From<candle_core::Error> for Failure {
    fn from(error: candle_core::Error) -> Self {
        Self::machine(format!("the tensor library failed: {error}"))
    }
}

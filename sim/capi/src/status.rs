//! How a call fails: a status, a message, and never an unwinding panic.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use sparring_bout::Error;
use sparring_bout::unstable::Fault;

/// How a call came out: SPARRING_OK, or one of the errors.
pub type SparringStatus = i32;

pub const SPARRING_OK: SparringStatus = 0;
/// A pointer is null or misaligned, a number is out of range, or text is not UTF-8.
pub const SPARRING_ERROR_ARGUMENT: SparringStatus = 1;
/// A struct's `size` is too small.
pub const SPARRING_ERROR_SIZE: SparringStatus = 2;
/// A buffer or an array has too little room.
pub const SPARRING_ERROR_ROOM: SparringStatus = 3;
/// The snapshot makes no sense. The brain is as it was.
pub const SPARRING_ERROR_SNAPSHOT: SparringStatus = 4;
/// The bytes are not a save that this brain can take. The brain is as it was.
pub const SPARRING_ERROR_SAVE: SparringStatus = 5;
/// The scenario, one of its scripts or one of its models is at fault.
pub const SPARRING_ERROR_SCENARIO: SparringStatus = 6;
/// The machine is at fault, as when ONNX Runtime is not installed.
pub const SPARRING_ERROR_MACHINE: SparringStatus = 7;
/// A bug in sparring. Free the handle, or restore it if it is a brain.
pub const SPARRING_ERROR_INTERNAL: SparringStatus = 8;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) struct Failure(pub SparringStatus, pub String);

impl Failure {
    pub fn argument(message: impl Into<String>) -> Self {
        Self(SPARRING_ERROR_ARGUMENT, message.into())
    }

    /// For a call that the bout refused for what it was given.
    pub fn of_call(error: Error) -> Self {
        Self::argument(error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status =
            if error.is_machine_fault() { SPARRING_ERROR_MACHINE } else { SPARRING_ERROR_SCENARIO };
        Self(status, error.to_string())
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Snapshot(message) => Self(SPARRING_ERROR_SNAPSHOT, message),
            Fault::Save(message) => Self(SPARRING_ERROR_SAVE, message),
            Fault::Failed(error) => error.into(),
        }
    }
}

/// The body of every function.
pub(crate) fn guarded(work: impl FnOnce() -> Result<(), Failure>) -> SparringStatus {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure(
            SPARRING_ERROR_INTERNAL,
            format!("a bug in sparring: {}", text.unwrap_or("a panic")),
        ))
    });
    let Err(Failure(status, message)) = outcome else { return SPARRING_OK };
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
    status
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("no NUL is left")
}

/// Something that a panic may leave half changed, and that is then refused.
pub(crate) struct Fragile<T> {
    inner: T,
    is_broken: bool,
}

impl<T> Fragile<T> {
    pub fn new(inner: T) -> Self {
        Self { inner, is_broken: false }
    }

    pub fn with<R>(
        &mut self,
        work: impl FnOnce(&mut T) -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        if self.is_broken {
            let message =
                "a bug in sparring has broken this handle. Free it, or restore it if it is a brain";
            return Err(Failure(SPARRING_ERROR_INTERNAL, message.into()));
        }
        self.mend(work)
    }

    /// For work that replaces all of it, if it succeeds.
    pub fn mend<R>(
        &mut self,
        work: impl FnOnce(&mut T) -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        let was_broken = std::mem::replace(&mut self.is_broken, true);
        let outcome = work(&mut self.inner);
        self.is_broken = was_broken && outcome.is_err();
        outcome
    }
}

/// Why the last call on this thread that failed did so, with the fix. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn sparring_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn sparring_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

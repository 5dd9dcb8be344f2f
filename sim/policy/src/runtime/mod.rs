//! Installs, finds and loads the ONNX Runtime library.

mod wheel;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, io};

use object::{FileKind, Object, ObjectSegment, ReadCache};

use crate::PolicyError;
use wheel::Wheel;

pub use wheel::VERSION;

#[cfg(feature = "onnxruntime")]
use ort::{environment::Environment, logging::LogLevel};

/// The newest file format and standard operator set that [`VERSION`] loads.
pub(crate) const NEWEST_IR_VERSION: i64 = 14;
pub(crate) const NEWEST_OPSET: i64 = 28;

/// The header of a 64-bit ELF file. No library of any kind is shorter.
const LEAST_LIBRARY_BYTES: u64 = 64;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

const STAGING_FOLDER: &str = "staging";

const TELEMETRY_SWITCH: &str = "ORT_DISABLE_TELEMETRY";

static OFFERED: OnceLock<PathBuf> = OnceLock::new();

/// Names a library that came with the host, such as that of Python's `onnxruntime` package. Only the first counts.
#[doc(hidden)]
pub fn offer(library: PathBuf) {
    OFFERED.get_or_init(|| library);
}

/// The library that would be loaded: `ORT_DYLIB_PATH` if that is set, or else the host's, or else the installed one.
pub fn locate() -> Option<PathBuf> {
    path_in_variable("ORT_DYLIB_PATH")
        .or_else(|| OFFERED.get().cloned())
        .or_else(|| Some(folder()?.join(library_name())).filter(|path| path.is_file()))
}

/// Fetches Microsoft's wheel with pip and puts its library in the user's cache, or under `SPARRING_CACHE_DIR`.
/// The wheel must have the hash that is pinned for this platform. Returns the library's path, at once if it is
/// already there and whole. Several processes may call this together.
pub fn install() -> Result<PathBuf, PolicyError> {
    let folder = folder().ok_or_else(|| {
        PolicyError::machine(
            "there is no cache folder to install ONNX Runtime in. Set SPARRING_CACHE_DIR to one",
        )
    })?;
    let library = folder.join(library_name());
    let is_installed = || library.is_file() && !is_truncated(&library);
    if is_installed() {
        return Ok(library);
    }
    let wheel = Wheel::for_this_platform()?;
    let disk_fault = |error: io::Error| {
        PolicyError::machine(format!(
            "cannot install ONNX Runtime in {}: {error}. Set SPARRING_CACHE_DIR to a writable folder with 200 MB free",
            folder.display()
        ))
    };
    fs::create_dir_all(&folder).map_err(disk_fault)?;
    let lock = File::create(folder.join("install.lock")).map_err(disk_fault)?;
    // On a file system without locks each process fetches its own copy, and the renames are alike.
    let is_alone = lock.lock().is_ok();
    // Whoever held the lock may have done the work.
    if !is_installed() {
        if is_alone {
            // One fixed name, so that what a killed install left behind is cleared by the next.
            _ = fs::remove_dir_all(folder.join(STAGING_FOLDER));
        }
        let staging = tempfile::Builder::new()
            .prefix(STAGING_FOLDER)
            .rand_bytes(if is_alone { 0 } else { 8 })
            .tempdir_in(&folder)
            .map_err(disk_fault)?;
        download(wheel, staging.path())?;
        for fetched in fs::read_dir(staging.path())
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .map_err(disk_fault)?
        {
            wheel.check(&fs::read(fetched.path()).map_err(disk_fault)?)?;
            run(Command::new(PYTHON)
                .args(["-m", "zipfile", "--extract"])
                .arg(fetched.path())
                .arg(staging.path()))?;
        }
        publish(&staging.path().join("onnxruntime/capi").join(library_name()), &library)
            .map_err(disk_fault)?;
    }
    Ok(library)
}

fn download(wheel: Wheel, destination: &Path) -> Result<(), PolicyError> {
    run(Command::new(PYTHON)
        .args([
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-input",
            "--no-deps",
            "--only-binary=:all:",
        ])
        .args(["--python-version", wheel::PYTHON_VERSION, "--platform", wheel.platform, "--dest"])
        .arg(destination)
        .arg(format!("onnxruntime=={VERSION}")))
}

fn run(python: &mut Command) -> Result<(), PolicyError> {
    // `-m` would otherwise prefer a `pip.py` or `zipfile.py` in the working directory.
    let cause = match python.env("PYTHONSAFEPATH", "1").output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Err(error) => format!("{PYTHON} did not start: {error}"),
    };
    Err(PolicyError::machine(format!(
        "cannot fetch ONNX Runtime {VERSION}: {cause}\n`sparring runtime install` needs {PYTHON} with pip, and a way to \
         PyPI. Without those, set ORT_DYLIB_PATH to an ONNX Runtime library."
    )))
}

/// Flushes and then renames, so that a library under its final name is always whole.
fn publish(staged: &Path, library: &Path) -> io::Result<()> {
    File::options().write(true).open(staged)?.sync_all()?;
    fs::rename(staged, library)
}

/// The system's loader maps a library's segments without looking at its length. Touching one that lies past the
/// end then kills the process. Any other damage is left for the loader to describe.
fn is_truncated(library: &Path) -> bool {
    let Ok(file) = File::open(library) else { return false };
    let Some(size) = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len()) else {
        return false;
    };
    let contents = ReadCache::new(file);
    match FileKind::parse(&contents) {
        Ok(FileKind::Elf32 | FileKind::Elf64 | FileKind::MachO32 | FileKind::MachO64) => {
            let Ok(parsed) = object::File::parse(&contents) else { return true };
            let mut ranges = parsed.segments().map(|segment| segment.file_range());
            ranges.any(|(start, length)| start.saturating_add(length) > size)
        }
        _ => size < LEAST_LIBRARY_BYTES,
    }
}

fn path_in_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .and_then(|value| std::path::absolute(value).ok())
}

fn folder() -> Option<PathBuf> {
    let cache = path_in_variable("SPARRING_CACHE_DIR")
        .or_else(|| Some(dirs::cache_dir()?.join("sparring")))?;
    Some(cache.join(format!("onnxruntime-{VERSION}-{}", env::consts::ARCH)))
}

fn library_name() -> String {
    match env::consts::OS {
        "windows" => "onnxruntime.dll".into(),
        "macos" => format!("libonnxruntime.{VERSION}.dylib"),
        _ => format!("libonnxruntime.so.{VERSION}"),
    }
}

#[cfg(feature = "onnxruntime")]
struct Loaded {
    environment: Environment,
    version: String,
}

#[cfg(feature = "onnxruntime")]
static LOADED: OnceLock<Result<Loaded, PolicyError>> = OnceLock::new();

/// That of the library in use, which `ORT_DYLIB_PATH` can make another than [`VERSION`].
#[cfg(feature = "onnxruntime")]
pub(crate) fn loaded_version() -> Option<&'static str> {
    Some(&LOADED.get()?.as_ref().ok()?.version)
}

/// The process's one environment, loading the library on first use.
#[cfg(feature = "onnxruntime")]
pub(crate) fn environment() -> Result<&'static Environment, PolicyError> {
    let loaded = match LOADED.get() {
        Some(loaded) => loaded,
        None => {
            let library = locate().ok_or_else(|| {
                PolicyError::machine(
                    "It is not installed: run `sparring runtime install`, or set ORT_DYLIB_PATH",
                )
            })?;
            LOADED.get_or_init(|| load(&library))
        }
    };
    loaded.as_ref().map(|loaded| &loaded.environment).map_err(PolicyError::clone)
}

#[cfg(feature = "onnxruntime")]
#[allow(unsafe_code)]
fn load(library: &Path) -> Result<Loaded, PolicyError> {
    if env::var_os(TELEMETRY_SWITCH).is_none_or(|value| value != "1") {
        // SAFETY: Rust's own readers of the environment take the same lock as this, and the runtime, which reads it
        // from C, is not loaded yet. A host with C threads of its own sets the variable itself, as docs/models.md
        // says, and so never gets here.
        unsafe { env::set_var(TELEMETRY_SWITCH, "1") };
    }
    let unusable = |cause: String| {
        let fix = match path_in_variable("ORT_DYLIB_PATH") {
            Some(_) => "Correct ORT_DYLIB_PATH, or unset it",
            None if OFFERED.get().is_some() => {
                "Install the `onnxruntime` package again, or uninstall it"
            }
            None => "Delete that file",
        };
        PolicyError::machine(format!(
            "The library {} did not load: {cause}. {fix} and run `sparring runtime install`",
            library.display()
        ))
    };
    if is_truncated(library) {
        return Err(unusable("it is truncated or damaged".into()));
    }
    let builder = ort::init_from(library).map_err(|error| unusable(error.to_string()))?;
    let environment =
        builder.with_telemetry(false).build().map_err(|error| unusable(error.to_string()))?;
    // Its errors come back as values, and would otherwise be printed as well.
    environment.set_log_level(LogLevel::Fatal);
    let version = version_of(library).map_err(|error| unusable(error.to_string()))?;
    Ok(Loaded { environment, version })
}

/// For a library that `ort` has loaded. It reads the version too, and does not hand it on.
#[cfg(feature = "onnxruntime")]
#[allow(unsafe_code)]
fn version_of(library: &Path) -> Result<String, libloading::Error> {
    type Entry = unsafe extern "system" fn() -> *const ort::sys::OrtApiBase;
    // SAFETY: The library is loaded already, so opening it again runs none of its code. These are the two calls
    // that `ort` has just made on it, and they give a table and a C string that last as long as the library.
    unsafe {
        let library = libloading::Library::new(library)?;
        let entry = library.get::<Entry>(b"OrtGetApiBase")?;
        let version = ((*entry()).GetVersionString)();
        Ok(std::ffi::CStr::from_ptr(version).to_string_lossy().into_owned())
    }
}

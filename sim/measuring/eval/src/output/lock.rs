//! Lets one command at a time write in a folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

pub(super) const LOCK: &str = ".sparring-lock";
const PULSE: &str = ".sparring-busy";
const BEAT: Duration = Duration::from_millis(250);
/// Five seconds, which is over twice the coarsest step in which a file system keeps times.
const MOST_SILENT_BEATS: u32 = 20;

/// The folder is free again once this is dropped.
#[derive(Debug)]
pub(super) struct Lock {
    _file: File,
    _pulse: Option<Pulse>,
}

impl Lock {
    /// None if another command holds the folder.
    pub fn take(folder: &Path) -> io::Result<Option<Self>> {
        let file = File::options().append(true).create(true).open(folder.join(LOCK))?;
        Ok(match file.try_lock() {
            Ok(()) => Some(Self { _file: file, _pulse: None }),
            Err(TryLockError::WouldBlock) => None,
            // Lustre and NFS can be mounted without locks, and each has its own error for that.
            Err(TryLockError::Error(_)) => Pulse::start(folder.join(PULSE))?
                .map(|pulse| Self { _file: file, _pulse: Some(pulse) }),
        })
    }
}

/// A file that its owner keeps touching, so that one left by a killed command is known by its
/// stillness. That needs no clock or process in common, so it works between machines.
#[derive(Debug)]
struct Pulse {
    path: PathBuf,
    beating: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Pulse {
    fn start(path: PathBuf) -> io::Result<Option<Self>> {
        if is_beating(&path)? {
            return Ok(None);
        }
        let file = match File::create_new(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => return Ok(None),
            file => file?,
        };
        let (stop, stopped) = mpsc::channel();
        let beat = move || {
            while stopped.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout) {
                // One missed beat does no harm, and a failing disk shows in the results.
                let _ = file.set_modified(SystemTime::now());
            }
        };
        Ok(Some(Self { path, beating: Some((stop, thread::Builder::new().spawn(beat)?)) }))
    }
}

/// Watches the file, if it is there, and removes it if it stays still.
fn is_beating(path: &Path) -> io::Result<bool> {
    // Opening the file makes NFS ask its server.
    let last_beat = || File::open(path).and_then(|file| file.metadata()?.modified()).ok();
    let Some(first) = last_beat() else { return Ok(false) };
    for _ in 0..MOST_SILENT_BEATS {
        thread::sleep(BEAT);
        match last_beat() {
            Some(beat) if beat == first => {}
            beat => return Ok(beat.is_some()),
        }
    }
    fs::remove_file(path).map(|()| false)
}

impl Drop for Pulse {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.beating.take() {
            drop(stop);
            let _ = thread.join();
        }
        // One that is left only makes the next command wait.
        let _ = fs::remove_file(&self.path);
    }
}

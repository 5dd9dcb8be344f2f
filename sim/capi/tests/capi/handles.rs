//! The handles, freed when they are dropped.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

use sparring_c::*;

pub fn in_repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn last_error() -> String {
    unsafe { CStr::from_ptr(sparring_last_error()) }.to_str().unwrap().into()
}

#[track_caller]
pub fn ok(status: SparringStatus) {
    assert!(status == SPARRING_OK, "{status}: {}", last_error());
}

#[track_caller]
pub fn fails(status: SparringStatus, expected: SparringStatus, phrase: &str) {
    assert!(status == expected && last_error().contains(phrase), "{status}: {}", last_error());
}

/// A zeroed struct with its size.
macro_rules! sized {
    ($name:ident) => {
        $name { size: size_of::<$name>() as u32, ..Default::default() }
    };
}
pub(crate) use sized;

pub struct Scenario(pub *mut SparringScenario);

impl Scenario {
    pub fn shipped(name: &str) -> Self {
        Self::load(&format!("scenarios/{name}.toml"), &[])
    }

    pub fn load(path: &str, settings: &[&str]) -> Self {
        let path = CString::new(in_repository(path)).unwrap();
        let settings = Vec::from_iter(settings.iter().map(|&it| CString::new(it).unwrap()));
        let (pointers, mut handle) =
            (Vec::from_iter(settings.iter().map(|it| it.as_ptr())), null_mut());
        ok(unsafe {
            sparring_scenario_load(
                path.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as u32,
                &mut handle,
            )
        });
        Self(handle)
    }

    pub fn bout(&self, bot: &CStr, duel: u64, player: u32) -> Bout {
        let mut handle = null_mut();
        ok(unsafe { sparring_bout_new(self.0, bot.as_ptr(), duel, player, &mut handle) });
        Bout(handle)
    }

    pub fn brain(&self, bot: &CStr, duel: u64) -> Brain {
        let mut handle = null_mut();
        ok(unsafe { sparring_brain_new(self.0, bot.as_ptr(), duel, &mut handle) });
        Brain(handle)
    }

    /// A bot's bout, and a brain with the same luck.
    pub fn pair(&self, bot: &CStr, duel: u64) -> (Bout, Brain) {
        (self.bout(bot, duel, SPARRING_PLAYER_BOT), self.brain(bot, duel))
    }
}

/// A snapshot with its arrays, and a command for each fighter.
#[derive(Clone)]
pub struct Frame {
    pub snapshot: SparringSnapshot,
    pub fighters: Vec<SparringFighter>,
    pub events: Vec<SparringEvent>,
    pub shots: Vec<SparringShot>,
    pub commands: Vec<SparringCommand>,
}

impl Frame {
    pub fn new() -> Self {
        Self {
            snapshot: sized!(SparringSnapshot),
            fighters: vec![sized!(SparringFighter); 32],
            events: vec![sized!(SparringEvent); 64],
            shots: vec![sized!(SparringShot); 64],
            commands: vec![sized!(SparringCommand); 32],
        }
    }

    pub fn snapshot(&self) -> SparringSnapshot {
        SparringSnapshot {
            fighters: self.fighters.as_ptr(),
            events: self.events.as_ptr(),
            shots: self.shots.as_ptr(),
            ..self.snapshot
        }
    }

    pub fn commands(&self) -> &[SparringCommand] {
        &self.commands[..self.snapshot.fighter_count as usize]
    }

    pub fn tell(&mut self, event: SparringEvent) {
        self.events[self.snapshot.event_count as usize] =
            SparringEvent { size: self.events[0].size, ..event };
        self.snapshot.event_count += 1;
    }
}

pub struct Bout(pub *mut SparringBout);

impl Bout {
    /// False once it is over.
    pub fn step(&self) -> bool {
        let mut ending = 0;
        ok(unsafe { sparring_bout_step(self.0, null(), &mut ending) });
        ending == SPARRING_ENDING_NONE
    }

    pub fn show(&self, it: &mut Frame) {
        let (fighters, events, shots) =
            (it.fighters.as_mut_ptr(), it.events.as_mut_ptr(), it.shots.as_mut_ptr());
        ok(unsafe {
            sparring_bout_snapshot(self.0, &mut it.snapshot, fighters, 32, events, 64, shots, 64)
        });
        ok(unsafe { sparring_bout_commands(self.0, it.commands.as_mut_ptr(), 32) });
    }

    /// Of every tick that is left.
    pub fn frames(&self) -> Vec<Frame> {
        let (mut frames, mut frame) = (Vec::new(), Frame::new());
        while frames.is_empty() || self.step() {
            self.show(&mut frame);
            frames.push(frame.clone());
        }
        frames
    }

    pub fn digest(&self) -> u64 {
        let mut digest = 0;
        ok(unsafe { sparring_bout_digest(self.0, &mut digest) });
        digest
    }
}

pub struct Brain(pub *mut SparringBrain);

impl Brain {
    pub fn think(&self, frame: &Frame, commands: &mut [SparringCommand]) -> SparringStatus {
        unsafe {
            sparring_brain_think(
                self.0,
                &frame.snapshot(),
                commands.as_mut_ptr(),
                commands.len() as u32,
            )
        }
    }

    pub fn try_on(&self, frame: &Frame) -> SparringStatus {
        self.think(frame, &mut [sized!(SparringCommand); 32])
    }

    /// Whether it gives the frame's own commands.
    #[track_caller]
    pub fn agrees_on(&self, frame: &Frame) -> bool {
        let mut commands = [sized!(SparringCommand); 32];
        ok(self.think(frame, &mut commands));
        commands.starts_with(frame.commands())
    }

    pub fn save_in<'a>(&self, buffer: &'a mut [u8]) -> &'a [u8] {
        let mut length = 0;
        ok(unsafe {
            sparring_brain_save(self.0, buffer.as_mut_ptr().cast(), buffer.len(), &mut length)
        });
        &buffer[..length]
    }

    pub fn save(&self) -> Vec<u8> {
        self.save_in(&mut [0; 1 << 15]).into()
    }

    pub fn restore(&self, save: &[u8]) -> SparringStatus {
        unsafe { sparring_brain_restore(self.0, save.as_ptr().cast(), save.len()) }
    }
}

macro_rules! freed_by {
    ($($name:ident $free:ident),*) => {$(
        impl Drop for $name {
            fn drop(&mut self) {
                unsafe { $free(self.0) }
            }
        }
    )*};
}
freed_by!(Scenario sparring_scenario_free, Bout sparring_bout_free, Brain sparring_brain_free);

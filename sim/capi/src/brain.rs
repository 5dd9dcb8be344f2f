//! The enemies' minds, for a game's own combat.

use std::ffi::{c_char, c_void};

use sparring_bout::unstable::{Brain, Snapshot};

use crate::memory::{self, Records};
use crate::status::{Failure, Fragile, SPARRING_ERROR_ROOM, SparringStatus, guarded};
use crate::units::Rate;
use crate::{SparringCommand, SparringScenario, SparringSnapshot};

/// The minds of one fight: its enemy, or all of a group's enemies and allies with their director.
/// Any thread may use it, one at a time.
pub struct SparringBrain {
    brain: Fragile<Brain>,
    snapshot: Snapshot,
}

/// It fights a player of `bot`'s build, with the luck of that bot's duel number `duel`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_brain_new(
    scenario: *const SparringScenario,
    bot: *const c_char,
    duel: u64,
    brain: *mut *mut SparringBrain,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        memory::create(brain, "brain", || {
            let scenario = memory::shared(scenario, "scenario")?;
            let brain = Brain::new(&scenario.encounter, scenario.bot(bot)?, duel)?;
            Ok(SparringBrain { snapshot: Snapshot::new(brain.cast()), brain: Fragile::new(brain) })
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_brain_free(brain: *mut SparringBrain) {
    // SAFETY: by the contract.
    unsafe { memory::free(brain) }
}

/// Writes a command for each fighter, for the snapshot's tick. The player's is to stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_brain_think(
    brain: *mut SparringBrain,
    snapshot: *const SparringSnapshot,
    commands: *mut SparringCommand,
    command_room: u32,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let SparringBrain { brain, snapshot: own } = memory::exclusive(brain, "brain")?;
        let (snapshot, commands) = (
            memory::read(snapshot, "snapshot")?,
            Records::new(commands, command_room as usize, "commands")?,
        );
        brain.with(|brain| {
            let rate = Rate(brain.cast().tick_hz());
            commands.check_room(brain.cast().seats())?;
            snapshot.read_into(own, rate)?;
            commands
                .fill(brain.think(own)?.iter().map(|it| SparringCommand::of(it, rate)))
                .map(drop)
        })
    })
}

/// Writes the brain to `buffer`, and the save's length to `length`. With too little room it gives
/// SPARRING_ERROR_ROOM, and still that length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_brain_save(
    brain: *mut SparringBrain,
    buffer: *mut c_void,
    room: usize,
    length: *mut usize,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let (buffer, length) =
            (memory::buffer(buffer.cast(), room, "buffer")?, memory::exclusive(length, "length")?);
        *length = memory::exclusive(brain, "brain")?.brain.with(|brain| Ok(brain.save(buffer)?))?;
        if *length > room {
            return Err(Failure(
                SPARRING_ERROR_ROOM,
                format!("`buffer` has {room} bytes. Give it {length}"),
            ));
        }
        Ok(())
    })
}

/// Makes it the brain that was saved, luck included. That must have had the same scenario, settings, models and build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_brain_restore(
    brain: *mut SparringBrain,
    save: *const c_void,
    length: usize,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let save = memory::slice(save.cast(), length, "save")?;
        memory::exclusive(brain, "brain")?.brain.mend(|brain| Ok(brain.restore(save)?))
    })
}

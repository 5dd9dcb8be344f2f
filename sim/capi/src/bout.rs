//! A whole bout, with sparring's own combat, stepped from outside.

use std::ffi::c_char;

use sparring_bout::unstable::Stepper;
use sparring_bout::{Ending, Key};

use crate::memory::{self, Records};
use crate::status::{Failure, Fragile, SparringStatus, guarded};
use crate::units::{self, Rate};
use crate::{
    SparringCommand, SparringEvent, SparringFighter, SparringScenario, SparringShot,
    SparringSnapshot,
};

/// The named bot plays.
pub const SPARRING_PLAYER_BOT: u32 = 0;
/// The caller gives the player's command at each step. The player has the bot's build.
pub const SPARRING_PLAYER_CALLER: u32 = 1;

/// The bout goes on.
pub const SPARRING_ENDING_NONE: u32 = 0;
/// The enemy died, or all of them.
pub const SPARRING_ENDING_WIN: u32 = 1;
pub const SPARRING_ENDING_LOSS: u32 = 2;
/// Both sides died on one tick.
pub const SPARRING_ENDING_DRAW: u32 = 3;
pub const SPARRING_ENDING_TIMEOUT: u32 = 4;

/// One duel. Any thread may use it, one at a time.
pub struct SparringBout {
    stepper: Fragile<Stepper>,
    is_pressed: bool,
}

/// The duel that `sparring replay --bot BOT --duel DUEL` shows. `player` is a SPARRING_PLAYER_ value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_bout_new(
    scenario: *const SparringScenario,
    bot: *const c_char,
    duel: u64,
    player: u32,
    bout: *mut *mut SparringBout,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        memory::create(bout, "bout", || {
            let scenario = memory::shared(scenario, "scenario")?;
            let key = match (player, Key::new(scenario.bot(bot)?, duel)) {
                (SPARRING_PLAYER_BOT, key) => key,
                (SPARRING_PLAYER_CALLER, key) => key.pressed(),
                _ => {
                    return Err(Failure::argument(format!(
                        "`player` is {player}. Give a SPARRING_PLAYER_ value"
                    )));
                }
            };
            let stepper = Fragile::new(Stepper::new(&scenario.encounter, key)?);
            Ok(SparringBout { stepper, is_pressed: player == SPARRING_PLAYER_CALLER })
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_bout_free(bout: *mut SparringBout) {
    // SAFETY: by the contract.
    unsafe { memory::free(bout) }
}

/// Plays one tick, unless the bout is over, and writes a SPARRING_ENDING_ value. `command` is the player's, or null
/// if a bot plays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_bout_step(
    bout: *mut SparringBout,
    command: *const SparringCommand,
    ending: *mut u32,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let (bout, ending) =
            (memory::exclusive(bout, "bout")?, memory::exclusive(ending, "ending")?);
        let command = match bout.is_pressed {
            true => Some(memory::read(command, "command")?),
            false if command.is_null() => None,
            false => {
                return Err(Failure::argument(
                    "a bot plays this bout. Give no command, or make it with SPARRING_PLAYER_CALLER",
                ));
            }
        };
        bout.stepper.with(|stepper| {
            if let Some(command) = command {
                let order =
                    command.order(Rate(stepper.cast().tick_hz())).map_err(Failure::argument)?;
                stepper.press(order).map_err(Failure::of_call)?;
            }
            stepper.step()?;
            *ending = match stepper.ending() {
                None => SPARRING_ENDING_NONE,
                Some(Ending::Win) => SPARRING_ENDING_WIN,
                Some(Ending::Loss) => SPARRING_ENDING_LOSS,
                Some(Ending::Draw) => SPARRING_ENDING_DRAW,
                Some(Ending::Timeout) => SPARRING_ENDING_TIMEOUT,
                Some(_) => unreachable!("every ending has a number"),
            };
            Ok(())
        })
    })
}

/// Writes the fight as it stands, with the last tick's events, and points `snapshot` at the three arrays.
/// A brain can be given it as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_bout_snapshot(
    bout: *mut SparringBout,
    snapshot: *mut SparringSnapshot,
    fighters: *mut SparringFighter,
    fighter_room: u32,
    events: *mut SparringEvent,
    event_room: u32,
    shots: *mut SparringShot,
    shot_room: u32,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        memory::exclusive(bout, "bout")?.stepper.with(|stepper| {
            let rate = Rate(stepper.cast().tick_hz());
            let own = stepper.snapshot();
            let shown = SparringSnapshot {
                size: 0,
                tick: own.moment.tick,
                frozen_for: rate.seconds(own.moment.thaw_tick - own.moment.tick),
                camera: units::degrees(own.camera),
                fighters,
                events,
                shots,
                fighter_count: Records::new(fighters, fighter_room as usize, "fighters")?
                    .fill(own.fighters.iter().map(|&pose| SparringFighter::of(pose, rate)))?,
                event_count: Records::new(events, event_room as usize, "events")?
                    .fill(own.events.iter().filter_map(SparringEvent::of))?,
                shot_count: Records::new(shots, shot_room as usize, "shots")?
                    .fill(own.shots.iter().map(SparringShot::of))?,
            };
            memory::write(snapshot, "snapshot", shown)
        })
    })
}

/// Writes what each enemy and ally will do on the next tick. The player's is to stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_bout_commands(
    bout: *mut SparringBout,
    commands: *mut SparringCommand,
    command_room: u32,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let commands = Records::new(commands, command_room as usize, "commands")?;
        memory::exclusive(bout, "bout")?.stepper.with(|stepper| {
            let rate = Rate(stepper.cast().tick_hz());
            commands.fill(stepper.orders().iter().map(|it| SparringCommand::of(it, rate))).map(drop)
        })
    })
}

/// Writes the digest so far. At the end it is the duel's `digest` in duels.csv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_bout_digest(
    bout: *mut SparringBout,
    digest: *mut u64,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let digest = memory::exclusive(digest, "digest")?;
        *digest = memory::exclusive(bout, "bout")?.stepper.with(|stepper| Ok(stepper.digest()))?;
        Ok(())
    })
}

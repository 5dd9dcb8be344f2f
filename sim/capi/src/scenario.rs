//! Loading a scenario, and what a game needs to know of it to map its own fighters and moves.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Mutex, PoisonError};

use sparring_bout::combat::{Fighter, Move, Strike};
use sparring_bout::unstable::Cast;
use sparring_bout::{Encounter, Options};

use crate::memory::{self, records};
use crate::status::{Failure, SparringStatus, c_text, guarded};
use crate::units::{self, Rate};

/// A scenario with its models. Any number of threads may use it at once.
pub struct SparringScenario {
    pub(crate) encounter: Encounter,
    /// Those that have been handed out, which must last as long as it does.
    names: Mutex<BTreeMap<String, CString>>,
}

/// Its text lasts as long as the scenario, as does that of the next two.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SparringScenarioInfo {
    pub size: u32,
    /// The ticks in a second.
    pub tick_hz: u32,
    /// With the player, and any that arrive later.
    pub fighter_count: u32,
    pub status_count: u32,
    pub arena_radius: f64,
    /// What the files allow, but probably do not mean: a line for each.
    pub warnings: *const c_char,
    pub status_names: [*const c_char; 8],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SparringFighterInfo {
    pub size: u32,
    /// 0 for the player and its allies.
    pub is_enemy: u32,
    /// Such as "player", "enemy" or "soldier 2".
    pub name: *const c_char,
    pub radius: f64,
    pub health: f64,
    pub stamina: f64,
    /// These four are for each second.
    pub stamina_regen: f64,
    pub walk_speed: f64,
    pub run_speed: f64,
    pub turn_speed: f64,
    pub move_count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SparringMoveInfo {
    pub size: u32,
    /// 0 for a move that is no attack.
    pub strike_count: u32,
    pub name: *const c_char,
    pub windup: f64,
    pub active: f64,
    pub recovery: f64,
    /// The move time at which it can pause, or -1.
    pub hold_at: f64,
    pub stamina_cost: f64,
    /// Of its farthest strike, from the attacker's centre to the target's edge.
    pub reach: f64,
    /// Of all its strikes together.
    pub damage: f64,
    pub marker_names: [*const c_char; 16],
    pub marker_count: u32,
}

records!(SparringScenarioInfo, SparringFighterInfo, SparringMoveInfo);

impl SparringScenario {
    fn lend(&self, name: &str) -> *const c_char {
        let mut names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        names.entry(name.into()).or_insert_with(|| c_text(name)).as_ptr()
    }

    fn lend_all<'a, const MOST: usize>(
        &self,
        mut names: impl Iterator<Item = &'a String>,
    ) -> [*const c_char; MOST] {
        std::array::from_fn(|_| names.next().map_or(std::ptr::null(), |name| self.lend(name)))
    }

    /// The bot that the caller names, or the first if that is null. It has the crate's contract.
    pub(crate) unsafe fn bot(&self, bot: *const c_char) -> Result<&str, Failure> {
        let first = self.encounter.bots().next().unwrap_or_default();
        // SAFETY: by the contract.
        let name = if bot.is_null() { first } else { unsafe { memory::text(bot, "bot") }? };
        Cast::new(&self.encounter, name).map_err(Failure::of_call)?;
        Ok(name)
    }

    fn cast(&self, bot: &str) -> Result<Cast<'_>, Failure> {
        Cast::new(&self.encounter, bot).map_err(Failure::of_call)
    }
}

fn fighter_at(cast: Cast<'_>, fighter: u32) -> Result<&Fighter, Failure> {
    match (fighter as usize, cast.seats()) {
        (seat, seats) if seat < seats => Ok(cast.fighter(seat)),
        (_, seats) => Err(Failure::argument(format!(
            "there is no fighter {fighter}. There are {seats}, numbered from 0"
        ))),
    }
}

/// Reads and checks a scenario file. Each of the `settings` is "KEY=VALUE", as for `--set`. They may be null if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_scenario_load(
    path: *const c_char,
    settings: *const *const c_char,
    setting_count: u32,
    scenario: *mut *mut SparringScenario,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        memory::create(scenario, "scenario", || {
            let mut options = Options::default();
            for &setting in memory::slice(settings, setting_count as usize, "settings")? {
                let setting = memory::text(setting, "a setting")?;
                let (key, value) = setting.split_once('=').ok_or_else(|| {
                    Failure::argument(format!(
                        "`{setting}` is no setting. Write KEY=VALUE, such as knobs.difficulty=0.8"
                    ))
                })?;
                options = options.set(key.trim(), value.trim());
            }
            let encounter = Encounter::load_with(memory::text(path, "path")?, &options)?;
            Ok(SparringScenario { encounter, names: Mutex::default() })
        })
    })
}

/// Its brains and bouts live on. Null is ignored, as by the other two that free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_scenario_free(scenario: *mut SparringScenario) {
    // SAFETY: by the contract.
    unsafe { memory::free(scenario) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_scenario_info(
    scenario: *const SparringScenario,
    info: *mut SparringScenarioInfo,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let scenario = memory::shared(scenario, "scenario")?;
        let cast = scenario.cast(scenario.bot(std::ptr::null())?)?;
        let rules = cast.rules(0).0;
        let own = SparringScenarioInfo {
            size: 0,
            tick_hz: cast.tick_hz(),
            fighter_count: cast.seats() as u32,
            status_count: rules.statuses().len() as u32,
            arena_radius: units::metres(rules.arena_radius_um()),
            warnings: scenario.lend(&scenario.encounter.warnings().join("\n")),
            status_names: scenario.lend_all(rules.statuses().iter().map(|it| &it.name)),
        };
        memory::write(info, "info", own)
    })
}

/// The player, which is fighter 0, has the build of `bot`. Here and below, a null `bot` is the scenario's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_fighter_info(
    scenario: *const SparringScenario,
    bot: *const c_char,
    fighter: u32,
    info: *mut SparringFighterInfo,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let scenario = memory::shared(scenario, "scenario")?;
        let cast = scenario.cast(scenario.bot(bot)?)?;
        let (it, seat, rate) = (fighter_at(cast, fighter)?, fighter as usize, Rate(cast.tick_hz()));
        let own = SparringFighterInfo {
            size: 0,
            is_enemy: cast.is_enemy(seat).into(),
            name: scenario.lend(&cast.name(seat)),
            radius: units::metres(it.radius_um),
            health: units::points(it.health_milli),
            stamina: units::points(it.stamina_milli),
            stamina_regen: units::points(it.stamina_regen_milli_per_tick) / rate.seconds(1),
            walk_speed: rate.speed(it.walk_um_per_tick),
            run_speed: rate.speed(it.run_um_per_tick),
            turn_speed: units::degrees(it.turn_per_tick).abs() / rate.seconds(1),
            move_count: it.moves.len() as u32,
        };
        memory::write(info, "info", own)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparring_move_info(
    scenario: *const SparringScenario,
    bot: *const c_char,
    fighter: u32,
    r#move: u32,
    info: *mut SparringMoveInfo,
) -> SparringStatus {
    // SAFETY: by the contract.
    guarded(|| unsafe {
        let scenario = memory::shared(scenario, "scenario")?;
        let cast = scenario.cast(scenario.bot(bot)?)?;
        let (moves, place) = (&fighter_at(cast, fighter)?.moves, r#move as usize);
        let definition = moves.get(place).ok_or_else(|| {
            Failure::argument(format!(
                "fighter {fighter} has no move {place}. It has {}, numbered from 0",
                moves.len()
            ))
        })?;
        memory::write(info, "info", describe(scenario, definition, Rate(cast.tick_hz())))
    })
}

fn describe(scenario: &SparringScenario, it: &Move, rate: Rate) -> SparringMoveInfo {
    let reach_um = it.strikes.iter().map(Strike::range_um).max().unwrap_or(0);
    SparringMoveInfo {
        size: 0,
        strike_count: it.strikes.len() as u32,
        name: scenario.lend(&it.name),
        windup: rate.seconds(it.windup_ticks),
        active: rate.seconds(it.active_ticks),
        recovery: rate.seconds(it.recovery_ticks),
        hold_at: it.hold.map_or(-1.0, |hold| rate.seconds(hold.tick)),
        stamina_cost: units::points(it.stamina_cost_milli),
        reach: units::metres(reach_um.try_into().unwrap_or(i32::MAX)),
        damage: it.strikes.iter().fold(0.0, |sum, strike| sum + units::points(strike.damage_milli)),
        marker_names: scenario.lend_all(it.markers.iter().map(|marker| &marker.name)),
        marker_count: it.markers.len() as u32,
    }
}

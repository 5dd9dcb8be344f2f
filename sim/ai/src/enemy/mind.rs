//! What conditions and scripts can read and change of an enemy.

use sparring_combat::{Rules, State};

use super::inbox::Watch;
use crate::Dice;
use crate::behaviour::Behaviour;
use crate::memory::Memory;
use crate::senses::Senses;

/// The part of an enemy that conditions read and notes change.
#[derive(Clone, Debug)]
pub(crate) struct Mind<'a> {
    pub rules: &'a Rules,
    pub behaviour: &'a Behaviour,
    pub memory: Memory,
    pub dice: Dice,
    pub watch: Watch,
}

impl Mind<'_> {
    #[inline]
    pub fn senses<'a>(&'a mut self, state: &'a State) -> Senses<'a> {
        let Self { rules, behaviour, memory, dice, .. } = self;
        Senses { rules, behaviour, state, memory, dice: Some(dice), seen_action_tick: None }
    }

    #[inline]
    pub(super) fn senses_without_dice<'a>(&'a self, state: &'a State) -> Senses<'a> {
        let Self { rules, behaviour, memory, .. } = self;
        Senses { rules, behaviour, state, memory, dice: None, seen_action_tick: None }
    }

    pub fn set_number(&mut self, cell: usize, value: f64) {
        self.memory.cells[cell] = if value.is_nan() { 0.0 } else { value.clamp(-1e15, 1e15) };
    }

    pub fn start_timer(&mut self, cell: usize, seconds: f64, tick: u32) {
        self.set_number(
            cell,
            f64::from(tick) + (seconds * f64::from(self.behaviour.tick_hz)).round(),
        );
    }
}

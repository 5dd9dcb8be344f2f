//! The strings that hooks are called by and with, made once since that is slow.

use mlua::{Lua, LuaString, Result, Value};
use sparring_ai::Outcome;
use sparring_ai::behaviour::Interrupt;

use crate::names::Names;

#[derive(Debug)]
pub(crate) struct Words {
    pub hooks: Vec<LuaString>,
    outcomes: Vec<LuaString>,
    carry_on: LuaString,
    /// In the order of [`Interrupt::NAMED`].
    plain_kinds: Vec<LuaString>,
    marker: LuaString,
    enters: LuaString,
    leaves: LuaString,
    moves: Vec<LuaString>,
    regions: Vec<LuaString>,
}

fn strings(lua: &Lua, texts: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<LuaString>> {
    texts.into_iter().map(|text| lua.create_string(text.as_ref())).collect()
}

impl Words {
    pub fn new(lua: &Lua, hooks: &[&str], names: &Names) -> Result<Self> {
        Ok(Self {
            hooks: strings(lua, hooks)?,
            outcomes: strings(lua, ["failure", "success"])?,
            plain_kinds: strings(lua, Interrupt::NAMED.map(|(name, _)| name))?,
            carry_on: lua.create_string("continue")?,
            marker: lua.create_string("marker")?,
            enters: lua.create_string("enters")?,
            leaves: lua.create_string("leaves")?,
            moves: strings(lua, &names.vocabulary.moves)?,
            regions: strings(lua, &names.vocabulary.regions)?,
        })
    }

    pub fn outcome(&self, outcome: Outcome) -> &LuaString {
        &self.outcomes[usize::from(outcome == Outcome::Success)]
    }

    /// Whether this is the usual reply. Luau keeps one copy of each string, so no text need be read.
    #[inline]
    pub fn is_continue(&self, value: &Value) -> bool {
        value.is_string() && value.to_pointer() == self.carry_on.to_pointer()
    }

    /// An interrupt's kind, and its marker's move or its region.
    pub fn interrupt(&self, interrupt: Interrupt) -> (Option<&LuaString>, Option<&LuaString>) {
        match interrupt {
            Interrupt::Marker(id, _) => (Some(&self.marker), Some(&self.moves[id.index()])),
            Interrupt::Enters(region) => (Some(&self.enters), Some(&self.regions[region])),
            Interrupt::Leaves(region) => (Some(&self.leaves), Some(&self.regions[region])),
            _ => {
                let place = Interrupt::NAMED.iter().position(|&(_, known)| known == interrupt);
                (place.map(|place| &self.plain_kinds[place]), None)
            }
        }
    }
}

//! A player's script. Its one hook, `decide`, reads what the player has perceived and gives an order.

use std::rc::Rc;
use std::sync::Arc;

use mlua::{Error, Function, Lua, Result, Table, Value};
use sparring_ai::expression::percepts::Perceiver;
use sparring_combat::Angle;
use sparring_players::{DIRECTIONS, Instruction, Perception, Repertoire};

use crate::duel::{Answers, Request, answered_by, ask};
use crate::goals::{angle, mismatch, sorted_options, with_name};
use crate::meter::Meter;
use crate::names::{Names, find};

pub(crate) const HOOKS: [&str; 1] = ["decide"];

/// Gives a player's script `try`, which takes the place of the enemy's goals.
pub(crate) fn install(
    lua: &Lua,
    globals: &Table,
    repertoire: &Arc<Repertoire>,
    meter: &Rc<Meter>,
) -> Result<()> {
    let (repertoire, meter) = (Arc::clone(repertoire), Rc::clone(meter));
    let attempt = move |_: &Lua, (name, options): (Value, Value)| {
        meter.charge_options(&options)?;
        Ok(ask(Request::Try(instruction(&repertoire, &name, &options)?))? != 0.0)
    };
    globals.raw_set("try", lua.create_function(attempt)?)
}

fn instruction(repertoire: &Repertoire, name: &Value, options: &Value) -> Result<Instruction> {
    let options = match options {
        Value::Nil => Vec::new(),
        Value::Table(options) => sorted_options(options, &["direction", "run", "charge"])?,
        other => return Err(mismatch("the options", "a table such as `{ run = true }`", other)),
    };
    let (mut heading, mut runs, mut charges) = (None, false, false);
    for (option, value) in options {
        let flag = |name| value.as_boolean().ok_or_else(|| mismatch(name, "true or false", &value));
        match option {
            "run" => runs = flag("`run`")?,
            "charge" => charges = flag("`charge`")?,
            _ => heading = Some(direction(&value)?),
        }
    }
    with_name(name, |name| repertoire.instruction(name, heading, runs, charges))
}

fn direction(value: &Value) -> Result<Angle> {
    if !value.is_string() {
        return angle(value, -360.0..=360.0);
    }
    let place = with_name(value, |word| find(&DIRECTIONS.map(|it| it.0), "direction", word))?;
    angle(&Value::Number(DIRECTIONS[place].1), -360.0..=360.0)
}

/// One run of `decide`.
pub(crate) struct Turn<'a, 'duel> {
    pub player: &'a mut Perception<'duel>,
    pub names: &'a Names,
    /// The answers so far. A second run hears them again, so that nothing is done twice.
    pub answers: &'a mut Vec<f64>,
    pub asked: usize,
}

impl Turn<'_, '_> {
    pub fn take(mut self, decide: &Function) -> Result<()> {
        match answered_by(&mut self, || decide.call::<Value>(()))? {
            // `return try("roll")` is a natural way to stop.
            Value::Nil | Value::Boolean(_) => Ok(()),
            _ => Err(Error::runtime(
                "`decide` returns nothing; give an order with `try`, as in `try(\"approach\")`",
            )),
        }
    }

    fn carry_out(&mut self, request: Request) -> Option<f64> {
        let player = &mut *self.player;
        match request {
            Request::Read(variable) => return Some(player.perceive(variable.percept()?)),
            Request::Dice => return Some(player.roll()),
            Request::Try(instruction) => return Some(player.attempt(instruction).into()),
            Request::SetNumber(cell, value) => player.remember(cell, value),
            Request::Sleep(ticks) => {
                player.sleep(f64::from(ticks) / f64::from(self.names.vocabulary.tick_hz));
            }
            _ => return None,
        }
        Some(0.0)
    }
}

impl Answers for Turn<'_, '_> {
    fn answer(&mut self, request: Request) -> std::result::Result<f64, String> {
        if self.asked == self.answers.len() {
            let answer = self.carry_out(request).ok_or("only the enemy's scripts can do this")?;
            self.answers.push(answer);
        }
        self.asked += 1;
        Ok(self.answers[self.asked - 1])
    }
}

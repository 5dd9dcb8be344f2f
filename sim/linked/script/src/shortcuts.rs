//! A second form of a script, in which a plain reading such as `player.health` is one call.
//!
//! As written, a reading goes through two tables and a function of the sandbox's. The second form gives
//! the same values in the same order, and takes the same steps. Only a success of it counts: a hook that
//! fails is run again as written, so no message ever shows it.

use std::collections::BTreeSet;
use std::rc::Rc;

use mlua::chunk::Compiler;
use mlua::{Function, Lua, Result};

use crate::globals::read;
use crate::meter::Meter;
use crate::names::{GROUPS, Names, Reading};
use crate::text::Text;
use crate::tokens::{Kind, Token};

/// The function that gives the reading at a place in [`readings`].
pub(crate) const READ: &str = "__read";

const KEYWORDS: &str = "and break do else elseif end false for function if in local nil not or repeat \
                        return then true until while";

/// How a script writes a reading.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// As `distance` or, in this group, as `player.health`.
    Field(&'static str),
    /// As `ready("slash")`, for this function.
    Call(&'static str),
}

/// Every reading, and each function's reading of each of the enemy's moves.
fn readings(names: &Names) -> Vec<(Form, String, Reading)> {
    let mut all = Vec::new();
    for group in GROUPS.into_iter().chain([""]) {
        all.extend(
            names.fields(group).into_iter().map(|(name, it)| (Form::Field(group), name, it)),
        );
    }
    for &function in names.vocabulary.name_functions() {
        for name in &names.vocabulary.moves {
            if let Ok((kind, variable)) = names.vocabulary.call(function, name) {
                all.push((Form::Call(function), name.clone(), Reading::Variable(kind, variable)));
            }
        }
    }
    all
}

pub(crate) fn reader(lua: &Lua, names: &Names, meter: &Rc<Meter>) -> Result<Function> {
    let (readings, meter) = (readings(names), Rc::clone(meter));
    lua.create_function(move |_, place: f64| {
        let (form, _, reading) = readings[place as usize];
        if let Form::Field(_) = form {
            // For the return from the sandbox's function.
            meter.step()?;
        }
        read(reading)
    })
}

/// None for a script that cannot safely have this form.
///
/// A name that the script declares or assigns to becomes a call where Luau allows none. So such a script
/// does not compile, or fails on that line, and no scopes need be worked out here.
pub(crate) fn bytecode(code: &str, names: &Names) -> Option<Vec<u8>> {
    let text = Text::new(code);
    let tokens = text.tokens();
    // What an optimising compiler inlines, and so the steps, would depend on the form.
    if code.contains("--!optimize") || tokens.iter().any(|token| token.is(READ)) {
        return None;
    }
    let readings = readings(names);
    let place_of = |form: Form, name: &str| {
        readings.iter().position(|reading| reading.0 == form && reading.1 == name)
    };
    let is_global = |place: usize| tokens[place].kind == Kind::Name && !text.is_field(place);
    let is_always_before = |name: &str, symbols: &[&str]| {
        let mut uses = (0..tokens.len()).filter(|&at| is_global(at) && tokens[at].is(name));
        uses.all(|at| {
            tokens.get(at + 1).is_some_and(|next| symbols.iter().any(|it| next.is(it)))
                && !tokens[..at].last().is_some_and(|it| it.is("function"))
        })
    };
    let groups = Vec::from_iter(GROUPS.into_iter().filter(|it| is_always_before(it, &[".", "["])));
    let functions = names.vocabulary.name_functions().iter().copied();
    let functions = Vec::from_iter(functions.filter(|it| is_always_before(it, &["("])));
    let among =
        |names: &[&'static str], token: &Token<'_>| names.iter().copied().find(|it| token.is(it));

    let mut quick = code.to_owned();
    for at in (0..tokens.len()).rev().filter(|&at| is_global(at)) {
        let (last, place) = match &tokens[at..] {
            [head, dot, field, rest @ ..] if let Some(group) = among(&groups, head) => {
                let is_read = dot.is(".") && field.kind == Kind::Name && !begins_assignment(rest);
                (field, place_of(Form::Field(group), field.text).filter(|_| is_read))
            }
            [head, _, name, close, ..] if let Some(function) = among(&functions, head) => {
                let is_plain = name.kind == Kind::String
                    && !name.text.contains(['\\', '\n', '\r'])
                    && close.is(")");
                (close, place_of(Form::Call(function), name.text).filter(|_| is_plain))
            }
            _ => (&tokens[at], place_of(Form::Field(""), tokens[at].text)),
        };
        if let Some(place) = place {
            let span = tokens[at].offset..last.offset + last.text.len();
            quick.replace_range(span, &format!("{READ}({place})"));
        }
    }
    // Luau finds a global by one look-up, which it remembers, only if the file assigns to it somewhere.
    let globals = (0..tokens.len()).filter(|&at| is_global(at)).map(|at| tokens[at].text);
    let globals = globals.filter(|name| !KEYWORDS.split(' ').any(|keyword| keyword == *name));
    let globals = BTreeSet::from_iter(globals.chain([READ]));
    let assignments = String::from_iter(globals.iter().map(|name| format!("{name} = nil ")));
    Compiler::new().compile(format!("if false then {assignments}end {quick}")).ok()
}

/// Whether these start with `=` or the like of `+=`.
fn begins_assignment(tokens: &[Token<'_>]) -> bool {
    match tokens {
        [first, second, ..] if first.is("=") => !second.is("="),
        [first, second, ..] => {
            second.is("=") && ["+", "-", "*", "/", "%"].iter().any(|it| first.is(it))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use sparring_ai::behaviour::Behaviour;
    use sparring_ai::expression::Vocabulary;

    use super::*;

    #[test]
    fn a_script_has_the_quick_form_unless_it_declares_the_name_of_a_reading() {
        let names = Names::new(&Vocabulary::default(), &Behaviour::default(), Vec::new());
        let has_it = |body| bytecode(&format!("function update() {body} end"), &names).is_some();
        assert!(has_it("if distance < 2 and player.free then memory.count += 1 end"));
        assert!(!has_it("local distance = 2"));
    }
}

//! What is checked in a script's text, and changed in it, before it is compiled.

use crate::fault::Fault;
use crate::names::Names;
use crate::tokens::{Kind, Token, split};

/// The function through which every `for … in` passes what it loops over.
pub(crate) const ITERATE: &str = "__iterate";

pub(crate) struct Text<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: split(text) }
    }

    pub fn tokens(&self) -> &[Token<'a>] {
        &self.tokens
    }

    /// Its strings, with the keys of its tables: `{ slash = 3 }` holds the string `slash`.
    pub fn strings(&self) -> impl Iterator<Item = &'a str> {
        let keys = self.tokens.windows(3).filter(|three| {
            ["{", ",", ";"].iter().any(|symbol| three[0].is(symbol)) && three[2].is("=")
        });
        let quoted = self.tokens.iter().filter(|token| token.kind == Kind::String);
        quoted.chain(keys.map(|three| &three[1])).map(|token| token.text)
    }

    /// What the sandbox forbids, and each misspelt name that can be told without running anything.
    pub fn faults(&self, names: &Names) -> Vec<Fault> {
        let faults = self.tokens.iter().enumerate().filter_map(|(place, token)| {
            let message = if token.is("^") {
                "`^` gives different results on different platforms; write `math.pow(x, y)`".into()
            } else if token.is(ITERATE) {
                format!("the name `{ITERATE}` is reserved; choose another")
            } else if token.is("in") {
                self.loop_body(place).err()?.into()
            } else {
                self.misspelling(place, names)?
            };
            let line = 1 + self.text[..token.offset].matches('\n').count();
            Some(Fault { line: u32::try_from(line).ok(), message })
        });
        faults.collect()
    }

    /// The text with each `for … in X do` as `for … in __iterate(X) do`, on the same lines. Luau's
    /// own loop over a table follows its keys' addresses, and calls nothing that could be replaced.
    pub fn with_ordered_loops(&self) -> String {
        let opening = format!(" {ITERATE}(");
        let mut insertions = Vec::new();
        for (place, token) in self.tokens.iter().enumerate().filter(|(_, token)| token.is("in")) {
            if let Ok(body_offset) = self.loop_body(place) {
                insertions.extend([(token.offset + 2, opening.as_str()), (body_offset, ") ")]);
            }
        }
        insertions.sort_unstable();
        let mut text = self.text.to_owned();
        for (offset, insertion) in insertions.into_iter().rev() {
            text.insert_str(offset, insertion);
        }
        text
    }

    /// The offset of the `do` that belongs to the `in` at this place.
    fn loop_body(&self, place: usize) -> Result<usize, &'static str> {
        let mut depth = 0;
        for token in self.tokens[place..].iter().filter(|token| token.kind != Kind::String) {
            match token.text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                "do" if depth == 0 => return Ok(token.offset),
                "function" if depth == 0 => break,
                _ => {}
            }
        }
        Err("a function written straight after `in` needs brackets: `in (function() … end) do`")
    }

    /// Checks a `player.health` or an `attack("slash")` that starts at this place.
    fn misspelling(&self, place: usize, names: &Names) -> Option<String> {
        let [head, link, name, after, ..] = self.tokens[place..] else { return None };
        if head.kind != Kind::Name || self.is_field(place) {
            return None;
        }
        let message = if link.is(".") && name.kind == Kind::Name {
            names.check_field(head.text, name.text).or_else(|| self.player_call(place, names))
        } else if link.is("(") && name.kind == Kind::String && (after.is(")") || after.is(",")) {
            names.check_argument(head.text, name.text)
        } else {
            None
        };
        message.filter(|_| !name.text.contains('\\') && !self.may_declare(head.text))
    }

    /// Checks a `player.ready("roll")` in a player's script.
    fn player_call(&self, place: usize, names: &Names) -> Option<String> {
        let [group, _, field, open, name, close, ..] = self.tokens[place..] else { return None };
        let is_plain = open.is("(") && name.kind == Kind::String && close.is(")");
        (names.repertoire.is_some() && is_plain && !name.text.contains('\\'))
            .then(|| names.check_argument(&format!("{}.{}", group.text, field.text), name.text))?
    }

    pub fn is_field(&self, place: usize) -> bool {
        match &self.tokens[..place] {
            [.., first, second] if first.is(".") && second.is(".") => false,
            [.., last] => last.is(".") || last.is(":"),
            [] => false,
        }
    }

    /// Whether the script might have a variable of its own by this name.
    fn may_declare(&self, name: &str) -> bool {
        self.tokens.windows(3).any(|three| {
            let is_used = [".", "(", "["].iter().any(|symbol| three[2].is(symbol));
            three[1].is(name) && (three[0].is("function") || !is_used)
        })
    }
}

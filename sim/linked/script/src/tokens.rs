//! Splits Luau that is known to compile into names, strings and symbols.
//!
//! It must agree with Luau on where each string and comment ends, or a script could hide code from the
//! checks. `full_moon` 3.0 does not: it ends a string at the second line break after `\z`, and lets a
//! comment run on past a lone carriage return. Luau's own lexer has no C interface.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or keyword.
    Name,
    /// What stands between a string's quotes, or a piece of an interpolated string.
    String,
    /// A number, or one character of anything else.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub offset: usize,
}

impl Token<'_> {
    /// Whether it is this name or symbol.
    pub fn is(&self, code: &str) -> bool {
        self.kind != Kind::String && self.text == code
    }
}

pub(crate) fn split(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    // For each open brace, whether it lies in an interpolated string.
    let mut braces = Vec::new();
    let mut offset = 0;
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let mut add = |kind, text| tokens.push(Token { kind, text, offset });
        let resumes_string = first == '}' && braces.pop() == Some(true);
        offset += if let Some(comment) = rest.strip_prefix("--") {
            let line_length = || comment.find(['\r', '\n']).unwrap_or(comment.len());
            2 + long_string(comment).map_or_else(line_length, |(_, length)| length)
        } else if let Some((content, length)) = long_string(rest) {
            add(Kind::String, content);
            length
        } else if first == '"' || first == '\'' || first == '`' || resumes_string {
            let ends: &[char] = if matches!(first, '"' | '\'') { &[first] } else { &['`', '{'] };
            let content = until_unescaped(&rest[1..], ends);
            if rest[1 + content.len()..].starts_with('{') {
                braces.push(true);
            }
            add(Kind::String, content);
            rest.len().min(content.len() + 2)
        } else if first.is_ascii_alphanumeric() || first == '_' {
            let is_number = first.is_ascii_digit();
            let is_part = |next: char| {
                next.is_ascii_alphanumeric() || next == '_' || (is_number && next == '.')
            };
            let length = rest.find(|next| !is_part(next)).unwrap_or(rest.len());
            add(if is_number { Kind::Symbol } else { Kind::Name }, &rest[..length]);
            length
        } else {
            if first == '{' {
                braces.push(false);
            }
            if !first.is_whitespace() {
                add(Kind::Symbol, &rest[..first.len_utf8()]);
            }
            first.len_utf8()
        };
    }
    tokens
}

/// The content and whole length of the `[==[ … ]==]` that starts the text.
fn long_string(text: &str) -> Option<(&str, usize)> {
    let level = text.strip_prefix('[')?.find(|next| next != '=')?;
    let body = text[1 + level..].strip_prefix('[')?;
    let length = body.find(&format!("]{}]", "=".repeat(level)))?;
    Some((&body[..length], length + 2 * (level + 2)))
}

fn until_unescaped<'a>(text: &'a str, ends: &[char]) -> &'a str {
    let mut characters = text.char_indices();
    while let Some((offset, character)) = characters.next() {
        if character == '\\' {
            // The brace of `\u{…}` opens nothing.
            characters.nth(usize::from(text[offset..].starts_with("\\u{")));
        } else if ends.contains(&character) {
            return &text[..offset];
        }
    }
    text
}

//! The path of a value in a scenario.

use std::fmt;

/// Such as `acts.combo.steps[1].attack`. The whole file is the empty key.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(String);

impl Key {
    pub fn new(path: &str) -> Self {
        Self(path.into())
    }

    pub fn at(&self, name: &str) -> Self {
        Self(if self.0.is_empty() { name.into() } else { [&self.0, ".", name].concat() })
    }

    pub fn item(&self, place: usize) -> Self {
        Self(format!("{}[{place}]", self.0))
    }

    pub fn parent(&self) -> Option<Self> {
        (!self.0.is_empty()).then(|| Self::new(&self.0[..self.0.rfind(['.', '[']).unwrap_or(0)]))
    }

    /// Itself, its parent, and so on up to the whole file.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// Whether it is `outer`, or lies inside it.
    pub fn is_within(&self, outer: &Self) -> bool {
        self.0
            .strip_prefix(&outer.0)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }

    /// For a key of a build, the player's key that it would inherit.
    pub fn in_player(&self) -> Option<Self> {
        let (_, rest) = self.0.strip_prefix("builds.")?.split_once('.')?;
        Some(Self::new("player").at(rest))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

//! The language of conditions, weights and features, compiled once and then only evaluated.

mod names;
mod parser;
#[doc(hidden)]
pub mod percepts;
mod slips;
mod tokens;
mod vocabulary;

use std::fmt;
use std::sync::Arc;

use sparring_combat::Side;

use crate::readings::{Fact, Reading};

pub use names::{Kind, Variable, Vocabulary};
pub use slips::slips;

#[doc(hidden)]
pub use sparring_spelling::nearest;

/// A compiled expression. A condition gives 1 or 0.
#[derive(Clone, Debug)]
pub struct Expression(Node, Option<Arc<Written>>);

/// What an expression was compiled from, to explain it with.
#[derive(Debug)]
struct Written {
    text: String,
    names: Names,
}

/// What an expression reads, each by the name that it is written with.
type Names = Vec<(String, Kind, Variable)>;

/// Two spellings of one expression are equal.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Constant(f64),
    Read(Variable),
    Dice,
    Not(Box<Node>),
    Absolute(Box<Node>),
    And(Box<[Node; 2]>),
    Or(Box<[Node; 2]>),
    If(Box<[Node; 3]>),
    Binary(Operator, Box<[Node; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

/// Why a text is not an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExpressionError {
    /// The cause, and the fix where there is one.
    pub message: String,
}

impl fmt::Display for ExpressionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ExpressionError {}

impl Expression {
    /// Compiles `text`. With `expected`, it must be of that kind.
    pub fn parse(
        text: &str,
        expected: Option<Kind>,
        vocabulary: &Vocabulary,
    ) -> Result<Self, ExpressionError> {
        let (node, names) = parser::parse(text, expected, vocabulary)
            .map_err(|message| ExpressionError { message })?;
        Ok(Self(node, Some(Arc::new(Written { text: text.into(), names }))))
    }

    /// An expression that always gives `value`.
    pub fn constant(value: f64) -> Self {
        Self(Node::Constant(value), None)
    }

    /// Its value, if nothing in a duel can change it.
    pub fn as_constant(&self) -> Option<f64> {
        if let Node::Constant(value) = self.0 { Some(value) } else { None }
    }

    /// As it was written. A bare `true` or `false` has no text of its own. No part of the stable API.
    #[doc(hidden)]
    pub fn text(&self) -> String {
        match &self.1 {
            Some(written) => written.text.clone(),
            None => (self.as_constant() != Some(0.0)).to_string(),
        }
    }

    pub(crate) fn names(&self) -> &[(String, Kind, Variable)] {
        self.1.as_ref().map_or(&[], |written| &written.names)
    }

    /// Whether it names something that a press of the player's changes at once.
    pub(crate) fn reads_the_player(&self) -> bool {
        self.names().iter().any(|(.., variable)| {
            matches!(
                variable.0,
                Reading::Fighter(Side::Player, Fact::Free | Fact::Moving | Fact::Stamina)
            )
        })
    }

    #[inline]
    pub(crate) fn value(&self, senses: &mut impl Source) -> f64 {
        self.0.value(senses)
    }

    /// The variable that it reads, if it does nothing else.
    #[inline]
    pub(crate) fn lone_variable(&self) -> Option<Variable> {
        if let Node::Read(variable) = self.0 { Some(variable) } else { None }
    }

    #[inline]
    pub(crate) fn holds(&self, senses: &mut impl Source) -> bool {
        self.value(senses) != 0.0
    }
}

impl Default for Expression {
    fn default() -> Self {
        Self::constant(0.0)
    }
}

/// Whoever answers for an expression's names and dice.
pub(crate) trait Source {
    fn read(&mut self, variable: Variable) -> f64;
    fn roll(&mut self) -> f64;
}

impl Node {
    /// Leaves are most of any expression, and are worth sparing a call.
    #[inline(always)]
    fn value(&self, senses: &mut impl Source) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Read(variable) => senses.read(*variable),
            _ => self.compound_value(senses),
        }
    }

    fn compound_value(&self, senses: &mut impl Source) -> f64 {
        match self {
            Self::Constant(_) | Self::Read(_) => self.value(senses),
            Self::Dice => senses.roll(),
            Self::Not(inner) => f64::from(inner.value(senses) == 0.0),
            Self::Absolute(inner) => inner.value(senses).abs(),
            Self::And(parts) => {
                f64::from(parts[0].value(senses) != 0.0 && parts[1].value(senses) != 0.0)
            }
            Self::Or(parts) => {
                f64::from(parts[0].value(senses) != 0.0 || parts[1].value(senses) != 0.0)
            }
            Self::If(parts) => {
                parts[if parts[0].value(senses) == 0.0 { 2 } else { 1 }].value(senses)
            }
            Self::Binary(operator, parts) => {
                operator.apply(parts[0].value(senses), parts[1].value(senses))
            }
        }
    }
}

impl Operator {
    #[inline]
    fn apply(self, left: f64, right: f64) -> f64 {
        // Capping each result keeps infinity, and so NaN, out of weights and observations.
        let capped = |value: f64| value.clamp(-names::LARGEST, names::LARGEST);
        match self {
            Self::Add => capped(left + right),
            Self::Subtract => capped(left - right),
            Self::Multiply => capped(left * right),
            Self::Divide if right == 0.0 => 0.0,
            Self::Divide => capped(left / right),
            Self::Min if right < left => right,
            Self::Max if right > left => right,
            Self::Min | Self::Max => left,
            Self::Less => f64::from(left < right),
            Self::AtMost => f64::from(left <= right),
            Self::Greater => f64::from(left > right),
            Self::AtLeast => f64::from(left >= right),
            Self::Equal => f64::from(left == right),
            Self::Unequal => f64::from(left != right),
        }
    }
}

//! What a designer can tell a player to do, and the names for it.

use sparring_ai::bot::Restrictions;
use sparring_combat::{Angle, MoveId, Occasions, Role, Rules, Side};
use sparring_spelling::nearest;

use crate::gear::points;

/// One thing that a player can be told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Start this move. A dodge goes in this direction, to the left of the facing.
    Start(MoveId, Angle),
    Approach,
    Retreat,
    CircleLeft,
    CircleRight,
    GetBehind,
    Block,
    Wait,
    /// Keep the nearest pillar or wall between itself and the enemy.
    TakeCover,
    HoldDoorway,
    /// Get to where a blow pushes the enemy toward the nearest pit or ledge.
    LineUpDrop,
}

const VERBS: [(&str, Order); 10] = [
    ("approach", Order::Approach),
    ("retreat", Order::Retreat),
    ("circle_left", Order::CircleLeft),
    ("circle_right", Order::CircleRight),
    ("get_behind", Order::GetBehind),
    ("block", Order::Block),
    ("wait", Order::Wait),
    ("take_cover", Order::TakeCover),
    ("hold_doorway", Order::HoldDoorway),
    ("line_up_drop", Order::LineUpDrop),
];

/// The words for a dodge's direction, with their degrees.
pub const DIRECTIONS: [(&str, f64); 4] =
    [("forward", 0.0), ("left", 90.0), ("back", 180.0), ("right", -90.0)];

/// Marks a name as a move's, which one that shares its name with a verb needs.
const MOVE_MARK: &str = "move:";

impl Order {
    /// As a rule spells it.
    fn name(self, rules: &Rules) -> &str {
        match self {
            Self::Start(id, _) => &rules.move_of(Side::Player, id).name,
            _ => VERBS.iter().find(|(_, verb)| *verb == self).map_or("", |(name, _)| name),
        }
    }

    /// To follow "means to", with the rule that gave it, counted from 0, if one did.
    pub fn describe(self, rule: Option<u16>, rules: &Rules) -> String {
        let name = self.name(rules);
        let deed = match self {
            Self::Start(..) => format!("use {name}"),
            _ => name.replace('_', " "),
        };
        match rule {
            Some(place) => format!("{deed}, by its rule {}", u32::from(place) + 1),
            None => format!("{deed}, as it is told"),
        }
    }

    pub(super) fn needs_a_room(self) -> bool {
        matches!(self, Self::TakeCover | Self::HoldDoorway | Self::LineUpDrop)
    }

    fn is_footwork(self) -> bool {
        !matches!(self, Self::Start(..) | Self::Block | Self::Wait)
    }
}

/// An order, whether its footwork is done at a run, and whether its move is held for as long as can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub order: Order,
    pub runs: bool,
    pub charges: bool,
}

/// The moves of one bot's build, in the order of their ids.
#[derive(Clone, Debug)]
pub struct Repertoire {
    pub(crate) moves: Vec<OwnMove>,
    can_block: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct OwnMove {
    name: String,
    pub role: Role,
    pub stamina: f64,
    pub only: Occasions,
    pub needs_opening: bool,
    can_charge: bool,
    pub is_attack: bool,
    /// False if the bot never uses it, or could never pay for it.
    pub is_usable: bool,
}

impl Repertoire {
    pub fn new(rules: &Rules, restrictions: &Restrictions) -> Self {
        let me = rules.fighter(Side::Player);
        let moves = me.moves.iter().map(|it| OwnMove {
            name: it.name.clone(),
            role: it.role,
            stamina: points(it.stamina_cost_milli),
            only: it.only,
            needs_opening: it.needs_opening(),
            is_attack: it.is_attack(),
            can_charge: it.hold.is_some_and(|hold| hold.varies()),
            is_usable: !restrictions.roles.contains(&it.role)
                && it.stamina_cost_milli <= me.stamina_milli,
        });
        Self { moves: moves.collect(), can_block: me.can_block() && !restrictions.never_blocks }
    }

    pub fn move_names(&self) -> impl Iterator<Item = &str> {
        self.moves.iter().map(|it| it.name.as_str())
    }

    /// What a designer's words mean, or else the cause and the fix.
    pub fn instruction(
        &self,
        name: &str,
        direction: Option<Angle>,
        runs: bool,
        charges: bool,
    ) -> Result<Instruction, String> {
        let order = match (self.order(name)?, direction) {
            (order, None) => order,
            (Order::Start(id, _), Some(angle)) if self.moves[id.index()].role == Role::Dodge => {
                Order::Start(id, angle)
            }
            _ => {
                return Err(format!(
                    "only a dodge has a `direction`, and `{name}` is none; remove it"
                ));
            }
        };
        if runs && !order.is_footwork() {
            return Err(format!("only footwork can `run`, and `{name}` is none; remove it"));
        }
        if charges && !matches!(order, Order::Start(id, _) if self.moves[id.index()].can_charge) {
            return Err(format!(
                "only a move whose `hold` is a range can `charge`, and `{name}` is none; remove it"
            ));
        }
        Ok(Instruction { order, runs, charges })
    }

    fn order(&self, name: &str) -> Result<Order, String> {
        // A room's verbs came later, so a move that has one's name keeps it.
        let is_taken = |verb: Order| verb.needs_a_room() && self.move_names().any(|it| it == name);
        if let Some((_, verb)) = VERBS.iter().find(|it| it.0 == name && !is_taken(it.1)) {
            return Ok(*verb);
        }
        let name = name.strip_prefix(MOVE_MARK).unwrap_or(name);
        let place = self.move_names().position(|known| known == name).ok_or_else(|| {
            let advice = nearest(name, self.move_names().chain(VERBS.map(|(verb, _)| verb)));
            format!("the player has no move `{name}`{advice}")
        })?;
        Ok(Order::Start(MoveId(place as u8), Angle::ZERO))
    }

    /// Why this name may not do what its writer meant, if there is a reason to think so.
    pub fn doubt(&self, name: &str) -> Option<String> {
        let order = self.order(name).ok()?;
        if !matches!(order, Order::Start(..)) && self.move_names().any(|known| known == name) {
            return Some(format!(
                "`{name}` is not the player's move of that name; for the move, write `{MOVE_MARK}{name}`"
            ));
        }
        (!self.allows(order)).then(|| {
            format!("this bot can never do `{name}`; check its `never`, its build and its stamina")
        })
    }

    /// Whether the bot could ever do it.
    #[inline]
    pub(crate) fn allows(&self, order: Order) -> bool {
        match order {
            Order::Start(id, _) => self.moves[id.index()].is_usable,
            Order::Block => self.can_block,
            _ => true,
        }
    }
}

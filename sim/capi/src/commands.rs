//! What a fighter is told to do.

use sparring_bout::combat::Command;
use sparring_bout::unstable::Order;

use crate::memory::records;
use crate::units::{self, Rate};

/// Stand, and go on turning toward the target.
pub const SPARRING_COMMAND_STAND: u32 = 0;
/// Walk in `direction`.
pub const SPARRING_COMMAND_WALK: u32 = 1;
/// Run in `direction`.
pub const SPARRING_COMMAND_RUN: u32 = 2;
/// Hold a block.
pub const SPARRING_COMMAND_BLOCK: u32 = 3;
/// Start `move`. A dodge travels in `direction`, measured from the facing. It is given on one tick only.
pub const SPARRING_COMMAND_START: u32 = 4;
/// Start `move`, and pause at its hold for `hold`. It is given on one tick only.
pub const SPARRING_COMMAND_START_HELD: u32 = 5;
/// End the present move's hold. It is given on one tick only.
pub const SPARRING_COMMAND_RELEASE: u32 = 6;

/// For one fighter and one tick. A fighter that is in a move or a stun ignores all but a start or a release.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SparringCommand {
    pub size: u32,
    /// A SPARRING_COMMAND_ value.
    pub kind: u32,
    pub r#move: u32,
    /// The fighter to turn toward, or -1. A player that names no enemy takes the nearest.
    pub target: i32,
    pub direction: f64,
    pub hold: f64,
    /// 1 if this fighter is absent, and the scenario would have brought it on by now.
    pub is_due: u32,
}

records!(SparringCommand);

impl SparringCommand {
    pub(crate) fn of(order: &Order, rate: Rate) -> Self {
        let target = order.target.map_or(-1, |seat| seat as i32);
        let base = Self { target, is_due: order.is_due.into(), ..Self::default() };
        let toward = |kind, angle| Self { kind, direction: units::degrees(angle), ..base };
        match order.command {
            Command::Stand => base,
            Command::Walk(angle) => toward(SPARRING_COMMAND_WALK, angle),
            Command::Run(angle) => toward(SPARRING_COMMAND_RUN, angle),
            Command::Block => Self { kind: SPARRING_COMMAND_BLOCK, ..base },
            Command::Start(id, angle) => {
                Self { r#move: id.0.into(), ..toward(SPARRING_COMMAND_START, angle) }
            }
            Command::Hold(id, ticks) => Self {
                kind: SPARRING_COMMAND_START_HELD,
                r#move: id.0.into(),
                hold: rate.seconds(ticks.into()),
                ..base
            },
            Command::Release => Self { kind: SPARRING_COMMAND_RELEASE, ..base },
            _ => unreachable!("every command has a kind"),
        }
    }

    pub(crate) fn order(&self, rate: Rate) -> Result<Order, String> {
        let (direction, hold) =
            (units::angle("direction", self.direction)?, rate.ticks("hold", self.hold)?);
        let command = match self.kind {
            SPARRING_COMMAND_STAND => Command::Stand,
            SPARRING_COMMAND_WALK => Command::Walk(direction),
            SPARRING_COMMAND_RUN => Command::Run(direction),
            SPARRING_COMMAND_BLOCK => Command::Block,
            SPARRING_COMMAND_START => Command::Start(units::move_id(self.r#move)?, direction),
            SPARRING_COMMAND_START_HELD => {
                Command::Hold(units::move_id(self.r#move)?, hold.try_into().unwrap_or(u16::MAX))
            }
            SPARRING_COMMAND_RELEASE => Command::Release,
            kind => return Err(format!("`kind` is {kind}. Give a SPARRING_COMMAND_ value")),
        };
        Ok(Order { command, target: self.target.try_into().ok(), is_due: false })
    }
}

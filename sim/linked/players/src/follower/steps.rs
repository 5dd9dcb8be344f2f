//! From an order to a command: the footwork that it stands for, and the hand that may slip.

use sparring_combat::{Angle, Command, MoveId, Role, Side, Vector};

use super::perception::INSTANT;
use super::{Instruction, Order, Perception, THINK, ground};
use crate::picture::Use;
use crate::space::{Point, RADIANS_PER_DEGREE, angle_of, degrees_off};
use crate::{Intent, hands};

/// `approach` is done when the bodies seem this close to touching.
const TOUCHING_METRES: f64 = 0.05;
/// `get_behind` is done at this angle, which is well inside the quarter that `player.behind` reads.
const BEHIND_DEGREES: f64 = 160.0;
/// It goes round with this much between the bodies, since close in is the shortest way.
const FLANKING_METRES: f64 = 0.4;
/// Further out, it cuts inward by this much for each metre, up to the most.
const CUT_DEGREES_PER_METRE: f64 = 50.0;
const MOST_CUT_DEGREES: f64 = 60.0;
/// With less room than this at its back, it retreats along the wall.
const WALL_METRES: f64 = 0.5;

/// The buttons that a hand can confuse, in the order that the learner has them.
const DODGE: usize = 0;
const BLOCK: usize = 1;
const PARRY: usize = 2;

impl Perception<'_> {
    /// What it holds, and until when, if no order could be carried out just now.
    #[inline]
    pub(crate) fn held_up(&self) -> Option<(Command, f64)> {
        let (me, (noticed_at, fumbled)) = (&self.it.me, self.mind.fumble);
        if me.now + INSTANT < noticed_at {
            return Some((fumbled, noticed_at));
        }
        if me.is_free() {
            return None;
        }
        let moves = (0..=u8::MAX).map(MoveId).zip(&self.repertoire.moves);
        let openings = moves.filter(|(_, it)| it.is_usable).map(|(id, _)| me.move_allowed_at(id));
        let opens_at = openings.fold(me.free_at(), f64::min);
        let command = if me.is_blocking() { Command::Block } else { Command::Stand };
        (opens_at > me.now + INSTANT).then_some((command, opens_at))
    }

    /// The command for the order that was given, and when to think again.
    #[inline]
    pub(crate) fn carry_out(mut self) -> (Command, f64) {
        let Some(Instruction { order, runs, charges }) = self.choice else {
            if !self.it.me.is_free() {
                return (Command::Stand, self.until.min(self.it.me.free_at()));
            }
            self.mind.intent = Intent::Wait;
            return (Command::Stand, self.until);
        };
        self.mind.intent = Intent::Follow { rule: self.rule, order };
        let command = match order {
            Order::Start(id, _) if charges => Command::Hold(id, u16::MAX),
            Order::Start(id, direction) => Command::Start(id, direction),
            Order::Block => Command::Block,
            Order::Wait => Command::Stand,
            _ => self.footwork(order, runs && self.it.character.kit.can_run),
        };
        match self.defence_of(order) {
            // A block that is already up takes no press.
            Some(button) if !(button == BLOCK && self.it.me.is_blocking()) => {
                self.press(button, command)
            }
            _ => (command, self.until),
        }
    }

    /// Which button the order is, if it is a defence.
    #[inline]
    pub(super) fn defence_of(&self, order: Order) -> Option<usize> {
        match order {
            Order::Block => Some(BLOCK),
            Order::Start(id, _) => match self.repertoire.moves[id.index()].role {
                Role::Dodge => Some(DODGE),
                Role::Parry => Some(PARRY),
                _ => None,
            },
            _ => None,
        }
    }

    /// The record of the attack that a defence would now be an answer to.
    pub(super) fn use_to_answer(&mut self) -> Option<&mut Use> {
        let last_cue_at = self.mind.last_cue.map(|(cue_at, _)| cue_at);
        let cue_at = self.next_threat().map(|it| it.cue_at).or(last_cue_at)?;
        self.it.picture.use_of(cue_at)
    }

    fn press(&mut self, meant: usize, command: Command) -> (Command, f64) {
        let (character, now) = (self.it.character, self.it.me.now);
        let pressed = hands::button(character, meant, 3, self.luck);
        if let Some(this) = self.use_to_answer() {
            (this.was_planned, this.slipped, this.lacked_stamina) = (true, pressed != meant, false);
            this.answered_until = (meant != BLOCK).then_some(now);
        }
        if pressed == meant {
            return (command, self.until);
        }
        let kit = &character.kit;
        let command = match pressed {
            BLOCK => kit.can_block.then_some(Command::Block),
            _ => {
                let evasions = if pressed == DODGE { &kit.dodges } else { &kit.parries };
                evasions.first().map(|it| Command::Start(it.deed.id, Angle::ZERO))
            }
        };
        let command = command.unwrap_or_default();
        self.mind.fumble = (now + character.reaction, command.held());
        (command, self.mind.fumble.0)
    }

    /// Whether footwork that has a goal has reached it.
    #[inline]
    pub(super) fn has_arrived(&self, order: Order) -> bool {
        match order {
            Order::Approach => self.it.distance <= self.it.character.kit.contact + TOUCHING_METRES,
            Order::GetBehind => degrees_off(self.angle()) >= BEHIND_DEGREES,
            _ => order.needs_a_room() && self.heading_in_the_room(order).is_none(),
        }
    }

    /// Its own, and where it takes the enemy to be.
    fn places(&self) -> [Vector; 2] {
        let vector = |it: Point| Vector { x: (it.x * 1e6) as i32, y: (it.y * 1e6) as i32 };
        [self.it.me.place, self.it.enemy.pose.place].map(vector)
    }

    /// Whether the order is an attack that a pillar or a wall would stop.
    #[inline]
    pub(super) fn is_walled_off(&self, order: Order) -> bool {
        self.it.me.room().is_some_and(|room| {
            let [own, enemy] = self.places();
            matches!(order, Order::Start(id, _) if self.repertoire.moves[id.index()].is_attack)
                && !room.sees(own, enemy)
        })
    }

    #[cold]
    fn heading_in_the_room(&self, order: Order) -> Option<Angle> {
        let [own, enemy] = self.places();
        ground::heading(
            self.it.me.room()?,
            order,
            own,
            enemy,
            (self.it.character.kit.contact * 1e6) as i32,
        )
    }

    fn footwork(&self, order: Order, runs: bool) -> Command {
        if order.needs_a_room() {
            return self.heading_in_the_room(order).map_or(Command::Stand, |it| go(it, runs));
        }
        let (kit, place, distance) = (&self.it.character.kit, self.it.me.place, self.it.distance);
        let toward = self.it.enemy.pose.place - place;
        // A straight step at a right angle would spiral outward, so it follows the chord.
        let stride = THINK * if runs { kit.top_speed } else { kit.walk_speed };
        let round = 90.0 - (stride / (2.0 * distance)).min(1.0) / RADIANS_PER_DEGREE;
        let degrees = match order {
            Order::CircleLeft => round,
            Order::CircleRight => -round,
            Order::GetBehind => {
                let cut = (distance - kit.contact - FLANKING_METRES) * CUT_DEGREES_PER_METRE;
                let turn = round - cut.clamp(0.0, MOST_CUT_DEGREES);
                if self.angle().signed() >= 0 { -turn } else { turn }
            }
            Order::Retreat if self.room_behind(Side::Player) < WALL_METRES => {
                return go(along_the_wall(place, toward), runs);
            }
            Order::Retreat => 180.0,
            _ => 0.0,
        };
        go(toward.direction() + angle_of(degrees), runs)
    }
}

/// Of the two ways along the wall, the one that leads less toward the enemy.
fn along_the_wall(place: Point, toward: Point) -> Angle {
    let anticlockwise = Point { x: -place.y, y: place.x };
    (anticlockwise * if anticlockwise.dot(toward) <= 0.0 { 1.0 } else { -1.0 }).direction()
}

fn go(heading: Angle, runs: bool) -> Command {
    if runs { Command::Run(heading) } else { Command::Walk(heading) }
}

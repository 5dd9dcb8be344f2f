use sparring_ai::Enemy;
use sparring_bout::{Bout, Key, Observer, unstable};
use sparring_combat::group::seats_in;
use sparring_combat::{Command, Event, Side, State};
use sparring_eval::{Contest, Error};

use crate::tape::{Tape, mark};

/// An enemy that lives through a taped duel again, in a bout whose player presses from the tape.
///
/// To time a tick again, start a new actor and play up to it. A clone of the bout would have lost
/// the spare room in its buffers, and so allocate where the real one does not.
pub(crate) struct Actor<'a> {
    pub tape: &'a Tape,
    pub bout: Bout,
}

impl<'a> Actor<'a> {
    pub fn new(contest: &Contest, tape: &'a Tape) -> Self {
        let key = Key::new(&contest.scenario.bots[tape.bot].name, tape.duel);
        // A group's player also chooses targets, which no press can, so its bot plays again between the timed spans.
        let key = if contest.scenario.group.is_some() { key } else { key.pressed() };
        Self { tape, bout: contest.encounter.start(key).expect("the tape's bot is the contest's") }
    }

    /// The tick that will be played next.
    pub fn tick(&self) -> u32 {
        unstable::tick(&self.bout)
    }

    pub fn enemy(&self) -> &Enemy<'_> {
        unstable::enemy(&self.bout)
    }

    /// The goals activated and the interrupts delivered so far, over all of a group.
    pub fn work(&self) -> [u64; 2] {
        let each = unstable::minds(&self.bout).iter().map(Enemy::work);
        each.fold([0; 2], |sum, it| [sum[0] + it.goal_activations, sum[1] + it.interrupts])
    }

    /// The enemy's top goal and its parents or, in a group, those of these seats.
    pub fn goal_path(&self, seats: u32) -> String {
        let Some(scene) = unstable::scene(&self.bout) else { return goal_path(self.enemy()) };
        let paths = seats_in(seats)
            .map(|it| format!("{}: {}", scene.group.name_at(it), goal_path(scene.mind(it))));
        Vec::from_iter(paths).join("; ")
    }

    pub fn is_done(&self) -> bool {
        self.tick() as usize == self.tape.commands.len()
    }

    pub fn is_about_to_decide(&self) -> bool {
        self.tape.decision_ticks.binary_search(&self.tick()).is_ok()
    }

    /// Plays the tick that the enemy has thought about. Only an enemy that does as it did in the
    /// real duel is worth timing.
    pub fn step(&mut self) -> Result<(), Error> {
        let (taped, mut given) = (self.tape.commands[self.tick() as usize], Given(None));
        let is_alike = if let Some(&taped) = self.tape.marks.get(self.tick() as usize) {
            unstable::play_on(&mut self.bout, &mut ())
                && unstable::scene(&self.bout).is_some_and(|it| mark(&it) == taped)
        } else {
            self.bout.press(taped[Side::Player as usize])?;
            unstable::play_on(&mut self.bout, &mut given) && given.0 == Some(taped)
        };
        if is_alike {
            return Ok(());
        }
        let message = "the enemy chose differently when its duel was played again, so its times cannot be repeated. Export a model that has no random operator";
        Err(unstable::fault(&self.bout, message).into())
    }
}

/// From the bottom up.
fn goal_path(enemy: &Enemy<'_>) -> String {
    let mut goals = enemy.goals();
    // Of the goals at one depth the last is the one in hand, and the others wait behind it.
    goals.reverse();
    goals.dedup_by_key(|goal| goal.depth);
    goals.into_iter().rev().map(|goal| goal.label).collect::<Vec<_>>().join(" > ")
}

/// The commands of the last tick.
struct Given(Option<[Command; 2]>);

impl Observer for Given {
    const SEES_EVERY_TICK: bool = true;

    fn stepped(&mut self, _: &State, commands: [Command; 2], _: &[Event]) {
        self.0 = Some(commands);
    }
}

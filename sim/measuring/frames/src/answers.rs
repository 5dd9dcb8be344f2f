//! What the player can do about each of the enemy's attacks: when each evasion works, and what then punishes it.

use sparring_combat::limits::POINTS_MILLI;
use sparring_combat::{
    Angle, Command, Contact, Delivery, EventKind, Events, Move, MoveId, Occasions, Role, Rules,
    Side, State, StrikeId, Vector,
};
use sparring_eval::proof::{Case, History, Input};
use sparring_measure::Measure;

use crate::punish::{self, Punish};

/// An attack that reaches much farther is still met from about here. It is our own choice.
const FARTHEST_UM: i64 = 6_000_000;
/// With no distance given, these quarters of the way from touching to the attack's full range are tried in turn.
const QUARTERS: [i64; 4] = [2, 3, 1, 0];

/// One of the enemy's attacks. Times are ticks from its cue, with its shortest hold and no hit-stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answers {
    pub attack: String,
    /// Between the fighters' centres as it starts.
    pub distance_um: i32,
    /// When it lets go, and by how much a longer hold can put off all from then on.
    pub release: Option<(u32, u32)>,
    /// When the enemy is free again.
    pub end_tick: u32,
    /// Its strikes that reach a player who stands in front of it.
    pub strikes: Vec<StrikeAnswers>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrikeAnswers {
    /// Its place among the attack's strikes, from 1, and their number.
    pub place: [usize; 2],
    /// When it hits a player who stands still.
    pub impact_tick: u32,
    pub answers: Vec<Answer>,
}

/// One input in one direction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// A move's name, or `block` or `run`.
    pub name: String,
    /// In eighths of a turn to the left, if it has a direction.
    pub eighths: Option<usize>,
    /// Each stretch of ticks on which a press works, up to and not including its end.
    pub windows: Vec<[u32; 2]>,
    /// After the attack's last strike alone, for a press in the middle of the last window.
    pub punishes: Vec<Punish>,
}

/// For each of the enemy's attacks, from this distance or else from the middle of its range.
pub fn of_enemy(rules: &Rules, distance_um: Option<i32>) -> Vec<Answers> {
    let attacks = rules.fighter(Side::Enemy).moves_by_id().filter(|(_, it)| it.is_attack());
    let measure = |(id, definition): (MoveId, &Move)| {
        let distances =
            distance_um.map_or_else(|| usual_distances_um(rules, definition), |it| vec![it]);
        let mut tries =
            distances.into_iter().map(|distance_um| from_distance(rules, id, distance_um));
        let first = tries.next().expect("there is a distance to try");
        if first.strikes.is_empty() {
            tries.find(|it| !it.strikes.is_empty()).unwrap_or(first)
        } else {
            first
        }
    };
    attacks.map(measure).collect()
}

fn usual_distances_um(rules: &Rules, definition: &Move) -> Vec<i32> {
    let [player, enemy] = Side::BOTH.map(|side| i64::from(rules.fighter(side).radius_um));
    let strike = &definition.strikes[0];
    let lunges = definition.motion.iter().map(|motion| {
        let ticks = motion.span.end.min(strike.window.end).saturating_sub(motion.span.start);
        i64::from(Vector::along(motion.direction, motion.speed_um_per_tick).x) * i64::from(ticks)
    });
    let (touching_um, range_um) =
        (player + enemy, strike.range_um() + lunges.sum::<i64>() + player);
    let along = |quarters: i64| touching_um + (range_um - touching_um).max(0) * quarters / 4;
    let room_um = i64::from(rules.arena_radius_um());
    let middle_um = along(QUARTERS[0]).min(FARTHEST_UM.max(touching_um));
    // To the decimetre, so that `--distance` can give the same.
    let rounded = |um: i64| (um.min(room_um) as u32).next_multiple_of(100_000) as i32;
    [middle_um].into_iter().chain(QUARTERS[1..].iter().copied().map(along)).map(rounded).collect()
}

fn from_distance(rules: &Rules, id: MoveId, distance_um: i32) -> Answers {
    let definition = rules.move_of(Side::Enemy, id);
    let (count, hold) = (definition.strikes.len(), definition.hold);
    let least_ticks = hold.map_or(0, |hold| hold.least_ticks);
    let drills = (0..count).map(|index| Drill::play(rules, id, index as u8, distance_um));
    let drills = Vec::from_iter(drills.flatten());
    let answer = |(place, drill): (usize, &Drill)| StrikeAnswers {
        place: [usize::from(drill.strike.index) + 1, count],
        impact_tick: drill.hit_tick - definition.cue_tick,
        answers: drill.answers(place + 1 == drills.len()),
    };
    Answers {
        attack: definition.name.clone(),
        distance_um,
        release: hold
            .map(|it| (it.tick + least_ticks - definition.cue_tick, it.most_ticks - least_ticks)),
        end_tick: definition.total_ticks() + least_ticks - definition.cue_tick,
        strikes: drills.iter().enumerate().map(answer).collect(),
    }
}

/// One strike of an attack, played into a rested player who stands still.
struct Drill {
    rules: Rules,
    start: State,
    history: History,
    strike: StrikeId,
    hit_tick: u32,
}

impl Drill {
    /// None if it misses.
    fn play(rules: &Rules, move_id: MoveId, index: u8, distance_um: i32) -> Option<Self> {
        let rules = drill_rules(rules, move_id, index.into());
        let start = State::facing_off(&rules, distance_um);
        let (mut state, mut history, mut events) =
            (start.clone(), History::default(), Events::new());
        let mut commands = [Command::Stand, Command::Start(move_id, Angle::ZERO)];
        while state.tick() == 0
            || !state.body(Side::Enemy).is_free()
            || !state.projectiles(Side::Enemy).is_empty()
        {
            history.note_commands(&rules, &state, commands);
            state.step(&rules, commands, &mut events);
            history.note_events(&events);
            commands = commands.map(Command::held);
            for event in events.iter() {
                if let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind {
                    return Some(Self { start, history, strike, hit_tick: event.tick, rules });
                }
            }
        }
        None
    }

    fn answers(&self, is_last: bool) -> Vec<Answer> {
        let Self { rules, history, strike, hit_tick, .. } = self;
        let measure =
            &Measure { escapes_by_blocking: true, escapes_by_running: true, ..Measure::default() };
        let case = Case {
            rules,
            measure,
            reaction_ticks: 0,
            history,
            strike: *strike,
            hit_tick: *hit_tick,
        };
        let (escapes, cue_tick) =
            (case.escapes(case.origin_tick()), rules.move_of(Side::Enemy, strike.move_id).cue_tick);
        let answer = |(name, eighths, input): (&str, Option<usize>, Input)| {
            let mut windows: Vec<[u32; 2]> = Vec::new();
            for tick in escapes.iter().filter(|it| it.input == input).map(|it| it.tick) {
                match windows.last_mut() {
                    Some([_, end]) if *end == tick => *end += 1,
                    _ => windows.push([tick, tick + 1]),
                }
            }
            let press_tick =
                windows.last().filter(|_| is_last).map(|[first, end]| first.midpoint(end - 1));
            let punishes =
                press_tick.map(|tick| punish::after(rules, &self.start, *strike, tick, input));
            windows.as_flattened_mut().iter_mut().for_each(|tick| *tick -= cue_tick);
            Answer { name: name.into(), eighths, windows, punishes: punishes.unwrap_or_default() }
        };
        inputs(rules).into_iter().map(answer).collect()
    }
}

fn inputs(rules: &Rules) -> Vec<(&str, Option<usize>, Input)> {
    let directions = || (0..8).map(|eighths| (Some(usize::from(eighths)), Angle::eighths(eighths)));
    let mut all = Vec::new();
    for &id in rules.evasions(Side::Player) {
        let Move { name, role, .. } = rules.move_of(Side::Player, id);
        match role {
            Role::Dodge => all.extend(
                directions().map(|(eighths, way)| (&**name, eighths, Input::Evade(id, way))),
            ),
            _ => all.push((name, None, Input::Evade(id, Angle::ZERO))),
        }
    }
    all.extend(rules.fighter(Side::Player).can_block().then_some(("block", None, Input::Block)));
    all.extend(directions().map(|(eighths, way)| ("run", eighths, Input::Run(way))));
    all
}

/// The real fighters, but nobody dies or freezes, the attack can start at once, and it has only the one strike.
fn drill_rules(rules: &Rules, id: MoveId, index: usize) -> Rules {
    let mut fighters = Side::BOTH.map(|side| rules.fighter(side).clone());
    for fighter in &mut fighters {
        (fighter.health_milli, fighter.input_buffer_ticks) = (POINTS_MILLI, 0);
        for strike in fighter.moves.iter_mut().flat_map(|it| &mut it.strikes) {
            (strike.damage_milli, strike.hit_stop_ticks, strike.inflicts) = (0, 0, None);
            strike.build_ups.clear();
        }
    }
    let enemy = &mut fighters[Side::Enemy as usize];
    let attack = &mut enemy.moves[id.index()];
    attack.stamina_cost_milli = attack.stamina_cost_milli.min(enemy.stamina_milli);
    (attack.role, attack.only, attack.charges) =
        (Role::Attack, Occasions::NONE, attack.charges.map(|it| it.max(1)));
    attack.follows.clear();
    for (_, other) in attack.strikes.iter_mut().enumerate().filter(|(place, _)| *place != index) {
        other.delivery = Delivery::default();
    }
    Rules::new(rules.arena_radius_um(), fighters, rules.statuses().into())
        .expect("moves that were within the limits still are")
}

//! Choosing the test vectors: moments of real duels, and then those moments with one value changed,
//! to cover each feature's range and to stand on both sides of each rule's boundary.

use std::collections::BTreeSet;

use sparring_ai::policy::Feature;
use sparring_combat::Side;
use sparring_eval::Error;

use crate::columns::{ACTIVITIES, Domain, Quantity, Row, Trait};
use crate::oracle::Reading;
use crate::subject::Subject;

// These are our own choices. They give some hundreds of rows in about a second.
const DUELS_FOR_EACH_BOT: u64 = 3;
const ROWS_FROM_DUELS: usize = 160;
const ROWS_FOR_EACH_SETTING: usize = 6;
const KNOB_SETTINGS: [f64; 4] = [0.0, 0.3, 0.8, 1.0];
const ROUNDS_OF_SWEEPS: usize = 3;
/// A column is read often if more than this share of the duels' turns depend on it.
const OFTEN: f64 = 0.02;
const POINTS_OF_A_SWEEP: i64 = 16;
const PARTS_OF_A_RANGE: f64 = 20.0;
/// How many steps a row may be moved from its boundary, until no slack can take it across.
const MOST_STEPS_BACK: i64 = 6;

pub(crate) struct Vector {
    /// Why it was chosen.
    pub case: String,
    pub row: Row,
    pub reading: Reading,
}

pub(crate) struct Vectors {
    pub all: Vec<Vector>,
    /// For each column. Those that are never read are at their defaults.
    pub uses: Vec<Use>,
}

/// How often anything depends on a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Never,
    /// Whether such a column is found at all can turn on the model's luck, so no file must have it.
    Seldom,
    Often,
}

/// Something that some vector shows.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Shown {
    Part {
        feature: usize,
        part: i64,
    },
    /// A column takes one of the [`Chooser::sides`] from one value to another.
    Boundary {
        column: usize,
        side: usize,
        values: [i64; 2],
        is_never: bool,
    },
    Effect {
        column: usize,
    },
}

struct Chooser<'a> {
    subject: &'a Subject,
    shown: BTreeSet<Shown>,
    vectors: Vec<Vector>,
}

pub(crate) fn choose(subject: &mut Subject) -> Result<Vectors, Error> {
    let turns = subject.own().sample(&subject.columns, DUELS_FOR_EACH_BOT)?;
    let mut chooser = Chooser { subject, shown: BTreeSet::new(), vectors: Vec::new() };
    let turns = Vec::from_iter(turns.iter().filter_map(|row| chooser.tried(row)));
    let moments = spread(turns.clone(), ROWS_FROM_DUELS);
    if moments.is_empty() {
        let path = subject.path.display();
        return Err(Error::Input(format!(
            "{path}: the policy's enemy never faces the player, so there are no moments to start from. Have it arrive sooner"
        )));
    }
    // At its best, the enemy is free and may do anything, and the fight is old enough for any move to be under way.
    let best =
        moments.iter().max_by_key(|it| it.1.vetoes.iter().filter(|veto| veto.is_none()).count());
    let first = best.expect("there is one").0.clone();
    moments.into_iter().for_each(|moment| chooser.keep("duel".into(), moment));
    chooser.keep_all_that_fighters_do(&first);
    // Some columns count only at another's boundary, so the rows that one round keeps are swept in the next.
    let mut swept = 0;
    for _ in 0..ROUNDS_OF_SWEEPS {
        for place in std::mem::replace(&mut swept, chooser.vectors.len())..swept {
            let row = chooser.vectors[place].row.clone();
            (subject.knobs..row.len()).for_each(|column| chooser.sweep(&row, column));
        }
    }
    let mut all = chooser.vectors;
    add_knob_settings(subject, &mut all)?;
    let uses = drop_idle_columns(subject, &mut all, turns)?;
    Ok(Vectors { all, uses })
}

fn spread<T>(rows: Vec<T>, most: usize) -> Vec<T> {
    let every = rows.len().div_ceil(most).max(1);
    rows.into_iter().step_by(every).collect()
}

fn add_knob_settings(subject: &mut Subject, all: &mut Vec<Vector>) -> Result<(), Error> {
    let own = all[0].row[..subject.knobs].to_vec();
    for (knob, value) in
        (0..subject.knobs).flat_map(|knob| KNOB_SETTINGS.map(|value| (knob, value)))
    {
        let mut knobs = own.clone();
        knobs[knob] = value;
        // A knob of the scenario's own may not go so far.
        let Ok((columns, oracle)) = subject.at(&knobs) else { continue };
        for mut row in spread(oracle.sample(columns, 1)?, ROWS_FOR_EACH_SETTING) {
            row[..knobs.len()].copy_from_slice(&knobs);
            let case = format!("range of {}", columns[knob].name);
            all.extend(oracle.read(columns, &row).ok().map(|reading| Vector {
                case,
                row,
                reading,
            }));
        }
    }
    Ok(())
}

/// A game should not have to log what no feature and no rule of this scenario reads. If only one of
/// the duels' `turns` shows that a column is read, that turn becomes a vector.
fn drop_idle_columns(
    subject: &mut Subject,
    all: &mut Vec<Vector>,
    turns: Vec<(Row, Reading)>,
) -> Result<Vec<Use>, Error> {
    let mut uses = vec![Use::Seldom; subject.columns.len()];
    let mut turns = Vec::from_iter(turns.into_iter().map(|(row, reading)| Vector {
        case: "duel".into(),
        row,
        reading,
    }));
    for (column, how_often) in uses.iter_mut().enumerate().skip(subject.knobs) {
        let readers = readers_of(subject, &turns, column)?;
        if readers.len() as f64 > OFTEN * turns.len() as f64 {
            *how_often = Use::Often;
        }
        if !readers_of(subject, all, column)?.is_empty() {
            continue;
        }
        match readers.first() {
            Some(&place) => all.push(turns.swap_remove(place)),
            None => {
                *how_often = Use::Never;
                all.iter_mut()
                    .chain(&mut turns)
                    .for_each(|it| it.row[column] = subject.columns[column].default);
            }
        }
    }
    Ok(uses)
}

/// The places of the vectors that would show otherwise without this column.
fn readers_of(
    subject: &mut Subject,
    vectors: &[Vector],
    column: usize,
) -> Result<Vec<usize>, Error> {
    let mut readers = Vec::new();
    for (place, Vector { row, reading, .. }) in vectors.iter().enumerate() {
        let (columns, oracle) = subject.at(row)?;
        let without = [&row[..column], &[columns[column].default], &row[column + 1..]].concat();
        if !oracle.read(columns, &without).is_ok_and(|it| it.shows_as(reading)) {
            readers.push(place);
        }
    }
    Ok(readers)
}

/// Which part of its range a value is in. One beyond each end stands for all that is clamped.
fn part_of(feature: &Feature, value: f64) -> i64 {
    match feature.high - feature.low {
        _ if value < feature.low => i64::MIN,
        _ if value > feature.high => i64::MAX,
        width if width < 1e6 => ((value - feature.low) / width * PARTS_OF_A_RANGE) as i64,
        _ => (libm::asinh(value) * 4.0) as i64,
    }
}

impl Chooser<'_> {
    /// None for a row that makes no sense, or in which someone is dead.
    fn tried(&self, row: &[f64]) -> Option<(Row, Reading)> {
        let (columns, oracle) = (&self.subject.columns, self.subject.own());
        let row = oracle.tidied(columns, row)?;
        let value = |side, of| row[self.place_of(side, of)];
        let [x, y] =
            [Trait::X, Trait::Y].map(|of| value(Side::Player, of) - value(Side::Enemy, of));
        let is_dead = |side| value(side, Trait::Activity) == (ACTIVITIES.len() - 1) as f64;
        // Between fighters who are nearer than this, no bearing is sure.
        let is_sound = x * x + y * y > 0.01 && !Side::BOTH.into_iter().any(is_dead);
        let reading = oracle.read(columns, &row).ok().filter(|_| is_sound)?;
        Some((row, reading))
    }

    fn place_of(&self, side: Side, of: Trait) -> usize {
        self.subject
            .columns
            .iter()
            .position(|it| it.quantity == Quantity::Of(side, of))
            .expect("each fighter has it")
    }

    fn changed(&self, row: &[f64], column: usize, value: f64) -> Option<(Row, Reading)> {
        let mut row = row.to_vec();
        row[column] = value;
        if let Quantity::Of(side, of) = self.subject.columns[column].quantity {
            let mut set = |of, value| row[self.place_of(side, of)] = value;
            if of == Trait::Move {
                [(Trait::Activity, 1.0), (Trait::MoveTime, 0.0), (Trait::HeldFor, 0.0)]
                    .into_iter()
                    .for_each(|it| set(it.0, it.1));
            }
            let is_in_a_move = !row[self.place_of(side, Trait::Move)].is_nan();
            // What is left of a move follows from the rest.
            if of == Trait::Activity
                || (is_in_a_move
                    && matches!(of, Trait::Move | Trait::MoveTime | Trait::HeldFor | Trait::FreeIn))
            {
                row[self.place_of(side, Trait::FreeIn)] = 0.0;
            }
        }
        self.tried(&row)
    }

    fn keep(&mut self, case: String, (row, reading): (Row, Reading)) {
        for (feature, (it, &value)) in
            self.subject.own().policy().features.iter().zip(&reading.unclamped).enumerate()
        {
            self.shown.insert(Shown::Part { feature, part: part_of(it, value) });
        }
        self.vectors.push(Vector { case, row, reading });
    }

    /// Each activity, and each of the player's moves at both ends of each stage. Bots do only some of them.
    fn keep_all_that_fighters_do(&mut self, row: &[f64]) {
        for (side, (activity, (name, _))) in
            Side::BOTH.into_iter().flat_map(|side| (0..).zip(ACTIVITIES).map(move |it| (side, it)))
        {
            if let Some(moment) =
                self.changed(row, self.place_of(side, Trait::Activity), activity.into())
            {
                self.keep(format!("activity {name}"), moment);
            }
        }
        let oracle = self.subject.own();
        let [of_move, of_time] =
            [Trait::Move, Trait::MoveTime].map(|it| self.place_of(Side::Player, it));
        for (id, it) in oracle.rules().fighter(Side::Player).moves_by_id() {
            let Some((begun, _)) = self.changed(row, of_move, id.0.into()) else { continue };
            let ends = [1, it.windup_ticks, it.windup_ticks + it.active_ticks, it.total_ticks()];
            let ticks =
                BTreeSet::from_iter(ends.into_iter().flat_map(|end| [end.saturating_sub(1), end]));
            for &tick in ticks.range(..it.total_ticks()) {
                if let Some(moment) =
                    self.changed(&begun, of_time, f64::from(tick) / f64::from(oracle.tick_hz()))
                {
                    self.keep(format!("move {}", it.name), moment);
                }
            }
        }
    }

    /// For each action the rule that stops it, and then for each feature which side of its ends and its middle it is on.
    fn sides(&self, reading: &Reading) -> Vec<i64> {
        let features = self.subject.own().policy().features.iter().zip(&reading.unclamped);
        let sides = features.map(|(it, &value)| {
            [value >= it.low, 2.0 * value > it.low + it.high, value > it.high]
                .map(i64::from)
                .iter()
                .sum()
        });
        reading.vetoes.iter().map(|it| it.map_or(-1, |rule| rule as i64)).chain(sides).collect()
    }

    fn sweep(&mut self, row: &[f64], column: usize) {
        let (subject, policy) = (self.subject, self.subject.own().policy());
        let domain = &subject.columns[column].domain;
        let (low, high, step) = domain.grid(subject.own().tick_hz());
        let steps = ((high - low) / step).round() as i64;
        let at = |chooser: &Self, place: i64| {
            chooser.changed(row, column, low + place.clamp(0, steps) as f64 * step)
        };
        let points = if matches!(domain, Domain::Choice { .. }) {
            steps
        } else {
            steps.min(POINTS_OF_A_SWEEP)
        };
        // Most of what time decides, it decides soon.
        let power = if matches!(domain, Domain::Time { .. }) && steps > points { 2 } else { 1 };
        let places = (0..=points).map(|point| steps * point.pow(power) / points.max(1).pow(power));
        let mut tried = Vec::from_iter(places.filter_map(|place| Some((place, at(self, place)?))));
        if let Domain::Time { can_be_never: true, .. } = domain {
            tried.extend(
                self.changed(row, column, f64::NAN)
                    .map(|it| (tried.last().map_or(0, |last| last.0) + 1, it)),
            );
        }

        for (_, moment) in &tried {
            let is_new = |&(feature, it): &(usize, &Feature)| {
                !self.shown.contains(&Shown::Part {
                    feature,
                    part: part_of(it, moment.1.unclamped[feature]),
                })
            };
            if let Some((_, feature)) = policy.features.iter().enumerate().find(is_new) {
                self.keep(format!("range of {}", feature.name), moment.clone());
            }
        }
        for pair in tried.windows(2) {
            let [(first, before), (last, after)] = pair else { continue };
            let sides = [self.sides(&before.1), self.sides(&after.1)];
            for side in (0..sides[0].len()).filter(|&side| sides[0][side] != sides[1][side]) {
                let mut values = [sides[0][side], sides[1][side]];
                values.sort_unstable();
                // Between two vetoes the action is illegal on both sides.
                if (side < policy.actions.len() && values[0] >= 0)
                    || !self.shown.insert(Shown::Boundary {
                        column,
                        side,
                        values,
                        is_never: after.0[column].is_nan(),
                    })
                {
                    continue;
                }
                let (mut inside, mut outside) = (*first, *last);
                while outside - inside > 1 {
                    let middle = inside.midpoint(outside);
                    let is_inside = at(self, middle)
                        .is_some_and(|it| self.sides(&it.1)[side] == sides[0][side]);
                    *(if is_inside { &mut inside } else { &mut outside }) = middle;
                }
                let names = policy
                    .actions
                    .iter()
                    .map(|it| &it.name)
                    .chain(policy.features.iter().map(|it| &it.name));
                let case = format!(
                    "boundary of {} in {}",
                    names.clone().nth(side).expect("each side has a name"),
                    subject.columns[column].name
                );
                for (from, way, end) in [(inside, -1, before), (outside, 1, after)] {
                    let is_end = from == if way < 0 { *first } else { *last };
                    let near = (0..MOST_STEPS_BACK)
                        .filter(|_| !is_end)
                        .filter_map(|back| at(self, from + way * back));
                    let moment = near
                        .into_iter()
                        .find(|it| self.is_decisive(it, side))
                        .unwrap_or_else(|| end.clone());
                    self.keep(case.clone(), moment);
                }
                self.shown.insert(Shown::Effect { column });
            }
            if !before.1.shows_as(&after.1) && self.shown.insert(Shown::Effect { column }) {
                for moment in [before, after] {
                    self.keep(
                        format!("effect of {}", subject.columns[column].name),
                        moment.clone(),
                    );
                }
            }
        }
    }

    /// Whether a game that has every value off by no more than its slack is on the same side of this boundary.
    fn is_decisive(&self, (row, reading): &(Row, Reading), side: usize) -> bool {
        let (own, rows) = (self.sides(reading)[side], self.subject.neighbours(row, 0.0));
        rows.iter()
            .filter_map(|it| self.subject.own().read(&self.subject.columns, it).ok())
            .all(|it| self.sides(&it)[side] == own)
    }
}

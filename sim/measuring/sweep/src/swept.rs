//! What a finished sweep came to, cell by cell.

use sparring_eval::output::Table;
use sparring_gate::Grade;
use sparring_report::figures::counted;

use crate::record::Record;
use crate::{Effect, Fairness, Figure, Plan, Ruling, Standing};

/// The metrics that the report draws, with their titles. Only these are kept in memory.
pub(crate) const CHARTED: [(&str, &str); 11] = [
    ("player_win_rate", "Player wins"),
    ("unavoidable_hit_rate", "Unavoidable hits"),
    ("cheap_damage_share", "Cheap damage"),
    ("one_shot_rate", "Duels with a one-shot"),
    ("timeout_rate", "Duels that time out"),
    ("duel_seconds", "Duel length, in seconds"),
    ("player_damage_taken", "Damage taken"),
    ("enemy_attacks_per_minute", "Enemy attacks a minute"),
    ("reaction_violation_rate", "Reaction violations"),
    ("stunlock_rate", "Duels with a stunlock"),
    ("min_telegraph_ms", "Shortest telegraph, in ms"),
];

pub struct Swept {
    pub plan: Plan,
    pub cells: Vec<CellSummary>,
    /// For a sensitivity sweep: by bot and metric, the largest first.
    pub effects: Vec<Effect>,
}

pub struct CellSummary {
    /// For each bot.
    pub duels: u64,
    pub digest: u64,
    pub is_precise: bool,
    pub bots: Vec<BotSummary>,
    pub ruling: Ruling,
}

pub struct BotSummary {
    pub name: String,
    pub standing: Standing,
    /// None if all is well.
    pub(crate) ruling: Option<Ruling>,
    pub(crate) most_unavoidable: Option<f64>,
    pub(crate) figures: [Option<Figure>; CHARTED.len()],
}

impl BotSummary {
    pub fn win_rate(&self) -> Option<Figure> {
        self.figures[0]
    }
}

impl CellSummary {
    pub(crate) fn of(record: &Record) -> Self {
        let bots = record.bots.iter().map(|bot| BotSummary {
            name: bot.name.clone(),
            standing: bot.standing.clone(),
            ruling: match record.ruling {
                Some(_) => bot.ruling.clone(),
                None => Some(Ruling::of_release_1([&bot.standing].into_iter())),
            },
            most_unavoidable: bot.most_unavoidable,
            figures: CHARTED.map(|(metric, _)| bot.figure(metric)),
        });
        let Record { duels, digest, is_precise, .. } = *record;
        let of_release_1 = || Ruling::of_release_1(record.bots.iter().map(|bot| &bot.standing));
        let ruling = record.ruling.clone().unwrap_or_else(of_release_1);
        Self { duels, digest, is_precise, bots: bots.collect(), ruling }
    }

    pub fn bot(&self, name: &str) -> Option<&BotSummary> {
        self.bots.iter().find(|bot| bot.name == name)
    }

    /// That of its worst bot, against the budgets that bind.
    pub fn fairness(&self) -> Fairness {
        self.bots.iter().map(|bot| bot.standing.fairness).max().unwrap_or_default()
    }

    /// The budgets behind that verdict.
    pub fn reasons(&self) -> String {
        let worst = self.bots.iter().filter(|bot| bot.standing.fairness == self.fairness());
        worst.flat_map(|bot| bot.standing.reasons.clone()).collect::<Vec<_>>().join("; ")
    }
}

/// Starts a row with a cell's labels. A negative number is not taken for a formula.
pub(crate) fn start_row<'a>(table: &'a mut Table, labels: &[(&str, bool)]) -> &'a mut Table {
    labels.iter().fold(table, |table, &(label, is_number)| match is_number {
        true => table.number(label),
        false => table.text(label),
    })
}

impl Swept {
    /// Every bot of any cell, in the order in which they first play.
    pub fn bots(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for bot in self.cells.iter().flat_map(|cell| &cell.bots) {
            if !names.contains(&bot.name.as_str()) {
                names.push(bot.name.as_str());
            }
        }
        names
    }

    pub fn duels(&self) -> u64 {
        self.cells.iter().map(|cell| cell.duels * cell.bots.len() as u64).sum()
    }

    /// The cell with the worst answer, and on a tie the first.
    pub(crate) fn worst_cell(&self) -> (usize, &CellSummary) {
        let cells = self.cells.iter().enumerate().rev();
        cells.max_by_key(|(_, cell)| cell.ruling.grade).expect("a sweep has a cell")
    }

    /// How the cells were judged, in a sentence.
    pub fn verdict(&self) -> String {
        let all = counted(self.cells.len() as u64, "cell");
        let parts = [
            (Grade::Bad, "A limit is broken in"),
            (Grade::Excused, "Something is excused or waived in"),
            (Grade::Unsure, "The duels cannot tell in"),
        ];
        let parts = parts.into_iter().filter_map(|(grade, words)| {
            let count = self.cells.iter().filter(|cell| cell.ruling.grade == grade).count();
            (count > 0).then(|| format!("{words} {count} of {all}"))
        });
        parts.reduce(|all, part| format!("{all}. {part}")).unwrap_or("Every cell is fair".into())
    }

    /// The worst cell's answer, the move to blame and what to try. Empty if all is well.
    pub fn lead(&self) -> Vec<String> {
        let (place, CellSummary { ruling, .. }) = self.worst_cell();
        if ruling.grade == Grade::Good {
            return Vec::new();
        }
        let labels = self.plan.columns().into_iter().zip(self.plan.labels(place));
        let labels = labels.filter(|(_, label)| !label.is_empty());
        let labels: Vec<_> = labels.map(|(key, label)| format!("{key} = {label}")).collect();
        let cell = if labels.is_empty() {
            "As it stands".into()
        } else {
            format!("With {}", labels.join(", "))
        };
        [vec![format!("{cell}: {}.", ruling.headline)], ruling.details.clone()].concat()
    }

    /// What is odd about the cells that were played.
    pub fn warnings(&self) -> Vec<String> {
        let cells = &self.cells;
        let is_flat = cells.len() > 1 && cells.iter().all(|cell| cell.digest == cells[0].digest);
        let flat =
            "every cell played the very same duels, so what varies does not change the fight";
        let imprecise = cells.iter().filter(|cell| !cell.is_precise).count() as u64;
        let rough = (imprecise > 0).then(|| {
            format!(
                "{} did not reach the precision, as the metric is undefined there or the rounds ran out. --duels allows more",
                counted(imprecise, "cell")
            )
        });
        is_flat.then(|| flat.to_owned()).into_iter().chain(rough).collect()
    }
}

//! What kills players: each of the enemy's moves and each status effect, by its deaths and its damage.

use std::path::Path;

use maud::{Markup, html};
use sparring_eval::Error;

use super::run::Run;
use crate::figures::{count, counted, number, percent};
use crate::files::{has_column, scan};
use crate::page;

/// Rows past these are left to `moves.csv`.
const MOST_ROWS: usize = 12;
/// Stands for the harm that has no row in `moves.csv`, as in a run of release 1.
const STATUSES: &str = "status effects";

/// The columns of `moves.csv` that count hits with something wrong, and their headings.
const FLAWS: [(&str, &str); 3] = [
    ("unavoidable_hits", "hits with no escape"),
    ("too_fast_hits", "too fast"),
    ("excused_hits", "no escape, but excused"),
];

#[derive(Default)]
struct Source {
    name: String,
    uses: u64,
    hits: u64,
    damage: f64,
    kills: u64,
    /// For each of [`FLAWS`]. None in a run of release 1.
    flawed_hits: Option<[u64; FLAWS.len()]>,
}

/// Over all bots, the deadliest first. What did no harm is left out.
pub(super) struct Harm(Vec<Source>);

impl Harm {
    pub fn read(folder: &Path, run: &Run) -> Result<Self, Error> {
        let mut sources: Vec<Source> = Vec::new();
        let path = folder.join("moves.csv");
        // A file of release 1 has only moves. No fighter is called `status`, so that column can stand in.
        let kind = if has_column(&path, "kind") { "kind" } else { "fighter" };
        let columns = ["fighter", "move", "uses", "hits", "damage", "kills", kind];
        scan(&path, columns, |[fighter, name, uses, hits, damage, kills, kind]| {
            if fighter == "enemy" {
                let is_status = kind == "status";
                let name = if is_status { format!("{name} (status)") } else { name.into() };
                let source = match sources.iter().position(|it| it.name == name) {
                    Some(place) => &mut sources[place],
                    None => sources.push_mut(Source { name, ..Source::default() }),
                };
                source.uses += if is_status { 0 } else { uses.parse::<u64>().ok()? };
                source.hits += hits.parse::<u64>().ok()?;
                source.damage += damage.parse::<f64>().ok()?;
                source.kills += kills.parse::<u64>().ok()?;
            }
            Some(())
        })?;

        let [first, second, third] = FLAWS.map(|flaw| flaw.0);
        if has_column(&path, first) {
            scan(
                &path,
                ["fighter", "move", kind, first, second, third],
                |[fighter, name, kind, counts @ ..]| {
                    if fighter == "enemy" && kind != "status" {
                        let source = sources.iter_mut().find(|it| it.name == name)?;
                        for (sum, count) in
                            source.flawed_hits.get_or_insert_default().iter_mut().zip(counts)
                        {
                            *sum += count.parse::<u64>().ok()?;
                        }
                    }
                    Some(())
                },
            )?;
        }

        let total = |metric| {
            let means = run.bots.iter().filter_map(|bot| run.figure(bot, metric));
            means.map(|figure| figure.value).sum::<f64>() * run.manifest.duels as f64
        };
        let duels = run.manifest.duels as f64 * run.bots.len() as f64;
        let deaths = (duels - total("player_win_rate") - total("timeout_rate")).round() as u64;
        let mut harm = Self(sources);
        let (kills, damage) = (harm.kills(), harm.damage());
        // `summary.csv` rounds its figures, so a trace of damage left over is none.
        let rest = Some(total("player_damage_taken") - damage).filter(|&it| it > 1e-6 * damage);
        harm.0.push(Source {
            name: STATUSES.into(),
            damage: rest.unwrap_or(0.0),
            kills: deaths.saturating_sub(kills),
            ..Source::default()
        });
        harm.0.retain(|source| source.damage > 0.0 || source.kills > 0);
        harm.0.sort_by(|a, b| b.kills.cmp(&a.kills).then(b.damage.total_cmp(&a.damage)));
        Ok(harm)
    }

    fn kills(&self) -> u64 {
        self.0.iter().map(|source| source.kills).sum()
    }

    fn damage(&self) -> f64 {
        self.0.iter().map(|source| source.damage).sum()
    }

    /// False if more of this move's hits were too fast or excused than were unavoidable.
    pub fn is_mostly_unavoidable(&self, attack: &str) -> bool {
        let hits = self.0.iter().find(|source| source.name == attack).and_then(|it| it.flawed_hits);
        hits.is_none_or(|[unavoidable, too_fast, excused]| unavoidable >= too_fast + excused)
    }

    /// A sentence on the first row.
    pub fn chief_killer(&self) -> Option<String> {
        let chief = self.0.first().filter(|source| source.kills > 0)?;
        Some(format!(
            "What kills players most: {}, with {} of {} and {} of the damage.",
            chief.name,
            percent(chief.kills as f64 / self.kills() as f64),
            counted(self.kills(), "death"),
            percent(chief.damage / self.damage()),
        ))
    }

    pub fn card(&self) -> Markup {
        if self.0.is_empty() {
            return page::wide_card("Deaths and damage", "", page::absent("No bot was ever hurt."));
        }
        let header = ["move", "share of deaths", "deaths", "share of damage", "hits for each use"];
        let flawed = |source: &Source, flaw: usize| source.flawed_hits.map_or(0, |hits| hits[flaw]);
        let is_seen = |&flaw: &usize| self.0.iter().any(|source| flawed(source, flaw) > 0);
        let flaws: Vec<_> = (0..FLAWS.len()).filter(is_seen).collect();
        let header: Vec<_> =
            header.into_iter().chain(flaws.iter().map(|&it| FLAWS[it].1)).collect();
        let (kills, damage) = (self.kills().max(1), self.damage());
        let rows = self.0.iter().take(MOST_ROWS).map(|source| {
            let hits = (source.uses > 0).then(|| number(source.hits as f64 / source.uses as f64));
            let cells = [
                html! { strong { (source.name) } },
                share_bar(source.kills as f64 / kills as f64),
                html! { (count(source.kills)) },
                html! { (percent(source.damage / damage)) },
                html! { (hits.as_deref().unwrap_or("–")) },
            ];
            let shares = flaws.iter().map(|&flaw| match source.hits {
                0 => html! { "–" },
                hits => html! { (percent(flawed(source, flaw) as f64 / hits as f64)) },
            });
            cells.into_iter().chain(shares).collect()
        });
        let content = html! {
            div #harm { (page::table(&header, 2, rows)) }
            @if self.0.len() > MOST_ROWS { p.muted { "moves.csv lists the others." } }
        };
        let note = "Each death goes to what dealt the last blow. All bots together.";
        page::wide_card("Deaths and damage", note, content)
    }
}

pub(super) fn share_bar(share: f64) -> Markup {
    html! { span.share { i style=(format!("width:{:.1}%", share * 100.0)) {} } (percent(share)) }
}

//! `duels.csv` and `incidents.csv`, which grow with the run and so are streamed.

use sparring_combat::Side;
use sparring_measure::Detail;

use super::{Folder, StagedFile, Table};
use crate::duel::Played;
use crate::metrics::{Counters, IncidentKind};
use crate::{Contest, Error};

pub const DUELS: &str = "duels.csv";
pub const INCIDENTS: &str = "incidents.csv";
/// The columns of release 1. [`DETAIL`] follows them.
pub const INCIDENT_HEADER: [&str; 8] =
    ["bot", "duel", "tick", "kind", "move", "cause", "decided_by", "length"];
pub const DETAIL: &str = "detail";

/// The rows of some duels, as bytes. Workers make them, so that the writer has only to copy.
pub struct Rows {
    duels: Vec<u8>,
    incidents: Vec<u8>,
}

impl Rows {
    pub fn new(contest: &Contest, bot: usize, played: &[Played]) -> Self {
        let (name, behaviour) = (&contest.scenario.bots[bot].name, &contest.scenario.behaviour);
        let group = contest.scenario.group.as_ref();
        let (mut duels, mut incidents) = (Table::without_header(), Table::without_header());
        for Played { duel, counters, incidents: found } in played {
            duels.text(name).count(*duel).text(counters.outcome.name()).count(counters.ticks);
            duels.count(counters.decisions).count(counters.hits).count(counters.unavoidable_hits);
            duels.number(format_args!("{:016x}", counters.digest));
            counters.further().fold(&mut duels, Table::count);
            duels.optional(counters.min_telegraph_ticks);
            for phase in 0..phase_columns(contest).count() {
                duels.number(counters.phases >> phase & 1);
            }
            let of_group = counters.of_group().filter(|_| group.is_some());
            counters.later().chain(of_group).fold(&mut duels, Table::count).end_row();

            for incident in found {
                let (cause, length) = match incident.kind {
                    IncidentKind::UnavoidableHit(cause) => (cause.name(), None),
                    IncidentKind::ReactionViolation => ("", None),
                    IncidentKind::Stunlock { hits } => ("", Some(hits)),
                };
                let attack = contest.rules(bot).move_of(Side::Enemy, incident.move_id);
                let decided_by = incident.decided_by.map(|origin| origin.label(behaviour));
                incidents.text(name).number(duel).number(incident.tick).text(incident.kind.name());
                incidents.text(&attack.name).text(cause).text(&decided_by.unwrap_or_default());
                incidents.optional(length).text(incident.detail.map_or("", Detail::name));
                group
                    .iter()
                    .fold(&mut incidents, |row, it| row.text(&it.name_at(incident.seat)))
                    .end_row();
            }
        }
        Self { duels: duels.into_bytes(), incidents: incidents.into_bytes() }
    }
}

/// The names of the phases, for an enemy that has several.
fn phase_columns(contest: &Contest) -> impl Iterator<Item = &str> {
    let phases = &contest.scenario.behaviour.phases;
    phases.iter().filter(|_| phases.len() > 1).map(|phase| phase.name.as_str())
}

pub struct Files {
    duels: StagedFile,
    incidents: StagedFile,
}

impl Files {
    /// Stages both files, with their headers.
    pub fn create(folder: &Folder, contest: &Contest) -> Result<Self, Error> {
        let first = ["bot", "duel", "outcome", "ticks", "decisions", "hits", "unavoidable_hits"];
        let header = first.iter().chain(&["digest"]).chain(Counters::FURTHER);
        let header = header.chain(&["min_telegraph_ticks"]).map(|name| name.to_string());
        let header = header.chain(phase_columns(contest).map(|name| format!("reached_{name}")));
        let is_of_a_group = contest.scenario.group.is_some();
        let of_group = Counters::OF_GROUP.iter().filter(|_| is_of_a_group);
        let header =
            header.chain(Counters::LATER.iter().chain(of_group).map(|name| name.to_string()));
        let mut files = Self { duels: folder.create(DUELS)?, incidents: folder.create(INCIDENTS)? };
        files.append(&Rows {
            duels: Table::new(header).into_bytes(),
            incidents: Table::new(
                INCIDENT_HEADER.into_iter().chain([DETAIL]).chain(is_of_a_group.then_some("enemy")),
            )
            .into_bytes(),
        })?;
        Ok(files)
    }

    pub fn append(&mut self, rows: &Rows) -> Result<(), Error> {
        self.duels.append(&rows.duels)?;
        self.incidents.append(&rows.incidents)
    }

    pub fn close(self) -> Result<(), Error> {
        self.duels.close()?;
        self.incidents.close()
    }
}

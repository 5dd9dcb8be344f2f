//! Finds the worst few duels of a run, and records them.

use std::cmp::Reverse;
use std::path::Path;

use maud::Markup;
use sparring_eval::output::rows::DUELS;
use sparring_eval::{Contest, Error};

use super::REPORT;
use crate::files::scan;
use crate::replay::{self, Recording, viewer};

const MOST_DUELS: usize = 4;
/// With the rest of the page, this keeps a report under 3 MB.
const MOST_BYTES: usize = 2_000_000;

pub(super) struct Worst {
    /// Ready to embed, the worst first.
    pub recordings: Vec<Markup>,
    pub shortfall: Option<String>,
}

struct Candidate {
    bot: String,
    duel: u64,
    digest: String,
    /// Its incidents, then its hits.
    badness: (u64, u64),
}

impl Candidate {
    fn is(&self, recording: &Recording) -> bool {
        (&recording.bot, &recording.digest) == (&self.bot, &self.digest)
            && recording.duel == self.duel.to_string()
    }

    fn replay(&self, contest: Option<&Contest>) -> Result<Recording, &'static str> {
        let contest = contest.ok_or("the scenario was not at hand")?;
        let bot = contest.scenario.bots.iter().position(|bot| bot.name == self.bot);
        let recording = bot.and_then(|bot| replay::record(contest, bot, self.duel).ok());
        recording.filter(|it| self.is(it)).ok_or("a replay did not give the digest in duels.csv")
    }
}

/// Each bot's worst duel, which on a tie is the lowest.
fn candidates(folder: &Path) -> Result<Vec<Candidate>, Error> {
    let mut found: Vec<Candidate> = Vec::new();
    let columns = [
        "bot",
        "duel",
        "digest",
        "hits",
        "unavoidable_hits",
        "reaction_violations",
        "stunlock_chains",
    ];
    scan(&folder.join(DUELS), columns, |[bot, duel, digest, hits, incidents @ ..]| {
        let incidents =
            incidents.iter().map(|count| count.parse::<u64>().ok()).sum::<Option<_>>()?;
        let badness = (incidents, hits.parse().ok()?);
        let is_same_bot = found.last().is_some_and(|last| last.bot == bot);
        if !is_same_bot || found.pop_if(|last| last.badness < badness).is_some() {
            found.push(Candidate {
                bot: bot.into(),
                duel: duel.parse().ok()?,
                digest: digest.into(),
                badness,
            });
        }
        Some(())
    })?;
    found.sort_by_key(|candidate| Reverse(candidate.badness));
    found.truncate(MOST_DUELS);
    Ok(found)
}

pub(super) fn record(folder: &Path, contest: Option<&Contest>) -> Result<Worst, Error> {
    let kept =
        viewer::embedded_in(&std::fs::read_to_string(folder.join(REPORT)).unwrap_or_default());
    let (mut recordings, mut bytes) = (Vec::new(), 0);
    let (mut missing, mut reason) = (Vec::new(), None);
    for candidate in candidates(folder)? {
        let earlier = |reason| kept.iter().find(|it| candidate.is(it)).cloned().ok_or(reason);
        let embedded = candidate.replay(contest).or_else(earlier).map(|it| viewer::embed(&it));
        match embedded {
            Ok(embedded) if bytes + embedded.0.len() <= MOST_BYTES => {
                bytes += embedded.0.len();
                recordings.push(embedded);
            }
            _ => {
                reason = reason.or(Some(embedded.err().unwrap_or("the page would pass 3 MB")));
                missing.push(format!("duel {} of {}", candidate.duel, candidate.bot));
            }
        }
    }
    let shortfall = reason.map(|reason| {
        format!(
            "Not recorded, since {reason}: {}. To watch one, run `sparring replay SCENARIO --from FOLDER --bot BOT --duel DUEL --html duel.html`.",
            missing.join(", ")
        )
    });
    Ok(Worst { recordings, shortfall })
}

//! Finds the worst few duels of a run, and records them.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::Path;

use sparring_eval::output::REPORT;
use sparring_eval::output::rows::DUELS;
use sparring_eval::{Contest, Error};
use sparring_gate::account::Exhibit;

use crate::files::{find, scan};
use crate::replay::{self, Recording, viewer};

const MOST_DUELS: usize = 4;
/// With the rest of the page, this keeps a report under 3 MB.
const MOST_BYTES: usize = 2_000_000;

pub(super) struct Worst {
    /// Ready to embed, the worst first.
    pub recordings: Vec<viewer::Embedded>,
    /// What each of them shows, if they were chosen for a gate's failures.
    pub captions: Vec<String>,
    pub shortfall: Option<String>,
}

#[derive(Default)]
struct Candidate {
    bot: String,
    duel: u64,
    digest: String,
    /// Its incidents, then its hits.
    badness: (u64, u64),
    reason: Option<String>,
    /// The tick to open it on.
    tick: Option<u32>,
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
                ..Candidate::default()
            });
        }
        Some(())
    })?;
    found.sort_by_key(|candidate| Reverse(candidate.badness));
    found.truncate(MOST_DUELS);
    Ok(found)
}

fn of_exhibit(folder: &Path, exhibit: &Exhibit) -> Result<Candidate, Error> {
    let Exhibit { bot, duel, reason, digest, tick } = exhibit.clone();
    let number = duel.to_string();
    let digest = match digest {
        None => find(&folder.join(DUELS), ["bot", "duel", "digest"], |row| match row {
            [name, duel, digest] if name == bot && duel == number => {
                Some(ControlFlow::Break(digest.to_owned()))
            }
            _ => Some(ControlFlow::Continue(())),
        })?,
        given => given,
    };
    let digest = digest.unwrap_or_default();
    Ok(Candidate { bot, duel, digest, reason: Some(reason), tick, ..Candidate::default() })
}

/// Records these exhibits, or with none each bot's worst duel. One that the contest does not play
/// is taken from those `given`, or from the folder's page.
pub(super) fn record(
    folder: &Path,
    contest: Option<&Contest>,
    exhibits: Option<&[Exhibit]>,
    given: &[Recording],
) -> Result<Worst, Error> {
    let mut kept =
        viewer::embedded_in(&std::fs::read_to_string(folder.join(REPORT)).unwrap_or_default());
    kept.extend_from_slice(given);
    let candidates = match exhibits {
        Some(all) => all.iter().take(MOST_DUELS).map(|it| of_exhibit(folder, it)).collect(),
        None => candidates(folder),
    };
    let (mut recordings, mut captions, mut bytes) = (Vec::new(), Vec::new(), 0);
    let (mut missing, mut reason) = (Vec::new(), None);
    for candidate in candidates? {
        let earlier = |reason| kept.iter().find(|it| candidate.is(it)).cloned().ok_or(reason);
        let embedded = candidate.replay(contest).or_else(earlier);
        let embedded =
            embedded.map(|it| viewer::embed(&Recording { opens_at: candidate.tick, ..it }));
        match embedded {
            Ok(embedded) if bytes + embedded.bytes() <= MOST_BYTES => {
                bytes += embedded.bytes();
                recordings.push(embedded);
                let Candidate { bot, duel, reason, .. } = candidate;
                captions.extend(reason.map(|reason| format!("{bot}, duel {duel}: {reason}.")));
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
    Ok(Worst { recordings, captions, shortfall })
}

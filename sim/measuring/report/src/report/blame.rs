//! Which move, chosen by what, causes the incidents.

use std::cmp::Reverse;
use std::path::Path;

use maud::{Markup, html};
use sparring_eval::Error;
use sparring_eval::output::rows::{DETAIL, INCIDENTS};
use sparring_measure::{Cause, Detail};

use super::harm::share_bar;
use super::run::Run;
use crate::figures::{count, counted};
use crate::files::{has_column, scan};
use crate::page;

/// Rows past these are summed in a sentence.
const MOST_ROWS: usize = 12;

#[derive(Default)]
struct Culprit {
    attack: String,
    decided_by: String,
    /// Unavoidable hits, for each of [`Cause::ALL`].
    causes: [u64; Cause::ALL.len()],
    /// The same, for each of [`Detail::ALL`].
    details: [u64; Detail::ALL.len()],
    violations: u64,
    stunlocks: u64,
    /// Its first incident.
    example: String,
}

impl Culprit {
    fn unavoidable(&self) -> u64 {
        self.causes.iter().sum()
    }

    fn total(&self) -> u64 {
        self.unavoidable() + self.violations + self.stunlocks
    }

    /// The commonest, with its commonest detail.
    fn main_cause(&self) -> Option<(Cause, Option<Detail>)> {
        let causes = Cause::ALL.into_iter().zip(self.causes).filter(|it| it.1 > 0);
        let (cause, hits) = causes.max_by_key(|it| it.1)?;
        let details =
            Detail::ALL.into_iter().zip(self.details).filter(|&(detail, count)| match detail {
                Detail::Overlap => cause == Cause::NoWindow && 2 * count >= hits,
                _ => cause == Cause::Committed && count > 0,
            });
        Some((cause, details.max_by_key(|it| it.1).map(|it| it.0)))
    }

    fn cause_in_brief(&self) -> String {
        match self.main_cause() {
            Some((cause, Some(detail))) => format!("{}: {}", cause.name(), detail.name()),
            Some((cause, None)) => cause.name().into(),
            None => "–".into(),
        }
    }

    /// What its unavoidable hits mostly do.
    fn habit(&self) -> Option<&'static str> {
        Some(match self.main_cause()? {
            (_, Some(Detail::Overlap)) => {
                "overlap another enemy's attack, so that an escape from one runs into the other"
            }
            (Cause::Stunned, _) => "land on a player who is still stunned",
            (Cause::Committed, None) => "catch the player in a move of their own",
            (Cause::Committed, Some(Detail::Healing)) => "catch the player healing",
            (Cause::Committed, Some(Detail::Attacking)) => "catch the player attacking",
            (Cause::Committed, Some(Detail::Evading)) => "catch the player in a mistimed evasion",
            (Cause::Committed, Some(Detail::Trapped)) => "catch a player who had to evade",
            (Cause::Exhausted, _) => "catch the player out of stamina",
            (Cause::NoWindow, _) => "are too quick or too long for any evasion",
        })
    }
}

/// The worst first.
pub(super) struct Blame(Vec<Culprit>);

impl Blame {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let mut culprits: Vec<Culprit> = Vec::new();
        let path = folder.join(INCIDENTS);
        // A file of release 1 has no details. No cause is named like one, so the cause can stand in.
        let detail = if has_column(&path, DETAIL) { DETAIL } else { "cause" };
        let columns = ["bot", "duel", "tick", "kind", "move", "cause", "decided_by", detail];
        scan(&path, columns, |[bot, duel, tick, kind, attack, cause, decided_by, detail]| {
            let known =
                culprits.iter().position(|it| it.attack == attack && it.decided_by == decided_by);
            let culprit = match known {
                Some(place) => &mut culprits[place],
                None => culprits.push_mut(Culprit {
                    attack: attack.into(),
                    decided_by: decided_by.into(),
                    example: format!("{bot}, duel {duel}, tick {tick}"),
                    ..Culprit::default()
                }),
            };
            match kind {
                "unavoidable_hit" => {
                    culprit.causes[Cause::ALL.iter().position(|it| it.name() == cause)?] += 1;
                    if let Some(place) = Detail::ALL.iter().position(|it| it.name() == detail) {
                        culprit.details[place] += 1;
                    }
                }
                "reaction_violation" => culprit.violations += 1,
                "stunlock" => culprit.stunlocks += 1,
                _ => return None,
            }
            Some(())
        })?;
        // A reaction violation often does no harm, so many of them do not outrank a real hit.
        culprits.sort_by_key(|it| Reverse((it.unavoidable(), it.stunlocks, it.violations)));
        Ok(Self(culprits))
    }

    fn total(&self) -> u64 {
        self.0.iter().map(Culprit::total).sum()
    }

    /// The move with the most unavoidable hits.
    pub fn chief(&self) -> Option<&str> {
        self.0.first().filter(|it| it.unavoidable() > 0).map(|it| it.attack.as_str())
    }

    /// A sentence on this move's unavoidable hits: what chose it, and why they had no escape.
    pub fn account_of(&self, attack: &str) -> Option<String> {
        let culprit = self.0.iter().find(|culprit| culprit.attack == attack)?;
        let habit = format!("Its hits with no escape mostly {}", culprit.habit()?);
        Some(match culprit.decided_by.as_str() {
            "" => format!("{habit}."),
            chooser => format!("{habit}, and it is chosen by {chooser}."),
        })
    }

    pub fn card(&self, run: &Run) -> Markup {
        let excused = Some(run.excused().join(" or ")).filter(|causes| !causes.is_empty());
        let excuse = excused.map(|causes| {
            format!(" Hits whose cause is {causes} are excused, so the counts and causes here leave them out.")
        });
        let excuse = excuse.unwrap_or_default();
        if self.0.is_empty() {
            let sentence = format!(
                "No duel had an unavoidable hit, a reaction violation or a stunlock.{excuse}"
            );
            return page::wide_card("Blame", "", page::absent(&sentence));
        }
        let header = [
            "move",
            "chosen by",
            "share",
            "unavoidable hits",
            "main cause",
            "reaction violations",
            "stunlocks",
            "first seen",
        ];
        let rows = self.0.iter().take(MOST_ROWS).map(|culprit| {
            let share = culprit.total() as f64 / self.total() as f64;
            vec![
                html! { strong { (culprit.attack) } },
                html! { (culprit.decided_by) },
                share_bar(share),
                html! { (count(culprit.unavoidable())) },
                html! { (culprit.cause_in_brief()) },
                html! { (count(culprit.violations)) },
                html! { (count(culprit.stunlocks)) },
                html! { span.muted { (culprit.example) } },
            ]
        });
        let rest: u64 = self.0.iter().skip(MOST_ROWS).map(Culprit::total).sum();
        let content = html! {
            div #blame { (page::table(&header, 3, rows)) }
            @if rest > 0 { p.muted { "Rarer pairs cause " (counted(rest, "more incident")) ", which incidents.csv lists." } }
            p.muted.after { "To see one: " code { "sparring replay --from FOLDER --bot BOT --duel DUEL --tick TICK" } }
        };
        let note = format!(
            "Each move, with the act, policy action, interrupt or script that chose it. The most unavoidable hits come first. All bots together.{excuse}"
        );
        page::wide_card("Blame", &note, content)
    }
}

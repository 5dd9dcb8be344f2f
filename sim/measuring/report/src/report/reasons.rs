//! Why the hits land, as the players who learn tell it: by move, by reason and by bot.

use std::path::Path;

use maud::{Markup, html};
use sparring_eval::Error;
use sparring_eval::metrics::{MoveReasons, Reason};

use super::harm::share_bar;
use super::run::Run;
use crate::figures::{count, counted, percent};
use crate::files::{has_column, scan};
use crate::page;
use crate::replay::label;

/// Moves past these are left to `moves.csv`.
const MOST_MOVES: usize = 12;

/// Empty for classic bots, which give no reasons, and for a run of release 1.
#[derive(Default)]
pub(super) struct Reasons {
    all: MoveReasons,
    /// The deadliest first.
    by_move: Vec<(String, MoveReasons)>,
    /// From the least skilled to the most.
    by_bot: Vec<(String, MoveReasons)>,
    /// Some of the run's bots are classic.
    is_partial: bool,
}

impl Reasons {
    pub fn read(folder: &Path, run: &Run) -> Result<Self, Error> {
        let (path, mut reasons) = (folder.join("moves.csv"), Self::default());
        for reason in Reason::ALL {
            let [hits, kills] = ["hits", "kills"].map(|noun| format!("{}_{noun}", reason.name()));
            if !has_column(&path, &hits) {
                continue;
            }
            scan(&path, ["bot", "move", &hits, &kills], |[bot, name, hits, kills]| {
                if !hits.is_empty() {
                    let mut more = MoveReasons::default();
                    more.hits.add(reason, hits.parse().ok()?);
                    more.kills.add(reason, kills.parse().ok()?);
                    reasons.all.merge(&more);
                    entry(&mut reasons.by_move, name).merge(&more);
                    entry(&mut reasons.by_bot, bot).merge(&more);
                }
                Some(())
            })?;
        }
        reasons.is_partial = reasons.by_bot.len() < run.bots.len();
        reasons.by_bot.sort_by_key(|(bot, _)| run.bots.iter().position(|it| it == bot));
        reasons.by_move.retain(|(_, it)| it.hits.total() > 0);
        reasons.by_move.sort_by_key(|(_, it)| std::cmp::Reverse(weight(it)));
        Ok(reasons)
    }

    /// A sentence on the move and reason that kill the most, together.
    pub fn commonest_death(&self) -> Option<String> {
        let chiefs = self.by_move.iter().rev().filter_map(|(name, it)| {
            let reason = it.kills.chief()?;
            Some((name, reason, it.kills.of(reason)))
        });
        let (name, reason, kills) = chiefs.max_by_key(|it| it.2)?;
        Some(format!(
            "The commonest way to die{}: {name}, when the player {} ({} of {}).",
            if self.is_partial { ", for the bots that are not classic" } else { "" },
            reason.meaning(),
            percent(kills as f64 / self.all.kills.total() as f64),
            counted(self.all.kills.total(), "killing hit"),
        ))
    }

    /// Nothing, if no hit has a reason.
    pub fn section(&self) -> Markup {
        let whose =
            if self.is_partial { " Classic bots give no reasons, and are left out." } else { "" };
        let moves = &self.by_move[..self.by_move.len().min(MOST_MOVES)];
        let cards = html! {
            (page::wide_card(
                "By reason",
                &format!("Each hit has one reason, which is the player's side of the story. A hit with no escape has one too.{whose}"),
                html! { div #reasons { (self.by_reason()) } },
            ))
            (page::wide_card("By move", "Each move's hits. Its commonest reason is in bold.", html! {
                div #reasons-by-move { (self.matrix("move", moves)) }
                @if moves.len() < self.by_move.len() { p.muted { "moves.csv lists the others." } }
            }))
            @if self.by_bot.len() > 1 {
                (page::wide_card("By bot", "The hits that each took.", self.matrix("bot", &self.by_bot)))
            }
        };
        html! { @if self.all.hits.total() > 0 { (page::section("Why the hits land", cards)) } }
    }

    /// Those that some hit had, the deadliest first.
    fn seen(&self) -> Vec<Reason> {
        let MoveReasons { hits, kills } = &self.all;
        let mut seen: Vec<_> = Reason::ALL.into_iter().filter(|&it| hits.of(it) > 0).collect();
        seen.sort_by_key(|&it| std::cmp::Reverse((kills.of(it), hits.of(it))));
        seen
    }

    fn by_reason(&self) -> Markup {
        let header =
            ["reason", "the player", "share of killing hits", "kills most by", "share of hits"];
        let MoveReasons { hits, kills } = &self.all;
        let rows = self.seen().into_iter().map(|reason| {
            let killers = self.by_move.iter().rev().filter(|it| it.1.kills.of(reason) > 0);
            let killer = killers.max_by_key(|it| it.1.kills.of(reason));
            vec![
                html! { strong { (label(reason)) } },
                html! { (reason.meaning()) },
                share_bar(kills.of(reason) as f64 / kills.total().max(1) as f64),
                html! { (killer.map_or("–", |it| it.0.as_str())) },
                html! { (percent(hits.of(reason) as f64 / hits.total() as f64)) },
            ]
        });
        page::table(&header, 4, rows)
    }

    /// The hits of each row, for each reason.
    fn matrix(&self, heading: &str, rows: &[(String, MoveReasons)]) -> Markup {
        let seen = self.seen();
        let labels: Vec<_> = seen.iter().map(|&reason| label(reason)).collect();
        let header: Vec<_> =
            [heading, "all hits"].into_iter().chain(labels.iter().map(String::as_str)).collect();
        let rows = rows.iter().map(|(name, MoveReasons { hits, .. })| {
            let cells = seen.iter().map(|&reason| {
                let text = count(hits.of(reason));
                html! { @if hits.chief() == Some(reason) { strong { (text) } } @else { (text) } }
            });
            let first = [html! { strong { (name) } }, html! { (count(hits.total())) }];
            first.into_iter().chain(cells).collect::<Vec<_>>()
        });
        page::table(&header, 1, rows)
    }
}

fn weight(reasons: &MoveReasons) -> (u64, u64) {
    (reasons.kills.total(), reasons.hits.total())
}

fn entry<'a>(rows: &'a mut Vec<(String, MoveReasons)>, name: &str) -> &'a mut MoveReasons {
    match rows.iter().position(|row| row.0 == name) {
        Some(place) => &mut rows[place].1,
        None => &mut rows.push_mut((name.into(), MoveReasons::default())).1,
    }
}

//! A gate's verdict, from `gate.csv` and `gate.json`.

mod check;

use std::collections::BTreeSet;
use std::path::Path;

use maud::{Markup, html};
use sparring_eval::Error;
use sparring_eval::output::REPORT;
use sparring_gate::account::{Account, Exhibit};

use super::run::Run;
use crate::curves;
use crate::figures::{count, counted};
use crate::page::{self, Tone};
use crate::remarks::remarks;
use check::Check;

pub(super) const FILE: &str = "gate.csv";
/// The sentences that lead the page. The table has the rest.
const MOST_SENTENCES: usize = 5;
const INCONCLUSIVE: &str = "Inconclusive means that these duels show neither that each check is within its limit, nor that one is past it. It is not a pass, and the command exits with 3.";

pub(super) struct Gate {
    /// The worst first.
    checks: Vec<Check>,
    /// Empty for a gate of release 1.
    accounts: Vec<Account>,
}

impl Gate {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let mut checks = Check::read_all(&folder.join(FILE))?;
        checks.sort_by_key(|check| std::cmp::Reverse(check.tone));
        Ok(Self { checks, accounts: Account::read_all(folder) })
    }

    /// False if it judged other duels than those of the run in its folder.
    pub fn is_of(&self, run: &Run) -> bool {
        let has_digest = self.accounts.iter().all(|account| account.digest == run.manifest.digest);
        has_digest
            && self.checks.iter().all(|check| {
                let played = run.figure(&check.bot, &check.metric).map(|figure| figure.value);
                let is_close =
                    |(judged, played): (f64, f64)| (judged - played).abs() <= 1e-7 * played.abs();
                check.scenario == run.manifest.name
                    && check.candidate.zip(played).is_none_or(is_close)
            })
    }

    /// That of its verdict. With no limit on the enemy, nothing was shown.
    fn tone(&self) -> Tone {
        let is_idle = self.checks.iter().all(|check| check.metric == "trusted");
        let best = if is_idle { Tone::Warning } else { Tone::Good };
        self.checks.iter().map(|check| check.tone).fold(best, Tone::max)
    }

    pub fn has_passed(&self) -> bool {
        self.tone() == Tone::Good
    }

    /// The duels that show its failures, if it failed and says which those are.
    pub fn exhibits(&self) -> Option<&[Exhibit]> {
        let account = self.accounts.first().filter(|_| self.tone() == Tone::Bad)?;
        Some(&account.exhibits)
    }

    fn with(&self, tone: Tone) -> Vec<&Check> {
        self.checks.iter().filter(|check| check.tone == tone).collect()
    }

    fn scenarios(&self) -> BTreeSet<&str> {
        let of_accounts = self.accounts.iter().map(|account| account.scenario.as_str());
        self.checks.iter().map(|check| check.scenario.as_str()).chain(of_accounts).collect()
    }

    /// The verdict, its warnings, and what changed.
    pub fn answer(&self) -> Markup {
        let has_several = self.scenarios().len() > 1;
        let warnings = self.accounts.iter().flat_map(|account| {
            let scenario =
                if has_several { format!("{}: ", account.scenario) } else { String::new() };
            account.warnings.iter().map(move |text| format!("{scenario}{text}"))
        });
        let warnings: Vec<_> = warnings.collect();
        html! {
            (self.verdict(has_several, warnings.len()))
            (page::warnings(&warnings))
            @if !self.accounts.is_empty() {
                (page::section("What changed, and what to do", html! {
                    @for account in &self.accounts {
                        (page::wide_card(&account.scenario, "", remarks(&account.remarks)))
                    }
                }))
            }
        }
    }

    fn verdict(&self, has_several: bool, warnings: usize) -> Markup {
        if let Some(check) = self.checks.iter().find(|check| check.is_unfinished()) {
            let headline =
                if check.tone == Tone::Bad { "The gate failed" } else { "The gate has no verdict" };
            let lines = html! { @for line in check.finding.lines() { p { (line) } } };
            return page::verdict(check.tone, headline, lines);
        }
        let [failed, open, passed] =
            [Tone::Bad, Tone::Warning, Tone::Good].map(|tone| self.with(tone));
        let all = counted(self.checks.len() as u64, "check");
        let (tone, headline) = match self.tone() {
            Tone::Bad => (Tone::Bad, format!("The gate failed, on {} of {all}", failed.len())),
            Tone::Warning => {
                (Tone::Warning, format!("The gate is inconclusive, on {} of {all}", open.len()))
            }
            _ if warnings > 0 => {
                let warnings = counted(warnings as u64, "warning");
                (Tone::Warning, format!("The gate passed {all}, with {warnings}"))
            }
            _ => (Tone::Good, format!("The gate passed {all}")),
        };
        let leading = if failed.is_empty() { &open } else { &failed };
        // An account has the duels that the terminal asked for, and how to play them.
        let needed = open.iter().filter_map(|check| check.duels_needed).reduce(f64::max);
        let needed = needed.filter(|_| failed.is_empty() && self.accounts.is_empty());
        let detail = html! {
            @if self.tone() == Tone::Warning { p { (INCONCLUSIVE) } }
            ul {
                @if self.tone() == Tone::Warning && open.is_empty() { li { "No limit applies, so nothing was shown." } }
                @for check in leading.iter().take(MOST_SENTENCES) {
                    li {
                        @if has_several { "In " (check.scenario) ", " }
                        (check.sentence())
                        @if let Some(doubt) = check.doubt() { " " (doubt) }
                    }
                }
                @if let Some(duels) = needed {
                    li { "About " (count(duels as u64)) " duels for each bot would settle it." }
                }
            }
            @for (checks, name) in [(&failed, "failed"), (&open, "inconclusive"), (&passed, "passed")] {
                @if !checks.is_empty() {
                    details.after { summary { (checks.len()) " " (name) } (check::list(checks, has_several)) }
                }
            }
        };
        page::verdict(tone, &headline, detail)
    }

    /// The curves of each model that was examined.
    pub fn models(&self) -> Markup {
        html! { @for it in self.accounts.iter().flat_map(|it| &it.curves) { (curves::section(it)) } }
    }

    /// The page of a folder that has no run of its own: that of several scenarios, or a comparison.
    pub fn page(&self) -> String {
        let names = self.scenarios();
        let rows = names.iter().map(|&name| {
            let own = || self.checks.iter().filter(|check| check.scenario == name);
            let (tone, verdict) =
                own().next().map_or((Tone::Warning, "inconclusive"), |it| (it.tone, &it.verdict));
            // A gate of several scenarios gives each a folder of its name.
            let link: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
            vec![
                html! { a href={ (link) "/" (REPORT) } { (name) } },
                html! { span class=(tone.class()) { (verdict) } },
                html! { (own().filter(|check| check.tone == Tone::Good).count()) " of " (own().count()) },
            ]
        });
        let scenarios = page::table(&["scenario", "verdict", "checks passed"], 2, rows);
        let note = "Each one's own page has its duels, and the curves of its models.";
        let body = html! {
            (self.answer())
            @if names.len() > 1 {
                (page::section("Scenarios", page::wide_card("Each one's verdict", note, scenarios)))
            }
        };
        page::page("Gate", &names.into_iter().collect::<Vec<_>>().join(", "), body)
    }
}

//! The judge's answer, at the top of a run's page.

use maud::{Markup, html};
use sparring_gate::{Grade, Judgement, Question, Reply};

use super::blame::Blame;
use super::harm::Harm;
use super::reasons::Reasons;
use super::run::{Figure, Run};
use crate::figures::percent;
use crate::page::{self, Tone};

impl From<Grade> for Tone {
    fn from(grade: Grade) -> Self {
        match grade {
            Grade::NotAsked => Self::Plain,
            Grade::Good => Self::Good,
            Grade::Excused | Grade::Unsure => Self::Warning,
            Grade::Bad => Self::Bad,
        }
    }
}

pub(super) fn verdict(
    judgement: &Judgement,
    run: &Run,
    blame: &Blame,
    harm: &Harm,
    reasons: &Reasons,
) -> Markup {
    let facts = [difficulty(run), harm.chief_killer(), reasons.commonest_death(), stunlocks(run)];
    let detail = html! {
        @if let Some(worst) = judgement.worst() {
            ul.lead { @for sentence in explanation(worst, blame, harm) { li { (sentence) } } }
        }
        dl.questions {
            @for reply in &judgement.replies {
                dt { (reply.question.text()) }
                dd {
                    // Green would read as praise of a fight that is bad in another way.
                    @let is_muted = reply.grade == Grade::Good && judgement.grade != Grade::Good;
                    @let tone = if is_muted { Tone::Plain } else { reply.grade.into() };
                    span.answer.(tone.class()) { (reply.answer) }
                    @if judgement.worst() != Some(reply) {
                        " " span.muted { (explanation(reply, blame, harm).join(" ")) }
                    }
                }
            }
        }
        ul { @for fact in facts.iter().flatten().chain(&judgement.notes) { li { (fact) } } }
    };
    page::verdict(judgement.grade.into(), &judgement.headline, detail)
}

/// The figures, the move to blame with what chose it, and what to try.
fn explanation(reply: &Reply, blame: &Blame, harm: &Harm) -> Vec<String> {
    let is_unfair = reply.question == Question::Fair && reply.grade == Grade::Bad;
    let blamed = match &reply.culprit {
        Some(culprit) => reply.blame().map(|sentence| (sentence, culprit.name.as_str())),
        // A run of release 1 has only its incidents to name a move by.
        None => blame
            .chief()
            .filter(|_| is_unfair)
            .map(|name| (format!("{name} has the most hits with no escape."), name)),
    };
    let blamed = blamed.map(|(sentence, name)| {
        // The incidents leave out too fast and excused hits, and would give those a wrong cause.
        match blame.account_of(name).filter(|_| is_unfair && harm.is_mostly_unavoidable(name)) {
            Some(account) => format!("{sentence} {account}"),
            None => sentence,
        }
    });
    reply.evidence.iter().cloned().chain(blamed).chain(reply.advice.clone()).collect()
}

fn value(figure: Figure) -> f64 {
    figure.value
}

fn stunlocks(run: &Run) -> Option<String> {
    let (bot, share) = run.highest("stunlock_rate", value).filter(|it| it.1.value > 0.0)?;
    let (_, longest) = run.highest("longest_stunlock_hits", value)?;
    let (share, hits) = (percent(share.value), longest.value);
    Some(format!(
        "{bot} was stunlocked in {share} of duels. The run's longest chain had {hits} hits."
    ))
}

fn difficulty(run: &Run) -> Option<String> {
    let (weakest, least) = run.highest("player_win_rate", |figure| -figure.value)?;
    let (strongest, most) = run.highest("player_win_rate", value)?;
    let [least, most] = [least, most].map(|figure| percent(figure.value));
    Some(match least == most {
        true => format!("The player wins {most} of duels."),
        false => {
            format!("The player wins from {least} of duels ({weakest}) to {most} ({strongest}).")
        }
    })
}

//! Judges what the search for exploits found, against the baseline's search.

use crate::answer::Answer;
use crate::cheese::Cheese;
use crate::figures::{count, percent, setting};
use crate::{ExactCheck, Grade, Judgement, Snapshot};

impl Answer {
    /// Takes in a search of the candidate, whose page is at this path.
    pub fn weigh_cheese(&mut self, found: &Cheese, page: &str) {
        self.cheese = Some(found.judge(self.baseline.as_ref(), &mut self.judgement));
        self.notes.push(format!("The search for exploits has its own page, {page}."));
    }
}

impl Cheese {
    pub(crate) fn judge(
        &self,
        baseline: Option<&Snapshot>,
        judgement: &mut Judgement,
    ) -> ExactCheck {
        let (wins, skill) = (percent(self.win_rate), setting(self.skill));
        let strategy = self.strategy.trim_end_matches('.');
        let mut sentences = vec![match self.is_cheesable() {
            true => format!("the fight is cheesable: at skill {skill}, \"{strategy}\" wins {wins}"),
            false => format!(
                "the best of {} strategies wins {wins} at skill {skill}, which is no proof that there is no cheese",
                count(self.strategies)
            ),
        }];
        let baseline = baseline.filter(|_| self.is_cheesable());
        let excuse = baseline.map(|baseline| self.against(baseline.cheese.as_ref()));
        let (grade, headline) = match &excuse {
            _ if !self.is_cheesable() => (Grade::Good, ""),
            Some((true, _)) => (Grade::Excused, "This fight can be cheesed, as its baseline could"),
            _ => (Grade::Bad, "This fight can be cheesed"),
        };
        sentences.extend(excuse.map(|(_, reason)| reason));
        let check = ExactCheck {
            key: "exploit.max_win_rate".into(),
            has_failed: grade == Grade::Bad,
            sentences,
            figure: Some((self.low * 1e4).round() / 1e4),
            limit: Some(self.max_win_rate),
            ..ExactCheck::default()
        };
        let mut text = check.finding() + ".";
        text[..1].make_ascii_uppercase();
        judgement.answer_cheese(grade, headline, text);
        check
    }
}

//! A person's tries at one version of a fight, taken together.

use sparring_eval::Contest;
use sparring_eval::metrics::Tally;
use sparring_eval::output::Results;

use crate::stored::Try;

pub(crate) struct Record {
    /// Its one bot is the person.
    pub results: Results,
    pub given_up: u64,
    pub marked: u64,
}

impl Record {
    /// From everyone's earlier tries. `copy` is the top file of this version's copy.
    pub fn of(contest: &Contest, copy: &str, earlier: &[Try]) -> Self {
        let mut record = Self { results: Results::empty(contest), given_up: 0, marked: 0 };
        let name = &contest.scenario.bots[0].name;
        for it in earlier.iter().filter(|it| (&it.player, &*it.scenario) == (name, copy)) {
            // One that was played under another seed is another duel here, and is left out.
            if let Ok(tally) = it.on(contest).and_then(|contest| it.tally(&contest)) {
                record.add(it, &tally);
            }
        }
        record
    }

    pub fn add(&mut self, ended: &Try, tally: &Tally) {
        self.results.bots[0].tally.merge(tally);
        self.given_up += ended.given_up;
        self.marked += u64::from(ended.mark().is_some());
    }
}

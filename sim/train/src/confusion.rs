//! How a network's choices compare with the teacher's, on rows that it did not learn from.

use std::fmt;

use sparring_policy::softmax;

use crate::data::Data;
use crate::failure::Result;
use crate::imitation::SCORING_ROWS;
use crate::network::Network;
use crate::terminal::table;

pub struct Confusion<'a> {
    actions: &'a [String],
    /// Rows by the action taken, and then by the network's best legal action.
    counts: Vec<Vec<usize>>,
    /// Each action's probability among the legal ones, summed over the rows.
    expected: Vec<f64>,
}

impl<'a> Confusion<'a> {
    pub fn of(network: &Network, data: &'a Data, rows: &[usize]) -> Result<Self> {
        let actions = data.actions.len();
        let (mut counts, mut expected) = (vec![vec![0; actions]; actions], vec![0.0; actions]);
        let mut probabilities = vec![0.0; actions];
        for batch in rows.chunks(SCORING_ROWS) {
            let observations: Vec<_> = batch.iter().map(|&row| data.observation(row)).collect();
            let all_logits = network.logits(&observations.concat())?.to_vec2::<f32>()?;
            for (&row, mut logits) in batch.iter().zip(all_logits) {
                for action in (0..actions).filter(|action| data.legal[row] >> action & 1 == 0) {
                    logits[action] = f32::NEG_INFINITY;
                }
                let best =
                    (0..actions).min_by(|&left, &right| logits[right].total_cmp(&logits[left]));
                counts[usize::from(data.taken[row])][best.unwrap_or(0)] += 1;
                softmax(&logits, &mut probabilities);
                expected.iter_mut().zip(&probabilities).for_each(|(sum, &p)| *sum += f64::from(p));
            }
        }
        Ok(Self { actions: &data.actions, counts, expected })
    }
}

impl fmt::Display for Confusion<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all_rows = self.counts.iter().flatten().sum();
        let share = |part: f64, whole: usize| match whole {
            0 => "-".into(),
            _ => format!("{:.1}%", 100.0 * part / whole as f64),
        };
        let mut recall = table(["action", "rows", "teacher's share", "student's share", "recall"]);
        let mut matrix =
            table(["taken \\ best"].into_iter().chain(self.actions.iter().map(String::as_str)));
        for (action, (name, counts)) in self.actions.iter().zip(&self.counts).enumerate() {
            let rows: usize = counts.iter().sum();
            recall.add_row([
                name.clone(),
                rows.to_string(),
                share(rows as f64, all_rows),
                share(self.expected[action], all_rows),
                share(counts[action] as f64, rows),
            ]);
            matrix.add_row([name.clone()].into_iter().chain(counts.iter().map(usize::to_string)));
        }
        write!(formatter, "{recall}\n{matrix}")
    }
}

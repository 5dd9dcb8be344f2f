//! What a designer can write in data, played through the command.

mod bots;
mod check;
mod contracts;
mod extremes;
mod groups;
mod shipped;
mod silences;
mod walk_through;

use crate::sandbox::Sandbox;

impl Sandbox {
    /// Plays a scenario that the test has written.
    #[track_caller]
    fn play_file(&self, file: &str, duels: u32, out: &str, flags: &[&str]) {
        self.ok(&[&["run", file, "--duels", &duels.to_string(), "--out", out], flags].concat());
    }

    /// The sum of a column of a result file, over the rows that have these values.
    fn total(&self, file: &str, column: &str, filters: &[(&str, &str)]) -> f64 {
        let rows = self.rows(file);
        let rows =
            rows.iter().filter(|row| filters.iter().all(|(column, value)| row[*column] == *value));
        rows.map(|row| row[column].parse::<f64>().unwrap()).sum()
    }
}

fn rises(values: &[f64]) -> bool {
    values.is_sorted_by(|lower, higher| lower < higher)
}

/// The start of a file that extends a shipped scenario.
fn extending(name: &str) -> String {
    format!("format = 2\nextends = {:?}\n", crate::sandbox::scenario(name))
}

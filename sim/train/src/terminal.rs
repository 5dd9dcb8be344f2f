//! Results go to standard output, and all else to standard error. A closed pipe stops neither the
//! training nor the model's being written.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use comfy_table::{CellAlignment, Table, presets};
use sparring_eval::output::is_standard_output_taken;
use sparring_eval::printable;

use crate::failure::{Failure, Result};

pub fn print(result: impl Display) -> Result<()> {
    if is_standard_output_taken() {
        note(result);
        return Ok(());
    }
    match writeln!(io::stdout(), "{}", printable(&result.to_string())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::machine(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// A table whose first column is aligned left, and the rest right.
pub fn table<'a>(header: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED);
    table.set_header(header.into_iter().collect::<Vec<_>>());
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

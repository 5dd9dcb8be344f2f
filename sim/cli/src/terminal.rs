//! Results go to standard output. Progress, warnings and errors go to standard error. All of it
//! passes through here, where control characters are spelled out.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sparring_eval::output::is_standard_output_taken;
use sparring_eval::{Error, printable};
pub use sparring_report::figures::counted;

/// Prints a line or several, on standard error if a file is being written to standard output.
pub fn print(text: impl Display) -> Result<(), Error> {
    let text = printable(&text.to_string()) + "\n";
    if is_standard_output_taken() {
        let _ = std::io::stderr().write_all(text.as_bytes());
        return Ok(());
    }
    write_as_it_is(text.as_bytes())
}

/// Prints data, which a file or a pipe gets unchanged.
pub fn write(bytes: &[u8]) -> Result<(), Error> {
    match std::io::stdout().is_terminal() {
        true => write_as_it_is(printable(&String::from_utf8_lossy(bytes)).as_bytes()),
        false => write_as_it_is(bytes),
    }
}

/// A reader that has left, as `head` does, is no fault: the command ends as it would have.
fn write_as_it_is(bytes: &[u8]) -> Result<(), Error> {
    let mut output = std::io::stdout().lock();
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Machine(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn warn(message: impl Display) {
    tell("warning", AnsiColor::Yellow.on_default(), message);
}

pub fn error(message: impl Display) {
    tell("error", AnsiColor::Red.on_default(), message);
}

fn tell(label: &str, style: Style, message: impl Display) {
    let (style, message) = (style.bold(), printable(&message.to_string()));
    // If standard error is gone, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}

/// A bar over this many duels. It shows only on a terminal, and clears itself when dropped.
pub fn progress_bar(duels: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} duels, {eta} left");
    let style = style.expect("the template is valid");
    ProgressBar::new(duels).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A table whose first `text_columns` columns are aligned left, and the rest right.
pub fn table(header: impl IntoIterator<Item = impl Display>, text_columns: usize) -> Table {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED);
    table.set_header(header.into_iter().map(|name| name.to_string()).collect::<Vec<_>>());
    for column in table.column_iter_mut().skip(text_columns) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}

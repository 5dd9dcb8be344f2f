//! Reads back the CSV files that sparring wrote, a row at a time, since some grow with the run.

use std::ops::ControlFlow;
use std::path::Path;

use sparring_eval::Error;

/// Shows `visit` these columns of each row. It gives `None` for a row that makes no sense.
pub(crate) fn scan<const N: usize>(
    path: &Path,
    columns: [&str; N],
    mut visit: impl FnMut([&str; N]) -> Option<()>,
) -> Result<(), Error> {
    find(path, columns, |cells| visit(cells).map(ControlFlow::<()>::Continue)).map(drop)
}

/// The same, until `visit` breaks with what it looked for.
pub(crate) fn find<const N: usize, T>(
    path: &Path,
    columns: [&str; N],
    mut visit: impl FnMut([&str; N]) -> Option<ControlFlow<T>>,
) -> Result<Option<T>, Error> {
    let refuse = |cause: String| {
        let path = path.display();
        Error::Input(format!(
            "{path}: {cause}. Put it back as it was written, or play the run again"
        ))
    };
    let unreadable = |cause: csv::Error| refuse(cause.to_string());
    let reader = csv::ReaderBuilder::new().buffer_capacity(1 << 16).from_path(path);
    let mut reader = reader.map_err(unreadable)?;
    let header = reader.headers().map_err(unreadable)?;
    let mut places = [0; N];
    for (place, name) in places.iter_mut().zip(columns) {
        let found = header.iter().position(|column| column == name);
        *place = found.ok_or_else(|| refuse(format!("it has no column `{name}`")))?;
    }
    let mut row = csv::StringRecord::new();
    while reader.read_record(&mut row).map_err(unreadable)? {
        let line = row.position().map_or(0, csv::Position::line);
        let outcome = visit(places.map(|place| sparring_sheet::from_text(&row[place])));
        if let ControlFlow::Break(found) =
            outcome.ok_or_else(|| refuse(format!("line {line} is damaged")))?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Whether the file has this column, as one of release 1 may not. Reading it reports any other fault.
pub(crate) fn has_column(path: &Path, name: &str) -> bool {
    let header = csv::Reader::from_path(path).and_then(|mut reader| reader.headers().cloned());
    header.is_ok_and(|header| header.iter().any(|column| column == name))
}

/// A cell that may be empty, but not otherwise wrong.
pub(crate) fn optional(cell: &str) -> Option<Option<f64>> {
    if cell.is_empty() { Some(None) } else { cell.parse().ok().map(Some) }
}

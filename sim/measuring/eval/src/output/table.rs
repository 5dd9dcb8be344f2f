use std::fmt::{Display, Write};

/// CSV in memory, where writing cannot fail. It keeps users' text from being read as a formula.
pub struct Table {
    writer: csv::Writer<Vec<u8>>,
    row: csv::ByteRecord,
    cell: String,
}

impl Table {
    /// Rows that will follow a header written elsewhere.
    pub fn without_header() -> Self {
        let writer = csv::Writer::from_writer(Vec::new());
        Self { writer, row: csv::ByteRecord::new(), cell: String::new() }
    }

    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut table = Self::without_header();
        for name in header {
            table.text(name.as_ref());
        }
        table.end_row();
        table
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.row.push_field(sparring_sheet::as_text(text).as_bytes());
        self
    }

    pub fn number(&mut self, number: impl Display) -> &mut Self {
        self.cell.clear();
        write!(self.cell, "{number}").expect("a string takes any text");
        self.row.push_field(self.cell.as_bytes());
        self
    }

    /// The same as [`number`](Self::number), but quicker.
    #[inline]
    pub fn count(&mut self, count: u64) -> &mut Self {
        self.row.push_field(itoa::Buffer::new().format(count).as_bytes());
        self
    }

    /// An undefined value is an empty cell.
    pub fn optional(&mut self, number: Option<impl Display>) -> &mut Self {
        match number {
            Some(number) => self.number(number),
            None => self.text(""),
        }
    }

    pub fn decimal(&mut self, value: Option<f64>) -> &mut Self {
        self.optional(value.map(decimal))
    }

    pub fn end_row(&mut self) {
        self.writer.write_byte_record(&self.row).expect("every row has as many cells as the first");
        self.row.clear();
    }

    pub fn into_bytes(self) -> Vec<u8> {
        debug_assert!(self.row.is_empty(), "the last row has ended");
        self.writer.into_inner().expect("memory takes any row")
    }
}

/// A figure to nine significant digits, with no exponent: a rare event must not round to zero.
pub fn decimal(value: f64) -> String {
    let rounded: f64 = format!("{value:.8e}").parse().expect("a float reads back");
    (rounded + 0.0).to_string()
}

use maud::{Markup, Render, html};

use super::Mark;

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub value: Option<f64>,
    /// Outlines the cell.
    pub mark: Option<Mark>,
}

/// A grid of figures, shaded by their size. One that is too wide for its card scrolls.
#[derive(Clone, Debug)]
pub struct HeatMap {
    pub x_label: String,
    pub y_label: String,
    pub columns: Vec<String>,
    /// From the top down: each row's name, and a cell for each column.
    pub rows: Vec<(String, Vec<Cell>)>,
    /// The values of the faintest and the strongest shade. By default, the least and the most.
    pub range: Option<(f64, f64)>,
    pub format: fn(f64) -> String,
}

impl HeatMap {
    fn cell(&self, cell: &Cell, (least, most): (f64, f64)) -> Markup {
        let value = cell.value.filter(|value| value.is_finite());
        let text = value.map_or_else(|| "–".into(), self.format);
        let heat = |value: f64| (value - least) / (most - least).max(f64::MIN_POSITIVE);
        let style = value.map(|value| format!("--heat:{:.3}", heat(value).clamp(0.0, 1.0)));
        let is_doubt = cell.mark.as_ref().is_some_and(|mark| mark.is_doubt);
        let reason = cell.mark.as_ref().map(|mark| &mark.reason);
        html! { td.marked[reason.is_some()].doubt[is_doubt] style=[style] title=[reason] { (text) } }
    }
}

impl Render for HeatMap {
    fn render(&self) -> Markup {
        let values = self.rows.iter().flat_map(|row| &row.1).filter_map(|cell| cell.value);
        let ends = values.filter(|it| it.is_finite()).map(|it| (it, it));
        let range = self.range.or(ends.reduce(|all, it| (all.0.min(it.0), all.1.max(it.1))));
        html! {
            p.axis-label { (self.y_label) }
            div.scroll tabindex="0" { table.heat {
                @for (name, cells) in &self.rows {
                    tr { th scope="row" { (name) } @for cell in cells { (self.cell(cell, range.unwrap_or_default())) } }
                }
                tr { th {} @for name in &self.columns { th scope="col" { (name) } } }
            } }
            p.axis-label.centred { (self.x_label) }
            @if let Some((least, most)) = range {
                p.heat-scale { ((self.format)(least)) i {} ((self.format)(most)) }
            }
        }
    }
}

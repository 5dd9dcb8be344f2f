//! The gate's remarks, as a list on a page.

use maud::{Markup, html};
use sparring_gate::answer::Remark;

/// Each sentence, over its lines as they are to be copied.
pub(crate) fn remarks(remarks: &[Remark]) -> Markup {
    html! {
        @for Remark { text, lines } in remarks {
            p.after { (text) }
            // One command is enough to start with, and changed keys all matter.
            @let are_commands = lines.first().is_some_and(|line| line.starts_with("sparring "));
            @let (shown, folded) = lines.split_at(if are_commands { 1 } else { lines.len() });
            @for line in shown { div { code { (line) } } }
            @if !folded.is_empty() {
                details {
                    summary.muted { (folded.len()) " more" }
                    @for line in folded { div { code { (line) } } }
                }
            }
        }
    }
}

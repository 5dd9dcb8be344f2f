//! How one cell differs between two models.

use super::cells::Cell;
use super::imprint::Imprint;

/// One action's probability in one cell, under the old model and the new.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub cell: &'a Cell,
    pub action: &'a str,
    pub old: f32,
    pub new: f32,
}

impl Change<'_> {
    pub(super) fn size(&self) -> f32 {
        (self.new - self.old).abs()
    }

    pub(super) fn sentence(&self, imprint: &Imprint) -> String {
        let verb = if self.new > self.old { "rises" } else { "falls" };
        format!("{} {verb} {}", self.action, self.extent(imprint))
    }

    /// Such as `from 3% to 95% when player_guard is 1`.
    pub(super) fn extent(&self, imprint: &Imprint) -> String {
        let decimals = usize::from(self.old.max(self.new) < 0.1);
        let [old, new] = [self.old, self.new].map(|share| share * 100.0);
        format!("from {old:.decimals$}% to {new:.decimals$}% {}", imprint.condition(self.cell))
    }

    pub(super) fn sets(&self, feature: usize) -> bool {
        self.cell.iter().any(|setting| setting.0 == feature)
    }
}

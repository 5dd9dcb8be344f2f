//! What one kind of a group must agree on with the others.

use std::collections::{BTreeMap, BTreeSet};

use sparring_ai::expression::{Expression, Kind};
use sparring_combat::limits::{MOVES, TAGS};

use super::{Compiler, Notes, knobs, tags};
use crate::key::Key;
use crate::problems::Problems;
use crate::spec::{self, Scales};
use crate::units::Formula;

pub(crate) struct Membership {
    tags: Vec<String>,
    /// The first kind's, whose curves scale the player.
    lead_scales: Scales,
    /// Every kind's moves, which a player's orders may name.
    move_names: BTreeSet<String>,
    knobs_read: BTreeSet<String>,
    /// Whether this kind is the last, by when it is known which knobs anything reads.
    pub is_last: bool,
    /// The group's own formulas that read this kind's names, and all that have been compiled.
    pub formulas: Vec<(Key, Formula, Kind)>,
    pub expressions: BTreeMap<Key, Expression>,
}

impl Membership {
    pub fn new(files: &[&spec::File], notes: &mut Notes<'_>) -> Self {
        // Each kind reports its own mistakes as it is compiled.
        let unheard = &mut Notes::new(notes.source, Problems::default());
        let tags = BTreeSet::from_iter(files.iter().flat_map(|file| tags::names(file, unheard)));
        if tags.len() > TAGS {
            notes.problem(
                &Key::new("enemies"),
                format!("together the evasions name too many tags; keep at most {TAGS}"),
            );
        }
        Self {
            tags: tags.into_iter().take(TAGS).collect(),
            lead_scales: knobs::scales(files[0], unheard),
            move_names: files
                .iter()
                .flat_map(|it| it.enemy.kept_moves())
                .map(|it| it.0.clone())
                .collect(),
            knobs_read: files.iter().flat_map(|it| it.curves.keys().cloned()).collect(),
            is_last: false,
            formulas: Vec::new(),
            expressions: BTreeMap::new(),
        }
    }
}

impl Compiler<'_> {
    /// Before anything is compiled.
    pub(super) fn join(&mut self, group: &Membership) {
        let (own, lead) = (&mut self.scales, &group.lead_scales);
        macro_rules! take {
            ($($stat:ident),*) => { $(own.$stat = lead.$stat;)* };
        }
        take!(
            player_damage,
            player_health,
            player_healing,
            player_stamina_regen,
            player_dodge_window,
            player_parry_window
        );
        self.tags.clone_from(&group.tags);
        let others = group.move_names.iter().filter(|name| !self.vocabulary.moves.contains(name));
        self.others_moves =
            others.take(MOVES.saturating_sub(self.vocabulary.moves.len())).cloned().collect();
    }

    /// After all else has been.
    pub(super) fn report_to(&mut self, group: &mut Membership) {
        self.vocabulary.forbids_dice = true;
        for (key, formula, kind) in std::mem::take(&mut group.formulas) {
            let expression = self.expression(&key, &formula, Some(kind));
            group.expressions.insert(key, expression);
        }
        group.knobs_read.extend(self.knobs_read.iter().map(|&name| name.into()));
        let read = self.file.knobs.keys().filter(|name| group.knobs_read.contains(*name));
        self.knobs_read.extend(read.map(String::as_str));
    }
}

//! The tags on strikes, and the evasions that name them.

use std::collections::BTreeSet;

use sparring_combat::Tags;
use sparring_combat::limits::TAGS;
use sparring_spelling::nearest;

use super::{Compiler, Notes};
use crate::key::Key;
use crate::spec;
use crate::units::Names;

/// A tag where it is written. Letter case does not count.
struct Mention {
    key: Key,
    tag: String,
    is_of_the_enemy: bool,
    is_on_a_strike: bool,
}

fn mentions(file: &spec::File) -> Vec<Mention> {
    let builds = file.builds.iter().map(|(name, build)| (Key::new("builds").at(name), build));
    let fighters = [(Key::new("enemy"), &file.enemy), (Key::new("player"), &file.player)];
    let mut all = Vec::new();
    for (place, (key, fighter)) in fighters.into_iter().chain(builds).enumerate() {
        for (name, written) in fighter.kept_moves() {
            let key = key.at("moves").at(name);
            let hits = written.hits.iter().enumerate();
            let hits =
                hits.map(|(place, hit)| (key.at("hits").item(place).at("tags"), &hit.tags, true));
            let own = [
                ("tags", &written.tags, true),
                ("clears", &written.clears, false),
                ("caught_by", &written.caught_by, false),
            ];
            for (key, names, is_on_a_strike) in hits.chain(own.map(|it| (key.at(it.0), it.1, it.2)))
            {
                all.extend(names.iter().flat_map(|names| &names.0).map(|tag| Mention {
                    key: key.clone(),
                    tag: tag.to_lowercase(),
                    is_of_the_enemy: place == 0,
                    is_on_a_strike,
                }));
            }
        }
    }
    all
}

/// Every tag that an evasion names, in the order of their bits. Any other changes nothing.
pub(super) fn names(file: &spec::File, notes: &mut Notes<'_>) -> Vec<String> {
    let mut names = BTreeSet::new();
    for Mention { key, tag, .. } in mentions(file).into_iter().filter(|it| !it.is_on_a_strike) {
        if names.len() == TAGS && !names.contains(&tag) {
            notes.problem(&key, format!("the evasions name too many tags; keep at most {TAGS}"));
            break;
        }
        names.insert(tag);
    }
    names.into_iter().collect()
}

impl Compiler<'_> {
    pub(super) fn tags_of(&self, names: Option<&Names>) -> Tags {
        let bit = |name: &String| self.tags.iter().position(|tag| *tag == name.to_lowercase());
        Tags(
            names
                .iter()
                .flat_map(|names| &names.0)
                .filter_map(bit)
                .fold(0, |bits, place| bits | 1 << place),
        )
    }

    /// A tag that is misspelt on either side leaves a strike that no evasion names. An evasion's tag
    /// that no strike has may only be waiting for another enemy.
    pub(super) fn check_tags(&mut self) {
        let all = mentions(self.file);
        let opposite = |own: &Mention| {
            let others = all.iter().filter(|it| {
                it.is_of_the_enemy != own.is_of_the_enemy && it.is_on_a_strike != own.is_on_a_strike
            });
            BTreeSet::from_iter(others.map(|it| it.tag.as_str()))
        };
        for mention in all.iter().filter(|it| it.is_on_a_strike).take(crate::limits::NAMES) {
            let (tag, named) = (&mention.tag, opposite(mention));
            if !named.contains(tag.as_str()) {
                let advice = match named.is_empty() {
                    true => {
                        "; name it in an evasion's `clears` or `caught_by`, or remove it".into()
                    }
                    false => nearest(tag, named),
                };
                self.notes.warn(
                    &mention.key,
                    format!("no evasion of the other fighter names the tag `{tag}`{advice}"),
                );
            }
        }
    }
}

//! Moves that wait for a moment that never comes, and what would bring it.

use sparring_combat::{
    Delivery, Fighter, Move, MoveId, Occasions, Role, Rules, Side, Strike, Threat,
};

use super::Compiler;
use super::fighter::BASE_BUILD;
use super::mechanics::OCCASIONS;
use crate::Build;
use crate::key::Key;
use crate::spec::Mind;

/// One fighter against the other.
struct Matchup<'a> {
    own: &'a Fighter,
    other: &'a Fighter,
    /// What a scenario calls each.
    names: [&'static str; 2],
}

impl<'a> Matchup<'a> {
    fn new(rules: &'a Rules, side: Side) -> Self {
        let names = if side == Side::Player { ["player", "enemy"] } else { ["enemy", "player"] };
        Self { own: rules.fighter(side), other: rules.fighter(side.opponent()), names }
    }

    fn threats(&self) -> impl Iterator<Item = &Strike> {
        self.other.moves.iter().flat_map(|it| &it.strikes)
    }

    /// Why no strike that passes this test is ever parried.
    fn lack_of_a_parry(&self, counts: impl Fn(&Strike) -> bool) -> Option<String> {
        let [own, other] = self.names;
        let parries = || self.own.moves.iter().filter(|it| !it.parry.is_empty());
        let is_parried =
            |strike: &Strike| !strike.unparryable && parries().any(|it| it.stops(strike.tags));
        if parries().next().is_none() {
            Some(format!("give the {own} a move with a `parry` window"))
        } else {
            let has_none = !self.threats().any(|strike| counts(strike) && is_parried(strike));
            has_none.then(|| format!("give the {other} a swing that can be parried"))
        }
    }

    /// What would bring this occasion about, if nothing does yet.
    fn lack_of(&self, occasion: Occasions) -> Option<String> {
        let [own, other] = self.names;
        match occasion {
            Occasions::AFTER_BLOCK if !self.own.can_block() => {
                Some(format!("raise `{own}.block_arc`"))
            }
            Occasions::AFTER_BLOCK => (!self.threats().any(|it| it.threat == Threat::Blockable))
                .then(|| format!("give the {other} a strike that can be blocked")),
            Occasions::AFTER_PARRY => self.lack_of_a_parry(|_| true),
            Occasions::AFTER_PERFECT_DODGE => {
                (self.own.moves.iter().all(|it| it.perfect.is_empty()))
                    .then(|| format!("give a dodge of the {own}'s a `perfect` time"))
            }
            Occasions::STANCE_BROKEN => self
                .other
                .stance
                .is_none()
                .then(|| format!("give the {other} a `[{other}.stance]`")),
            _ => None,
        }
    }

    fn lack_of_any(&self, occasions: Occasions) -> Option<String> {
        let named = OCCASIONS.iter().filter(|(_, it)| occasions.meets(*it));
        let fixes: Vec<_> = named.map(|(_, it)| self.lack_of(*it)).collect::<Option<_>>()?;
        (!fixes.is_empty()).then(|| fixes.join(", or "))
    }

    /// Why this move can never start, and the fix.
    fn lack_of_an_opening(&self, id: MoveId, definition: &Move) -> Option<String> {
        let other = self.names[1];
        let lack_of_a_stun =
            || (self.other.parried_ticks == 0).then(|| format!("raise `{other}.parried_stun`"));
        if definition.role == Role::Riposte
            && let Some(parry) =
                self.lack_of_a_parry(|it| !it.is_launched()).or_else(lack_of_a_stun)
            && let Some(stance) = self.lack_of(Occasions::STANCE_BROKEN)
        {
            return Some(format!(
                "a riposte starts only while the {other} reels from a parry or a broken stance, which never happens; {parry}, or {stance}"
            ));
        }
        if let Some(fixes) = self.lack_of_any(definition.only) {
            return Some(format!("what its `only` waits for never happens; {fixes}"));
        }
        (!self.is_reached(id))
            .then(|| "no string leads to it; let it follow a move that can start by itself".into())
    }

    fn is_reached(&self, id: MoveId) -> bool {
        let mut reached = vec![id];
        for place in 0.. {
            let Some(next) = reached.get(place) else { break };
            let earlier = &self.own.moves[next.index()].follows;
            if earlier.is_empty() {
                return true;
            }
            let new = Vec::from_iter(earlier.iter().filter(|id| !reached.contains(id)));
            reached.extend(new);
        }
        false
    }
}

impl Build {
    pub(super) fn key(&self) -> Key {
        if self.name == BASE_BUILD { Key::new("player") } else { Key::new("builds").at(&self.name) }
    }
}

impl Compiler<'_> {
    /// A move of the enemy's is worth a word only if it starts against no build.
    pub(super) fn check_openings(&mut self, builds: &[Option<Build>]) {
        let builds = Vec::from_iter(builds.iter().flatten());
        let Some(first) = builds.first() else { return };
        for build in &builds {
            self.check_openings_of(&build.key(), &[Matchup::new(&build.rules, Side::Player)]);
        }
        let all =
            Vec::from_iter(builds.iter().map(|build| Matchup::new(&build.rules, Side::Enemy)));
        self.check_openings_of(&Key::new("enemy"), &all);
        self.check_classic_bots(first);
    }

    fn check_openings_of(&mut self, key: &Key, matchups: &[Matchup<'_>]) {
        let in_all = |lack: &dyn Fn(&Matchup<'_>) -> Option<String>| {
            matchups.iter().map(lack).reduce(|first, other| other.and(first)).flatten()
        };
        for (id, definition) in matchups[0].own.moves_by_id() {
            let key = key.at("moves").at(&definition.name);
            if let Some(lack) = in_all(&|it| it.lack_of_an_opening(id, definition)) {
                self.notes.warn(&key, format!("this move never starts: {lack}"));
            } else if let Some(fixes) = in_all(&|it| it.lack_of_any(definition.bonus_when)) {
                self.notes.warn(&key.at("bonus_when"), format!("this never happens; {fixes}"));
            }
        }
    }

    /// Release 1's bots play on under any rules, and know only release 1's.
    fn check_classic_bots(&mut self, build: &Build) {
        let file = self.file;
        let is_classic =
            |name: &&String| file.bots.get(*name).is_some_and(|bot| bot.mind == Mind::Classic);
        let Some(bot) = file.run.bots.0.iter().find(is_classic) else { return };
        let is_new = |it: &Move| {
            it.hold.is_some()
                || (it.needs_opening() && it.role != Role::Riposte)
                || it.strikes.iter().any(|it| {
                    it.tags.0 != 0
                        || it.hit_stop_ticks > 0
                        || matches!(it.delivery, Delivery::Hazard(_))
                })
        };
        let fighters = Side::BOTH.map(|side| build.rules.fighter(side));
        if fighters.iter().any(|it| it.stance.is_some() || it.moves.iter().any(is_new)) {
            let message = "a classic bot knows nothing of holds, stances, counters, strings, tags, hit-stop or hazards, so its figures for this fight mean little; write `format = 2`, or `mind = \"learner\"`";
            self.notes.warn(&Key::new("bots").at(bot), message);
        }
    }
}

//! A classic bot in a group: one for each enemy, of which the target's has the controls.

use sparring_ai::bot::Bot;
use sparring_ai::{Dice, Stream};
use sparring_combat::group::{PLAYER, seats_in};
use sparring_combat::{Command, Side};
use sparring_scenario::Mind;

use super::own::Own;
use super::{GroupPlay, nearness};

impl GroupPlay<'_> {
    /// For an enemy that has just arrived.
    pub(super) fn meet_as_a_classic(&mut self, seat: usize) {
        let (kind, Own { melee, pair, bot, duel, .. }) = (self.group.kind_at(seat), &mut self.own);
        let contender = &kind.scenario.bots[*bot];
        if let (Mind::Classic(profile), Side::Enemy) = (&contender.mind, kind.team) {
            let name = format!("{}/{}", contender.name, self.group.name_at(seat));
            let [choices, senses] = [Stream::BotChoices, Stream::BotSenses]
                .map(|it| Dice::new(self.parts.scenario.seed, &name, *duel, it));
            melee.show(seat, PLAYER, pair);
            self.classics.push((
                seat,
                Bot::new(self.roster.duel(seat, PLAYER), profile, pair, choices, senses),
            ));
        }
    }

    /// It faces the nearest enemy that it sees attacking it, and otherwise the nearest.
    pub(super) fn act_as_a_classic(&mut self) -> (Command, Option<usize>) {
        let Own { melee, pair, enemies, camera, .. } = &mut self.own;
        let known = camera.sighting.shown | camera.sighting.announced;
        let rank = |&seat: &usize| {
            let is_a_threat = known >> seat & 1 == 1
                && melee.target(seat) == Some(PLAYER)
                && melee.is_attacking(self.roster, seat);
            (!is_a_threat, nearness(melee, seat))
        };
        let standing = melee.standing() & *enemies;
        let kept = melee
            .target(PLAYER)
            .filter(|it| standing >> it & 1 == 1 && !melee.body(PLAYER).is_free());
        let (target, mut command) =
            (kept.or_else(|| seats_in(standing).min_by_key(rank)), Command::Stand);
        for (seat, bot) in self.classics.iter_mut().filter(|it| standing >> it.0 & 1 == 1) {
            melee.show(*seat, PLAYER, pair);
            let own = bot.act(pair);
            if Some(*seat) == target {
                let is_hidden = !self
                    .roster
                    .room()
                    .sees(melee.body(PLAYER).position, melee.body(*seat).position);
                command = if is_hidden { Command::Run(pair.bearing(Side::Player)) } else { own };
            }
        }
        (command, target)
    }

    pub(super) fn notice_as_a_classic(&mut self) {
        let Own { melee, events, pair, pair_events, camera, .. } = &mut self.own;
        let known = camera.sighting.shown | camera.sighting.announced;
        for (seat, bot) in self.classics.iter_mut().filter(|it| melee.standing() >> it.0 & 1 == 1) {
            let seen = events.iter().filter(|it| it.seat == PLAYER || known >> *seat & 1 == 1);
            pair_events.clear();
            pair_events.extend(seen.filter_map(|it| it.in_duel(*seat, PLAYER)));
            melee.show(*seat, PLAYER, pair);
            bot.notice(pair, pair_events);
        }
    }
}

//! An enemy or an ally: when its own mind has the say, and what it does when it has not.

use sparring_ai::Turn;
use sparring_ai::expression::Expression;
use sparring_ai::script::ScriptError;
use sparring_combat::group::{PLAYER, seats_in};
use sparring_combat::{Command, Contact, Event, EventKind, Side};

use super::GroupPlay;
use super::own::Own;
use super::standing::{Errand, Grudge};
use crate::Observer;
use crate::observer::Lap;
use crate::scripts::ThreadScripts;

impl GroupPlay<'_> {
    /// Those that stand, less the player.
    pub(super) fn standing_members(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        seats_in(self.own.melee.standing() & !(1 << PLAYER))
    }

    pub(super) fn take_turns<O: Observer>(&mut self, observer: &mut O) -> Result<(), ScriptError> {
        let tick = self.own.melee.tick();
        if self.own.look_tick <= tick {
            observer.turn_begins();
            self.look_at_the_stage();
            self.notice_opponents();
            self.standing_members().for_each(|seat| self.choose_target(seat));
            self.share_out_places();
            self.standing_members().for_each(|seat| self.see_to_errand(seat));
            observer.directed(None);
        }
        let mut awake = std::mem::take(&mut self.own.awake);
        awake.clear();
        awake.extend(self.standing_members().filter(|&seat| {
            let has_the_say = || {
                self.own.members[seat - 1].errand == Errand::Fighting
                    || self.own.melee.body(seat).current_move().is_some()
            };
            self.minds[seat - 1].wake_tick() <= tick
                && self.own.melee.target(seat).is_some()
                && has_the_say()
        }));
        // Of two that want one token, it goes to the one that has waited longer, and then to the nearer.
        awake.sort_by_key(|&seat| {
            let (melee, place) = (&self.own.melee, self.own.melee.body(seat).position);
            let distance = melee.offset(seat, melee.target(seat).unwrap_or(seat)).length_squared();
            (self.own.members[seat - 1].attack_tick, distance, place.x, place.y)
        });
        for &seat in &awake {
            observer.turn_begins();
            self.brief(seat);
            observer.directed(Some(seat));
            let scripts =
                &mut ThreadScripts { scenario: &self.group.kind_at(seat).scenario, observer };
            match self.minds[seat - 1].act(&self.own.pair, scripts)? {
                Turn::Command(command) => self.end_turn(seat, command, observer),
                Turn::Ask(policy) => {
                    self.ask(seat, policy);
                    if O::TIMES_STAGES {
                        observer.lap(Lap::Observed);
                    }
                }
            }
        }
        self.own.awake = awake;
        Ok(())
    }

    /// Shows a fighter its target, and tells it what the director would refuse.
    pub(super) fn brief(&mut self, seat: usize) {
        self.introduce(seat, self.own.melee.target(seat).unwrap_or(PLAYER));
        let moves = self.roster.fighter(seat).moves_by_id().filter(|(_, it)| it.is_attack());
        let load = self.load_on(seat);
        for (id, _) in moves {
            if self.objection(seat, id, &load).is_some() {
                self.minds[seat - 1].company_mut().refuse(id);
            }
        }
    }

    /// Has a fighter's mind face one opponent, with the two in `pair`.
    fn introduce(&mut self, seat: usize, other: usize) {
        let (team, Own { melee, members, pair, .. }) = (self.team_of(seat), &mut self.own);
        let (mind, member, friends) =
            (&mut self.minds[seat - 1], &members[seat - 1], melee.standing() & team & !(1 << seat));
        melee.show(seat, other, pair);
        mind.face(self.roster.duel(seat, other));
        *mind.company_mut() = sparring_ai::group::Company {
            damage_milli: member.grudges[other].damage_milli,
            damage_tick: member.grudges[other].tick,
            target_tick: (melee.target(seat) == Some(other)).then_some(member.target_tick),
            friends: friends.count_ones(),
            opponents: (melee.standing() & !team).count_ones(),
            attackers: seats_in(friends & !(1 << PLAYER))
                .filter(|it| members[it - 1].blow.is_some_and(|it| it.is_swinging))
                .count() as u32,
            refused: [0; 4],
        };
    }

    /// What an expression comes to for a fighter, with the other as its `player`.
    pub(super) fn value_for(&mut self, seat: usize, other: usize, expression: &Expression) -> f64 {
        self.introduce(seat, other);
        self.minds[seat - 1].value_of(expression, &self.own.pair)
    }

    pub(super) fn end_turn(&mut self, seat: usize, command: Command, observer: &mut impl Observer) {
        self.count_vetoes(seat);
        if let Some(id) = command.started_move() {
            self.note_press(seat, id);
        }
        self.own.members[seat - 1].wish = command.held();
        self.command(seat, self.steered(seat, command));
        let (kind, state, enemy) =
            (self.group.kind_at(seat), &self.own.pair, &self.minds[seat - 1]);
        let target = self.own.melee.target(seat).unwrap_or(PLAYER);
        observer.member_thought(&super::Turn { seat, target, kind, state, enemy });
    }

    fn see_to_errand(&mut self, seat: usize) {
        let (melee, member) = (&self.own.melee, &self.own.members[seat - 1]);
        let (place, target) = (melee.body(seat).position, melee.target(seat));
        let errand = match target {
            _ if member.errand == Errand::Returning => Errand::Returning,
            None => Errand::Idle,
            Some(it) if !self.roster.room().sees(place, melee.body(it).position) => Errand::Seeking,
            Some(_) if member.has_place => Errand::Fighting,
            Some(_) => Errand::Waiting,
        };
        let command = match (errand, target) {
            (Errand::Returning, _) => self.toward(seat, member.home, Command::Run),
            (Errand::Seeking, Some(it)) => self.toward(seat, melee.body(it).position, Command::Run),
            (Errand::Waiting, Some(it)) => self.wait_near(seat, it),
            (Errand::Fighting, _) => self.steered(seat, member.wish),
            _ => Command::Stand,
        };
        self.own.members[seat - 1].errand = errand;
        self.command(seat, command);
    }

    /// Tells each mind what it and its target did, and what was done to it.
    pub(super) fn spread_events(&mut self) {
        self.follow_blows();
        let Own { melee, events, members, look_tick, enemies, .. } = &mut self.own;
        for event in events.iter() {
            let struck = if let EventKind::Struck { contact, damage_milli, .. } = event.kind {
                Some((contact, damage_milli))
            } else {
                None
            };
            if event.kind == EventKind::Died {
                *look_tick = melee.tick();
            }
            for seat in seats_in(melee.standing() & !(1 << PLAYER)) {
                let (mind, member, target) =
                    (&mut self.minds[seat - 1], &mut members[seat - 1], melee.target(seat));
                if let Some((_, damage_milli)) = struck.filter(|_| event.other == seat) {
                    let grudge = &mut member.grudges[event.seat];
                    *grudge = Grudge {
                        damage_milli: grudge.damage_milli.saturating_add(damage_milli),
                        tick: Some(event.tick),
                    };
                    member.known |= u32::from((*enemies >> seat ^ *enemies >> event.seat) & 1 == 1)
                        << event.seat;
                    mind.notice(&[Event::new(event.tick, Side::Player, event.kind)]);
                } else if event.seat == seat || Some(event.seat) == target {
                    let other = target.unwrap_or(PLAYER);
                    mind.face(self.roster.duel(seat, other));
                    mind.notice(event.in_duel(seat, other).as_slice());
                } else if struck.is_some_and(|it| it.0 == Contact::Hit)
                    && Some(event.other) == target
                {
                    // The guard's rules are the victim's, whoever hit it.
                    mind.count_hit(event.tick);
                }
            }
        }
    }
}

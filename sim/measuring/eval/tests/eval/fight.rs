//! A scripted fight, whose every hit is proved and held to the plain search.

use sparring_combat::{
    Angle, Command, Contact, EventKind, Events, Fighter, Move, MoveId, Role, Rules, Side, Span,
    State, StrikeId,
};
use sparring_eval::proof::Avoidability::{Avoidable, Unavoidable, Unreactable};
use sparring_eval::proof::{Avoidability, Case, Finding, History};
use sparring_measure::Measure;

pub const START_DISTANCE_UM: i32 = 2_000_000;

/// A fight in which each side starts moves on set ticks. The player's move 0 is a dodge that is
/// invulnerable from its first tick, and move 1 is a 60-tick flourish.
#[derive(Clone, Debug)]
pub struct Fight {
    pub player: Fighter,
    pub enemy: Fighter,
    pub starts: Vec<(u32, Side, u8)>,
    /// How long the enemy holds each swing.
    pub held_ticks: u16,
    pub measure: Measure,
}

impl Fight {
    pub fn new(enemy_moves: Vec<Move>, enemy_starts: &[(u32, u8)]) -> Self {
        let (mut dodge, mut flourish) = (Move::default(), Move::default());
        (dodge.role, dodge.active_ticks, dodge.recovery_ticks) = (Role::Dodge, 20, 10);
        dodge.invulnerable = Span { start: 0, end: 20 };
        flourish.recovery_ticks = 60;
        let (mut player, mut enemy) = (Fighter::default(), Fighter::default());
        (player.moves, enemy.moves) = (vec![dodge, flourish], enemy_moves);
        let starts = enemy_starts.iter().map(|&(tick, id)| (tick, Side::Enemy, id)).collect();
        Self { player, enemy, starts, held_ticks: 0, measure: Measure::default() }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn player_starts(self, tick: u32, id: u8) -> Self {
        self.with(|fight| fight.starts.push((tick, Side::Player, id)))
    }

    pub fn rules(&self) -> Rules {
        Rules::new(20_000_000, [self.player.clone(), self.enemy.clone()], Vec::new()).unwrap()
    }

    pub fn commands(&self, tick: u32) -> [Command; 2] {
        Side::BOTH.map(|side| {
            let start = self.starts.iter().find(|start| (start.0, start.1) == (tick, side));
            start.map_or(Command::Stand, |start| match self.held_ticks {
                ticks @ 1.. if side == Side::Enemy => Command::Hold(MoveId(start.2), ticks),
                _ => Command::Start(MoveId(start.2), Angle::ZERO),
            })
        })
    }

    pub fn verdicts(self) -> Vec<Avoidability> {
        self.findings().into_iter().map(|(_, finding)| finding.verdict).collect()
    }

    pub fn findings(&self) -> Vec<(StrikeId, Finding)> {
        let mut findings = Vec::new();
        self.each_case(|case| {
            let finding = case.examine(&mut Events::new());
            assert_agrees_with_plain_search(case, finding.verdict);
            // These players never walk, so one who pressed nothing gave no input.
            let is_first =
                case.strike.index == 0 && findings.iter().all(|(it, _)| *it != case.strike);
            if is_first && !case.player_pressed_unaware() && !finding.is_a_guess {
                assert_eq!(finding.is_too_fast, finding.verdict == Unreactable);
            }
            findings.push((case.strike, finding));
        });
        findings
    }

    pub fn each_case(&self, judge: impl FnMut(&Case<'_>)) {
        let rules = &self.rules();
        let commands = (0..300).map(|tick| self.commands(tick));
        each_hit(
            rules,
            State::facing_off(rules, START_DISTANCE_UM),
            &self.measure,
            commands,
            judge,
        );
    }
}

/// Plays these commands, and shows `judge` each hit that the player takes.
pub fn each_hit(
    rules: &Rules,
    mut state: State,
    measure: &Measure,
    commands: impl Iterator<Item = [Command; 2]>,
    mut judge: impl FnMut(&Case<'_>),
) {
    let (mut history, mut events) = (History::default(), Events::new());
    for commands in commands {
        if state.is_over() {
            return;
        }
        history.note_commands(rules, &state, commands);
        state.step(rules, commands, &mut events);
        history.note_events(&events);
        for event in events.iter().filter(|event| event.side == Side::Enemy) {
            if let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind {
                let history = &history;
                judge(&Case {
                    rules,
                    measure,
                    history,
                    strike,
                    reaction_ticks: 15,
                    hit_tick: event.tick,
                });
            }
        }
    }
}

pub fn assert_agrees_with_plain_search(case: &Case<'_>, verdict: Avoidability) {
    let has_escape = |tick| !case.escapes(tick).is_empty();
    match verdict {
        Unavoidable(_) => assert!(!has_escape(case.origin_tick())),
        _ => {
            assert!(has_escape(case.origin_tick()));
            assert_eq!(has_escape(case.reaction_tick()), verdict == Avoidable);
        }
    }
}

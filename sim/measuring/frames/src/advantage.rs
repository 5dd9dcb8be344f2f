//! Plays one attack into a defender who stands or blocks, and sees who is free first.

use sparring_combat::{Angle, Command, Contact, EventKind, Events, Rules, Side};

use crate::Attack;
use crate::dojo::{self, Dojo, OPENER, Spacing};

/// What came of one attack that started on tick 0.
#[derive(Default)]
struct Exchange {
    first_contact_tick: Option<u32>,
    attacker_free_tick: u32,
    defender_free_tick: u32,
    met_block: bool,
    staggered: bool,
}

impl Exchange {
    fn play(rules: &Rules, stance: Command) -> Self {
        let (mut state, mut events) = (dojo::start(rules), Events::new());
        let (mut exchange, mut command) = (Self::default(), Command::Start(OPENER, Angle::ZERO));
        while exchange.attacker_free_tick == 0 || !state.projectiles(Side::Enemy).is_empty() {
            state.step(rules, [stance, command], &mut events);
            command = command.held();
            if exchange.attacker_free_tick == 0 && state.body(Side::Enemy).is_free() {
                exchange.attacker_free_tick = state.tick();
            }
            for event in events.iter() {
                match event.kind {
                    EventKind::Struck { contact, .. } => {
                        exchange.first_contact_tick.get_or_insert(event.tick);
                        exchange.met_block |= contact == Contact::Blocked;
                        // A strike with no stun leaves the defender free on its own tick.
                        exchange.defender_free_tick =
                            state.body(Side::Player).free_tick.max(event.tick);
                    }
                    EventKind::BlockBroken => exchange.met_block = true,
                    EventKind::ControlLost(_) => exchange.staggered = true,
                    _ => {}
                }
            }
        }
        exchange
    }

    fn advantage(&self) -> i32 {
        self.defender_free_tick as i32 - self.attacker_free_tick as i32
    }
}

/// All but the links.
pub(crate) fn measure(dojo: &Dojo<'_>, attack: usize) -> Attack {
    let rules = dojo.for_pair(attack, attack, Spacing::InReach);
    let definition = rules.move_of(Side::Enemy, OPENER);
    let hit = Exchange::play(&rules, Command::Stand);
    let block = Some(Exchange::play(&rules, Command::Block)).filter(|it| it.met_block);
    let on_block = block.map(|block| block.advantage());
    let recovery = definition.recovery_ticks;
    Attack {
        name: definition.name.clone(),
        startup: hit.first_contact_tick.expect("the defender is in reach") + 1,
        total: hit.attacker_free_tick,
        has_length: true,
        on_hit: Some(hit.advantage()),
        on_block,
        punish_on_miss: recovery,
        punish_on_block: on_block.map(|advantage| advantage.min(0).unsigned_abs().min(recovery)),
        staggers: Exchange::play(&dojo.against_full_poise(attack), Command::Stand).staggered,
        extra_hold: definition.hold.map_or(0, |hold| hold.most_ticks - hold.least_ticks),
        uses_to_break: dojo.uses_to_break(attack),
        links: None,
    }
}

//! Which of the player's attacks land after an answer, and leave time to answer whatever comes next.

use sparring_combat::limits::SPAN_TICKS;
use sparring_combat::{
    Angle, Command, Contact, EventKind, Events, Move, MoveId, Projectile, Rules, Side, State,
    StrikeId, Tags,
};
use sparring_eval::proof::Input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Punish {
    pub name: String,
    /// Whether it is held for as long as it allows.
    pub is_charged: bool,
    /// False if it is safe only when the enemy lets its attack run to the end.
    pub survives_a_cancel: bool,
}

/// For a player who gives this input on this tick, then runs in for as long as it takes, and attacks.
pub(crate) fn after(
    rules: &Rules,
    start: &State,
    strike: StrikeId,
    press_tick: u32,
    input: Input,
) -> Vec<Punish> {
    let state = answered(rules, start, strike, press_tick, input);
    let attacks = rules.fighter(Side::Player).moves_by_id().filter(|(_, it)| it.is_attack());
    let presses = attacks.flat_map(|(id, it)| {
        let charge = it.hold.filter(|hold| hold.varies()).map(|_| Command::Hold(id, u16::MAX));
        [Some(Command::Start(id, Angle::ZERO)), charge]
            .into_iter()
            .flatten()
            .map(move |press| (id, press))
    });
    presses.filter_map(|(id, press)| punish(rules, &state, id, press)).collect()
}

/// The state once the strike is past.
fn answered(
    rules: &Rules,
    start: &State,
    strike: StrikeId,
    press_tick: u32,
    input: Input,
) -> State {
    let (mut state, mut events) = (start.clone(), Events::new());
    let mut commands = [Command::Stand, Command::Start(strike.move_id, Angle::ZERO)];
    let window = rules.strike_of(Side::Enemy, strike).window;
    loop {
        if state.tick() == press_tick {
            commands[Side::Player as usize] = input.command(&state);
        }
        state.step(rules, commands, &mut events);
        commands = commands.map(Command::held);
        let enemy = state.body(Side::Enemy);
        let is_swinging =
            enemy.current_move().is_some() && enemy.elapsed_ticks(state.tick()) < window.end;
        // A hazard that lingers is past once it has gone off.
        let is_coming = |it: &Projectile| {
            if it.is_hazard(rules, Side::Enemy) {
                return it.armed_tick >= state.tick();
            }
            it.velocity.dot(state.body(Side::Player).position - it.position) > 0
        };
        if state.tick() > press_tick
            && !is_swinging
            && !state.projectiles(Side::Enemy).iter().any(is_coming)
        {
            return state;
        }
    }
}

fn punish(rules: &Rules, answered: &State, id: MoveId, press: Command) -> Option<Punish> {
    let (mut state, mut events) = (answered.clone(), Events::new());
    let (landed, hit_tick) = loop {
        if state.body(Side::Enemy).is_free() {
            return None;
        }
        if state.hindrance(rules, Side::Player, id).is_none()
            && let Some(found) = land(rules, state.clone(), press, &mut events)
        {
            break found;
        }
        state.step(rules, [Command::Run(state.bearing(Side::Player)), Command::Stand], &mut events);
    };
    let definition = rules.move_of(Side::Player, id);
    let is_untouchable = definition.invulnerable.start == 0
        && definition.invulnerable.end >= definition.total_ticks()
        && definition.clears == Tags::NONE;
    let is_safe = |may_cancel: bool| {
        let (before, after) = (
            soonest_impact(rules, answered, may_cancel),
            soonest_impact(rules, &landed, may_cancel),
        );
        // A stagger ends whatever the enemy had begun by then.
        let impact_tick = if before > hit_tick && !landed.body(Side::Enemy).has_control() {
            after
        } else {
            before
        };
        protected_tick(rules, &landed) <= impact_tick
            || (is_untouchable && state.tick() <= impact_tick)
    };
    is_safe(false).then(|| Punish {
        name: definition.name.clone(),
        is_charged: matches!(press, Command::Hold(..)),
        survives_a_cancel: is_safe(true),
    })
}

/// The state after the attack's first hit and the tick of that, if it hits before the enemy is free and
/// nothing hits the player.
fn land(
    rules: &Rules,
    mut state: State,
    mut press: Command,
    events: &mut Events,
) -> Option<(State, u32)> {
    while !state.body(Side::Enemy).is_free() {
        state.step(rules, [press, Command::Stand], events);
        press = press.held();
        let mut hits = events
            .iter()
            .filter(|it| matches!(it.kind, EventKind::Struck { contact: Contact::Hit, .. }));
        if let Some(hit) = hits.next_back() {
            return (hit.side == Side::Player).then_some((state, hit.tick));
        }
        if state.body(Side::Player).is_free() && state.projectiles(Side::Player).is_empty() {
            return None;
        }
    }
    None
}

/// The first tick on which any attack of the enemy's could hurt, wherever the player stands.
fn soonest_impact(rules: &Rules, state: &State, may_cancel: bool) -> u32 {
    let impact_tick = |(id, attack): (MoveId, &Move)| {
        let free_tick = if may_cancel {
            state.opening_tick(rules, Side::Enemy, id)
        } else {
            state.body(Side::Enemy).free_tick
        };
        let start_tick = free_tick.max(state.ready_tick(rules, Side::Enemy, id));
        state
            .has_opening(rules, Side::Enemy, id, start_tick)
            .then(|| start_tick.saturating_add(attack.soonest_impact_ticks()))
    };
    let attacks = rules.fighter(Side::Enemy).moves_by_id().filter(|(_, it)| it.is_attack());
    attacks.filter_map(impact_tick).min().unwrap_or(u32::MAX)
}

/// The first tick on which an evasion that stops every strike could protect the player, or else on which it is free.
fn protected_tick(rules: &Rules, state: &State) -> u32 {
    let (player, fighter) = (state.body(Side::Player), rules.fighter(Side::Player));
    let protected = rules.evasions(Side::Player).iter().filter_map(|&id| {
        let evasion = rules.move_of(Side::Player, id);
        let ready_tick = state.opening_tick(rules, Side::Player, id).max(state.ready_tick(
            rules,
            Side::Player,
            id,
        ));
        let mut ticks = ready_tick..ready_tick.saturating_add(SPAN_TICKS);
        let start_tick = ticks.find(|&tick| {
            player.stamina_milli_at(fighter, state.tick(), tick) >= evasion.stamina_cost_milli
        })?;
        (evasion.clears == Tags::NONE && !evasion.needs_opening())
            .then(|| start_tick + evasion.protection().start)
    });
    protected.min().unwrap_or(player.free_tick)
}

//! What a bot knows before a duel: its traits, and the frame data of both fighters.

use sparring_combat::{Delivery, Move, MoveId, Role, Rules, Side};

use super::Traits;

/// Things that a bot never does.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Restrictions {
    /// The roles whose moves it never uses.
    pub roles: Vec<Role>,
    /// Whether it never blocks.
    pub never_blocks: bool,
    /// Whether it never runs.
    pub never_runs: bool,
}

/// One of the bot's own attacks, as a player sizes it up.
#[derive(Clone, Debug)]
pub(super) struct Weapon {
    pub id: MoveId,
    /// The distance between centres from which it connects.
    pub range_um: i64,
    /// How long it is before the bot could be protected again.
    pub exposure_ticks: u32,
    pub damage_milli: i64,
    pub stamina_cost_milli: i32,
    pub is_ranged: bool,
}

/// A bot's traits, with its moves sorted by role and frame data. It serves any number of duels.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(super) traits: Traits,
    pub(super) tick_hz: u32,
    pub(super) can_block: bool,
    pub(super) can_run: bool,
    /// The most damaging first.
    pub(super) weapons: Vec<Weapon>,
    /// These two have the longest protection first.
    pub(super) dodges: Vec<MoveId>,
    pub(super) parries: Vec<MoveId>,
    pub(super) heals: Vec<MoveId>,
    pub(super) buffs: Vec<MoveId>,
    pub(super) enemy_attacks: Vec<MoveId>,
    /// The least time from the enemy's being free to its next active tick.
    pub(super) enemy_windup_ticks: u32,
    /// The distance from which every everyday melee attack of the bot connects.
    pub(super) melee_range_um: i64,
    /// The distance beyond the enemy's usual melee reach.
    pub(super) safe_range_um: i64,
    /// The stamina that it keeps for defence.
    pub(super) reserve_milli: i32,
}

impl Profile {
    /// Sizes up the player's moves in these rules, which run at `tick_hz`.
    pub fn new(traits: Traits, restrictions: &Restrictions, rules: &Rules, tick_hz: u32) -> Self {
        let (player, enemy) = (rules.fighter(Side::Player), rules.fighter(Side::Enemy));
        let usable = |wanted: &dyn Fn(&Move) -> bool| -> Vec<MoveId> {
            let is_usable = |definition: &Move| {
                !restrictions.roles.contains(&definition.role)
                    && definition.stamina_cost_milli <= player.stamina_milli
            };
            player
                .moves_by_id()
                .filter(|(_, definition)| is_usable(definition) && wanted(definition))
                .map(|(id, _)| id)
                .collect()
        };
        let own = |id: MoveId| rules.move_of(Side::Player, id);
        let evasions = |role: Role| {
            let mut moves = usable(&|definition| definition.role == role);
            moves.sort_by_key(|&id| {
                std::cmp::Reverse(
                    own(id).protection().end.saturating_sub(own(id).protection().start),
                )
            });
            moves
        };
        let (dodges, parries) = (evasions(Role::Dodge), evasions(Role::Parry));
        let evasion = dodges.first().or(parries.first()).copied();

        let attacks = usable(&|definition| match definition.role {
            Role::Attack | Role::Special | Role::Cast => definition.is_attack(),
            Role::Riposte => definition.is_attack() && !parries.is_empty(),
            _ => false,
        });
        let mut weapons: Vec<_> =
            attacks.into_iter().map(|id| weapon(rules, id, evasion)).collect();
        weapons.sort_by_key(|weapon| std::cmp::Reverse(weapon.damage_milli));
        let everyday = weapons
            .iter()
            .filter(|weapon| own(weapon.id).role == Role::Attack && !weapon.is_ranged);
        let longest_range_um = weapons.iter().map(|weapon| weapon.range_um).max();
        let contact_um = i64::from(player.radius_um + enemy.radius_um);

        let enemy_attacks = || enemy.moves_by_id().filter(|(_, definition)| definition.is_attack());
        let melee = enemy_attacks().filter(|(_, definition)| !is_ranged(definition));
        let mut enemy_ranges: Vec<_> =
            melee.map(|(_, definition)| range_um(definition, 0)).collect();
        enemy_ranges.sort_unstable();
        let usual_range_um =
            enemy_ranges.get(enemy_ranges.len() / 2).copied().unwrap_or(contact_um);
        let evasion_cost_milli = evasion.map_or(0, |id| own(id).stamina_cost_milli);
        Self {
            tick_hz,
            can_block: player.can_block() && !restrictions.never_blocks,
            can_run: !restrictions.never_runs,
            heals: usable(&|definition| definition.role == Role::Heal && definition.heal_milli > 0),
            buffs: usable(&|definition| {
                matches!(definition.role, Role::Item | Role::Cast | Role::Special)
                    && !definition.is_attack()
                    && definition.grants.is_some()
            }),
            enemy_attacks: enemy_attacks().map(|(id, _)| id).collect(),
            enemy_windup_ticks: enemy_attacks()
                .map(|(_, definition)| definition.windup_ticks)
                .min()
                .unwrap_or(10 * tick_hz),
            melee_range_um: everyday
                .map(|weapon| weapon.range_um)
                .min()
                .or(longest_range_um)
                .unwrap_or(2 * contact_um),
            safe_range_um: usual_range_um + contact_um + i64::from(player.radius_um),
            reserve_milli: (2.0 * traits.stamina_care * f64::from(evasion_cost_milli)) as i32,
            traits,
            weapons,
            dodges,
            parries,
        }
    }

    /// Whether the bot could ever use this move of the player.
    pub fn can_use(&self, id: MoveId) -> bool {
        self.weapons.iter().any(|weapon| weapon.id == id)
            || [&self.dodges, &self.parries, &self.heals, &self.buffs]
                .iter()
                .any(|moves| moves.contains(&id))
    }

    #[inline]
    pub(super) fn ticks(&self, milliseconds: f64) -> i64 {
        // Adding a half and truncating rounds without a call into the maths library.
        (milliseconds * f64::from(self.tick_hz) / 1000.0 + 0.5_f64.copysign(milliseconds)) as i64
    }

    /// One of the bot's own pauses, which lasts at least a tick.
    #[inline]
    pub(super) fn pause_ticks(&self, milliseconds: u32) -> u32 {
        (milliseconds * self.tick_hz / 1000).max(1)
    }
}

fn weapon(rules: &Rules, id: MoveId, evasion: Option<MoveId>) -> Weapon {
    let definition = rules.move_of(Side::Player, id);
    let protected = |evasion| {
        definition.opening_for(evasion, 0) + rules.move_of(Side::Player, evasion).protection().start
    };
    Weapon {
        id,
        range_um: range_um(definition, 0) + i64::from(rules.fighter(Side::Enemy).radius_um),
        exposure_ticks: evasion.map_or(definition.total_ticks(), protected),
        damage_milli: definition.strikes.iter().map(|strike| i64::from(strike.damage_milli)).sum(),
        stamina_cost_milli: definition.stamina_cost_milli,
        is_ranged: is_ranged(definition),
    }
}

fn is_ranged(definition: &Move) -> bool {
    matches!(definition.strikes[0].delivery, Delivery::Projectile { .. })
}

/// How far one strike reaches from where its move began, counting the forward travel before it closes.
pub(super) fn range_um(definition: &Move, strike: usize) -> i64 {
    let strike = &definition.strikes[strike];
    let travel = definition.motion.iter().map(|motion| {
        let ticks = motion.span.end.min(strike.window.end).saturating_sub(motion.span.start);
        i64::from(sparring_combat::Vector::along(motion.direction, motion.speed_um_per_tick).x)
            * i64::from(ticks)
    });
    strike.range_um() + travel.sum::<i64>().max(0)
}

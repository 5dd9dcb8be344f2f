//! The player's own moves, sized up by role and frame data and never by name.

use sparring_ai::bot::Restrictions;
use sparring_combat::{Move, Occasions, Role, Rules, Side, StatusId, Tags};

use crate::armoury::{self, Staple};
use crate::gear::{Boon, Evasion, Remedy, Weapon, points};
use crate::sizing::Sizer;
use crate::space::{degrees_off, metres};

/// The most damage beyond the staple's that a counter offers after each kind of answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counters {
    pub block: f64,
    pub parry: f64,
    pub perfect_dodge: f64,
}

/// What the player notes as one of its moves starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub is_critical: bool,
    pub spends_stamina: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Kit {
    /// For each of its moves, by id.
    pub starts: Vec<Start>,
    pub weapons: Vec<Weapon>,
    pub dodges: Vec<Evasion>,
    pub parries: Vec<Evasion>,
    /// Heals, and moves that only grant a status effect.
    pub remedies: Vec<Remedy>,
    pub staple: Staple,
    /// The damage of the hardest riposte, or zero.
    pub riposte_damage: f64,
    /// The same for any attack that a broken stance allows. None if the enemy shows no stance.
    pub critical_damage: Option<f64>,
    pub counters: Counters,
    /// How far to either side of straight behind the enemy counts as its back.
    pub enemy_back_degrees: f64,
    /// What each status effect that has a meter would do to the player.
    pub ailments: Vec<Boon>,
    /// How long a press is kept.
    pub buffer: f64,
    /// Whether a press can do anything before a stun has ended.
    pub acts_while_stunned: bool,
    /// Whether its stance drains faster behind a block.
    pub rests_behind_block: bool,
    /// The stamina that its best evasion takes.
    pub evasion_stamina: f64,
    pub can_block: bool,
    pub can_run: bool,
    pub health: f64,
    pub stamina: f64,
    pub seconds_per_stamina: f64,
    pub stamina_delay: f64,
    pub block_damage: f64,
    /// How long it takes to turn, outside a move.
    pub seconds_per_degree: f64,
    pub walk_speed: f64,
    /// Its running speed, or its walking speed if it never runs.
    pub top_speed: f64,
    pub radius: f64,
    /// The distance between centres at which the two bodies touch.
    pub contact: f64,
    /// How far from the arena's centre it can stand.
    pub room: f64,
}

impl Kit {
    pub fn new(rules: &Rules, restrictions: &Restrictions, tick_hz: f64) -> Self {
        let me = rules.fighter(Side::Player);
        let is_usable = |definition: &Move| {
            !restrictions.roles.contains(&definition.role)
                && definition.stamina_cost_milli <= me.stamina_milli
        };
        let mut usable: Vec<_> = me.moves_by_id().filter(|(_, it)| is_usable(it)).collect();
        // Ids follow names. Ties between moves go by this order, so it must not.
        usable.sort_by_cached_key(|(_, it)| {
            let shape = (it.role as u8, it.windup_ticks, it.total_ticks(), it.stamina_cost_milli);
            (shape, it.heal_milli, format!("{:?}{:?}{:?}", it.strikes, it.motion, it.protection()))
        });
        let can_block = me.can_block() && !restrictions.never_blocks;
        let seconds_per_stamina =
            1.0 / (points(me.stamina_regen_milli_per_tick) * tick_hz).max(0.1);
        let sizer = Sizer { rules, me, usable, can_block, tick_hz, seconds_per_stamina };

        let (dodges, parries) = (sizer.evasions(Role::Dodge), sizer.evasions(Role::Parry));
        // The enemy's bars and the size of its body are in plain sight.
        let enemy = rules.fighter(Side::Enemy);
        let mut weapons = sizer.weapons(!parries.is_empty() || enemy.stance.is_some());

        let merit = |it: &Evasion| {
            (it.until - it.from)
                / (it.total + 2.0 * it.from + it.deed.stamina * seconds_per_stamina)
        };
        let best = |all: &[Evasion]| {
            let general = all.iter().copied().filter(|it| it.clears == Tags::NONE);
            general.max_by(|a, b| merit(a).total_cmp(&merit(b)))
        };
        let contact = metres(me.radius_um + enemy.radius_um);
        let top_um_per_tick =
            if restrictions.never_runs { me.walk_um_per_tick } else { me.run_um_per_tick };
        let staple = armoury::rank(&mut weapons, contact);
        let ripostes = weapons.iter().filter(|it| it.is_riposte);
        let hardest = |occasion: Occasions| {
            let damage = |it: &Weapon| match it.bonus_when.meets(occasion) {
                true => it.damage * it.bonus[0],
                false if it.deed.only.meets(occasion) => it.damage,
                false if it.is_riposte && occasion == Occasions::STANCE_BROKEN => it.damage,
                false => 0.0,
            };
            weapons.iter().map(damage).fold(0.0, f64::max).min(points(enemy.health_milli))
        };
        let counter = |occasion| (hardest(occasion) - staple.damage).max(0.0);
        let metered = (0..).zip(rules.statuses()).filter(|(_, it)| it.build_up.is_some());
        let start = |it: &Move| Start {
            is_critical: it.is_critical(),
            spends_stamina: it.stamina_cost_milli > 0,
        };
        Self {
            starts: me.moves.iter().map(start).collect(),
            critical_damage: enemy.stance.map(|_| hardest(Occasions::STANCE_BROKEN)),
            counters: Counters {
                block: counter(Occasions::AFTER_BLOCK),
                parry: counter(Occasions::AFTER_PARRY),
                perfect_dodge: counter(Occasions::AFTER_PERFECT_DODGE),
            },
            enemy_back_degrees: degrees_off(enemy.back_half_arc),
            ailments: metered.map(|(id, _)| sizer.boon(StatusId(id), Side::Player)).collect(),
            buffer: sizer.seconds(me.input_buffer_ticks),
            acts_while_stunned: me.input_buffer_ticks > 0 || !me.wake_up.moves.is_empty(),
            rests_behind_block: can_block
                && me.stance.is_some_and(|it| it.blocking_drain_permille > 1000),
            staple,
            riposte_damage: ripostes.map(|it| it.damage).fold(0.0, f64::max),
            evasion_stamina: best(&dodges).or(best(&parries)).map_or(0.0, |it| it.deed.stamina),
            remedies: sizer.remedies(),
            can_block,
            can_run: !restrictions.never_runs,
            health: points(me.health_milli),
            stamina: points(me.stamina_milli),
            seconds_per_stamina,
            stamina_delay: sizer.seconds(me.stamina_delay_ticks),
            block_damage: f64::from(me.block_damage_permille) / 1e3,
            seconds_per_degree: 1.0 / (degrees_off(me.turn_per_tick) * tick_hz).max(1e-3),
            walk_speed: (metres(me.walk_um_per_tick) * tick_hz).max(1e-3),
            top_speed: (metres(top_um_per_tick) * tick_hz).max(1e-3),
            radius: metres(me.radius_um),
            contact,
            room: metres(rules.arena_radius_um() - me.radius_um),
            weapons,
            dodges,
            parries,
        }
    }
}

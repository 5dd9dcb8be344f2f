//! How knobs scale the fighters.

use crate::units::Factor;

/// The knobs that every scenario has, at their Normal settings.
pub(crate) const STANDARD_KNOBS: [(&str, f64); 3] =
    [("difficulty", 0.5), ("aggression", 0.5), ("assist", 0.0)];

macro_rules! stats {
    ($($(#[$meta:meta])* $stat:ident,)*) => {
        table! {
            /// For each stat, its multipliers at evenly spaced settings of the knob, from 0 to 1.
            Curves { $($(#[$meta])* $stat: Option<Vec<Factor>>,)* }
        }

        /// What all the knobs together multiply each stat by.
        pub(crate) struct Scales {
            $(pub $stat: f64,)*
        }

        impl Scales {
            pub const NONE: Self = Self { $($stat: 1.0,)* };

            /// Multiplies each stat that has a curve by what `read` makes of its name and curve.
            pub fn apply(&mut self, curves: &Curves, mut read: impl FnMut(&str, &[Factor]) -> f64) {
                $(self.$stat *= curves.$stat.as_ref().map_or(1.0, |curve| read(stringify!($stat), curve));)*
            }
        }
    };
}

stats! {
    /// The health that the enemy's strikes take.
    enemy_damage,
    /// The enemy's health.
    enemy_health,
    /// The enemy's poise.
    enemy_poise,
    /// The windup of the enemy's attacks.
    enemy_windup,
    /// The recovery of the enemy's attacks.
    enemy_recovery,
    /// The enemy's cooldowns, hard and soft.
    enemy_cooldowns,
    /// The enemy's `wait` and `strafe` steps.
    enemy_waits,
    /// The enemy's walking and running.
    enemy_speed,
    /// How fast the enemy's moves track the player.
    enemy_tracking,
    /// The enemy's stamina regeneration.
    enemy_stamina_regen,
    /// The health that the player's strikes take.
    player_damage,
    /// The player's health.
    player_health,
    /// The health that the player's moves restore.
    player_healing,
    /// The player's stamina regeneration.
    player_stamina_regen,
    /// The length of the player's invulnerable windows, up to the end of the move.
    player_dodge_window,
    /// The length of the player's parry windows, up to the end of the move.
    player_parry_window,
    /// How many enemies may be attacking at once, to the nearest whole number.
    director_tokens,
    /// The weight of enemies that may close in on one target.
    director_places,
    /// The weight of attacks that may be under way on one target.
    director_attacks,
    /// The least time between two enemies' impacts.
    director_gap,
}

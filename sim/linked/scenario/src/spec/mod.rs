//! The scenario format, as types. Their doc comments are the JSON Schema's descriptions.
//!
//! A new table is one more file here, and one more field of [`File`].

/// A table of the format. Each field has its default after `=`, and any other key is refused.
macro_rules! table {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $kind:ty $(= $default:expr)?,)* }) => {
        #[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$field_meta])* pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: table!(@default $($default)?),)* }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                #[serde(default, deny_unknown_fields)]
                struct Fields { $($(#[$field_meta])* $field: $kind,)* }

                impl Default for Fields {
                    fn default() -> Self {
                        let $name { $($field,)* } = $name::default();
                        Self { $($field,)* }
                    }
                }

                let Fields { $($field,)* } = crate::spec::tables::from_table(deserializer)?;
                Ok(Self { $($field,)* })
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

/// One of a few words, in either letter case.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$word_meta:meta])* $word:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[serde(rename_all = "snake_case")]
        #[schemars(inline)]
        pub(crate) enum $name { $($(#[$word_meta])* $word),* }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                crate::spec::tables::from_word(deserializer, &[$(Self::$word),*])
            }
        }
    };
}

mod ai;
mod bots;
mod exploit;
mod fighter;
mod gate;
mod group;
mod guard;
mod knobs;
mod mechanics;
mod policy;
mod sweep;
pub(crate) mod tables;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::{Value, json};

pub use self::gate::{Amount, Gate, MetricLimits, ModelGate, measure_keys};
pub use self::sweep::{SavedAxis, SavedSweep, SavedValues};
pub(crate) use self::{
    ai::*, bots::*, exploit::*, fighter::*, group::*, guard::*, knobs::*, mechanics::*, policy::*,
};
use crate::units::{Duels, Metres, Names, Place, Range, Setting, TickRate, Time};

/// Entries that are numbered in the order of their names, however a file orders them.
pub(crate) type Named<T> = BTreeMap<String, T>;
/// Entries whose order in the file matters.
pub(crate) type Ordered<T> = IndexMap<String, T>;

table! {
    /// A sparring scenario: a player, an enemy and how the enemy decides.
    #[schemars(title = "sparring scenario")]
    File {
        /// The version of the format, 1 or 2. That of the top file chooses the defaults.
        format: u64 = 1,
        /// The file or files that this one builds on. Tables merge, and the later value wins.
        extends: Option<Names>,
        /// Ticks in a second.
        tick_hz: TickRate = TickRate(60),
        /// When a duel ends as a timeout.
        time_limit: Time = Time::Seconds(300.0),
        run: Run,
        arena: Arena,
        /// The fighter that the bots play.
        player: Fighter,
        /// Other ways to equip the player, each laid over `player`.
        builds: Named<Fighter>,
        /// The fighter under test.
        enemy: Fighter,
        /// Several enemies, by the name of their kind.
        enemies: Option<Named<Kind>>,
        /// Companions on the player's side, driven as enemies are.
        allies: Option<Named<Kind>>,
        /// Whether a strike can hurt a fighter of its own side.
        friendly_fire: Option<bool>,
        director: Option<Director>,
        camera: Option<Camera>,
        /// Timed effects, by name.
        statuses: Named<Status>,
        ai: Ai,
        /// Named lists of steps.
        acts: Named<Act>,
        /// Weighted choices among acts, by name.
        tables: Named<Table>,
        /// Answers to events, by name, tried in the order written.
        interrupts: Ordered<Interrupt>,
        /// Stages of the fight, by name. A duel starts in the first.
        phases: Ordered<Phase>,
        /// The policy in the slot `main`.
        policy: Option<Policy>,
        /// Further policies, by slot.
        policies: Named<Policy>,
        /// Inputs that a model may ask for, by name, beyond the built-in ones.
        features: Named<Feature>,
        /// What a model's actions do, by name. An action with no entry runs the act of its own name.
        actions: Named<Action>,
        /// The Luau file of each scripted goal, by name.
        scripts: Named<String>,
        guard: Guard,
        measure: Measure,
        gate: gate::GateTable,
        exploit: Option<Exploit>,
        /// `difficulty`, `aggression` and `assist`, from 0 to 1, and any numbers or flags of your own.
        knobs: Named<Setting>,
        /// How each knob scales the fighters, by the knob's name.
        curves: Named<Curves>,
        /// Player bots, by name. `novice`, `casual`, `skilled` and `expert` are built in.
        bots: Named<Bot>,
        #[serde(skip_serializing)]
        sweep: sweep::Sweep,
    }
}

table! {
    /// What is played, unless the command line says otherwise.
    Run {
        /// Duels for each bot.
        duels: Duels = Duels(8192),
        /// The same seed gives the same duels.
        seed: u64 = 1,
        /// The bots that play, in order.
        bots: Names = Names(TIERS.map(|(name, _)| name.into()).into()),
    }
}

table! {
    /// Flat ground. A place is `[x, y]`, in metres east and north of the centre.
    Arena {
        /// For a circle: from the centre to the wall, in metres.
        radius: Metres = Metres(12.0),
        /// Between the fighters' centres as a duel starts, in metres: one distance or a range.
        start_distance: Range<Metres> = Range(Metres(5.0), Metres(8.0)),
        /// For a rectangle: its width and depth.
        size: Option<Place>,
        /// For a polygon: its corners, in order.
        corners: Option<Vec<Place>>,
        /// Whether its edge is a drop, and not a wall.
        ledge: Option<bool>,
        /// Where the player starts.
        player_at: Option<Place>,
        /// By name. They stop bodies, shots and sight.
        pillars: Option<Named<Piece>>,
        /// By name. They do as pillars do.
        walls: Option<Named<Piece>>,
        /// By name. A fighter that is pushed into one dies.
        pits: Option<Named<Piece>>,
        /// By name.
        zones: Option<Named<Zone>>,
    }
}

/// What every scenario extends: the entries that a file can alter by name.
pub(crate) fn built_in() -> Value {
    let bots: Value =
        TIERS.into_iter().map(|(name, skill)| (name, json!({ "skill": skill }))).collect();
    json!({ "player": {}, "knobs": Value::from_iter(STANDARD_KNOBS), "bots": bots })
}

/// The JSON Schema of a scenario file, for editors.
pub fn json_schema() -> String {
    let settings = schemars::generate::SchemaSettings::draft07();
    let mut schema = settings.into_generator().into_root_schema_for::<File>().to_value();
    // The keys of its own scenario may stand beside a kind's.
    schema["definitions"]["Kind"]["additionalProperties"] = true.into();
    drop_nulls(&mut schema);
    format!("{schema:#}\n")
}

/// TOML has no null: a key with no value is left out.
pub(crate) fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(table) => {
            table.retain(|_, value| !value.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

//! What the headings of an analytics tool's CSV export mean.

use sparring_sheet::find_name;

use crate::fields::{DELIVERY, FIRST_OPTIONAL_FIELD, Field, IDS, NAMES};

/// Where tools put the event's name.
const TYPE_NAMES: [&str; 4] = ["event", "event_name", "event_type", "name"];
/// The tool's own clock, for a log with no `t`. The device's clock comes first.
pub(crate) const CLOCKS: [&str; 6] =
    ["client_event_time", "client_ts", "event_time", "event_timestamp", "timestamp", "time"];
const PLAYERS: [&str; 4] = ["distinct_id", "user_id", "user_pseudo_id", "player_id"];
/// A column that holds the event's fields as JSON, or what stands before the dot in their headings.
const HOLDERS: [&str; 8] = [
    "properties",
    "event_properties",
    "event_params",
    "event_json",
    "event_data",
    "custom_fields",
    "params",
    "data",
];
/// The columns of an export that has a row for each field of each event.
const FIELD_NAMES: [&str; 3] = ["event_params.key", "event_param_key", "param_key"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Type,
    /// A field of ours or an id, by its proper name.
    Field(&'static str),
    /// Its place in [`CLOCKS`].
    Clock(usize),
    Player,
    Holder,
    FieldName,
    /// It differs between two deliveries of one event, as a row's number does.
    Delivery,
    Other,
}

impl Meaning {
    pub fn of(heading: &str) -> Self {
        let name = match heading.split_once('.') {
            Some((holder, name)) if find_name(&HOLDERS, holder).is_some() => name,
            _ => heading,
        };
        let name = name.trim_start_matches('$');
        let among = |names: &[&'static str]| find_name(names, name).map(|place| names[place]);
        if find_name(&FIELD_NAMES, heading).is_some() {
            Self::FieldName
        } else if among(&[Field::Type.name()]).or(among(&TYPE_NAMES)).is_some() {
            Self::Type
        } else if let Some(field) = among(&NAMES).or(among(&IDS)) {
            Self::Field(field)
        } else if let Some(place) = find_name(&CLOCKS, name) {
            Self::Clock(place)
        } else if among(&PLAYERS).is_some() {
            Self::Player
        } else if among(&HOLDERS).is_some() {
            Self::Holder
        } else if name.is_empty() || among(&DELIVERY).is_some() {
            Self::Delivery
        } else {
            Self::Other
        }
    }
}

/// The headings by which a header is told from a title, and whose cells may be numbers.
pub(crate) fn expected_headings() -> Vec<String> {
    let fields = NAMES[..FIRST_OPTIONAL_FIELD].iter().chain([&NAMES[Field::Amount as usize]]);
    let bare = fields.chain(&TYPE_NAMES).chain(&CLOCKS).map(|&name| name.to_owned());
    let numbers = [Field::Time, Field::Telegraph, Field::Amount].map(Field::name);
    let held = numbers
        .into_iter()
        .chain(CLOCKS)
        .flat_map(|name| HOLDERS.map(|holder| format!("{holder}.{name}")));
    bare.chain(held).collect()
}

//! The JSON Schema and the reference page follow the types.

use std::fs;

use serde_json::Value;
use sparring_ai::behaviour::Interrupt;
use sparring_ai::expression::Vocabulary;

use crate::desk::repository;

/// The heading in `docs/scenarios.md` of each type's keys. Any other type has a page of its own.
const SECTIONS: [(&str, &[&str]); 17] = [
    ("Run and arena", &["Run", "Arena"]),
    ("Fighters", &["Fighter", "Stance", "WakeUp"]),
    ("Moves", &["Move", "Hit", "Projectile", "Hazard", "Motion", "Cancel"]),
    ("Statuses", &["Status", "BuildUp"]),
    ("AI", &["Ai", "Region"]),
    ("Steps", &["Step"]),
    ("Acts", &["Act"]),
    ("Tables", &["Table", "WeightRule", "SoftCooldown"]),
    ("Interrupts", &["Interrupt"]),
    ("Phases", &["Phase"]),
    ("Policies", &["Policy", "Feature", "Action"]),
    ("Guard", &["Guard"]),
    ("Measure", &["Measure"]),
    ("Knobs", &["Curves"]),
    ("Bots", &["Bot", "PlayerRule"]),
    ("Groups", &["Kind", "Aggro", "Director", "Camera"]),
    ("Rooms", &["Piece", "Zone"]),
];

fn section(heading: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/scenarios.md")).unwrap();
    page.split("\n## ").find(|section| section.lines().next() == Some(heading)).unwrap().into()
}

/// Whether `name` is a whole word of some code in the text.
fn mentions(text: &str, name: &str) -> bool {
    let code = text.split('`').skip(1).step_by(2);
    code.flat_map(|code| {
        code.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
    })
    .any(|word| word == name)
}

/// The keys of a type, and the words that they take.
fn names(definition: &Value) -> Vec<&str> {
    let keys = definition["properties"].as_object().into_iter().flatten();
    let with_words = keys.flat_map(|(key, schema)| {
        let words = schema["enum"].as_array().into_iter().flatten();
        words.filter_map(Value::as_str).chain([key.as_str()])
    });
    with_words.collect()
}

#[test]
fn the_committed_schema_is_current() {
    let (path, schema) =
        (repository().join("scenarios/scenario.schema.json"), sparring_scenario::json_schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, &schema).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == schema, "run `UPDATE_SCHEMA=1 cargo test -p sparring-scenario schema`");
}

#[test]
fn the_reference_has_every_key() {
    let schema: Value = serde_json::from_str(&sparring_scenario::json_schema()).unwrap();
    let pages = fs::read_dir(repository().join("docs")).unwrap();
    let all_pages: String =
        pages.filter_map(|page| fs::read_to_string(page.unwrap().path()).ok()).collect();
    let mut types = vec![("the file", &schema, section("The file"))];
    for (name, definition) in schema["definitions"].as_object().unwrap() {
        let heading = SECTIONS.iter().find(|(_, types)| types.contains(&name.as_str()));
        types.push((
            name,
            definition,
            heading.map_or(all_pages.clone(), |(heading, _)| section(heading)),
        ));
    }
    assert!(types.len() > SECTIONS.len());
    for (name, definition, text) in types {
        let missing: Vec<_> =
            names(definition).into_iter().filter(|key| !mentions(&text, key)).collect();
        assert_eq!(missing, [""; 0], "keys of {name} that the docs lack");
    }
}

#[test]
fn the_reference_has_every_event_and_every_name_in_expressions() {
    let (interrupts, expressions) = (section("Interrupts"), section("Expressions"));
    for (event, _) in Interrupt::NAMED {
        assert!(mentions(&interrupts, event), "{event}");
    }
    let variables = Vocabulary::default().variables().into_iter().map(|(name, ..)| name);
    for name in variables.chain(Vocabulary::NAME_FUNCTIONS.map(String::from)) {
        assert!(mentions(&expressions, name.rsplit('.').next().unwrap()), "{name}");
    }
}

use std::path::Path;

use sparring_scenario::{Overrides, Source};

#[test]
fn normal_compiles() {
    let source = Source::read(Path::new("../../scenarios/normal.toml")).unwrap();
    let scenario =
        source.compile(&Overrides::default()).unwrap_or_else(|problems| panic!("{problems}"));
    assert_eq!(scenario.bots.len(), 4);
    assert_eq!(scenario.behaviour.policies[0].actions.len(), 7);
    println!("{:?} {}", scenario.warnings, scenario.resolved);
}

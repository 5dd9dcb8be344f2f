use allocation_counter::measure;
use sparring_policy::EngineChoice;

use crate::{load, observations};

#[test]
fn builtin_allocates_only_when_a_scorer_is_made() {
    let (model, rows) = (load("models/torch-legacy", EngineChoice::Builtin), observations());
    assert!(measure(|| drop(model.scorer())).count_total > 0);
    let (mut scorer, mut logits) = (model.scorer().unwrap(), [0.0; 70]);
    assert_eq!(
        measure(|| scorer.score(&rows[..70], &[0x7f; 10], &mut logits).unwrap()).count_total,
        0
    );
}

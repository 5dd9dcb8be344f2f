//! The trainer still learns from what release 1 recorded.

use std::fs;

use sparring_policy::ModelFile;

use crate::Bench;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/tests/release-1");

#[test]
fn its_training_data_gives_a_model_that_fits_its_scenarios() {
    let bench = Bench::new();
    fs::copy(format!("{FIXTURES}/training/teacher.csv"), bench.path("data.csv")).unwrap();
    bench.succeed("imitate data.csv --out student.onnx --hidden 8 --epochs 2");
    let student = ModelFile::read(&bench.path("student.onnx")).unwrap();
    let shipped = format!("{FIXTURES}/scenarios/models/soldier.onnx");
    let shipped = ModelFile::read(shipped.as_ref()).unwrap();
    assert_eq!(student.features().unwrap(), shipped.features().unwrap());
    assert_eq!(student.actions().unwrap(), shipped.actions().unwrap());
}

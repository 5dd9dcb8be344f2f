//! The runtime is loaded once in a process and found through the environment, so each of these tests runs again in
//! a process of its own.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use sparring_policy::{Contract, EngineChoice, Model, ModelFile, PolicyError, runtime};

use crate::{assert_bad_input, assert_says, path};

/// Runs `body` in as many processes at once, which share an empty cache. Each of `paths` is a variable that is set
/// to a path which does not exist.
fn in_fresh_processes(processes: usize, paths: &[&str], body: impl FnOnce(&Path)) {
    const MARKER: &str = "SPARRING_TEST_CACHE";
    if let Some(cache) = env::var_os(MARKER) {
        return body(cache.as_ref());
    }
    let cache = tempfile::tempdir().unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args(["--exact", thread::current().name().unwrap()])
        .stdout(Stdio::piped())
        .env_remove("ORT_DYLIB_PATH");
    command.env(MARKER, cache.path()).env("SPARRING_CACHE_DIR", cache.path());
    command.envs(paths.iter().map(|variable| (variable, cache.path().join("absent"))));
    let children: Vec<_> = (0..processes).map(|_| command.spawn().unwrap()).collect();
    for child in children {
        let output = child.wait_with_output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && report.contains("1 passed"), "{report}");
    }
}

fn load(name: &str) -> Result<Model, PolicyError> {
    Model::load(&ModelFile::read(&path(name))?, &Contract::new(7, 7), EngineChoice::Auto)
}

#[track_caller]
fn assert_machine_fault(error: &PolicyError, phrases: &[&str]) {
    assert!(error.is_machine_fault(), "{error}");
    assert_says(error, phrases);
}

#[test]
fn only_a_sound_model_that_needs_the_runtime_asks_for_it() {
    in_fresh_processes(1, &[], |_| {
        assert_eq!(runtime::locate(), None);
        load("models/torch-legacy").unwrap();
        assert_bad_input(&load("models/bad-nine-inputs").unwrap_err(), &["9 features", "given 7"]);
        assert_bad_input(&load("models/bad-nan-weight").unwrap_err(), &["NaN"]);
        let error = load("models/torch-layernorm-gelu").unwrap_err();
        assert_machine_fault(
            &error,
            &["torch-layernorm-gelu.onnx", "LayerNormalization", "sparring runtime install"],
        );
    });
}

#[test]
fn several_processes_install_at_once() {
    in_fresh_processes(3, &[], |cache| {
        let library = runtime::install().unwrap();
        assert!(library.starts_with(cache));
        assert_eq!(runtime::locate().as_ref(), Some(&library));
        let modified = || fs::metadata(&library).unwrap().modified().unwrap();
        let first_modified = modified();
        load("models/torch-layernorm-gelu").unwrap();
        assert_eq!(env::var("ORT_DISABLE_TELEMETRY").unwrap(), "1");
        runtime::install().unwrap();
        assert_eq!(modified(), first_modified);
    });
}

#[test]
fn a_wrong_library_path_is_named() {
    in_fresh_processes(1, &["ORT_DYLIB_PATH"], |cache| {
        assert_eq!(runtime::locate(), Some(cache.join("absent")));
        for _ in 0..2 {
            assert_machine_fault(
                &load("models/quantised-int8").unwrap_err(),
                &["absent", "Correct ORT_DYLIB_PATH"],
            );
        }
    });
}

#[test]
fn a_machine_without_python_is_told_what_to_do() {
    in_fresh_processes(1, &["PATH"], |_| {
        assert_machine_fault(&runtime::install().unwrap_err(), &["with pip", "ORT_DYLIB_PATH"]);
        assert_eq!(runtime::locate(), None);
    });
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    in_fresh_processes(1, &["SPARRING_CACHE_DIR"], |cache| {
        fs::write(cache.join("absent"), "a file where the folder should be").unwrap();
        assert_machine_fault(&runtime::install().unwrap_err(), &["absent", "SPARRING_CACHE_DIR"]);
    });
}

//! Reading files: what they say, their hashes, and everything that is not a sound model.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use sparring_policy::{Contract, MAX_MODEL_BYTES, ModelFile, PolicyError};
use tempfile::tempdir;

use crate::{assert_bad_input, path};

pub const WEIGHTS_FILE: &str = "torch-default.onnx.data";

pub fn bytes(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap()
}

pub fn weights() -> Vec<u8> {
    fs::read(path("models/torch-default").with_file_name(WEIGHTS_FILE)).unwrap()
}

pub fn read_in(folder: &Path, bytes: &[u8]) -> Result<ModelFile, PolicyError> {
    fs::write(folder.join("model.onnx"), bytes).unwrap();
    ModelFile::read(&folder.join("model.onnx"))
}

/// The two-file model, with its weights said to be elsewhere. A name of the same length keeps the protobuf sound.
fn relocated(prefix: &str) -> (Vec<u8>, String) {
    let location = format!("{prefix}{}", &WEIGHTS_FILE[prefix.len()..]);
    let mut model = bytes("models/torch-default");
    for start in 0..model.len() {
        if model[start..].starts_with(WEIGHTS_FILE.as_bytes()) {
            model[start..][..location.len()].copy_from_slice(location.as_bytes());
        }
    }
    (model, location)
}

#[test]
fn a_file_describes_itself() {
    let file = ModelFile::read(&path("models/sb3-value-and-logits")).unwrap();
    assert_eq!(file.inputs()[0].to_string(), "`input` float32 [1, 7]");
    assert_eq!(
        (file.opset(), file.ir_version(), file.features(), file.actions()),
        (Some(17), 8, None, None)
    );
    let fit = file.fit(&Contract::new(7, 7)).unwrap();
    assert_eq!(
        (fit.input(), fit.output(), fit.builtin_obstacle()),
        ("input", "action_logits", None)
    );
    assert_eq!(fit.builtin_layers().unwrap(), "7 → 64 Tanh → 64 Tanh → 7");

    let named = ModelFile::read(&path("fixtures/plain")).unwrap();
    assert_eq!(named.features().unwrap(), ["a", "b", "c", "d", "e", "f", "g"]);
    assert_eq!(named.actions().unwrap()[1], "step_in");
}

#[test]
fn the_hash_covers_both_files_and_not_the_folder() {
    let (folder, model) = (tempdir().unwrap(), bytes("models/torch-default"));
    fs::write(folder.path().join(WEIGHTS_FILE), weights()).unwrap();
    let copy = read_in(folder.path(), &model).unwrap();
    let expected: String =
        Sha256::digest([model, weights()].concat()).iter().map(|it| format!("{it:02x}")).collect();
    assert_eq!(copy.hash(), expected);
    assert_eq!(ModelFile::read(&path("models/torch-default")).unwrap().hash(), expected);
    assert_eq!(copy.external_files(), [PathBuf::from(WEIGHTS_FILE)]);
}

#[test]
fn missing_or_short_weights_are_named() {
    let (folder, model) = (tempdir().unwrap(), bytes("models/torch-default"));
    assert_bad_input(
        &read_in(folder.path(), &model).unwrap_err(),
        &[WEIGHTS_FILE, "beside the model"],
    );
    fs::write(folder.path().join(WEIGHTS_FILE), &weights()[..5000]).unwrap();
    assert_bad_input(&read_in(folder.path(), &model).unwrap_err(), &[WEIGHTS_FILE, "truncated"]);
}

#[test]
fn weights_are_read_only_from_beside_the_model_or_below() {
    let root = tempdir().unwrap();
    let folder = root.path().join("models");
    fs::create_dir_all(folder.join("below")).unwrap();
    let read = |prefix| {
        let (model, location) = relocated(prefix);
        fs::write(folder.join(location), weights()).unwrap();
        read_in(&folder, &model)
    };
    assert!(read("below/").unwrap().external_files()[0].starts_with("below"));
    assert_bad_input(&read("../").unwrap_err(), &["outside the model's folder"]);
    assert_bad_input(
        &read_in(&folder, &relocated("/").0).unwrap_err(),
        &["outside the model's folder"],
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(root.path(), folder.join("link")).unwrap();
        assert_bad_input(&read("link/").unwrap_err(), &["outside the model's folder"]);
    }
}

#[test]
fn other_files_are_told_apart() {
    let (folder, model) = (tempdir().unwrap(), bytes("models/torch-legacy"));
    // A graph of 131,072 empty nodes.
    let crowded = [&[0x3a, 0x80, 0x80, 0x10], &[0x0a, 0].repeat(1 << 17)[..]].concat();
    for (contents, phrase) in [
        (&b""[..], "empty"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 21166\n",
            "git lfs pull",
        ),
        (b"PK\x03\x04\0\0\x08\x08archive/data.pkl", "PyTorch checkpoint"),
        (b"\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19.", "PyTorch checkpoint"),
        (b"\x02\0\0\0\0\0\0\0{}", "safetensors"),
        (b"format = 1\n", "not an ONNX model"),
        (&model[..10_000], "truncated"),
        (&model[..model.len() - 4], "truncated"),
        (&crowded, "the limit is 100000"),
    ] {
        assert_bad_input(&read_in(folder.path(), contents).unwrap_err(), &["model.onnx", phrase]);
    }
    assert_bad_input(&ModelFile::read(folder.path()).unwrap_err(), &["not a regular file"]);
}

#[test]
fn the_size_limit_counts_external_weights() {
    let folder = tempdir().unwrap();
    let large = folder.path().join(WEIGHTS_FILE);
    fs::File::create(&large).unwrap().set_len(MAX_MODEL_BYTES + 1).unwrap();
    assert_bad_input(&ModelFile::read(&large).unwrap_err(), &["128 MiB"]);
    fs::File::create(&large).unwrap().set_len(MAX_MODEL_BYTES).unwrap();
    assert_bad_input(
        &read_in(folder.path(), &bytes("models/torch-default")).unwrap_err(),
        &["128 MiB"],
    );
}

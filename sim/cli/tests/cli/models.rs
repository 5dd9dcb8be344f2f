use crate::sandbox::{
    Finished, Sandbox, in_repository, install_runtime, model, parse_rows, scenario,
};

fn fixture(name: &str) -> String {
    in_repository(&format!("sim/policy/tests/fixtures/{name}.onnx"))
}

#[test]
fn the_same_weights_play_the_same_duels_however_they_were_exported() {
    let sandbox = Sandbox::new();
    let duels_of = |name| {
        sandbox.play("normal", 16, "out", &["--model", &model(name)]).says(&["classic"]);
        sandbox.read("out/duels.csv")
    };
    let expected = duels_of("torch-legacy");
    for name in ["torch-default", "torch-fixed-batch", "torch-softmax-head", "torch-float64"] {
        assert_eq!(duels_of(name), expected, "{name}");
    }
}

#[test]
fn other_graphs_play_on_onnx_runtime() {
    install_runtime();
    let sandbox = Sandbox::new();
    let exported = ["torch-layernorm-gelu", "sklearn-mlp-zipmap", "quantised-int8"].map(model);
    for file in exported.into_iter().chain(["float16", "forest", "masks-bool"].map(fixture)) {
        sandbox.play("normal", 2, "out", &["--model", &file]).prints(&["ort engine"]);
    }
}

#[test]
fn a_model_that_does_not_fit_is_refused_before_any_duel() {
    let sandbox = Sandbox::new();
    for (file, phrases) in [
        (model("bad-nine-inputs"), &["bad-nine-inputs.onnx", "9", "7"][..]),
        (model("bad-nan-weight"), &["bad-nan-weight.onnx", "NaN"]),
        (fixture("samples"), &["samples.onnx", "logits"]),
        ("missing.onnx".into(), &["missing.onnx"]),
    ] {
        let arguments = ["run", &scenario("normal"), "--model", &file, "--out", "out"];
        sandbox.run(&arguments).exits(2).says(phrases);
        sandbox.run(&["model", "inspect", &file]).exits(2).says(phrases);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_nan_score_stops_the_run_and_says_where() {
    let sandbox = Sandbox::new();
    let arguments = ["run", &scenario("normal"), "--model", &fixture("overflows-to-nan")];
    let phrases =
        ["overflows-to-nan.onnx", "NaN", "dist=", "bot novice, practice duel 1 of person 0, tick "];
    sandbox.run(&arguments).exits(2).says(&phrases);
    assert!(!sandbox.path("reports/normal/run.json").exists());
}

#[test]
fn a_run_that_lacks_the_runtime_names_the_installer_and_exits_4() {
    let sandbox = Sandbox::new();
    let without_runtime = |arguments: &[&str]| {
        let mut command = sandbox.command(arguments);
        Finished::of(
            command.env("SPARRING_CACHE_DIR", sandbox.path("none")).env_remove("ORT_DYLIB_PATH"),
        )
    };
    let run = without_runtime(&["run", &scenario("normal"), "--engine", "ort"]);
    run.exits(4).says(&["sparring runtime install"]);
    let inspection = without_runtime(&["model", "inspect", &model("torch-layernorm-gelu")]);
    inspection.exits(0).prints(&["builtin   cannot run it", "not installed"]);
}

#[test]
fn inspect_shows_what_a_model_has_and_that_it_fits() {
    let inspection = Sandbox::new().ok(&["model", "inspect", &model("torch-default")]);
    inspection.prints(&[
        "torch-default.onnx.data",
        "dist, rel_angle",
        "7 → 64 Relu",
        "fits      yes",
    ]);
}

#[test]
fn eval_reads_features_by_name_however_the_sheet_was_saved() {
    let sandbox = Sandbox::new();
    let evaluate = |name, sheet: &str| {
        sandbox.write("obs.csv", sheet);
        sandbox.run(&["model", "eval", &model(name), "--obs", "obs.csv"])
    };
    let clean = "dist,rel_angle,player_is_attacking,player_guard,enemy_stamina,enemy_poised,time_since_hit\n0.2,-0.5,1,0,0.75,1,0.4\n";
    let saved = "\u{feff}My rows\r\n\r\nRel Angle;DIST;player_is_attacking;player_guard;enemy_stamina;enemy_poised;time_since_hit;note\r\n-0,5;0,2;1;0;0,75;1;0,4;é\r\n";
    let expected = evaluate("torch-legacy", clean).exits(0).stdout;
    assert_eq!(evaluate("torch-legacy", saved).exits(0).stdout, expected);

    let with_softmax = parse_rows(&evaluate("torch-softmax-head", clean).exits(0).stdout);
    let probability = |cell: &String| cell.parse::<f64>().unwrap();
    assert!((with_softmax[0].values().map(probability).sum::<f64>() - 1.0).abs() < 1e-6);
    for (action, cell) in &parse_rows(&expected)[0] {
        assert!((probability(cell) - probability(&with_softmax[0][action])).abs() < 1e-6);
    }
    evaluate("torch-legacy", &clean.replace("0.75", "lots")).exits(2).says(&["line 2", "lots"]);
    evaluate("torch-legacy", &clean.replace("dist,", "far,")).exits(2).says(&["obs.csv", "dist"]);
}

fn export(name: &str) -> String {
    in_repository(&format!("sim/cli/tests/exports/{name}"))
}

fn evaluate(name: &str, engine: &str) -> Finished {
    let (file, observations) = (export(&format!("{name}.onnx")), export("obs.csv"));
    Sandbox::new().run(&["model", "eval", &file, "--obs", &observations, "--engine", engine])
}

#[test]
fn an_export_whose_logits_can_be_had_gives_their_probabilities() {
    install_runtime();
    let cells = |text: &str| {
        let cells = parse_rows(text).into_iter().flat_map(|row| row.into_values());
        Vec::from_iter(cells.map(|cell| cell.parse::<f64>().unwrap()))
    };
    for name in
        ["floored-probabilities", "sampled-side-output", "logits-only-inside", "unused-state"]
    {
        let expected = std::fs::read_to_string(export(&format!("{name}.expected.csv"))).unwrap();
        for engine in ["auto", "ort"] {
            let (found, expected) =
                (cells(&evaluate(name, engine).exits(0).stdout), cells(&expected));
            assert_eq!(found.len(), expected.len());
            for (found, expected) in found.into_iter().zip(expected) {
                assert!(
                    (found - expected).abs() < 1e-5,
                    "{name}, {engine}: {found} for {expected}"
                );
            }
        }
    }
}

#[test]
fn a_softmax_over_the_batch_is_refused() {
    install_runtime();
    for name in ["bad-batch-logsoftmax", "bad-fixed-batch-softmax"] {
        for engine in ["auto", "ort"] {
            evaluate(name, engine).exits(2).says(&[name, "batch axis", "dim=-1"]);
        }
    }
}

#[test]
fn a_run_records_the_version_of_the_runtime_that_it_used() {
    install_runtime();
    let sandbox = Sandbox::new();
    let version = |engine| {
        sandbox.play("normal", 1, "out", &["--engine", engine, "--bots", "novice"]);
        sandbox.json("out/run.json")["runtime_version"].as_str().map(String::from)
    };
    assert_eq!(version("ort").as_deref(), Some(sparring_policy::runtime::VERSION));
    assert_eq!(version("builtin"), None);
}

#[test]
fn a_truncated_runtime_exits_4() {
    install_runtime();
    let sandbox = Sandbox::new();
    let library = std::fs::read(sparring_policy::runtime::locate().unwrap()).unwrap();
    for length in [0, 40, 5000, library.len() / 2, library.len() - 100] {
        sandbox.write("cut.so", &library[..length]);
        let mut run = sandbox.command(&["run", &scenario("normal"), "--engine", "ort"]);
        let finished = Finished::of(run.env("ORT_DYLIB_PATH", sandbox.path("cut.so")));
        finished.exits(4).says(&["cut.so", "truncated", "runtime install"]);
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_wheel_with_another_hash_is_not_installed() {
    let sandbox = Sandbox::new();
    let version = sparring_policy::runtime::VERSION;
    let about = format!("onnxruntime-{version}.dist-info");
    let metadata = format!("Metadata-Version: 2.1\nName: onnxruntime\nVersion: {version}\n");
    sandbox.write(&format!("{about}/METADATA"), metadata);
    sandbox.write(&format!("{about}/WHEEL"), "Wheel-Version: 1.0\n");
    let wheel = format!("onnxruntime-{version}-cp311-cp311-manylinux_2_28_x86_64.whl");
    let mut zip = std::process::Command::new("python3");
    zip.current_dir(sandbox.path("")).args(["-m", "zipfile", "--create", &wheel, &about]);
    Finished::of(&mut zip).exits(0);

    let mut install = sandbox.command(&["runtime", "install"]);
    install.envs([("PIP_NO_INDEX", "1"), ("PIP_FIND_LINKS", "."), ("SPARRING_CACHE_DIR", "cache")]);
    Finished::of(&mut install).exits(4).says(&["SHA-256", "Nothing was installed"]);
    assert!(sandbox.files_under("cache").values().all(Vec::is_empty));
}

//! Policies with a state or a history.

use std::fs;

use sparring_bout::{Digest, Encounter, Key, Need, Options};
use sparring_policy::{Contract, EngineChoice, Model, ModelFile};

use crate::network::{Layer, Network};
use crate::sandbox::{Sandbox, in_repository, install_runtime, parse_rows, scenario};
use crate::sweep::typed;

fn export(name: &str) -> String {
    in_repository(&format!("sim/cli/tests/exports/{name}"))
}

/// `duel.toml` and `group.toml`, whose soldiers ask a GRU.
fn with_a_gru() -> Sandbox {
    install_runtime();
    let sandbox = Sandbox::new();
    fs::copy(export("gru.onnx"), sandbox.path("gru.onnx")).unwrap();
    let extending = |base| format!("format = 2\nextends = {:?}\n", scenario(base));
    sandbox.write("duel.toml", extending("normal") + "policy.model = 'gru.onnx'");
    sandbox.write("group.toml", extending("ambush") + "enemies.soldier.policy.model = 'gru.onnx'");
    sandbox
}

#[test]
fn model_eval_starts_each_row_from_zero_or_carries_the_state_through_a_duel() {
    let sandbox = with_a_gru();
    let rows = fs::read_to_string(export("obs.csv")).unwrap();
    let numbered = rows.lines().enumerate().map(|(row, line)| match row {
        0 => format!("duel,{line}\n"),
        _ => format!("{},{line}\n", (row - 1) / 4),
    });
    sandbox.write("obs.csv", String::from_iter(numbered));
    let expected = parse_rows(&fs::read_to_string(export("gru.expected.csv")).unwrap());
    let as_expected = |flags: &str| {
        let found = typed(&sandbox, &format!("model eval gru.onnx --obs obs.csv {flags}")).exits(0);
        let is_near = |left: &String, right: &String| {
            (left.parse::<f64>().unwrap() - right.parse::<f64>().unwrap()).abs() < 1e-5
        };
        let pairs = parse_rows(&found.stdout).into_iter().zip(&expected);
        Vec::from_iter(
            pairs
                .map(|(found, expected)| expected.iter().all(|(key, it)| is_near(it, &found[key]))),
        )
    };
    assert_eq!(as_expected(""), [true; 8]);
    assert_eq!(as_expected("--sequence"), [true, false, false, false].repeat(2));
    typed(&sandbox, "model inspect gru.onnx")
        .exits(0)
        .prints(&["`state_in` is fed by `state_out`"]);
}

#[test]
fn a_row_s_scores_and_next_state_do_not_depend_on_the_rows_beside_it() {
    install_runtime();
    let file = ModelFile::read(export("gru.onnx").as_ref()).unwrap();
    let model = Model::load(&file, &Contract::new(7, 7), EngineChoice::Auto).unwrap();
    let numbers =
        |count: usize| Vec::from_iter((0..count).map(|it| (it * 37 % 101) as f32 / 101.0));
    let (mut scorer, observations) = (model.scorer().unwrap(), numbers(300 * 7));
    let (mut states, mut logits) = (numbers(300 * model.state_len()), vec![0.0; 300 * 7]);
    let (mut own_states, mut own_logits) = (states.clone(), logits.clone());
    scorer.score_with_state(&observations, &[0; 300], &mut states, &mut logits).unwrap();
    for ((observation, state), logits) in
        observations.chunks(7).zip(own_states.chunks_mut(16)).zip(own_logits.chunks_mut(7))
    {
        scorer.score_with_state(observation, &[0], state, logits).unwrap();
    }
    assert!(states == own_states && logits == own_logits && states != numbers(300 * 16));
}

#[test]
fn each_enemy_s_state_starts_at_zero_and_a_clone_keeps_it() {
    let sandbox = with_a_gru();
    for (file, enemies) in [("duel.toml", 1), ("group.toml", 3)] {
        let encounter = Encounter::load(sandbox.path(file)).unwrap();
        let (mut scorers, mut bout) =
            (encounter.scorers().unwrap(), encounter.start(Key::new("expert", 0)).unwrap());
        let (mut digest, mut clone, mut asked, mut fresh) = (Digest::new(&bout), None, 0, 0);
        let model = Model::load(
            &ModelFile::read(&sandbox.path("gru.onnx")).unwrap(),
            &Contract::new(7, 7),
            EngineChoice::Auto,
        );
        let mut scorer = model.unwrap().scorer().unwrap();
        while let Need::Policy(request) = bout.advance(&mut digest).unwrap() {
            let (mut state, mut logits) = (request.state().to_vec(), [0.0; 7]);
            (asked, fresh) = (asked + 1, fresh + usize::from(state == [0.0; 16]));
            scorer.score_with_state(request.observation(), &[0], &mut state, &mut logits).unwrap();
            assert!(bout.answer_with_state(&logits, &state[1..]).is_err());
            bout.answer_with_state(&logits, &state).unwrap();
            clone = clone.or_else(|| (asked == 12).then(|| (bout.clone(), digest.clone())));
        }
        assert_eq!(fresh, enemies, "{file}");
        let (mut clone, mut its_digest) = clone.unwrap();
        while let Need::Policy(_) = clone.advance(&mut its_digest).unwrap() {
            scorers.answer(&mut clone).unwrap();
        }
        assert_eq!(its_digest.value(&clone), digest.value(&bout), "{file}");
    }
}

#[test]
fn a_state_survives_batches_threads_replay_sweeps_and_profiling() {
    let sandbox = with_a_gru();
    for name in ["duel", "group"] {
        for threads in [1, 3] {
            typed(&sandbox, &format!("run {name}.toml --duels 40 --bots casual --threads {threads} --out on-{threads}")).exits(0);
        }
        assert_eq!(sandbox.results("on-1"), sandbox.results("on-3"));
        for duel in [1, 22, 39] {
            typed(&sandbox, &format!("replay --from on-3 --duel {duel}")).exits(0);
        }
    }
    typed(&sandbox, "run duel.toml --duels 40 --bots casual --out run").exits(0);
    typed(&sandbox, "sweep duel.toml --vary knobs.assist=0,1 --duels 40 --bots casual --out swept")
        .exits(0);
    assert_eq!(
        sandbox.rows("swept/cells.csv")[0]["digest"],
        sandbox.json("run/run.json")["digest"]
    );
    // It fails if an enemy chooses otherwise when its duel is played again.
    typed(
        &sandbox,
        "profile duel.toml --duels 1 --bots casual --evict-mib 1 --agents 4 --out profiled",
    )
    .exits(0);
}

/// Release 1's model behind a history of two. It reads the observation at this place, and ignores the other.
fn reading(place: usize) -> Vec<u8> {
    let mut network = Network::soldier();
    let Layer { weights, bias } = &mut network.0[0];
    let at = (1 - place) * weights.len();
    weights.splice(at..at, vec![vec![0.0; bias.len()]; 10]);
    network.onnx()
}

fn with_a_history() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plain.onnx", Network::soldier().onnx());
    sandbox.write("older.onnx", reading(0));
    sandbox.write("newer.onnx", reading(1));
    let features = Vec::from_iter(crate::network::FEATURES.split(','));
    let keys = format!("policy = {{ model = 'plain.onnx', features = {features:?} }}");
    sandbox.write("game.toml", format!("format = 2\nextends = {:?}\n{keys}", scenario("normal")));
    sandbox
}

#[test]
fn a_history_gives_the_newest_observation_last() {
    let sandbox = with_a_history();
    let digest = |flags: &str| {
        typed(&sandbox, &format!("run game.toml --duels 8 --out out {flags}"))
            .exits(0)
            .prints(&["builtin"]);
        sandbox.json("out/run.json")["digest"].take()
    };
    assert_eq!(digest(""), digest("--model newer.onnx --set policy.history=2"));
    assert_ne!(digest(""), digest("--model older.onnx --set policy.history=2"));
    typed(&sandbox, "run game.toml --set policy.history=2")
        .exits(2)
        .says(&["takes 10 features, but is given 20, as a history of 2"]);

    let options =
        Options::default().set("policy.history", "2").model(None, sandbox.path("older.onnx"));
    let encounter = Encounter::load_with(sandbox.path("game.toml"), &options).unwrap();
    let (mut bout, mut last) = (encounter.start(Key::new("casual", 0)).unwrap(), vec![0.0; 10]);
    while let Need::Policy(request) = bout.advance(&mut ()).unwrap() {
        assert_eq!(request.observation()[..10], last);
        last = request.observation()[10..].into();
        bout.answer(&[0.0; 7]).unwrap();
    }
    assert_ne!(last, [0.0; 10]);
}

#[test]
fn the_examination_feeds_a_memory_and_so_finds_a_fault_that_no_first_decision_shows() {
    let sandbox = with_a_history();
    // It idles once it remembers a high difficulty, at which no duel of this scenario is played.
    let mut network = Network(vec![Layer { weights: vec![vec![0.0; 7]; 20], bias: vec![0.0; 7] }]);
    network.0[0].weights[10][2] = -3.0;
    sandbox.write("sound.onnx", network.onnx());
    network.0[0].weights[7][0] = 9.0;
    sandbox.write("faulty.onnx", network.onnx());
    let diff = |new: &str| {
        typed(
            &sandbox,
            &format!(
                "model diff sound.onnx {new} --scenario game.toml --set policy.history=2 --set knobs.difficulty=0"
            ),
        )
    };
    diff("sound.onnx").exits(0);
    diff("faulty.onnx").exits(1).prints(&["difficulty", "idle"]);

    let sandbox = with_a_gru();
    typed(&sandbox, "baseline duel.toml --duels 32 --bots casual --out base.csv").exits(0);
    typed(&sandbox, "gate duel.toml --baseline base.csv --all-checks")
        .prints(&["No duel changed", "Passed: no probability moves"]);
}

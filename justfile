export ORT_DISABLE_TELEMETRY := "1"

sparring := "cargo run --release --quiet --"
gated := "scenarios/normal.toml scenarios/boss.toml"

# List the recipes
default:
    @just --list

# Play a scenario
run scenario="scenarios/normal.toml":
    {{ sparring }} run {{ quote(scenario) }}

# Judge the shipped scenarios against their baselines
gate:
    {{ sparring }} gate {{ gated }} --baseline baselines --out reports/gate

# Accept the shipped scenarios as they now play
rebaseline:
    {{ sparring }} baseline {{ gated }} --out baselines
    {{ sparring }} run scenarios/unfair.toml --duels 4 --bots novice --out reports/sample

# Measure the gate's error rates. Parts: luck, margins, coverage. It resumes where it stopped
calibrate *parts:
    cargo run --release --quiet -p sparring-gate --example calibrate -- scenarios target/calibration {{ parts }}

# Run every test
test:
    cargo test --workspace

# Check formatting and lints
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets -- -D warnings

# Time the simulator against a plain ONNX Runtime call
bench:
    cargo run --release -p sparring-benches
    cargo run --release -p sparring-benches --bin report
    cargo run --release -p sparring-benches --bin sweep
    cargo run --release -p sparring-benches --bin tune
    cargo bench -p sparring-policy
    cargo build --release -p sparring
    cargo run --release -p sparring-benches --bin gate

# Learn the shipped model from its teacher
train:
    cargo build --quiet -p sparring -p sparring-train
    target/debug/sparring record scenarios/teacher.toml --duels 1500 --out reports/teacher.csv
    target/debug/sparring-train imitate reports/teacher.csv --out scenarios/models/soldier.onnx \
        --scenario scenarios/normal.toml --teacher scenarios/teacher.toml

export ORT_DISABLE_TELEMETRY := "1"

sparring := "cargo run --release --quiet --"

# List the recipes
default:
    @just --list

# Play a scenario
run scenario="scenarios/normal.toml":
    {{ sparring }} run {{ quote(scenario) }}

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
    cargo bench -p sparring-policy

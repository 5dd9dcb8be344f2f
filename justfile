export ORT_DISABLE_TELEMETRY := "1"

sparring := "cargo run --release --quiet --"
gated := "scenarios/normal.toml scenarios/boss.toml"
# `train` and `retrains` share these, so that a retrain follows the same recipe.
# A student must guess at any state that it never saw, so some bots block, a second soldier is short of breath,
# and a third is also slow to turn, which puts the bots at its back.
teach := "target/debug/sparring record scenarios/teacher.toml --set bots.casual.style=blocker"
record := teach + " --duels 800"
record_winded := teach + " --duels 300 --set bots.expert.style=blocker --set enemy.stamina_regen=4"
slow_turns := " --set enemy.turn_speed=25 --set enemy.moves.slash.tracking_speed=25 --set enemy.moves.overhead.tracking_speed=25"
record_slow := teach + " --duels 250 --set enemy.stamina_regen=6" + slow_turns
imitate := "target/debug/sparring-train imitate"
build_trainer := "cargo build --quiet -p sparring -p sparring-train"
shipped_model := "scenarios/models/soldier.onnx"
# Of the Python package's wheel. `dev` builds far sooner.
profile := "release"
release_1 := "d12d0365b16cd505b6d1082b480e72604a5e09e5"
python_bin := "target/torch/bin"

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

# Measure the gate's error rates. Parts: luck, margins, coverage. With none, `retrains` too. It resumes
calibrate *parts:
    cargo run --release --quiet -p sparring-gate --example calibrate -- scenarios target/calibration {{ parts }}
    {{ if parts == "" { just_executable() + " retrains" } else { "" } }}

# Train the shipped model again with other seeds, and count how often the examination fails it. It resumes
retrains count="20" at_once="1":
    #!/usr/bin/env bash
    set -euo pipefail
    {{ build_trainer }}
    # A new shipped model means new teaching, so its retrains are kept apart.
    export kept="target/retrains/$(cksum < {{ shipped_model }} | cut -d ' ' -f 1)"
    mkdir -p "$kept"
    # The shipped model was recorded with seed 1 and trained with seed 0.
    seeds=$(seq 101 $((100 + {{ count }})))
    echo "$seeds" | xargs -P {{ at_once }} -I SEED bash -ec '
        [ -f "$kept/SEED.onnx" ] && exit
        {{ record }} --seed SEED --out "$kept/SEED.csv" > "$kept/SEED.log"
        {{ record_winded }} --seed SEED --out "$kept/SEED-winded.csv" >> "$kept/SEED.log"
        {{ record_slow }} --seed SEED --out "$kept/SEED-slow.csv" >> "$kept/SEED.log"
        {{ imitate }} "$kept"/SEED{,-winded,-slow}.csv --seed SEED --out "$kept/SEED.onnx" >> "$kept/SEED.log" 2>&1
        rm "$kept"/SEED{,-winded,-slow}.csv
        echo "trained SEED"'
    failed=0
    for seed in $seeds; do
        worst=0
        for scenario in {{ gated }}; do
            code=0
            answer=$(target/debug/sparring model diff {{ shipped_model }} "$kept/$seed.onnx" --scenario "$scenario") || code=$?
            [ "$code" -le 1 ] || exit "$code"
            grep -E '^fail: |against a limit' <<< "$answer" | sed "s|^|$seed $scenario |"
            worst=$((worst | code))
        done
        failed=$((failed + worst))
    done
    echo "The examination failed $failed of {{ count }} retrains. The target is at most 1 in 20."
    [ $((failed * 20)) -le {{ count }} ]

# Check that whole searches find each planted weakness, or only those named
weaknesses *names:
    cargo run --release --quiet -p sparring-exploit --example weaknesses -- sim/cli/tests/weaknesses target/weaknesses {{ names }}

# Fit twenty bots of known traits from their logs, and check them on a fight that the fit never saw
recovery seed="1":
    cargo run --release --quiet -p sparring-fit --example recovery -- scenarios {{ seed }}

# Time a key press of `sparring play`, in chromium or firefox
latency browser="chromium":
    SPARRING_BROWSER={{ browser }} cargo bench --quiet -p sparring --bench input

# Feed each of our parsers this many fuzzed inputs, and play random legal scenarios, with overflow checks on
fuzz inputs="1000000" scenarios="1000":
    SPARRING_FUZZ_CASES={{ inputs }} cargo test --workspace --tests fuzz:: \
        --config profile.dev.package.sparring-telemetry.opt-level=3
    SPARRING_FUZZ_SCENARIOS={{ scenarios }} cargo test --workspace --test cli extremes:: -- --nocapture

# Run every test
test:
    cargo test --workspace

# Write sim/capi/include/sparring.h from the C interface's source
header:
    SPARRING_WRITE_HEADER=1 cargo test --workspace --test capi header::

# Install the .NET SDK and actionlint
dotnet-tools:
    [ -x target/dotnet/bin/actionlint ] || micromamba create --yes --quiet --prefix ./target/dotnet --channel conda-forge dotnet-sdk actionlint

# Run the C and C++ examples under Valgrind and the C# one on .NET, and check the GitHub workflow
c-examples: dotnet-tools
    PATH="$PWD/target/dotnet/lib/dotnet:$PATH" cargo test --workspace --test capi -- --ignored
    target/dotnet/bin/actionlint .github/workflows/*.yml

# Cross-build, and compare results under Wine and QEMU with this machine's
platforms *names="windows arm":
    for name in {{ names }}; do sim/cli/tests/platforms/cross.sh "$name" || exit; done

# Make a Python with what the package's checks need. PyPI's PyTorch would bring gigabytes of CUDA
python-tools:
    [ -x {{ python_bin }}/python ] || micromamba create --yes --quiet --prefix ./target/torch --channel conda-forge python=3.12 pip pytorch-cpu
    {{ python_bin }}/pip install --quiet --root-user-action ignore --no-compile mypy onnxruntime pandas polars pytest sb3-contrib gymnasium onnx

# Build the Python package as target/wheels/*.whl, and install it in that Python
wheel: python-tools
    rm -rf target/wheels
    {{ python_bin }}/pip wheel --quiet --no-deps --wheel-dir target/wheels --config-settings build-args=--profile={{ profile }} ./sim/python
    {{ python_bin }}/pip install --quiet --root-user-action ignore --no-deps --force-reinstall target/wheels/*.whl

# Check the Python package's types, test it, and install it where there is no Rust
python-test: wheel
    {{ python_bin }}/mypy --config-file sim/python/pyproject.toml sim/python/python sim/python/examples sim/python/benches
    {{ python_bin }}/pytest --quiet sim/python
    sim/python/tests/install.sh target/wheels/*.whl

# Install the last commit's Python package from its git URL, as a user with Rust would
python-from-git:
    sim/python/tests/install.sh "git+file://$PWD#subdirectory=sim/python"

# Train an enemy from nothing with MaskablePPO, and judge it
ppo: wheel
    {{ python_bin }}/python sim/python/examples/train_enemy.py

# Time a step of the Python environments
steps: wheel
    {{ python_bin }}/python sim/python/benches/steps.py

# Build the wheel with profile-guided optimisation, and time it against the default one
guided-wheel: wheel
    [ -x target/llvm/bin/llvm-profdata ] || micromamba create --yes --quiet --prefix ./target/llvm --channel conda-forge "llvm-tools=$(rustc -vV | sed -n 's/^LLVM version: //p')"
    {{ python_bin }}/python sim/python/benches/guided.py target/llvm/bin/llvm-profdata

# Check formatting and lints
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets -- -D warnings

# Build release 1's benchmark from git, to be run in turn with today's
release-1:
    mkdir -p target/release-1
    git archive {{ release_1 }} | tar --extract --directory target/release-1
    cd target/release-1 && cargo build --locked --release --target-dir target -p sparring-benches --bin sparring-benches

# Time the simulator against a plain ONNX Runtime call, and against release 1
bench: release-1
    cargo run --release -p sparring-benches
    cargo run --release -p sparring-benches -- groups
    cargo run --release -p sparring-benches --bin report
    cargo run --release -p sparring-benches --bin sweep
    cargo run --release -p sparring-benches --bin tune
    cargo bench -p sparring-policy
    cargo build --release -p sparring
    cargo run --release -p sparring-benches --bin gate

# Learn the shipped model from its teacher
train:
    {{ build_trainer }}
    {{ record }} --out reports/teacher.csv
    {{ record_winded }} --out reports/teacher-winded.csv
    {{ record_slow }} --out reports/teacher-slow.csv
    {{ imitate }} reports/teacher.csv reports/teacher-winded.csv reports/teacher-slow.csv --out {{ shipped_model }} \
        --scenario scenarios/normal.toml --teacher scenarios/teacher.toml

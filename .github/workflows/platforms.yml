name: Platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  ORT_DISABLE_TELEMETRY: "1"
  CARGO_INCREMENTAL: "0"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95

      - name: Test the rules, the enemy, the engines and the C interface
        run: cargo test --locked -p sparring-combat -p sparring-ai -p sparring-policy -p sparring-bout -p sparring-capi
      - name: Build the command and the libraries
        run: cargo build --locked --release -p sparring -p sparring-capi
      - name: Do the jobs that must come out alike
        run: sim/cli/tests/platforms/jobs.sh target/jobs "$PWD/target/release/sparring" | tee results.txt

      - name: Build the wheel
        run: pip wheel --no-deps --wheel-dir wheels ./sim/python
      - name: Test the wheel
        run: |
          pip install wheels/*.whl
          sim/cli/tests/platforms/jobs.sh target/jobs sparring | diff results.txt -
          python -c "import sparring; from gymnasium.utils.env_checker import check_env; check_env(sparring.EnemyEnv('scenarios/normal.toml'), skip_render_check=True)"

      - uses: actions/upload-artifact@v4
        with:
          name: sparring-${{ matrix.os }}
          if-no-files-found: error
          path: |
            results.txt
            wheels/*.whl
            sim/capi/include/sparring.h
            target/release/sparring
            target/release/sparring.exe
            target/release/*sparring_c.*

  same-results:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
      - run: diff --from-file sparring-ubuntu-24.04/results.txt sparring-*/results.txt

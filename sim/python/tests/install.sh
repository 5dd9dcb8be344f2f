#!/usr/bin/env bash
# Installs a wheel or a URL in a new virtual environment outside the checkout, and uses it with no Rust on the path.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch/venv"
bare() { env -i PATH="$scratch/venv/bin" HOME="$scratch" "$@"; }

# Only a source may use the compilers. Anything else that pip needs must be a wheel.
case "$1" in *.whl) tools="$scratch/venv/bin" ;; *) tools="$scratch/venv/bin:$PATH" ;; esac
PATH=$tools pip install --quiet --no-compile "$1"

cd "$scratch"
bare sparring init game
cd game
bare sparring run scenarios/normal.toml --duels 64 --out reports/run
bare sparring baseline scenarios/normal.toml --bots casual --out normal.csv
bare sparring gate scenarios/normal.toml --bots casual --baseline normal.csv
bare python -c '
import json, sparring
assert sparring.run("scenarios/normal.toml", duels=64).digest == json.load(open("reports/run/run.json"))["digest"]
env = sparring.EnemyEnv("scenarios/normal.toml")
assert env.reset(seed=0)[0] in env.observation_space'

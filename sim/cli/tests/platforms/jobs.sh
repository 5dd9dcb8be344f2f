#!/usr/bin/env bash
# Does the jobs that must come out alike on every platform, and prints what they gave.
#
#     jobs.sh FOLDER COMMAND...
#
# FOLDER is emptied first. COMMAND is how to run `sparring`, by a path that holds from any folder.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../../../.." && pwd)
folder=$1
shift
command=("$@")
export ORT_DISABLE_TELEMETRY=1
rm -rf "$folder"
mkdir -p "$folder/cli/tests" "$folder/policy/tests"
cp -R "$repository/sim/policy/tests/models" "$folder/policy/tests"
cd "$folder/cli"
cp -R "$repository/sim/cli/tests/golden" "$repository/sim/cli/tests/release-1" tests

sparring() { "${command[@]}" "$@" >log 2>&1 || { cat log >&2; return 1; }; }
digest() { sed -n 's/^  "digest": "\([0-9a-f]*\)".*/\1/p' "$1/run.json" | grep .; }
# These files hold no path, so their bytes must be the same too.
play() {
    sparring run "$@" --out run
    echo "$1 $(digest run) $(cat run/summary.csv run/duels.csv run/moves.csv | cksum)"
}

play tests/golden/golden.toml
[ "$(digest run)" = "$(cat tests/golden/digest)" ]
play tests/golden/portable.toml
play tests/release-1/scenarios/scripted.toml --duels 8

sparring init game
for name in normal champion scripted own_players ambush; do
    play "game/scenarios/$name.toml" --duels 4
done

sparring baseline game/scenarios/normal.toml --duels 512 --bots casual --set bots.casual.practice=1 --out base.csv
sparring gate game/scenarios/normal.toml --baseline base.csv --duels 512 --bots casual --set bots.casual.practice=1 --out gate
echo "gate $(cut -d , -f 1-8 gate/gate.csv | cksum)"

# The journal of this killed sweep ends in half a line, which must be cut off.
(
    cd tests/release-1
    printf '{"cell":' >>sweeps/interrupted/.sparring-progress
    sweep=(sweep scenarios/normal.toml --vary knobs.difficulty=0:1:0.2 --bots casual --duels 64)
    sparring "${sweep[@]}" --out sweeps/interrupted --resume
    [ "$(cut -d , -f 1-3 sweeps/interrupted/cells.csv)" = "$(cut -d , -f 1-3 sweeps/finished/cells.csv)" ]
    echo "sweep $(cksum <sweeps/interrupted/sweep.csv)"
)

sparring conform export game/scenarios/normal.toml --out vectors.csv
echo "vectors $(cksum <vectors.csv)"

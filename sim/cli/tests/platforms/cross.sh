#!/usr/bin/env bash
# Cross-builds for Windows or for AArch64, and holds the result to this machine's own: `just platforms`.
# It needs x86-64 Debian and micromamba.
set -euo pipefail
cd "$(dirname "$0")/../../../.."
work=$PWD/target/platforms
jobs=sim/cli/tests/platforms/jobs.sh
export ORT_DISABLE_TELEMETRY=1

case $1 in
windows)
    target=x86_64-pc-windows-gnu tools=x86_64-w64-mingw32 suffix=.exe
    packages=(g++-mingw-w64-x86-64-posix wine wine64)
    runner=(wine)
    ;;
arm)
    target=aarch64-unknown-linux-gnu tools=aarch64-linux-gnu suffix=
    packages=(g++-aarch64-linux-gnu qemu-user)
    runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    ;;
*) echo "Name windows or arm." >&2 && exit 2 ;;
esac
dpkg --status "${packages[@]}" >/dev/null || { echo "Install them: apt-get install ${packages[*]}" >&2 && exit 4; }
# This Rust comes with the standard library's source, from which that is built for the target.
[ -x "$work/rust/bin/cargo" ] || micromamba create --yes --quiet --prefix "$work/rust" --channel conda-forge rust=1.95 rust-src=1.95

cargo test --quiet --workspace --test cli --no-run
"$jobs" "$work/native" "$PWD/target/debug/sparring" >"$work/native.txt"

built=$work/build/$target/debug
if [ "$1" = windows ]; then
    mkdir -p "$work/dlls"
    "$tools-gcc" -shared -o "$work/dlls/bcryptprimitives.dll" sim/cli/tests/platforms/prng.c -ladvapi32
    for library in libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll; do
        cp "$("$tools-g++" -print-file-name=$library)" "$work/dlls"
    done
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH="$work/dlls;$built/deps" WINEDLLOVERRIDES="mscoree,mshtml="
fi
name=$(tr a-z- A-Z_ <<<$target)
export "CARGO_TARGET_${name}_LINKER=$tools-gcc" "CARGO_TARGET_${name}_RUNNER=${runner[*]}"
cross_test() {
    PATH=$work/rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_INCREMENTAL=0 CARGO_TARGET_DIR=$work/build \
        cargo test -Zbuild-std --target $target --package sparring --package sparring-capi --package sparring-policy "$@"
}
# The command's tests are only built, since an emulated program cannot start another on every platform.
cross_test --lib --test cli --test capi --no-run
cross_test --lib --test capi -- kernel:: saves_of_version_1 a_panic_stops null_pointers

"$jobs" "$work/$1" "${runner[@]}" "$built/sparring$suffix" | tee "$work/$1.txt"
diff "$work/native.txt" "$work/$1.txt"

"$tools-gcc" -I sim/capi/include sim/capi/examples/duel.c -L "$built/deps" -lsparring_c -Wl,-rpath,"$built/deps" -o "$work/duel$suffix"
digest=$("${runner[@]}" "$work/duel$suffix" scenarios/ambush.toml novice 0 | tr -d '\r')
grep --quiet "^novice,0,.*$digest" "$work/native/cli/run/duels.csv"
echo "$1 gives the same results."

"""Builds the wheel with profile-guided optimisation, and times it in turn with the one that is installed."""

import os
import shutil
import statistics
import subprocess
import sys
import zipfile
from pathlib import Path

FOLDER = Path("target/guided").resolve()
# The timed fights include one that the profile never saw, and use another seed.
TRAINING = ("normal", "boss", "champion", "scripted", "ambush")
TIMED = ("scenarios/normal.toml", "scenarios/hard.toml", "sim/cli/tests/release-1/scenarios/normal.toml")
ROUNDS = 11
PLAY = """
import sys, time, sparring
start = time.perf_counter()
digest = sparring.run(sys.argv[1], duels=int(sys.argv[2]), seed=int(sys.argv[3]), threads=1).digest
print(digest, time.perf_counter() - start)
"""


def build(name: str, flag: str) -> Path:
    """Gives a folder that holds the wheel, and its contents to import."""
    folder = FOLDER / name
    shutil.rmtree(folder, ignore_errors=True)
    environment = os.environ | {"RUSTFLAGS": flag, "CARGO_TARGET_DIR": str(FOLDER / "build")}
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", str(folder), "./sim/python"]
    subprocess.run(pip, env=environment, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


def play(package: Path | None, scenario: str, duels: int, seed: int) -> tuple[str, float]:
    environment = os.environ | {"PYTHONPATH": str(package or "")}
    command = [sys.executable, "-c", PLAY, scenario, str(duels), str(seed)]
    digest, seconds = subprocess.check_output(command, env=environment, text=True).split()
    return digest, float(seconds)


def main(llvm_profdata: str) -> None:
    counts, profile = FOLDER / "counts", FOLDER / "sparring.profdata"
    shutil.rmtree(counts, ignore_errors=True)
    counting = build("counting", f"-Cprofile-generate={counts}")
    for name in TRAINING:
        play(counting, f"scenarios/{name}.toml", 64 if name == "ambush" else 1024, seed=2)
    subprocess.run([llvm_profdata, "merge", "-o", profile, counts], check=True)
    guided = build("wheel", f"-Cprofile-use={profile}")

    print(f"The wheel is in {guided}. Its speed against the default build's, as medians of {ROUNDS} rounds:")
    for scenario in TIMED:
        rounds = [[play(package, scenario, 4096, seed=1) for package in (None, guided)] for _ in range(ROUNDS)]
        if len({digest for pair in rounds for digest, _ in pair}) > 1:
            sys.exit(f"The two builds give different digests for {scenario}")
        ratios = [usual[1] / faster[1] for usual, faster in rounds]
        print(f"{scenario}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main(sys.argv[1])

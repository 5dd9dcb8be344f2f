import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas
import polars
import pytest
from playing import NORMAL, SHIPPED

import sparring


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "sparring", *arguments], capture_output=True, text=True, check=False)


def test_run_gives_the_commands_digest_and_tables():
    flags = ["--duels=40", "--set=knobs.difficulty=0.7", "--set=guard.fairness=false", "--set=measure.excused=stunned"]
    assert command("run", NORMAL, *flags, f"--model={SHIPPED}", "--out=out").returncode == 0
    settings = {
        "knobs.difficulty": np.float32(0.7).astype(str),
        "guard.fairness": np.False_,
        "measure.excused": ["stunned"],
    }
    run = sparring.run(Path(NORMAL), duels=40, model=SHIPPED, set=settings)
    assert run.digest == json.loads(Path("out/run.json").read_text())["digest"]
    pandas.testing.assert_frame_equal(pandas.DataFrame(run.summary), pandas.read_csv("out/summary.csv"))
    assert polars.DataFrame(run.duels).equals(polars.read_csv("out/duels.csv", schema_overrides={"digest": str}))
    assert all(polars.DataFrame(run.table(name)).width for name in ("summary", "moves", "actions", "incidents"))
    assert run.value("player_win_rate", "expert") > run.value("player_win_rate", "novice")
    assert not Path("reports").exists()


def test_names_stay_text_and_odd_paths_stay_paths():
    Path("-odd.toml").write_text(f"format = 2\nextends = '{NORMAL}'\nbots.007.skill = 0.5")
    Path(SHIPPED).rename("epoch=3.onnx")
    Path("sparring.py").write_text("raise SystemExit('not the package')")
    run = sparring.run("-odd.toml", duels=1, bots=["007"], model="epoch=3.onnx", out="kept")
    assert run.duels["bot"] == ["007"]
    assert Path("kept/report.html").is_file()


def test_a_gate_passes_its_own_baseline_and_fails_a_worse_enemy():
    assert command("baseline", NORMAL, "--duels=512", "--bots=casual", "--out=base.csv").returncode == 0
    same = sparring.gate(NORMAL, baseline="base.csv", model=SHIPPED)
    worse = sparring.gate([NORMAL], baseline="base.csv", set={"knobs.difficulty": 1})
    assert (same.verdict, bool(same), worse.verdict, bool(worse)) == ("pass", True, "fail", False)
    assert "player_win_rate" in polars.DataFrame(worse.checks).filter(verdict="fail")["metric"]


def test_errors_and_warnings_are_the_commands_own():
    said = command("run", NORMAL, "--set=enemy.helth=3").stderr
    for call in (sparring.run, sparring.gate, sparring.EnemyEnv):
        with pytest.raises(sparring.InputError) as raised:
            call(NORMAL, set={"enemy.helth": 3})
        assert f"error: {raised.value}\n" == said
    with pytest.raises(sparring.InputError, match="--threads"):
        sparring.run(NORMAL, threads=0)
    with pytest.raises(sparring.InputError, match="cannot be set to None"):
        sparring.run(NORMAL, set={"knobs.assist": None})
    with pytest.warns(sparring.ScenarioWarning, match="telegraph|fairness"):
        sparring.run("scenarios/unfair.toml", duels=1)


def test_the_packages_onnx_runtime_is_used_and_a_broken_one_is_the_machines_fault(monkeypatch):
    assert "ort engine" in sparring.run(NORMAL, duels=2, engine="ort").text
    monkeypatch.setenv("ORT_DYLIB_PATH", NORMAL)
    with pytest.raises(sparring.MachineError, match="did not load"):
        sparring.run(NORMAL, duels=2, engine="ort")


@pytest.mark.parametrize(
    "start",
    [
        ["-m", "sparring", "run", NORMAL, "--duels=100000000", "--out=out"],
        ["-c", f"import sparring; sparring.run({NORMAL!r}, duels=100_000_000, out='out')"],
    ],
)
def test_ctrl_c_stops_a_run(start):
    # A shell starts a background job with Ctrl-C ignored, and this would inherit that.
    arguments = ["env", "--default-signal=INT", sys.executable, *start]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as child:
        while not Path("out/.sparring-staging").exists():
            assert child.poll() is None
            time.sleep(0.02)
        os.kill(child.pid, signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT
    # The folder is free again, so nothing plays on.
    assert sparring.run(NORMAL, duels=1, out="out").digest


def test_nothing_heavy_is_imported_until_it_is_used():
    code = "import sys, sparring; print(*sys.modules); sparring.EnemyEnv, sparring.Model; print(*sys.modules)"
    first, second = (
        set(it.split()) for it in subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    )
    assert not first & {"numpy", "gymnasium", "onnx"}
    assert not second & {"torch", "stable_baselines3", "onnxruntime"}

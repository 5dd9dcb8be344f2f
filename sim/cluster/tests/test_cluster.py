"""Shards that are played on a cluster give the files of one process."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from conftest import SPARRING
from distributed import Client
from sparring_cluster import Job, SparringError, local_cluster
from sparring_cluster.bundle import Bundle
from sparring_cluster.cli import main


def results(out):
    files = (path for path in Path(out).iterdir() if path.name not in ("timing", "report.html"))
    return {path.name: path.read_bytes() for path in files}


def test_a_sweep_survives_a_killed_worker_and_needs_no_shared_disk(game):
    model = shutil.copy(game / "models/soldier.onnx", game / "other.onnx")
    sweep = ["sweep", "../my game/normal.toml", str(game / "hard.toml"), "--duels", "24"]
    sweep += ["--vary", "knobs.difficulty=0:1:0.1", "--vary", f"policy.model={model}"]
    subprocess.run([SPARRING, *sweep, "--out", "alone"], check=True)
    job = Job.check([*sweep, "--out", "spread"], SPARRING)
    shutil.rmtree(game)

    with local_cluster(2) as cluster, Client(cluster) as client:
        pids = list(client.run(os.getpid).values())
        sockets = [it for pid in [os.getpid(), *pids] for it in psutil.Process(pid).net_connections()]
        assert {it.laddr.ip for it in sockets if it.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

        def kill_one(done, count):
            if done == 2:
                assert count == 22
                os.kill(pids[0], signal.SIGKILL)

        job.play(client, shards=40, on_shard=kill_one)
        assert pids[0] not in client.run(os.getpid).values()
    assert "sweep.csv" in results("alone")
    assert results("spread") == results("alone")


def test_the_command_plays_a_run_on_a_given_scheduler(game, capsys):
    run = ["run", str(game / "scripted.toml"), "--duels", "10"]
    subprocess.run([SPARRING, *run, "--out", "alone"], check=True)
    with local_cluster(1) as cluster:
        options = ["--scheduler", cluster.scheduler_address, "--sparring", SPARRING, "--shards=3"]
        assert main([*options, *run, "--out", "spread"]) == 0
        assert main([*options, "--worker-sparring", "./absent", *run, "--out", "failed"]) == 4
    assert "cannot find the program `./absent`" in capsys.readouterr().err
    assert results("spread") == results("alone")
    assert results("failed") == {}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary", "knobs.dificulty=0,1", "--out", "out"], "did you mean"),
        (["--vary", "knobs.assist=0,1"], "--out"),
        (["--shard=1/2", "--out", "out"], "leave out --shard"),
    ],
)
def test_bad_input_is_refused_before_a_cluster_starts(game, capsys, arguments, cause):
    assert main(["--sparring", SPARRING, "sweep", str(game / "normal.toml"), *arguments]) == 2
    assert cause in capsys.readouterr().err


def test_no_file_is_unpacked_outside_the_scratch_folder(tmp_path):
    with pytest.raises(SparringError, match="climbs above"):
        Bundle((), "/a", {"../../b.toml": b""}).unpack(tmp_path / "root")
    assert not (tmp_path / "b.toml").exists()

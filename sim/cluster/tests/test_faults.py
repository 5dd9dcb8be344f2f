"""The command, as a process of its own, when its cluster fails or its user stops it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from conftest import SPARRING
from distributed import Client
from sparring_cluster import local_cluster

# Only a test that fails waits this long.
PATIENCE_SECONDS = 60
SCHEDULER = ["-m", "distributed.cli.dask_scheduler", "--host=127.0.0.1", "--port=0", "--no-dashboard"]
SCHEDULER += ["--dashboard-address=127.0.0.1:0", "--scheduler-file=scheduler.json"]

Start = Callable[..., subprocess.Popen[bytes]]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, said()
        time.sleep(0.05)


def said() -> str:
    return Path("driver.log").read_text()


def shards() -> list[int]:
    """The process ids of the endless shards that have begun."""
    return [int(line) for line in Path("shards").read_text().split()]


def is_running(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    return False


@pytest.fixture
def start(game: Path) -> Iterator[Start]:
    """Starts Python in a group of its own, as a terminal does. `endless` is a shard that never ends."""
    Path("shards").touch()
    Path("driver.log").touch()
    Path("endless").write_text(f"#!/bin/sh\necho $$ >> '{os.path.abspath('shards')}'\nexec sleep 600\n")
    Path("endless").chmod(0o755)
    started = []

    def python(*arguments: str, log: str = "other.log") -> subprocess.Popen[bytes]:
        with open(log, "a") as errors:
            started.append(subprocess.Popen([sys.executable, *arguments], stderr=errors, process_group=0))
        return started[-1]

    # A shell starts a background job with Ctrl-C ignored, and children would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield python
    signal.signal(signal.SIGINT, before)
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    for pid in filter(is_running, shards()):
        os.kill(pid, signal.SIGKILL)


def drive(start: Start, *options: str) -> subprocess.Popen[bytes]:
    run = ["run", "../my game/normal.toml", "--duels", "2", "--out", "out"]
    return start("-m", "sparring_cluster", "--sparring", SPARRING, "--shards=2", *options, *run, log="driver.log")


def assert_ends(driver: subprocess.Popen[bytes], code: int, phrase: str) -> None:
    assert driver.wait(PATIENCE_SECONDS) == code, said()
    assert phrase in said() and "Traceback" not in said(), said()
    assert list(Path().glob("out/*")) == []


def start_scheduler(start: Start) -> tuple[subprocess.Popen[bytes], str]:
    scheduler, file = start(*SCHEDULER), Path("scheduler.json")
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    return scheduler, json.loads(file.read_text())["address"]


def start_worker(start: Start, address: str) -> None:
    options = ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    start("-m", "distributed.cli.dask_worker", address, *options)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_lost_scheduler_is_a_fault_of_the_machine(start: Start, ending: signal.Signals) -> None:
    scheduler, address = start_scheduler(start)
    start_worker(start, address)
    driver = drive(start, "--scheduler", address, "--worker-sparring", "./endless")
    wait_until(shards)
    scheduler.send_signal(ending)
    assert_ends(driver, 4, f"error: lost the scheduler at {address}")
    wait_until(lambda: not any(map(is_running, shards())))


def test_a_scheduler_that_is_not_there_is_named(start: Start, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert_ends(drive(start, "--scheduler", address), 4, "cannot reach the scheduler")
    assert address in said()
    assert_ends(drive(start, "--scheduler", "tcp://127.0.0.1:port"), 2, "is not an address")


def test_with_no_workers_it_says_so_and_plays_when_one_comes(start: Start) -> None:
    _, address = start_scheduler(start)
    driver = drive(start, "--scheduler", address)
    wait_until(lambda: f"{address} has no workers" in said())
    start_worker(start, address)
    assert driver.wait(PATIENCE_SECONDS) == 0, said()
    assert said().count("no workers") == 1 and Path("out/summary.csv").exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_driver_leaves_no_shard_on_a_cluster_that_goes_on(start: Start, ending: signal.Signals) -> None:
    with local_cluster(1) as cluster, Client(cluster) as client:
        driver = drive(start, "--scheduler", cluster.scheduler_address, "--worker-sparring", "./endless")
        wait_until(shards)
        driver.send_signal(ending)
        if ending == signal.SIGINT:
            assert_ends(driver, 130, "interrupted")
        # The worker has one thread, so this waits behind any shard that is running or queued.
        assert client.submit(abs, -7).result(PATIENCE_SECONDS) == 7
        assert not any(map(is_running, shards()))


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["from a terminal", "to the driver alone"])
def test_ctrl_c_leaves_no_shard_of_a_local_cluster(start: Start, send: Callable[[int, int], None]) -> None:
    driver = drive(start, "--workers=1", "--worker-sparring", "./endless")
    wait_until(shards)
    send(driver.pid, signal.SIGINT)
    assert_ends(driver, 130, "interrupted")
    assert not any(map(is_running, shards()))

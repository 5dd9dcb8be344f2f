"""One Dask task for each shard. Scheduling and retries are Dask's."""

import argparse
import json
import logging
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from distributed import Client, LocalCluster, as_completed, get_worker
from distributed.core import Status

from .bundle import Bundle
from .command import BAD_INPUT, MACHINE_FAULT, SparringError, call
from .watch import Watch

# Enough that the workers end together, and that a lost shard is a small loss.
SHARDS_PER_THREAD = 4
# For a cluster that has yet to grow.
LEAST_SHARDS = 16
# For a shard whose process fails. Dask counts the loss of a whole worker apart from these.
RETRIES = 3
_OUR_OPTIONS = ("--shard", "--threads", "--resume", "--dry-run")
_ENDED = (Status.closing, Status.closed, Status.failed)


def local_cluster(workers: int | None = None) -> LocalCluster:
    """One process for each worker, reachable from this machine alone, with no dashboard."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Workers would print a traceback for each failure that the driver reports in a sentence.
        silence_logs=logging.CRITICAL,
        # A terminal sends Ctrl-C to the workers too. The driver stops them in good order.
        preload=["import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"],
        # Without these, the scheduler would still serve its status pages on every interface.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def play_shard(program: str, bundle: Bundle, shard: str) -> bytes:
    """Runs on a worker, on one thread as Dask expects. Gives the shard's folder as a zip file."""
    worker = get_worker()
    key = worker.get_current_task()

    def is_wanted() -> bool:
        # Dask cannot stop a running task. It only marks it, once no client holds its future.
        task = worker.state.tasks.get(key)
        return task is not None and task.state != "cancelled" and worker.status not in _ENDED

    try:
        with tempfile.TemporaryDirectory(prefix="sparring-") as name:
            scratch = Path(name)
            folder, arguments = bundle.unpack(scratch / "inputs")
            out = str(scratch / "shard")
            call(program, [*arguments, "--shard", shard, "--threads", "1", "--out", out], folder, is_wanted)
            return Path(shutil.make_archive(out, "zip", out)).read_bytes()
    except OSError as error:
        # Or else the driver would take it for a lost connection.
        raise SparringError(f"on the worker at {worker.address}: {error}", MACHINE_FAULT) from error


def _print_warning(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


@dataclass(frozen=True)
class Job:
    """A `sparring sweep` or `sparring run` whose inputs have been checked and read."""

    program: str
    bundle: Bundle
    out: Path
    # For a sweep, its number of cells and the fingerprint of their inputs.
    cells: int | None
    inputs: str | None
    warnings: str

    @classmethod
    def check(cls, arguments: Sequence[str], program: str = "sparring") -> Self:
        """Takes the arguments as `sparring` would, `--out` included. It plays nothing."""
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--out", type=Path, nargs="?")
        options, rest = parser.parse_known_args(arguments)
        if rest[:1] not in (["sweep"], ["run"]) or options.out is None:
            raise SparringError("give `sweep` or `run`, its arguments and --out", BAD_INPUT)
        for option in (word.partition("=")[0] for word in rest):
            if option in _OUR_OPTIONS:
                raise SparringError(f"leave out {option}: a cluster has no use for it", BAD_INPUT)

        is_sweep = rest[0] == "sweep"
        # A run reads the same files as a sweep of one cell, whose setting changes nothing.
        as_sweep = rest if is_sweep else ["sweep", *rest[1:], "--vary", "sweep={}"]
        checked = call(program, [*as_sweep, "--dry-run"])
        plan = json.loads(checked.stdout)
        cells, inputs = (plan["cells"], plan["inputs"]) if is_sweep else (None, None)
        bundle = Bundle.pack(rest, plan["files"])
        return cls(program, bundle, options.out, cells, inputs, checked.stderr)

    def play(
        self,
        client: Client,
        shards: int | None = None,
        worker_program: str | None = None,
        on_shard: Callable[[int, int], None] = lambda done, count: None,
        warn: Callable[[str], None] = _print_warning,
    ) -> str:
        """Plays every shard on the cluster, merges them into `out`, and gives the summary."""
        watch = Watch(client, warn)
        threads = watch.threads()
        count = shards or max(LEAST_SHARDS, SHARDS_PER_THREAD * threads)
        count = min(count, self.cells or count)
        self.out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".sparring-shards-", dir=self.out) as scratch:
            program = worker_program or self.program
            with watch.asking():
                # A task, since Dask can compute that again but cannot recover scattered data.
                bundle = client.submit(_same, self.bundle, pure=False)
                names = (f"{n}/{count}" for n in range(1, count + 1))
                futures = [client.submit(play_shard, program, bundle, name, retries=RETRIES) for name in names]
            try:
                for done, archive in enumerate(watch.results(as_completed(futures, client.loop)), start=1):
                    self._receive(archive, Path(scratch, str(done)))
                    on_shard(done, count)
            finally:
                # A worker stops a shard that nobody wants. Unlike `cancel`, this waits for no scheduler.
                for future in futures:
                    future.release()
                bundle.release()
            folders = [str(done) for done in range(1, count + 1)]
            merge = ["merge", *folders, "--out", str(self.out.absolute())]
            merged = call(self.program, merge, Path(scratch))
        return merged.stdout + merged.stderr

    def _receive(self, archive: bytes, folder: Path) -> None:
        zipped = folder.with_suffix(".zip")
        zipped.write_bytes(archive)
        shutil.unpack_archive(zipped, folder)
        zipped.unlink()
        label = json.loads((folder / "shard.json").read_bytes())
        if self.inputs is not None and label["sweep"]["inputs"] != self.inputs:
            raise SparringError(
                f"shard {label['shard']} was played on other inputs than this machine has. "
                "Install the same sparring everywhere, and use relative paths inside scenarios",
                BAD_INPUT,
            )


def _same(bundle: Bundle) -> Bundle:
    return bundle

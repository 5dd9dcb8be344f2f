"""One Dask task for each shard. Scheduling and retries are Dask's."""

import argparse
import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from distributed import Client, KilledWorker, LocalCluster, as_completed

from .bundle import Bundle
from .command import BAD_INPUT, MACHINE_FAULT, SparringError, call

# Enough that the workers end together, and that a lost shard is a small loss.
SHARDS_PER_THREAD = 4
# For a cluster that has yet to grow.
LEAST_SHARDS = 16
# For a shard whose process fails. Dask counts the loss of a whole worker apart from these.
RETRIES = 3
_OUR_OPTIONS = ("--shard", "--threads", "--resume", "--dry-run")


def local_cluster(workers: int | None = None) -> LocalCluster:
    """One process for each worker, reachable from this machine alone, with no dashboard."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Without these, the scheduler would still serve its status pages on every interface.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def play_shard(program: str, bundle: Bundle, shard: str) -> bytes:
    """Runs on a worker, on one thread as Dask expects. Gives the shard's folder as a zip file."""
    with tempfile.TemporaryDirectory(prefix="sparring-") as name:
        scratch = Path(name)
        folder, arguments = bundle.unpack(scratch / "inputs")
        out = str(scratch / "shard")
        call(program, [*arguments, "--shard", shard, "--threads", "1", "--out", out], folder)
        return Path(shutil.make_archive(out, "zip", out)).read_bytes()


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
    ) -> str:
        """Plays every shard on the cluster, merges them into `out`, and gives the summary."""
        count = shards or max(LEAST_SHARDS, SHARDS_PER_THREAD * sum(client.nthreads().values()))
        count = min(count, self.cells or count)
        self.out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".sparring-shards-", dir=self.out) as scratch:
            # A task, since Dask can compute that again but cannot recover scattered data.
            bundle = client.submit(_same, self.bundle, pure=False)
            program = worker_program or self.program
            pending = as_completed(
                client.submit(play_shard, program, bundle, f"{n}/{count}", retries=RETRIES) for n in range(1, count + 1)
            )
            try:
                for done, future in enumerate(pending, start=1):
                    self._receive(future.result(), Path(scratch, str(done)))
                    future.release()
                    on_shard(done, count)
            except KilledWorker as error:
                raise SparringError(str(error), MACHINE_FAULT) from error
            finally:
                client.cancel([*pending.futures, bundle])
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

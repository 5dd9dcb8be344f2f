"""The `sparring-cluster` command."""

import argparse
import logging
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from distributed import Client, LocalCluster

from .command import BAD_INPUT, MACHINE_FAULT, SparringError
from .driver import Job, local_cluster

_EXAMPLE = """Example:
  sparring-cluster --workers 8 sweep scenarios/normal.toml \\
      --vary knobs.difficulty=0:1:0.01 --out reports/sweep"""
_INTERRUPTED = 130


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("write a whole number, 1 or more")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sparring-cluster",
        description="Plays a sparring sweep or run on a Dask cluster, and merges its shards.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="a running Dask scheduler")
    where.add_argument("--workers", type=_count, metavar="N", help="of a local cluster [default: one a core]")
    parser.add_argument("--shards", type=_count, metavar="N", help="[default: four for each thread, or 16]")
    parser.add_argument("--sparring", default="sparring", metavar="PATH", help="the program [default: from PATH]")
    parser.add_argument("--worker-sparring", metavar="PATH", help="the same, if workers' differs")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="`sweep` or `run`, its arguments and --out")
    return parser


def _show_progress(done: int, count: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{done}/{count} shards", end="\n" if done == count else "", file=sys.stderr)


def _connect(cluster: str | LocalCluster) -> Client:
    try:
        return Client(cluster)
    except ValueError as error:
        message = f"--scheduler {cluster} is not an address: {error}. Write one such as tcp://HOST:8786"
        raise SparringError(message, BAD_INPUT) from error
    except OSError as error:
        message = f"cannot reach the scheduler: {error}. Check that it is running, and its address"
        raise SparringError(message, MACHINE_FAULT) from error


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    # Dask logs a traceback for each failure that is reported below in a sentence.
    logging.disable(logging.ERROR)
    try:
        job = Job.check(options.command, options.sparring)
        print(job.warnings, end="", file=sys.stderr)
        with ExitStack() as stack:
            cluster = options.scheduler or stack.enter_context(local_cluster(options.workers))
            client = stack.enter_context(_connect(cluster))
            summary = job.play(client, options.shards, options.worker_sparring, _show_progress)
    except Exception as error:  # noqa: BLE001 - Python's own exit code would be 1, which means that a gate failed.
        print(f"error: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, SparringError) else MACHINE_FAULT
    except KeyboardInterrupt:
        print("interrupted: the shards are stopped, and nothing was merged", file=sys.stderr)
        return _INTERRUPTED
    print(summary, end="")
    return 0

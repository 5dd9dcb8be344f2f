"""The `sparring-cluster` command."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from distributed import Client

from .command import MACHINE_FAULT, SparringError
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


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        job = Job.check(options.command, options.sparring)
        print(job.warnings, end="", file=sys.stderr)
        with ExitStack() as stack:
            cluster = options.scheduler or stack.enter_context(local_cluster(options.workers))
            client = stack.enter_context(Client(cluster))
            summary = job.play(client, options.shards, options.worker_sparring, _show_progress)
    except (SparringError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, SparringError) else MACHINE_FAULT
    except KeyboardInterrupt:
        return _INTERRUPTED
    print(summary, end="")
    return 0

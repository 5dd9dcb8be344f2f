"""Calls the `sparring` command."""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

BAD_INPUT = 2
MACHINE_FAULT = 4
_POLL_SECONDS = 0.1


class SparringError(Exception):
    """A failure, with the exit code that `sparring` gives its kind."""

    def __init__(self, message: str, exit_code: int) -> None:
        super().__init__(message, exit_code)
        self.message = message
        self.exit_code = exit_code

    def __str__(self) -> str:
        return self.message


def call(
    program: str, arguments: Sequence[str], folder: Path | None = None, is_wanted: Callable[[], bool] = lambda: True
) -> subprocess.CompletedProcess[str]:
    """Runs `program` in `folder`, and raises `SparringError` unless it succeeds.

    The program is killed as soon as `is_wanted` says no.
    """
    found = shutil.which(program)
    if found is None:
        raise SparringError(
            f"cannot find the program `{program}`. Install sparring on every machine, "
            "and give its path with --sparring or --worker-sparring",
            MACHINE_FAULT,
        )
    with subprocess.Popen(
        [os.path.abspath(found), *arguments],
        cwd=folder,
        env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            stdout, stderr = _output(process, is_wanted)
        finally:
            process.kill()
    finished = subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
    if finished.returncode != 0:
        message = finished.stderr.strip().removeprefix("error: ")
        raise SparringError(
            message or f"{program} ended with status {finished.returncode}",
            BAD_INPUT if finished.returncode == BAD_INPUT else MACHINE_FAULT,
        )
    return finished


def _output(process: subprocess.Popen[str], is_wanted: Callable[[], bool]) -> tuple[str, str]:
    while is_wanted():
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_POLL_SECONDS)
    raise SparringError("the shard was stopped, since nobody waits for it", MACHINE_FAULT)

"""Calls the `sparring` command."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

BAD_INPUT = 2
MACHINE_FAULT = 4


class SparringError(Exception):
    """A failure, with the exit code that `sparring` gives its kind."""

    def __init__(self, message: str, exit_code: int) -> None:
        super().__init__(message, exit_code)
        self.message = message
        self.exit_code = exit_code

    def __str__(self) -> str:
        return self.message


def call(program: str, arguments: Sequence[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Runs `program` in `folder`, and raises `SparringError` unless it succeeds."""
    found = shutil.which(program)
    if found is None:
        raise SparringError(
            f"cannot find the program `{program}`. Install sparring on every machine, "
            "and give its path with --sparring or --worker-sparring",
            MACHINE_FAULT,
        )
    finished = subprocess.run(
        [os.path.abspath(found), *arguments],
        cwd=folder,
        env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if finished.returncode != 0:
        message = finished.stderr.strip().removeprefix("error: ")
        raise SparringError(
            message or f"{program} ended with status {finished.returncode}",
            BAD_INPUT if finished.returncode == BAD_INPUT else MACHINE_FAULT,
        )
    return finished

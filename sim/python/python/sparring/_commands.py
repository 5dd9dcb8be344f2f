"""`run` and `gate`. Each is the command itself, in a process of its own, so it has the same results and messages."""

import csv
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from sparring._settings import Engine, Models, StrPath, models_of, names_of, sets_of
from sparring.errors import InputError, MachineError, ScenarioWarning

# A list for each column, which `pandas.DataFrame` and `polars.DataFrame` take as it is. An empty cell is None.
Table: TypeAlias = dict[str, list[Any]]
Verdict: TypeAlias = Literal["pass", "fail", "inconclusive"]

_VERDICTS: dict[int, Verdict] = {0: "pass", 1: "fail", 3: "inconclusive"}
_BAD_INPUT = 2
# These stay text even where every cell looks like a number, as a digest or a bot's name can.
_TEXT_COLUMNS = {
    *("action", "bot", "cause", "check", "decided_by", "detail", "digest", "fighter"),
    *("kind", "metric", "move", "outcome", "policy", "scenario", "verdict"),
}
# What keeps a spreadsheet from taking a name for a formula.
_GUARD = re.compile(r"^'(?=[' ]*[=+\-@\t\r\n])")
# It keeps the caller's folder, which may hold another `sparring`, out of the search for this one.
_START = "import sys; sys.path[:] = {path!r}; from sparring.__main__ import main; main()"


def _column(name: str, cells: Sequence[str]) -> list[Any]:
    for kind in () if name in _TEXT_COLUMNS else (int, float):
        try:
            return [kind(cell) if cell else None for cell in cells]
        except ValueError:
            continue
    return [_GUARD.sub("", cell) or None for cell in cells]


def _table(text: str) -> Table:
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    return {name: _column(name, [row[place] for row in rows]) for place, name in enumerate(header)}


@dataclass(frozen=True)
class Run:
    """A finished run. Its tables are the command's CSV files."""

    digest: str
    #: What the command printed, which ends with its verdict on the fight.
    text: str = field(repr=False)
    _files: dict[str, str] = field(repr=False)

    def table(self, name: str) -> Table:
        """Any of the files by name, such as `moves` or `incidents`."""
        if name not in self._files:
            raise InputError(f"a run has no table `{name}`. Give one of {', '.join(self._files)}")
        return _table(self._files[name])

    @cached_property
    def summary(self) -> Table:
        return self.table("summary")

    @cached_property
    def duels(self) -> Table:
        return self.table("duels")

    def value(self, metric: str, bot: str) -> float | None:
        """One figure of the summary. None if it is not defined, as a share of no hits is not."""
        for *key, value in zip(self.summary["metric"], self.summary["bot"], self.summary["value"], strict=True):
            if key == [metric, bot]:
                return None if value is None else float(value)
        raise InputError(f"the summary has no `{metric}` for `{bot}`. Give a metric and a bot that it lists")


@dataclass(frozen=True)
class Gate:
    """A gate's answer."""

    verdict: Verdict
    #: The rows of `gate.csv`.
    checks: Table = field(repr=False)
    #: What the command printed.
    text: str = field(repr=False)

    def __bool__(self) -> bool:
        """Only a pass is true, so that `assert sparring.gate(...)` cannot let a failure through."""
        return self.verdict == "pass"


def _flags(**values: Any) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items() if value is not None]


def _model_flags(flag: str, models: Models | None) -> list[str]:
    # The folder keeps a file such as `epoch=3.onnx` from being read as a slot.
    return [f"--{flag}={f'{slot}={path}' if slot else os.path.join('.', path)}" for slot, path in models_of(models)]


def _play_flags(
    bots: str | Sequence[str] | None, model: Models | None, settings: Mapping[str, Any] | None, **others: Any
) -> list[str]:
    names = names_of(bots)
    sets = [f"--set={key}={value}" for key, value in sets_of(settings)]
    return [*_flags(bots=None if names is None else ",".join(names), **others), *_model_flags("model", model), *sets]


def _call(arguments: Sequence[StrPath]) -> tuple[Verdict, str]:
    """`subprocess.run` stops the process if Ctrl-C interrupts the wait."""
    start = _START.format(path=[str(Path(__file__).parents[1]), *filter(None, sys.path)])
    ended = subprocess.run(
        [sys.executable, "-c", start, *arguments],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NO_COLOR": "1"},
        check=False,
    )
    said, _, error = f"\n{ended.stderr}".partition("\nerror: ")
    for warning in said.split("\nwarning: ")[1:]:
        warnings.warn(warning.strip(), ScenarioWarning, stacklevel=3)
    # Python itself exits 1 when it cannot start the command, and has then printed no answer.
    if ended.returncode in _VERDICTS and ended.stdout:
        return _VERDICTS[ended.returncode], ended.stdout
    message = error.strip() or f"sparring ended with the code {ended.returncode}. {ended.stderr}".strip()
    raise (InputError if ended.returncode == _BAD_INPUT else MachineError)(message)


def run(
    scenario: StrPath,
    *,
    duels: int | None = None,
    seed: int | None = None,
    bots: str | Sequence[str] | None = None,
    model: Models | None = None,
    set: Mapping[str, Any] | None = None,
    engine: Engine | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
) -> Run:
    """Plays a scenario as `sparring run` does. It keeps the files and the report only if `out` names a folder."""
    flags = _play_flags(bots, model, set, duels=duels, seed=seed, engine=engine, threads=threads)
    with tempfile.TemporaryDirectory(prefix="sparring-") as scratch:
        folder = Path(scratch if out is None else out)
        _, text = _call(["run", *flags, f"--out={folder}", "--", scenario])
        names = ("summary", "duels", "moves", "actions", "incidents", "stunlock", "recovery-gaps")
        files = {name: (folder / f"{name}.csv").read_text("utf-8") for name in names}
        digest = json.loads((folder / "run.json").read_text("utf-8"))["digest"]
    return Run(digest, text.replace(f". Files are in {scratch}", ""), files)


def gate(
    scenario: StrPath | Sequence[StrPath],
    *,
    baseline: StrPath | None = None,
    baseline_model: Models | None = None,
    limits: StrPath | None = None,
    exploit: bool = False,
    duels: int | None = None,
    seed: int | None = None,
    bots: str | Sequence[str] | None = None,
    model: Models | None = None,
    set: Mapping[str, Any] | None = None,
    engine: Engine | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
) -> Gate:
    """Judges one scenario or several as `sparring gate` does. A fail is an answer, and raises nothing."""
    flags = _play_flags(bots, model, set, duels=duels, seed=seed, engine=engine, threads=threads)
    flags += [*_flags(baseline=baseline, limits=limits), *_model_flags("baseline-model", baseline_model)]
    flags += ["--exploit"] if exploit else []
    scenarios = [scenario] if isinstance(scenario, str | os.PathLike) else scenario
    with tempfile.TemporaryDirectory(prefix="sparring-") as scratch:
        folder = Path(scratch if out is None else out)
        verdict, text = _call(["gate", *flags, f"--out={folder}", "--", *scenarios])
        checks = _table((folder / "gate.csv").read_text("utf-8"))
    return Gate(verdict, checks, text.replace(f". Files are in {scratch}", ""))

"""Needs a built `sparring`: the one in the SPARRING variable, or else the debug build."""

import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[3]
SPARRING = os.path.abspath(os.environ.get("SPARRING", REPOSITORY / "target/debug/sparring"))


@pytest.fixture
def game(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A copy of the scenarios, with the working folder beside it."""
    shutil.copytree(REPOSITORY / "scenarios", tmp_path / "my game")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "my game"

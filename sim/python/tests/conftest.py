import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    """Each test works in a folder of its own, with the shipped scenarios."""
    folder = tmp_path / "my gäme"
    shutil.copytree(REPOSITORY / "scenarios", folder / "scenarios")
    shutil.copy(REPOSITORY / "sim/cli/tests/exports/gru.onnx", folder)
    monkeypatch.chdir(folder)
    # So that ONNX Runtime can only be the package's.
    monkeypatch.setenv("SPARRING_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("ORT_DYLIB_PATH", raising=False)

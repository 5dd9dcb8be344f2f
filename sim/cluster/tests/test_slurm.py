"""The manual's Slurm recipe, run as it is written against a stand-in for `sbatch`."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import REPOSITORY

# It answers a submission with $REPLY_TEXT, and logs the options of the job that depends on it.
SBATCH = """#!/bin/sh
case "$1" in
--parsable) test -f "$2" && test -n "$REPLY_TEXT" && echo "$REPLY_TEXT" ;;
*) printf '%s\\n' "$@" > submitted ;;
esac
"""
MERGE = ["--dependency=afterok:4242", "--wrap", "sparring merge shards/* --out reports/sweep"]


@pytest.mark.parametrize(("reply", "expected"), [("4242", MERGE), ("4242;north", MERGE), ("", [])])
def test_the_merge_waits_for_the_array_s_id_alone(tmp_path: Path, reply: str, expected: list[str]) -> None:
    shard, submit = re.findall(r"```sh\n(.*?)```", (REPOSITORY / "docs/cluster.md").read_text(), re.DOTALL)
    for name, text in [("shard.sh", shard), ("sbatch", SBATCH), ("submitted", "")]:
        (tmp_path / name).write_text(text)
    (tmp_path / "sbatch").chmod(0o755)
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}", "REPLY_TEXT": reply}
    finished = subprocess.run(["sh", "-c", submit], cwd=tmp_path, env=environment, check=False)
    assert (tmp_path / "submitted").read_text().splitlines() == expected
    assert (finished.returncode == 0) == bool(reply)

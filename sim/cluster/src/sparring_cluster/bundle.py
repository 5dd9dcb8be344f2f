"""A command line with the files that it reads, for a worker that shares no disk."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .command import BAD_INPUT, SparringError


@dataclass(frozen=True)
class Bundle:
    arguments: tuple[str, ...]
    working_folder: str
    # By the path that sparring read, which may be relative and may hold `..`.
    files: dict[str, bytes]

    @classmethod
    def pack(cls, arguments: Sequence[str], paths: Sequence[str]) -> "Bundle":
        return cls(tuple(arguments), os.getcwd(), {path: Path(path).read_bytes() for path in paths})

    def unpack(self, root: Path) -> tuple[Path, list[str]]:
        """Lays the files out under `root` as they lie under `/`, so that relative paths hold.

        Gives the folder to run in, and the arguments with their absolute paths moved too.
        """
        folder = root / self.working_folder.lstrip("/")
        folder.mkdir(parents=True)
        for path, content in self.files.items():
            target = root / os.path.join(self.working_folder, path).lstrip("/")
            if not all(_is_inside(step, root) for step in target.parents if root in step.parents):
                raise SparringError(f"{path} climbs above `/`. Write it without `..`", BAD_INPUT)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        return folder, [self._moved(argument, root) for argument in self.arguments]

    def _moved(self, argument: str, root: Path) -> str:
        for path in filter(os.path.isabs, self.files):
            alone = rf"""(?<![^=,"' ])(?={re.escape(path)}(?![^,"' ]))"""
            argument = re.sub(alone, lambda _: str(root), argument)
        return argument


def _is_inside(path: Path, root: Path) -> bool:
    return Path(os.path.normpath(path)).is_relative_to(root)

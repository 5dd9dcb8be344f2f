"""Python's values, as the command's flags take them."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from sparring.errors import InputError

StrPath: TypeAlias = str | os.PathLike[str]
# One file, or a file for each of several policies.
Models: TypeAlias = StrPath | Mapping[str, StrPath]
Engine: TypeAlias = Literal["auto", "builtin", "ort"]


def _toml(key: str, value: Any) -> str:
    # NumPy's numbers and arrays.
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, bool | int | float):
        return repr(value).lower()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key, name)} = {_toml(key, it)}" for name, it in value.items()) + "}"
    if isinstance(value, Sequence):
        return "[" + ", ".join(_toml(key, it) for it in value) + "]"
    raise InputError(f"`{key}` cannot be set to {value!r}. Give text, a number, a bool, a list or a dict")


def sets_of(settings: Mapping[str, Any] | None) -> list[tuple[str, str]]:
    """Text goes as it would be typed after `--set KEY=`. Anything else is written as TOML."""
    return [(key, it if isinstance(it, str) else _toml(key, it)) for key, it in (settings or {}).items()]


def models_of(models: Models | None) -> list[tuple[str | None, str]]:
    if isinstance(models, Mapping):
        return [(slot, os.fspath(path)) for slot, path in models.items()]
    return [] if models is None else [(None, os.fspath(models))]


def names_of(names: str | Sequence[str] | None) -> list[str] | None:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return None if names is None else list(names)

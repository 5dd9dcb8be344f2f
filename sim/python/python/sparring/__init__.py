"""A deterministic combat simulator: run and gate an enemy, train one with Gymnasium, and export it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sparring import _native, _runtime
from sparring._commands import Gate, Run, Table, gate, run
from sparring.errors import Error, InputError, MachineError, ScenarioWarning

if TYPE_CHECKING:
    from sparring._contract import Contract
    from sparring._export import export
    from sparring._model import Model
    from sparring._sb3 import SB3VecEnv as SB3VecEnv
    from sparring._single import EnemyEnv, PlayerEnv
    from sparring._vector import EnemyVectorEnv, PlayerVectorEnv

__version__ = _native.VERSION
# `SB3VecEnv` is left out, so that `import *` works without Stable-Baselines3.
__all__ = [
    "Contract",
    "EnemyEnv",
    "EnemyVectorEnv",
    "Error",
    "Gate",
    "InputError",
    "MachineError",
    "Model",
    "PlayerEnv",
    "PlayerVectorEnv",
    "Run",
    "ScenarioWarning",
    "Table",
    "export",
    "gate",
    "run",
]

# These load on first use, so that the command starts quickly and PyTorch stays optional.
_HOMES = {
    "Contract": "_contract",
    "EnemyEnv": "_single",
    "EnemyVectorEnv": "_vector",
    "Model": "_model",
    "PlayerEnv": "_single",
    "PlayerVectorEnv": "_vector",
    "SB3VecEnv": "_sb3",
    "export": "_export",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sparring' has no attribute {name!r}")
    return getattr(import_module(f"sparring.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)


_runtime.offer()

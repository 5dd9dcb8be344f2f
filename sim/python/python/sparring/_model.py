"""An ONNX model, run as sparring runs it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring import _native
from sparring._contract import contract_of
from sparring._settings import Engine, StrPath
from sparring.errors import InputError


class Model:
    """Scores the observations of `env`, whose features and actions the model must have in the same order."""

    def __init__(self, path: StrPath, env: Any, *, engine: Engine = "auto") -> None:
        self._contract = it = contract_of(env)
        self._scorer = _native.Scorer(path, it.features, it.history, it.actions, engine)
        #: `builtin` or `ort`.
        self.engine = self._scorer.engine

    def scores(
        self, observations: ArrayLike, masks: ArrayLike | None = None, state: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The logits and the next state, for one observation or a row of them. A state starts at zero, and is
        empty for a model that has none."""
        rows, count = np.asarray(observations, np.float32), len(self._contract.actions)
        shape, state_len = rows.shape[:-1], self._scorer.state_len
        legal = np.ones((*shape, count), np.bool_) if masks is None else np.asarray(masks, np.bool_)
        states = np.zeros((*shape, state_len), np.float32) if state is None else np.asarray(state, np.float32)
        wanted = {"observations": (rows, self._contract.inputs), "masks": (legal, count), "state": (states, state_len)}
        for name, (given, width) in wanted.items():
            if given.shape != (*shape, width):
                raise InputError(f"`{name}` has the shape {given.shape}. Give {(*shape, width)}")
        bits = (legal.reshape(-1, count) * (np.uint64(1) << np.arange(count, dtype=np.uint64))).sum(axis=1)
        logits, after = self._scorer.score(rows.ravel(), bits.tolist(), states.ravel())
        return logits.reshape(*shape, count), after.reshape(*shape, state_len)

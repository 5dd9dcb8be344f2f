"""Writes a trained policy as one ONNX file that sparring runs."""

import io
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from sparring import _native, _sources
from sparring._contract import OPSET, Contract, contract_of, label
from sparring._model import Model
from sparring._settings import StrPath
from sparring._sources import Source
from sparring.errors import InputError

# A policy draws by its logits. Times this, a lead of a thousandth wins all but one draw in 20,000.
_GREED = 1e4
# The check follows so many runs of decisions, each this long, so that a state has time to go wrong.
_RUNS, _STEPS = 32, 16
# Of a probability, or of a greedy policy's largest value. Rounding in float32 stays far below it.
_TOLERANCE = 1e-3


class _Exported(nn.Module):
    def __init__(self, source: Source, normaliser: Any, actions: int) -> None:
        super().__init__()
        self.first = nn.Identity() if normaliser is None else _sources.normalising_layers(normaliser)
        self.network, self.wants_masks = source.network, source.wants_masks
        self.last = _sources.dense(np.eye(actions) * _GREED, np.zeros(actions)) if source.is_greedy else nn.Identity()

    def forward(self, observation: Tensor, *rest: Tensor) -> tuple[Tensor, ...]:
        logits, states = _sources.split(self.network(self.first(observation), *rest[self.wants_masks :]))
        logits = self.last(logits)
        return torch.where(rest[0], logits, -torch.inf) if self.wants_masks else logits, *states


def export(
    model: Any,
    path: StrPath,
    env: Any,
    *,
    normalize: Any = None,
    state: Tensor | Sequence[Tensor] | None = None,
    greedy: bool | None = None,
) -> Path:
    """Writes a PyTorch module, or a PPO, A2C, MaskablePPO, RecurrentPPO or DQN, for the environment `env`.

    A module takes a row of observations and returns their logits. With `state`, an example for one row, it also
    takes those tensors and returns the next after the logits. `normalize` is a `VecNormalize` that neither the model
    nor `env` has. `greedy` makes the best action all but certain, and is true only for DQN if left out.

    Nothing is written unless sparring gives the source's own answers. Only an earlier export is replaced.
    """
    contract = contract_of(env)
    if isinstance(model, nn.Module):
        source = _sources.of_module(model, state)
    elif hasattr(model, "policy"):
        source = _sources.of_algorithm(model, contract)
    else:
        raise InputError(f"a {type(model).__name__} cannot be exported. Give a module, or a Stable-Baselines3 model")
    source.is_greedy = source.is_greedy if greedy is None else greedy
    normaliser = _sources.normaliser_of(model, env, normalize)
    with torch.no_grad():
        written = _encode(source, normaliser, contract)
        with tempfile.TemporaryDirectory(prefix="sparring-") as scratch:
            draft = Path(scratch, Path(path).name or "model.onnx")
            draft.write_bytes(written)
            _check(Model(draft, contract), source, normaliser, contract)
    _native.write_export(path, written)
    return Path(path)


def _encode(source: Source, normaliser: Any, contract: Contract) -> bytes:
    actions = len(contract.actions)
    inputs = {"observation": (torch.zeros(1, contract.inputs), 0)}
    inputs |= {"action_masks": (torch.ones(1, actions, dtype=torch.bool), 0)} if source.wants_masks else {}
    inputs |= {f"{name}_in": it for name, it in source.states.items()}
    outputs = {"logits": 0} | {f"{name}_out": axis for name, (_, axis) in source.states.items()}
    axes = {name: {axis: "batch"} for name, axis in ({name: it[1] for name, it in inputs.items()} | outputs).items()}
    module, examples = _Exported(source, normaliser, actions).eval(), tuple(it for it, _ in inputs.values())
    try:
        shapes = [tuple(it.shape) for it in module(*examples)]
    except (RuntimeError, TypeError) as cause:
        fix = "Give the environment that it was trained on, and `state` if it has one"
        raise InputError(f"the module fails on a row of {contract.inputs} features: {cause}. {fix}") from cause
    wanted = [(1, actions), *(tuple(it.shape) for it, _ in source.states.values())]
    if shapes != wanted:
        raise InputError(f"the module returns the shapes {shapes}. Return the logits and then any states, as {wanted}")

    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The exporter warns of what it may have got wrong, and the check then finds out.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            examples,
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            # The other exporter needs one more package, and puts the weights in a second file.
            dynamo=False,
        )
    encoded = onnx.load_from_string(buffer.getvalue())
    encoded.producer_name, encoded.producer_version = "sparring.export", _native.VERSION
    label(encoded, contract)
    return bytes(encoded.SerializeToString())


def _check(exported: Model, source: Source, normaliser: Any, contract: Contract) -> None:
    random = np.random.default_rng(0)
    states = tuple(torch.cat([it] * _RUNS, axis) for it, axis in source.states.values())
    own_state, worst = None, 0.0
    for _ in range(_STEPS):
        rows = random.uniform(-0.25, 1, (_RUNS, contract.inputs)).astype(np.float32)
        masks = random.random((_RUNS, len(contract.actions))) < 0.7
        masks[np.arange(_RUNS), random.integers(len(contract.actions), size=_RUNS)] = True
        given = torch.tensor(rows if normaliser is None else normaliser.normalize_obs(rows))
        expected, states = source.reference(given, torch.tensor(masks), states)
        logits, own_state = exported.scores(rows, masks, own_state)
        worst = float(np.maximum(worst, _distance(torch.tensor(logits), expected, source.is_greedy)))
    if not worst <= _TOLERANCE:
        raise InputError(
            f"the export differs from its source by {worst:.3g}, so it was not written. Return logits, with no softmax, "
            "sampling or NaN, from a module that does not branch on its input"
        )


def _distance(logits: Tensor, expected: Tensor, is_greedy: bool) -> float:
    if not is_greedy:
        return float((logits.softmax(-1) - expected.softmax(-1)).abs().max())
    # Only the gaps between scores decide anything. An action that is ruled out has none.
    own, source = (it - it.max(-1, keepdim=True).values for it in (logits / _GREED, expected))
    gaps = torch.where(own == -torch.inf, 0, (own - source).abs() / (1 + source.abs()))
    return float(gaps.max())

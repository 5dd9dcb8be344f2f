"""What can be exported: each as a module for ONNX, beside its own way of scoring, against which that is checked."""

import copy
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from sparring._contract import Contract
from sparring.errors import InputError

States = tuple[Tensor, ...]


@dataclass
class Source:
    #: From an observation and any states, to the logits and the next states.
    network: nn.Module
    #: The same from masks too, by the source's own methods.
    reference: Callable[[Tensor, Tensor, States], tuple[Tensor, States]]
    #: Each state by name, for one row, with its batch axis.
    states: dict[str, tuple[Tensor, int]]
    wants_masks: bool = False
    #: Whether it takes its best action, and draws none.
    is_greedy: bool = False


class _Recurrent(nn.Module):
    def __init__(self, before: nn.Module, lstm: nn.Module, after: nn.Module) -> None:
        super().__init__()
        self.before, self.lstm, self.after = before, lstm, after

    def forward(self, observation: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        steps, (hidden, cell) = self.lstm(self.before(observation).unsqueeze(0), (hidden, cell))
        return self.after(steps[0]), hidden, cell


def split(result: Any) -> tuple[Tensor, States]:
    """A module's result as its logits and its states, which may be nested as an LSTM's are."""
    if isinstance(result, Tensor):
        return result, ()
    logits, *rest = result
    return logits, tuple(part for it in rest for part in ([it] if isinstance(it, Tensor) else it))


def of_module(module: nn.Module, state: Tensor | Sequence[Tensor] | None) -> Source:
    network = copy.deepcopy(module).cpu().float().eval()
    examples = [] if state is None else [state] if isinstance(state, Tensor) else state
    states = {}
    for place, example in enumerate(examples):
        # PyTorch's recurrent layers put the batch second to last, and so does a plain row.
        if example.dim() < 2 or example.shape[-2] != 1:
            raise InputError(
                f"a state has the shape {tuple(example.shape)}. Give one row, as (layers, 1, size) or (1, size)"
            )
        states[f"state{place}"] = (torch.zeros(example.shape), example.dim() - 2)
    return Source(network, lambda observations, _, before: split(network(observations, *before)), states)


def of_algorithm(model: Any, contract: Contract) -> Source:
    """PPO, A2C, MaskablePPO, RecurrentPPO or DQN."""
    shape, actions = model.observation_space.shape, model.action_space
    if shape != (contract.inputs,) or not isinstance(actions, spaces.Discrete) or actions.n != len(contract.actions):
        raise InputError(
            f"the model has observations of shape {shape} and the actions {actions}, and the environment has "
            f"{contract.inputs} and {len(contract.actions)}. Give the one that it was trained on. To stack "
            "observations, give the environment history=N in place of a wrapper"
        )
    # The copy leaves the user's policy on its device. It shares the last distribution, which cannot be copied.
    last = getattr(model.policy, "action_dist", None)
    policy = copy.deepcopy(model.policy, {id(last): copy.copy(last)}).cpu().eval()
    if hasattr(policy, "q_net_target") and hasattr(policy, "q_net"):
        network = nn.Sequential(policy.q_net.features_extractor, policy.q_net.q_net)
        return Source(network, lambda observations, *_: (policy.q_net(observations), ()), {}, is_greedy=True)
    if not hasattr(policy, "action_net"):
        raise InputError(f"{type(model).__name__} cannot be exported as it is. Give a module that returns its logits")
    before, after = policy.pi_features_extractor, nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)
    if hasattr(policy, "lstm_actor"):
        return _of_recurrent(policy, before, after)
    contrib = sys.modules.get("sb3_contrib")
    wants_masks = contrib is not None and isinstance(model, contrib.MaskablePPO)

    def reference(observations: Tensor, masks: Tensor, _: States) -> tuple[Tensor, States]:
        given = [masks.numpy()] if wants_masks else []
        return policy.get_distribution(observations, *given).distribution.logits, ()

    return Source(nn.Sequential(before, after), reference, {}, wants_masks=wants_masks)


def _of_recurrent(policy: Any, before: nn.Module, after: nn.Module) -> Source:
    def reference(observations: Tensor, _: Tensor, states: States) -> tuple[Tensor, States]:
        chances, states = policy.get_distribution(observations, states, torch.zeros(len(observations)))
        return chances.distribution.logits, states

    empty = torch.zeros(policy.lstm_actor.num_layers, 1, policy.lstm_actor.hidden_size)
    return Source(_Recurrent(before, policy.lstm_actor, after), reference, {"h": (empty, 1), "c": (empty.clone(), 1)})


def _was_normalised(model: Any) -> bool:
    """A saved model lacks the statistics, but keeps its last observation from before them."""
    if getattr(model, "_last_original_obs", None) is None:
        return False
    # DQN keeps that in any case, so its sign is a last observation that no environment could give.
    return not hasattr(model, "replay_buffer") or any(it not in model.observation_space for it in model._last_obs)


def normaliser_of(model: Any, env: Any, given: Any) -> Any:
    """The `VecNormalize` that the model's observations went through, if any did."""
    wrappers = sys.modules.get("stable_baselines3.common.vec_env")
    of_env = wrappers.unwrap_vec_normalize(env) if wrappers and isinstance(env, wrappers.VecEnv) else None
    of_model = getattr(model, "get_vec_normalize_env", lambda: None)()
    found = next((it for it in (given, of_model, of_env) if it is not None), None)
    if found is None and _was_normalised(model):
        raise InputError(
            "the model was trained through VecNormalize, whose statistics it does not hold. "
            "Give normalize=VecNormalize.load(PATH, env)"
        )
    return found if found is not None and found.norm_obs else None


def normalising_layers(normaliser: Any) -> nn.Module:
    """`VecNormalize` as dense layers, which the builtin engine can run: clip(z) is relu(z + c) - relu(z - c) - c."""
    scale = 1 / np.sqrt(normaliser.obs_rms.var + normaliser.epsilon)
    shift, bound = -normaliser.obs_rms.mean * scale, normaliser.clip_obs
    ones = np.eye(len(scale))
    if not np.isfinite(bound):
        return dense(ones * scale, shift)
    first = dense(np.vstack([ones * scale] * 2), np.concatenate([shift + bound, shift - bound]))
    return nn.Sequential(first, nn.ReLU(), dense(np.hstack([ones, -ones]), np.full(len(scale), -bound)))


def dense(weights: Any, bias: Any) -> nn.Linear:
    layer: nn.Linear = nn.utils.skip_init(nn.Linear, weights.shape[1], weights.shape[0])  # type: ignore[no-untyped-call]
    layer.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(bias)})
    return layer

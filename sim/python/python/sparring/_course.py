"""What every environment is made of: the native arena, the spaces, the reward and the info."""

import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from sparring import _native
from sparring._contract import Contract
from sparring._plan import Options, Plan, knob_settings
from sparring._settings import StrPath, sets_of
from sparring.errors import InputError, ScenarioWarning

_Options = TypeVar("_Options", bound=Options)

# The weights are our own choice. A timeout costs as much as a loss, or hiding would pay.
_PLAYER_REWARD = {"damage_dealt": 1.0, "damage_taken": -1.0, "win": 1.0, "loss": -1.0, "timeout": -1.0}
_ENEMY_REWARD = _PLAYER_REWARD | {
    "unavoidable_hit": -0.5,
    "too_fast_hit": -0.3,
    "unannounced_hit": -0.3,
    "reaction_violation": -0.2,
    "stunlock": -0.5,
    "one_shot": -0.5,
    "fairness_veto": -0.05,
}
_ENDING, _SETTING, _BOT, _DUEL, _SEAT, _TICK, _DIGEST = range(7)
_DECIDED, _TIMED_OUT = 1, 2


@dataclass(frozen=True)
class Step:
    """A row for each environment."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    #: Each key of `info`, but for `digest`.
    columns: dict[str, NDArray[Any]]
    digests: NDArray[np.uint64]

    @property
    def ended(self) -> NDArray[np.bool_]:
        return self.terminated | self.truncated

    def digest(self, lane: int) -> str:
        return f"{int(self.digests[lane]):016x}"

    def infos(self) -> list[dict[str, Any]]:
        """One for each environment."""
        cells = (it.copy() if it.ndim > 1 else it.tolist() for it in self.columns.values())
        infos = [dict(zip(self.columns, row, strict=True)) for row in zip(*cells, strict=True)]
        for lane in np.flatnonzero(self.ended):
            infos[lane]["digest"] = self.digest(int(lane))
        return infos


def lane_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(1 << 63))


class Course:
    def __init__(
        self,
        make_plan: Callable[[StrPath, _Options, str], Plan],
        scenario: StrPath,
        options: _Options,
        lanes: int,
        threads: int | None,
        render_mode: str | None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"there is no render_mode {render_mode!r}. Give 'rgb_array', or None")
        if lanes < 1 or (threads is not None and threads < 1):
            raise InputError("num_envs and threads must be at least 1")
        # A stand-in's file is needed only until every thread has its model.
        with tempfile.TemporaryDirectory(prefix="sparring-") as scratch:
            plan = make_plan(scenario, options, scratch)
            described = plan.describe()
            contract = described["contract"]
            self.contract = Contract(tuple(contract["features"]), tuple(contract["actions"]), contract["history"])
            self.weights = _weights(_PLAYER_REWARD if plan.is_player else _ENEMY_REWARD, options)
            self.settings = knob_settings(options, self.contract.features)
            plan.settings = [sets_of({f"knobs.{name}": it for name, it in mix.items()}) for mix in self.settings]
            self._arena = _native.Arena(plan.json(), lanes, threads, len(self.contract.actions), bool(render_mode))
        for warning in described["warnings"]:
            warnings.warn(warning, ScenarioWarning, stacklevel=4)

        self.lanes = lanes
        self.bots: tuple[str, ...] = tuple(described["bots"])
        self._bot_names = np.array(self.bots, dtype=object)
        self._weights = np.array([self.weights[name] for name in _native.TERMS])
        self._last: Step | None = None
        # A history starts at zero, so zero is within the bounds.
        largest, history = float(np.finfo(np.float32).max), self.contract.history
        low = np.tile(np.clip(contract["low"], -largest, 0 if history > 1 else largest), history)
        high = np.tile(np.clip(contract["high"], 0 if history > 1 else -largest, largest), history)
        self.observation_space = spaces.Box(low.astype(np.float32), high.astype(np.float32))
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(len(self.contract.actions))

    @property
    def last(self) -> Step:
        if self._last is None:
            raise ResetNeeded("Call reset() first")
        return self._last

    @property
    def is_new(self) -> bool:
        return self._last is None

    def reset(self, chosen: Sequence[bool], seeds: Sequence[int | None], options: Mapping[str, Any] | None) -> Step:
        if self.is_new and not all(chosen):
            raise ResetNeeded("Reset every environment before you reset some")
        return self._keep(*self._arena.reset(chosen, seeds, self._wish(options or {})))

    def step(self, actions: ArrayLike) -> Step:
        """An action for each environment, or a row of scores for each."""
        given, count = np.asarray(actions), len(self.contract.actions)
        if self.is_new:
            raise ResetNeeded("Call reset() before step()")
        if given.shape == (self.lanes,) and given.dtype.kind in "iu":
            return self._keep(*self._arena.step(given.astype(np.int64, copy=False)))
        if given.shape == (self.lanes, count) and given.dtype.kind == "f":
            return self._keep(*self._arena.step_by_scores(given.astype(np.float32, copy=False).ravel()))
        raise InputError(
            f"the actions are {given.dtype} in the shape {given.shape}. "
            f"Give each of {self.lanes} environments a whole number, or {count} scores"
        )

    def picture(self, lane: int) -> NDArray[np.uint8]:
        pixels = self._arena.picture(lane)
        if pixels is None:
            raise ResetNeeded("Call reset() before render()")
        return pixels.reshape(_native.PICTURE_SIDE, _native.PICTURE_SIDE, 3)

    def _wish(self, options: Mapping[str, Any]) -> tuple[int | None, int | None, int | None]:
        for name in options.keys() - {"setting", "bot", "duel"}:
            raise InputError(f"reset() has no option `{name}`. Give `bot`, `duel` or `setting`")
        bot, duel = options.get("bot"), options.get("duel")
        # A duel that is named is the one that `run` plays, under the scenario's own knobs.
        setting = options.get("setting", None if duel is None else 0)
        if bot is not None and bot not in self.bots:
            raise InputError(f"the bot `{bot}` does not play here. Give one of {', '.join(self.bots)}")
        if setting is not None and setting not in range(len(self.settings)):
            raise InputError(f"there is no setting {setting}. Give one from 0 to {len(self.settings) - 1}")
        if duel is not None and not 0 <= duel < 1 << 40:
            raise InputError(f"there is no duel {duel}. Give its number, counted from 0")
        return setting, None if bot is None else self.bots.index(bot), duel

    def _keep(self, *flat: NDArray[Any]) -> Step:
        observations, masks, terms, facts = (it.reshape(self.lanes, -1) for it in flat)
        whole = facts.view(np.int64)
        columns = {
            "action_mask": masks.astype(np.int8),
            **dict(zip(_native.TERMS, terms.T, strict=True)),
            "bot": self._bot_names[whole[:, _BOT]],
            "duel": whole[:, _DUEL],
            "setting": whole[:, _SETTING],
            "seat": whole[:, _SEAT],
            "tick": whole[:, _TICK],
        }
        # A matrix product would add in an order that depends on the number of rows.
        rewards, endings = (terms * self._weights).sum(axis=1), whole[:, _ENDING]
        self._last = Step(
            observations, masks, rewards, endings == _DECIDED, endings == _TIMED_OUT, columns, facts[:, _DIGEST]
        )
        return self._last


def _weights(usual: Mapping[str, float], options: Options) -> dict[str, float]:
    given = options.get("reward", {})
    for name in given.keys() - set(_native.TERMS):
        raise InputError(f"the reward has no term `{name}`. Its terms are {', '.join(_native.TERMS)}")
    return {name: float(given.get(name, usual.get(name, 0.0))) for name in _native.TERMS}

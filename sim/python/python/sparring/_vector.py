"""The environments that play many duels at once. Each equals Gymnasium's `SyncVectorEnv` over the single one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from typing_extensions import Unpack

from sparring._course import Course, Step, lane_seed
from sparring._plan import EnemyOptions, PlayerOptions, for_a_player, for_an_enemy
from sparring._settings import StrPath
from sparring._single import EnemyEnv, PlayerEnv
from sparring.errors import InputError


def _info(step: Step, lanes: NDArray[np.bool_] | None = None) -> dict[str, Any]:
    """Gymnasium's layout: an array for each key, and under `_key` the environments that have it."""
    info: dict[str, Any] = {}
    every = np.ones((len(step.columns), len(step.rewards)), np.bool_)
    for (key, column), has_it in zip(step.columns.items(), every, strict=True):
        if lanes is not None:
            column, has_it = column.copy(), lanes.copy()
            column[~lanes] = None if column.dtype == object else 0
        info[key], info[f"_{key}"] = column, has_it
    ended = step.ended if lanes is None else step.ended & lanes
    if ended.any():
        info["digest"], info["_digest"] = np.full(len(ended), None, object), ended
        for lane in np.flatnonzero(ended).tolist():
            info["digest"][lane] = step.digest(lane)
    return info


class _VectorEnv(VectorEnv[NDArray[np.float32], Any, NDArray[Any]]):
    def __init__(self, course: Course, metadata: dict[str, Any], mode: AutoresetMode | str, drawn: str | None) -> None:
        self._course = course
        self.autoreset_mode = AutoresetMode(mode)
        self.metadata = {**metadata, "autoreset_mode": self.autoreset_mode}
        self.num_envs, self.render_mode = course.lanes, drawn
        self.single_observation_space, self.single_action_space = course.observation_space, course.action_space
        self.observation_space = batch_space(course.observation_space, course.lanes)
        self.action_space = batch_space(course.action_space, course.lanes)
        self.contract, self.reward_weights, self.settings = course.contract, course.weights, course.settings

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """One seed gives the environments that seed, the next, and so on. `options` may have a `reset_mask`."""
        options = dict(options or {})
        chosen = options.pop("reset_mask", None)
        if chosen is not None and (np.shape(chosen) != (self.num_envs,) or np.asarray(chosen).dtype != np.bool_):
            raise InputError(f"`reset_mask` is not {self.num_envs} booleans. Give one for each environment")
        step = self._restart(seed, chosen, options)
        return step.observations, _info(step, None if chosen is None else np.asarray(chosen))

    def _restart(
        self, seed: int | Sequence[int | None] | None, chosen: NDArray[np.bool_] | None, options: dict[str, Any]
    ) -> Step:
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        if len(seeds) != self.num_envs:
            raise InputError(f"there are {len(seeds)} seeds for {self.num_envs} environments. Give one for each")
        flags: list[bool] = [True] * self.num_envs if chosen is None else np.asarray(chosen).tolist()
        is_new = self._course.is_new
        drawn = [
            lane_seed(seeding.np_random(it)[0]) if is_chosen and (is_new or it is not None) else None
            for it, is_chosen in zip(seeds, flags, strict=True)
        ]
        return self._course.reset(flags, drawn, options)

    def step(
        self, actions: Any
    ) -> tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Takes an action for each environment, or a row of scores for each."""
        if self.autoreset_mode == AutoresetMode.DISABLED and self._course.last.ended.any():
            raise ResetNeeded("A duel is over. Call reset() with a `reset_mask`")
        step = self._course.step(actions)
        if self.autoreset_mode != AutoresetMode.SAME_STEP or not step.ended.any():
            return step.observations, step.rewards, step.terminated, step.truncated, _info(step)
        ended, finals = step.ended, np.full(self.num_envs, None, object)
        for lane in np.flatnonzero(ended):
            finals[lane] = step.observations[lane]
        after = self._restart(None, ended, {})
        final = {"final_obs": finals, "_final_obs": ended, "final_info": _info(step, ended), "_final_info": step.ended}
        return after.observations, step.rewards, step.terminated, step.truncated, _info(after) | final

    def action_masks(self) -> NDArray[np.bool_]:
        """For each environment, true for each action that is legal now."""
        return self._course.last.masks.copy()

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self._course.picture, range(self.num_envs))) if self.render_mode else None


class EnemyVectorEnv(_VectorEnv):
    """Many of `EnemyEnv`. `threads` is one for each core if left out, and never changes a result."""

    def __init__(
        self,
        scenario: StrPath,
        num_envs: int,
        *,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Unpack[EnemyOptions],
    ) -> None:
        course = Course(for_an_enemy, scenario, options, num_envs, threads, render_mode)
        super().__init__(course, EnemyEnv.metadata, autoreset_mode, render_mode)


class PlayerVectorEnv(_VectorEnv):
    """Many of `PlayerEnv`. `threads` is one for each core if left out, and never changes a result."""

    def __init__(
        self,
        scenario: StrPath,
        num_envs: int,
        *,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Unpack[PlayerOptions],
    ) -> None:
        course = Course(for_a_player, scenario, options, num_envs, threads, render_mode)
        super().__init__(course, PlayerEnv.metadata, autoreset_mode, render_mode)

"""A vector environment, as Stable-Baselines3 wants one."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from sparring._vector import EnemyVectorEnv, PlayerVectorEnv
from sparring.errors import InputError


class SB3VecEnv(VecEnv):
    """It resets a duel on the step that ends it, whatever the environment's own `autoreset_mode`."""

    def __init__(self, envs: EnemyVectorEnv | PlayerVectorEnv) -> None:
        if not isinstance(envs, EnemyVectorEnv | PlayerVectorEnv):
            raise InputError(
                "SB3VecEnv takes an EnemyVectorEnv or a PlayerVectorEnv. Put wrappers round it, not inside"
            )
        self._envs, self._course = envs, envs._course
        self.contract = envs.contract
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata = {**self.metadata, "render_fps": envs.metadata["render_fps"]}

    def reset(self) -> NDArray[np.float32]:
        if any(options != self._options[0] for options in self._options):
            raise InputError("the environments have different options. Give them all the same")
        step = self._envs._restart(self._seeds, None, self._options[0])
        self.reset_infos = step.infos()
        self._reset_seeds()
        self._reset_options()
        return step.observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        step = after = self._course.step(self._actions)
        infos, ended = step.infos(), step.ended
        for info, is_truncated in zip(infos, step.truncated.tolist(), strict=True):
            info["TimeLimit.truncated"] = is_truncated
        if ended.any():
            after = self._envs._restart(None, ended, {})
            firsts = after.infos()
            for lane in np.flatnonzero(ended):
                infos[lane]["terminal_observation"], self.reset_infos[lane] = step.observations[lane], firsts[lane]
        return after.observations, step.rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self._envs.close()

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        return self._envs.render() or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise InputError(f"`{attr_name}` cannot be set on environments that are running. Make new ones")

    def env_method(self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **named: Any) -> list[Any]:
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"`{method_name}` cannot be called on each environment. Call it on all of them")
        rows = self._envs.action_masks() if method_name == "action_masks" else self.get_images()
        return [rows[lane] for lane in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

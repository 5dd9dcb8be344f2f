"""The environments that play one duel at a time."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from typing_extensions import Unpack

from sparring._course import Course, lane_seed
from sparring._plan import EnemyOptions, PlayerOptions, for_a_player, for_an_enemy
from sparring._settings import StrPath

# A step is about a second of an enemy's fight, and a tenth of one of a player's.
_ENEMY_METADATA = {"render_modes": ["rgb_array"], "render_fps": 2}
_PLAYER_METADATA = {"render_modes": ["rgb_array"], "render_fps": 10}


class _Env(gymnasium.Env[NDArray[np.float32], Any]):
    def __init__(self, course: Course, render_mode: str | None) -> None:
        self._course = course
        self._seeded_from: np.random.Generator | None = None
        self.render_mode = render_mode
        self.observation_space, self.action_space = course.observation_space, course.action_space
        #: The names of the features and actions.
        self.contract = course.contract
        #: The weight of each term of the reward.
        self.reward_weights = course.weights
        #: The knobs of each setting, by the `setting` in `info`.
        self.settings = course.settings

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Starts a duel that is drawn at random. `options` can fix its `bot`, its `duel` and its `setting`."""
        super().reset(seed=seed)
        generator = self.np_random
        step = self._course.reset([True], [None if generator is self._seeded_from else lane_seed(generator)], options)
        self._seeded_from = generator
        return step.observations[0], step.infos()[0]

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        """Takes an action's number. Or a score for each action, among which the guard picks as it does in a run."""
        if self._course.last.ended[0]:
            raise ResetNeeded("The duel is over. Call reset()")
        given = np.asarray(action)
        step = self._course.step(given.reshape(1) if given.size == 1 and given.dtype.kind != "f" else given[None])
        ends = bool(step.terminated[0]), bool(step.truncated[0])
        return step.observations[0], float(step.rewards[0]), *ends, step.infos()[0]

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action that is legal now."""
        return np.array(self._course.last.masks[0])

    def render(self) -> Any:
        return self._course.picture(0) if self.render_mode else None


class EnemyEnv(_Env, EzPickle):
    """A step is one decision of the enemy's policy, against the scenario's bots."""

    metadata = _ENEMY_METADATA

    def __init__(self, scenario: StrPath, *, render_mode: str | None = None, **options: Unpack[EnemyOptions]) -> None:
        EzPickle.__init__(self, scenario, render_mode=render_mode, **options)
        super().__init__(Course(for_an_enemy, scenario, options, 1, 1, render_mode), render_mode)


class PlayerEnv(_Env, EzPickle):
    """A step is one thought of a player who has a bot's eyes and hands."""

    metadata = _PLAYER_METADATA

    def __init__(self, scenario: StrPath, *, render_mode: str | None = None, **options: Unpack[PlayerOptions]) -> None:
        EzPickle.__init__(self, scenario, render_mode=render_mode, **options)
        super().__init__(Course(for_a_player, scenario, options, 1, 1, render_mode), render_mode)

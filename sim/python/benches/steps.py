"""Times an environment's step against a decision of `run`, and against Gymnasium's CartPole, on one thread."""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import sparring

SCENARIO, MODEL = "scenarios/normal.toml", "scenarios/models/soldier.onnx"
ENVS, STEPS, ROUNDS, DUELS = 1024, 200, 41, 1024
MOST_DECISIONS = 1.5


def seconds_a_decision() -> float:
    """A run of one duel takes all that does not grow with the duels, such as starting and the report."""

    def timed(duels: int) -> tuple[float, int]:
        start = time.perf_counter()
        run = sparring.run(SCENARIO, duels=duels, threads=1)
        return time.perf_counter() - start, sum(run.duels["policy_decisions"])

    (few_seconds, few), (seconds, many) = timed(1), timed(DUELS)
    return (seconds - few_seconds) / (many - few)


def stepper(envs: Any, choose: Callable[[Any], Any]) -> Callable[[], float]:
    """Gives the seconds that one environment's step takes. Choosing is not timed, and a reset counts as no step."""
    observations, _ = envs.reset(seed=0)

    def timed() -> float:
        nonlocal observations
        seconds, resets = 0.0, 0
        for _ in range(STEPS):
            actions, start = choose(observations), time.perf_counter()
            observations, _, terminated, truncated, _ = envs.step(actions)
            seconds += time.perf_counter() - start
            resets += int(np.count_nonzero(terminated | truncated))
        return seconds / (STEPS * len(observations) - resets)

    timed()
    return timed


def main() -> int:
    # The shipped model answers, under the scenario's own knobs, so that the duels are like those of the run.
    envs = sparring.EnemyVectorEnv(SCENARIO, ENVS, threads=1, knobs={})
    model = sparring.Model(MODEL, envs)
    step = stepper(envs, lambda observations: model.scores(observations)[0])
    poles = gymnasium.make_vec("CartPole-v1", 64, vectorization_mode="sync")
    pole = stepper(poles, lambda _: poles.action_space.sample())
    rounds = [(step(), seconds_a_decision(), pole()) for _ in range(ROUNDS)]

    def show(name: str, ratios: list[float]) -> float:
        print(f"{name}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
        return statistics.median(ratios)

    print(f"A step takes {statistics.median(it[0] for it in rounds) * 1e6:.1f} µs. Medians of {ROUNDS} rounds:")
    decisions = show(f"a step, in decisions of a run (at most {MOST_DECISIONS})", [it[0] / it[1] for it in rounds])
    show("steps a second, in those of CartPole under SyncVectorEnv", [it[2] / it[0] for it in rounds])
    return int(decisions > MOST_DECISIONS)


if __name__ == "__main__":
    sys.exit(main())

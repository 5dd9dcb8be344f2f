import numpy as np

import sparring

NORMAL = "scenarios/normal.toml"
SHIPPED = "scenarios/models/soldier.onnx"


def digests_of(run):
    return dict(zip(zip(run.duels["bot"], run.duels["duel"], strict=True), run.duels["digest"], strict=True))


def answer_with(path, env, bot, duel):
    """Plays one duel with a model's scores, and gives each step's reward and info."""
    model, states, steps = sparring.Model(path, env), {}, []
    observation, info = env.reset(options={"bot": bot, "duel": duel})
    while "digest" not in info:
        scores, states[info["seat"]] = model.scores(observation, env.action_masks(), states.get(info["seat"]))
        observation, reward, _, _, info = env.step(scores)
        steps.append((reward, info))
    return steps


def assert_meets_the_duels(run, path, env):
    for (bot, duel), digest in digests_of(run).items():
        assert answer_with(path, env, bot, duel)[-1][1]["digest"] == digest, (bot, duel)


def legal_at_random(masks, random):
    return np.argmax(random.random(masks.shape) + masks, axis=-1)

from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from gymnasium.vector import AutoresetMode
from playing import NORMAL, SHIPPED, assert_meets_the_duels, legal_at_random
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

import sparring

QUICK = {"knobs": {}, "bots": "novice", "set": {"time_limit": "15s"}}
ON_POLICY = {"n_steps": 16, "batch_size": 32, "n_epochs": 1, "learning_rate": 0.02}
ALGORITHMS = {
    "PPO": (lambda env: PPO("MlpPolicy", env, **ON_POLICY, seed=0), "builtin"),
    "MaskablePPO": (lambda env: MaskablePPO("MlpPolicy", env, **ON_POLICY, seed=0), "ort"),
    "RecurrentPPO": (
        lambda env: RecurrentPPO("MlpLstmPolicy", env, **ON_POLICY, policy_kwargs={"lstm_hidden_size": 8}, seed=0),
        "ort",
    ),
    "DQN": (lambda env: DQN("MlpPolicy", env, learning_starts=16, buffer_size=500, seed=0), "builtin"),
}


class Gru(torch.nn.Module):
    def __init__(self, contract):
        super().__init__()
        torch.manual_seed(0)
        # A state as wide as the logits, which only its name tells from them.
        self.cell = torch.nn.GRU(contract.inputs, len(contract.actions), num_layers=2)

    def forward(self, observation, state):
        steps, state = self.cell(observation[None], state)
        return 8 * steps[0], state


@pytest.mark.parametrize("is_normalised", [False, True])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_export_chooses_as_its_source_does_in_a_duel_and_runs(name, is_normalised):
    (make, engine), env = ALGORITHMS[name], sparring.SB3VecEnv(sparring.EnemyVectorEnv(NORMAL, 4, **QUICK))
    wrapped = VecNormalize(env, clip_obs=1.5) if is_normalised else env
    model = make(wrapped).learn(256)
    sparring.export(model, "out/new.onnx", wrapped)
    assert [it.name for it in Path("out").iterdir()] == ["new.onnx"]

    exported, single = sparring.Model("out/new.onnx", env), sparring.EnemyEnv(NORMAL, **QUICK)
    assert exported.engine == engine
    observation, own, theirs, is_over = single.reset(seed=5)[0], None, None, False
    while not is_over:
        masks = {"action_masks": single.action_masks()} if name == "MaskablePPO" else {}
        seen = wrapped.normalize_obs(observation) if is_normalised else observation
        action, theirs = model.predict(seen, theirs, deterministic=True, **masks)
        logits, own = exported.scores(observation, single.action_masks(), own)
        assert logits.argmax() == action
        assert name != "DQN" or torch.tensor(logits).softmax(-1).max() > 0.9
        observation, _, terminated, truncated, _ = single.step(action)
        is_over = terminated or truncated
    assert f"{engine} engine" in sparring.run(NORMAL, duels=2, model="out/new.onnx").text


@pytest.mark.parametrize("name", ["PPO", "DQN"])
def test_a_saved_model_needs_its_normaliser_again(name):
    env = VecNormalize(DummyVecEnv([lambda: sparring.EnemyEnv(NORMAL, **QUICK)] * 4))
    model = ALGORITHMS[name][0](env).learn(64)
    first = sparring.export(model, "new.onnx", env).read_bytes()
    model.save("model.zip")
    with pytest.raises(sparring.InputError, match="VecNormalize"):
        sparring.export(model.load("model.zip"), "new.onnx", env.venv)
    assert sparring.export(model.load("model.zip"), "new.onnx", env.venv, normalize=env).read_bytes() == first


@pytest.mark.parametrize(("scenario", "options"), [(NORMAL, {}), ("scenarios/ambush.toml", {"policy": "soldier"})])
def test_an_enemy_with_a_state_and_a_history_plays_a_run_as_it_plays_its_environment(scenario, options):
    env = sparring.EnemyEnv(scenario, history=3, knobs={}, **options)
    sparring.export(Gru(env.contract), "new.onnx", env, state=torch.zeros(2, 1, 7))
    assert {it.key: it.value for it in onnx.load("new.onnx").metadata_props}["sparring.history"] == "3"
    model = {options.get("policy", "main"): "new.onnx"}
    run = sparring.run(scenario, duels=2, model=model)
    assert_meets_the_duels(run, "new.onnx", sparring.EnemyEnv(scenario, model=model, **options))


@pytest.mark.parametrize("scenario", [NORMAL, "scenarios/champion.toml", "scenarios/ambush.toml"])
def test_a_player_runs_as_a_model_mind_and_meets_the_duels_of_its_environment(scenario):
    settings = {"time_limit": "20s"}
    env = sparring.PlayerEnv(scenario, skill=0.8, history=2, set=settings)
    sparring.export(Gru(env.contract), "player.onnx", env, state=torch.zeros(2, 1, len(env.contract.actions)))
    settings |= {"bots.trained": {"mind": "model", "model": "player.onnx", "skill": 0.8}}
    assert_meets_the_duels(sparring.run(scenario, duels=3, bots="trained", set=settings), "player.onnx", env)


def test_the_adapter_equals_stable_baselines_own_over_the_single_environments():
    theirs = DummyVecEnv([lambda: sparring.EnemyEnv(NORMAL, **QUICK)] * 3)
    ours = sparring.SB3VecEnv(sparring.EnemyVectorEnv(NORMAL, 3, autoreset_mode=AutoresetMode.DISABLED, **QUICK))
    theirs.seed(4), ours.seed(4)
    np.testing.assert_equal(ours.reset(), theirs.reset())
    random, ended = np.random.default_rng(0), 0
    for _ in range(100):
        np.testing.assert_equal(ours.env_method("action_masks"), theirs.env_method("action_masks"))
        actions = legal_at_random(np.stack(ours.env_method("action_masks")), random)
        step = ours.step(actions)
        np.testing.assert_equal(step, theirs.step(actions))
        ended += step[2].sum()
    assert ended > 5


class Branching(torch.nn.Module):
    def forward(self, observation):
        return observation[:, :7] * (9 if observation.sum() > 1 else 1)


def test_what_would_run_wrongly_or_lose_a_file_is_not_written():
    env, linear = sparring.EnemyEnv(NORMAL, **QUICK), torch.nn.Linear
    stacked = VecFrameStack(DummyVecEnv([lambda: env]), 2)
    broken = linear(10, 7)
    torch.nn.init.constant_(broken.weight, np.nan)
    for model, phrase in [
        (Branching(), "differs from its source"),
        (torch.nn.Sequential(linear(10, 7), torch.nn.Softmax(-1)), "differs from its source"),
        (linear(9, 7), "row of 10 features"),
        (linear(10, 6), r"\(1, 7\)"),
        (Gru(env.contract), "`state`"),
        (broken, "diverged"),
        (PPO("MlpPolicy", stacked), "history=N"),
        ("model.zip", "cannot be exported"),
    ]:
        with pytest.raises(sparring.InputError, match=phrase):
            sparring.export(model, "new.onnx", env)
    assert not Path("new.onnx").exists()

    before, training = Path(SHIPPED).read_bytes(), torch.nn.Sequential(linear(10, 7), torch.nn.Dropout())
    with pytest.raises(sparring.InputError, match="would be lost"):
        sparring.export(training, SHIPPED, env)
    assert Path(SHIPPED).read_bytes() == before and training.training

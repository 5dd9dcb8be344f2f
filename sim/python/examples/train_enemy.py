"""Trains an enemy from nothing with MaskablePPO, exports it, and holds it against a random one."""

import sys
import time

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import sparring

SCENARIO, TRAINED, RANDOM = "scenarios/normal.toml", "reports/ppo.onnx", "reports/random.onnx"

torch.set_num_threads(1)
envs = sparring.EnemyVectorEnv(SCENARIO, num_envs=256)
env = VecNormalize(sparring.SB3VecEnv(envs))
model = MaskablePPO("MlpPolicy", env, n_steps=64, batch_size=2048, n_epochs=4, gamma=0.9, learning_rate=1e-3, seed=0)
start = time.monotonic()
model.learn(total_timesteps=2_000_000)
print(f"Trained in {time.monotonic() - start:.0f} s")
sparring.export(model, TRAINED, env)

# With every score alike and every action considered, the enemy draws evenly among those that the guard allows.
alike = torch.nn.Linear(envs.contract.inputs, len(envs.contract.actions), bias=False)
torch.nn.init.zeros_(alike.weight)
sparring.export(alike, RANDOM, envs)
random = sparring.run(SCENARIO, bots="casual", model=RANDOM, set={"policy.top_k": len(envs.contract.actions)})
trained = sparring.run(SCENARIO, bots="casual", model=TRAINED)
before, after = (run.value("player_win_rate", "casual") or 0.0 for run in (random, trained))
print(f"The casual bot wins {before:.1%} against the random enemy, and {after:.1%} against the trained one.")

budgets = sparring.gate(SCENARIO, model=TRAINED)
print(budgets.text)
sys.exit(0 if before - after >= 0.2 and budgets.verdict == "pass" else 1)

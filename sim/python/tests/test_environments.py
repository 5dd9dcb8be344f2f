import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from playing import NORMAL, SHIPPED, answer_with, assert_meets_the_duels, legal_at_random

import sparring

SHORT = {"time_limit": "12s", "player.health": 40}
AMBUSH = "scenarios/ambush.toml"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["EnemyEnv", "PlayerEnv"])
def test_gymnasiums_own_check_passes(name):
    spec = gymnasium.envs.registration.EnvSpec("Sparring-v0", getattr(sparring, name), kwargs={"scenario": NORMAL})
    check_env(spec.make(render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize(("role", "threads"), [("Enemy", 1), ("Enemy", 3), ("Player", 2)])
def test_a_vector_environment_equals_the_single_ones(role, threads, mode):
    options, count = {"set": SHORT, "knobs": {"difficulty": [0.2, 0.9]}}, 5
    singles = SyncVectorEnv([lambda: getattr(sparring, f"{role}Env")(NORMAL, **options)] * count, autoreset_mode=mode)
    vector = getattr(sparring, f"{role}VectorEnv")(NORMAL, count, threads=threads, autoreset_mode=mode, **options)

    def on_both(call):
        expected, found = call(singles), call(vector)
        assert data_equivalence(found, expected, exact=True), (found, expected)
        assert np.array_equal(vector.action_masks(), np.stack(singles.call("action_masks")))
        return found

    random, endings = np.random.default_rng(0), np.zeros(2)
    for seed in (7, None, [3, None, 3, 9, None]):
        on_both(lambda envs, seed=seed: envs.reset(seed=seed))
        for _ in range(120):
            actions = legal_at_random(vector.action_masks(), random)
            _, _, terminated, truncated, _ = on_both(lambda envs, actions=actions: envs.step(actions))
            endings += terminated.sum(), truncated.sum()
            if mode == AutoresetMode.DISABLED and (ended := terminated | truncated).any():
                on_both(lambda envs, ended=ended: envs.reset(options={"reset_mask": ended}))
    assert endings.all(), "both ways of ending were met"


@pytest.mark.parametrize(("scenario", "policy"), [(NORMAL, None), (AMBUSH, "soldier")])
@pytest.mark.parametrize("model", [SHIPPED, "gru.onnx"])
@pytest.mark.filterwarnings("ignore:.*classic seven")
def test_an_environment_that_a_model_answers_meets_the_duels_of_its_run(scenario, policy, model):
    models = {policy: model} if policy else model
    env = sparring.EnemyEnv(scenario, model=models, **({"policy": policy} if policy else {}))
    assert_meets_the_duels(sparring.run(scenario, duels=3, model=models), model, env)


def test_the_terms_add_up_to_the_runs_counts_and_the_reward_is_their_weighted_sum():
    unfair = {"guard.fairness": False, "enemy.moves.slash.windup": "200ms", "enemy.moves.slash.recovery": "100ms"}
    unfair |= {"acts.breathe.steps": [{"wait": "17ms"}], "enemy.moves.slash.hitstun": "500ms", "enemy.health": 60}
    unfair |= {"player.hitstun_decay": [1.0], "enemy.moves.slash.damage": 35}
    with pytest.warns(sparring.ScenarioWarning):
        run, env = sparring.run(NORMAL, duels=8, set=unfair), sparring.EnemyEnv(NORMAL, set=unfair, reward={"win": 7})
    columns = {"unavoidable_hit": "unavoidable_hits", "too_fast_hit": "too_fast_hits", "stunlock": "stunlock_chains"}
    columns |= {"reaction_violation": "reaction_violations", "one_shot": "one_shots"}
    assert all(any(run.duels[column]) for column in columns.values())
    for row in (dict(zip(run.duels, cells, strict=True)) for cells in zip(*run.duels.values(), strict=True)):
        steps = answer_with(SHIPPED, env, row["bot"], row["duel"])
        total = {term: sum(info[term] for _, info in steps) for term in env.reward_weights}
        assert {term: total[term] for term in columns} == {term: row[column] for term, column in columns.items()}
        assert total["damage_dealt"] == pytest.approx(row["damage_taken_milli"] / 100_000)
        assert (total["win"], total["loss"]) == (row["outcome"] == "loss", row["outcome"] == "win")
        assert (total["damage_taken"] == pytest.approx(1)) == (row["outcome"] in ("win", "draw"))
        for reward, info in steps:
            assert reward == pytest.approx(sum(info[term] * weight for term, weight in env.reward_weights.items()))
    assert (env.reward_weights["win"], env.reward_weights["loss"]) == (7, -1)


def test_a_mask_says_what_the_guard_would_refuse_and_an_action_is_what_is_done():
    env = sparring.EnemyEnv(NORMAL, set={"player.health": 5000, "enemy.health": 5000, "time_limit": "20s"})
    knife, idle = map(env.contract.actions.index, ("ranged", "idle"))
    _, info = env.reset(options={"bot": "novice", "duel": 0})
    assert info["action_mask"][knife]
    *_, info = env.step(knife)
    assert not info["action_mask"][knife] and not env.action_masks()[knife]
    steps = [env.step(idle)]
    while not steps[-1][3]:
        steps.append(env.step(idle))
    assert (steps[-1][2], steps[-1][4]["timeout"], steps[-1][4]["tick"]) == (False, 1, 1200)
    assert sum(it[4]["damage_dealt"] for it in steps[1:]) == 0 and env.action_masks()[knife]


def test_duels_are_drawn_from_every_bot_and_from_the_knobs_that_are_not_fixed():
    envs = sparring.EnemyVectorEnv(NORMAL, 200, set={"knobs.assist": 0.25, "time_limit": "5s"})
    observations, info = envs.reset(seed=1)
    difficulty, assist = (observations[:, envs.contract.features.index(it)] for it in ("difficulty", "assist"))
    assert set(info["bot"]) == {"novice", "casual", "skilled", "expert"}
    assert (difficulty.min(), difficulty.max(), set(assist)) == (0, 1, {0.25})
    assert difficulty == pytest.approx([envs.settings[it].get("difficulty", 0.5) for it in info["setting"]])
    assert len(set(info["duel"])) > 150 and info["duel"].min() > 10**9
    assert sparring.EnemyEnv(NORMAL, knobs={}).settings == [{}]


@pytest.mark.parametrize("options", [{"history": 3}, {"set": {"policy.history": 3}}])
def test_a_history_is_the_last_observations_oldest_first_from_zero(options):
    env = sparring.EnemyEnv(NORMAL, **options)
    for _ in range(2):
        rows = env.reset(seed=0)[0].reshape(3, -1)
        assert not rows[:2].any() and rows[2].any()
        for _ in range(3):
            before, rows = rows, env.step(1)[0].reshape(3, -1)
            assert np.array_equal(rows[:2], before[1:]) and rows.ravel() in env.observation_space


def test_a_policy_that_has_no_model_yet_can_be_trained():
    Path("new.toml").write_text(
        "format = 2\nextends = ['scenarios/fighters/knight.toml', 'scenarios/fighters/soldier.toml']\n[policy]"
    )
    with pytest.warns(sparring.ScenarioWarning):
        env = sparring.EnemyEnv("new.toml", features=["dist", "player_health"], actions=["step_in", "light_attack"])
    assert (env.reset(seed=0)[0].shape, env.action_space.n) == ((2,), 2)


def test_a_player_sees_a_cue_no_sooner_than_a_person_could():
    env = sparring.PlayerEnv(NORMAL, skill=0.0, features=["enemy.attacking", "since_cue"], actions=["wait"])
    observation, delays, is_over = env.reset(seed=0)[0], [], False
    while not is_over:
        before, (observation, _, is_over, _, _) = observation, env.step(0)
        delays += [2 * observation[1]] if observation[0] > before[0] else []
    assert delays and 0.3 < np.mean(delays) < 0.9


@pytest.mark.parametrize("scenario", [NORMAL, AMBUSH])
def test_a_picture_shows_both_sides(scenario):
    envs = sparring.PlayerVectorEnv(scenario, 2, render_mode="rgb_array")
    envs.reset(seed=0)
    first, second = envs.render()
    assert (first.shape, first.dtype) == (second.shape, second.dtype) == ((384, 384, 3), np.uint8)
    assert all((first == colour).all(axis=-1).sum() > 50 for colour in ([77, 163, 255], [170, 178, 190]))


def test_a_mistake_is_named_and_changes_nothing():
    env, twin = sparring.EnemyEnv(NORMAL), pickle.loads(pickle.dumps(sparring.EnemyEnv(NORMAL)))
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=1), twin.reset(seed=1)
    for action, phrase in [(7, "no action 7"), (-1, "no action -1"), (0.5, "whole number"), ([np.nan] * 7, "NaN")]:
        with pytest.raises(sparring.InputError, match=phrase):
            env.step(action)
    for options, phrase in [({"bot": "me"}, "novice"), ({"setting": 99}, "from 0 to 16"), ({"duels": 1}, "`duel`")]:
        with pytest.raises(sparring.InputError, match=phrase):
            env.reset(options=options)
    assert data_equivalence(env.step(1), twin.step(1))
    for scenario, options, phrase in [
        (NORMAL, {"reward": {"damage": 1}}, "damage_dealt"),
        (NORMAL, {"features": ["distanse"]}, "distanse"),
        (NORMAL, {"history": 30}, "shorter history"),
        (NORMAL, {"knobs": {"dificulty": (0, 1)}}, "difficulty"),
        (NORMAL, {"policy": "mane"}, "main"),
        ("scenarios/skirmisher.toml", {}, "asks no policy"),
        ("absent.toml", {}, "absent.toml"),
    ]:
        with pytest.raises(sparring.InputError, match=phrase):
            sparring.EnemyEnv(scenario, **options)
    with pytest.raises(TypeError, match="rewards"):
        sparring.EnemyEnv(NORMAL, rewards={})

"""From an environment's arguments to the scenario, the contract and the settings that it plays."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

import numpy as np

from sparring import _native
from sparring._contract import Contract, stand_in
from sparring._settings import Engine, Models, StrPath, models_of, names_of, sets_of
from sparring.errors import InputError

# A range as `(low, high)`, a list of values, or one value.
Knobs: TypeAlias = Mapping[str, tuple[float, float] | list[float] | float]

# Each costs a compiling of the scenario, and the practice of 32 people of each bot.
_SETTINGS = 16
_STANDARD_KNOBS = ("difficulty", "aggression", "assist")
_PLAYER_FEATURES = (
    *("dist", "rel_angle", "room_behind", "impact_in", "free_in", "since_cue", "since_release"),
    *(f"player.{it}" for it in ("health", "stamina", "stance", "blocking", "in_hazard")),
    *(f"enemy.{it}" for it in ("health", "stance", "attacking", "threatening", "recovering", "stunned")),
    *("enemy.blocking", "enemy.holding"),
)
_FOOTWORK = ("wait", "approach", "retreat", "circle_left", "circle_right")
# A move that is named like one of these is written `move:NAME`.
_VERBS = (*_FOOTWORK, "block", "get_behind")


class Options(TypedDict, total=False):
    """What every environment takes."""

    features: Sequence[str]
    actions: Sequence[str]
    history: int
    knobs: Knobs
    reward: Mapping[str, float]
    set: Mapping[str, Any]
    model: Models
    engine: Engine


class EnemyOptions(Options, total=False):
    policy: str
    bots: str | Sequence[str]


class PlayerOptions(Options, total=False):
    bot: str
    skill: float


@dataclass
class Plan:
    """As `plan.rs` reads it."""

    scenario: str
    sets: list[tuple[str, str]]
    models: list[tuple[str | None, str]]
    engine: str
    bots: list[str] | None = None
    settings: list[list[tuple[str, str]]] = field(default_factory=list)
    is_player: bool = False
    policy: str | None = None
    has_stand_in: bool = False

    def json(self) -> str:
        return json.dumps(asdict(self))

    def describe(self) -> dict[str, Any]:
        return dict(json.loads(_native.describe(self.json())))


def _begin(scenario: StrPath, options: Options, known: frozenset[str]) -> Plan:
    for name in options.keys() - known:
        raise TypeError(f"an environment takes no `{name}`. It takes {', '.join(sorted(known))}")
    sets, models = sets_of(options.get("set")), models_of(options.get("model"))
    return Plan(os.fspath(scenario), sets, models, options.get("engine", "auto"))


def _contract(options: Options, usual: Mapping[str, Any]) -> Contract:
    features = names_of(options.get("features")) or usual["features"]
    actions = names_of(options.get("actions")) or usual["actions"]
    history = options.get("history", usual.get("history", 1))
    if not isinstance(history, int) or not 1 <= history <= 255:
        raise InputError(f"history={history!r} is no count of observations. Give a whole number from 1 to 255")
    return Contract(tuple(features), tuple(actions), history)


def _write_stand_in(folder: str, contract: Contract) -> str:
    path = Path(folder, "untrained.onnx")
    path.write_bytes(stand_in(contract))
    return str(path)


def for_an_enemy(scenario: StrPath, options: EnemyOptions, scratch: str) -> Plan:
    plan = _begin(scenario, options, EnemyOptions.__optional_keys__)
    plan.bots, plan.policy = names_of(options.get("bots")), options.get("policy")
    # The scenario's own model would not fit another history, so that key is for the model in training.
    for key, value in plan.sets.copy():
        if key in ("policy.history", f"policies.{plan.policy}.history", f"enemies.{plan.policy}.policy.history"):
            plan.sets.remove((key, value))
            options = {"history": int(value), **options}
    if options.keys() & {"features", "actions", "history"}:
        has_both = "features" in options and "actions" in options
        contract = _contract(options, {} if has_both else plan.describe()["contract"])
        plan.models = [it for it in plan.models if it[0] not in (None, plan.policy)]
        plan.models.append((plan.policy, _write_stand_in(scratch, contract)))
        plan.has_stand_in = True
    return plan


def for_a_player(scenario: StrPath, options: PlayerOptions, scratch: str) -> Plan:
    plan, name = _begin(scenario, options, PlayerOptions.__optional_keys__), options.get("bot", "trained")
    plan.bots, plan.is_player = [name], True
    if "skill" in options:
        plan.sets += sets_of({f"bots.{name}.skill": options["skill"]})
    described = _describe_player(plan, name)
    moves = [f"move:{it}" if it in _VERBS else it for it in described["player_moves"]]
    attacks = dict.fromkeys(it for it in described["enemy_attacks"] if it.isidentifier())
    usual = {
        "features": [*_PLAYER_FEATURES, *(f"using({it})" for it in attacks)],
        "actions": [*_FOOTWORK, *["block"] * described["can_block"], *moves],
    }
    model = _write_stand_in(scratch, _contract(options, described["contract"] or usual))
    plan.sets += [(f"bots.{name}.mind", "model"), (f"bots.{name}.model", json.dumps(model, ensure_ascii=False))]
    return plan


def _describe_player(plan: Plan, name: str) -> dict[str, Any]:
    """A bot that is new, or whose model is yet to be trained, is described as a learner."""
    try:
        return plan.describe()
    except InputError:
        return Plan(**{**asdict(plan), "sets": [*plan.sets, (f"bots.{name}.mind", "learner")]}).describe()


def knob_settings(options: Options, features: Sequence[str]) -> list[dict[str, float]]:
    """The first is the scenario's own, but for knobs that are given one value. Each value of a list is in some
    setting, and the values of a range are spread evenly over it. They are the same every time."""
    is_free = {name: f"knobs.{name}" not in options.get("set", {}) for name in _STANDARD_KNOBS}
    knobs = options.get("knobs", {name: (0.0, 1.0) for name in features if is_free.get(name)})
    varied = {name: it for name, it in knobs.items() if isinstance(it, tuple | list)}
    fixed = {name: it for name, it in knobs.items() if not isinstance(it, tuple | list)}
    count, shuffler, columns = max([_SETTINGS, *map(len, varied.values())]), np.random.RandomState(0), {}
    for name, values in varied.items():
        if not values or (isinstance(values, tuple) and len(values) != 2):
            raise InputError(f"the knob `{name}` is {values!r}. Give (low, high), a list of values, or one value")
        spread = np.linspace(*values, count).round(4).tolist() if isinstance(values, tuple) else values
        columns[name] = [spread[place % len(spread)] for place in shuffler.permutation(count)]
    mixes = (tuple(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return [fixed, *(fixed | dict(mix) for mix in dict.fromkeys(mixes))]

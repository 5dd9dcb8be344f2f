"""What a model is shown, and what it may ask for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from sparring.errors import InputError

# Every ONNX Runtime that sparring can load reads these.
OPSET = 17
IR_VERSION = 8


@dataclass(frozen=True)
class Contract:
    """An observation is `history` rows of `features`, oldest first, as one flat row."""

    features: tuple[str, ...]
    actions: tuple[str, ...]
    history: int = 1

    def __post_init__(self) -> None:
        for name in (*self.features, *self.actions):
            if "," in name:
                raise InputError(f"`{name}` has a comma, which a model's metadata cannot hold. Give it a name")

    @property
    def inputs(self) -> int:
        return len(self.features) * self.history


def contract_of(source: Any) -> Contract:
    """That of a sparring environment, through any wrappers of Gymnasium's or Stable-Baselines3's."""
    if isinstance(source, Contract):
        return source
    try:
        inner = source.unwrapped
        found = inner.contract if hasattr(inner, "contract") else inner.get_attr("contract")[0]
    except AttributeError:
        found = None
    if not isinstance(found, Contract):
        raise InputError(f"{source!r} is no sparring environment. Give the one that the model was trained on")
    return found


def label(model: onnx.ModelProto, contract: Contract) -> None:
    """Writes the names by which a scenario lays out the model's inputs and outputs."""
    names = {"sparring.features": ",".join(contract.features), "sparring.actions": ",".join(contract.actions)}
    history = {"sparring.history": str(contract.history)} if contract.history != 1 else {}
    helper.set_model_props(model, names | history)


def stand_in(contract: Contract) -> bytes:
    """A model that scores every action alike. A scenario needs one in the place of the model in training."""
    sizes = {"observation": contract.inputs, "logits": len(contract.actions)}
    ports = [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", size]) for name, size in sizes.items()]
    weights = numpy_helper.from_array(np.zeros(list(sizes.values()), np.float32), "weights")
    node = helper.make_node("MatMul", ["observation", "weights"], ["logits"])
    graph = helper.make_graph([node], "stand-in", ports[:1], ports[1:], [weights])
    model = helper.make_model(graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])
    label(model, contract)
    return bytes(model.SerializeToString())

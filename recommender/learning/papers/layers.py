"""Layers written once for numpy, which serves, and torch, which trains. Sequences are (batch, time, width)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from recommender.learning.arrays import Array, State

WINDOW = 20  # the most events that a network reads
GATES = ("reset", "update", "new")


@dataclass(frozen=True)
class Operations:
    """Those that the two libraries spell differently. `softmax` and `join` work along the last axis."""

    tanh: Callable[[Any], Any]
    sigmoid: Callable[[Any], Any]
    softmax: Callable[[Any], Any]
    join: Callable[[list[Any]], Any]
    stack_in_time: Callable[[list[Any]], Any]
    look_up: Callable[[Any, Any], Any]
    sum_rows: Callable[[Any, Any], Any]  # looks up, and sums over the last axis of the indices
    so_far: Callable[[Any], Any]  # for a sequence, (time, time) with ones where the column is not after the row
    dropout: Callable[[Any, float], Any]


def _softmax(values: Array) -> Array:
    powers = np.exp(values - values.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


NUMPY = Operations(
    tanh=np.tanh,
    sigmoid=lambda values: 0.5 + 0.5 * np.tanh(0.5 * values),
    softmax=_softmax,
    join=lambda parts: np.concatenate(parts, -1),
    stack_in_time=lambda steps: np.stack(steps, 1),
    look_up=lambda indices, table: table[indices],
    sum_rows=lambda indices, table: table[indices].sum(-2),
    so_far=lambda sequence: np.tri(sequence.shape[1], dtype=np.float32),
    dropout=lambda values, share: values,
)


def gru(ops: Operations, inputs: Any, weights: Any) -> Any:
    """The state after each step."""
    gates = ((inputs @ weights[f"{gate}_input"] + weights[f"{gate}_bias"]).swapaxes(0, 1) for gate in GATES)
    states: list[Any] = []
    for reset, update, new in zip(*gates, strict=True):
        state = states[-1] if states else 0 * new
        reset = ops.sigmoid(reset + state @ weights["reset_state"])
        update = ops.sigmoid(update + state @ weights["update_state"])
        new = ops.tanh(new + reset * (state @ weights["new_state"]))
        states.append(new + update * (state - new))
    return ops.stack_in_time(states)


def energies(ops: Operations, asking: Any, sequence: Any, weights: Any) -> Any:
    """vᵀσ(A₁·asking[t] + A₂·sequence[j]) for every t and j, so that one pass covers every prefix."""
    pairs = (asking @ weights["asking"])[:, :, None] + (sequence @ weights["attended"])[:, None]
    return ops.sigmoid(pairs) @ weights["energy"]


def gru_shapes(inputs: int, width: int) -> dict[str, tuple[int, ...]]:
    shapes = {"input": (inputs, width), "state": (width, width), "bias": (width,)}
    return {f"{gate}_{name}": shape for gate in GATES for name, shape in shapes.items()}


def attention_shapes(asking: int, attended: int, width: int = 32) -> dict[str, tuple[int, ...]]:
    return {"asking": (asking, width), "attended": (attended, width), "energy": (width,)}


def initial_weights(shapes: dict[str, tuple[int, ...]], seed: int, **spreads: float) -> State:
    """Zero-mean Gaussians that keep a signal's size, unless given a spread. Biases start at zero."""
    random = np.random.default_rng(seed)
    return {
        name: random.normal(0, spreads.get(name, (not name.endswith("bias")) * shape[0] ** -0.5), shape).astype("f4")
        for name, shape in shapes.items()
    }

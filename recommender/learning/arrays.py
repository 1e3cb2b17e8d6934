"""The few array operations that the learning code shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
State = dict[str, Array]
NO_ROWS: Array = np.empty(0, np.int64)


def best(scores: Array, count: int) -> Array:
    """Positions of the highest scores, best first."""
    if len(scores) > 4 * count > 0:
        chosen = (-scores).argpartition(count)[:count]
        return chosen[(-scores[chosen]).argsort(kind="stable")]
    return (-scores).argsort(kind="stable")[:count]


def among(values: Array, ascending: Array) -> Array:
    """`np.isin` for a sorted second argument, at a tenth of its cost on small arrays."""
    if not len(ascending):
        return np.zeros(len(values), bool)
    return ascending.take(ascending.searchsorted(values), mode="clip") == values


def without(values: Array, ascending: Array) -> Array:
    """The values that are not in a sorted array, in their own order."""
    if not len(ascending):
        return values
    return values[ascending.take(ascending.searchsorted(values), mode="clip") != values]


def distinct(values: Array) -> Array:
    """`np.unique`, at a fraction of its cost on small arrays."""
    ascending, keep = values.copy(), np.empty(len(values), bool)
    ascending.sort()
    keep[:1] = True
    np.not_equal(ascending[1:], ascending[:-1], out=keep[1:])
    return ascending[keep]


def unit(vectors: Any) -> Any:
    """Rows scaled to length one, in numpy or torch."""
    return vectors / ((vectors * vectors).sum(-1)[..., None] + 1e-12) ** 0.5


def grown(array: Array, length: int) -> Array:
    """The array, with rows of zeros added up to `length`."""
    if len(array) >= length:
        return array
    return np.concatenate([array, np.zeros((length - len(array), *array.shape[1:]), array.dtype)])


def nest(prefix: str, state: State) -> State:
    return {f"{prefix}.{name}": array for name, array in state.items()}


def part(prefix: str, state: State) -> State:
    return {name.removeprefix(f"{prefix}."): array for name, array in state.items() if name.startswith(f"{prefix}.")}

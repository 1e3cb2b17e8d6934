"""The session encoder as it serves: a history in, one vector out, near the items likely to come next.

The arithmetic uses only operators that numpy and torch share, so training runs these same functions.
"""

from typing import Any

import numpy as np

from recommender.learning.arrays import Array, State, grown, unit
from recommender.learning.items import Items
from recommender.learning.neighbours import Space
from recommender.learning.queries import History

WIDTH, HIDDEN, WINDOW = 64, 256, 24
# A history is summed up at several depths of memory, from its last event alone to nearly all of it alike.
FADING = (np.array([0.0, 0.6, 0.95])[:, None] ** np.arange(WINDOW)[::-1]).astype(np.float32)
CHUNK = 4096


def summarise(vectors: Any, strengths: Any, fading: Any) -> Any:
    """Histories (…, window, width) with their strengths (…, window), as weighted means (…, depth, width)."""
    weights = fading * strengths[..., None, :]
    return (weights / weights.sum(-1)[..., None]) @ vectors


def predict(summary: Any, weights: Any) -> Any:
    """Flattened summaries to query vectors."""
    hidden = (summary @ weights["hidden"] + weights["hidden_bias"]).clip(0, None)
    return summary @ weights["direct"] + hidden @ weights["out"]


def initial_state(items: Items, seed: int) -> State:
    """Random token vectors keep items with shared tokens close, so even untrained this finds similar items."""
    random = np.random.default_rng(seed)
    inputs = len(FADING) * WIDTH
    state = {
        "tokens": random.normal(0, WIDTH**-0.5, (len(items.schema.weights), WIDTH)),
        "direct": np.vstack([np.eye(WIDTH) * share for share in (1, 5, 2)]),
        "hidden": random.normal(0, 0.3, (inputs, HIDDEN)),
        "hidden_bias": np.zeros(HIDDEN),
        "out": np.zeros((HIDDEN, WIDTH)),
    }
    return {name: array.astype(np.float32) for name, array in state.items()} | {
        "ids": np.zeros((len(items), WIDTH), np.float16)
    }


def token_weights(items: Items, rows: Array | slice) -> Array:
    return items.schema.weights[items.tokens[rows]] / items.norms[rows, None]


class Encoder:
    def __init__(self, items: Items, state: State) -> None:
        self.items, self.state = items, state
        self.space = Space(items, np.zeros((0, WIDTH), np.float32))
        self.update(np.arange(len(items)))

    def update(self, rows: Array) -> None:
        """An item's vector is its tokens' plus its own, which is zero for an item that training never saw."""
        from scipy import sparse

        self.space.vectors = grown(self.space.vectors, len(self.items))
        tokens, ids = self.state["tokens"], self.state["ids"]
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            held = self.items.tokens[chunk]
            entries = token_weights(self.items, chunk).ravel(), held.ravel(), np.arange(len(held) + 1) * held.shape[1]
            vectors = sparse.csr_array(entries, (len(chunk), len(tokens))) @ tokens
            vectors[chunk < len(ids)] += ids[chunk[chunk < len(ids)]]
            self.space.vectors[chunk] = unit(vectors)

    def read(self, history: History) -> tuple[Array, Array]:
        """The query vector of a history that is not empty, and its summaries."""
        rows = history.rows[-WINDOW:]
        summary = summarise(self.space.vectors.take(rows, 0), history.strengths[-WINDOW:], FADING[:, -len(rows) :])
        return predict(summary.ravel(), self.state), summary

"""NARM (doi:10.1145/3132847.3132926) and STAMP (doi:10.1145/3219819.3219950), which know items by id alone."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from recommender.learning.advice import Advisor
from recommender.learning.arrays import State, nest, part
from recommender.learning.items import Items
from recommender.learning.method import Lesson, Ranking, Reason
from recommender.learning.papers import layers
from recommender.learning.papers.clicks import Popular, numbered
from recommender.learning.papers.layers import NUMPY, WINDOW, Operations
from recommender.learning.queries import Query

WIDTH = 64


class SessionNetwork(Popular):
    shapes: ClassVar[dict[str, tuple[int, ...]]]

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        super().__init__(items, advisor, state)
        self.weights = part("network", state)

    @staticmethod
    @abstractmethod
    def encode(ops: Operations, weights: Any, clicks: Any) -> Any:
        """From the embeddings of clicks, a vector after each, to be multiplied by every item's embedding."""

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        from recommender.learning.papers import session_networks_training

        state = super().fit(lesson)
        start = layers.initial_weights(cls.shapes | {"ids": (len(state["known"]) + 1, WIDTH)}, lesson.seed, ids=0.05)
        return state | nest("network", session_networks_training.train(lesson, cls.encode, start, state["known"]))

    def follow(self, query: Query, count: int) -> Ranking | None:
        known, ids = self.state["known"], numbered(query.history.rows, self.state["known"])
        if not ids.any():
            return None
        table = self.weights["ids"]
        vector = self.encode(NUMPY, self.weights, table[None, ids[ids > 0][-WINDOW:]])[0, -1]
        learned = table[1:] @ vector
        scores = np.full(len(self.items), learned.min() - 1)
        scores[known] = learned
        return Ranking.top(scores, query, count, Reason.FOLLOWS_HISTORY)


class Narm(SessionNetwork):
    name, label = "narm", "NARM"
    shapes = layers.gru_shapes(WIDTH, WIDTH) | layers.attention_shapes(WIDTH, WIDTH) | {"bilinear": (2 * WIDTH, WIDTH)}

    @staticmethod
    def encode(ops: Operations, weights: Any, clicks: Any) -> Any:
        states = layers.gru(ops, ops.dropout(clicks, 0.25), weights)
        purpose = (layers.energies(ops, states, states, weights) * ops.so_far(states)) @ states
        return ops.dropout(ops.join([states, purpose]), 0.5) @ weights["bilinear"]


class Stamp(SessionNetwork):
    name, label = "stamp", "STAMP"
    shapes = layers.attention_shapes(2 * WIDTH, WIDTH) | {
        "attention_bias": (2 * WIDTH,),
        "general": (WIDTH, WIDTH),
        "general_bias": (WIDTH,),
        "latest": (WIDTH, WIDTH),
        "latest_bias": (WIDTH,),
    }

    @staticmethod
    def encode(ops: Operations, weights: Any, clicks: Any) -> Any:
        so_far = ops.so_far(clicks)
        means = so_far / so_far.sum(-1)[:, None] @ clicks
        asking = ops.join([clicks, means]) + weights["attention_bias"]
        interest = (layers.energies(ops, asking, clicks, weights) * so_far) @ clicks
        general = ops.tanh(interest @ weights["general"] + weights["general_bias"])
        return general * ops.tanh(clicks @ weights["latest"] + weights["latest_bias"])

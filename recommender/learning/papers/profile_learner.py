"""The profile learner of Nguyen et al. (doi:10.5220/0012210800003598): predict the attributes of the next item."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, State, nest, part
from recommender.learning.items import Items
from recommender.learning.method import Lesson
from recommender.learning.papers import layers
from recommender.learning.papers.clicks import numbered
from recommender.learning.papers.layers import NUMPY, WINDOW, Operations
from recommender.learning.papers.profiles import ProfileMatch, Profiles
from recommender.learning.queries import Query
from recommender.learning.schema import code

WIDTH, DROPOUT, MIN_CASES = 64, 0.1, 30
REQUEST_LABELS = ("device", "region", "country", "browser", "referrer")
CLICK_NUMBERS = np.array([1, 2, 3, 5, 8, 13, 21, 50])  # where each bin after the first starts
PAUSES = np.array([120, 600, 1800, 3 * 3600, 86400, 7 * 86400, np.inf])  # the last bin is for a first click
# The rows of a context table: click numbers, pauses, an unknown label, and then the known labels.
FIRST_PAUSE = len(CLICK_NUMBERS) + 1
UNKNOWN_LABEL = FIRST_PAUSE + len(PAUSES) + 1


def initial_weights(profiles: Profiles, known_items: int, known_labels: int, seed: int) -> State:
    contexts = (UNKNOWN_LABEL + 1 + known_labels, WIDTH)
    shapes = {
        "ids": (known_items + 1, WIDTH),
        "facts": (profiles.width + profiles.items.ranks.shape[1], WIDTH),
        "prefusion": contexts,
        "postfusion": contexts,
        **layers.gru_shapes(WIDTH, WIDTH),
        **layers.attention_shapes(WIDTH, WIDTH),
        "heads": (2 * WIDTH, profiles.width),
        "heads_bias": (profiles.width,),
    }
    return layers.initial_weights(shapes, seed, ids=0.02, facts=0.2, prefusion=0.02, postfusion=0.02)


def label_codes(request: Mapping[str, str | None]) -> list[int]:
    return [code(f"{name}={value}") if (value := request.get(name)) else 0 for name in REQUEST_LABELS]


def context_rows(earlier_clicks: Array, pauses: Array, labels: Array) -> Array:
    """The seven context features of each click, as rows of a context table. `labels` are numbered from 1."""
    number, pause = CLICK_NUMBERS.searchsorted(earlier_clicks, "right"), PAUSES.searchsorted(pauses, "right")
    return np.column_stack([number, FIRST_PAUSE + pause, UNKNOWN_LABEL + labels])


def numbers(items: Items, rows: Array) -> Array:
    return np.nan_to_num(items.ranks[rows] - 0.5)


def logits(ops: Operations, weights: Any, ids: Any, facts: Any, before: Any, after: Any) -> Any:
    """After each click, the logits of all heads. `before` is the click's context and `after` the next request's."""
    # A profile times a matrix is the sum of its classes' embeddings.
    inputs = ops.dropout(ops.look_up(ids, weights["ids"]) + facts @ weights["facts"], DROPOUT)
    states = layers.gru(ops, inputs * (1 + ops.sum_rows(before, weights["prefusion"])), weights)
    states = states * (1 + ops.sum_rows(after, weights["postfusion"]))
    attention = ops.softmax(layers.energies(ops, states, states, weights) - 1e4 * (1 - ops.so_far(states)))
    return ops.dropout(ops.join([states, attention @ states]), DROPOUT) @ weights["heads"] + weights["heads_bias"]


class ProfileLearner(ProfileMatch):
    name, label = "profile-learner", "Profile learner"

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        super().__init__(items, advisor, state)
        self.weights = part("network", state)

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        state = super().fit(lesson)
        if len(lesson.log.liked().cases()) < MIN_CASES:
            return state
        from recommender.learning.papers import profile_learner_training

        profiles = Profiles(lesson.items, part("profiles", state))
        labels = profile_learner_training.common_labels(lesson.log)
        weights = profile_learner_training.train(lesson, profiles, state["known"], labels)
        return state | {"labels": labels} | nest("network", weights)

    @property
    def learned(self) -> bool:
        return bool(self.weights)

    def profile(self, query: Query) -> Array:
        if not self.learned:
            return super().profile(query)
        history, context = query.history, query.context
        rows = history.rows[-WINDOW:]
        # The clicks, and after them this request. A history keeps no labels, so the request's stand for all.
        pauses = np.diff(np.r_[-np.inf, history.times, context.time])[-len(rows) - 1 :]
        codes = np.array(label_codes({name: getattr(context, name) for name in REQUEST_LABELS}))
        labels = np.tile(numbered(codes, self.state["labels"]), (len(pauses), 1))
        contexts = context_rows(len(history) - len(rows) + np.arange(len(pauses)), pauses, labels)[None]
        ids, facts = numbered(rows, self.state["known"]), np.hstack([self.held(rows), numbers(self.items, rows)])
        scores = logits(NUMPY, self.weights, ids[None], facts[None], contexts[:, :-1], contexts[:, 1:])[0, -1]
        classes = [NUMPY.softmax(scores[feature]) for feature in self.profiles.features]
        return np.concatenate([*classes, NUMPY.sigmoid(scores[self.profiles.tags])])

"""Train NARM or STAMP on every prefix of every history."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from recommender.learning.arrays import Array, State, among
from recommender.learning.method import Lesson
from recommender.learning.papers.clicks import numbered
from recommender.learning.papers.gradient_training import (
    TORCH,
    ItemSoftmax,
    as_array,
    descend,
    on_device,
    sequence_batches,
    trainable,
)
from recommender.learning.papers.layers import Operations

PASSES, RATE = 6, 0.006


def train(lesson: Lesson, encode: Callable[[Operations, Any, Any], Any], start: State, known: Array) -> State:
    torch.manual_seed(lesson.seed)
    log = lesson.log.liked()
    log = log[among(log.rows, known)]
    if not len(log.cases()):
        return start
    numbers = numbered(log.rows[log.by_visitor], known)
    ids, softmax, weights = on_device(numbers), ItemSoftmax(numbers, len(known)), trainable(start)

    def loss(runs: Tensor) -> Tensor:
        queries = encode(TORCH, weights, TORCH.look_up(ids[runs], weights["ids"]))
        return softmax(queries.flatten(0, 1), ids[runs + 1].flatten(), weights["ids"])

    descend(
        list(weights.values()),
        sequence_batches(log),
        loss,
        passes=PASSES,
        rate=RATE,
        report=lambda share: lesson.report(share, "Training a session network"),
    )
    return {name: as_array(weight) for name, weight in weights.items()}

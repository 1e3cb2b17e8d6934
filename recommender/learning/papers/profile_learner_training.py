"""Train the profile learner on every prefix of every history."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recommender.learning.arrays import Array, State, best
from recommender.learning.log import Log
from recommender.learning.method import Lesson
from recommender.learning.papers import profile_learner
from recommender.learning.papers.clicks import numbered
from recommender.learning.papers.gradient_training import (
    TORCH,
    as_array,
    descend,
    on_device,
    sequence_batches,
    trainable,
)
from recommender.learning.papers.profiles import Profiles

PASSES, RATE = 8, 0.006
ID_DROPOUT = 0.2  # teaches the facts to stand alone, as they must when a history holds a new item
MAX_LABELS, MIN_LABEL_VISITORS = 300, 5


def common_labels(log: Log) -> Array:
    """The codes of devices, referrers and so on that several visitors share. A rarer one might identify somebody."""
    visitors, situations = np.unique([log.visitors, log.situations], axis=1)
    codes = _label_codes(log)[situations]
    owners = np.broadcast_to(visitors[:, None], codes.shape)
    labels, counts = np.unique(np.unique([codes[codes != 0], owners[codes != 0]], axis=1)[0], return_counts=True)
    top = best(counts, MAX_LABELS)
    return np.sort(labels[top[counts[top] >= MIN_LABEL_VISITORS]])


def _label_codes(log: Log) -> Array:
    return np.array([profile_learner.label_codes(request) for request in log.contexts])


def train(lesson: Lesson, profiles: Profiles, known: Array, labels: Array) -> State:
    torch.manual_seed(lesson.seed)
    log = lesson.log.liked()
    order = log.by_visitor
    pauses = np.where(log.depth[order], np.diff(log.times[order], prepend=0), np.inf)
    requests = numbered(_label_codes(log), labels)[log.situations[order]]
    contexts = on_device(profile_learner.context_rows(log.depth[order], pauses, requests).astype(np.int32))
    clicked, places = np.unique(log.rows[order], return_inverse=True)
    lines, ids = on_device(places), on_device(numbered(log.rows[order], known))
    held, numbers = on_device(profiles.of(clicked)), on_device(profile_learner.numbers(lesson.items, clicked))
    sizes = [int(head.stop - head.start) for head in [*profiles.features, profiles.tags]]
    weights = trainable(profile_learner.initial_weights(profiles, len(known), len(labels), lesson.seed))

    def loss(runs: Tensor) -> Tensor:
        shown = ids[runs] * (torch.rand(runs.shape, device=runs.device) > ID_DROPOUT)
        facts = torch.cat([held[lines[runs]], numbers[lines[runs]]], -1)
        scores = profile_learner.logits(TORCH, weights, shown, facts, contexts[runs], contexts[runs + 1])
        *class_scores, tag_scores = scores.flatten(0, 1).float().split(sizes, -1)
        *classes, tags = held[lines[runs + 1]].flatten(0, 1).float().split(sizes, -1)
        # The tags count for less, as they do in the cosine.
        total = functional.binary_cross_entropy_with_logits(tag_scores, tags, reduction="sum") / sizes[-1] ** 0.5
        for head, wanted in zip(class_scores, classes, strict=True):
            total = total + functional.cross_entropy(head, wanted, reduction="sum")
        return total

    descend(
        list(weights.values()),
        sequence_batches(log),
        loss,
        passes=PASSES,
        rate=RATE,
        report=lambda share: lesson.report(share, "Training the profile learner"),
    )
    return {name: as_array(weight) for name, weight in weights.items()}

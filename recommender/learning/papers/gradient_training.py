"""The torch side of the papers' networks: one loop of gradient descent, its batches and a sampled softmax."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recommender.learning.arrays import Array, State
from recommender.learning.devices import mixed_precision, training_device
from recommender.learning.log import Log
from recommender.learning.papers.layers import WINDOW, Operations

BATCH = 512  # cases
MIN_STEPS, MAX_STEPS, MAX_PASSES = 300, 12_000, 30  # a short log is gone over more often, and a long one less
FULL_SOFTMAX_UP_TO, SAMPLED_NEGATIVES = 1500, 512
WARM_UP, WEIGHT_DECAY = 20, 0.02


def _sum_rows(indices: Tensor, table: Tensor) -> Tensor:
    return functional.embedding_bag(indices.flatten(0, -2), table, mode="sum").unflatten(0, indices.shape[:-1])


TORCH = Operations(
    tanh=torch.tanh,
    sigmoid=torch.sigmoid,
    softmax=lambda values: values.softmax(-1),
    join=lambda parts: torch.cat(parts, -1),
    stack_in_time=lambda steps: torch.stack(steps, 1),
    look_up=functional.embedding,
    sum_rows=_sum_rows,
    so_far=lambda sequence: sequence.new_ones(sequence.shape[1], sequence.shape[1]).tril(),
    dropout=lambda values, share: values * ((torch.rand_like(values) >= share) / (1 - share)),
)


def on_device(array: Array) -> Tensor:
    return torch.tensor(np.ascontiguousarray(array), device=training_device())


def trainable(state: State) -> dict[str, Tensor]:
    return {name: on_device(array).requires_grad_() for name, array in state.items()}


def as_array(weight: Tensor) -> Array:
    return weight.detach().cpu().numpy()


def shuffled(cases: Tensor) -> list[Tensor]:
    return list(cases[torch.randperm(len(cases), device=cases.device)].split(BATCH))


def sequence_batches(log: Log) -> Callable[[], list[Tensor]]:
    """Batches of places in `log.by_visitor`. A line is a run of one visitor's events, each followed by its target.

    The runs in a batch have one length, so nothing is padded.
    """
    depth = log.depth[log.by_visitor]
    inputs = np.flatnonzero(depth[1:] > 0)
    opening = np.flatnonzero(depth[inputs] % WINDOW == 0)
    starts, lengths = inputs[opening], np.diff(opening, append=len(inputs))
    groups = [on_device(starts[lengths == length, None] + np.arange(length)) for length in np.unique(lengths)]

    def batches() -> list[Tensor]:
        mixed = (group[torch.randperm(len(group), device=group.device)] for group in groups)
        found = [batch for group in mixed for batch in group.chunk(math.ceil(group.numel() / BATCH))]
        return [found[number] for number in torch.randperm(len(found)).tolist()]

    return batches


def descend(
    parameters: Sequence[Tensor],
    batches: Callable[[], list[Tensor]],
    loss: Callable[[Tensor], Tensor],
    *,
    passes: float,
    rate: float,
    report: Callable[[float], None],
) -> None:
    """`batches` gives one pass in a fresh order, and `loss` the sum over a batch's cases."""

    def endless() -> Iterator[Tensor]:
        while True:
            yield from batches()

    per_pass = len(batches())
    steps = min(max(int(passes * per_pass), MIN_STEPS), MAX_PASSES * per_pass, MAX_STEPS)
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=WEIGHT_DECAY, fused=True)
    for step, batch in enumerate(islice(endless(), steps)):
        with mixed_precision(batch.device):
            total = loss(batch)
        (total / BATCH).backward()
        optimiser.param_groups[0]["lr"] = rate * min(1, (step + 1) / WARM_UP, 2 * (1 - step / steps))
        optimiser.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            report(step / steps)


class ItemSoftmax:
    """Cross-entropy over items numbered from 1. Of a large catalog, it takes a batch's targets and a sample."""

    def __init__(self, ids: Array, count: int) -> None:
        self.count = count
        self.shares = on_device((np.bincount(ids, minlength=count + 1) / len(ids)).astype(np.float32))

    def __call__(self, queries: Tensor, targets: Tensor, table: Tensor) -> Tensor:
        if self.count <= FULL_SOFTMAX_UP_TO:
            return functional.cross_entropy(queries @ table[1:].T, targets - 1, reduction="sum")
        negatives = torch.randint(1, self.count + 1, (SAMPLED_NEGATIVES,), device=targets.device)
        choices, places = torch.cat([targets, negatives]).unique(return_inverse=True)
        # The chance that an item is among the choices, which a sampled softmax must divide out.
        chances = -torch.expm1(-len(targets) * self.shares[choices] - SAMPLED_NEGATIVES / self.count)
        scores = functional.linear(queries, functional.embedding(choices, table), -chances.log())
        return functional.cross_entropy(scores, places[: len(targets)], reduction="sum")

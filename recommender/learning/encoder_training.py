"""Train the session encoder to pick each event's item from those before it."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from recommender.learning import encoder
from recommender.learning.arrays import State, unit
from recommender.learning.batches import batch_size
from recommender.learning.devices import mixed_precision, training_device
from recommender.learning.items import Items
from recommender.learning.log import Log

BATCH = 512
FULL_SOFTMAX_UP_TO, SAMPLED_NEGATIVES = 5000, 1024
ID_DROPOUT, TOKEN_DROPOUT, INPUT_DROPOUT = 0.2, 0.2, 0.15
CASES_WORTH_REPEATING = 200_000  # a longer log gets fewer passes, down to a quarter of them


def train(
    items: Items,
    log: Log,
    start: State,
    *,
    passes: float,
    rate: float,
    half_life: float,
    seed: int,
    report: Callable[[float], None],
) -> State:
    """Carry on from `start`. Cases are drawn with a leaning, set by `half_life`, to the end of the log."""
    log, device = log.liked(), training_device()
    cases = log.cases()
    if not len(cases):
        return start
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    novelty = log.novelty()[cases]
    passes *= min(1, max(0.25, CASES_WORTH_REPEATING / novelty.sum()))
    odds = ((0.25 + log.recency(half_life)) * np.sqrt(log.strengths))[cases].astype(float) * novelty
    drawn = random.choice(cases, max(int(passes * novelty.sum()), 1), p=odds / odds.sum())
    size = batch_size(len(drawn), BATCH)

    def tensor(array: np.ndarray, dtype: torch.dtype | None = None) -> torch.Tensor:
        return torch.tensor(np.ascontiguousarray(array), dtype=dtype, device=device)

    rows, strengths = tensor(log.rows[log.by_visitor]), tensor(log.strengths[log.by_visitor])
    depths, fading = tensor(log.depth[log.by_visitor]), tensor(encoder.FADING)
    tokens, token_weights = tensor(items.tokens.astype(np.int32)), tensor(encoder.token_weights(items, slice(None)))
    back = torch.arange(encoder.WINDOW, 0, -1, device=device)
    # An item with no clicks may never have been shown. As a wrong answer it would learn to avoid every query.
    clicked = tensor(np.unique(log.rows))
    sampled = len(clicked) > FULL_SOFTMAX_UP_TO
    # How often an item is expected among a batch's choices, which a sampled softmax must divide out.
    expected = size * np.bincount(log.rows[drawn], minlength=len(items)) / len(drawn)
    correction = tensor(np.log(-np.expm1(-expected - SAMPLED_NEGATIVES / len(clicked))), torch.float32)

    weights = {name: tensor(array, torch.float32).requires_grad_() for name, array in start.items()}
    ids = weights["ids"]
    shared = [weight for weight in weights.values() if weight is not ids]
    optimisers = [
        torch.optim.AdamW(shared, rate, weight_decay=0.02, fused=True),
        torch.optim.SparseAdam([ids], rate),
    ]
    batches = tensor(log.place[drawn]).split(size)
    for step, places in enumerate(batches):
        earlier, known = (places[:, None] - back).clamp(min=0), back <= depths[places, None]
        targets = rows[places]
        choices = clicked
        if sampled:
            negatives = clicked[torch.randint(len(clicked), (SAMPLED_NEGATIVES,), device=device)]
            choices = torch.cat([targets, negatives]).unique()
        needed, where = torch.cat([choices, rows[earlier][known]]).unique(return_inverse=True)
        with mixed_precision(device):
            # Hiding ids at random teaches the tokens to stand alone, as they must for a new item.
            own = functional.embedding(needed, ids, sparse=True)
            own = own * (torch.rand(len(needed), 1, device=device) > ID_DROPOUT)
            shares = functional.dropout(token_weights[needed], TOKEN_DROPOUT)
            content = functional.embedding_bag(
                tokens[needed], weights["tokens"], per_sample_weights=shares, mode="sum", padding_idx=0
            )
            vectors = unit(content + own)
            history = torch.zeros_like(earlier).masked_scatter(known, where[len(choices) :])
            summary = encoder.summarise(functional.embedding(history, vectors), strengths[earlier] * known, fading)
            queries = encoder.predict(functional.dropout(summary.flatten(1), INPUT_DROPOUT), weights)
            logits = queries @ vectors.index_select(0, where[: len(choices)]).T
            if sampled:
                logits = logits - correction[choices]
            loss = functional.cross_entropy(logits, torch.searchsorted(choices, targets))
        loss.backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(1, (step + 1) / 20, 2 * (1 - step / len(batches)))
            optimiser.step()
            optimiser.zero_grad()
        if step % 100 == 0:
            report(step / len(batches))
    return {name: weight.detach().cpu().numpy().astype(start[name].dtype) for name, weight in weights.items()}

"""Train the ranker to put each case's real item above the other candidates."""

from typing import NamedTuple

import numpy as np
import torch

from recommender.learning import ranker
from recommender.learning.arrays import Array, State
from recommender.learning.batches import batch_size
from recommender.learning.devices import training_device

FIRST, SECOND = 64, 32
BATCH, PASSES, LEARNING_RATE, DECAY = 128, 4, 0.008, 1.0
FIRST_VISIT_WEIGHT = 2.0
CASES_FOR_A_NETWORK = 300  # with fewer, only the linear weights move


class Examples(NamedTuple):
    """Cases by candidates, the real item first."""

    signals: Array
    offsets: Array  # the log of how many candidates each stands for; minus infinity for padding
    seen: Array
    weights: Array


def train(examples: Examples, prior: Array, seed: int) -> State:
    device, count = training_device(), len(examples.signals)
    torch.manual_seed(seed)
    signals, offsets, seen, case_weights = (torch.as_tensor(array, device=device) for array in examples)
    real = signals[:: count // 2000 + 1][offsets[:: count // 2000 + 1].isfinite()]
    centre, spread = real.mean(0), real.std(0)
    # A signal that never varied has nothing to teach, so it keeps its prior weight and feeds no random ones.
    scale = (spread > 1e-4) / spread.clamp(min=0.1)
    start = torch.as_tensor(prior, device=device)
    learned = {"linear": torch.zeros(len(prior))}
    if count >= CASES_FOR_A_NETWORK:
        learned |= {
            "first": torch.randn(len(prior), FIRST) * len(prior) ** -0.5,
            "first_bias": torch.zeros(FIRST),
            "second": torch.randn(FIRST, SECOND) * FIRST**-0.5,
            "second_bias": torch.zeros(SECOND),
            "out": torch.zeros(SECOND),
        }
    learned = {name: weight.to(device).requires_grad_() for name, weight in learned.items()}

    def weights() -> dict[str, torch.Tensor]:
        """With the standardisation folded in, so that serving passes raw signals."""
        folded = learned | {"linear": start + learned["linear"] * scale}
        if "first" in learned:
            first = learned["first"] * scale[:, None]
            folded |= {"first": first, "first_bias": learned["first_bias"] - centre @ first}
        return folded

    optimiser = torch.optim.AdamW(learned.values(), LEARNING_RATE, weight_decay=DECAY, fused=True)
    order = torch.cat([torch.randperm(count, device=device) for _ in range(PASSES)])
    batches = order.split(batch_size(len(order), BATCH))
    for step, batch in enumerate(batches):
        logits = ranker.score(signals[batch], weights()) + offsets[batch]
        losses = logits.logsumexp(1) - logits[:, 0]
        # Most lists leave out what the visitor has seen, so a first visit is also ranked among the unseen alone.
        among_unseen = logits.masked_fill(seen[batch], -1e4).logsumexp(1) - logits[:, 0]
        losses = losses + FIRST_VISIT_WEIGHT * among_unseen * ~seen[batch, 0]
        (losses * case_weights[batch]).mean().backward()
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2 * (1 - step / len(batches)))
        optimiser.step()
        optimiser.zero_grad()
    return {name: weight.detach().cpu().numpy().astype(np.float32) for name, weight in weights().items()}

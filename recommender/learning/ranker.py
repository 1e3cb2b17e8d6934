"""The ranker as it serves: fixed weights that need no clicks, plus a small network that corrects them."""

from typing import Any

import numpy as np

from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array

PRIOR = {
    "shares_recent": 4.0,
    "shares_all": 2.0,
    "matches_recent": 3.0,
    "matches_all": 4.0,
    "same_deal": 4.0,
    "same_town": 1.5,
    "with_recent": 0.3,
    "near_recent": 0.8,
    "near_you": 1.5,
    "popular_lately": 0.2,
    "fresh": 0.3,
    "not_yet_listed": -3.0,
    "visits_lately": 0.5,
}


def prior_weights(names: list[str], advisor: Advisor) -> Array:
    weights = PRIOR | advisor.signal_weights
    return np.array([weights.get(name, 0) for name in names], np.float32)


def score(signals: Any, weights: Any) -> Any:
    """Log-odds for candidates (…, signals), in numpy or torch."""
    scores = signals @ weights["linear"]
    if "first" not in weights:
        return scores
    hidden = (signals @ weights["first"] + weights["first_bias"]).clip(0, None)
    hidden = (hidden @ weights["second"] + weights["second_bias"]).clip(0, None)
    return scores + hidden @ weights["out"]

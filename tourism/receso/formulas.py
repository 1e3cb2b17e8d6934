"""RECESO's arithmetic (doi:10.5220/0010552803580372), over arrays with a value a class. Free of Django."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tourism.ontology.graph import FACTORS, Ontology

Floats = NDArray[np.float64]
Number = TypeVar("Number", float, Floats)

ALPHA = 0.25
UNSTATED = 0.5
AGING_RATE = 0.2
# Aging runs 1, 0.8, 0.6, 0.4, 0.2; the next step would be below 0.1, so it is 1 again.
AGING_STEPS = 5
# How many liked places weigh as much as not knowing.
DOUBT = 2.0


class Weights(NamedTuple):
    preference: float
    activation: float
    aging: float
    distance: float


PRESETS = {"first": Weights(13 / 36, 13 / 36, 9 / 36, 1 / 36), "second": Weights(9 / 36, 9 / 36, 17 / 36, 1 / 36)}


def propagate(ontology: Ontology, stated: Mapping[str, float], alpha: float = ALPHA) -> tuple[Floats, Floats]:
    """Preference and confidence (equations 1 and 2)."""
    preference: dict[str, float] = {}
    confidence: dict[str, float] = {}
    for name, node in ontology.nodes.items():
        if name in stated:
            preference[name], confidence[name] = stated[name], 1
        elif not node.parents:
            preference[name], confidence[name] = UNSTATED, 0
        else:
            total = sum(confidence[parent] for parent in node.parents)
            shares = [confidence[parent] / total if total else 1 / len(node.parents) for parent in node.parents]
            preference[name] = sum(share * preference[p] for share, p in zip(shares, node.parents, strict=True))
            confidence[name] = max(total / len(node.parents) - alpha, 0)
    return np.fromiter(preference.values(), float), np.fromiter(confidence.values(), float)


def learn(preference: Floats, confidence: Floats, liked: Floats, disliked: Floats) -> tuple[Floats, Floats]:
    """Move preferences towards what the visitor did. The surer a preference is, the less it moves."""
    evidence = liked + disliked
    room = (1 - confidence) / (evidence + DOUBT)
    return preference + room * (liked - evidence * preference), confidence + room * evidence


def activation(ontology: Ontology, factors: Iterable[str | None]) -> Floats:
    """Equations 3 and 4, for the weather, the part of the day and the kind of day. An unknown one counts 1."""
    total = np.zeros(len(ontology.names))
    for factor in factors:
        total += ontology.relevance[:, FACTORS.index(factor)] if factor else 1
    return total


def aging(times_recommended: Number) -> Number:
    return 1 - AGING_RATE * (times_recommended % AGING_STEPS)


def score(weights: Weights, preference: Number, activation: Number, aging: Number, share_of_reach: Number) -> Number:
    """Equation 6. The last term is the distance divided by the farthest that the visitor would go."""
    gain = weights.preference * preference + weights.activation * activation + weights.aging * aging
    return gain - weights.distance * share_of_reach

"""Decide, on events that neither has seen, whether a new model may replace another."""

from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.evaluation import Replay
from recommender.learning.log import Log

HOLDOUT_SHARE, MAX_CASES, MIN_CASES = 0.05, 1500, 30
# A model that ties has the newer clicks and items, so only a loss that chance cannot explain stops it.
STANDARD_ERRORS = 2.0


def holdout(log: Log) -> Array:
    """The newest cases, or none if they are too few to judge by."""
    cases = log.cases()
    count = min(int(len(cases) * HOLDOUT_SHARE), MAX_CASES)
    return cases[len(cases) - count :] if count >= MIN_CASES else cases[:0]


@dataclass(frozen=True)
class Match:
    """Two models' mean reciprocal ranks on the same cases, in percent."""

    new: float
    rival: float
    cases: int
    lost: bool

    @classmethod
    def between(cls, new: Replay, rival: Replay) -> "Match":
        ours, theirs = new.reciprocal_rank(), rival.reciprocal_rank()
        gains = ours - theirs
        lost = gains.mean() < -STANDARD_ERRORS * gains.std() / np.sqrt(len(gains))
        return cls(round(100 * float(ours.mean()), 2), round(100 * float(theirs.mean()), 2), len(gains), bool(lost))

"""Why a ranker put a candidate where it did."""

from collections.abc import Mapping

from recommender.learning import ranker
from recommender.learning.arrays import Array, State

PREFIX = "effect of "


def by_group(signals: Array, scores: Array, weights: State, groups: Mapping[str, slice]) -> dict[str, Array]:
    """What each candidate would lose, in log-odds, if one group of its signals were the average candidate's.

    What is added to the ranker's score afterwards counts as the group "steering".
    """
    if not len(scores):
        return {}
    ranked = ranker.score(signals.T, weights)
    effects = {PREFIX + "steering": (steering := scores - ranked) - steering.mean()}
    for name, lines in groups.items():
        average = signals.copy()
        average[lines] = signals[lines].mean(1, keepdims=True)
        effects[PREFIX + name] = ranked - ranker.score(average.T, weights)
    return effects

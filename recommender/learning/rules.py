"""What an operator lays over a method's scores: boosts, variety and pinned items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.items import Items
from recommender.learning.method import Ranking, Reason

# How far below the best, in log-odds, an item may be and still pass a near copy at full variety.
VARIETY_REACH = 8.0
VARIED_AMONG = 300


@dataclass(frozen=True)
class Rules:
    boosts: Sequence[tuple[Array, float]] = ()  # a mask of rows, and a factor on their odds
    variety: float = 0
    pins: Sequence[tuple[int, int]] = ()  # a position from 0, and a row; by position

    def boosted(self, ranking: Ranking, scale: float) -> Ranking:
        """`scale` is what one unit of log-odds is worth in the method's scores."""
        for mask, factor in self.boosts:
            ranking.scores = ranking.scores + mask[ranking.rows] * np.log(factor) * scale
        return ranking

    def varied(self, items: Items, rows: Array, scores: Array, limit: int, scale: float) -> Array:
        """Maximal marginal relevance: positions among rows that are best first, each pick unlike those before."""
        top = min(len(rows), max(VARIED_AMONG, limit))
        tokens, columns = np.unique(items.tokens[rows[:top]], return_inverse=True)
        held = np.zeros((top, len(tokens)), np.float32)
        np.put_along_axis(held, columns.reshape(top, -1), 1, axis=1)
        held *= items.schema.weights[tokens] / items.norms[rows[:top], None]
        remaining, closest, picks = scores[:top].astype(float), np.zeros(top), []
        for _ in range(min(limit, top)):
            picks.append(pick := int(np.argmax(remaining - self.variety * VARIETY_REACH * scale * closest)))
            remaining[pick], closest = -np.inf, np.maximum(closest, held @ held[pick])
        return np.r_[picks, np.setdiff1d(np.arange(len(rows)), picks)].astype(np.int64)

    def pinned(self, items: Items, ranking: Ranking, allowed: Array, limit: int) -> Ranking:
        pins = [pin for pin, ok in zip(self.pins, allowed, strict=True) if ok and pin[0] < limit]
        ranking = ranking[~np.isin(items.twins[ranking.rows], items.twins[[row for _, row in pins]])]
        last = -1
        for position, row in pins:
            last = min(max(position, last + 1), len(ranking.rows))
            score = ranking.scores[min(last, len(ranking.rows) - 1)] if len(ranking.rows) else 0
            ranking = Ranking(
                np.insert(ranking.rows, last, row),
                np.insert(ranking.scores, last, score),
                np.insert(ranking.reasons, last, Reason.PROMOTED),
                ranking.signals and {name: np.insert(line, last, np.nan) for name, line in ranking.signals.items()},
            )
        return ranking[slice(limit)]

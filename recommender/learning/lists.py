"""From a method's scores to the list that a person sees. Serving and evaluation both come through here."""

from collections.abc import Callable

import numpy as np

from recommender.learning.arrays import Array, among
from recommender.learning.method import Method, Ranking
from recommender.learning.queries import Query

Adjustment = Callable[[Ranking], Ranking]
SPARE = 4
WIDENINGS = 4


def make_list(method: Method, query: Query, limit: int, adjust: Adjustment | None = None) -> Ranking:
    """The best `limit` items, in order. It asks for more candidates for as long as rules leave the list short."""
    count = limit + SPARE
    for _ in range(WIDENINGS):
        ranking = method.rank(query, count)
        exhausted = len(ranking.rows) < count
        if adjust:
            ranking = adjust(ranking)
        order = _eligible(method, query, ranking)
        order = order[method.advisor.arrange(query, ranking.rows[order], ranking.scores[order], limit)]
        if len(order) == limit or exhausted:
            break
        count = 6 * max(count, len(ranking.rows))
    signals = ranking.signals and {name: values[order] for name, values in ranking.signals.items()}
    return Ranking(ranking.rows[order], ranking.scores[order], ranking.reasons[order], signals)


def _eligible(method: Method, query: Query, ranking: Ranking) -> Array:
    """Positions of the allowed candidates, best first, with one record for each real thing."""
    order = np.argsort(-ranking.scores, kind="stable")
    order = order[query.allows(ranking.rows[order])]
    twins = method.items.twins[ranking.rows[order]]
    if not (twins >= 0).any():
        return order
    first = np.sort(np.unique(twins, return_index=True)[1])
    return order[first[~among(twins[first], np.sort(method.items.twins[query.barred]))]]

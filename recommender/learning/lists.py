"""From a method's scores to the list that a person sees. Serving and evaluation both come through here."""

import numpy as np

from recommender.learning.arrays import Array, among
from recommender.learning.method import Method, Ranking
from recommender.learning.queries import Query
from recommender.learning.rules import Rules

SPARE = 4
WIDENINGS = 4
NO_RULES = Rules()


def make_list(method: Method, query: Query, limit: int, rules: Rules = NO_RULES) -> Ranking:
    """The best `limit` items, in order. It asks for more candidates for as long as rules leave the list short."""
    count = 4 * limit if rules.boosts or rules.variety else limit + SPARE
    for _ in range(WIDENINGS):
        ranking = method.rank(query, count)
        found = len(ranking.rows)
        scale = 1.0 if method.log_odds or found < 2 else float(ranking.scores.std()) or 1.0
        ranking = rules.boosted(ranking, scale)
        order = _eligible(method, query, ranking)
        if rules.variety and len(order):
            order = order[rules.varied(method.items, ranking.rows[order], ranking.scores[order], limit, scale)]
        order = order[method.advisor.arrange(query, ranking.rows[order], ranking.scores[order], limit)]
        if len(order) == limit or found < count:
            break
        count = 6 * found
    if rules.pins:
        pinned = np.array([row for _, row in rules.pins])
        suitable = pinned[method.advisor.arrange(query, pinned, np.zeros(len(pinned)), len(pinned))]
        allowed = query.allows(pinned) & np.isin(pinned, suitable)
        return rules.pinned(method.items, ranking[order], allowed, limit)
    return ranking[order]


def _eligible(method: Method, query: Query, ranking: Ranking) -> Array:
    """Positions of the allowed candidates, best first, with one record for each real thing."""
    order = (-ranking.scores).argsort(kind="stable")
    order = order[query.allows(ranking.rows[order])]
    twins = method.items.twins[ranking.rows[order]]
    if not np.count_nonzero(twins >= 0):
        return order
    first = np.sort(np.unique(twins, return_index=True)[1])
    return order[first[~among(twins[first], np.sort(method.items.twins[query.barred]))]]

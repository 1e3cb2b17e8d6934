"""Where `blend` looks for the hundred or so items that are worth ranking."""

import math

import numpy as np

from foundation.geography import to_points
from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, best, distinct, without
from recommender.learning.encoder import Encoder
from recommender.learning.items import Items
from recommender.learning.neighbours import Map, Space
from recommender.learning.queries import Query
from recommender.learning.signals import Evidence
from recommender.learning.statistics import POPULARITY, REGULAR_ITEMS, Statistics
from recommender.learning.tastes import ALL, RECENT, TIMELY, Taste

QUOTAS = {"neighbours": 60, "co-visits": 40, "circles": 25, "history": 40, "nearby": 20, "new": 10, "popular": 10}
USUAL_COUNT, LONG_HISTORY = 30, 50
RANK_ALL_UP_TO = 400
CO_VISIT_ITEMS = 50
Market = int | None


class Candidates:
    def __init__(self, items: Items, encoder: Encoder, statistics: Statistics, listed_at: Array) -> None:
        self.items, self.encoder, self.statistics, self.listed_at = items, encoder, statistics, listed_at
        self.map, self.circles = Map(items), Space(items, statistics.circles)
        self.quotas = QUOTAS

    @property
    def markets(self) -> Array:
        """Each item's two codes of its market, read as one number."""
        return self.items.markets.view(np.int64).ravel()

    def find(self, query: Query, count: int, advisor: Advisor) -> tuple[Array, Evidence]:
        history, context, evidence = query.history, query.context, Evidence(Taste.of(query, self.items.clock))
        if context.latitude is not None and context.longitude is not None:
            evidence.position = to_points(context.latitude, context.longitude)
        if len(history):
            evidence.vector, evidence.summary = self.encoder.read(history)
            evidence.together, evidence.together_scores = self.statistics.viewed_with(
                evidence.taste.rows[-CO_VISIT_ITEMS:], evidence.taste.weights[:, -CO_VISIT_ITEMS:]
            )
            if self.statistics.circles.shape[1]:
                evidence.circles = evidence.taste.weights[ALL:] @ self.statistics.circles[evidence.taste.rows]
        if len(query.pool.rows) <= max(RANK_ALL_UP_TO, count):
            return query.allowed_rows(), evidence
        # Longer lists need more candidates, and so do visitors whose long history points many ways.
        scale = max(count / USUAL_COUNT, min(1 + len(history) / LONG_HISTORY, 2.5))
        quotas = {source: int(quota * scale) for source, quota in self.quotas.items()}
        market = int(self.markets[history.rows[-1]]) if len(history) else None
        rows = np.concatenate([advisor.candidates(query), *self._sources(query, market, evidence, quotas)])
        rows = query.pool.keep(distinct(rows), query.barred)
        # Enough for a whole list from the visitor's own market, and failing that from anywhere.
        if not market or np.count_nonzero(self.markets[rows] == market) < count:
            for where in dict.fromkeys([market, None]):
                popular = self._orders(query, where)[0][: 2 * count + len(query.barred)]
                rows = distinct(np.concatenate([rows, popular[query.allows(popular)]]))
        return rows, evidence

    def _sources(self, query: Query, market: Market, evidence: Evidence, quotas: dict[str, int]) -> list[Array]:
        """Only the history itself offers seen items, so what else is found does not depend on `exclude_seen`."""
        history, found = query.history, []
        known = query.barred if query.exclude_seen else distinct(np.concatenate([query.barred, query.seen]))
        popular, newest, dates = self._orders(query, market)
        for source, order in ("popular", popular), ("new", newest[dates.searchsorted(-query.context.time - 60) :]):
            found.append(without(order[: quotas[source] + len(known)], known)[: quotas[source]])
        if evidence.vector is not None and quotas["neighbours"]:
            found.append(self.encoder.space.nearest(evidence.vector, query, quotas["neighbours"], known))
        if evidence.together is not None and evidence.together_scores is not None:
            scores = evidence.together_scores
            order = (-(scores[RECENT] + scores[ALL] + scores[TIMELY])).argsort(kind="stable")
            found.append(query.pool.keep(evidence.together[order], known)[: quotas["co-visits"]])
        if evidence.circles is not None and quotas["circles"] and len(query.seen) >= REGULAR_ITEMS:
            self.circles.vectors = self.statistics.circles  # it grows with the catalog
            found.append(self.circles.nearest(evidence.circles.sum(0), query, quotas["circles"], known))
        if len(history) and not query.exclude_seen:
            found.append(evidence.taste.rows[best(evidence.taste.weights[RECENT:].sum(0), quotas["history"])])
        centre, quota = evidence.position, 3 * quotas["nearby"]
        if centre is None and len(history):
            centre, quota = self.items.points[history.rows[-1]], quotas["nearby"]
        if centre is not None and quota and not math.isnan(centre[0]):
            found.append(self.map.nearest(centre, query, quota, known))
        return found

    def _orders(self, query: Query, market: Market) -> tuple[Array, Array, Array]:
        """A market's items by popularity, and by newness with their dates negated."""
        memo = query.pool.memo
        if (self, market) not in memo:
            rows = query.pool.rows
            if market:
                rows = rows[self.markets[rows] == market]
            dates = -np.where(np.isnan(self.listed_at[rows]), self.items.added_at[rows], self.listed_at[rows])
            newest = np.lexsort((-rows, dates))
            popularity = self.statistics.popularity[rows[newest], POPULARITY.index("popular_lately")]
            memo[self, market] = rows[newest][np.argsort(-popularity, kind="stable")], rows[newest], dates[newest]
        return memo[self, market]

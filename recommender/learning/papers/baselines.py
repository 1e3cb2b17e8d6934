"""The baselines that count or compare, with no network."""

from itertools import pairwise

import numpy as np

from recommender.learning.arrays import Array, State, best
from recommender.learning.method import Lesson, Method, Ranking, Reason
from recommender.learning.papers.clicks import Popular
from recommender.learning.papers.profiles import ProfileMatch
from recommender.learning.queries import Query

NEIGHBOURS_KEPT, CHUNK = 200, 1000


class SessionPopular(Popular):
    name, label = "s-pop", "S-Pop"

    def follow(self, query: Query, count: int) -> Ranking:
        own = np.bincount(query.history.rows, minlength=len(self.items))
        return Ranking.top(own + self.clicks / (self.clicks.max() + 1), query, count, Reason.ON_OFFER)


class ItemKnn(Popular):
    """The cosine between the last item and each other, as sets of visitors. Popularity orders the rest."""

    name, label = "item-knn", "Item-KNN"

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        from scipy import sparse

        log, size = lesson.log.liked(), len(lesson.items)
        visitors, columns = np.unique(log.visitors, return_inverse=True)
        seen = sparse.csr_array((np.ones(len(log), np.float32), (log.rows, columns)), (size, len(visitors))).sign()
        seen = (sparse.diags_array(seen.sum(1).clip(1) ** -0.5) @ seen).tocsr()
        by_visitor = seen.T.tocsr()
        others, cosines = np.zeros((size, NEIGHBOURS_KEPT), np.int32), np.zeros((size, NEIGHBOURS_KEPT), np.float32)
        for start in range(0, size, CHUNK):
            block = seen[start : start + CHUNK] @ by_visitor
            for row, (first, last) in enumerate(pairwise(block.indptr), start):
                kept = first + best(block.data[first:last], NEIGHBOURS_KEPT)
                others[row, : len(kept)], cosines[row, : len(kept)] = block.indices[kept], block.data[kept]
        return super().fit(lesson) | {"others": others, "cosines": cosines}

    def follow(self, query: Query, count: int) -> Ranking | None:
        if (last := query.history.rows[-1]) >= len(self.state["others"]):
            return None
        scores = np.bincount(self.state["others"][last], self.state["cosines"][last], len(self.items))
        return Ranking.top(scores + 1e-6 * self.clicks / (self.clicks.max() + 1), query, count, Reason.ON_OFFER)


class FavouriteProfile(ProfileMatch):
    """The profile of the history's most clicked item, or the latest of several."""

    name, label = "cb-s-pop", "CB(S-Pop)"

    def profile(self, query: Query) -> Array:
        rows = query.history.rows[::-1]
        _, places, counts = np.unique(rows, return_inverse=True, return_counts=True)
        return self.held(rows[counts[places].argmax()])


class AttributeMatch(Method):
    """The share of an item's attributes that equal those of the history's items. It reads no clicks."""

    name, label = "attribute-match", "Attribute matching"
    needs_training = False

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        return {}

    def rank(self, query: Query, count: int) -> Ranking:
        codes, matches = self.items.codes, np.zeros(len(self.items))
        for column, seen in zip(codes.T, np.sort(codes[query.history.rows], axis=0).T, strict=True):
            matches += (column != 0) * (seen.searchsorted(column, "right") - seen.searchsorted(column))
        return Ranking.top(matches / max(len(query.history) * codes.shape[1], 1), query, count, Reason.ON_OFFER)

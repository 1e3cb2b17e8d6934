"""What these methods share: which items have enough of a past to be learned, and what to show with no history."""

import numpy as np

from recommender.learning.arrays import Array, State, among, best, grown
from recommender.learning.method import Lesson, Method, Ranking, Reason
from recommender.learning.queries import Query

MAX_LEARNED_ITEMS = 30_000  # every step of training touches all of an embedding table


def count_clicks(lesson: Lesson) -> State:
    """`known` lists, ascending, the rows that get an embedding of their own: the most clicked ones."""
    clicks = np.bincount(lesson.log.liked().rows, minlength=len(lesson.items))
    top = best(clicks, MAX_LEARNED_ITEMS)
    return {"clicks": clicks.astype(np.float32), "known": np.sort(top[clicks[top] > 0])}


def numbered(values: Array, known: Array) -> Array:
    """Each value's place in an ascending array, from 1, or 0 if it is not there."""
    return np.where(among(values.ravel(), known).reshape(values.shape), known.searchsorted(values) + 1, 0)


class Popular(Method):
    """The most clicked items. Its subclasses answer with these when a history tells them nothing."""

    name, label = "popular", "Most popular"

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        return count_clicks(lesson)

    @property
    def clicks(self) -> Array:
        return grown(self.state["clicks"], len(self.items))

    def rank(self, query: Query, count: int) -> Ranking:
        ranking = self.follow(query, count) if len(query.history) else None
        return ranking or Ranking.top(self.clicks, query, count, Reason.ON_OFFER)

    def follow(self, query: Query, count: int) -> Ranking | None:
        """`rank` for a history that is not empty."""
        return None

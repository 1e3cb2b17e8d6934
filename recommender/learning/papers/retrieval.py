"""A ranking by inner product, which pgvector serves."""

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.method import Ranking, Reason
from recommender.learning.neighbours import Space
from recommender.learning.queries import Query


def nearest(space: Space, vector: Array, query: Query, count: int) -> Ranking:
    # An index may bring as few as half of the rows asked for.
    rows = space.nearest(vector, query, 2 * count)
    # Equal vectors are common. Whatever order the index found them in, the item added last comes first.
    rows = np.sort(rows)[::-1]
    return Ranking(rows, (space.vectors[rows] @ vector).round(6), np.full(len(rows), Reason.FOLLOWS_HISTORY))

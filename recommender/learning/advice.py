"""How a catalog brings what it knows of its subject into a list. The plain advisor knows nothing."""

from typing import Any

import numpy as np

from recommender.learning.arrays import NO_ROWS, Array
from recommender.learning.items import Items
from recommender.learning.queries import Context, Query


class Advisor:
    # The catalog's own inputs to `blend`, each of about unit size, with their weights before any click is known.
    # Add new ones at the end, where stored models can do without them.
    signal_weights: dict[str, float] = {}

    def __init__(self, items: Items) -> None:
        """Built anew whenever the items or the site's settings change, so tables can be worked out here."""
        self.items = items

    def restrict(self, context: Context, wishes: dict[str, Any]) -> Array | None:
        """A mask of the rows that suit this one request, such as those within reach, or None for all."""
        return None

    def candidates(self, query: Query) -> Array:
        """A few dozen rows that `blend` should consider besides its own."""
        return NO_ROWS

    def signals(self, query: Query, rows: Array) -> Array:
        """One line for each of `signal_weights`, one column a row. Training calls this too, with no wishes."""
        return np.zeros((0, len(rows)), np.float32)

    def steer(self, query: Query, rows: Array) -> Array | float:
        """Added to `blend`'s scores, which are log-odds, for what must count whatever the ranker has learned."""
        return 0.0

    def arrange(self, query: Query, rows: Array, scores: Array, limit: int) -> Array:
        """Given eligible rows, best first, return the positions of those to show, in order."""
        return np.arange(min(limit, len(rows)))

    def reasons(self, query: Query, rows: Array) -> list[str | None]:
        """A sentence for each row shown, or None to keep the method's reason."""
        return [None] * len(rows)

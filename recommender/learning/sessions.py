"""A pause of half an hour ends a session."""

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.log import Log

SESSION_GAP = 30 * 60


def session_starts(times: Array) -> Array:
    """Whether each of one visitor's events opens a session."""
    return np.diff(times, prepend=-np.inf) >= SESSION_GAP


def session_numbers(log: Log) -> Array:
    """A rising number for the session of each event in `log.by_visitor`."""
    return np.cumsum(session_starts(log.times[log.by_visitor]) | (log.depth[log.by_visitor] == 0)) - 1

"""The four recommenders of Couto et al. (doi:10.5220/0013230000003929), on dual LSTM or skip-gram embeddings."""

from typing import ClassVar

import numpy as np

from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, State, distinct, grown, nest, part, unit
from recommender.learning.items import Items
from recommender.learning.method import Lesson, Ranking, Reason
from recommender.learning.neighbours import Space
from recommender.learning.papers import peers
from recommender.learning.papers.clicks import Popular, count_clicks, numbered
from recommender.learning.papers.retrieval import nearest
from recommender.learning.queries import History, Query
from recommender.learning.sessions import session_starts

GENERAL, CONTEXTUAL = "general", "contextual"
MIN_CASES = 30
_latest: dict[str, tuple[Lesson, State]] = {}


def embeddings(lesson: Lesson, model: str) -> State:
    """Both tables, with a first row of zeros for unknown items. Methods that are given one lesson share them."""
    if model in _latest:
        last, tables = _latest[model]
        if (
            last.log is lesson.log
            and last.items is lesson.items
            and last.seed == lesson.seed
            and last.options == lesson.options
        ):
            return tables
    from recommender.learning.papers import embeddings_training

    _latest[model] = lesson, embeddings_training.MODELS[model](lesson, count_clicks(lesson)["known"])
    return _latest[model][1]


class EmbeddingMatch(Popular):
    """The sum, over `streams`, of the cosine between a visitor's mean embedding and an item's."""

    model: ClassVar[str] = "dual LSTM"
    streams: ClassVar[tuple[str, ...]]

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        super().__init__(items, advisor, state)
        if self.learned:
            joined = np.hstack([unit(state[stream]) for stream in self.streams])
            self.space = Space(items, joined[numbered(np.arange(len(items)), state["known"])])
            self.spaces = {"+".join(self.streams): self.space}

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        enough = len(lesson.log.liked().cases()) >= MIN_CASES
        return super().fit(lesson) | (embeddings(lesson, cls.model) if enough else {})

    @property
    def learned(self) -> bool:
        return GENERAL in self.state

    def update(self, rows: Array) -> None:
        """An item with no visits has no embedding, and a cosine of zero with everything."""
        if self.learned:
            self.space.vectors = grown(self.space.vectors, len(self.items))

    def preference(self, history: History, stream: str) -> Array:
        start = np.flatnonzero(session_starts(history.times))[-1] if stream == CONTEXTUAL else 0
        return unit(self.state[stream][numbered(history.rows[start:], self.state["known"])].mean(0))

    def follow(self, query: Query, count: int) -> Ranking | None:
        if not self.learned:
            return None
        vector = np.concatenate([self.preference(query.history, stream) for stream in self.streams])
        return nearest(self.space, vector, query, count) if vector.any() else None


class MTn(EmbeddingMatch):
    name, label, streams = "m-tn", "M-TN", (GENERAL,)


class SmTn(EmbeddingMatch):
    name, label, streams = "sm-tn", "SM-TN", (CONTEXTUAL,)


class CsmTn(EmbeddingMatch):
    name, label, streams = "csm-tn", "CSM-TN", (GENERAL, CONTEXTUAL)


class CsmUk(EmbeddingMatch):
    """SM-TN, plus the mean similarity of those among the visitor's nearest peers who went to the item."""

    name, label, streams = "csm-uk", "CSM-UK", (CONTEXTUAL,)
    pooled: ClassVar[bool] = True  # see `peers.pool`

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        super().__init__(items, advisor, state)
        if self.learned:
            self.peers = peers.Peers(part("peers", state), len(state[GENERAL]))

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        state = super().fit(lesson)
        if GENERAL not in state:
            return state
        visitors = peers.visitors(lesson.log, state["known"], state[GENERAL])
        return state | nest("peers", peers.pool(visitors, state[GENERAL]) if cls.pooled else visitors)

    def follow(self, query: Query, count: int) -> Ranking | None:
        known = self.state["known"]
        if not self.learned or not (ids := numbered(query.seen, known)).any():
            return None
        votes = self.peers.votes(ids, self.preference(query.history, GENERAL))
        session, voted = self.preference(query.history, CONTEXTUAL), known[np.flatnonzero(votes[1:])]
        rows = distinct(np.concatenate([voted[query.allows(voted)], nearest(self.space, session, query, count).rows]))
        scores = votes[numbered(rows, known)] + self.space.vectors[rows] @ session
        return Ranking(rows, scores, np.full(len(rows), Reason.FOLLOWS_HISTORY))


class ExactCsmUk(CsmUk):
    """As in the paper, with each visitor's own places, which must not be stored."""

    name, label, pooled = "csm-uk-exact", "CSM-UK, exact", False


class SkipGramMTn(MTn):
    name, label, model = "m-tn-skip-gram", "M-TN on skip-gram", "skip-gram"


class SkipGramSmTn(SmTn):
    name, label, model = "sm-tn-skip-gram", "SM-TN on skip-gram", "skip-gram"


class SkipGramCsmTn(CsmTn):
    name, label, model = "csm-tn-skip-gram", "CSM-TN on skip-gram", "skip-gram"


class SkipGramCsmUk(ExactCsmUk):
    name, label, model = "csm-uk-exact-skip-gram", "CSM-UK, exact, on skip-gram", "skip-gram"

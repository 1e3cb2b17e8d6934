"""What the ranker is told about each candidate. Training and serving both call `Signals.measure`."""

import math
from dataclasses import dataclass

import numpy as np

from foundation.geography import squared_km
from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, among, distinct
from recommender.learning.clock import DAY, HOUR
from recommender.learning.encoder import Encoder
from recommender.learning.items import Items
from recommender.learning.queries import Query
from recommender.learning.statistics import POPULARITY, Statistics, slot
from recommender.learning.tastes import ALL, FADING, RECENT, SPANS, Taste

FAR_KM = 200
GROUPS = {
    "popularity": POPULARITY,
    "age": ("fresh", "age", "not_yet_listed"),
    "timing": ("usual_time",),
    "visitor": ("history_length", "time_since_last", "just_now", "returns"),
    "last item": ("last_popular_ever", "last_popular_lately", "listed_apart"),
    "encoder": ("encoder", "encoder_behind", "like_last", "like_recent", "like_all"),
    "co-visits": (*(f"with_{span}" for span in SPANS), "with_any", "follows_last"),
    "text": tuple(f"shares_{span}" for span in SPANS),
    "attributes": tuple(f"matches_{span}" for span in SPANS),
    "circles": ("same_circle_all", "same_circle_timely"),
    "market": ("same_deal", "same_town"),
    "distance": (*(f"near_{span}" for span in SPANS), "near_any", "around_all", "around_timely", "near_you"),
    "habits": (
        *("seen", "visits", "visits_lately", "visits_recent", "visits_at_this_hour", "visits_at_this_minute"),
        *("visits_on_such_days", "visits_after_last", "visits_this_week", "visits_a_week_apart"),
        *("visits_soon_after_last", "visits_after_such_a_gap", "was_last", "time_since_visit", "visited_today"),
    ),
}


@dataclass(slots=True)
class Evidence:
    """What finding the candidates has already worked out about a query."""

    taste: Taste
    vector: Array | None = None
    summary: Array | None = None
    together: Array | None = None
    together_scores: Array | None = None
    circles: Array | None = None
    position: Array | None = None


def names_by_group(items: Items, advisor: Advisor) -> dict[str, tuple[str, ...]]:
    schema = items.schema
    return GROUPS | {
        "each attribute": (
            *(f"same {name}" for name in [*schema.labels, *schema.numbers]),
            *(f"far in {name}" for name in schema.numbers),
            *(f"more {name} than the last" for name in schema.numbers),
        ),
        "catalog": tuple(advisor.signal_weights),
    }


class Signals:
    def __init__(self, items: Items, advisor: Advisor, encoder: Encoder, statistics: Statistics) -> None:
        self.items, self.encoder, self.statistics = items, encoder, statistics
        self.listed_at = np.minimum(items.listed_at, statistics.first_click)
        self.names: list[str] = []
        self.lines: dict[str, slice] = {}
        for group, names in names_by_group(items, advisor).items():
            self.lines[group] = slice(len(self.names), len(self.names) + len(names))
            self.names += names

    def measure(self, query: Query, rows: Array, evidence: Evidence, advisor: Advisor) -> Array:
        """A line for each of `names` and a column for each row. What is unknown stays zero."""
        table, lines, now = np.zeros((len(self.names), len(rows)), np.float32), self.lines, query.context.time
        history, taste, listed_at = query.history, evidence.taste, self.listed_at[rows]
        table[lines["popularity"]] = self.statistics.popularity.take(rows, 0).T
        days = (now - listed_at) / DAY
        age, out = np.log1p(np.maximum(days, 0)), table[lines["age"]]
        out[0], out[1], out[2] = np.exp(age * age / -12), age / 4, days < -1
        np.fmax(out, 0, out=out)
        table[lines["timing"]] = self.statistics.timing[:, int(slot(taste.hour, taste.weekend))][rows]
        table[lines["catalog"]] = advisor.signals(query, rows)
        self._distance(table[lines["distance"]], rows, evidence)
        if length := len(history):
            last, gap = history.rows.item(-1), max(now - history.times.item(-1), 0) / HOUR
            about = np.log([length, 1 + gap, 1 + 1 / (gap + 0.2), length / len(query.seen)])
            table[lines["visitor"]] = about[:, None]
            out = table[lines["last item"]]
            out[:2] = self.statistics.popularity[last, :2, None]
            out[2] = np.fmax(np.log1p(abs(listed_at - self.listed_at[last]) / DAY), 0)
            if evidence.circles is not None:
                shared = np.arcsinh(1000 * evidence.circles @ self.statistics.circles.take(rows, 0).T)
                table[lines["circles"]] = shared * ~among(rows, query.seen)
            self._learned(table, rows, evidence)
            self._content(table, rows, taste)
            if not query.exclude_seen:
                self._habits(table[lines["habits"]], query, rows, taste)
        return table

    def _learned(self, table: Array, rows: Array, evidence: Evidence) -> None:
        assert evidence.vector is not None and evidence.summary is not None
        vectors, out = self.encoder.space.vectors.take(rows, 0), table[self.lines["encoder"]]
        scores = vectors.dot(evidence.vector)
        behind = scores - scores[scores.argmax()]
        out[0], out[1] = behind + (6 - math.log(np.exp(behind).sum())), behind / 2
        out[2:] = evidence.summary.dot(vectors.T)
        if evidence.together is not None and evidence.together_scores is not None and len(evidence.together):
            places = evidence.together.searchsorted(rows)
            found = evidence.together.take(places, mode="clip") == rows
            scores = evidence.together_scores.take(places, 1, mode="clip")
            np.log1p(scores * (found * np.float32(300)), out=table[self.lines["co-visits"]])

    def likeness(self, rows: Array, others: Array, weights: Array) -> Array:
        """The cosine of each row's tokens with those of `others`, averaged by each line of `weights`."""
        items = self.items
        theirs = items.tokens.take(others, 0).astype(np.intp)
        # Numbering only the tokens that `others` hold keeps the table small. The rest share the padding's zeros.
        held, numbers = distinct(theirs.ravel()), np.zeros(len(items.schema.weights), np.intp)
        numbers[held] = np.arange(1, len(held) + 1)
        table, rarity = np.zeros((len(held) + 1, len(others)), np.float32), items.schema.weights[theirs]
        table[numbers[theirs], np.arange(len(others))[:, None]] = rarity * rarity
        worth = table.dot(weights.T / items.norms[others][:, None])
        tokens = numbers.take(items.tokens.take(rows, 0).T)
        return worth.take(tokens, 0).sum(0).T / items.norms[rows]

    def _content(self, table: Array, rows: Array, taste: Taste) -> None:
        items, recent, fading, out = self.items, taste.rows, taste.weights, table[self.lines["each attribute"]]
        table[self.lines["text"]] = self.likeness(rows, recent, fading)
        table[self.lines["market"]] = _shares(fading, items.markets.take(recent, 0), items.markets, rows)[RECENT]
        if fields := items.codes.shape[1]:
            theirs = items.codes.take(recent, 0)
            shares = _shares(fading, np.where(theirs, theirs, -1), items.codes, rows)
            table[self.lines["attributes"]] = shares.sum(1) / fields
            out[:fields] = (shares[RECENT] + shares[ALL]) / 2
        if numbers := items.ranks.shape[1]:
            steps = _lines(items.ranks, rows) - items.ranks.take(recent[-8:], 0)[:, :, None]
            unknown, gaps = np.isnan(steps), abs(steps)
            gaps[unknown], steps[unknown] = 1 / 3, 0  # as far apart as two values are on average
            out[fields:-numbers] = fading[RECENT, -8:].dot(gaps.reshape(len(gaps), -1)).reshape(-1, len(rows))
            out[-numbers:] = steps[-1] / (gaps[-1] + 0.05)

    def _distance(self, out: Array, rows: Array, evidence: Evidence) -> None:
        points = self.items.points.take(rows, 0)
        if evidence.position is not None:
            out[-1] = _nearness(np.fmin(((points - evidence.position) ** 2).sum(1), FAR_KM**2))
        if len(evidence.taste.rows):
            squares = np.fmin(squared_km(self.items.points.take(evidence.taste.rows, 0), points), FAR_KM**2)
            nearness, fading = _nearness(squares), evidence.taste.weights
            out[:4], out[4] = fading.dot(nearness), nearness.max(0)
            np.log1p(fading[ALL:].dot(10 / (0.1 + squares)), out=out[5:7])

    def _habits(self, out: Array, query: Query, rows: Array, taste: Taste) -> None:
        history = query.history
        seen = among(rows, query.seen)
        visits, days = rows[seen, None] == history.rows, np.maximum(query.context.time - history.times, 0) / DAY
        apart, alike, lately = taste.hours_apart, taste.same_kind_of_day, np.exp2(-days / 30) + 0.1
        after_last = np.r_[False, history.rows[:-1] == history.rows[-1]] * lately
        at_hour = lately * (0.3 + 0.7 * alike)
        weights = [np.ones(len(days)), lately, FADING[RECENT, -len(days) :], at_hour * np.exp(-(apart**2) / 8)]
        weights += [at_hour * np.exp(-2 * apart**2), lately * alike, after_last]
        gaps = np.log(np.abs(np.diff(history.times, prepend=0, append=query.context.time)) + 600)
        weights += [np.exp2(-days / 4), lately * np.exp(-((3.5 - abs(3.5 - days % 7)) ** 2) * 30) * (days > 1)]
        such_a_gap = np.exp(-((gaps[:-1] - gaps[-1]) ** 2))
        weights += [after_last * such_a_gap * np.exp(-(apart**2) / 18), lately * such_a_gap]
        stacked = np.array(weights, np.float32)
        since = np.where(visits, days, np.inf).min(1)
        out[0] = seen
        out[1:-3, seen] = np.log1p(30 * (stacked @ visits.T) / (stacked.sum(1, keepdims=True) + 0.5))
        out[-3] = rows == history.rows[-1]
        out[-2, seen], out[-1, seen] = np.log1p(since * 24) / 2, np.exp(-3 * since)


def _lines(columns: Array, rows: Array) -> Array:
    """The rows' values, a line for each column. Broadcasting over a copy takes half as long as over a view."""
    return columns.take(rows, 0).T.copy()


def _shares(weights: Array, theirs: Array, codes: Array, rows: Array) -> Array:
    """For each line of `weights` and each column of codes, how much of a history has each row's code."""
    same = (theirs[:, :, None] == _lines(codes, rows)).reshape(len(theirs), -1)
    return weights.dot(same.astype(np.float32)).reshape(len(weights), -1, len(rows))


def _nearness(squares: Array) -> Array:
    """About four at the same spot, and zero at `FAR_KM`, which stands for any further and for unknown."""
    return np.log((FAR_KM**2 + 0.005) / (squares + 0.005)) / 4

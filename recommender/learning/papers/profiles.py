"""Item profiles: the facts of an item, one-hot and multi-label, compared by weighted cosine.

A feature's value is a code, with 0 for unknown. The features are the schema's labels, its numbers in
bins, and the nearest of some centres on the map. Members of lists and words of text are the multi-label feature.
"""

import numpy as np

from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, State, best, grown, nest, part, unit
from recommender.learning.items import Items
from recommender.learning.method import Lesson, Ranking
from recommender.learning.neighbours import Space
from recommender.learning.papers.clicks import Popular, numbered
from recommender.learning.papers.retrieval import nearest
from recommender.learning.queries import Query

# With the schema's own limits, these keep a profile within the 2,000 dimensions that pgvector indexes.
MAX_CLASSES, MAX_AREAS, MAX_TAGS = 100, 64, 64
MAX_MISSING, MAX_DISTINCT = 0.5, 0.8
AREA_SAMPLE, CHUNK = 5000, 8192


def fit_profiles(items: Items) -> State:
    state = {"centres": _centres(items)}
    codes = _codes(items, np.arange(len(items)), state["centres"])
    columns: list[int] = []
    for column, values in enumerate(codes.T):
        classes, counts = np.unique(values[values != 0], return_counts=True)
        nearly_unique = len(classes) > MAX_DISTINCT * counts.sum() >= 20
        if counts.sum() >= (1 - MAX_MISSING) * len(items) and len(classes) > 1 and not nearly_unique:
            state[f"classes.{len(columns)}"] = np.sort(classes[best(counts, MAX_CLASSES)])
            columns.append(column)
    state["columns"] = np.array(columns, np.int64)
    classes = _classes(codes[:, columns], state)
    guesses = [_best_guess(classes, feature) for feature in range(len(columns))]
    state |= {f"guesses.{feature}": guess for feature, (_, guess) in enumerate(guesses)}
    state["related"] = np.array([related for related, _ in guesses], np.int64)
    terms = 1 + np.flatnonzero(items.schema.vocabulary < 0)
    holders = np.bincount(items.tokens.ravel(), minlength=len(items.schema.weights))[terms]
    return state | {"tags": np.sort(terms[best(holders, MAX_TAGS)])}


def _centres(items: Items) -> Array:
    points = np.unique(items.points[~np.isnan(items.points[:, 0])], axis=0)
    if (count := min(MAX_AREAS, len(points) // 10)) < 2:
        return points[:0]
    from sklearn.cluster import KMeans

    return KMeans(count, random_state=0).fit(points[:: len(points) // AREA_SAMPLE + 1]).cluster_centers_


def _codes(items: Items, rows: Array, centres: Array) -> Array:
    points, areas = items.points[rows], np.zeros(len(rows), np.int64)
    if len(centres):
        areas = np.where(np.isnan(points[:, 0]), 0, 1 + ((centres**2).sum(1) - 2 * points @ centres.T).argmin(1))
    return np.column_stack([items.codes[rows], areas])


def _classes(codes: Array, state: State) -> Array:
    """By feature: a class from 1, 0 for all the rare values, or -1 for unknown."""
    classes = np.full(codes.shape, -1)
    for feature, values in enumerate(codes.T):
        classes[values != 0, feature] = numbered(values[values != 0], state[f"classes.{feature}"])
    return classes


def _best_guess(classes: Array, feature: int) -> tuple[int, Array]:
    """The feature that best tells this one's class, and the likeliest class for each of its own, then for unknown."""
    known, size = classes[classes[:, feature] >= 0], MAX_CLASSES + 2
    overall = np.bincount(known[:, feature], minlength=size) / (len(known) + 1)
    found, most = (feature, np.full(size, overall.argmax())), 0
    for other in range(classes.shape[1]):
        pairs = np.bincount(known[:, other] % size * size + known[:, feature], minlength=size**2).reshape(size, size)
        # Less one for each class, or a feature with many small classes would seem to tell everything.
        if other != feature and (right := (pairs.max(1) - 1).clip(0).sum()) > most:
            found, most = (other, (pairs + overall).argmax(1)), right
    return found


class Profiles:
    def __init__(self, items: Items, state: State) -> None:
        self.items, self.state = items, state
        sizes = [len(state[f"classes.{feature}"]) + 1 for feature in range(len(state["columns"]))]
        self.starts = np.cumsum([0, *sizes])
        self.features = list(map(slice, self.starts[:-1], self.starts[1:]))
        # Its first column is for the items that have none of the tags.
        self.tags = slice(self.starts[-1], self.starts[-1] + 1 + len(state["tags"]))
        self.width = int(self.tags.stop)
        self.root_weights = np.ones(self.width, np.float32)
        self.root_weights[self.tags] = (1 + len(state["tags"])) ** -0.5

    def of(self, rows: Array) -> Array:
        """Zeros and ones, with unknown values imputed."""
        state, lines = self.state, np.arange(len(rows))[:, None]
        given = _classes(_codes(self.items, rows, state["centres"])[:, state["columns"]], state)
        classes = given.copy()
        for feature in np.flatnonzero((given < 0).any(0)):
            guesses = state[f"guesses.{feature}"][given[:, state["related"][feature]]]
            classes[:, feature] = np.where(given[:, feature] < 0, guesses, given[:, feature])
        profiles, tags = np.zeros((len(rows), self.width), np.uint8), numbered(self.items.tokens[rows], state["tags"])
        profiles[lines, self.starts[:-1] + classes] = profiles[lines, self.tags.start + tags] = 1
        profiles[:, self.tags.start] = ~tags.any(1)
        return profiles

    def scaled(self, profiles: Array) -> Array:
        """Vectors whose inner product is the weighted cosine of their profiles."""
        return unit(profiles.astype(np.float32) * self.root_weights)


class ProfileMatch(Popular):
    """The items nearest to a visitor's profile, which is the mean of the profiles of those seen."""

    name, label = "cb-mean", "CB(Mean)"

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        super().__init__(items, advisor, state)
        self.profiles = Profiles(items, part("profiles", state))
        self.space = self.spaces["profiles"] = Space(items, np.zeros((0, self.profiles.width), np.float32))
        self.update(np.arange(len(items)))

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        return super().fit(lesson) | nest("profiles", fit_profiles(lesson.items))

    def update(self, rows: Array) -> None:
        self.space.vectors = grown(self.space.vectors, len(self.items))
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            self.space.vectors[chunk] = self.profiles.scaled(self.profiles.of(chunk))

    def profile(self, query: Query) -> Array:
        return self.held(query.history.rows).mean(0)

    def held(self, rows: Array) -> Array:
        """`profiles.of`, read back from the vectors, which is quicker."""
        return (self.space.vectors[rows] > 0).astype(np.float32)

    def follow(self, query: Query, count: int) -> Ranking:
        return nearest(self.space, self.profiles.scaled(self.profile(query)), query, count)

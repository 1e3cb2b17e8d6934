"""RECESO's terms for one visitor at one moment."""

import functools
import math
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np

from foundation.geography import EARTH_RADIUS_KM, km_between, to_points
from recommender.learning.arrays import Array
from recommender.learning.items import Items, Notes
from recommender.learning.queries import STRENGTHS, Query
from tourism.context import clock
from tourism.ontology.graph import WEATHERS, Ontology
from tourism.receso import formulas
from tourism.receso.wishes import Wishes

SIGHTS = ["culture", "nature", "leisure"]
SEPARATOR = "\x1f"
# Each place chosen counts this much against every class, so a long history tells its favourites apart.
PASSED_OVER = 0.03
MOST_ACTIVATION = 6


def notes(categories: Iterable[str], opening_hours: str, latitude: float, longitude: float) -> dict[str, str]:
    """What the guide keeps in memory about a place. Places of one sort share all their class arithmetic."""
    return {"sort": SEPARATOR.join([clock.zone_at(latitude, longitude).key, *categories]), "hours": opening_hours}


class Atlas:
    """The classes and the time zone of each sort of place."""

    def __init__(self, items: Items, ontology: Ontology, unedited: Ontology) -> None:
        """`unedited` is the same graph with the relevances that the product ships."""
        self.items, self.ontology, self.unedited = items, ontology, unedited
        self.edited = not np.array_equal(ontology.relevance, unedited.relevance)
        self.nodes = list(ontology.nodes.values())
        self.families = np.array([ontology.number[ontology.family(name)] for name in ontology.names])
        self.kinds = np.array([node.kind for node in self.nodes])
        self.sights = np.isin(self.kinds, SIGHTS)
        self.settings = np.array([node.setting for node in self.nodes])

        sorts = items.notes.get("sort") or Notes(np.zeros(len(items), np.int32))
        described = [value.split(SEPARATOR) for value in sorts.values]
        classes = [[ontology.number[node.name] for node in ontology.classes_of(tuple(d[1:]))] for d in described]
        width = max(map(len, classes))
        self.sorts = sorts.codes
        self.sort_shares = np.bincount(self.sorts) / max(len(items), 1)
        self.classes = np.array([(numbers * width)[:width] for numbers in classes])
        names, self.zone_numbers = np.unique([d[0] or items.clock.zone for d in described], return_inverse=True)
        self.zones = [ZoneInfo(name) for name in names]

    def within(self, km: float, position: Array) -> Array:
        """A mask of the places up to this great-circle distance away, from one product over the whole catalog."""
        return self.items.points @ position >= EARTH_RADIUS_KM**2 * math.cos(km / EARTH_RADIUS_KM)


@functools.lru_cache(maxsize=256)
def _propagated(ontology: Ontology, interests: frozenset[tuple[str, float]]) -> tuple[Array, Array]:
    return formulas.propagate(ontology, dict(interests))


@functools.lru_cache(maxsize=256)
def _activations(ontology: Ontology, factors: tuple[tuple[str | None, str, str], ...]) -> Array:
    return np.array([formulas.activation(ontology, in_zone) for in_zone in factors])


class Outlook:
    """Preferences have a value a class, and activations one for each time zone and class."""

    def __init__(self, atlas: Atlas, query: Query) -> None:
        self.atlas, self.query, self.wishes = atlas, query, Wishes.of(query.wishes)
        context = query.context
        self.time = datetime.fromtimestamp(context.time, UTC)
        self.local_times = [self.time.astimezone(zone) for zone in atlas.zones]
        self.weather = context.weather if context.weather in WEATHERS else None
        factors = tuple(
            (self.weather, clock.day_part(local), clock.day_kind(local, zone))
            for local, zone in zip(self.local_times, atlas.zones, strict=True)
        )
        self.activation = _activations(atlas.ontology, factors)
        self.unedited_activation = _activations(atlas.unedited, factors)
        self.position = None
        if context.latitude is not None and context.longitude is not None:
            self.position = to_points(context.latitude, context.longitude)

        behaviour = self._behaviour()
        self.stated = _propagated(atlas.ontology, frozenset(self.wishes.interests.items()))
        # What behaviour alone shows, and that together with what was stated.
        self.shown_preference = formulas.learn(*_propagated(atlas.ontology, frozenset()), *behaviour)[0]
        self.preference = (
            formulas.learn(*self.stated, *behaviour)[0] if self.wishes.interests else self.shown_preference
        )

    def _behaviour(self) -> tuple[Array, Array]:
        history = self.query.history
        liked = self._by_class(history.rows, history.strengths / STRENGTHS["visit"])
        disliked = self._by_class(history.dismissed, np.ones(len(history.dismissed)))
        return liked, disliked + PASSED_OVER * len(history)

    def _by_class(self, rows: Array, weights: Array) -> Array:
        """A place counts in full for its own class, and half for the rest of its family."""
        families = self.atlas.families
        if not len(rows):
            return np.zeros(len(families))
        own = np.bincount(self.atlas.classes[self.atlas.sorts[rows], 0], weights, len(families))
        return (own + np.bincount(families, own, len(families))[families]) / 2

    def best_classes(self, sorts: Array, merit: Array) -> tuple[Array, Array]:
        """The zone of each sort of place, and its class of highest merit: together, an index into an activation."""
        zones, classes = self.atlas.zone_numbers[sorts], self.atlas.classes[sorts]
        if classes.shape[1] == 1:
            return zones, classes[:, 0]
        return zones, classes[np.arange(len(classes)), merit[zones[:, None], classes].argmax(1)]

    def km(self, rows: Array) -> Array:
        """Zeros when the visitor's position is unknown."""
        if self.position is None:
            return np.zeros(len(rows))
        return km_between(self.atlas.items.points[rows], self.position)

    @cached_property
    def times_recommended(self) -> Array:
        times, row_of_id = np.zeros(len(self.atlas.items), np.int32), self.atlas.items.row_of_id
        known = {row_of_id[place]: count for place, count in self.wishes.recommended.items() if place in row_of_id}
        times[list(known)] = list(known.values())
        return times

    def aging(self, rows: Array) -> Array:
        return formulas.aging(self.times_recommended[rows]) if self.wishes.recommended else np.ones(len(rows))

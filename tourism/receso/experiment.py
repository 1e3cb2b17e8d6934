"""The experiment of the RECESO paper (doi:10.5220/0010552803580372, section 4), on any catalog of places."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from foundation.geography import to_degrees
from recommender.learning.lists import make_list
from recommender.learning.method import Method
from recommender.learning.queries import Context, History, Pool, Query
from tourism.context import clock
from tourism.ontology.graph import DAYS, WEATHERS
from tourism.receso.advisor import PlaceAdvisor
from tourism.receso.method import Receso

# The paper's Table 2: four tourists' preferences.
PREFERENCES = {
    "Museum": (0.7235, 0.6476, 0.78, 0.9421),
    "InterpretationCentre": (0.6824, 0.6476, 0.52, 0.8737),
    "Library": (0.5588, 0.46667, 0.72, 0.7684),
    "ParkAndGarden": (0.865, 0.8714, 0.7, 0.9316),
    "ArcheologicalSite": (0.6882, 0.8619, 0.82, 0.826),
    "ReligiousSite": (0.45882, 0.7, 0.36, 0.7316),
    "RemarkableBuilding": (0.6529, 0.8524, 0.4, 0.7895),
    "CityHeritage": (0.7412, 0.919, 0.58, 0.8632),
    "DefenceSite": (0.5412, 0.8529, 0.68, 0.7421),
    "RemembranceSite": (0.4941, 0.781, 0.8, 0.7211),
    "TechnicalHeritage": (0.4059, 0.7905, 0.56, 0.5842),
    "FoodEstablishment": (0.9059, 0.8905, 0.7, 0.6632),
    "NaturalHeritage": (0.9059, 0.9143, 0.76, 0.9211),
    "Sports": (0.9353, 0.8429, 0.22, 0.6316),
    "LeisurePlace": (0.9353, 0.8429, 0.22, 0.6316),
    "Store": (0.7647, 0.8286, 0.28, 0.5684),
}
TOURISTS = [{name: row[number] for name, row in PREFERENCES.items()} for number in range(4)]
FIRST, NOW = "RECESO, first configuration", "Things to do now"
SYSTEMS: dict[str, dict[str, Any]] = {
    "Comparison (no aging)": {"weights": {"aging": 0}},
    FIRST: {"preset": "first"},
    "RECESO, second configuration": {"preset": "second"},
    NOW: {"now": True},
}
A_TUESDAY = datetime(2025, 6, 10, 12, tzinfo=UTC)
LIST_LENGTH, VISITS = 5, 2


class Metrics(NamedTuple):
    """Means over the lists. Novelty is in ontology edges."""

    preference: float
    activation: float
    aging: float
    km: float
    novelty: float


def run(blend: Method) -> dict[str, list[Metrics]]:
    """Each system's metrics for each of the four tourists. "Things to do now" runs on the given `blend`."""
    receso = Receso(blend.items, blend.advisor, {})
    return {
        name: [tour(blend if name == NOW else receso, wishes | {"interests": tourist}) for tourist in TOURISTS]
        for name, wishes in SYSTEMS.items()
    }


def tour(method: Method, wishes: Mapping[str, Any]) -> Metrics:
    advisor, live = method.advisor, method.items.live
    assert isinstance(advisor, PlaceAdvisor)
    recommended: Counter[int] = Counter()
    known_classes: set[int] = set()
    lists, novelties, led = [], [], None
    for context in _visits(advisor):
        asked = {**wishes, "transport": "transit", "recommended": recommended.copy(), "led": led}
        query = Query(History.of(), context, Pool(live & advisor.restrict(context, asked)), wishes=asked)
        if not len(rows := make_list(method, query, LIST_LENGTH).rows):
            continue
        advice, sorts = advisor.advice(query), advisor.atlas.sorts[rows]
        merit = advice.now.merit if advice.wishes.now else advice.preference + advice.activation
        zones, classes = advice.best_classes(sorts, merit)
        terms = advice.preference[classes], advice.activation[zones, classes], advice.aging(rows), advice.km(rows)
        lists.append(np.mean(terms, axis=1))
        if known_classes:
            novelties.append(
                advisor.atlas.ontology.edges_between[np.ix_(classes, np.fromiter(known_classes, int))].min(1).mean()
            )
        known_classes.update(classes.tolist())
        recommended.update(ids := method.items.ids[rows].tolist())
        led = ids[0]
    if not novelties:
        return Metrics(*[np.nan] * 5)
    return Metrics(*np.mean(lists, axis=0).tolist(), float(np.mean(novelties)))  # type: ignore[call-arg]


def _visits(advisor: PlaceAdvisor) -> Iterator[Context]:
    """Three starting points, from the west of the catalog to its east, by 24 contexts, by two visits."""
    items = advisor.items
    positions = sorted(map(to_degrees, items.points[items.live]), key=lambda position: position[::-1])
    for sixth in (1, 3, 5) if positions else ():
        latitude, longitude = positions[len(positions) * sixth // 6]
        zone = clock.zone_at(latitude, longitude)
        for weather, day, part, _visit in product(WEATHERS, DAYS, clock.TYPICAL_HOURS, range(VISITS)):
            yield Context(clock.next_such(A_TUESDAY, zone, day, part).timestamp(), latitude, longitude, weather)

"""RECESO's terms as advice to `blend`.

The ranker is told only what a click log can teach it to weigh: the preferences that behaviour shows, and the
shipped relevances. Stated interests, the operator's edits and aging are added to its scores afterwards, so no
amount of training can silence them.
"""

from functools import cached_property
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from foundation.geography import squared_km, to_points
from recommender.learning.advice import Advisor
from recommender.learning.arrays import NO_ROWS, Array, among, best
from recommender.learning.items import Items
from recommender.learning.queries import Context, Query
from tourism.ontology.graph import Ontology
from tourism.receso.formulas import UNSTATED
from tourism.receso.now import Now
from tourism.receso.outlook import MOST_ACTIVATION, Atlas, Outlook
from tourism.receso.wishes import LIKED, Wishes

# Log-odds for the whole range of a term. Activation is divided by its most, so that both run from 0 to 1.
LEARNED, TOLD = 4.0, 14.0
# "Things to do now" can weigh both more, because its rules keep a list varied.
TOLD_NOW, CONTEXT_NOW = 44.0, 4.0
# At the most surprise: for full aging, and for the day's luck.
AGING, LUCK = 24.0, 2.0
ALREADY_SEEN, FIRST_SIGHT = 4.0, 1.0
CANDIDATES, NEARLY_BEST = 30, 1.0
FAR_KM, PRIOR_VISITS = 20, 15


class Advice(Outlook):
    """`push` and `merit` have a value for each time zone and class."""

    @property
    def steers(self) -> bool:
        wishes, newcomer = self.wishes, not len(self.query.history)
        return bool(wishes.now or wishes.interests or wishes.recommended or self.atlas.edited or newcomer)

    @cached_property
    def push(self) -> Array:
        preference, confidence = self.stated
        # Among equal preferences, the class that was stated comes before one that only inherits it.
        interests = (preference - UNSTATED) * (0.9 + 0.1 * confidence)
        told = interests + (self.activation - self.unedited_activation) / MOST_ACTIVATION
        if self.wishes.now:
            return TOLD_NOW * told + CONTEXT_NOW * self.activation / MOST_ACTIVATION
        # Food has the highest activation in most contexts, and would fill a newcomer's list.
        return TOLD * told + (0 if len(self.query.history) else FIRST_SIGHT * self.atlas.sights)

    @cached_property
    def learned_merit(self) -> Array:
        return LEARNED * (self.shown_preference + self.unedited_activation / MOST_ACTIVATION)

    @cached_property
    def merit(self) -> Array:
        return self.learned_merit + self.push

    @cached_property
    def now(self) -> Now:
        return Now(self, self.merit)

    def classes(self, sorts: Array) -> tuple[Array, Array]:
        return self.best_classes(sorts, self.now.merit if self.wishes.now else self.merit)

    def for_places(self, rows: Array) -> Array:
        """The part of the steering that differs between two places of a class."""
        steering = AGING * (0.1 + self.wishes.surprise) * (self.aging(rows) - 1)
        if self.wishes.now:
            # Visitors who are not followed have no aging, and this is what changes their list by the day.
            day = self.local_times[0].toordinal()
            luck = np.sin(self.atlas.items.ids[rows] * 12.9898 + day * 78.233) * 43758.5453 % 1
            steering += LUCK * self.wishes.surprise * luck - ALREADY_SEEN * among(rows, self.query.seen)
        return steering


class PlaceAdvisor(Advisor):
    signal_weights = {"preference": LEARNED, "activation": LEARNED, "sort_nearby": 0, "sort_liked": 0, "sort_common": 0}

    def __init__(self, items: Items, ontology: Ontology, unedited: Ontology) -> None:
        super().__init__(items)
        self.atlas = Atlas(items, ontology, unedited)
        self._last: Advice | None = None

    def advice(self, query: Query) -> Advice:
        """Making one list asks for it several times."""
        advice = self._last
        if advice is None or advice.query is not query:
            advice = self._last = Advice(self.atlas, query)
        return advice

    def restrict(self, context: Context, wishes: dict[str, Any]) -> Array | None:
        """Distance is a cut only in the guide, or where the visitor has said both where they are and how they go."""
        if (
            context.latitude is None
            or context.longitude is None
            or not any(map(wishes.get, ("now", "transport", "reach_km")))
        ):
            return None
        return self.atlas.within(Wishes.of(wishes).reach, to_points(context.latitude, context.longitude))

    def candidates(self, query: Query) -> Array:
        advice, atlas = self.advice(query), self.atlas
        if not advice.steers:
            return NO_ROWS
        rows = advice.now.feasible(query.allowed_rows()) if advice.wishes.now else query.pool.rows
        merit = advice.merit[advice.classes(np.arange(len(atlas.classes)))][atlas.sorts[rows]]
        if not advice.wishes.now:
            contenders = merit >= merit.max(initial=-np.inf) - NEARLY_BEST
            rows, merit = rows[contenders], merit[contenders]
        # The last term is what distance counts for in `blend` before any click.
        scores = merit + advice.for_places(rows) - 0.75 * np.log(self._km(advice, rows) + 0.07)
        return advice.now.candidates(rows, scores) if advice.wishes.now else rows[best(scores, CANDIDATES)]

    def _km(self, advice: Advice, rows: Array) -> Array:
        """From the visitor, or else from the last place that they saw."""
        history = advice.query.history
        centre = self.items.points[history.rows[-1]] if advice.position is None and len(history) else advice.position
        if centre is None:
            return np.zeros(len(rows))
        return np.sqrt(2 * abs(centre @ centre - (self.items.points @ centre)[rows]))

    def signals(self, query: Query, rows: Array) -> Array:
        advice = self.advice(query)
        zones, classes = advice.best_classes(self.atlas.sorts[rows], advice.learned_merit)
        activation = advice.unedited_activation[zones, classes] / MOST_ACTIVATION
        lines = [advice.shown_preference[classes] - UNSTATED, activation - UNSTATED, *self._by_sort(query.seen, rows)]
        return np.array(lines, np.float32)

    def _by_sort(self, seen: Array, rows: Array) -> list[Array]:
        """Taste in the catalog's own categories, which are finer than the classes. Each place counts once."""
        if not len(seen):
            return [np.zeros(len(rows))] * 3
        sorts, points = self.atlas.sorts, self.items.points
        same, usual = sorts[seen][:, None] == sorts[rows], self.atlas.sort_shares[sorts[rows]]
        closeness = np.exp(-np.sqrt(np.fmin(squared_km(points[seen], points[rows]), FAR_KM**2)))
        share = (same.sum(0) + PRIOR_VISITS * usual) / (len(seen) + PRIOR_VISITS)
        return [np.log1p(100 * (same * closeness).mean(0)), np.log(share / usual), np.log(usual) + 4]

    def steer(self, query: Query, rows: Array) -> Array | float:
        advice = self.advice(query)
        if not advice.steers:
            return 0.0
        steering = advice.push[advice.classes(self.atlas.sorts[rows])] + advice.for_places(rows)
        return steering + advice.now.steer(rows) if advice.wishes.now else steering

    def arrange(self, query: Query, rows: Array, scores: Array, limit: int) -> Array:
        if query.wishes.get("now"):
            return self.advice(query).now.arrange(rows, limit)
        return super().arrange(query, rows, scores, limit)

    def reasons(self, query: Query, rows: Array) -> list[str | None]:
        if not (query.wishes.get("now") or query.wishes.get("interests")):
            return super().reasons(query, rows)
        advice = self.advice(query)
        if advice.wishes.now:
            return advice.now.reasons(rows)
        liked = {name for name, preference in advice.wishes.interests.items() if preference >= LIKED}
        names = [self.atlas.ontology.names[number] for number in advice.classes(self.atlas.sorts[rows])[1]]
        above = self.atlas.ontology.ancestors
        return [_("One of your interests") if liked & {name, *above[name]} else None for name in names]

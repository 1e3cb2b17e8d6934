"""The rules of "Things to do now": what can be done at this moment, and in what order."""

import functools
import math
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice

import numpy as np
from django.utils.translation import gettext as _

from foundation.geography import to_degrees
from recommender.learning.arrays import NO_ROWS, Array, among, distinct
from recommender.learning.queries import STRENGTHS
from tourism.context import clock
from tourism.context.hours import Hours, hours_at
from tourism.receso.outlook import Outlook
from tourism.receso.wishes import DISLIKED, LIKED

NOT_THINGS_TO_DO = ["lodging", "transport", "service"]
MEALS = ("Restaurant", "FastFoodRestaurant", "BistroOrWineBar", "StreetFood")
SHORTEST_STAY = timedelta(minutes=20)
MOST_OF_A_FAMILY, WINDOW = 2, 5
MOST_SURPRISES = 3  # in five
CANDIDATES_A_CLASS = 4
# In log-odds, as the ranker's scores are.
MEALTIME, KNOWN_OPEN, PROBABLY_SHUT = 2.5, 1.0, 4.0
USUAL_HOURS = range(8, 19)


class Now:
    """`possible`, `first` and `merit` have a value for each time zone and class."""

    def __init__(self, outlook: Outlook, merit: Array) -> None:
        self.outlook, self.atlas = outlook, outlook.atlas
        atlas, wishes = self.atlas, outlook.wishes
        food, sights = atlas.kinds == "food", atlas.sights
        liked, disliked = outlook.preference >= LIKED, outlook.preference < DISLIKED
        meals = np.array([[bool(clock.meal(local))] for local in outlook.local_times]) & food

        self.possible = ~np.isin(atlas.kinds, NOT_THINGS_TO_DO)
        if wishes.only == "meal":
            self.possible &= np.isin(atlas.ontology.names, list(atlas.ontology.under(*MEALS))) & ~disliked
        elif wishes.only == "suited":
            self.possible &= liked if max(wishes.interests.values(), default=0) >= LIKED else sights & ~disliked
        # A place known only as a shop may sell anything, from phone cases to tyres.
        any_shop = (atlas.kinds == "shop") & (atlas.families == np.arange(len(atlas.families)))
        self.first = (sights | meals | liked) & ~disliked & ~any_shop
        if outlook.weather == "rainy":
            self.possible &= atlas.settings != "outdoor"
            self.first &= atlas.settings == "indoor"
        self.bonus = MEALTIME * meals
        self.merit = np.where(self.possible, merit + self.bonus, -np.inf)
        self.hours = functools.cache(self._hours)

    def classes(self, rows: Array) -> tuple[Array, Array]:
        return self.outlook.best_classes(self.atlas.sorts[rows], self.merit)

    def feasible(self, rows: Array) -> Array:
        """Those of the rows that are not yet visited, and of a class that suits the moment."""
        history = self.outlook.query.history
        rows = rows[self.possible[self.atlas.classes].any(1)[self.atlas.sorts[rows]]]
        return rows[~among(rows, distinct(history.rows[history.strengths == STRENGTHS["visit"]]))]

    def _hours(self, row: int) -> Hours | None:
        """The place's hours on arrival, or None if they rule a visit out."""
        notes = self.atlas.items.notes["hours"]
        if not notes.codes[row]:
            return Hours()
        arrival = self.outlook.time + timedelta(minutes=self._minutes(row) or 0)
        hours = hours_at(notes.values[notes.codes[row]], *to_degrees(self.atlas.items.points[row]), arrival)
        return None if hours.rules_out(arrival, SHORTEST_STAY) else hours

    def _minutes(self, row: int) -> int | None:
        if self.outlook.position is None:
            return None
        return self.outlook.wishes.means.minutes(math.dist(self.atlas.items.points[row], self.outlook.position))

    def candidates(self, rows: Array, scores: Array) -> Array:
        """The best few of each class that are not closed, so that a varied list can be made of them."""
        if not len(rows):
            return NO_ROWS
        classes = self.classes(rows)[1]
        order = np.lexsort((-scores, classes))
        groups = np.split(rows[order], np.flatnonzero(np.diff(classes[order])) + 1)
        found = (islice(filter(self.hours, map(int, group)), CANDIDATES_A_CLASS) for group in groups)
        return np.array([row for group in found for row in group], np.int64)

    def steer(self, rows: Array) -> Array:
        """Food at mealtimes, places known to be open, and not the museum with unknown hours at midnight."""
        zones, classes = self.classes(rows)
        known_open = np.array([bool(hours and hours.open) for hours in map(self.hours, rows.tolist())], bool)
        late = np.array([local.hour not in USUAL_HOURS for local in self.outlook.local_times])
        keeps_day_hours = np.isin(self.atlas.kinds, ["culture", "shop", "sport"]) & (self.atlas.settings != "outdoor")
        doubtful = late[zones] & keeps_day_hours[classes] & ~known_open
        return self.bonus[zones, classes] + KNOWN_OPEN * known_open - PROBABLY_SHUT * doubtful

    def arrange(self, rows: Array, limit: int) -> Array:
        """Positions in `rows`, which come best first."""
        zones, classes = self.classes(rows)
        feasible = np.flatnonzero(among(rows, np.sort(self.feasible(rows))))
        first = self.first[zones, classes]
        ordered = feasible[np.argsort(~first[feasible], kind="stable")]
        waiting = [position for position in ordered.tolist() if self.hours(int(rows[position]))]
        families = self.atlas.families[classes].tolist()
        if waiting and self.atlas.items.ids[rows[waiting[0]]] == self.outlook.wishes.led:
            _yield_lead(waiting, families)
        novelty, merit = self._novelty()[classes] * first, self.merit[zones, classes]
        surprises = sorted(
            (at for at in waiting if novelty[at]), key=lambda at: (-novelty[at], -merit[at], classes[at])
        )
        places_for_them = int(MOST_SURPRISES * self.outlook.wishes.surprise + 0.5)
        return np.fromiter(islice(_varied(waiting, families, surprises, places_for_them), limit), np.int64)

    def _novelty(self) -> Array:
        """For each class, the edges to the nearest one that the visitor has seen or been recommended."""
        outlook = self.outlook
        rows = np.concatenate([np.flatnonzero(outlook.times_recommended), outlook.query.seen])
        if not len(rows):
            return np.zeros(len(self.atlas.nodes))
        return self.atlas.ontology.edges_between[distinct(self.classes(rows)[1])].min(0)

    def reasons(self, rows: Array) -> list[str | None]:
        classes = self.classes(rows)[1]
        return [self._reason(row, number) for row, number in zip(rows.tolist(), classes.tolist(), strict=True)]

    def _reason(self, row: int, class_number: int) -> str:
        node, hours, wishes = self.atlas.nodes[class_number], self.hours(row), self.outlook.wishes
        parts = [{"indoor": _("Indoors"), "outdoor": _("Outdoors")}.get(node.setting, node.label)]
        if hours and hours.open:
            closes = hours.until if hours.until and hours.until - self.outlook.time < timedelta(days=1) else None
            parts.append(_("open until %s") % f"{closes:%H:%M}" if closes else _("open now"))
        if minutes := self._minutes(row):
            trips = {"cycling": _("%d min by bike"), "transit": _("%d min by transit"), "driving": _("%d min drive")}
            parts.append(trips.get(wishes.transport or "", _("%d min walk")) % minutes)
        return ", ".join(parts)


def _yield_lead(waiting: list[int], families: list[int]) -> None:
    """The place that led last time changes places with the next of its family."""
    rival = next((at for at in range(1, len(waiting)) if families[waiting[at]] == families[waiting[0]]), 0)
    waiting[0], waiting[rival] = waiting[rival], waiting[0]


def _varied(waiting: list[int], families: list[int], surprises: list[int], places_for_them: int) -> Iterator[int]:
    """Keeps the order, but ends each five with surprises, and has at most two of a family in any five.

    Only when nothing else is left does a family get more.
    """
    shown: list[int] = []
    left = dict.fromkeys(waiting)
    while left:
        lately = Counter(shown[1 - WINDOW :])
        offered = chain(surprises, left) if len(shown) % WINDOW >= WINDOW - places_for_them else left
        fitting = (at for at in offered if at in left and lately[families[at]] < MOST_OF_A_FAMILY)
        chosen = next(fitting, next(iter(left)))
        del left[chosen]
        shown.append(families[chosen])
        yield chosen

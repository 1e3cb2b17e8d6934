"""`blend` with one part taken out and the rest retrained, for `evaluate` to show what each part adds."""

from typing import ClassVar

from recommender.learning.advice import Advisor
from recommender.learning.arrays import Array, State
from recommender.learning.blend import Blend
from recommender.learning.items import Items
from recommender.learning.method import Lesson
from recommender.learning.queries import Query


class Without(Blend):
    groups: ClassVar[tuple[str, ...]]  # of signals
    sources: ClassVar[tuple[str, ...]] = ()  # of candidates

    def __init__(self, items: Items, advisor: Advisor, state: State) -> None:
        super().__init__(items, advisor, state)
        self.candidates.quotas = self.candidates.quotas | dict.fromkeys(self.sources, 0)

    def measure(self, query: Query, count: int) -> tuple[Array, Array]:
        rows, signals = super().measure(query, count)
        for group in self.groups:
            signals[self.signals.lines[group]] = 0
        return rows, signals


class WithoutEncoder(Without):
    name = "without-encoder"
    groups, sources = ("encoder",), ("neighbours",)


class WithoutCoVisits(Without):
    name = "without-co-visits"
    groups, sources = ("co-visits", "circles"), ("co-visits", "circles")


class WithoutContent(Without):
    name = "without-content"
    groups = ("text", "attributes", "each attribute")


class WithoutPopularityAndAge(Without):
    name = "without-popularity-and-age"
    groups, sources = ("popularity", "age", "last item", "timing"), ("popular", "new")


class WithoutDistance(Without):
    name = "without-distance"
    groups, sources = ("distance",), ("nearby",)


class WithoutHabits(Without):
    name = "without-habits"
    groups, sources = ("habits",), ("history",)


class NoModel(Blend):
    """What a site serves before its first training."""

    name = "no-model"

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        return cls.untrained(lesson.items, lesson.advisor, lesson.log, lesson.views).state

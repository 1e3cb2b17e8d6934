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
    groups, sources = ("encoder",), ("neighbours",)


class WithoutCoVisits(Without):
    groups, sources = ("co-visits", "circles"), ("co-visits", "circles")


class WithoutContent(Without):
    groups = ("text", "attributes", "each attribute")


class WithoutPopularityAndAge(Without):
    groups, sources = ("popularity", "age", "last item", "timing"), ("popular", "new")


class WithoutDistance(Without):
    groups, sources = ("distance",), ("nearby",)


class WithoutHabits(Without):
    groups, sources = ("habits",), ("history",)


class NoModel(Blend):
    """What a site serves before its first training."""

    @classmethod
    def fit(cls, lesson: Lesson) -> State:
        return cls.untrained(lesson.items, lesson.advisor, lesson.log, lesson.views).state

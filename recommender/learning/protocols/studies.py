"""What a protocol is given. A protocol is a function from a `Study` to a list of `tables.Table`."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, TypeVar

from recommender.learning.advice import Advisor
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.method import Lesson, Method

PROTOCOLS = {
    "time-split": "recommender.learning.protocols.time_split.run",
    "five-fold": "recommender.learning.protocols.five_fold.run",
}
Case = TypeVar("Case")


class CannotEvaluate(Exception):
    """The data or the request does not suit the protocol. The message is for the operator."""


@dataclass
class Study:
    items: Items
    log: Log  # may be empty
    advisor: Advisor
    test_start: int  # the first event that is held out
    paths: Mapping[str, str]  # every method that can be asked for
    asked: Sequence[str] = ()  # method names, or "all"
    sample: int | None = None
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)
    report: Callable[[str], None] = lambda doing: None

    def methods(self, *usual: str) -> dict[str, type[Method]]:
        """The methods that were asked for, or else the protocol's usual ones."""
        names = self.paths if "all" in self.asked else self.asked or usual
        if unknown := [name for name in names if name not in self.paths]:
            raise CannotEvaluate(f"There is no method {unknown[0]!r}. Choose from: {', '.join(self.paths)}.")
        return {name: resolve_name(self.paths[name]) for name in names}

    def lesson(self, log: Log) -> Lesson:
        return Lesson(self.items, log, self.advisor, seed=self.seed, options=self.options)

    def some(self, cases: Sequence[Case]) -> list[Case]:
        """The same sample for every method and every seed."""
        return random.Random(0).sample(cases, self.sample) if self.sample and self.sample < len(cases) else list(cases)

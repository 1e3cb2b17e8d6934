"""A/B tests: when they start and end, and what their counts say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from recommender.models import Experiment, Scenario

# Below these, the normal approximation gives intervals that are too narrow.
FEWEST_BUCKETS, FEWEST_SUCCESSES = 20, 10


def follow_scenario(instance: Scenario, **signal: Any) -> None:
    """Another variant B, or another share, moves visitors between the groups, so it starts a new test."""
    running = instance.experiments.filter(ended_at=None)
    setup = {"challenger_id": instance.challenger_id, "share": instance.challenger_share}
    if instance.challenger_id and running.filter(**setup).exists():
        return
    now = timezone.now()
    running.update(ended_at=now)
    if instance.challenger_id:
        instance.experiments.create(started_at=now, **setup)


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float | None  # the standard error, if there is enough to tell
    freedom: int = 0

    @classmethod
    def of_rate(cls, buckets: Sequence[tuple[int, int]]) -> "Estimate":
        """From the successes and trials of independent buckets, by the delta method for a ratio."""
        successes, trials, count = sum(won for won, _ in buckets), sum(tried for _, tried in buckets), len(buckets)
        rate = successes / trials if trials else 0
        if count < FEWEST_BUCKETS or min(successes, trials - successes) < FEWEST_SUCCESSES:
            return cls(rate, None)
        squares = sum((won - rate * tried) ** 2 for won, tried in buckets)
        return cls(rate, math.sqrt(squares * count / (count - 1)) / trials, count - 1)

    def __sub__(self, other: "Estimate") -> "Estimate":
        error = None if self.error is None or other.error is None else math.hypot(self.error, other.error)
        return Estimate(self.value - other.value, error, min(self.freedom, other.freedom))

    @property
    def interval(self) -> tuple[float, float] | None:
        """95%."""
        from scipy.special import stdtrit

        if self.error is None:
            return None
        margin = float(stdtrit(self.freedom, 0.975)) * self.error
        return self.value - margin, self.value + margin


@dataclass(frozen=True)
class Comparison:
    a: Estimate
    b: Estimate

    @property
    def gain(self) -> Estimate:
        return self.b - self.a

    @property
    def verdict(self) -> str:
        """`a` or `b` for the better one, `even`, or `early`."""
        if not (interval := self.gain.interval):
            return "early"
        return "b" if interval[0] > 0 else "a" if interval[1] < 0 else "even"


@dataclass(frozen=True)
class Results:
    experiment: Experiment
    lists: dict[str, int]
    clicks: Comparison
    enquiries: Comparison


def results_of(experiment: Experiment) -> Results:
    sums = experiment.tallies.values("variant", "bucket").annotate(
        lists=Sum("followed"), clicks=Sum("clicked"), enquiries=Sum("enquired")
    )
    groups: dict[str, list[Any]] = {variant: [row for row in sums if row["variant"] == variant] for variant in "ab"}

    def compare(outcome: str) -> Comparison:
        return Comparison(
            *(Estimate.of_rate([(row[outcome], row["lists"]) for row in rows]) for rows in groups.values())
        )

    lists = {variant: sum(row["lists"] for row in rows) for variant, rows in groups.items()}
    return Results(experiment, lists, compare("clicks"), compare("enquiries"))

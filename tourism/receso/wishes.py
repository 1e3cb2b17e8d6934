"""What a visitor, a scenario and a request can ask of the guide."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

DETOUR = 1.25  # Streets make a trip about this much longer than the straight line.
LIKED = 0.55  # A preference from here up is an interest.
DISLIKED = 0.4


class Transport(NamedTuple):
    reach_km: float
    km_per_hour: float
    minutes_to_start: float

    def minutes(self, km: float) -> int:
        return max(1, round(self.minutes_to_start + 60 * km * DETOUR / self.km_per_hour))


TRANSPORTS = {
    "walking": Transport(2, 4.8, 0),
    "cycling": Transport(5, 15, 1),
    "transit": Transport(8, 20, 6),
    "driving": Transport(25, 35, 4),
}


@dataclass(frozen=True)
class Wishes:
    # The visitor's
    interests: Mapping[str, float] = field(default_factory=dict)
    transport: str | None = None
    surprise: float = 0.5
    recommended: Mapping[int, int] = field(default_factory=dict)  # times on earlier occasions, by place id
    led: int | None = None  # the place that came first on the last occasion
    # The scenario's
    now: bool = False  # apply the rules of "Things to do now"
    preset: str = "first"
    weights: Mapping[str, float] = field(default_factory=dict)
    reach_km: float | None = None
    # A push's
    only: str | None = None  # "suited" or "meal"

    @classmethod
    def of(cls, wishes: Mapping[str, Any]) -> "Wishes":
        return cls(**{name: wishes[name] for name in wishes.keys() & cls.__dataclass_fields__.keys()})

    @property
    def means(self) -> Transport:
        """The guide is for people on foot. Other lists reach 8 km, as in the paper."""
        return TRANSPORTS[self.transport or ("walking" if self.now else "transit")]

    @property
    def reach(self) -> float:
        return self.reach_km or self.means.reach_km

"""The live version's markets. A process loads each one's model when it is first asked for an estimate."""

import functools
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

import numpy as np
from django.utils import timezone

from foundation.site import identity
from listings.valuation.markets import SUBJECT, Market
from listings.valuation.model.records import Records
from recommender import versions
from recommender.models import ModelVersion
from recommender.vectors import VectorTable

if TYPE_CHECKING:
    from listings.valuation.model.market import MarketModel
    from listings.valuation.model.valuer import Valuer

CURRENT_FOR = timedelta(days=365)


@dataclass(frozen=True)
class LiveMarket:
    version: ModelVersion
    market: Market
    facts: dict[str, Any]

    @staticmethod
    def describe(market: Market, records: Records, valuer: "Valuer") -> dict[str, Any]:
        """The facts that pages need without loading the model."""
        box: list[float] | None = None
        if valuer.stock.atlas:
            corners = [(home["longitude"], home["latitude"]) for home in records.homes if home["latitude"] is not None]
            box = np.quantile(corners, [0.02, 0.98], axis=0).round(2).ravel().tolist()
        return {
            "market": asdict(market),
            "count": len(valuer.keys),
            "set_aside": len(records) - len(valuer.keys),
            "giveaways": valuer.giveaways,
            "columns": list(dict.fromkeys(column.name for column in valuer.stock.columns)),
            "box": box,
            **asdict(valuer.limits),
        }

    @functools.cached_property
    def model(self) -> "MarketModel":
        from listings.valuation.model import storage

        return storage.load(self.part("layout"), self.part("tensors"))

    @functools.cached_property
    def vectors(self) -> VectorTable:
        return VectorTable(self.version.pk, self.market.name, "l2")

    def part(self, name: str) -> bytes:
        return versions.read(self.version, f"{self.market.name}.{name}")

    @property
    def currency(self) -> str:
        return self.market.currency or identity().currency

    @property
    def oldest(self) -> date:
        return date.fromordinal(self.facts["first_day"])

    @property
    def newest(self) -> date:
        return date.fromordinal(self.facts["last_day"])

    @property
    def is_current(self) -> bool:
        return timezone.localdate() - self.newest <= CURRENT_FOR

    @property
    def valuation_date(self) -> date:
        """Today, unless the newest price is too old to say anything about today."""
        return timezone.localdate() if self.is_current else self.newest


def markets_of(version: ModelVersion) -> list[LiveMarket]:
    """Largest first."""
    every = sorted(version.details["markets"], key=lambda facts: -facts["count"])
    return [LiveMarket(version, Market(**facts["market"]), facts) for facts in every]


@functools.lru_cache(maxsize=1)
def _loaded(version: ModelVersion, trained_at: object) -> list[LiveMarket]:
    # The time is part of the key because a restored backup may bring another model under the same id.
    return markets_of(version)


def live_markets() -> list[LiveMarket]:
    version = versions.live(SUBJECT)
    return _loaded(version, version.created_at) if version else []


def markets_for(offer: str, currency: str | None) -> list[LiveMarket]:
    """With no currency asked for, all of the offer's markets, the site's own currency first.

    An empty currency, as on a listing that names none, means the site's.
    """
    found = [each for each in live_markets() if each.market.offer == offer]
    own = identity().currency
    if currency is None:
        return sorted(found, key=lambda each: each.currency != own)
    return [each for each in found if each.currency == (currency or own)]

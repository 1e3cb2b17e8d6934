"""One fitted model: base price, market trend, neighbours' correction and a last stage, in that order."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from listings.valuation.model.answers import FEWEST_RECORDS
from listings.valuation.model.columns import Column, encode, learn_columns
from listings.valuation.model.hedonic import Hedonic, Terms, robust_deviation
from listings.valuation.model.kriging import Kernels
from listings.valuation.model.limits import Limits
from listings.valuation.model.methods import METHODS, PAPER_COLUMNS, Evidence, Method, Trees
from listings.valuation.model.positions import Atlas
from listings.valuation.model.records import Array, Home, Records, TooLittleData
from listings.valuation.model.stock import Description, Stock
from listings.valuation.model.trend import YEAR, Trend

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

TOKEN_RATIO = 100
STRAY_YEARS = 3
CHUNK = 256
ENOUGH_FOR_SPREAD_TREES = 2000
DIRECTIONS = np.array([np.cos(np.arange(4) * np.pi / 4), np.sin(np.arange(4) * np.pi / 4)])
"""Trees cut along one input at a time, so they get the map at four angles."""

Rows = TypeVar("Rows", bound="DataclassInstance")


@dataclass(frozen=True)
class Outlook:
    log_prices: Array
    variances: Array
    """Proportional to the squared error expected of a fully described home."""
    doubts: Array
    """The same, for what is unknown about this one."""
    drifts: Array
    """The variance of the market's level on the valuation date."""


@dataclass(frozen=True)
class Prediction(Outlook):
    effects: Array
    """On the typical home's price: one per column, then location, neighbours' prices and the market's movement."""
    vectors: Array
    refusals: Array


@dataclass(frozen=True)
class Neighbours:
    """The stock as kriging sees it."""

    points: Array
    errors: Array
    """Of the base price, in units of `deviation`."""
    log_prices: Array
    deviation: float
    spacing: float
    kernels: Kernels


@dataclass(frozen=True)
class Valuer:
    stock: Stock
    hedonic: Hedonic
    trend: Trend
    limits: Limits
    neighbours: Neighbours
    method: Method
    spread: Trees | None
    keys: Array
    """Of the records whose prices were believed."""
    giveaways: list[str]

    @classmethod
    def fit(cls, records: Records, method: str) -> "Valuer":
        records, atlas = placed(enough(records.where(credible_ones(enough(records)))))
        columns, giveaways = learn_columns(records.homes, np.log(records.prices))

        values = encode(columns, records.homes)
        stock, homes = survey(records, values, columns, atlas)
        terms = Terms.fit(homes.values, ~stock.filler.usually_known, homes.positions if atlas else None)
        hedonic, believable = Hedonic.fit(
            terms, homes.values, homes.missing, homes.positions, records.days, np.log(records.prices)
        )
        if not believable.all():
            records = enough(records.where(believable))
            stock, homes = survey(records, values[believable], columns, atlas)

        parts = [(rows, part(homes, rows)) for rows in chunks(len(records))]
        premiums = [hedonic.effects(some.values, some.missing, some.positions).sum(1) for _, some in parts]
        base = hedonic.typical + np.concatenate(premiums)
        trend = Trend.fit(records.days, np.log(records.prices) - base)
        log_prices = np.log(records.prices) - trend.level(records.days)
        limits = Limits.fit(records, homes.distances if atlas else None)

        spacing = max(float(np.median(homes.distances[:, -1])), 0.05)
        points = kriging_points(homes, base - hedonic.typical, records.days - limits.last_day, spacing)
        deviation = robust_deviation(log_prices - base) * 1.2
        errors = ((log_prices - base) / deviation).astype(np.float32)
        kernels = Kernels.fit(points, errors, homes.nearest, homes.allowed)
        neighbours = Neighbours(points, errors, log_prices, deviation, spacing, kernels)

        evidence = joined(Evidence, [weigh(stock, neighbours, some, base[rows], points[rows]) for rows, some in parts])
        spread = None
        if len(records) >= ENOUGH_FOR_SPREAD_TREES:
            misses = np.clip(abs(log_prices - evidence.kriged), deviation / 100, 4 * deviation)
            spread = Trees.fit("spread", evidence.everything, misses, 100)
        last_stage = METHODS[method](evidence, log_prices)
        return cls(stock, hedonic, trend, limits, neighbours, last_stage, spread, records.keys, giveaways)

    def predict(self, homes: Sequence[Home], days: Array) -> Prediction:
        return joined(Prediction, [self.predict_chunk(homes[rows], days[rows]) for rows in chunks(len(homes))])

    def predict_chunk(self, homes: Sequence[Home], days: Array) -> Prediction:
        described = self.stock.describe(homes, encode(self.stock.columns, homes))
        effects = self.hedonic.effects(described.values, described.missing, described.positions)
        base = self.hedonic.typical + effects.sum(1)
        age = np.minimum(days - self.limits.last_day, 0)
        points = kriging_points(described, effects.sum(1), age, self.neighbours.spacing)
        evidence = weigh(self.stock, self.neighbours, described, base, points)

        level = self.trend.level(days)
        variance = evidence.variance * self.neighbours.deviation**2
        if self.spread:
            variance = np.sqrt(variance) * self.spread(evidence.everything)
        return Prediction(
            log_prices=self.method(evidence) + level,
            variances=variance,
            # A home placed by name alone may be anywhere among its neighbours.
            doubts=described.doubt + ~described.exact * self.neighbours.deviation**2 / 2,
            drifts=self.trend.variance(days),
            effects=np.column_stack([effects, evidence.kriged - base, level]),
            vectors=self.vectors(points),
            refusals=np.array(self.limits.refusals(homes, days, described.distances), dtype=object),
        )

    def vectors(self, points: Array) -> Array:
        """Points scaled so that the nearest are what an agent would call comparable: close, alike and recent."""
        evident = {"property_type": 2.0, "area": 1.5, "bedrooms": 0.4}
        weights = 3 * abs(self.stock.slopes) + [evident.get(column.name, 0) for column in self.stock.columns]
        return (points * np.r_[1, 1, 1, weights, 1.5, 0.7]).astype(np.float32)


def enough(records: Records, fewest: int = FEWEST_RECORDS // 2) -> Records:
    """A model of a market's every record needs more than the trial ones that are fitted on a part."""
    if len(records) < fewest:
        raise TooLittleData(f"fewer than {FEWEST_RECORDS} usable prices")
    return records


def credible_ones(records: Records) -> Array:
    """Leaves out token prices and mistyped years, which are too far out for any regression to weigh."""
    # The upper quartile is a real price even where half the feed says 1 for "on request".
    usual = np.quantile(records.prices, 0.75)
    early, late = np.quantile(records.days, [0.02, 0.98])
    dated = (early - STRAY_YEARS * YEAR <= records.days) & (records.days <= late + STRAY_YEARS * YEAR)
    return dated & (usual / TOKEN_RATIO < records.prices) & (records.prices < usual * TOKEN_RATIO * 5)


def placed(records: Records) -> tuple[Records, Atlas | None]:
    atlas = Atlas.fit(records.homes)
    if atlas:
        records = enough(records.where(~np.isnan(atlas.locate(records.homes)[0][:, 0])))
    return records, atlas


def survey(records: Records, values: Array, columns: list[Column], atlas: Atlas | None) -> tuple[Stock, Description]:
    stock = Stock.fit(columns, atlas, records.homes, values, np.log(records.prices))
    own = np.arange(len(records))
    parts = [stock.describe(records.homes[rows], values[rows], own[rows]) for rows in chunks(len(records), 4096)]
    return stock, joined(Description, parts)


def kriging_points(homes: Description, premium: Array, age: Array, spacing: float) -> Array:
    return np.column_stack([homes.positions / spacing, homes.values, 2 * premium, age / YEAR]).astype(np.float32)


def weigh(stock: Stock, neighbours: Neighbours, homes: Description, base: Array, points: Array) -> Evidence:
    alike = neighbours.kernels.most_alike(points, neighbours.points, homes.nearest, homes.allowed)
    blur = np.pad(homes.blur, ((0, 0), (3, 2))).astype(np.float32)
    errors = neighbours.errors[alike]
    correction, variance = neighbours.kernels.predict(points, blur, neighbours.points[alike], errors)
    going_rate = homes.local_mean(neighbours.log_prices)

    sizes = [np.ones(len(base))]
    for column, values in zip(stock.columns, homes.values.T, strict=True):
        if column.name in PAPER_COLUMNS:
            unscaled = values * column.deviation + column.mean
            sizes.append(np.sinh(unscaled) if column.logarithmic else unscaled)
    known = np.where(homes.missing & ~stock.filler.usually_known, np.nan, homes.values)
    return Evidence(
        plain=np.column_stack([known, homes.positions[:, :2] @ DIRECTIONS]),
        sizes=np.column_stack(sizes),
        district=np.column_stack([homes.local_mean(neighbours.errors), going_rate, base - going_rate]),
        closest=np.column_stack([correction, errors[:, 0], errors[:, :5].mean(1)]),
        variance=variance,
        base=base,
        kriged=base + correction * neighbours.deviation,
    )


def chunks(count: int, size: int = CHUNK) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def part(whole: Rows, rows: slice | Array) -> Rows:
    return type(whole)(**{field.name: getattr(whole, field.name)[rows] for field in fields(whole)})


def joined(kind: type[Rows], parts: Sequence[Rows]) -> Rows:
    return kind(**{field.name: np.concatenate([getattr(each, field.name) for each in parts]) for field in fields(kind)})

"""Turns whatever a site knows about its homes into one standardised number per column."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import skew

from listings.valuation.model.leaks import giveaways
from listings.valuation.model.records import Array, Home

PLACE_NAMES = ("postcode", "neighbourhood", "city")
SIZES = ("area", "lot_area", "bedrooms", "bathrooms", "floors")
STANDARD = (*PLACE_NAMES, "property_type", *SIZES, "year_built", "energy_class")
ALWAYS_TEXT = (*PLACE_NAMES, "property_type", "energy_class")
MOST_COLUMNS = 80
FEWEST_VALUES = 10
FEWEST_OF_A_LEVEL = 5


def number(value: Any) -> float:
    try:
        parsed = float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
    return parsed if abs(parsed) < 1e15 else math.nan


def label(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip().casefold()


@dataclass(frozen=True)
class Column:
    """How one column is read. Text is read as the price effect of its level, a list as one column per member."""

    name: str
    member: str | None = None
    levels: dict[str, float] | None = None
    logarithmic: bool = False
    low: float = -1e15
    high: float = 1e15
    mean: float = 0
    deviation: float = 1

    def raw(self, homes: Sequence[Home]) -> Array:
        values = [home.get(self.name) for home in homes]
        if self.member is not None:
            return np.array([self.member in map(label, v) if v and isinstance(v, list) else math.nan for v in values])
        if self.levels is not None:
            return np.array([self.levels.get(label(value), math.nan) for value in values])
        return np.array([math.nan if value is None else number(value) for value in values])

    def standardised(self, raw: Array) -> Array:
        values = np.arcsinh(raw) if self.logarithmic else raw
        reach = 2 * (self.high - self.low)
        plausible = (values >= self.low - reach) & (values <= self.high + reach)
        return np.where(plausible, (np.clip(values, self.low, self.high) - self.mean) / self.deviation, math.nan)


def encode(columns: Sequence[Column], homes: Sequence[Home]) -> Array:
    """A row per home, with NaN for what is unknown or implausible."""
    return np.array([column.standardised(column.raw(homes)) for column in columns]).reshape(-1, len(homes)).T


def learn_columns(homes: Sequence[Home], log_prices: Array) -> tuple[list[Column], list[str]]:
    """The usable columns, standard ones first, and the names of those dropped for giving the price away."""
    values_by_name = defaultdict(list)
    for home in homes:
        for name, value in home.items():
            if value is not None and value != "":
                values_by_name[name].append(value)
    others = sorted(set(values_by_name) - {*STANDARD, "latitude", "longitude"})
    premium = premium_for_size(homes, log_prices)

    found = []
    for name in (*STANDARD, *others):
        if len(values_by_name[name]) >= FEWEST_VALUES:
            for column in readings(name, values_by_name[name], homes, premium):
                raw = column.raw(homes).astype(float)
                if scaled := with_scale(column, raw):
                    found.append((scaled, raw))

    whole = {column.name: raw for column, raw in found if column.member is None}
    leaking = giveaways(whole, log_prices, trusted=STANDARD, sizes=SIZES)
    usable = [(column, raw) for column, raw in found if column.name not in leaking]

    def strength(pair: tuple[Column, Array]) -> float:
        column, raw = pair
        return math.inf if column.name in STANDARD else abs(np.nansum(column.standardised(raw) * premium))

    return [column for column, _ in sorted(usable, key=strength, reverse=True)[:MOST_COLUMNS]], leaking


def premium_for_size(homes: Sequence[Home], log_prices: Array) -> Array:
    """How much dearer each home is than its area alone suggests."""
    areas = Column("area").raw(homes)
    known = areas > 0
    premium = log_prices - np.median(log_prices)
    if known.sum() >= FEWEST_VALUES:
        sizes = np.log(areas[known]) - np.log(areas[known]).mean()
        premium[known] -= sizes * (sizes @ premium[known]) / (sizes @ sizes + 1e-9)
    return np.clip(premium - premium.mean(), -2, 2)


def readings(name: str, values: list[Any], homes: Sequence[Home], premium: Array) -> list[Column]:
    """The columns that these values make: a number, a text, or the commonest members of a list."""
    sample = values[:: len(values) // 500 + 1]
    if np.mean([isinstance(value, list) for value in sample]) > 0.5:
        counts = Counter(label(member) for value in values if isinstance(value, list) for member in value)
        return [Column(name, member) for member, count in counts.most_common(40) if count >= FEWEST_VALUES]
    if name not in ALWAYS_TEXT and np.mean([math.isnan(number(value)) for value in sample]) < 0.2:
        return [Column(name)]
    premiums = defaultdict(list)
    for home, value in zip(homes, premium.tolist(), strict=True):
        premiums[label(home.get(name))].append(value)
    # The added 5 shrinks a rare level towards no effect, so that it cannot memorise its own prices.
    levels = {k: sum(v) / (len(v) + 5) for k, v in premiums.items() if k and len(v) >= FEWEST_OF_A_LEVEL}
    return [Column(name, levels=levels)]


def with_scale(column: Column, raw: Array) -> Column | None:
    """The column with its bounds and scale, or None if it does not vary."""
    known = raw[~np.isnan(raw)]
    if len(known) < FEWEST_VALUES or np.ptp(known) == 0:
        return None
    measured = column.levels is None and len(np.unique(known)) > 10
    logarithmic = bool(measured and known.min() >= 0 and (column.name == "area" or skew(known) > 1))
    if logarithmic:
        known = np.arcsinh(known)
    low, high = np.quantile(known, [0.0005, 0.9995], method="nearest")
    if low == high:
        return None
    known = np.clip(known, low, high)
    scale = map(float, (low, high, known.mean(), known.std()))
    return Column(column.name, column.member, column.levels, logarithmic, *scale)

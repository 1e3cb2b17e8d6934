"""The last stage, which names the price: the default's boosted correction, or one of the paper's baselines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import lightgbm
import numpy as np

from listings.valuation.model.records import Array

PAPER_COLUMNS = ("area", "bedrooms", "bathrooms", "floors")
TREE_SETTINGS: dict[str, dict[str, Any]] = {
    "on_kriged": {"objective": "huber", "learning_rate": 0.09, "feature_fraction": 0.6, "extra_trees": True},
    "on_base": {"objective": "huber", "learning_rate": 0.07, "feature_fraction": 0.4, "num_leaves": 24},
    "tree": {"learning_rate": 1, "num_leaves": 4096, "min_data_in_leaf": 10},
    "forest": {
        "boosting": "rf",
        "num_leaves": 2048,
        "min_data_in_leaf": 3,
        "bagging_fraction": 0.63,
        "bagging_freq": 1,
        "feature_fraction_bynode": 0.5,
    },
    "spread": {"objective": "gamma", "learning_rate": 0.05, "num_leaves": 8, "min_data_in_leaf": 150},
}


@dataclass(frozen=True)
class Trees:
    text: str

    @classmethod
    def fit(cls, kind: str, inputs: Array, target: Array, count: int, **settings: Any) -> "Trees":
        fixed = {"verbose": -1, "num_threads": 1, "max_bin": 127, "force_col_wise": True, "deterministic": True}
        booster = lightgbm.train(TREE_SETTINGS[kind] | fixed | settings, lightgbm.Dataset(inputs, target), count)
        return cls(booster.model_to_string())

    @cached_property
    def booster(self) -> lightgbm.Booster:
        return lightgbm.Booster(model_str=self.text)

    def __call__(self, inputs: Array) -> Array:
        return np.asarray(self.booster.predict(inputs, num_threads=1))


@dataclass(frozen=True)
class Evidence:
    """What the earlier stages know about some homes. Prices are logarithms, with the market's movement taken out."""

    plain: Array
    """The home's own columns and position."""
    sizes: Array
    """The paper's columns, in their own units, after a constant."""
    district: Array
    """What homes around it fetched."""
    closest: Array
    """How far off the base was for the homes most like it."""
    variance: Array
    base: Array
    kriged: Array

    @property
    def coarse(self) -> Array:
        return np.column_stack([self.plain, self.district, self.base])

    @property
    def everything(self) -> Array:
        return np.column_stack([self.coarse, self.closest, self.variance, self.kriged])


@dataclass(frozen=True)
class Blend:
    """Boosted trees on the kriged price, averaged with others on the base, whose mistakes differ."""

    on_kriged: Trees
    on_base: Trees

    @classmethod
    def fit(cls, evidence: Evidence, log_prices: Array) -> "Blend":
        count = min(800, len(log_prices) // 16 + 1)
        bend = 0.7 * float(np.median(abs(log_prices - evidence.kriged))) + 1e-4
        return cls(
            Trees.fit("on_kriged", evidence.everything, log_prices - evidence.kriged, count, alpha=bend),
            Trees.fit("on_base", evidence.coarse, log_prices - evidence.base, count, alpha=bend),
        )

    def __call__(self, evidence: Evidence) -> Array:
        fine = evidence.kriged + self.on_kriged(evidence.everything)
        return 0.7 * fine + 0.3 * (evidence.base + self.on_base(evidence.coarse))


@dataclass(frozen=True)
class Line:
    weights: Array
    lowest: float

    @classmethod
    def fit(cls, evidence: Evidence, log_prices: Array) -> "Line":
        prices = np.exp(log_prices)
        return cls(np.linalg.lstsq(evidence.sizes, prices)[0], float(prices.min()))

    def __call__(self, evidence: Evidence) -> Array:
        # A straight line goes below zero for small homes.
        return np.log(np.maximum(evidence.sizes @ self.weights, self.lowest))


@dataclass(frozen=True)
class PlainTrees:
    trees: Trees

    @classmethod
    def fit(cls, evidence: Evidence, log_prices: Array, kind: str, count: int) -> "PlainTrees":
        return cls(Trees.fit(kind, evidence.plain, log_prices, count))

    def __call__(self, evidence: Evidence) -> Array:
        return self.trees(evidence.plain)


Method = Blend | Line | PlainTrees
METHODS: dict[str, Callable[[Evidence, Array], Method]] = {
    "blend": Blend.fit,
    "linear": Line.fit,
    "tree": partial(PlainTrees.fit, kind="tree", count=1),
    "forest": partial(PlainTrees.fit, kind="forest", count=100),
}

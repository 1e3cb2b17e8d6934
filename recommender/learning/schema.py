"""Turn whatever attributes a site has into numbers."""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from recommender.learning.arrays import Array, State, among

MAX_LABELS, MAX_NUMBERS, MAX_TERMS, MAX_WORDS_READ = 16, 8, 32, 300
MAX_TOKENS = 2**16 - 1
NUMBER_BINS = (4, 16)
CELL_DEGREES = (0.004, 0.016, 0.064, 0.5)
TERM_WEIGHT = 0.6
KEY_FACT = "*"  # a fact whose name starts with this is kept before better-filled ones
WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(slots=True)
class Item:
    """A catalog's record as the recommender sees it. Times are seconds since 1970."""

    id: int
    key: str
    facts: dict[str, Any] = field(default_factory=dict)  # numbers, labels and lists of labels; no unknowns
    text: str = ""
    latitude: float | None = None
    longitude: float | None = None
    listed_at: float | None = None
    added_at: float = 0
    expires_at: float | None = None
    live: bool = True
    market: tuple[str, str] = ("", "")  # the kind of deal and where; an item that differs in both comes last
    twin: str = ""  # equal for two records of one thing
    notes: dict[str, str] = field(default_factory=dict)  # for the catalog's own advisor, not for the models


@lru_cache(maxsize=2**17)
def code(text: str) -> int:
    """A stable number for a label, never 0, which stands for unknown."""
    return zlib.crc32(text.casefold().encode()) >> 1 or 1


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


@dataclass
class Schema:
    """Which facts matter and how they are coded. Fitted once a model, then used for every item, new ones too.

    An item becomes `codes` (one a label or binned number, for exact matches), `ranks` (numbers as shares
    of the catalog below them) and `tokens` (labels, bins, map cells and words that several items share).
    """

    labels: list[str]
    numbers: dict[str, list[float]]  # percentiles
    vocabulary: Array = field(default_factory=lambda: np.empty(0, np.int64))  # token n stands for hash n - 1
    weights: Array = field(default_factory=lambda: np.zeros(1, np.float32))

    @classmethod
    def fit(cls, items: Sequence[Item]) -> "Schema":
        values = defaultdict(list)
        for item in items:
            for name, value in item.facts.items():
                if not isinstance(value, list):
                    values[name].append(value)
        labels: list[str] = []
        numbers: dict[str, list[float]] = {}
        for name, known in sorted(
            values.items(), key=lambda entry: (entry[0][:1] != KEY_FACT, -len(entry[1]), entry[0])
        ):
            numeric = [value for value in known if is_number(value)]
            variety = len(set(map(str, known)))
            if variety < 2:
                continue
            if len(numeric) >= 0.9 * len(known):
                if len(numbers) < MAX_NUMBERS:
                    numbers[name] = np.percentile(numeric, np.arange(101)).tolist()
            elif len(labels) < MAX_LABELS and (variety <= 0.8 * len(known) or len(known) < 20):
                labels.append(name)
        schema = cls(labels, numbers)
        schema._fit_vocabulary(items)
        return schema

    def _fit_vocabulary(self, items: Sequence[Item]) -> None:
        fixed, (_, terms) = self._hashes(items, *self._columns(items)), self._terms(items)
        hashes, counts = np.unique(np.concatenate([fixed[fixed != 0], terms]), return_counts=True)
        shared = np.flatnonzero((counts >= 2) & (counts < max(len(items), 3)))
        kept = np.sort(shared[np.argsort(-counts[shared], kind="stable")[:MAX_TOKENS]])
        self.vocabulary = hashes[kept]
        # Rarity, levelled off so that a word or cell that two items share does not outweigh the town.
        rarity = np.log(1 + len(items) / (counts[kept] + 0.01 * len(items))) - 0.5
        self.weights = np.r_[0, rarity * np.where(self.vocabulary < 0, TERM_WEIGHT, 1)].astype(np.float32)

    def _columns(self, items: Sequence[Item]) -> tuple[Array, Array]:
        labels = np.zeros((len(items), len(self.labels)), np.int32)
        for column, name in enumerate(self.labels):
            labels[:, column] = [code(str(item.facts[name])) if name in item.facts else 0 for item in items]
        ranks = np.zeros((len(items), len(self.numbers)), np.float32)
        for column, (name, percentiles) in enumerate(self.numbers.items()):
            values = np.array([value if is_number(value := item.facts.get(name)) else np.nan for item in items])
            below = np.searchsorted(percentiles, values, "left") + np.searchsorted(percentiles, values, "right")
            ranks[:, column] = np.where(np.isnan(values), np.nan, below / 203)
        return labels, ranks

    def _hashes(self, items: Sequence[Item], labels: Array, ranks: Array) -> Array:
        north, east = positions(items).T
        cells = [np.floor((north + 90) / size) * 100_000 + np.floor((east + 180) / size) for size in CELL_DEGREES]
        bins = [np.floor(ranks * count) for count in NUMBER_BINS]
        values = np.column_stack([labels, np.nan_to_num(np.column_stack([*bins, *cells]) + 1)]).astype(np.int64)
        return np.where(values != 0, values * 64 + np.arange(values.shape[1]), 0)

    def _terms(self, items: Sequence[Item]) -> tuple[Array, Array]:
        """Owners and hashes of the members of lists and the words of text. These hashes are negative."""
        owners: list[int] = []
        hashes: list[int] = []
        for owner, item in enumerate(items):
            found = set(_words("", item.text))
            for name, value in item.facts.items():
                if isinstance(value, list):
                    found.update(code(f"{name}={member}") for member in value)
                elif isinstance(value, str) and len(words := _words(name, value)) > 1:
                    found.update(words)
            hashes += found
            owners += [owner] * len(found)
        return np.array(owners, np.int64), -np.array(hashes, np.int64)

    def _tokens(self, hashes: Array) -> Array:
        return np.where(among(hashes, self.vocabulary), self.vocabulary.searchsorted(hashes) + 1, 0)

    def encode(self, items: Sequence[Item]) -> State:
        labels, ranks = self._columns(items)
        hashes = self._hashes(items, labels, ranks)
        fixed = self._tokens(hashes.ravel()).reshape(hashes.shape)
        owners, hashes = self._terms(items)
        terms = self._tokens(hashes)
        # The most telling terms are neither in every text nor in hardly any.
        order = np.lexsort((terms, np.where(terms, abs(self.weights[terms] - 2.5 * TERM_WEIGHT), np.inf), owners))
        owners, terms = owners[order], terms[order]
        slots = np.arange(len(owners)) - owners.searchsorted(owners)
        bag = np.zeros((len(items), MAX_TERMS), np.int64)
        bag[owners[slots < MAX_TERMS], slots[slots < MAX_TERMS]] = terms[slots < MAX_TERMS]
        tokens = np.sort(np.column_stack([fixed, bag]), axis=1)[:, ::-1].astype(np.uint16)
        return {
            "codes": np.column_stack([labels, np.nan_to_num(np.floor(ranks * 8) + 1)]).astype(np.int32),
            "ranks": ranks,
            "tokens": tokens,
            "norms": np.sqrt((self.weights[tokens] ** 2).sum(1)) + np.float32(1e-6),
        }


@lru_cache(maxsize=4096)
def _words(source: str, text: str) -> tuple[int, ...]:
    return tuple(code(f"{source}:{word}") for word in WORD.findall(text)[:MAX_WORDS_READ])


def positions(items: Sequence[Item]) -> Array:
    return np.array([(item.latitude, item.longitude) for item in items], float).reshape(-1, 2)

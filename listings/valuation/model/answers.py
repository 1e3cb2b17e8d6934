"""What a model answers. Pages import this without paying for scipy and LightGBM."""

from dataclasses import dataclass
from enum import Enum, auto

from listings.valuation.model.records import Array

# Factors that are not columns. No column's name starts with a colon.
LOCATION, NEIGHBOURS, MOVEMENT, OTHER = ":location", ":neighbours", ":movement", ":other"
FEWEST_RECORDS = 30
FEWEST_COMPARABLES = 5


@dataclass(frozen=True)
class Estimate:
    price: float
    low: float
    high: float
    typical: float
    factors: dict[str, float]
    """In money. Added to the typical home's price, they make this one's."""
    vector: Array
    """For finding comparables."""


class Refusal(Enum):
    NO_MARKET = auto()
    NO_POSITION = auto()
    TOO_FAR = auto()
    SIZE = auto()
    TYPE = auto()
    DATE = auto()

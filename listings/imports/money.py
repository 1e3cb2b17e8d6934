"""Prices and currencies as feeds write them."""

import re
from typing import Any

from babel.numbers import list_currencies

from foundation.imports.columns import NO_VALUE, Column, Number, Spelling
from foundation.imports.mapping import Mapping
from foundation.imports.numbers import SIGNS, readings
from foundation.imports.reports import Stopped, quoted

CURRENCIES = list_currencies()
SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "thousands": 1e3, "millions": 1e6, "billions": 1e9}
SCALES |= {"k": 1e3, "m": 1e6, "bn": 1e9, "lakh": 1e5, "crore": 1e7, "trieu": 1e6, "ty": 1e9}
SCALES |= {"triệu": 1e6, "tỷ": 1e9}
UNITS = SCALES | {code.lower(): 1 for code in sorted(CURRENCIES)} | {"euros": 1}
ON_REQUEST = re.compile(
    r"poa|p\.o\.a\.?|(price )?(on|upon) (request|application)|(prix )?sur demande|auf anfrage", re.I
)
# Rents are stored by the month and stays by the night, so these add nothing.
PERIOD = re.compile(r"\s*(pcm|(/|per |a )\s*(month|mo|mois|mes|night|nuit))$")


def _currency_word(word: str) -> bool:
    return word in SIGNS or word.upper() in CURRENCIES


class Price(Number):
    def read(self, value: Any, spelling: Spelling) -> float | None:
        return None if isinstance(value, str) and ON_REQUEST.fullmatch(value) else super().read(value, spelling)

    def unit_of(self, affix: str, otherwise: float) -> float:
        words = re.sub(r"(?<=[km])(?=[€$£])", " ", PERIOD.sub("", affix)).split()
        rest = " ".join(word for word in words if not _currency_word(word))
        if rest and rest not in SCALES:
            raise ValueError(f"{quoted(affix)} is not a currency")
        return SCALES[rest] if rest else otherwise


class Currency(Column):
    def read(self, value: Any, spelling: Spelling) -> str | None:
        text = str(value).strip()
        if not _currency_word(text.lower()):
            if text.lower() in NO_VALUE:
                return None
            raise ValueError(f"{quoted(text)} is not a currency code such as EUR")
        return SIGNS.get(text.lower(), text.upper()) or None


def currency_in(words: list[str]) -> str:
    return next((SIGNS.get(word, word.upper()) for word in words if _currency_word(word)), "")


def take_currency_from_price(values: dict[str, Any], row: dict[str, Any]) -> None:
    price = row.get("price")
    if isinstance(price, str) and not values.get("currency") and (code := currency_in(readings(price)[1].split())):
        values["currency"] = code


def check_prices(mapping: Mapping) -> None:
    """Take the currency from a header such as "Price (€)", and stop at homes that seem to sell for 8.6."""
    header = mapping.headers.get("price")
    if not header:
        return
    if not mapping.has("currency") and (code := currency_in(re.findall(r"[^\s()\[\]_]+", header.lower()))):
        mapping.defaults["currency"] = code
    if mapping.has("offer") or "currency" in mapping.headers or mapping.spellings["price"].unit:
        return
    found = [readings(str(value)) for value in mapping.evidence[header].examples]
    prices = [max(values.values()) for values, affix in found if values and not affix]
    if len(prices) >= 5 and max(prices) < 1000 and any(price % 1 for price in prices):
        raise Stopped(
            f"Prices such as {max(prices, key=lambda price: price % 1):g} are too low for homes on sale. "
            "Give their unit, such as "
            "--unit price=million (price=1 if they are right), or say what they are for: --set offer=stay."
        )

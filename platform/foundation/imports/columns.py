"""The kinds of column. Each reads a cell, or a value of JSON or Python, and raises ValueError with the cause."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from datetime import date, datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import orjson
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator, validate_email

from foundation.imports.dates import aware, read_moment
from foundation.imports.numbers import read_amount
from foundation.imports.reports import quoted

MAX_TEXT = 100_000
MAX_ITEMS = 500
BLANKS = {"", "-", "--", "---", "–", "—", "?", "n/a", "#n/a", "n.a.", "null", "nan", "\\n"}
NO_VALUE = BLANKS | {"na", "none", "unknown", "nc", "tbc", "tbd"}
"""Blank where a number or a date is expected. As text, NA is Namibia and None is an answer."""
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\ufeff\ud800-\udfff]")
WEB_ADDRESS = re.compile(r"(?:https?://[^\s/]+|/(?![/\\]))\S*", re.IGNORECASE)


@dataclass(frozen=True)
class Spelling:
    """How one column of one file is written."""

    decimal: str = ""
    dates: str = ""
    unit: float | None = None


def plain(name: str) -> str:
    """A header or keyword without its case, accents and punctuation: "Surface (m²)" is "surface m2"."""
    letters = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


def as_text(value: Any, limit: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        if isinstance(value, bool) or not isinstance(value, Real | Decimal):
            raise ValueError("must be text")
        value = str(value).removesuffix(".0")
    if not value.isprintable():
        value = UNPRINTABLE.sub("", value).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if len(value) > limit:
        raise ValueError(f"is longer than {limit:,} characters")
    return unicodedata.normalize("NFC", value).strip()


@dataclass
class Column:
    name: str
    aliases: str = ""
    """Other headers that mean this column, the likeliest first, between commas."""
    _: KW_ONLY
    required: bool = False
    minor: bool = False
    """In a file, a bad value is left out with a warning, and the row still loads."""
    stored_as: str = ""
    units: Mapping[str, float] = field(default_factory=dict)
    limit: int = MAX_TEXT

    def __post_init__(self) -> None:
        self.stored_as = self.stored_as or self.name

    def read(self, value: Any, spelling: Spelling) -> Any:
        """The value to store, or None for unknown."""
        text = as_text(value, self.limit)
        return None if text.lower() in BLANKS else text


class Code(Column):
    """An id or a postcode. It keeps its leading zeros, and loses the ".0" that data tools give whole numbers."""

    def read(self, value: Any, spelling: Spelling) -> str | None:
        text = super().read(value, spelling)
        return text[:-2] if text and text.endswith(".0") and text[:-2].isdigit() else text


@dataclass
class Choice(Column):
    options: Mapping[str, str] = field(default_factory=dict)
    """Each stored value, with other words for it between commas."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.meanings = {
            plain(word): option
            for option, words in self.options.items()
            for word in [option, *words.split(",")]
            if word
        }

    def read(self, value: Any, spelling: Spelling) -> str | None:
        text = as_text(value)
        meaning = self.meanings.get(text) or self.meanings.get(plain(text))
        if not meaning and text.lower() not in NO_VALUE:
            raise ValueError(f"{quoted(text)} is not one of {', '.join(self.options)}")
        return meaning


@dataclass
class Flag(Column):
    def read(self, value: Any, spelling: Spelling) -> bool | None:
        answer = value if isinstance(value, bool) else YES_OR_NO.read(value, spelling)
        return None if answer is None else answer in (True, "yes")


@dataclass
class Number(Column):
    low: float = 0
    high: float = 1e9
    decimals: int = 2
    zero_is_unknown: bool = False

    def read(self, value: Any, spelling: Spelling) -> float | None:
        unit = spelling.unit or 1
        if isinstance(value, str):
            text = value.strip()
            if text.lower() in NO_VALUE:
                return None
            number, affix = read_amount(text, spelling.decimal)
            if affix:
                unit = self.unit_of(affix, unit)
        elif isinstance(value, bool) or not isinstance(value, Real | Decimal):
            raise ValueError("must be a number")
        else:
            number = float(str(value))  # by way of text, a huge integer is infinite and no error
        number = round(number * unit, self.decimals or 6)
        if number == 0 and self.zero_is_unknown:
            return None
        if not self.low <= number <= self.high:
            raise ValueError(f"{quoted(value)} is not between {self.low:.0f} and {self.high:.0f}")
        if self.decimals == 0 and number % 1:
            raise ValueError(f"{quoted(value)} is not a whole number")
        return number if self.decimals else int(number)

    def unit_of(self, affix: str, otherwise: float) -> float:
        if (unit := self.units.get(plain(affix) or affix)) is None:
            raise ValueError(f"{quoted(affix)} is not a unit of {self.name}")
        return unit


@dataclass
class Degrees(Number):
    decimals: int = 10

    def read(self, value: Any, spelling: Spelling) -> float | None:
        # Degrees have no thousands, so whichever mark there is starts the decimals.
        return super().read(value, COMMA if isinstance(value, str) and "," in value else POINT)


class Moment(Column):
    def read(self, value: Any, spelling: Spelling) -> date | None:
        written = self.as_written(value, spelling)
        return written and aware(written)

    def as_written(self, value: Any, spelling: Spelling) -> datetime | None:
        text = value.isoformat() if isinstance(value, date) else as_text(value)
        return None if text.lower() in NO_VALUE else read_moment(text, spelling.dates)


class Day(Moment):
    def read(self, value: Any, spelling: Spelling) -> date | None:
        written = self.as_written(value, spelling)
        return written and written.date()


@dataclass
class Items(Column):
    """A list. In a cell, the first of `separators` that occurs is the one that parts the items."""

    separators: str = "|;\n,"

    def read(self, value: Any, spelling: Spelling) -> list[str] | None:
        if isinstance(value, str) and value.startswith("["):
            with suppress(orjson.JSONDecodeError):
                value = orjson.loads(value)
        items = value if isinstance(value, list | tuple) else self.split(as_text(value))
        if len(items) > MAX_ITEMS:
            raise ValueError(f"has more than {MAX_ITEMS} items")
        texts = (as_text(item, self.limit) for item in items if item is not None)
        return list(dict.fromkeys(text for text in texts if text.lower() not in BLANKS)) or None

    def split(self, text: str) -> list[str]:
        return next((text.split(mark) for mark in self.separators if mark in text), [text])


class Photos(Items):
    def read(self, value: Any, spelling: Spelling) -> list[str] | None:
        addresses = [address.replace(" ", "%20") for address in super().read(value, spelling) or []]
        for address in addresses:
            if not WEB_ADDRESS.fullmatch(address) or len(address) > self.limit:
                raise ValueError(f"{quoted(address)} is not a web address")
        return addresses or None

    def split(self, text: str) -> list[str]:
        return re.split(r"[|\n]|[\s,;](?=https?://)", re.sub(r"[,;] (?=https?://)", "|", text))


class Website(Column):
    def read(self, value: Any, spelling: Spelling) -> str | None:
        if not (text := super().read(value, spelling)):
            return None
        address = as_text((text if "://" in text else f"https://{text}").replace(" ", "%20"), self.limit)
        try:
            URLValidator(schemes=["http", "https"])(address)
        except ValidationError:
            raise ValueError(f"{quoted(text)} is not a web address") from None
        return address


class Email(Column):
    def read(self, value: Any, spelling: Spelling) -> str | None:
        if text := super().read(value, spelling):
            try:
                validate_email(text)
            except ValidationError:
                raise ValueError(f"{quoted(text)} is not an e-mail address") from None
        return text


class Translations(Column):
    """Texts by language, then by field: {"fr": {"description": "…"}}."""

    def read(self, value: Any, spelling: Spelling) -> dict[str, dict[str, str]] | None:
        if isinstance(value, str):
            with suppress(orjson.JSONDecodeError):
                value = orjson.loads(value)
        if not isinstance(value, dict) or not all(isinstance(texts, dict) for texts in value.values()):
            raise ValueError('must be texts by language, such as {"fr": {"description": "…"}}')
        kept = {
            as_text(language, 12).lower(): {as_text(name, 20): as_text(text) for name, text in texts.items() if text}
            for language, texts in value.items()
        }
        return {language: texts for language, texts in kept.items() if texts} or None


YES_OR_NO = Choice("", options={"yes": "y, true, 1", "no": "n, false, 0"})
POINT, COMMA = Spelling(decimal="."), Spelling(decimal=",")

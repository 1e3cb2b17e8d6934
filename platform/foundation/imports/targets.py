"""What each app declares: the columns of a catalog, and the formats it comes in."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.utils.module_loading import autodiscover_modules

from foundation.imports.columns import Choice, Code, Column, Degrees, Moment, Photos, Translations
from foundation.imports.reports import Report, Row

if TYPE_CHECKING:
    from foundation.imports.mapping import Mapping
    from foundation.models import Record


@dataclass(frozen=True)
class Format:
    """A kind of file that is not a table. `recognises` gets the file and its first bytes."""

    name: str
    recognises: Callable[[Path, bytes], bool]
    read: Callable[[Path, Report], Iterator[Row]]


@dataclass(frozen=True)
class Layout:
    """A publisher's table, known by some of its headers. `convert` gets cells by `plain` header."""

    name: str
    headers: set[str]
    convert: Callable[[Iterable[Row], Report], Iterator[Row]]


@dataclass
class Shape:
    """The columns that a file may have."""

    name: str
    columns: Sequence[Column]
    formats: Sequence[Format] = ()
    layouts: Sequence[Layout] = ()
    ignored: str = ""
    """A pattern for the headers, in lower case, that are left out."""
    check: Callable[["Mapping"], None] = lambda mapping: None
    """Raises `Stopped` if the file as a whole cannot mean what it seems to."""

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def required(self) -> list[Column]:
        return [column for column in self.columns if column.required]


@dataclass
class Target(Shape):
    """A catalog's shape. Any further column becomes an attribute."""

    model: type[Any] = field(kw_only=True)
    complete_row: Callable[[dict[str, Any], dict[str, Any]], None] = lambda values, row: None
    """Adds to the cleaned values what follows from the row as a whole."""

    def __post_init__(self) -> None:
        for column in self.columns:
            stored = self.fields[column.stored_as]
            column.limit = getattr(stored, "base_field", stored).max_length or column.limit
        _targets[self.name] = self

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The model's fields that the database does not fill by itself."""
        return {
            stored.attname: stored
            for stored in self.model._meta.concrete_fields
            if not (stored.primary_key or stored.generated or stored.attname == "created_at")
        }

    @property
    def archives(self) -> bool:
        """Whether a record can leave its feed and stay stored. One without a status can only be deleted."""
        return "status" in self.by_name

    @cached_property
    def unknown(self) -> dict[str, Any]:
        """What each field holds when nothing is known."""
        return {name: stored.get_default() for name, stored in self.fields.items()}


_targets: dict[str, Target] = {}


def all_targets() -> dict[str, Target]:
    """Those that the apps declare in their `imports` modules."""
    autodiscover_modules("imports")
    return _targets


def target_of(model: type["Record"]) -> Target:
    return next(target for target in all_targets().values() if target.model is model)


STATUSES = {
    "live": "active, pre on market, available, published, open, online, for sale, for rent, new, coming soon",
    "withdrawn": "inactive, off market, unavailable, closed, cancelled, canceled, expired, draft, pending, contingent, "
    "active under contract, under offer, under contract, reserved",
    "sold": "let, rented, leased, vendu, vendido, verkauft",
    "archived": "",
}


def identifier(aliases: str) -> Column:
    return Code("id", aliases, required=True, stored_as="key")


def position(*, required: bool) -> list[Column]:
    north, east = {"°": 1, "n": 1, "s": -1}, {"°": 1, "e": 1, "w": -1}
    return [
        Degrees("latitude", "lat, latitud, latitudine, breitengrad", low=-90, high=90, units=north, required=required),
        Degrees(
            "longitude",
            "lon, lng, long, longitud, longitudine, langengrad",
            low=-180,
            high=180,
            units=east,
            required=required,
        ),
    ]


def photos() -> Column:
    return Photos("photos", "photo, images, image, pictures, photo urls, image urls, photo url, image url", minor=True)


def offered() -> list[Column]:
    """The columns of records that visitors browse."""
    return [
        Choice("status", "listing status", options=STATUSES),
        Moment("expires_at", "expires, expiry date, expiration date, valid until"),
        Translations("translations"),
    ]

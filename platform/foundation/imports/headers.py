"""Which column a header means."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from foundation.imports.columns import Column, plain
from foundation.imports.options import ATTRIBUTE, IGNORE, Options
from foundation.imports.reports import Stopped
from foundation.imports.targets import Shape


class Meaning(NamedTuple):
    rank: int
    """Of two headers that mean one column, the lower rank gets it."""
    column: Column
    unit: str = ""


def squeezed(header: str) -> str:
    """The same for "Year built", "year_built" and "YearBuilt"."""
    return plain(header).replace(" ", "")


class Headers:
    def __init__(self, shape: Shape, options: Options) -> None:
        self.shape = shape
        self.chosen = {header.casefold(): name for header, name in options.columns.items()}
        self.meanings: dict[str, Meaning] = {}
        for column in shape.columns:
            for rank, name in enumerate([column.name, *filter(None, column.aliases.split(","))]):
                self.meanings[squeezed(name)] = Meaning(rank, column)
        self.published = {squeezed(header) for layout in shape.layouts for header in layout.headers}

    def is_known(self, header: str) -> bool:
        return header.casefold() in self.chosen or squeezed(header) in self.published or bool(self.guess(header))

    def is_ignored(self, header: str) -> bool:
        if choice := self.chosen.get(header.casefold()):
            return choice == IGNORE
        return bool(self.shape.ignored and re.search(self.shape.ignored, header.lower()))

    def guess(self, header: str) -> Meaning | None:
        """By name, or by name and unit: "Living area (sq ft)"."""
        words = plain(header).split()
        for cut in range(len(words), 0, -1):
            if meaning := self.meanings.get("".join(words[:cut])):
                unit = " ".join(words[cut:]).removeprefix("in ").removeprefix("en ")
                if not unit:  # "sqft" is a name and a unit at once
                    whole = " ".join(words)
                    return meaning._replace(unit=whole if whole in meaning.column.units and meaning.rank else "")
                if unit in meaning.column.units:
                    return meaning._replace(rank=meaning.rank + 1, unit=unit)
        return None

    def assign(self, headers: Iterable[str]) -> dict[str, Meaning]:
        """At most one header for each column. The operator's choices come first."""
        candidates = []
        for header in headers:
            guess, choice = self.guess(header), self.chosen.get(header.casefold())
            if choice == ATTRIBUTE or self.is_ignored(header):
                continue
            if choice:
                column = self.column(choice)
                words = plain(header).split()
                endings = (" ".join(words[cut:]) for cut in range(len(words)))
                candidates.append((header, Meaning(-1, column, next(filter(column.units.get, endings), ""))))
            elif guess:
                candidates.append((header, guess))
        best: dict[str, tuple[str, Meaning]] = {}
        for header, meaning in sorted(candidates, key=lambda candidate: candidate[1].rank):
            other, taken = best.setdefault(meaning.column.name, (header, meaning))
            if other != header and taken.rank == meaning.rank <= 0:
                raise Stopped(f"Both {other!r} and {header!r} mean {meaning.column.name}. Map one to {IGNORE}.")
        return dict(best.values())

    def column(self, name: str) -> Column:
        if name not in self.shape.by_name:
            raise Stopped(f"{name!r} is not a column of {self.shape.name}: {', '.join(self.shape.by_name)}.")
        return self.shape.by_name[name]

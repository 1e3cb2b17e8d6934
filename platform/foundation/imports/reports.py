"""What an import has to say: counts, problems by line, and the errors that stop it."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_PROBLEMS = 100_000
Row = tuple[int, dict[str, Any]]
"""A line number, and the cells by header."""


class Stopped(Exception):
    """The import cannot go on, and has changed nothing. The message is for the operator."""


class Held(Stopped):
    """The file is readable, but a person should look before it is applied."""


class Ambiguous(Exception):
    """A value has two readings, and nothing in the file decides between them."""


class Invalid(Exception):
    """A row cannot be stored."""

    def __init__(self, errors: dict[str, str]) -> None:
        super().__init__("; ".join(f"{name}: {cause}" for name, cause in errors.items()))
        self.errors = errors


class Problem(NamedTuple):
    line: int
    outcome: str
    cause: str


@dataclass
class Report:
    """`counts` are by outcome: created, updated, unchanged, archived, deleted, refused, skipped and warning."""

    progress: Callable[[str, float], None] = lambda stage, share: None
    format: str = ""
    numbered: str = ""
    """What the line numbers count, in a format that has no lines to speak of."""
    credits: tuple[str, ...] = ()
    """Attributes that the format's licence wants shown."""
    shrinks: bool = False
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    possible_ids: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    preview: list[dict[str, Any]] = field(default_factory=list)

    def refuse_unread(self, line: int, cause: str, cells: Iterable[object]) -> None:
        """For a row whose id cannot be told. Any of its cells may be the id of a record that is still in the feed."""
        self.add(line, "refused", cause)
        self.possible_ids.update(str(cell).removesuffix(".0") for cell in cells if len(str(cell)) <= 200)

    def add(self, line: int, outcome: str, cause: object) -> None:
        self.counts[outcome] += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(Problem(line, outcome, str(cause)))

    def remarks(self) -> list[str]:
        numbering = [f"Line numbers count the file's {self.numbered}."] if self.numbered and self.problems else []
        return numbering + self.notes

    def problems_csv(self) -> str:
        """Every cause starts with our own words, so no cell is a formula."""
        text = io.StringIO()
        csv.writer(text).writerows([Problem._fields, *sorted(self.problems)])
        return text.getvalue()

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {outcome}" for outcome, count in totals(self.counts).items())


def totals(counts: Mapping[str, int]) -> dict[str, int]:
    """The counts worth showing, in order."""
    always = {outcome: counts.get(outcome, 0) for outcome in ("created", "updated", "unchanged", "refused")}
    return always | {outcome: counts[outcome] for outcome in ("archived", "deleted", "skipped") if counts.get(outcome)}


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:60]}…")

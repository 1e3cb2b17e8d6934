"""What an evaluation finds, in a form that prints as text and plots in a report."""

import math
import textwrap
from dataclasses import dataclass
from typing import Literal

from recommender.learning.protocols.metrics import Estimate

Cell = Estimate | float | str
NOTE_WIDTH = 100


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: dict[str, list[Cell]]  # by method
    note: str = ""
    plot: Literal["lines", "bars"] | None = None  # a line a method across the columns, or a panel a column
    decimals: int = 1

    def texts(self) -> dict[str, list[str]]:
        return {name: [self._text(cell) for cell in cells] for name, cells in self.rows.items()}

    def _text(self, cell: Cell) -> str:
        if isinstance(cell, Estimate):
            return f"{self._text(cell.mean)} ±{self._text(cell.margin)}"
        if isinstance(cell, str):
            return cell
        return "?" if math.isnan(cell) else f"{cell:.{self.decimals}f}"

    def __str__(self) -> str:
        lines = [["", *self.columns], *([name, *texts] for name, texts in self.texts().items())]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        body = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines]
        return "\n".join([self.title, *body, *textwrap.wrap(self.note, NOTE_WIDTH)])

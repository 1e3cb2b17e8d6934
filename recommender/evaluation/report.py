"""Tables and their plots as one HTML file that loads nothing else."""

import base64
from io import BytesIO

import numpy as np
from django.template.loader import render_to_string
from matplotlib import colormaps
from matplotlib.figure import Figure

from recommender.learning.arrays import Array
from recommender.learning.protocols.metrics import Estimate
from recommender.learning.protocols.tables import Table

COLOURS = colormaps["tab10"]
MARKERS = "os^Dv"


def render(title: str, tables: list[Table]) -> str:
    """Summaries come first, and the curves behind them after."""
    ordered = sorted(tables, key=lambda table: table.plot == "lines")
    sections = [{"table": table, "plot": table.plot and _plot(table)} for table in ordered]
    return render_to_string("evaluation/report.html", {"title": title, "sections": sections})


def _plot(table: Table) -> str:
    cells = [
        [cell if isinstance(cell, Estimate) else Estimate(float(cell), np.nan) for cell in row]
        for row in table.rows.values()
    ]
    means = np.array([[cell.mean for cell in row] for row in cells])
    margins = np.array([[cell.margin for cell in row] for row in cells])
    figure = (_lines if table.plot == "lines" else _bars)(table, means, margins)
    figure.savefig(image := BytesIO(), format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def _lines(table: Table, means: Array, margins: Array) -> Figure:
    figure = Figure((9, max(3.2, 0.23 * len(means))), layout="constrained")
    axes = figure.subplots()
    for number, (name, line, margin) in enumerate(zip(table.rows, means, margins, strict=True)):
        colour, marker = COLOURS(number % COLOURS.N), MARKERS[number // COLOURS.N % len(MARKERS)]
        axes.plot(table.columns, line, color=colour, marker=marker, label=name)
        axes.fill_between(table.columns, line - margin, line + margin, color=colour, alpha=0.12, linewidth=0)
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def _bars(table: Table, means: Array, margins: Array) -> Figure:
    figure = Figure((9, 0.8 + 0.28 * len(means)), layout="constrained")
    panels = figure.subplots(1, len(table.columns), sharey=True, squeeze=False)[0]
    for axes, column, values, margin in zip(panels, table.columns, means.T, margins.T, strict=True):
        axes.barh(list(table.rows), values, xerr=margin, color=COLOURS(np.arange(len(values)) % COLOURS.N))
        axes.set_title(column, fontsize=10)
        axes.set_xlim(left=min(0, values.min()))
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    return figure

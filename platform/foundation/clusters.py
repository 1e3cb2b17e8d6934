"""Group positions into map markers on the server, so that a browser never gets more than a screenful."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F, Min, QuerySet, Value
from django.db.models.functions import Floor

Box = tuple[float, float, float, float]
DOT_PIXELS = 7
MOST_DOTS_DOWN = 250
# In dots: the side of a block, and the least gap between markers. A few records get more markers to themselves.
CROWDED, ROOMY = (4, 12), (2, 8)
FEW = 600
SAMPLE = 400


class Cell(NamedTuple):
    x: int
    y: int
    records: int
    first: int


@dataclass
class Cluster:
    """Its first cell is its fullest, and is where it is drawn: a mean could fall in the river."""

    cells: list[Cell]

    @property
    def records(self) -> int:
        return sum(cell.records for cell in self.cells)


@dataclass
class Grid:
    """Cells that are square on the screen. They keep their places while the map is dragged."""

    across: float
    down: float

    @classmethod
    def over(cls, view: Box, pixels: int) -> "Grid":
        west, south, east, north = view
        span = east - west + 360 * (east < west)
        across = float(f"{max(span, 1e-5) * DOT_PIXELS / pixels:.2g}")
        down = across * max(math.cos(math.radians(round((south + north) / 2))), 0.1)
        return cls(across, max(down, (north - south) / MOST_DOTS_DOWN))

    def cells(self, records: QuerySet, latitude: str, longitude: str) -> list[Cell]:
        grouped = records.order_by().values_list(Floor(F(longitude) / self.across), Floor(F(latitude) / self.down))
        counted = grouped.annotate(records=Count("*"), first=Min("id"))
        return [Cell(int(x), int(y), *rest) for x, y, *rest in counted]

    def centre(self, cell: Cell) -> list[float]:
        return [round((cell.y + 0.5) * self.down, 6), round((cell.x + 0.5) * self.across, 6)]

    def box(self, cells: list[Cell]) -> Box:
        xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
        west, east = max(min(xs) * self.across, -180), min((max(xs) + 1) * self.across, 180)
        return west, max(min(ys) * self.down, -90), east, min((max(ys) + 1) * self.down, 90)


def clustered(cells: list[Cell]) -> list[Cluster]:
    """Fullest first, each block of cells joins the nearest cluster that its marker would crowd, or starts one."""
    side, least_gap = ROOMY if sum(cell.records for cell in cells) <= FEW else CROWDED
    blocks: dict[tuple[int, int], list[Cell]] = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: (-cell.records, cell.first)):
        blocks[cell.x // side, cell.y // side].append(cell)
    clusters: dict[tuple[int, int], Cluster] = {}
    for block in sorted(blocks.values(), key=lambda block: -sum(cell.records for cell in block)):
        spot = block[0][:2]
        gap, nearest = min(((math.dist(spot, other), other) for other in clusters), default=(least_gap, spot))
        clusters.setdefault(nearest if gap < least_gap else spot, Cluster([])).cells.extend(block)
    return list(clusters.values())


def extent(records: QuerySet, latitude: str, longitude: str) -> Box | None:
    """A box around nearly all of a sample, so that one misplaced record does not zoom the map out to the globe."""
    shuffled = records.filter(**{f"{latitude}__isnull": False, f"{longitude}__isnull": False})
    positions = list(shuffled.order_by(F("id") * Value(40503) % 65537).values_list(latitude, longitude)[:SAMPLE])
    if not positions:
        return None
    norths, easts = map(sorted, zip(*positions, strict=True))
    strays = len(positions) // 80
    return easts[strays], norths[strays], easts[-1 - strays], norths[-1 - strays]

"""An icon for each class of place, and a scrap of contour map around it for a place without photos."""

import functools
import math
import zlib
from random import Random
from typing import Any

from django.utils.safestring import SafeString

from foundation.drawing import PALETTES, circle, line, picture, shape
from tourism.models import Place
from tourism.ontology import store
from tourism.ontology.graph import Node

# A class takes the first icon of itself or an ancestor, or else its kind's.
CLASS_ICONS = {
    "Museum": "museum",
    "Library": "book",
    "SchoolOrTrainingCentre": "book",
    "ParkAndGarden": "tree",
    "ReligiousSite": "dome",
    "CafeOrTeahouse": "cup",
    "Bakery": "cup",
    "BarOrPub": "glass",
    "BistroOrWineBar": "glass",
    "NightClub": "glass",
    "Store": "bag",
    "PlayArea": "ball",
    "MedicalPlace": "cross",
    "NaturalHeritage": "hills",
    "CityHeritage": "map",
    "ArcheologicalSite": "arch",
    "RemembranceSite": "arch",
    "Bridge": "arch",
}
# An icon, and the number of a palette.
KINDS = {
    "culture": ("tower", 2),
    "nature": ("tree", 1),
    "leisure": ("ticket", 5),
    "sport": ("ball", 1),
    "food": ("food", 0),
    "shop": ("bag", 4),
    "lodging": ("bed", 3),
    "transport": ("train", 2),
}
OTHER = ("pin", 3)


def icon_of(node: Node) -> str:
    line_of_descent = store.current().ancestors[node.name] | {node.name}
    own = (icon for name, icon in CLASS_ICONS.items() if name in line_of_descent)
    return next(own, KINDS.get(node.kind, OTHER)[0])


def marker_of(place: Place) -> dict[str, Any]:
    icon = icon_of(store.class_of(place.categories))
    return {"at": [place.latitude, place.longitude], "title": place.name, "icon": icon, "url": place.get_absolute_url()}


@functools.lru_cache(maxsize=2048)
def drawn(icon: str, palette: int, seed: int, width: int) -> SafeString:
    chance, colours, middle = Random(seed), PALETTES[palette], width // 2
    swells = [chance.uniform(0.72, 1.28) for _corner in range(7)]
    drift_x, drift_y = chance.uniform(-0.25, 0.25), chance.uniform(-0.2, 0.2)

    def contour(size: int) -> str:
        """A smooth loop through the middles of a polygon's sides."""
        corners = [
            (
                middle + size * (1.25 * swell * math.cos(math.tau * n / 7) + drift_x),
                100 + size * (swell * math.sin(math.tau * n / 7) + drift_y),
            )
            for n, swell in enumerate(swells)
        ]
        middles = [
            f"{(a + c) / 2:.0f} {(b + d) / 2:.0f}"
            for (a, b), (c, d) in zip(corners, corners[1:] + corners[:1], strict=True)
        ]
        return f"M{middles[-1]}" + "".join(
            f"Q{x:.0f} {y:.0f} {to}" for (x, y), to in zip(corners, middles, strict=True)
        )

    symbol = (
        f'<use href="#i-{icon}" x="{middle - 21}" y="79" width="42" height="42" fill="none" stroke="{colours.light}" '
        'stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/>'
    )
    contours = line("".join(map(contour, range(88, middle + 90, 21))), colours.haze, 1.5)
    shapes = [shape(contour(67), colours.haze), contours, circle(middle, 100, 36, colours.strong), symbol]
    return picture(colours.sky, shapes, width, anchor="YMid")


def drawing_of(place: Place, width: int = 300) -> SafeString:
    node = store.class_of(place.categories)
    icon = icon_of(node)
    palette = KINDS["nature" if icon in ("tree", "hills") else node.kind][1] if node.kind in KINDS else OTHER[1]
    return drawn(icon, palette, zlib.crc32(place.key.encode()) % 60, width)

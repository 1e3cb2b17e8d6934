"""A street, a house or a room for a listing without photos: the same one each time, and plainly not a photo."""

import functools
import re
import zlib
from collections.abc import Callable
from random import Random

from django.utils.safestring import SafeString

from foundation.drawing import PALETTES, Palette, circle, line, picture, rectangle, shape
from listings.models import Home

GROUND = 186
Scene = Callable[[Random, Palette, int], list[str]]


def tree(x: float, size: float, colours: Palette) -> str:
    crown = circle(x, GROUND - size * 1.9, size, colours.leaf)
    return crown + line(f"M{x:g} {GROUND}v{-size * 1.9:g}m0 {size * 0.7:g}l5-5", colours.ink, 2)


def building(chance: Random, x: int, bays: int, wall: str, colours: Palette) -> str:
    floors, width = chance.randint(2, 5), bays * 17 + 9
    top = GROUND - 30 - floors * 21
    roof = chance.choice(
        [
            shape(f"M{x} {top}l7-15h{width - 14}l7 15z", colours.ink) + rectangle(x + 12, top - 22, 6, 8, colours.ink),
            rectangle(x - 2, top - 5, width + 4, 5, colours.ink),
            shape(f"M{x} {top + 1}v-1l{width / 2:g}-22 {width / 2:g} 22v1z", wall),
        ]
    )
    glass = colours.ink if wall == colours.light else colours.light
    # Each dash of a thick line is a window.
    windows = "".join(f"M{x + 9} {top + 16 + 21 * floor}h{width - 16}" for floor in range(floors))
    door = shape(f"M{x + 7 + 17 * chance.randrange(bays)} {GROUND}v-15a6 6 0 0 1 12 0v15z", colours.ink)
    return rectangle(x, top, width, GROUND - top, wall) + roof + line(windows, glass, 12, "8 9") + door


def skyline(chance: Random, start: int, end: int, bottom: int, highest: int) -> str:
    steps = "".join(
        f"V{bottom - chance.randint(highest // 3, highest)}H{min(x + 30, end)}" for x in range(start, end, 30)
    )
    return f"M{start} {bottom}{steps}V{bottom}z"


def street(chance: Random, colours: Palette, width: int) -> list[str]:
    shapes = [circle(chance.randint(30, width - 30), 44, 20, colours.light)]
    shapes.append(shape(skyline(chance, 0, width, GROUND, 125), colours.haze))
    walls = chance.sample([colours.strong, colours.light, colours.middle], 3)
    x, trees = chance.randint(-10, 35), []
    while x < width - 55:
        bays = chance.randint(2, 4)
        shapes.append(building(chance, x, bays, walls[len(shapes) % 3], colours))
        x += bays * 17 + 9
        if chance.random() < 0.3:
            trees.append(tree(x + 14, chance.randint(14, 19), colours))
            x += 28
    return [*shapes, *trees, tree(x + 20, 16, colours), rectangle(0, GROUND, width, 14, colours.ink)]


def land(chance: Random, colours: Palette, width: int) -> list[str]:
    left, right = chance.randint(95, 150), chance.randint(95, 150)
    return [
        circle(chance.randint(30, width - 30), 48, 20, colours.light),
        shape(f"M0 {left}Q{width / 4:g} {left - 45} {width / 2:g} 130T{width} {right}V200H0z", colours.haze),
        tree(width / 2 - chance.randint(100, 125), chance.randint(18, 28), colours),
        tree(width / 2 + chance.randint(100, 125), chance.randint(14, 24), colours),
        *(
            tree(x + chance.randint(0, 40), chance.randint(12, 26), colours)
            for x in range(0, width, 70)
            if abs(x + 20 - width / 2) > 180
        ),
        rectangle(0, GROUND, width, 14, colours.leaf),
    ]


def house(chance: Random, colours: Palette, width: int) -> list[str]:
    x, top = width // 2 - chance.randint(65, 80), chance.choice([104, 114])
    wall, wing = chance.sample([colours.strong, colours.light, colours.middle], 2)
    glass = colours.ink if wall == colours.light else colours.light
    return [
        *land(chance, colours, width),
        rectangle(x + 90, 144, 56, 42, wing),
        shape(f"M{x + 90} 122h44l18 23h-62z", colours.ink),
        line(f"M{x + 104} 163h30", colours.ink, 15, "13 3"),
        rectangle(x + 66, top - 42, 11, 30, colours.ink),
        shape(f"M{x} {GROUND}V{top}l46-42 46 42V{GROUND}z", wall),
        line(f"M{x - 7} {top + 6}l53-48 53 48", colours.ink, 6),
        line(f"M{x + 16} {top + 16}h62M{x + 16} 163h20", glass, 20, "18 24"),
        circle(x + 46, top - 15, 6, glass),
        shape(f"M{x + 57} {GROUND}v-26a10 10 0 0 1 20 0v26z", colours.ink),
    ]


def bed(chance: Random, x: int, cover: str, cushion: str, colours: Palette) -> list[str]:
    return [
        rectangle(x + 4, 106, 112, 60, colours.ink, chance.choice([4, 14, 26])),
        rectangle(x + 14, 121, 43, 22, colours.light, 8),
        rectangle(x + 63, 121, 43, 22, colours.light, 8),
        rectangle(x - 2, 139, 124, 36, cover, 7),
        rectangle(x - 2, 158, 124, 9, cushion),
    ]


def sofa(chance: Random, x: int, cover: str, cushion: str, colours: Palette) -> list[str]:
    return [
        rectangle(x + 4, 116, 112, 50, cover, chance.choice([8, 18])),
        rectangle(x + chance.choice([18, 76]), 127, 26, 24, colours.light, 6),
        rectangle(x + 8, 149, 104, 14, cushion, 5),
        line(f"M{x + 2} 139v30h116v-30", cover, 14),
    ]


def interior(furniture: Callable[..., list[str]], chance: Random, colours: Palette, width: int) -> list[str]:
    side, middle = chance.choice([-1, 1]), width // 2
    x, window = middle + side * 52 - 60, middle - side * 82 - 34
    cover, cushion = chance.sample([colours.strong, colours.middle], 2)
    plant, lamp, frame = middle - side * chance.randint(40, 120), x + chance.choice([18, 102]), chance.randint(26, 44)
    shapes = [rectangle(0, 176, width, 24, colours.haze)]
    # A wide drawing has a further window at each end.
    for left in [window, middle - 300, middle + 232] if width > 600 else [window]:
        shapes += [
            rectangle(left, 38, 68, 92, colours.light, 3),
            shape(skyline(chance, left, left + 68, 130, 55), colours.haze),
            line(f"M{left} 38h68v92h-68zm34 0v92m-34-52h68M{left - 6} 131h80", colours.ink, 2.5),
        ]
    return [
        *shapes,
        circle(window + chance.choice([16, 52]), 58, 9, colours.middle),
        line(f"M{lamp} 0v42", colours.ink, 1.5),
        shape(f"M{lamp - 15} 56a15 15 0 0 1 30 0z", cover),
        rectangle(x + 60 - frame / 2, 62, frame, 30, colours.light, 2),
        circle(x + 60, 77, 8, colours.leaf),
        line(f"M{x + 10} 170v14m100 0v-14", colours.ink, 5),
        *furniture(chance, x, cover, cushion, colours),
        shape(f"M{plant} 166q-22-10-18-30 16 6 18 30-10-26 2-44 10 18-2 44 4-22 20-26 2 18-20 26z", colours.leaf),
        shape(f"M{plant - 11} 164h22l-3 22h-16z", cushion),
    ]


def flat(chance: Random, colours: Palette, width: int) -> list[str]:
    return interior(sofa, chance, colours, width) if chance.random() < 0.35 else street(chance, colours, width)


SCENES: dict[str, Scene] = {
    r"\b(room|chambre|zimmer|habitaci)": functools.partial(interior, bed),
    r"\b(land|plot|lot|terrain)\b": land,
    r"house|villa|maison|cottage|chalet|bungalow|finca|casa|single family": house,
}


@functools.lru_cache(maxsize=2048)
def drawn(scene: Scene, seed: int, width: int) -> SafeString:
    colours = PALETTES[seed % len(PALETTES)]
    return picture(colours.sky, scene(Random(seed), colours, width), width)


@functools.cache
def townscape() -> SafeString:
    """A long street under no sky and no sun, for the home page."""
    colours = PALETTES[1]._replace(strong=PALETTES[0].strong, haze="#1e242212")
    return picture("none", street(Random(5), colours, 1800)[1:], 1800)


def drawing_of(home: Home, width: int = 300) -> SafeString:
    kind = home.property_type.lower().replace("penthouse", "")
    scene = next((scene for pattern, scene in SCENES.items() if re.search(pattern, kind)), flat)
    return drawn(scene, zlib.crc32(home.key.encode()) % 360, width)

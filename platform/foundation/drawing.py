"""Colours and shapes for the drawings that stand in for missing photos."""

from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe


class Palette(NamedTuple):
    sky: str
    haze: str
    strong: str
    middle: str
    light: str
    ink: str
    leaf: str


PALETTES = [
    Palette("#f7e1cc", "#efcbae", "#c4684a", "#e2a476", "#fdf5e8", "#59392f", "#7a9672"),
    Palette("#dbe9df", "#c1d8c9", "#437a6a", "#d9ab74", "#faf5e8", "#25433b", "#7fa985"),
    Palette("#dae6ef", "#c0d3e2", "#4f7196", "#dc9677", "#f9f3e9", "#2b3d55", "#79a08f"),
    Palette("#f7edcd", "#ecdca9", "#cf9837", "#94a475", "#fffbf1", "#54452a", "#6f8a5c"),
    Palette("#f4dfdd", "#e8c6c6", "#a5566a", "#dc9c90", "#fcf5ec", "#54303c", "#86a088"),
    Palette("#e1ddec", "#cbc5df", "#6c6296", "#d9a5a3", "#f9f3ec", "#37314f", "#809f96"),
]


def rectangle(x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}" fill="{colour}"/>'


def circle(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{colour}"/>'


def shape(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def line(path: str, colour: str, width: float, dashes: str = "none") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}" stroke-dasharray="{dashes}"/>'


def picture(background: str, shapes: list[str], width: int = 300, anchor: str = "YMax") -> SafeString:
    """200 units high. It fills its box, and is cropped away from its anchor."""
    ground = rectangle(0, 0, width, 200, background)
    opening = f'<svg viewBox="0 0 {width} 200" preserveAspectRatio="xMid{anchor} slice" aria-hidden="true">'
    return mark_safe(f"{opening}{ground}{''.join(shapes)}</svg>")

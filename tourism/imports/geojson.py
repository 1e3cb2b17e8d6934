"""A GeoJSON collection of features. A line or an area is placed at the centre of its box."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from foundation.imports import documents
from foundation.imports.columns import plain
from foundation.imports.reports import Report, Row, Stopped
from foundation.imports.targets import Format
from tourism.imports import openstreetmap

OSM_ID = re.compile(r"(node|way|relation)/\d+")


def read(path: Path, report: Report) -> Iterator[Row]:
    collection = documents.load(path)
    features = collection.get("features") if isinstance(collection, dict) else None
    if not isinstance(features, list):
        raise Stopped("The GeoJSON has no list of features.")
    if collection.get("crs") and not re.search(r"CRS:?84|4326|4258|4269|4171", str(collection["crs"])):
        raise Stopped("The GeoJSON is in a projection. Export it in WGS 84 (EPSG:4326).")
    report.numbered = "features"
    for number, feature in enumerate(features, 1):
        try:
            yield number, _cells(feature["properties"] or {}, feature.get("id")) | _position(feature["geometry"])
        except (AttributeError, LookupError, TypeError, ValueError):
            report.add(number, "refused", "is not a feature with properties and a geometry")


def _cells(properties: dict[str, Any], key: Any) -> dict[str, Any]:
    if OSM_ID.fullmatch(str(key)) and (categories := openstreetmap.categories(properties)):
        return openstreetmap.cells(properties) | {"id": f"osm-{key.replace('/', '-')}", "category": categories}
    cells = {
        name: value
        for name, value in documents.flattened(properties).items()
        if plain(name) not in ("latitude", "longitude", "lat", "lon", "lng")
    }
    return cells if key is None or "id" in map(plain, cells) else {"id": key} | cells


def _position(geometry: dict[str, Any]) -> dict[str, float]:
    points = [part["coordinates"] for part in geometry.get("geometries", [geometry])]
    while isinstance(points[0][0], list):
        points = [inner for outer in points for inner in outer]
    easts, norths = [float(point[0]) for point in points], [float(point[1]) for point in points]
    return {"latitude": (min(norths) + max(norths)) / 2, "longitude": (min(easts) + max(easts)) / 2}


def _recognises(path: Path, start: bytes) -> bool:
    return bool(re.search(rb'"type"\s*:\s*"FeatureCollection"|"features"\s*:\s*\[\s*{', start.replace(b"\0", b"")))


FORMAT = Format("GeoJSON", _recognises, read)

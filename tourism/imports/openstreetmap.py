"""Named places of use to a visitor, from an OpenStreetMap extract (.osm.pbf)."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from foundation.imports.reports import Report, Row, Stopped
from foundation.imports.targets import Format

ANY = None
WANTED: dict[str, str | None] = {
    "tourism": ANY,
    "historic": ANY,
    "shop": ANY,
    "amenity": "restaurant cafe bar pub biergarten fast_food food_court ice_cream nightclub casino cinema theatre "
    "arts_centre concert_hall music_venue events_venue exhibition_centre conference_centre community_centre "
    "planetarium library marketplace place_of_worship monastery fountain public_bath spa pharmacy hospital "
    "school college university kindergarten bus_station ferry_terminal bicycle_rental boat_rental car_rental",
    "leisure": "park garden nature_reserve playground beach_resort marina water_park swimming_pool sports_centre "
    "stadium fitness_centre golf_course miniature_golf ice_rink bowling_alley escape_game amusement_arcade sauna dance",
    "natural": "beach peak cave_entrance hot_spring volcano glacier",
    "waterway": "waterfall",
    "man_made": "lighthouse windmill watermill observatory",
    "railway": "station halt tram_stop",
    "aeroway": "aerodrome",
    "aerialway": "station",
    "place": "square",
}
VALUES = {key: values and set(values.split()) for key, values in WANTED.items()}
UNWANTED = {"no", "vacant", "disused"}
SIGNS = {"board", "guidepost", "map", "route_marker"}
DETAILS = ["cuisine", "wheelchair", "outdoor_seating", "fee", "stars", "religion", "brand", "wikidata", "phone"]
TRANSLATED = re.compile(r"(name|description):([a-z]{2})")


def read(path: Path, report: Report) -> Iterator[Row]:
    import osmium

    objects = (
        osmium.FileProcessor(osmium.io.File(str(path), "pbf"))
        .with_areas(osmium.filter.KeyFilter("name"))
        .with_filter(osmium.filter.KeyFilter("name"))
        .with_filter(osmium.filter.KeyFilter(*WANTED))
    )
    report.numbered, report.credits, count = "places", ("credit",), 0
    try:
        for element in objects:
            tags = dict(element.tags)
            if (kinds := categories(tags)) and (found := _locate(element)):
                count += 1
                yield count, found | cells(tags) | {"category": kinds}
    except RuntimeError as error:
        raise Stopped(f"The OpenStreetMap extract is damaged or cut short: {error}.") from None


def categories(tags: dict[str, str]) -> list[str]:
    if tags.get("information") in SIGNS or tags.get("access") == "private":
        return []
    return [
        f"{key}={value}"
        for key, wanted in VALUES.items()
        for value in map(str.strip, tags.get(key, "").split(";"))
        if value and value not in UNWANTED and (not wanted or value in wanted)
    ]


def _locate(element: Any) -> dict[str, Any] | None:
    """A node's own position, the middle of a line, or the centre of an area's box."""
    if element.is_node():
        key, points = f"node-{element.id}", [element.location]
    elif element.is_area():
        key = f"{'way' if element.from_way() else 'relation'}-{element.orig_id()}"
        points = [node.location for node in max(element.outer_rings(), key=len, default=[])]
    elif element.is_way() and not (element.is_closed() and element.tags.get("area") != "no"):
        key, points = f"way-{element.id}", [node.location for node in element.nodes if node.location.valid()]
        points = points[len(points) // 2 :][:1]
    else:
        return None  # a closed way, or a relation, comes again as an area
    norths, easts = [point.lat for point in points if point.valid()], [point.lon for point in points if point.valid()]
    if not norths:
        return None
    latitude, longitude = (min(norths) + max(norths)) / 2, (min(easts) + max(easts)) / 2
    return {"id": f"osm-{key}", "latitude": round(latitude, 7), "longitude": round(longitude, 7)}


def cells(tags: dict[str, str]) -> dict[str, Any]:
    street = " ".join(filter(None, [tags.get("addr:housenumber"), tags.get("addr:street")]))
    translations: dict[str, dict[str, str]] = {}
    for key, text in tags.items():
        if match := TRANSLATED.fullmatch(key):
            translations.setdefault(match[2], {})[match[1]] = text
    return {
        "name": tags.get("name"),
        "description": tags.get("description"),
        "address": ", ".join(filter(None, [street, tags.get("addr:city")])),
        "opening_hours": tags.get("opening_hours"),
        "website": (tags.get("website") or tags.get("contact:website") or "").partition(";")[0],
        "translations": translations,
        "credit": "© OpenStreetMap contributors, ODbL",
    } | {name: tags.get(name) for name in DETAILS}


FORMAT = Format("OpenStreetMap", lambda path, start: b"OSMHeader" in start[:32], read)

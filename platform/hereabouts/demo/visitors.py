"""Clicks of generated visitors. Each has a taste, so that the models have something to learn."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import Any

Row = dict[str, Any]
DAYS = 45
INTERESTS = [
    {"Museum", "ArtGalleryOrExhibitionGallery", "InterpretationCentre", "RemarkableHouse", "shop=books"},
    {"Cathedral", "Basilica", "Chapel", "Church", "Mosque", "Palace", "RemembranceSite", "FortifiedCastle"},
    {"ParkAndGarden", "Forest", "CivilCemetery", "PointOfView", "District", "amenity=cafe"},
    {"Market", "CoveredMarket", "amenity=restaurant", "bistro", "shop=bakery", "shop=cheese"},
    {"Tower", "TriumphalArch", "Bridge", "CityHeritage", "SightseeingBoat", "DepartmentStore"},
    {"ZooAnimalPark", "VivariumAquarium", "ThemePark", "ParkAndGarden", "SwimmingPool"},
    {"Theater", "Auditorium", "Cinema", "amenity=bar", "bistro"},
]


def home_seekers(chance: Random, now: datetime, listings: list[Row], count: int) -> Iterator[Row]:
    """Each wants something like one home: the same offer, nearby, and of about that size and price."""
    for number in range(count):
        ideal = chance.choice(listings)
        homes = [home for home in listings if home["offer"] == ideal["offer"]]
        appeal = [
            math.exp(
                -kilometres(home, ideal) / 0.9
                - abs(home["bedrooms"] - ideal["bedrooms"])
                - 4 * abs(math.log(home["price"] / ideal["price"]))
            )
            for home in homes
        ]
        seen = chance.choices(homes, [min(weight, 0.1) for weight in appeal], k=chance.randint(4, 14))
        yield from visit(chance, now, f"seeker-{number}", seen, {"save": 0.12, "enquiry": 0.03})


def tourists(chance: Random, now: datetime, places: list[Row], count: int) -> Iterator[Row]:
    """Each has an interest and a part of town, and is drawn to the famous sights all the same."""
    for number in range(count):
        interest, start = chance.choice(INTERESTS), chance.choice(places)
        appeal = [
            place["fame"] ** 1.5 * (10 if place["category"] in interest else 1) * math.exp(-kilometres(place, start))
            for place in places
        ]
        seen = chance.choices(places, appeal, k=chance.randint(4, 14))
        yield from visit(chance, now, f"tourist-{number}", seen, {"save": 0.1, "visit": 0.1})


def visit(chance: Random, now: datetime, visitor: str, seen: list[Row], follow_ups: dict[str, float]) -> Iterator[Row]:
    time = now - timedelta(days=chance.uniform(0.2, DAYS))
    device = chance.choices(["mobile", "desktop"], [2, 1])[0]
    for key in dict.fromkeys(item["id"] for item in seen):
        for kind in ["view", *(kind for kind, share in follow_ups.items() if chance.random() < share)]:
            time += timedelta(seconds=chance.randint(15, 180))
            yield {"visitor": visitor, "item": key, "time": time.isoformat(), "type": kind, "device": device}


def kilometres(one: Row, other: Row) -> float:
    """Good enough at the latitude of Paris."""
    return math.hypot((one["latitude"] - other["latitude"]) * 111, (one["longitude"] - other["longitude"]) * 73)

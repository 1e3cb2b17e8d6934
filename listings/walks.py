"""What is within a walk of a home, by class of place. Distances are straight lines from its public position."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import QuerySet
from numpy.typing import NDArray

from foundation import revisions
from foundation.geography import to_points
from listings.models import Listing
from tourism.models import Place
from tourism.ontology import store
from tourism.ontology.graph import Node

WALK_KM = 0.8
# What the pages offer. A search takes any class.
EVERYDAY_CLASSES = (
    *("ParkAndGarden", "TrainStation", "HypermarketAndSupermarket", "Market", "CafeOrTeahouse", "Restaurant"),
    *("SchoolOrTrainingCentre", "PlayArea", "Museum", "LeisurePlace", "Sports", "NaturalHeritage", "MedicalPlace"),
)
# A place or a listing can expire without any write, so nothing is remembered for longer than this.
FRESH_SECONDS = 600


@dataclass
class Nearby:
    place_class: Node
    count: int
    nearest: Place
    km: float


def state(*catalogs: str) -> tuple[int, ...]:
    return (*map(revisions.current, catalogs), int(time.time() // FRESH_SECONDS))


def positions(records: QuerySet, latitude: str, longitude: str) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Ids in ascending order, and their points. Three arrays arrive much sooner than a row for each record."""
    located = records.filter(**{f"{latitude}__isnull": False, f"{longitude}__isnull": False})
    columns = located.aggregate(**{f"all_{name}": ArrayAgg(name, default=[]) for name in ("id", latitude, longitude)})
    ids = np.array(columns["all_id"], np.int64)
    order = ids.argsort()
    return ids[order], to_points(columns[f"all_{latitude}"], columns[f"all_{longitude}"])[order]


@functools.lru_cache(maxsize=64)
def _places(name: str, state: tuple[int, ...]) -> tuple[NDArray[np.int64], Any]:
    from scipy.spatial import KDTree

    ids, points = positions(Place.objects.live().filter(store.in_classes(name)), "latitude", "longitude")
    return ids, KDTree(points)


def places_of(name: str) -> tuple[NDArray[np.int64], Any]:
    """The ids of a class's places, and a tree of their points."""
    return _places(name, state("places", revisions.SETTINGS))


@functools.lru_cache(maxsize=1)
def _homes(state: tuple[int, ...]) -> tuple[NDArray[np.int64], Callable[[Any], NDArray[np.float32]]]:
    """The homes' ids, and a function from a tree of places to each home's walk, infinite where there is none."""
    ids, points = positions(Listing.objects.live(), "public_latitude", "public_longitude")

    @functools.lru_cache(maxsize=32)
    def km_to(tree: Any) -> NDArray[np.float32]:
        return tree.query(points, distance_upper_bound=WALK_KM)[0].astype(np.float32)

    return ids, km_to


def homes_near(names: list[str]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The homes with each of these classes within a walk, by ascending id, and the longest of those walks."""
    ids, km_to = _homes(state("listings"))
    km = np.max([km_to(places_of(name)[1]) for name in names], axis=0)
    return ids[np.isfinite(km)], km[np.isfinite(km)]


def offered_classes() -> list[Node]:
    nodes = store.current().nodes
    return [nodes[name] for name in EVERYDAY_CLASSES if name in nodes and len(places_of(name)[0])]


def km_to_nearest(listing: Listing, name: str) -> float:
    return float(places_of(name)[1].query(to_points(listing.public_latitude, listing.public_longitude))[0])


def within_a_walk(listing: Listing) -> list[Nearby]:
    if listing.public_latitude is None or listing.public_longitude is None:
        return []
    point, found = to_points(listing.public_latitude, listing.public_longitude), []
    for node in offered_classes():
        ids, tree = places_of(node.name)
        if count := tree.query_ball_point(point, WALK_KM, return_length=True):
            km, row = tree.query(point)
            found.append((node, int(count), int(ids[row]), float(km)))
    places = Place.objects.live().only("key", "name", "latitude", "longitude").in_bulk(row[2] for row in found)
    return [Nearby(node, count, places[pk], km) for node, count, pk, km in found if pk in places]

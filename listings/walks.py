"""What is within a walk of a home, by class of place. Distances are straight lines from its public position."""

import functools
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import F, Func, IntegerField, QuerySet, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from numpy.typing import NDArray

from foundation import revisions
from foundation.geography import to_points
from listings.models import Listing
from tourism.models import Place
from tourism.ontology import store
from tourism.ontology.graph import Node

WALK_KM = 0.8
TOO_FAR, BLOCK = 255, 512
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


class WalkTables:
    """For a class of place, one byte a home: its walk in 255ths of the longest, or TOO_FAR.

    A query looks each row up in such a table, many times faster than it could join places or a list of ids.
    Ids have gaps, so a table covers only the blocks of ids that are in use, with an empty block after each run.
    """

    def __init__(self) -> None:
        ids, self.points = positions(Listing.objects.live(), "public_latitude", "public_longitude")
        self.blocks = np.union1d(ids // BLOCK, ids // BLOCK + 1)
        self.slots = np.searchsorted(self.blocks, ids // BLOCK, side="right") * BLOCK + ids % BLOCK
        self.table_for = functools.lru_cache(maxsize=32)(self._table_for)

    def _table_for(self, tree: Any) -> NDArray[np.uint8]:
        table = np.full((len(self.blocks) + 1) * BLOCK, TOO_FAR, np.uint8)
        km = tree.query(self.points, distance_upper_bound=WALK_KM)[0]
        table[self.slots] = np.minimum(km / WALK_KM * TOO_FAR, TOO_FAR)
        return table


@functools.lru_cache(maxsize=1)
def _tables(state: tuple[int, ...]) -> WalkTables:
    return WalkTables()


def longest_walk(names: list[str]) -> Func:
    """For each listing, the longest of its walks to the nearest place of each class, as `WalkTables` counts it."""
    tables = _tables(state("listings"))
    table = np.max([tables.table_for(places_of(name)[1]) for name in names], axis=0)
    blocks = RawSQL("%s::bigint[]", [tables.blocks.tolist()])
    block = Func(F("id") / BLOCK, blocks, function="width_bucket", output_field=IntegerField())
    slot = Cast(block * BLOCK + F("id") % BLOCK, IntegerField())
    return Func(Value(table.tobytes()), slot, function="get_byte", output_field=IntegerField())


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

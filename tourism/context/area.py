"""Where the guide takes a visitor to be when they have not said."""

import functools

from foundation import revisions
from tourism.models import Place


def centre() -> tuple[float, float]:
    """The position of the place in the middle of the catalog, from west to east."""
    return _centre(revisions.current("places"))


@functools.lru_cache(maxsize=1)
def _centre(revision: int) -> tuple[float, float]:
    positions = Place.objects.live().order_by("longitude", "latitude").values_list("latitude", "longitude")
    middle = positions.count() // 2
    return next(iter(positions[middle : middle + 1]), (0, 0))  # type: ignore[return-value]

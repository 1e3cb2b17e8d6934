"""A generated catalog and log, for timing the methods at any size and for testing them. It resembles no real site."""

import numpy as np

from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.schema import Item, Schema

GROUP_SIZE, TOWNS, KINDS = 12, 40, 5
SESSIONS, SESSION_LENGTH, STRAY_SHARE = 2, 4, 0.1
START = 1.6e9


def generate_item(number: int) -> Item:
    """Items come in groups that share a town, a kind and a rough size."""
    group, member = divmod(number, GROUP_SIZE)
    town, kind, size = group % TOWNS, group // TOWNS % KINDS, group // (TOWNS * KINDS)
    facts = {
        "town": f"T{town}",
        "kind": f"K{(town + kind) % KINDS}",
        "area": 30 + GROUP_SIZE * size + member,
        "amenities": [f"A{bit}" for bit in range(6) if group >> bit & 1],
    }
    return Item(number + 1, str(number), facts, latitude=45 + town / 10, longitude=5 + kind / 50 + member / 2000)


def generate(items: int, events: int, seed: int = 0) -> tuple[Items, Log]:
    """Each visitor keeps to one group, but for some stray clicks, in two sessions an hour apart."""
    described = [generate_item(number) for number in range(items)]
    table = Items(Schema.fit(described))
    table.write_all(described)
    random = np.random.default_rng(seed)
    visitors, step = np.divmod(np.arange(events), SESSIONS * SESSION_LENGTH)
    groups = random.integers(max(items // GROUP_SIZE, 1), size=events)[visitors]
    rows = (groups * GROUP_SIZE + random.integers(GROUP_SIZE, size=events)) % items
    rows = np.where(random.random(events) < STRAY_SHARE, random.integers(items, size=events), rows)
    times = START + 7200 * visitors + 3600 * (step // SESSION_LENGTH) + 60 * step
    return table, Log.of(visitors, rows, times)

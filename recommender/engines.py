"""A catalog and its live model, held in this process's memory and kept as fresh as the database."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import orjson
from django.contrib.postgres.aggregates import ArrayAgg

from foundation import revisions
from foundation.models import Change
from recommender import reading, versions
from recommender.cards import Cards
from recommender.catalogs import Catalog
from recommender.learning.arrays import NO_ROWS
from recommender.learning.blend import Blend
from recommender.learning.items import Items
from recommender.learning.log import Log
from recommender.learning.method import Lesson, Method
from recommender.learning.queries import Pool
from recommender.models import ModelVersion
from recommender.vectors import VectorTable

POOLS_KEPT = 32
EVENTS_WITHOUT_A_MODEL, RECOUNT_SECONDS = 50_000, 300
# With no model, this much change to the catalog refits the schema. A large catalog takes seconds, so it waits longer.
REFIT_SHARE, LARGE_REFIT_SHARE, LARGE = 0.02, 0.5, 5000

_engines: dict[str, "Engine"] = {}
_locks: dict[str, threading.RLock] = defaultdict(threading.RLock)


class Engine:
    def __init__(self, catalog: Catalog, version: ModelVersion | None) -> None:
        self.catalog, self.version = catalog, version
        self.revision = version.revision if version else revisions.current(catalog.name)
        self.items = Items.restore(self._part("items")) if version else reading.read_items(catalog)
        self.advisor = catalog.advisor(self.items)
        self.settings = revisions.current()
        self.methods: dict[str, Method] = {}
        self.counted_at = time.monotonic()
        self.cards = Cards(catalog, self.items)
        self._forget_pools()
        # Loaded before any change is replayed, while the items are still as training left them.
        for name in version.details["methods"] if version else ():
            if name in catalog.method_paths:
                self._load(name)

    def _part(self, name: str) -> dict[str, Any]:
        assert self.version
        return versions.unpack(versions.read(self.version, name))

    def _load(self, name: str) -> None:
        assert self.version
        method = self.methods[name] = self.catalog.method(name)(self.items, self.advisor, self._part(name))
        for space_name, space in method.spaces.items():
            space.index = VectorTable(self.version.pk, f"{name}.{space_name}").nearest

    def method(self, name: str) -> Method:
        """The named method, or `blend` while it waits to be trained."""
        if name not in self.methods:
            if name == Blend.name:
                log, _ = reading.read_log(self.catalog, self.items, EVENTS_WITHOUT_A_MODEL)
                views = reading.read_views(self.catalog, self.items)
                self.methods[name] = Blend.untrained(self.items, self.advisor, log, views)
            elif name in self.catalog.method_paths and not (kind := self.catalog.method(name)).needs_training:
                self.methods[name] = kind.train(Lesson(self.items, Log.of(), self.advisor))
            else:
                return self.method(Blend.name)
        return self.methods[name]

    def catch_up(self) -> bool:
        """Apply what has changed in the database. False if starting afresh would be better."""
        revision, settings = revisions.current(self.catalog.name), revisions.current()
        if revision > self.revision:
            changes = Change.objects.filter(catalog=self.catalog.name, revision__gt=self.revision).values("record")
            ids = set(changes.values_list("record", flat=True))
            share = LARGE_REFIT_SHARE if len(self.items) > LARGE else REFIT_SHARE
            if not self.version and len(ids) + len(self.items.changed) > share * len(self.items):
                return False
            self.items.remove(ids)
            rows = self.items.write_all(self.catalog.items(self.catalog.records().filter(id__in=changes)))
            self.cards.update(rows)
            for method in self.methods.values():
                method.update(rows)
        if revision > self.revision or settings != self.settings:
            self.revision, self.settings = max(revision, self.revision), settings
            self.advisor = self.catalog.advisor(self.items)
            for method in self.methods.values():
                method.advisor = self.advisor
            self._forget_pools()
        elif time.time() >= self.next_expiry:
            self._forget_pools()
        if not self.version and time.monotonic() > self.counted_at + RECOUNT_SECONDS:
            self.counted_at = time.monotonic()
            self.methods.clear()
            self._forget_pools()
        return True

    def _forget_pools(self) -> None:
        self.everything = Pool(self.items.live & (self.items.expires_at > time.time()))
        self.next_expiry = self.items.expires_at[self.everything.rows].min(initial=np.inf)
        self.pools: dict[bytes, Pool] = {}

    def pool(self, *filters: Mapping[str, Any]) -> Pool:
        """What is live and passes every set of filters. The catalog's own search decides, so they hold exactly."""
        if not any(filters):
            return self.everything
        key = orjson.dumps([filters, *map(self.catalog.depends_on, filters)], option=orjson.OPT_SORT_KEYS)
        if not (pool := self.pools.pop(key, None)):
            mask = self.everything.mask.copy()
            for each in filter(None, filters):
                ids = self.catalog.matching(each).order_by().aggregate(ids=ArrayAgg("id"))["ids"]
                mask &= np.isin(self.items.ids, ids or NO_ROWS)
            pool = Pool(mask)
        self.pools[key] = pool
        if len(self.pools) > POOLS_KEPT:
            del self.pools[next(iter(self.pools))]
        return pool


@contextmanager
def engine_for(catalog: Catalog) -> Iterator[Engine]:
    """The catalog's engine, up to date, for this thread alone."""
    with _locks[catalog.name]:
        version = versions.live(catalog.name)
        # Taken out while it changes, so that an error half-way leaves nothing half-changed behind.
        engine = _engines.pop(catalog.name, None)
        if engine and engine.version != version:
            # Another thread may have moved on since this request read the revisions.
            revisions.reread()
            version = versions.live(catalog.name)
        while not engine or engine.version != version or not engine.catch_up():
            engine = None  # frees the old one's memory first
            engine = Engine(catalog, version)
        _engines[catalog.name] = engine
        yield engine


def forget() -> None:
    """For tests, whose rolled-back rows leave no trace in the log of changes."""
    _engines.clear()

"""A generated site about Paris. Only the landmarks are real."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import orjson
from django.utils import timezone

from foundation.imports.pipeline import import_file
from foundation.imports.reports import Report
from foundation.models import Attribute, SiteIdentity
from hereabouts.demo import homes, places, traffic, visitors
from listings.imports import LISTINGS, SALES
from listings.models import PriceSettings
from recommender import rollups, subjects
from recommender.imports import import_events
from tourism.imports import PLACES

SEED = 75


def populate() -> None:
    chance, now = Random(SEED), timezone.now().replace(microsecond=0)
    listings, sights = homes.listings(chance, now, 900), places.landmarks() + places.shops(chance)
    load(partial(import_file, LISTINGS), listings)
    load(partial(import_file, SALES), homes.sales(chance, now, 3000))
    load(partial(import_file, PLACES), ({key: row[key] for key in row if key != "fame"} for row in sights))
    traffic.start_experiment(now)
    for catalog, clicks in [
        ("listings", list(visitors.home_seekers(chance, now, listings, 1200))),
        ("places", list(visitors.tourists(chance, now, sights, 600))),
    ]:
        load(partial(import_events, catalog), clicks)
        traffic.serve(catalog, clicks, now)
    rollups.roll_up()

    for name, label in (homes.PUBLIC_ATTRIBUTES | places.PUBLIC_ATTRIBUTES).items():
        Attribute.objects.filter(name=name).update(public=True, label=label)
    SiteIdentity.objects.update_or_create(defaults={"tagline": "Find your corner of Paris", "currency": "EUR"})
    PriceSettings.objects.update_or_create(defaults={"show_on_listings": True})
    for subject in subjects.registered:
        subjects.queue(subject)


def load(importer: Callable[[Path, Report], None], rows: Iterable[dict[str, Any]]) -> None:
    """Through a file, as an operator's own data would come."""
    report = Report()
    with TemporaryDirectory() as folder:
        path = Path(folder, "demo.jsonl")
        path.write_bytes(b"\n".join(map(orjson.dumps, rows)))
        importer(path, report)
    if report.problems:
        raise ValueError(f"The demo's own data was not read cleanly: {report.problems[0]}")

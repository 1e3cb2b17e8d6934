"""Time lists, estimates and commands as a generated site is filled, trained and edited.

python -m benchmarks.lists [--sizes 1000 100000]
"""

import argparse
import itertools
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.api import caller, fill, home, median_ms, print_table
from benchmarks.scale import EVENTS
from benchmarks.sites import Site

CALLS = 30


def ms(call: Callable[..., Any], *arguments: Any, **named: Any) -> float:
    started = time.perf_counter()
    call(*arguments, **named)
    return 1000 * (time.perf_counter() - started)


def timings(site: Site, size: int) -> Iterator[tuple[str, float]]:
    call, chance, numbers = caller(site), random.Random(1), itertools.count()

    def recommend(events: int = 5, **more: Any) -> None:
        history = [{"item": chance.randrange(size)} for _ in range(events)]
        call("POST", "recommendations/", {"catalog": "listings", "history": history, **more})

    def after(write: Callable[[], Any], **more: Any) -> float:
        return sorted(write() and ms(recommend, **more) for _ in range(9))[4]

    def edit() -> Any:
        return call("PATCH", "listings/new-0/", {"price": chance.randint(1, 10**6)})

    def estimate() -> None:
        call("POST", "estimates/", {name: home("", chance)[name] for name in ("area", "latitude", "longitude")})

    yield "A process's first list, with no model", ms(recommend)
    yield "A list, with no model", median_ms(recommend, CALLS)
    site.sql(EVENTS.format(count=size))
    for subject in "listings", "prices":
        yield f"`train {subject}`", ms(site.run, "train", subject)
    yield "A process's first list from a new model", ms(recommend)
    yield "A list", median_ms(recommend, CALLS)
    yield "A list of 100", median_ms(lambda: recommend(limit=100), CALLS)
    yield "A list for 1,000 events", median_ms(lambda: recommend(1000), CALLS)
    yield "A list under a filter used before", median_ms(lambda: recommend(filters={"max_price": 500_000}), CALLS)
    yield (
        "A list under a new filter",
        median_ms(lambda: recommend(filters={"max_price": chance.randint(300_000, 900_000)}), CALLS),
    )
    yield (
        "The list after a new listing",
        after(lambda: call("PUT", f"listings/{(id := f'new-{next(numbers)}')}/", home(id, chance))),
    )
    yield "The list after an edit", after(edit)
    yield "The list after an edit, under a filter", after(edit, filters={"max_price": 500_000})
    site.sql("UPDATE listings_listing SET price = price * 0.9 WHERE id % 5 = 0")
    yield "The list after a fifth of the prices change", ms(recommend)
    yield "A later list, before the next training", median_ms(recommend, CALLS)
    yield "A process's first estimate", ms(estimate)
    yield "An estimate", median_ms(estimate, CALLS)
    file = site.home.with_name("file")
    yield "`export_catalog listings`", ms(site.run, "export_catalog", "listings", file.with_suffix(".csv"))
    yield "`backup`", ms(site.run, "backup", file)
    yield "`restore`", ms(Site(site.home.with_name("copy")).run, "restore", file)


def measure(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder) / "site", HEREABOUTS_WEB_WORKERS="1")
        with site.running("web"):
            fill(site, size)
            return dict(timings(site, size))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000])
    print_table({size: measure(size) for size in parser.parse_args().sizes})

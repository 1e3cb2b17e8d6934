"""Time the API's endpoints over HTTP, on generated listings and sales.

python -m benchmarks.api [--sizes 1000 100000] [--calls 20]
"""

import argparse
import csv
import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import requests

from benchmarks.sites import Site

LISTS_PER_LISTING = 10
SERVED_LISTS = """
INSERT INTO recommender_servedlist (id, visitor, scenario_id, variant, items, milliseconds)
SELECT lpad(to_hex(n), 32, '0')::uuid, gen_random_uuid(), 1, 'a', array_fill(n::bigint, '{20}'), 1
FROM generate_series(1, %s::int) n
"""


def home(id: str, chance: random.Random) -> dict[str, Any]:
    area = chance.randint(20, 200)
    return {
        "id": id,
        "title": f"{chance.choice(['Bright', 'Quiet', 'Large'])} {chance.choice(['flat', 'house', 'loft'])}",
        "description": "A generated home with a view, close to shops and schools. " * 5,
        "price": area * chance.randint(3000, 9000),
        "area": area,
        "city": f"Town {chance.randrange(50)}",
        "latitude": chance.uniform(48.5, 49.1),
        "longitude": chance.uniform(1.9, 2.8),
        "listed_at": f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
    }


def fill(site: Site, size: int) -> None:
    chance = random.Random(0)
    for catalog, more in [("listings", {}), ("sales", {"sold_at": "2024-06-01"})]:
        file = site.home.with_name(f"{catalog}.csv")
        with file.open("w") as text:
            table = csv.DictWriter(text, [*home("", chance), *more])
            table.writeheader()
            table.writerows(home(str(number), chance) | more for number in range(size))
        site.run(f"import_{catalog}", file)
    site.sql(SERVED_LISTS, size * LISTS_PER_LISTING)
    site.sql("VACUUM ANALYZE")


def caller(site: Site) -> Callable[..., requests.Response]:
    http = requests.Session()
    http.trust_env = False
    http.headers["Authorization"] = f"Bearer {site.api_key()}"

    def call(method: str, path: str, body: Any = None) -> requests.Response:
        reply = http.request(method, f"{site.url}/api/v1/{path}", json=body, timeout=60)
        reply.raise_for_status()
        return reply

    return call


def calls(site: Site, size: int) -> dict[str, Callable[[], Any]]:
    call, chance, fresh = caller(site), random.Random(1), map("new-{}".format, itertools.count())

    def events() -> list[dict[str, Any]]:
        return [
            {"id": next(fresh), "catalog": "listings", "visitor": f"v{number % 200}", "item": chance.randrange(size)}
            for number in range(1000)
        ]

    later = call("GET", "listings/?sort=price&limit=500").json()["next"].split("/api/v1/")[1].replace("=500", "=50", 1)
    searches = {
        "One listing": "listings/7/",
        "50 listings": "listings/",
        "500 listings": "listings/?limit=500",
        "50 by price": "listings/?sort=price",
        "50 by price, a later page": later,
        "50 by words and town": "listings/?q=quiet+loft&city=Town+7",
        "50 within 2 km, nearest first": "listings/?near=48.86,2.35&radius=2&sort=distance",
        "50 nearest, no radius": "listings/?near=48.86,2.35&sort=distance",
        "50 in a box": "listings/?bbox=2.3,48.8,2.4,48.9",
        "50 sales within 2 km": "sales/?near=48.86,2.35&radius=2&sort=distance",
    }
    return {name: lambda path=path: call("GET", path) for name, path in searches.items()} | {
        "Add one listing": lambda: call("PUT", f"listings/{(id := next(fresh))}/", home(id, chance)),
        "Change one listing": lambda: call("PATCH", "listings/new-0/", {"price": chance.randint(1, 10**6)}),
        "Upsert 1,000 listings": lambda: call("POST", "listings/", [home(f"b{n}", chance) for n in range(1000)]),
        "Record 1,000 events": lambda: call("POST", "events/", events()),
        "Export a visitor": lambda: call("GET", "visitors/v1/"),
        "Erase a visitor": lambda: call("DELETE", f"visitors/v{chance.randrange(200)}/"),
    }


def median_ms(call: Callable[[], Any], count: int) -> float:
    """Of `count` calls after a first one, or of as many as start within two seconds."""
    call()
    times: list[float] = []
    while len(times) < count and sum(times) < 2:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def measure(size: int, count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder) / "site", HEREABOUTS_WEB_WORKERS="1")
        with site.running("web"):
            fill(site, size)
            return {name: median_ms(call, count) for name, call in calls(site, size).items()}


def print_table(by_size: dict[int, dict[str, float]]) -> None:
    print("| ms |", *(f"{size:,} |" for size in by_size))
    print("|---|" + "--:|" * len(by_size))
    for name in next(iter(by_size.values())):
        print(f"| {name} |", *(f"{column[name]:,.{int(column[name] < 10)}f} |" for column in by_size.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--calls", type=int, default=20)
    arguments = parser.parse_args()
    print_table({size: measure(size, arguments.calls) for size in arguments.sizes})

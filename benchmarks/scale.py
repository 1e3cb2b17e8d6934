"""Train and serve a large generated site: `python -m benchmarks.scale [--listings 1000000]`.

There are ten events for each listing. Rows are made in SQL, since `benchmarks.imports` times the importers.
Memory is the sampled peak of one process, without the database's.
"""

import argparse
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from benchmarks.sites import COMMAND, Site, programs_under

# A hundred listings make a neighbourhood, and a visitor looks at five of one neighbourhood.
LISTINGS = """
INSERT INTO listings_listing ({columns}, key, title, offer, status, price, currency, area, bedrooms,
    neighbourhood, city, latitude, longitude)
SELECT {columns}, n, 'Flat in quarter ' || n / 100, 'sale', 'live', size * (2000 + n / 100 % 50 * 100), 'EUR', size,
    size / 30, 'Quarter ' || n / 100, 'Town ' || n / 5000, 43 + n / 100 / 100 * 0.05 + random() / 100,
    n / 100 % 100 * 0.05 + random() / 100
FROM listings_listing AS model, (SELECT n, 20 + n * 7 % 130 AS size FROM generate_series(1, {count}) n) AS homes
"""
EVENTS = """
INSERT INTO recommender_event (visitor, catalog, item, type, time)
SELECT md5((n / 5)::text)::uuid, 'listings', 1 + abs(hashint4(n / 5) % ({count} / 100)) * 100 + random(0, 99), 'view',
    now() - (10 * {count} - n) * interval '1 second'
FROM generate_series(0, 10 * {count} - 1) n
"""
REQUESTS = 1000


def fill(site: Site, count: int) -> None:
    site.python("from listings.models import Listing; Listing.objects.create(key='model')")
    required = site.sql(
        """SELECT column_name FROM information_schema.columns WHERE table_name = 'listings_listing'
           AND is_nullable = 'NO' AND is_identity = 'NO' AND column_default IS NULL AND is_generated = 'NEVER'"""
    )
    given = {"key", "title", "offer", "status", "currency", "neighbourhood", "city"}
    columns = ", ".join(name for (name,) in required if name not in given)
    site.sql(LISTINGS.format(columns=columns, count=count - 1))
    site.sql(EVENTS.format(count=count))
    site.sql("VACUUM ANALYZE")


def train(site: Site) -> tuple[float, int]:
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*COMMAND, "train", "listings"], env=site.environment, stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, command.memory_info().rss)
            time.sleep(0.2)
    if command.returncode:
        raise SystemExit("Training failed.")
    return time.perf_counter() - started, peak


def serve(site: Site, count: int) -> list[float]:
    """Seconds for each of a series of clicks, the first of which loads the model."""
    http, dice, times = requests.Session(), random.Random(0), []
    http.headers["Authorization"] = f"Bearer {site.api_key()}"
    for number in range(REQUESTS):
        body = {"catalog": "listings", "visitor": f"v{number // 5}", "events": [{"item": dice.randrange(1, count)}]}
        started = time.perf_counter()
        reply = http.post(f"{site.url}/api/v1/recommendations/", json=body, timeout=300).json()
        times.append(time.perf_counter() - started)
        if reply["fallback"] or len(reply["results"]) != 20:
            raise SystemExit("A list was short, or not from the trained model.")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listings", type=int, default=1_000_000)
    count = parser.parse_args().listings
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder) / "site", HEREABOUTS_WEB_WORKERS="1")
        with site.running("web") as web:
            fill(site, count)
            seconds, peak = train(site)
            print(f"Training on {10 * count:,} events: {seconds:.0f} s, {peak / 1e6:.0f} MB", flush=True)
            first, *later = serve(site, count)
            memory = max(process.memory_info().rss for process in programs_under(web, "multiprocessing"))
            print(
                f"Serving {count:,} listings: first list {first:.1f} s, then {1000 * statistics.median(later):.1f} ms"
            )
            ((size,),) = site.sql("SELECT pg_database_size(current_database())")
            print(f"A web process: {memory / 1e6:.0f} MB. The database: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()

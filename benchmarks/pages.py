"""Time the public pages over HTTP, on a generated city with prices estimated. Every request asks something different.

    python -m benchmarks.pages [--listings 100000] [--home FOLDER]

With --home the site is kept, and a second run goes straight to the timing.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import requests

from benchmarks.sites import Site

CENTRE = np.array([48.86, 2.35])
QUARTERS = 150
TYPES = ["Flat", "Studio", "House", "Loft", "Room"]
WORDS = ["bright", "quiet", "renovated", "balcony", "garden", "terrace", "lift", "view", "cellar", "élégant"]
CATEGORIES = ["restaurant"] * 8 + ["cafe"] * 4 + ["park", "museum", "school", "supermarket", "market", "theatre"]
CLASSES = ["ParkAndGarden", "Museum", "CafeOrTeahouse", "Market"]
BROWSER = "Mozilla/5.0 (X11; Linux x86_64) Chrome/130.0 Safari/537.36"


def load(site: Site, listings: int) -> None:
    random = np.random.default_rng(0)
    quarters = CENTRE + random.normal(0, [0.04, 0.06], (QUARTERS, 2))

    def scattered(count: int) -> dict[str, np.ndarray]:
        quarter = random.integers(QUARTERS, size=count)
        latitude, longitude = (quarters[quarter] + random.normal(0, 0.006, (count, 2))).T
        return {"id": np.arange(count), "latitude": latitude, "longitude": longitude, "quarter": quarter}

    homes = pd.DataFrame(scattered(listings))
    homes["neighbourhood"] = "Quarter " + homes.pop("quarter").astype(str)
    homes["offer"] = random.choice(["sale", "rent", "stay"], listings, p=[0.7, 0.2, 0.1])
    homes["property_type"] = random.choice(TYPES, listings)
    homes["area"] = random.lognormal(4.1, 0.5, listings).round()
    homes["bedrooms"] = (homes["area"] // 30).astype(int)
    rate = homes["offer"].map({"sale": 9000, "rent": 30, "stay": 2.5})
    homes["price"] = (homes["area"] * rate * random.lognormal(0, 0.2, listings)).round()
    homes["title"] = homes["property_type"] + " in " + homes["neighbourhood"]
    homes["description"] = [" ".join(words) + ". Generated text." * 20 for words in random.choice(WORDS, (listings, 3))]
    homes["listed_at"] = pd.Timestamp.now().floor("s") - pd.to_timedelta(random.integers(1, 3000, listings), "h")
    places = pd.DataFrame(scattered(listings // 10)).drop(columns="quarter")
    places["category"] = random.choice(CATEGORIES, len(places))
    places["name"] = places["category"].str.title() + " " + places["id"].astype(str)
    for name, table in [("listings", homes.assign(city="Generated", currency="EUR")), ("places", places)]:
        file = site.home.with_name(f"{site.home.name}-{name}.csv")
        table.to_csv(file, index=False)
        site.run(f"import_{name}", file)
        file.unlink()
    site.python("PriceSettings.objects.update_or_create(defaults={'show_on_listings': True})")
    for subject in "listings", "places", "prices":
        site.run("train", subject)


def addresses(listings: int) -> dict[str, Callable[[], str]]:
    random = Random(0)

    def point() -> tuple[float, float]:
        return random.gauss(CENTRE[0], 0.02), random.gauss(CENTRE[1], 0.03)

    def box(reach: float) -> str:
        north, east = point()
        return f"{east - reach:.5f},{north - reach * 0.8:.5f},{east + reach:.5f},{north + reach * 0.8:.5f}"

    def price() -> str:
        return f"offer=sale&max_price={random.randrange(300_000, 1_500_000)}"

    return {
        "Home page": lambda: "/",
        "Search, unfiltered": lambda: f"/homes/?sort={random.choice(['newest', 'price', '-price', '-area'])}",
        "Search by price, type and bedrooms": lambda: (
            f"/homes/?{price()}&property_type={random.choice(TYPES)}&min_bedrooms={random.randint(1, 3)}"
        ),
        "Search by best value": lambda: f"/homes/?{price()}&sort=value",
        "Search by text and price": lambda: f"/homes/?{price()}&q={random.choice(WORDS)}",
        "Search this area": lambda: f"/homes/?bbox={box(0.03)}",
        "Search by radius": lambda: "/homes/?near={:.4f},{:.4f}&radius=2".format(*point()),
        "Search within a walk, by price": lambda: f"/homes/?{price()}&nearby={random.choice(CLASSES)}",
        "Recommendations within a search": lambda: f"/strips/homes/?{price()}",
        "Map, first frame": lambda: f"/map/homes/?{price()}",
        "Map, whole city": lambda: f"/map/homes/?offer=sale&width=600&view={box(0.2)}",
        "Map, a district": lambda: f"/map/homes/?{price()}&width=600&view={box(0.03)}",
        "A listing": lambda: f"/homes/{random.randrange(listings)}/",
        "Search of places": lambda: f"/places/?bbox={box(0.1)}",
        "A place": lambda: f"/places/{random.randrange(listings // 10)}/",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--listings", type=int, default=100_000)
    parser.add_argument("--requests", type=int, default=25, help="for each page")
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(options.home or Path(scratch) / "site", HEREABOUTS_WEB_WORKERS="1")
        if not site.home.exists():
            load(site, options.listings)
        with site.running("web"), requests.Session() as visitor:
            # What autovacuum does by itself within a minute or two of an import.
            site.sql("VACUUM ANALYZE")
            visitor.headers["User-Agent"] = BROWSER
            visitor.post(f"{site.url}/consent/", {"answer": "yes"}).raise_for_status()
            print(f"| {options.listings:,} listings | Median, ms | Slowest, ms |\n|---|--:|--:|")
            for name, address in addresses(options.listings).items():
                times = []
                for _ in range(options.requests):
                    url, started = site.url + address(), time.perf_counter()
                    visitor.get(url).raise_for_status()
                    times.append(1000 * (time.perf_counter() - started))
                print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)


if __name__ == "__main__":
    main()

"""Time the import commands on generated files: `python -m benchmarks.imports [--scale 0.1]`.

Each time is a whole command's, with the embedded servers' start and stop. Memory is the sampled peak of the
command and of its database session together.
"""

import argparse
import csv
import random
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from benchmarks.sites import COMMAND, Site

START = datetime(2024, 1, 1, tzinfo=UTC)
WORDS = "bright quiet flat house garden terrace renovated close to shops schools with a view of the park".split()  # noqa: SIM905


def listings(count: int) -> Iterator[dict[str, object]]:
    dice = random.Random(0)
    for number in range(count):
        yield {
            "id": f"h{number}",
            "title": " ".join(dice.choices(WORDS, k=5)),
            "description": " ".join(dice.choices(WORDS, k=40)),
            "offer": dice.choice(["sale", "rent", "stay"]),
            "price": dice.randrange(500, 900_000),
            "currency": "EUR",
            "property_type": dice.choice(["Flat", "House"]),
            "area": round(dice.uniform(15, 250), 1),
            "bedrooms": dice.randrange(6),
            "year_built": dice.randrange(1850, 2024),
            "amenities": "|".join(dice.sample(["Lift", "Parking", "Balcony", "Cellar"], 2)),
            "city": f"Town {dice.randrange(200)}",
            "postcode": f"{dice.randrange(1000, 96_000):05}",
            "latitude": round(dice.uniform(43, 50), 6),
            "longitude": round(dice.uniform(-1, 7), 6),
            "photos": "|".join(f"https://example.org/{number}/{photo}.jpg" for photo in range(3)),
            "listed_at": (START + timedelta(days=dice.randrange(365))).date(),
            "floor": dice.randrange(10),
            "heating": dice.choice(["gas", "electric"]),
            "charges": round(dice.uniform(20, 400), 2),
        }


def events(count: int, items: int) -> Iterator[dict[str, object]]:
    dice = random.Random(0)
    for number in range(count):
        yield {
            "visitor": f"v{dice.randrange(count // 10)}",
            "item": f"h{dice.randrange(items)}",
            "time": (START + timedelta(seconds=3 * number)).isoformat(),
            "type": "save" if dice.random() < 0.05 else "view",
            "device": dice.choice(["phone", "desktop"]),
        }


def write(path: Path, rows: Iterable[dict[str, object]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        for number, row in enumerate(rows):
            writer.writerows([row, row.values()] if number == 0 else [row.values()])
    return path


def memory_of(command: psutil.Process, site: Site) -> int:
    with suppress(psutil.Error, OSError, StopIteration, IndexError):
        server = psutil.Process(int(next(site.home.glob("*/postmaster.pid")).read_text().split()[0]))
        return command.memory_info().rss + max((child.memory_info().rss for child in server.children()), default=0)
    return 0


def measure(site: Site, label: str, *arguments: object) -> None:
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*COMMAND, *map(str, arguments)], env=site.environment, stdout=subprocess.PIPE) as command:
        while command.poll() is None:
            peak = max(peak, memory_of(command, site))
            time.sleep(0.2)
        result = command.stdout.read().decode().strip()
    if command.returncode:
        raise SystemExit(f"{label} failed")
    print(f"| {label} | {time.perf_counter() - started:.1f} | {peak / 1e6:.0f} | {result} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 100,000 listings and a million events")
    parser.add_argument("--again", action="store_true", help="also import each file a second time")
    options = parser.parse_args()
    homes, clicks = round(100_000 * options.scale), round(1_000_000 * options.scale)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        site = Site(folder / "site")
        site.run("migrate")
        catalog = write(folder / "listings.csv", listings(homes))
        log = write(folder / "events.csv", events(clicks, homes))
        print("| Import | Seconds | MB | Result |\n|---|---|---|---|")
        for suffix in ["", ", again"][: 1 + options.again]:
            measure(site, f"{homes:,} listings{suffix}", "import_listings", catalog)
            measure(site, f"{clicks:,} events{suffix}", "import_events", log, "--catalog=listings")


if __name__ == "__main__":
    main()

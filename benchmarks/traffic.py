"""A generated catalog, and clients that keep a site busy and remember what it acknowledged."""

import csv
import ipaddress
import itertools
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

import requests

from benchmarks.sites import Site, eventually

LIMIT = 10
QUEUE_A_RUN = "from recommender import subjects; print(subjects.queue('listings').pk)"
ENQUIRY_TOKEN = "from listings.pages.enquire import EnquiryForm; print(EnquiryForm.blank('A home').initial['about'])"


def fill(site: Site, listings: int) -> str:
    """Import generated listings, and clicks that stay within a neighbourhood. Returns an API key."""
    rng, start = random.Random(0), datetime.now(UTC) - timedelta(days=30)
    homes, clicks = site.home.with_name("listings.csv"), site.home.with_name("clicks.csv")
    with homes.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "title", "price", "currency", "area", "neighbourhood", "latitude", "longitude"])
        for number in range(listings):
            area, quarter = rng.randint(20, 150), number // 20
            position = [48.8 + quarter % 50 / 500, 2.3 + quarter // 50 / 500]
            price = area * (9000 + quarter % 10 * 300)
            rows.writerow([number, f"Home {number}", price, "EUR", area, f"Quarter {quarter}", *position])
    with clicks.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["visitor", "item", "time"])
        for visitor in range(listings // 2):
            first = rng.randrange(listings // 20) * 20
            for step, offset in enumerate(rng.sample(range(20), 5)):
                rows.writerow([visitor, first + offset, (start + timedelta(seconds=visitor * 5 + step)).isoformat()])
    site.run("import_listings", homes)
    site.run("import_events", clicks, "--catalog", "listings")
    return site.api_key()


def recommend(site: Site, key: str, **body: object) -> requests.Response:
    return site.call("POST", "recommendations/", key, {"catalog": "listings", "limit": LIMIT, **body})


class Traffic:
    """Each request carries a number of its own, by which its row is found afterwards.

    The site needs HEREABOUTS_PROXIES=1, so that each enquiry can come from another address and escape the rate limit.
    """

    def __init__(self, site: Site, key: str, listings: int, clickers: int) -> None:
        self.site, self.key, self.listings = site, key, listings
        self.about = site.python(ENQUIRY_TOKEN)
        self.numbers = itertools.count(1)
        self.acknowledged: dict[str, list[int]] = {"click": [], "enquire": [], "edit": []}
        self.failures: list[float] = []
        self.bad_lists: list[str] = []
        self.models: Counter[str] = Counter()
        self.stopping = threading.Event()
        clients = [(self.click, 0.01)] * clickers + [(self.enquire, 0.1), (self.edit, 0.3)]
        self.threads = [threading.Thread(target=self.repeat, args=client) for client in clients]

    def __enter__(self) -> "Traffic":
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        self.stopping.set()
        for thread in self.threads:
            thread.join()

    def repeat(self, action: Callable[[int], bool], pause: float) -> None:
        while not self.stopping.wait(pause):
            number = next(self.numbers)
            try:
                succeeded = action(number)
            except requests.RequestException:
                succeeded = False
            if succeeded:
                self.acknowledged[action.__name__].append(number)
            else:
                self.failures.append(time.monotonic())

    def click(self, number: int) -> bool:
        event = {"item": str(number % self.listings)}
        reply = recommend(self.site, self.key, visitor=f"v{number}", events=[event], context={"region": str(number)})
        if reply.ok:
            answer = reply.json()
            self.models[answer["model"]] += 1
            if answer["fallback"] or len({result["id"] for result in answer["results"]}) != LIMIT:
                self.bad_lists.append(reply.text)
        return reply.ok

    def enquire(self, number: int) -> bool:
        form = {"about": self.about, "name": str(number), "email": "visitor@example.org", "message": "Is it free?"}
        headers = {"HX-Request": "true", "X-Forwarded-For": str(ipaddress.ip_address("2001:db8::") + number)}
        return "Thank you" in requests.post(f"{self.site.url}/enquiries/", form, headers=headers, timeout=60).text

    def edit(self, number: int) -> bool:
        return self.site.call("PUT", f"listings/edit-{number}/", self.key, {"title": "Edited", "price": 300_000}).ok

    def wait_until_flowing(self) -> None:
        """Until every kind of request has succeeded again, and none has failed for a second."""
        before = {kind: len(numbers) for kind, numbers in self.acknowledged.items()}
        eventually(lambda: all(len(self.acknowledged[kind]) > count + 1 for kind, count in before.items()))
        eventually(lambda: not self.failures or time.monotonic() > self.failures[-1] + 1)

    def lost(self) -> int:
        """Acknowledged requests that left no row."""
        stored = {
            "click": "SELECT context ->> 'region' FROM recommender_event",
            "enquire": "SELECT name FROM listings_enquiry",
            "edit": "SELECT substring(key FROM 'edit-(.*)') FROM listings_listing",
        }
        promised = {kind: set(map(str, list(numbers))) for kind, numbers in self.acknowledged.items()}
        return sum(len(promised[kind] - {number for (number,) in self.site.sql(stored[kind])}) for kind in stored)

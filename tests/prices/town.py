"""A generated town whose prices follow a known rule."""

from datetime import UTC, datetime, time, timedelta

import numpy as np
from django.utils import timezone

from listings.models import Listing, Sale
from listings.valuation.model.records import Records

LAST_DAY = timezone.localdate()
FIRST_DAY = LAST_DAY - timedelta(364)
CENTRE = {"latitude": 45.0, "longitude": 5.0}
FLAT = CENTRE | {"area": 80, "bedrooms": 3, "bathrooms": 1, "property_type": "flat", "quality": 3}
FLAT_AS_SENT = {name: FLAT[name] for name in FLAT if name != "quality"} | {"attributes": {"quality": 3}}


def worth(home):
    """4,000 a square metre at the centre, dearer to the east, for houses and for quality."""
    premium = 8 * (home["longitude"] - 5) + 0.1 * (home["quality"] - 3) + 0.2 * (home["property_type"] == "house")
    return 4000 * home["area"] * np.exp(premium)


def rows(count, seed=0, noise=0.08):
    random = np.random.default_rng(seed)
    found = []
    for key in range(count):
        area = round(float(random.lognormal(4.4, 0.35)), 1)
        home = {
            "latitude": 45 + random.uniform(-0.02, 0.02),
            "longitude": 5 + random.uniform(-0.03, 0.03),
            "area": area,
            "bedrooms": max(1, round(area / 28 + random.normal(0, 0.6))),
            "bathrooms": 1 + int(area > 100),
            "property_type": str(random.choice(["flat", "house"])),
            "quality": int(random.integers(1, 6)),
        }
        day = int(random.integers(365))
        price = round(worth(home) * np.exp(random.normal(0, noise)))
        found.append([key, home, price, FIRST_DAY + timedelta(day)])
    return found


def records(count, **rules):
    return Records.of(rows(count, **rules))


def columns(home, price, scale, given):
    fixed = {name: home[name] for name in home if name != "quality"}
    return (
        fixed | {"attributes": {"quality": home["quality"]}, "price": round(price * scale), "currency": "EUR"} | given
    )


def add_sales(count, seed=0, scale=1, noise=0.08, **given):
    return Sale.objects.bulk_create(
        Sale(key=f"s{seed}-{key}", address=f"{key} Mill Lane", **columns(home, price, scale, {"sold_at": day} | given))
        for key, home, price, day in rows(count, seed, noise)
    )


def add_listings(count, seed=0, scale=1, **given):
    return Listing.objects.bulk_create(
        Listing(
            key=f"l{seed}-{key}",
            address=f"{key} High Street",
            listed_at=datetime.combine(day, time(12), UTC),
            **columns(home, price, scale, given),
        )
        for key, home, price, day in rows(count, seed)
    )

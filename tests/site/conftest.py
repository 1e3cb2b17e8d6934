import re

import pytest
from django.test import Client

from listings.models import Listing
from tourism.models import Place

BROWSER = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1"


@pytest.fixture
def client(db):
    """A phone, which unlike Django's own client is not taken for a script, and has no way round CSRF checks."""
    return Client(enforce_csrf_checks=True, headers={"User-Agent": BROWSER})


@pytest.fixture
def agreed(client):
    client.post("/consent/", {"answer": "yes"})
    return client


@pytest.fixture
def town(db):
    """Generated: 40 rooms in Harbour, 40 flats in Hilltop 5 km north, and places around Harbour."""
    Listing.objects.bulk_create(
        Listing(
            key=f"{kind}{n}",
            title=f"{kind.title()} {n} in {quarter}",
            offer="stay",
            price=price + n,
            currency="EUR",
            property_type=kind,
            neighbourhood=quarter,
            city="Portville",
            latitude=north + n % 8 * 0.0005,
            longitude=2 + n // 8 * 0.0007,
            agent_email="agent@example.org",
        )
        for kind, quarter, price, north in [("room", "Harbour", 50, 48), ("flat", "Hilltop", 200, 48.045)]
        for n in range(40)
    )
    Place.objects.bulk_create(
        Place(key=f"{kind}{n}", name=f"{kind.title()} {n}", categories=[kind], latitude=48 + n * 0.0004, longitude=east)
        for kind, east in [("museum", 2.001), ("park", 2.003), ("restaurant", 1.999)]
        for n in range(12)
    )


@pytest.fixture
def cards():
    """The keys of the cards on a page, or in one of its strips."""

    def on(response, strip=None):
        html = response.text
        if strip:
            html = html.partition(f'data-strip="{strip}"')[2].partition("</section>")[0]
        return re.findall(r'<h3[^>]*><a href="/(?:homes|places)/([^"?]+)/', html)

    return on

"""What the partner "agency" and the operator have stored that no other partner may learn."""

import re

from foundation.models import Attribute
from listings.models import Listing, Sale
from recommender import visitors
from tourism.models import OptIn, Place, Traveller

# Every private text holds the word, and every private position the digits.
PRIVATE = re.compile(r"confidential|\.0012[3-9]", re.IGNORECASE)
EXACT = {"latitude": 45.001234, "longitude": 5.001278}
ROUGH = {"latitude": 45.003, "longitude": 5.003}
ATTRIBUTES = {"attributes": {"owner": "Confidential", "confidential_fee": 3, "view": "river"}}
HOME = {"price": 320_000, "area": 80, "city": "Lyon", "agent_email": "confidential@example.org", **ATTRIBUTES}
GONE = {"description": "Confidential", "status": "withdrawn"}
ROWS = {
    "listings": [
        {"id": "shown", "address": "2 Open Street", **ROUGH, **HOME},
        {"id": "hidden", "hide_address": True, "address": "1 Confidential Way", **EXACT, **HOME},
        {"id": "gone", "title": "Confidential", **GONE, **HOME},
        {"id": "expired", "title": "Confidential", "expires_at": "2020-01-01", **HOME},
    ],
    "places": [
        {"id": "shown", "name": "Mill", "category": ["Museum"], **ROUGH, **ATTRIBUTES},
        {"id": "gone", "name": "Confidential", "category": ["Museum"], **EXACT, **GONE},
    ],
    "sales": [
        dict.fromkeys(["title", "description", "address", "postcode"], "confidential")
        | {"id": "parcel", "sold_at": "2024-01-01", "photos": ["https://example.org/confidential.jpg"], **EXACT, **HOME}
    ],
}
IDS = ["shown", "hidden", "gone", "expired", "parcel", "filed"]
VISITOR = "ann"


def store(agency):
    for catalog, rows in ROWS.items():
        assert set(agency.outcomes(f"{catalog}/", rows)) == {"created"}
    Listing.objects.create(key="filed", **HOME)
    Attribute.objects.filter(name="view").update(public=True)
    event = {"id": "e1", "visitor": VISITOR, "item": "shown", "context": {"referrer": "confidential.example"}}
    assert agency.outcomes("events/", [event | {"catalog": "listings"}]) == ["recorded"]
    visitor = visitors.visitor_id(VISITOR, agency.partner.pk)
    Traveller.objects.create(visitor=visitor, interests={"Museum": 0.00123})
    OptIn.objects.create(visitor=visitor, **EXACT)


def snapshot(agency):
    records = [
        list(model.objects.filter(partner=agency.partner).order_by("pk").values()) for model in (Listing, Place, Sale)
    ]
    filed = Listing.objects.values().get(key="filed")
    return records, filed, visitors.export(visitors.visitor_id(VISITOR, agency.partner.pk))

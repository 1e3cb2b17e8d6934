"""Generated listings and past sales, priced by one rule so that estimates have something to find."""

from datetime import datetime, timedelta
from random import Random
from typing import Any

from hereabouts.demo.quarters import QUARTERS

Row = dict[str, Any]
NOTICE = "This home is generated for the demo."
PUBLIC_ATTRIBUTES = {"floor": "Floor", "condition": "Condition", "heating": "Heating", "exposure": "Faces"}

# The share of homes that have it, what it adds to the price, and how a title puts it.
AMENITIES = {
    "Balcony": (0.30, 0.04, "with a balcony"),
    "Terrace": (0.07, 0.10, "with a terrace"),
    "Cellar": (0.45, 0.01, ""),
    "Parking": (0.14, 0.04, "with parking"),
    "Fireplace": (0.22, 0.02, "with a fireplace"),
    "Parquet floors": (0.55, 0.01, ""),
    "Bicycle room": (0.30, 0.0, ""),
    "Caretaker": (0.30, 0.01, ""),
    "Rooftop view": (0.10, 0.06, "with a view over the roofs"),
}
CONDITIONS = {"Renovated": 0.07, "Good": 0.0, "Needs work": -0.12}
ENERGY_CLASSES = {"A": 0.06, "B": 0.05, "C": 0.03, "D": 0.0, "E": -0.02, "F": -0.06, "G": -0.09}
ERAS = [(1680, 1840, "Period"), (1853, 1914, "Haussmann"), (1920, 1938, "Art Deco"), (1955, 1985, "Spacious")]
ERAS += [(2000, 2022, "Modern")]
MOODS = ["Bright", "Quiet", "Sunny", "Charming", "Airy", "Elegant", "Well-planned"]
INSIDE = [
    "The living room has tall windows and an open kitchen.",
    "The kitchen is separate, with room for a table.",
    "It looks onto a planted courtyard, away from the traffic.",
    "Built-in cupboards make the most of the space.",
    "Windows on two sides give light for most of the day.",
]
OUTSIDE = [
    "The métro is a few minutes' walk away.",
    "Bakeries and food shops line the next street.",
    "There is a small public garden round the corner.",
    "Cafés and restaurants are on the doorstep.",
    "Schools and a weekly market are close by.",
]


def listings(chance: Random, now: datetime, count: int) -> list[Row]:
    rows = []
    for number in range(1, count + 1):
        offer = chance.choices(["sale", "rent", "stay"], [5, 3, 2])[0]
        row, value = home(chance, offer)
        south = row["latitude"] < 48.856
        rows.append(
            row
            | {
                "id": f"home-{number}",
                "price": asking_price(offer, value),
                "agent_email": "south@example.com" if south else "north@example.com",
                "listed_at": (now - timedelta(days=chance.triangular(0, 120, 20))).isoformat(),
            }
        )
    return rows


def sales(chance: Random, now: datetime, count: int) -> list[Row]:
    rows = []
    for number in range(1, count + 1):
        row, value = home(chance, "sale")
        days_ago = chance.randint(10, 3 * 365)
        sold = {"price": round(value / 1.02 ** (days_ago / 365), -3), "sold_at": str(now.date() - timedelta(days_ago))}
        rows.append(row | sold | {"id": f"sale-{number}", "description": NOTICE})
    return rows


def asking_price(offer: str, value: float) -> float:
    if offer == "rent":
        return round(260 + value * 0.0028, -1)
    if offer == "stay":
        return round(45 + value * 0.00022)
    return round(value * 1.02 / 5000) * 5000


def home(chance: Random, offer: str) -> tuple[Row, float]:
    """A home without an id or a price, and what it would sell for today."""
    quarter = chance.choice(QUARTERS)
    bedrooms = chance.choices(range(5), [16, 30, 28, 18, 8] if offer == "sale" else [28, 38, 23, 9, 2])[0]
    area = round((23 + 21 * bedrooms + 1.5 * bedrooms**2) * chance.lognormvariate(0, 0.15))
    kind = (
        chance.choices(["Apartment", "Duplex", "Loft", "House"], [20, 3, 2, bedrooms - 1])[0] if bedrooms else "Studio"
    )
    first, last, style = chance.choices(ERAS, [2, 8, 2, 3, 1])[0]
    year = chance.randint(first, last)
    energy_class = chance.choice("ABBC" if year >= 2000 else "CDDDEEEFG")
    condition = chance.choices(list(CONDITIONS), [3, 5, 2 * (offer == "sale")])[0]
    floor = None if kind == "House" else chance.randint(0, 6)
    amenities = [name for name, (share, _, _) in AMENITIES.items() if chance.random() < share]
    if floor is not None and floor < 4 and "Rooftop view" in amenities:
        amenities.remove("Rooftop view")
    premium = sum(AMENITIES[name][1] for name in amenities) + CONDITIONS[condition] + ENERGY_CLASSES[energy_class]
    boast = chance.choice([AMENITIES[name][2] for name in amenities] or [""])
    if floor is None:
        premium += 0.15
        amenities.append("Garden")
    elif chance.random() < (0.95 if year > 1950 else 0.5):
        premium += 0.012 * floor
        amenities.append("Lift")
    if offer == "stay":
        amenities += ["Wi-Fi", *chance.sample(["Washing machine", "Air conditioning", "Desk", "Cot"], 2)]
    elif offer == "rent" and chance.random() < 0.5:
        amenities.append("Furnished")
    what = f"{['one', 'two', 'three', 'four'][bedrooms - 1]}-bedroom {kind.lower()}" if bedrooms else "studio"
    row = {
        "title": f"{chance.choice([style, chance.choice(MOODS)])} {what} {boast or f'in {quarter.name}'}",
        "description": f"A {what} of {area} m² in {quarter.name}, built in {year}. "
        f"{' '.join(chance.sample(INSIDE[chance.randint(0, 1) :: 2], 2))} {chance.choice(OUTSIDE)}\n\n{NOTICE}",
        "offer": offer,
        "currency": "EUR",
        "property_type": kind,
        "area": area,
        "bedrooms": bedrooms,
        "bathrooms": 1 + (area > 75) + (area > 130),
        "year_built": year,
        "energy_class": energy_class,
        "amenities": amenities,
        "neighbourhood": quarter.name,
        "city": "Paris",
        "postcode": f"750{quarter.arrondissement:02}",
        **quarter.spot(chance),
        "floor": floor,
        "condition": condition,
        "heating": chance.choice(["Gas", "Electric", "District heating"]),
        "exposure": chance.choice(["North", "East", "South", "West"]),
    }
    return row, area * quarter.price_level * (0.93 + premium) * chance.lognormvariate(0, 0.06)

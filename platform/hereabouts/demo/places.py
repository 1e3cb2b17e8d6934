"""Real landmarks, and generated shops and restaurants around them."""

import csv
from importlib.resources import files
from random import Random
from typing import Any

from django.utils.text import slugify

from hereabouts.demo.quarters import QUARTERS

Row = dict[str, Any]
PUBLIC_ATTRIBUTES = {"price_range": "Price range"}

# A tag, how many a quarter has, the start of its name, its hours and what it is.
TRADES = [
    ("amenity=restaurant", 3, "La Table", "Tu-Su 12:00-14:30,19:00-23:00", "A short menu that follows the seasons."),
    ("bistro", 1, "Le Bistrot", "Mo-Sa 12:00-23:30", "A dish of the day and wine by the glass."),
    ("amenity=cafe", 2, "Café", "07:30-20:00", "Coffee at the counter or on the terrace."),
    ("shop=bakery", 2, "Le Fournil", "Tu-Su 07:00-20:00", "Bread and pastries, baked on the spot."),
    ("amenity=bar", 1, "Le Comptoir", "Tu-Sa 17:00-24:00", "Drinks and small plates until late."),
    ("shop=cheese", 1, "La Fromagerie", "Tu-Sa 09:00-19:30", "Farm cheeses from all over France."),
    ("shop=books", 1, "Librairie", "Mo-Sa 10:00-19:30", "Novels, comics and a children's corner."),
    ("shop=supermarket", 1, "L'Épicerie", "08:30-21:30", "Everyday groceries."),
]
ENDINGS = [
    *("des Tilleuls", "du Passage", "de la Fontaine", "des Glycines", "du Kiosque", "des Lanternes", "du Coin"),
    *("des Hirondelles", "de l'Horloge", "des Marronniers", "du Square", "de la Verrière", "des Pavés", "du Cadran"),
    *("des Mésanges", "de la Cour", "des Ardoises", "du Réverbère", "des Lilas", "de l'Atelier", "des Platanes"),
    *("de la Girouette", "des Quatre Vents", "du Petit Pont", "des Cerisiers", "de la Lucarne", "des Saisons"),
    *("du Belvédère", "des Amandiers", "de la Treille", "des Moineaux", "du Perron", "des Figuiers", "de l'Écluse"),
]


def landmarks() -> list[Row]:
    """Each has a `fame` from 1 to 10, which steers the generated visitors and is not imported."""
    text = (files("hereabouts.demo") / "landmarks.csv").read_text(encoding="utf-8")
    return [
        row
        | {name: float(row[name]) for name in ("latitude", "longitude", "fame")}
        | {"id": slugify(row["name"].replace("œ", "oe").replace("'", " "))}
        for row in csv.DictReader(text.splitlines())
    ]


def shops(chance: Random) -> list[Row]:
    rows: list[Row] = []
    for quarter in QUARTERS:
        for tag, count, start, hours, description in TRADES:
            for ending in chance.sample(ENDINGS, count):
                rows.append(
                    {
                        "id": f"shop-{len(rows) + 1}",
                        "name": f"{start} {ending}",
                        "category": tag,
                        "description": f"{description} This place is generated for the demo.",
                        "address": f"{quarter.name}, 750{quarter.arrondissement:02} Paris",
                        "opening_hours": hours,
                        "price_range": chance.choices(["€", "€€", "€€€"], [3, 4, 1])[0],
                        "fame": chance.uniform(0.5, 1.5),
                        **quarter.spot(chance),
                    }
                )
    return rows

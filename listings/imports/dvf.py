"""France's Demandes de valeurs foncières: a row for each lot and kind of land, each repeating the whole price."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from foundation.imports.columns import as_text, plain
from foundation.imports.numbers import readings
from foundation.imports.reports import Report, Row, Stopped
from foundation.imports.targets import Layout

HOMES = {"appartement": "Flat", "maison": "House"}
OFF_PLAN = "vente en l etat futur d achevement"


@dataclass(slots=True)
class Deed:
    line: int
    nature: str
    prices: set[Any] = field(default_factory=set)
    premises: Counter[tuple[str, tuple[Any, ...]]] = field(default_factory=Counter)
    land: dict[tuple[Any, ...], float] = field(default_factory=dict)
    home: dict[str, Any] = field(default_factory=dict)

    def add(self, cells: dict[str, Any]) -> None:
        self.prices.add(cells["valeur fonciere"])
        ground = cells["id parcelle"], cells["code nature culture"], cells["code nature culture speciale"]
        # Land comes in whole square metres, so 1.200 and 1,200 are both the larger reading.
        self.land[ground] = max(readings(str(cells["surface terrain"]))[0].values(), default=0)
        if kind := plain(str(cells["type local"])):
            self.premises[kind, ground] += 1
        if kind in HOMES:
            self.home = _home(cells, kind)

    def count(self, *kinds: str) -> int:
        """A building is listed again for each kind of land on its parcel."""
        most: Counter[tuple[str, str]] = Counter()
        for (kind, (parcel, *_)), rows in self.premises.items():
            if kind.startswith(kinds):
                most[kind, parcel] = max(most[kind, parcel], rows)
        return most.total()

    def why_skipped(self) -> str:
        if self.nature not in ("vente", OFF_PLAN):
            return "is not an ordinary sale"
        if not self.home:
            return "sells no flat or house, only parking, land or premises"
        if self.count(*HOMES) > 1 or self.count("local") or len(self.prices) > 1:
            return "sells more than one home or premises, so no one home's price is known"
        return ""


def _home(cells: dict[str, Any], kind: str) -> dict[str, Any]:
    street = [as_text(cells[f"adresse {part}"]) for part in ("numero", "suffixe", "nom voie")]
    postcode = as_text(cells["code postal"])
    return {
        "sold_at": cells["date mutation"],
        "price": cells["valeur fonciere"],
        "currency": "EUR",
        "property_type": HOMES[kind],
        "area": cells["surface reelle bati"],
        "address": " ".join(filter(None, street)),
        "postcode": postcode and postcode.zfill(5),
        "city": cells["nom commune"],
        "latitude": cells["latitude"],
        "longitude": cells["longitude"],
        "rooms": cells["nombre pieces principales"],  # living rooms too, so not `bedrooms`
    }


def _sales(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    deeds: dict[str, Deed] = {}
    for line, cells in rows:
        if not (key := as_text(cells["id mutation"])):
            report.add(line, "refused", "id_mutation: is missing")
            continue
        if key not in deeds:
            deeds[key] = Deed(line, plain(str(cells["nature mutation"])))
        deeds[key].add(cells)
    for key, deed in deeds.items():
        if reason := deed.why_skipped():
            report.add(deed.line, "skipped", f"deed {key} {reason}")
            continue
        lot_area = sum(deed.land.values()) if deed.home["property_type"] == "House" else None
        details = {"lot_area": lot_area, "annexes": deed.count("dependance"), "off_plan": deed.nature == OFF_PLAN}
        yield deed.line, {"id": key} | deed.home | details


def _refuse_raw_edition(rows: Iterable[Row], report: Report) -> Iterator[Row]:
    raise Stopped("This edition of DVF has neither ids nor positions. Use the one called « DVF géolocalisées ».")


GEOLOCATED = Layout("DVF", {"id mutation", "date mutation", "valeur fonciere", "type local"}, _sales)
RAW = Layout("DVF", {"no disposition", "date mutation", "valeur fonciere", "type local"}, _refuse_raw_edition)

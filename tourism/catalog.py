"""Places, as the recommender is to see them."""

import uuid
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_noop

from recommender.catalogs import Catalog
from recommender.learning.items import Items
from recommender.learning.methods import DUAL_LSTM_PATHS
from recommender.learning.queries import Context
from recommender.learning.schema import Item
from tourism import travellers
from tourism.context import area, clock, weather
from tourism.models import Place
from tourism.ontology import store
from tourism.receso import outlook
from tourism.receso.advisor import PlaceAdvisor
from tourism.search import PlaceFilter

NOW, SUGGESTIONS = "things-to-do-now", "suggestions"


class PlaceCatalog(Catalog):
    name = "places"
    model = Place
    filterset = PlaceFilter
    item_columns = ("name", "categories", "description", "latitude", "longitude", "opening_hours")
    detail_view = "tourism:detail"
    card_columns = {name: name for name in ("name", "categories", "address", "latitude", "longitude")}
    method_paths = Catalog.method_paths | DUAL_LSTM_PATHS | {"receso": "tourism.receso.method.Receso"}
    protocols = Catalog.protocols | {"receso": "tourism.receso.protocol.run"}
    scenarios = Catalog.scenarios | {
        # What is similar to a place does not depend on who is asking.
        "similar": Catalog.scenarios["similar"] | {"options": {"interests": {}, "transport": None}},
        NOW: {"title": gettext_noop("Things to do now"), "options": {"now": True}},
        SUGGESTIONS: {"title": gettext_noop("Suggestions"), "options": {"now": True, "ages": False}},
    }

    def describe(self, item: Item, record: dict[str, Any]) -> None:
        item.facts["category"] = "|".join(record["categories"])
        item.text = f"{record['name']} {record['description']}"
        item.latitude, item.longitude = record["latitude"], record["longitude"]
        item.twin = f"{record['name'].casefold()} {record['latitude']:.4f} {record['longitude']:.4f}"
        item.notes = outlook.notes(
            record["categories"], record["opening_hours"], record["latitude"], record["longitude"]
        )

    def advisor(self, items: Items) -> PlaceAdvisor:
        return PlaceAdvisor(items, store.current(), store.unedited())

    def check_options(self, options: dict[str, Any]) -> None:
        from tourism.receso.options import problems_with

        if problems := problems_with(options):
            raise ValidationError({"options": problems})

    def wishes(self, visitor: uuid.UUID | None, context: Context, stated: dict[str, Any]) -> dict[str, Any]:
        timely = stated.get("now") or stated.get("ages") or stated.get("method") == "receso"
        position = None
        if context.latitude is not None and context.longitude is not None:
            position = context.latitude, context.longitude
        elif timely:
            position = area.centre()
        if position and not context.weather:
            context.weather = weather.at(*position, context.time)
        if not visitor:
            return stated
        occasion = None
        if position and stated.get("ages", timely):
            occasion = travellers.occasion_of(datetime.fromtimestamp(context.time, clock.zone_at(*position)))
        return travellers.wishes(visitor, occasion) | stated | {"occasion": occasion}

    def served(self, visitor: uuid.UUID | None, ids: list[int], context: Context, wishes: dict[str, Any]) -> None:
        if visitor and wishes["occasion"] and ids != wishes["shown"][: len(ids)]:
            travellers.note_shown(visitor, wishes["occasion"], ids)

import functools
from typing import Any

from foundation import revisions
from recommender.pages.search import Search
from tourism.models import Place
from tourism.ontology import store
from tourism.ontology.graph import Node
from tourism.pages.drawings import icon_of
from tourism.search import PlaceFilter


@functools.lru_cache(maxsize=1)
def _interests(*state: int) -> list[Node]:
    live = Place.objects.live()
    return [node for node in store.current().interests if live.filter(store.in_classes(node.name)).exists()]


def stocked_interests() -> list[Node]:
    """The ontology's interests, less those that no place here would meet."""
    return _interests(revisions.current("places"), revisions.current())


def class_label(name: str) -> str:
    node = store.current().nodes[name]
    return node.interest or node.label


class PlaceSearch(Search):
    filter_class = PlaceFilter

    def classes(self) -> list[tuple[str, str, bool]]:
        return self.options("place_class", [node.name for node in stocked_interests()], class_label)

    def kept(self) -> list[tuple[str, str]]:
        return [("category", value) for value in self.parameters.getlist("category")]

    def label(self, name: str, value: Any) -> str:
        return class_label(value) if name == "place_class" else super().label(name, value)

    def marker(self, record: Place) -> dict[str, Any]:
        return {"title": record.name, "icon": icon_of(store.class_of(record.categories)), "district": record.name}

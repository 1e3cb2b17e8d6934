"""The stored ontology, as pages, the API and the recommender read it."""

import csv
import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.db.models import CharField, Count, F, Func, Q, QuerySet

from foundation import revisions
from foundation.models import Change
from tourism.models import Place, PlaceClass, Term
from tourism.ontology.graph import ROOT, Node, Ontology

ParentLink = PlaceClass.parents.through


@revisions.cached
def current() -> Ontology:
    return Ontology(stored_nodes(), dict(Term.objects.order_by("id").values_list("text", "place_class__name")))


@revisions.cached
def unedited() -> Ontology:
    """The stored classes with the relevances that the product ships."""
    ontology = current()
    return ontology.with_relevance({name: {} for name in ontology.names} | _shipped_relevance())


def stored_nodes() -> list[Node]:
    """The classes as written, before they inherit anything."""
    parents = defaultdict(list)
    for child, parent in ParentLink.objects.order_by("id").values_list("from_placeclass", "to_placeclass__name"):
        parents[child].append(parent)
    return [
        Node(row.name, row.label, tuple(parents[row.pk]), row.kind, row.setting, row.interest, row.relevance)
        for row in PlaceClass.objects.order_by("id")
    ]


def class_of(categories: Iterable[str]) -> Node:
    """The class to show for a place with these categories: its `name`, `label`, `kind` and `setting`."""
    return current().classes_of(tuple(categories))[0]


def in_classes(*names: str) -> Q:
    """A filter for the places of these classes or any below them. It uses the index on categories."""
    ontology = current()
    wanted = ontology.under(*names)
    return Q(categories__overlap=sorted(text for text in _categories.known() if ontology.match(text) in wanted))


def unmapped() -> list[tuple[str, int]]:
    """Categories that mean no class, with how many live places each leaves without one. The most come first."""
    ontology = current()
    mapped = [text for text in _categories.known() if ontology.match(text)]
    places = _with_category(Place.objects.live().exclude(categories__overlap=mapped))
    return list(places.values_list("category").annotate(places=Count("*")).order_by("-places", "category"))


def place_counts() -> Counter[str]:
    """Live places in each class or below it."""
    return _place_counts(current(), revisions.current("places"))


@functools.lru_cache(maxsize=1)
def _place_counts(ontology: Ontology, revision: int) -> Counter[str]:
    counts = Counter[str]()
    for categories, places in Place.objects.live().values_list("categories").annotate(Count("id")):
        names = {node.name for node in ontology.classes_of(tuple(categories))}
        counts.update(dict.fromkeys(names.union(*(ontology.ancestors[name] for name in names)), places))
    return counts


def _with_category(places: QuerySet[Place]) -> QuerySet[Any]:
    return places.annotate(category=Func(F("categories"), function="unnest", output_field=CharField()))


class Categories:
    """Every category that a place has had since this process started. Only changed places are read again."""

    def __init__(self) -> None:
        self.state: tuple[int | None, frozenset[str]] = None, frozenset()

    def known(self) -> frozenset[str]:
        seen, known = self.state
        revision = revisions.current("places")
        if revision != seen:
            places = Place.objects.all()
            if seen is not None and revision > seen:
                changed = Change.objects.filter(catalog="places", revision__gt=seen)
                places = places.filter(id__in=changed.values("record"))
            known = known.union(_with_category(places).values_list("category", flat=True).distinct())
            self.state = revision, known
        return known


_categories = Categories()


def lock() -> None:
    """Make other edits wait for this transaction. Two that are each harmless could close a cycle together."""
    PlaceClass.objects.select_for_update().filter(name=ROOT).first()


@transaction.atomic
def save(nodes: Iterable[Node], terms: Mapping[str, str]) -> None:
    """Write these classes and terms over any of the same name. Parents are added, never taken away."""
    nodes = list(nodes)
    fields = ["label", "kind", "setting", "interest", "relevance"]
    PlaceClass.objects.bulk_create(
        [PlaceClass(name=node.name, **{name: getattr(node, name) for name in fields}) for node in nodes],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=fields,
    )
    ids = dict(PlaceClass.objects.values_list("name", "id"))
    ParentLink.objects.bulk_create(
        [ParentLink(from_placeclass_id=ids[n.name], to_placeclass_id=ids[p]) for n in nodes for p in n.parents],
        ignore_conflicts=True,
    )
    Term.objects.bulk_create(
        [Term(text=text, place_class_id=ids[name]) for text, name in terms.items()],
        update_conflicts=True,
        unique_fields=["text"],
        update_fields=["place_class"],
    )


def shipped() -> tuple[list[Node], dict[str, str]]:
    """The compact ontology and its terms. Relevances are Table 3 of doi:10.5220/0010552803580372."""
    relevance, nodes, terms = _shipped_relevance(), [], {}
    for row in _rows("classes.csv"):
        terms.update(dict.fromkeys(filter(None, row.pop("terms").split("|")), row["name"]))
        parents = tuple(filter(None, row.pop("parents").split("|")))
        nodes.append(Node(**row, parents=parents, relevance=relevance.get(row["name"], {})))
    return nodes, terms


def _shipped_relevance() -> dict[str, dict[str, float]]:
    return {row.pop("name"): {factor: float(r) for factor, r in row.items()} for row in _rows("relevance.csv")}


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()))


def seed(**signal: Any) -> None:
    """Give a new database the compact ontology."""
    if PlaceClass._meta.db_table in connection.introspection.table_names() and not PlaceClass.objects.exists():
        save(*shipped())

"""The ontology as RDF: merge a file into the stored one, and write the stored one out."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from rdflib import OWL, RDF, RDFS, Graph, Literal, Namespace, URIRef
from rdflib.util import guess_format

from tourism.models import PlaceClass, Term
from tourism.ontology import store
from tourism.ontology.graph import FACTORS, ROOT, Cycle, Node, Ontology
from tourism.ontology.matching import split_camel_case

CLASSES = Namespace("https://www.datatourisme.fr/ontology/core#")
OURS = Namespace("urn:hereabouts:ontology:")
TEXTS = ("kind", "setting", "interest")
MOST_BYTES = 20_000_000
MOST_CLASSES, MOST_ANCESTORS = 2_000, 100


class Refused(Exception):
    """The file cannot be imported, and nothing was changed."""


@dataclass(frozen=True)
class Merged:
    in_file: int
    new: int

    def __str__(self) -> str:
        return f"{self.in_file} classes under {ROOT}: {self.new} new, {self.in_file - self.new} already known."


def export(format: str = "turtle") -> str:
    graph = Graph()
    graph.bind("", CLASSES)
    graph.bind("hereabouts", OURS)
    for node in store.stored_nodes():
        subject = CLASSES[node.name]
        graph.add((subject, RDF.type, OWL.Class))
        graph.add((subject, RDFS.label, Literal(node.label)))
        for parent in node.parents:
            graph.add((subject, RDFS.subClassOf, CLASSES[parent]))
        for name, value in ({name: getattr(node, name) for name in TEXTS} | dict(node.relevance)).items():
            if value != "":
                graph.add((subject, OURS[name], Literal(value)))
    for text, name in store.current().terms.items():
        graph.add((CLASSES[name], OURS["category"], Literal(text)))
    return graph.serialize(format=format)


@transaction.atomic
def merge(file_name: str, content: bytes) -> Merged:
    """Add the file's classes under PlaceOfInterest. Known classes keep their label and parents, and may gain more."""
    graph = _parse(file_name, content)
    subjects = _place_classes(graph)
    store.lock()
    stored, known = {node.name: node for node in store.stored_nodes()}, store.current()
    nodes: dict[str, Node] = {}
    terms: dict[str, str] = {}
    for subject, name in subjects.items():
        node = nodes.get(name) or stored.get(name) or Node(name, _label(graph, subject))
        parents = {subjects[parent] for parent in graph.objects(subject, RDFS.subClassOf) if parent in subjects}
        # Ours may have a class in between, as LeisurePlace is between SportsAndLeisurePlace and Cinema.
        added = sorted(parents - {name, *node.parents} - known.ancestors.get(name, frozenset()))
        nodes[name] = replace(node, parents=(*node.parents, *added), **_our_fields(graph, subject))
        terms.update(dict.fromkeys(map(str, graph.objects(subject, OURS["category"])), name))
    _check(stored | nodes, terms)
    store.save(nodes.values(), terms)
    return Merged(len(nodes) - 1, len(nodes.keys() - stored.keys() - {ROOT}))


def _parse(file_name: str, content: bytes) -> Graph:
    format = guess_format(file_name)
    if format not in ("turtle", "json-ld", "xml", "nt"):
        raise Refused(f"{Path(file_name).name} must end in .ttl, .jsonld, .rdf, .owl or .nt.")
    if len(content) > MOST_BYTES:
        raise Refused(f"The file is over {MOST_BYTES // 1_000_000} MB.")
    try:
        if format == "json-ld":
            content = json.dumps(json.loads(content, object_hook=_refuse_linked_context)).encode()
        return Graph().parse(data=content.removeprefix(b"\xef\xbb\xbf"), format=format)
    except Refused:
        raise
    except Exception as error:  # Each of rdflib's parsers has errors of its own.
        raise Refused(f"The file is not valid {format}: {str(error)[:200]}") from None


def _refuse_linked_context(entry: dict[str, Any]) -> dict[str, Any]:
    """rdflib would fetch a context that is given by its address."""
    context = entry.get("@context")
    parts = context if isinstance(context, list) else [context]
    if "@import" in entry or not all(part is None or isinstance(part, dict) for part in parts):
        raise Refused("The file's @context is a link, and links are not followed. Export it as Turtle.")
    return entry


def _name(subject: object) -> str:
    return re.split("[#/:]", str(subject))[-1]


def _place_classes(graph: Graph) -> dict[Any, str]:
    """PlaceOfInterest, in any namespace, and the named classes below it."""
    below = defaultdict(list)
    for child, parent in sorted(graph.subject_objects(RDFS.subClassOf)):
        if isinstance(child, URIRef) and isinstance(parent, URIRef):
            below[parent].append(child)
    waiting = [subject for subject in below if _name(subject) == ROOT]
    if not waiting:
        raise Refused(f"The file has no class under {ROOT}.")
    found: dict[URIRef, str] = {}
    while waiting:
        if (subject := waiting.pop()) not in found:
            found[subject] = _name(subject)
            waiting += below[subject]
    return found


def _label(graph: Graph, subject: URIRef) -> str:
    labels = {getattr(label, "language", None): str(label).strip() for label in graph.objects(subject, RDFS.label)}
    return labels.get("en") or labels.get(None) or split_camel_case(_name(subject)).capitalize()


def _our_fields(graph: Graph, subject: URIRef) -> dict[str, Any]:
    given = {name: str(value) for name in TEXTS + FACTORS if (value := graph.value(subject, OURS[name])) is not None}
    try:
        relevance = {factor: float(given.pop(factor)) for factor in FACTORS if factor in given}
        if not all(0 <= value <= 2 for value in relevance.values()):
            raise ValueError
    except ValueError:
        raise Refused(f"{_name(subject)}: a relevance must be a number from 0 to 2.") from None
    return {**given, "relevance": relevance} if relevance else given


def _check(nodes: dict[str, Node], terms: dict[str, str]) -> None:
    if len(nodes) > MOST_CLASSES:
        raise Refused(f"The ontology would have over {MOST_CLASSES} classes.")
    rows = [PlaceClass(name=n.name, label=n.label, **{t: getattr(n, t) for t in TEXTS}) for n in nodes.values()]
    for row in [*rows, *(Term(text=text) for text in terms)]:
        try:
            row.clean_fields(exclude=["place_class"])
        except ValidationError as error:
            raise Refused(f"{str(row)[:100]}: {' '.join(error.messages)}") from None
    try:
        ancestors = Ontology(nodes.values()).ancestors
    except Cycle as error:
        raise Refused(str(error)) from None
    if deep := [name for name, above in ancestors.items() if len(above) > MOST_ANCESTORS]:
        raise Refused(f"{deep[0]} is under more than {MOST_ANCESTORS} classes.")

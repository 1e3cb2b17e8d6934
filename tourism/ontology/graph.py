"""The ontology in memory: classes with several parents, and what they inherit. Free of Django."""

import functools
import graphlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from tourism.ontology.matching import Matcher

ROOT = "PlaceOfInterest"
WEATHERS = ("cloudless", "rainy", "snowy")
DAY_PARTS = ("early_morning", "morning", "afternoon", "night")
DAYS = ("workday", "weekend")
FACTORS = WEATHERS + DAY_PARTS + DAYS


class Cycle(ValueError):
    """A class would be its own ancestor."""


@dataclass(frozen=True)
class Node:
    """A class. Once in an `Ontology`, a blank kind or setting is filled in from its parents."""

    name: str
    label: str = ""
    parents: tuple[str, ...] = ()
    kind: str = ""
    setting: str = ""
    interest: str = ""
    relevance: Mapping[str, float] = field(default_factory=dict, compare=False)


def top_down(parents: Mapping[str, Iterable[str]]) -> list[str]:
    """Class names, each after all of its parents."""
    try:
        return list(graphlib.TopologicalSorter(parents).static_order())
    except graphlib.CycleError as error:
        raise Cycle(f"A class cannot be under itself: {' › '.join(error.args[1])}.") from None


def _agreed(values: Iterable[str]) -> str:
    stated = set(values) - {""}
    return stated.pop() if len(stated) == 1 else ""


class Ontology:
    """Classes are numbered from the top down, and arrays over classes use that order."""

    def __init__(self, nodes: Iterable[Node], terms: Mapping[str, str] | None = None) -> None:
        given = {ROOT: Node(ROOT, "Place")} | {node.name: node for node in nodes}
        self.nodes: dict[str, Node] = {}
        self.ancestors: dict[str, frozenset[str]] = {}
        for name in top_down({name: node.parents for name, node in given.items()}):
            node = given[name]
            parents = [self.nodes[parent] for parent in node.parents]
            self.nodes[name] = replace(
                node,
                label=node.label or name,
                kind=node.kind or next((parent.kind for parent in parents if parent.kind), ""),
                setting=node.setting or _agreed(parent.setting for parent in parents),
            )
            self.ancestors[name] = frozenset(node.parents).union(*(self.ancestors[parent] for parent in node.parents))
        self.names = list(self.nodes)
        self.number = {name: number for number, name in enumerate(self.names)}
        self.terms = dict(terms or {})
        self.match = functools.lru_cache(maxsize=50_000)(Matcher(self.nodes.values(), self.terms).match)
        self.classes_of = functools.lru_cache(maxsize=50_000)(self._classes_of)

    def _classes_of(self, categories: tuple[str, ...]) -> tuple[Node, ...]:
        """A place's most specific classes, in the order of its categories. The root, if none is mapped."""
        names = [name for name in dict.fromkeys(map(self.match, categories)) if name] or [ROOT]
        implied = frozenset().union(*(self.ancestors[name] for name in names))
        return tuple(self.nodes[name] for name in names if name not in implied)

    def under(self, *names: str) -> set[str]:
        """These classes and all below them."""
        return {name for name, above in self.ancestors.items() if name in names or not above.isdisjoint(names)}

    def family(self, name: str) -> str:
        """The linked class that a class belongs to, by first parents, or else its class just under the root."""
        node = self.nodes[name]
        return name if node.relevance or node.parents[:1] in ((), (ROOT,)) else self.family(node.parents[0])

    def children(self, name: str) -> list[Node]:
        return sorted((node for node in self.nodes.values() if name in node.parents), key=lambda node: node.label)

    @functools.cached_property
    def interests(self) -> list[Node]:
        """The classes offered to visitors as interests."""
        return sorted((node for node in self.nodes.values() if node.interest), key=lambda n: (n.kind, n.interest))

    @functools.cached_property
    def relevance(self) -> NDArray[np.float64]:
        """Classes by FACTORS. A linked class has its own row, any other its parents' mean, or else 1."""
        table = np.ones((len(self.names), len(FACTORS)))
        for row, node in enumerate(self.nodes.values()):
            if node.relevance:
                table[row] = [node.relevance.get(factor, 1) for factor in FACTORS]
            elif node.parents:
                table[row] = table[[self.number[parent] for parent in node.parents]].mean(axis=0)
        return table

    @functools.cached_property
    def edges_between(self) -> NDArray[np.float64]:
        """The fewest edges from each class to each other, up or down; infinite where none lead."""
        edges = np.full((len(self.names),) * 2, np.inf)
        np.fill_diagonal(edges, 0)
        for row, node in enumerate(self.nodes.values()):
            for parent in node.parents:
                edges[row, self.number[parent]] = edges[self.number[parent], row] = 1
        # Only a class with several neighbours can lie on a path between two others.
        for via in np.flatnonzero((edges == 1).sum(axis=1) > 1):
            np.minimum(edges, edges[:, via, None] + edges[via], out=edges)
        return edges

    def with_relevance(self, rows: Mapping[str, Mapping[str, float]]) -> "Ontology":
        """A copy in which the named classes have these relevances."""
        nodes = (replace(node, relevance=rows.get(name, node.relevance)) for name, node in self.nodes.items())
        return Ontology(nodes, self.terms)

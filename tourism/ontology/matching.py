"""Find the class that a source's category means. Free of Django."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tourism.ontology.graph import Node

IRI = re.compile(r"(?:https?://\S*[#/]|\w+:)(\w+)")
LONGEST_PHRASE = 4


def split_camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)


def normal_form(text: str) -> str:
    """The same for `Parks`, `park` and `schema:Park`. An OpenStreetMap tag only loses its case and spaces."""
    text = text.strip()
    if iri := IRI.fullmatch(text):
        text = iri[1]
    if "=" in text:
        return "=".join(part.strip() for part in text.lower().split("=", 1))
    letters = unicodedata.normalize("NFKD", split_camel_case(text).replace("&", " and ").casefold())
    words = re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))
    return " ".join(map(_singular, words))


def _singular(word: str) -> str:
    """Both sides of a comparison pass through here, so the result need not be a real word."""
    if len(word) <= 3:
        return word
    return re.sub(r"(?<=ch|sh)es$|(?<!s)s$", "", re.sub(r"ies$", "y", word))


class Matcher:
    def __init__(self, nodes: Iterable["Node"], terms: Mapping[str, str]) -> None:
        nodes = list(nodes)
        # Later entries win, so the operator's terms come last.
        self.known = (
            {normal_form(node.label): node.name for node in nodes}
            | {normal_form(node.name): node.name for node in nodes}
            | {normal_form(term): name for term, name in terms.items()}
        )
        self.tops = {node.name for node in nodes if not node.parents}

    def match(self, category: str) -> str | None:
        text = normal_form(category)
        if text in self.known:
            return self.known[text]
        if "=" in text:
            key, value = text.split("=", 1)
            return self.known.get(f"{key}={value.split(';')[0]}") or self.known.get(f"{key}=*")
        if IRI.fullmatch(category.strip()):
            return None
        return self._by_phrase(text.split())

    def _by_phrase(self, words: list[str]) -> str | None:
        """The last phrase that we know, since English names the thing last: a `Museum Shop` is a shop."""
        for end in range(len(words), 0, -1):
            for start in range(max(0, end - LONGEST_PHRASE), end):
                name = self.known.get(" ".join(words[start:end]))
                if name and name not in self.tops:
                    return name
        return None

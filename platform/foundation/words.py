"""Text search that forgives case and accents, from PostgreSQL's built-in functions alone."""

import unicodedata

from django.contrib.postgres.search import SearchQuery, SearchVectorField
from django.db.models import Func, TextField, Value

SHORTEST_PREFIX = 3


class Folded(Func):
    """Lower case, without accents. The letters named here have no decomposed form."""

    template = (
        r"replace(replace(replace(translate(lower(regexp_replace(normalize(%(expressions)s, NFKD), "
        r"'[\u0300-\u036f]', '', 'g')), 'đðħıłø', 'ddhilo'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe')"
    )
    output_field = TextField()


class Joined(Func):
    """Texts with spaces between, cut to what a search vector holds. concat_ws may not generate a column."""

    template = "left(%(expressions)s, 20000)"
    arg_joiner = " || ' ' || "
    output_field = TextField()


class ArrayText(Func):
    """An array's items as one text. array_to_string may not generate a column."""

    template = "array_to_tsvector(array_remove(array_remove(%(expressions)s::text[], ''), NULL))::text"
    output_field = TextField()


class Words(Func):
    """The search vector of a text. Punctuation goes first, or the parser would keep "home/apt" whole."""

    template = "strip(to_tsvector('simple', regexp_replace(%(expressions)s, '[[:punct:]]', ' ', 'g')))"
    output_field = SearchVectorField()


def query_for(text: str) -> SearchQuery | None:
    """Matches `Words` that hold every word of the text, or a longer one: "museum" finds "museums"."""
    plain = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFKD", text))
    terms = [
        f"'{word}':*" if len(word) >= SHORTEST_PREFIX else f"'{word}'"
        for word in unicodedata.normalize("NFC", plain).split()
        if any(map(str.isalnum, word))
    ]
    return SearchQuery(Folded(Value(" & ".join(terms))), config="simple", search_type="raw") if terms else None

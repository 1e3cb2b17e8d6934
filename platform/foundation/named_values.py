"""Let a text search name the value of a published attribute, such as a borough.

Attributes stay out of the stored search vector, since a search would then give the private ones away.
"""

import functools
import re
import time
import unicodedata
from typing import Any

from django.db import connection
from django.db.models import Q

from foundation import revisions
from foundation.published import published_attributes

# An attribute with more values than this is an id or prose, not something to search by.
MOST_VALUES = 300
FRESH_SECONDS = 600


def spaced(text: str) -> str:
    """In lower case and without accents, with one space on each side of each word."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return f" {' '.join(re.sub(r'[-_,./]', ' ', plain).split())} "


@functools.lru_cache(maxsize=4)
def _values(model: Any, names: tuple[str, ...], state: tuple[int, int]) -> list[tuple[str, Q]]:
    found = []
    for name in names:
        # In SQL, since Django would take an attribute named 2024 for an index into an array.
        query = f"""SELECT DISTINCT attributes ->> %s FROM {model._meta.db_table}
                    WHERE jsonb_typeof(attributes -> %s) = 'string' LIMIT %s"""
        with connection.cursor() as cursor:
            cursor.execute(query, [name, name, MOST_VALUES + 1])
            values = [value for (value,) in cursor]
        if len(values) <= MOST_VALUES:
            found += [
                (spaced(value), Q(attributes__contains={name: value})) for value in values if spaced(value).strip()
            ]
    return found


def named_in(text: str, catalog: str, model: Any) -> list[tuple[Q, str]]:
    """For each value that the text names, a filter for it and the rest of the text."""
    state, text = (revisions.current(), int(time.time() // FRESH_SECONDS)), spaced(text)
    values = _values(model, tuple(published_attributes(catalog)), state)
    return [(having, text.replace(value, " ", 1)) for value, having in values if value in text]

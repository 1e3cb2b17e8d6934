"""A header such as description_fr speaks for one field in one language, and a record's other texts stay."""

from typing import Any

import orjson

from foundation.imports.mapping import Mapping
from foundation.imports.staging import Changes, take_turn

MERGE = """
    UPDATE staged SET data = data || jsonb_build_object('translations', (
        SELECT coalesce(jsonb_object_agg(language, texts), '{{}}')
        FROM jsonb_object_keys(old.translations || %(blank)s::jsonb) language, jsonb_strip_nulls(
            coalesce(old.translations -> language, '{{}}') || coalesce(%(blank)s::jsonb -> language, '{{}}')
            || coalesce(data -> 'translations' -> language, '{{}}')
        ) texts WHERE texts <> '{{}}'
    )) FROM {table} old WHERE old.key = staged.key
"""
# Where a file lacks the plain column, a translation stands in for it. That may replace only an earlier stand-in.
KEEP_ORIGINAL = """
    UPDATE staged SET data = data - %(name)s FROM {table} old WHERE old.key = staged.key AND old."{name}" <> ''
    AND NOT EXISTS (
        SELECT FROM unnest(%(languages)s::text[]) language
        WHERE old.translations -> language ->> %(name)s = old."{name}"
    )
"""


def keep_other_texts(cursor: Any, changes: Changes, mapping: Mapping) -> None:
    """Adds to the staged rows the stored texts that the file has no column for."""
    if not mapping.translated or mapping.has("translations"):
        return
    take_turn(cursor, changes.target.name)
    blank: dict[str, dict[str, None]] = {}
    for language, name in mapping.translated.values():
        blank.setdefault(language, {})[name] = None
    cursor.execute(MERGE.format(table=changes.table), {"blank": orjson.dumps(blank).decode()})
    for name in {name for _, name in mapping.translated.values() if not mapping.has(name)}:
        languages = [language for language, names in blank.items() if name in names]
        cursor.execute(KEEP_ORIGINAL.format(table=changes.table, name=name), {"name": name, "languages": languages})

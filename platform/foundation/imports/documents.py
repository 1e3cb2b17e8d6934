"""Rows from JSON: one object a line, or a list of objects."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from foundation.imports.files import MEGABYTE, open_text, share_read
from foundation.imports.reports import Report, Row, Stopped

MAX_DOCUMENT = 100 * MEGABYTE
MAX_DEPTH = 8


def load(path: Path, encoding: str = "") -> Any:
    if path.stat().st_size > MAX_DOCUMENT:
        raise Stopped(f"A JSON document may have up to {MAX_DOCUMENT // MEGABYTE} MB. Use JSON Lines for more.")
    with open_text(path, encoding) as text:
        try:
            return orjson.loads(text.read())
        except orjson.JSONDecodeError as error:
            raise Stopped(f"Line {error.lineno}: this is not valid JSON ({error.msg}).") from None


def flattened(document: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """{"a": {"b": 1}} as {"a.b": 1}."""
    if depth > MAX_DEPTH:
        raise Stopped(f"Objects are nested more than {MAX_DEPTH} deep.")
    cells: dict[str, Any] = {}
    for name, value in document.items():
        if isinstance(value, dict) and name != "translations":
            cells |= flattened(value, f"{prefix}{name}.", depth + 1)
        else:
            cells[prefix + name] = value
    return cells


def json_rows(path: Path, encoding: str, report: Report) -> Iterator[Row]:
    for line, document in _documents(path, encoding, report):
        if isinstance(document, dict):
            yield line, flattened(document)
        else:
            report.add(line, "refused", "is not a JSON object")


def _documents(path: Path, encoding: str, report: Report) -> Iterator[tuple[int, Any]]:
    with open_text(path, encoding) as text:
        if text.read(1000).lstrip().startswith("["):
            yield from enumerate(load(path, encoding), 1)
            return
        text.seek(0)
        for line, written in enumerate(iter(lambda: text.readline(4 * MEGABYTE), ""), 1):
            if line % 5000 == 0:
                report.progress("Reading", share_read(text))
            if not written.strip():
                continue
            try:
                yield line, orjson.loads(written)
            except orjson.JSONDecodeError as error:
                words = re.findall(r'[^\s",{}]+', written)
                report.refuse_unread(line, f"is not one JSON object on one line ({error.msg})", words)

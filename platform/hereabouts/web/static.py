import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class VersionedStorage(StaticFilesStorage):
    """Scripts and styles get a new address when they change, so browsers may keep them."""

    def url(self, name: str | None) -> str:
        return super().url(name) + (version_of(name) if name and name.endswith((".css", ".js")) else "")


@cache
def version_of(name: str) -> str:
    file = finders.find(name)
    return f"?v={hashlib.sha256(Path(file).read_bytes()).hexdigest()[:10]}" if file else ""

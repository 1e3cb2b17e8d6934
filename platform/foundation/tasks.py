"""Where Celery looks for this app's tasks."""

from foundation.imports.runs import fetch_due_feeds, run_import

__all__ = ["fetch_due_feeds", "run_import"]

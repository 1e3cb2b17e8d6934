"""Where Celery looks for this app's tasks."""

from foundation.images import forget_unused_images
from foundation.imports.runs import fetch_due_feeds, run_import

__all__ = ["fetch_due_feeds", "forget_unused_images", "run_import"]

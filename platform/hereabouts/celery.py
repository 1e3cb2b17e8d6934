import os
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hereabouts.settings")

# Running as root is supported, and messages are JSON, never pickles.
warnings.filterwarnings("ignore", "You're running the worker with superuser", SecurityWarning)

app = Celery("hereabouts")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@setup_logging.connect
def keep_django_logging(**signal: object) -> None:
    """Celery sets up logging of its own unless this signal has a receiver."""

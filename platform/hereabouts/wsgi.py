import gc
import os
from importlib import import_module

from django.conf import settings
from django.core.cache import close_caches
from django.core.handlers.base import reset_urlconf
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection, reset_queries

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hereabouts.settings")

application = get_wsgi_application()

from hereabouts import startup  # noqa: E402
from hereabouts.web.health import drop_dead_connection  # noqa: E402

# `hereabouts web` hands the key down; another WSGI server does not.
if not startup.OPERATORS_KEY:
    startup.open_site()
    connection.close()
# Connections never age out here, the cache has nothing to close, and no request changes the URLconf.
for signal in request_started, request_finished:
    for receiver in close_old_connections, close_caches, reset_urlconf:
        signal.disconnect(receiver)
if not settings.DEBUG:
    request_started.disconnect(reset_queries)
request_started.connect(drop_dead_connection)
# Load the views now, not during the first visitor's request.
import_module(settings.ROOT_URLCONF)
# What is loaded by now lives as long as the process, so the collector need not walk it again.
gc.freeze()

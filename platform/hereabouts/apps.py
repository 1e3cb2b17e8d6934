from importlib import import_module

from django.apps import AppConfig


class HereaboutsConfig(AppConfig):
    name = "hereabouts"

    def ready(self) -> None:
        import_module("hereabouts.celery")

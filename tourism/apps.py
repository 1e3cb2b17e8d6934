from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class TourismConfig(AppConfig):
    name = "tourism"
    verbose_name = _("Guide")

    def ready(self) -> None:
        from foundation import revisions
        from recommender import catalogs
        from recommender.pages import sections
        from tourism.catalog import PlaceCatalog
        from tourism.models import Forecast, Place, PlaceClass, Term
        from tourism.ontology import store

        catalogs.register(PlaceCatalog())
        sections.add(sections.Section("places", Place, _("Places"), name_field="name"))
        revisions.watch(PlaceClass, store.ParentLink, Term)
        revisions.watch(Forecast, name="weather")
        post_migrate.connect(store.seed, sender=self)

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TourismConfig(AppConfig):
    name = "tourism"
    verbose_name = _("Guide")

    def ready(self) -> None:
        from foundation import revisions
        from tourism.models import Place

        revisions.watch(Place, name="places")

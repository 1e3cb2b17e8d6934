from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RecommenderConfig(AppConfig):
    name = "recommender"
    verbose_name = _("Recommendations")

    def ready(self) -> None:
        from foundation import revisions
        from recommender.models import ModelVersion, Scenario

        revisions.watch(ModelVersion, Scenario)

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, post_save
from django.utils.translation import gettext_lazy as _


class RecommenderConfig(AppConfig):
    name = "recommender"
    verbose_name = _("Recommendations")

    def ready(self) -> None:
        from foundation import revisions
        from recommender import experiments, scenarios, vectors
        from recommender.models import Boost, ModelVersion, Pin, Scenario

        revisions.watch(Boost, ModelVersion, Pin, Scenario)
        connection_created.connect(vectors.prepare_connection)
        post_migrate.connect(scenarios.create_missing, sender=self)
        post_save.connect(scenarios.train_if_needed, sender=Scenario)
        post_save.connect(experiments.follow_scenario, sender=Scenario)

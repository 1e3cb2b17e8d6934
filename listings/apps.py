from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class ListingsConfig(AppConfig):
    name = "listings"
    verbose_name = _("Homes")

    def ready(self) -> None:
        from foundation import revisions
        from listings import agents
        from listings.catalog import ListingCatalog
        from listings.models import Listing, PriceSettings, Sale
        from recommender import catalogs, subjects
        from recommender.pages import sections

        catalogs.register(ListingCatalog())
        revisions.watch(Sale, name="sales")
        revisions.watch(PriceSettings)
        subjects.register(
            "prices",
            "listings.valuation.training.train_prices",
            "listings.valuation.schedule.is_due",
            "listings.valuation.evaluation.evaluate",
        )
        sections.add(sections.Section("listings", Listing, _("Homes")))
        post_migrate.connect(agents.create_groups, sender=self)

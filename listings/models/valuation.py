from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from foundation import revisions
from listings.models.homes import Listing
from recommender.models import ModelVersion


class PriceSettings(models.Model):
    """What the operator sets about estimates. It has one row; read it with `PriceSettings.current`."""

    class Method(models.TextChoices):
        BLEND = "blend", _("Default: base price, nearby prices and boosting")
        LINEAR = "linear", _("Baseline: linear regression")
        TREE = "tree", _("Baseline: regression tree")
        FOREST = "forest", _("Baseline: random forest")

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    method = models.CharField(_("method"), max_length=10, choices=Method, default=Method.BLEND)
    show_on_listings = models.BooleanField(
        _("show estimates on listings to everyone"), default=False, help_text=_("Staff always see them.")
    )
    public_sources = ArrayField(models.CharField(max_length=80), default=list, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("estimate settings")

    def __str__(self) -> str:
        return str(_("Estimate settings"))

    @staticmethod
    @revisions.cached
    def current() -> "PriceSettings":
        return PriceSettings.objects.first() or PriceSettings()


class ListingEstimate(models.Model):
    """Kept so that a search can sort by value. Its figures are null where the model declined."""

    listing = models.OneToOneField(Listing, models.CASCADE, primary_key=True, related_name="estimate")
    price = models.FloatField(_("estimate"), null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    version = models.BigIntegerField(help_text="The model version that made it.")
    revision = models.BigIntegerField(help_text="The listings' revision when it was made.")

    class Meta:
        verbose_name = _("listing estimate")

    def __str__(self) -> str:
        return str(self.listing)


class PriceModel(ModelVersion):
    """Gives price models an admin page of their own, which shows their accuracy."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("estimate accuracy")

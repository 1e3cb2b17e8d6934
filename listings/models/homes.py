from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models.functions import Floor, Now, Upper
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from foundation.models import Offered, OfferedQuerySet, Record
from foundation.words import ArrayText, Folded, Joined, Words

POSITIVE = [MinValueValidator(0)]
# A hidden address is known to visitors only as the centre of its cell, which is about 550 m from south to north.
CELLS_PER_DEGREE = 200.0


def unless_hidden(name: str, otherwise: models.Expression) -> models.Case:
    return models.Case(models.When(hide_address=False, then=name), default=otherwise)


def public_coordinate(name: str) -> models.GeneratedField:
    centre = (Floor(models.F(name) * CELLS_PER_DEGREE) + 0.5) / CELLS_PER_DEGREE
    return models.GeneratedField(
        expression=unless_hidden(name, centre), output_field=models.FloatField(null=True), db_persist=True
    )


class Offer(models.TextChoices):
    SALE = "sale", _("For sale")
    RENT = "rent", _("For rent")
    STAY = "stay", _("Stay")


class Home(Record):
    """What a listing and a past sale have in common. Unknown is null or empty, never zero."""

    title = models.CharField(_("title"), max_length=300, blank=True)
    description = models.TextField(_("description"), blank=True)
    offer = models.CharField(_("offer"), max_length=4, choices=Offer, default=Offer.SALE)
    price = models.DecimalField(
        _("price"),
        max_digits=16,
        decimal_places=2,
        null=True,
        blank=True,
        validators=POSITIVE,
        help_text=_("Per month for a rental, per night for a stay."),
    )
    currency = models.CharField(_("currency"), max_length=3, blank=True)
    property_type = models.CharField(_("property type"), max_length=100, blank=True)
    area = models.FloatField(_("area (m²)"), null=True, blank=True, validators=POSITIVE)
    lot_area = models.FloatField(_("lot area (m²)"), null=True, blank=True, validators=POSITIVE)
    bedrooms = models.PositiveSmallIntegerField(_("bedrooms"), null=True, blank=True)
    bathrooms = models.FloatField(_("bathrooms"), null=True, blank=True, validators=POSITIVE)
    floors = models.FloatField(_("floors"), null=True, blank=True, validators=POSITIVE)
    year_built = models.PositiveSmallIntegerField(_("year built"), null=True, blank=True)
    energy_class = models.CharField(_("energy class"), max_length=10, blank=True)
    amenities = ArrayField(models.CharField(max_length=200), verbose_name=_("amenities"), default=list, blank=True)
    address = models.CharField(_("address"), max_length=300, blank=True)
    neighbourhood = models.CharField(_("neighbourhood"), max_length=200, blank=True)
    city = models.CharField(_("city"), max_length=200, blank=True)
    postcode = models.CharField(_("postcode"), max_length=20, blank=True)
    photos = ArrayField(models.CharField(max_length=1000), verbose_name=_("photos"), default=list, blank=True)
    agent_email = models.EmailField(_("agent's e-mail"), blank=True)
    listed_at = models.DateTimeField(_("listed"), null=True, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title or self.key

    @property
    def headline(self) -> str:
        """What visitors call it: the title, or one made up of the facts, since many feeds give none."""
        if self.title:
            return self.title
        kind, where = self.property_type.capitalize() or gettext("Home"), self.neighbourhood or self.city
        return gettext("%(kind)s in %(where)s") % {"kind": kind, "where": where} if where else kind


class Listing(Home, Offered):
    hide_address = models.BooleanField(
        _("hide the exact address"), default=False, help_text=_("Pages and the API show only the area.")
    )
    public_latitude = public_coordinate("latitude")
    public_longitude = public_coordinate("longitude")
    words = models.GeneratedField(
        expression=Words(
            Folded(
                Joined(
                    *["title", "property_type", "neighbourhood", "city", "postcode"],
                    unless_hidden("address", models.Value("")),
                    ArrayText("amenities"),
                    "description",
                )
            )
        ),
        output_field=SearchVectorField(),
        db_persist=True,
    )

    objects = OfferedQuerySet.as_manager()

    class Meta:
        verbose_name = _("listing")
        permissions = [("all_listings", "Can work on every agent's listings and enquiries")]
        indexes = [
            models.Index(Upper("agent_email"), name="listing_agent"),
            GinIndex(fields=["words"], name="listing_words"),
            models.Index(fields=["price", "id"], name="listing_cheapest"),
            # Holds what most searches and maps ask about, so that they need not read the rows.
            models.Index(
                fields=["offer", "public_latitude", "public_longitude"],
                include=["id", "expires_at", "listed_at", "price", "area", "bedrooms", "property_type"],
                condition=models.Q(status="live"),
                name="listing_search",
            ),
            models.Index(models.F("listed_at").desc(nulls_last=True), models.F("id").desc(), name="listing_newest"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("listings:detail", args=[self.key])

    @property
    def public_address(self) -> str:
        return "" if self.hide_address else self.address


class PriceChange(models.Model):
    """Written by a trigger, so imports and the API leave a history too. No price before means newly on offer."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="price_changes")
    time = models.DateTimeField(db_default=Now())
    before = models.DecimalField(max_digits=16, decimal_places=2, null=True)
    after = models.DecimalField(max_digits=16, decimal_places=2, null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.before} to {self.after}"

    @property
    def percent(self) -> float | None:
        return float(100 * (self.after - self.before) / self.before) if self.before and self.after else None


class Sale(Home):
    sold_at = models.DateField(_("sold"))

    class Meta:
        verbose_name = _("past sale")
        constraints = [models.CheckConstraint(condition=models.Q(price__isnull=False), name="sale_has_a_price")]

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from foundation.models import Offered, OfferedQuerySet
from foundation.words import ArrayText, Folded, Joined, Words


class Place(Offered):
    name = models.CharField(_("name"), max_length=300)
    categories = ArrayField(
        models.CharField(max_length=200),
        verbose_name=_("categories"),
        default=list,
        blank=True,
        help_text=_("As the source gives them: free text, class names, or OpenStreetMap tags such as tourism=museum."),
    )
    description = models.TextField(_("description"), blank=True)
    address = models.CharField(_("address"), max_length=300, blank=True)
    opening_hours = models.TextField(
        _("opening hours"), blank=True, help_text=_("In OpenStreetMap's notation, such as Tu-Su 09:30-18:00.")
    )
    website = models.URLField(_("website"), max_length=1000, blank=True)
    photos = ArrayField(models.CharField(max_length=1000), verbose_name=_("photos"), default=list, blank=True)
    words = models.GeneratedField(
        expression=Words(Folded(Joined("name", "address", ArrayText("categories"), "description"))),
        output_field=SearchVectorField(),
        db_persist=True,
    )

    objects = OfferedQuerySet.as_manager()

    class Meta:
        verbose_name = _("place")
        indexes = [
            GinIndex(fields=["words"], name="place_words"),
            GinIndex(fields=["categories"], name="place_categories"),
            models.Index(fields=["latitude", "longitude"], name="place_position"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(latitude__isnull=False, longitude__isnull=False),
                name="place_has_a_position",
                violation_error_message=_("A place needs a latitude and a longitude."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tourism:detail", args=[self.key])

    @property
    def headline(self) -> str:
        return self.name

from collections.abc import Iterable
from typing import Self, TypeVar

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from foundation.models.partners import Partner


class Record(models.Model):
    """A row of a catalog: a listing, a sale or a place."""

    key = models.CharField(_("id"), max_length=200, unique=True, help_text=_("The id in files and in the API."))
    partner = models.ForeignKey(Partner, models.PROTECT, null=True, blank=True, related_name="+")
    latitude = models.FloatField(
        _("latitude"), null=True, blank=True, validators=[MinValueValidator(-90), MaxValueValidator(90)]
    )
    longitude = models.FloatField(
        _("longitude"), null=True, blank=True, validators=[MinValueValidator(-180), MaxValueValidator(180)]
    )
    attributes = models.JSONField(_("attributes"), default=dict, blank=True)
    source = models.CharField(_("source"), max_length=50, blank=True, editable=False)
    edited_fields = ArrayField(
        models.CharField(max_length=220),
        verbose_name=_("edited by hand"),
        default=list,
        blank=True,
        editable=False,
        help_text=_("Imports leave these fields as they are."),
    )
    created_at = models.DateTimeField(_("added"), db_default=Now(), editable=False)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound="Offered")


class OfferedQuerySet(models.QuerySet[Row]):
    def live(self) -> Self:
        """What visitors and partners may see."""
        return self.filter(status=Offered.Status.LIVE).exclude(expires_at__lte=timezone.now())


class Offered(Record):
    """A record that visitors can browse."""

    class Status(models.TextChoices):
        LIVE = "live", _("Live")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        SOLD = "sold", _("Sold")
        ARCHIVED = "archived", _("Gone from its feed")

    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.LIVE)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)
    translations = models.JSONField(
        _("translations"), default=dict, blank=True, help_text=_("Texts by language code, then by field.")
    )

    class Meta:
        abstract = True

    def text_in(self, name: str, languages: Iterable[str]) -> tuple[str, str]:
        """A field's text in the first of the languages that it has, and that language if it is a translation."""
        own = getattr(self, name)
        if name not in self.edited_fields:  # translations say what the feed said
            for language in languages:
                if text := self.translations.get(language, {}).get(name):
                    return text, language
                if own and language == settings.LANGUAGE_CODE:
                    break
        return own, ""

    @property
    def is_live(self) -> bool:
        return self.status == self.Status.LIVE and not (self.expires_at and self.expires_at <= timezone.now())


class Attribute(models.Model):
    """A column beyond the fixed ones. Feeds carry names and phone numbers, so it starts out private."""

    catalog = models.CharField(_("catalog"), max_length=20)
    name = models.CharField(_("name"), max_length=200)
    label = models.CharField(_("label"), max_length=200, blank=True)
    public = models.BooleanField(_("public"), default=False)
    used_by_models = models.BooleanField(_("used by models"), default=True)

    class Meta:
        ordering = ["catalog", "name"]
        constraints = [models.UniqueConstraint(fields=["catalog", "name"], name="attribute_once_per_catalog")]

    def __str__(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

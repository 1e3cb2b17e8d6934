import hashlib
import uuid
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from recommender import catalogs


class Scenario(models.Model):
    """A placement of recommendations, on a page or in a partner's app."""

    catalog = models.CharField(_("catalog"), max_length=20)
    slug = models.SlugField(_("name in the API"))
    title = models.CharField(_("title"), max_length=100)
    method = models.CharField(_("method"), max_length=30, default="blend")
    filters = models.JSONField(_("filters"), default=dict, blank=True, help_text=_("Search parameters."))
    options = models.JSONField(_("options"), default=dict, blank=True, help_text=_("The catalog's own options."))
    variety = models.FloatField(
        _("variety"),
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text=_("From 0, the likeliest items, to 1, items that differ from each other."),
    )
    challenger = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("variant B"),
        help_text=_("Another scenario, shown in place of this one to a share of visitors."),
    )
    challenger_share = models.PositiveSmallIntegerField(
        _("share of variant B (%)"), default=50, validators=[MaxValueValidator(100)]
    )

    class Meta:
        ordering = ["catalog", "id"]
        constraints = [models.UniqueConstraint(fields=["catalog", "slug"], name="scenario_once_per_catalog")]

    def __str__(self) -> str:
        return f"{self.title} ({self.catalog})"

    def clean(self) -> None:
        if self.catalog not in catalogs.registered:
            raise ValidationError({"catalog": _("Choose one of: %s.") % ", ".join(catalogs.registered)})
        catalog = catalogs.registered[self.catalog]
        if self.method not in catalog.method_paths:
            raise ValidationError({"method": _("Choose one of: %s.") % ", ".join(catalog.method_paths)})
        if self.challenger and (self.challenger == self or self.challenger.catalog != self.catalog):
            raise ValidationError({"challenger": _("Choose another scenario of the same catalog.")})
        if not isinstance(self.options, dict | None):
            raise ValidationError({"options": _("Give a JSON object.")})
        self.options, self.filters = self.options or {}, checked_filters(catalog, self.filters)
        catalog.check_options(self.options)

    @property
    def built_in(self) -> bool:
        """Pages ask for it by its name."""
        return self.slug in catalogs.registered[self.catalog].scenarios

    @cached_property
    def boost_list(self) -> list["Boost"]:
        return list(self.boosts.all())

    @cached_property
    def pin_list(self) -> list["Pin"]:
        return list(self.pins.all())

    def variant_for(self, visitor: uuid.UUID | None) -> str:
        """Stable for a visitor, and independent between experiments. People we do not follow get variant A."""
        if not self.challenger_id or not visitor:
            return "a"
        digest = hashlib.blake2b(f"{self.pk}:{self.challenger_id}:{visitor}".encode(), digest_size=4).digest()
        return "b" if int.from_bytes(digest) % 100 < self.challenger_share else "a"


class Boost(models.Model):
    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="boosts")
    filters = models.JSONField(_("items that match"), default=dict, help_text=_("Search parameters."))
    factor = models.FloatField(
        _("factor"),
        default=2,
        validators=[MinValueValidator(0.01), MaxValueValidator(100)],
        help_text=_("2 treats them as twice as likely to please, and 0.5 as half."),
    )

    def __str__(self) -> str:
        return f"× {self.factor:g}"

    def clean(self) -> None:
        if catalog := catalogs.registered.get(self.scenario.catalog):
            self.filters = checked_filters(catalog, self.filters)


class Pin(models.Model):
    """An item shown at a fixed position and labelled as promoted, wherever the filters allow it."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="pins")
    key = models.CharField(_("item's id"), max_length=200)
    position = models.PositiveSmallIntegerField(_("position"), default=1, validators=[MinValueValidator(1)])

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["scenario", "key"], name="pin_once_per_scenario")]

    def __str__(self) -> str:
        return self.key

    def clean(self) -> None:
        catalog = catalogs.registered.get(self.scenario.catalog)
        if catalog and not catalog.records().filter(key=self.key).exists():
            raise ValidationError({"key": _("No item has this id.")})


def checked_filters(catalog: catalogs.Catalog, filters: object) -> dict:
    if not isinstance(filters, dict | None):
        raise ValidationError({"filters": _("Give a JSON object.")})
    try:
        catalog.matching(filters or {})
    except ValidationError as error:
        causes = [f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items()]
        raise ValidationError({"filters": causes}) from None
    return filters or {}

from django.db import models
from django.utils.translation import gettext_lazy as _


class Scenario(models.Model):
    """A placement of recommendations, on a page or in a partner's app."""

    catalog = models.CharField(_("catalog"), max_length=20)
    slug = models.SlugField(_("name in the API"))
    title = models.CharField(_("title"), max_length=100)
    method = models.CharField(_("method"), max_length=30, default="blend")
    filters = models.JSONField(_("filters"), default=dict, blank=True, help_text=_("Search parameters."))
    options = models.JSONField(_("options"), default=dict, blank=True, help_text=_("The catalog's own options."))

    class Meta:
        ordering = ["catalog", "id"]
        constraints = [models.UniqueConstraint(fields=["catalog", "slug"], name="scenario_once_per_catalog")]

    def __str__(self) -> str:
        return f"{self.title} ({self.catalog})"

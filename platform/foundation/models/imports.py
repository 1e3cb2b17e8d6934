from django.db import models
from django.utils.translation import gettext_lazy as _


class Source(models.Model):
    """Where some of a catalog's records come from, and how to read what it sends."""

    catalog = models.CharField(_("catalog"), max_length=20)
    name = models.SlugField(_("name"), db_index=False, help_text=_("Its records get ids of the form name:id."))
    options = models.JSONField(_("mapping"), default=dict, blank=True)

    class Meta:
        ordering = ["catalog", "name"]
        constraints = [models.UniqueConstraint(fields=["catalog", "name"], name="source_once_per_catalog")]

    def __str__(self) -> str:
        return f"{self.name} ({self.catalog})"

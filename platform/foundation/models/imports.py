from django.core.validators import URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from foundation.models.jobs import Job

COMPLETE_HELP = _("The file has all of the source's records, so those that it lacks are archived.")


class Source(models.Model):
    """Where some of a catalog's records come from, and how to read what it sends."""

    catalog = models.CharField(_("catalog"), max_length=20)
    name = models.SlugField(_("name"), db_index=False, help_text=_("Its records get ids of the form name:id."))
    options = models.JSONField(_("mapping"), default=dict, blank=True)
    url = models.URLField(
        _("feed address"),
        max_length=1000,
        blank=True,
        validators=[URLValidator(schemes=["http", "https"])],
        help_text=_("Leave it empty for a source whose files you upload."),
    )
    every_hours = models.PositiveSmallIntegerField(
        _("hours between fetches"), null=True, blank=True, help_text=_("Empty means only on demand.")
    )
    complete = models.BooleanField(_("complete"), default=False, help_text=COMPLETE_HELP)

    class Meta:
        verbose_name = _("source")
        ordering = ["catalog", "name"]
        constraints = [models.UniqueConstraint(fields=["catalog", "name"], name="source_once_per_catalog")]

    def __str__(self) -> str:
        return f"{self.name} ({self.catalog})"


class ImportRun(Job):
    """An uploaded or fetched file. It can be checked many times, and is applied once."""

    catalog = models.CharField(_("catalog"), max_length=20)
    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, related_name="runs")
    file_name = models.CharField(_("file"), max_length=255, blank=True, help_text="Empty for a fetched feed.")
    options = models.JSONField(default=dict, blank=True)
    complete = models.BooleanField(_("complete"), default=False, help_text=COMPLETE_HELP)
    dry_run = models.BooleanField(default=True)
    allow_shrink = models.BooleanField(default=False)
    held = models.BooleanField(_("held for review"), default=False)
    findings = models.JSONField(default=dict, blank=True)
    problems_csv = models.TextField(blank=True)

    class Meta:
        verbose_name = _("import")
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.file_name or str(self.source)


class FilePart(models.Model):
    """Web servers and workers share no disk, so a file waits for its import here."""

    run = models.ForeignKey(ImportRun, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of import {self.run_id}"

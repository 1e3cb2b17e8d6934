from django.db import models
from django.utils.translation import gettext_lazy as _


class Job(models.Model):
    """Long work that the operator can follow; `foundation.jobs.run` carries it through its states."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        DECLINED = "declined", _("Not applied")
        FAILED = "failed", _("Failed")

    state = models.CharField(_("state"), max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(_("progress"), default=0)
    message = models.TextField(_("message"), blank=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    started_at = models.DateTimeField(_("started"), null=True, blank=True)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    class Meta:
        abstract = True

    def report(self, progress: float, message: str) -> None:
        self.progress, self.message = progress, message
        self.save(update_fields=["progress", "message"])

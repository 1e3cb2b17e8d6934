from django.db import models
from django.utils.translation import gettext_lazy as _

from foundation.models import Job


class TrainingRun(Job):
    subject = models.CharField(_("subject"), max_length=20)
    metrics = models.JSONField(_("metrics"), default=dict, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Training run {self.pk} ({self.subject})"


class ModelVersion(models.Model):
    subject = models.CharField(_("subject"), max_length=20)
    run = models.ForeignKey(TrainingRun, models.SET_NULL, null=True, related_name="versions")
    live = models.BooleanField(_("live"), default=False)
    complete = models.BooleanField(default=False, help_text="Set once all of its parts and vectors are stored.")
    revision = models.BigIntegerField(help_text="The catalog's revision when training read it.")
    details = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(_("trained"), auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["subject"], condition=models.Q(live=True), name="one_live_version")
        ]

    def __str__(self) -> str:
        return f"{self.subject}-{self.pk}"


class ModelPart(models.Model):
    """Tensors, JSON or LightGBM text. Never a pickle."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="parts")
    name = models.CharField(max_length=100)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "name"], name="part_once_per_version")]

    def __str__(self) -> str:
        return self.name

"""What is kept of served lists once they are pruned. None of it names a visitor."""

from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from recommender.models.scenarios import Scenario


class Outcomes(models.Model):
    day = models.DateField()
    followed = models.PositiveIntegerField(help_text="Lists shown to a known visitor. Only their clicks are recorded.")
    clicked = models.PositiveIntegerField(help_text="Of those, the lists from which an item was opened or saved.")
    enquired = models.PositiveIntegerField(help_text="Of those, the lists that led to an enquiry.")

    class Meta:
        abstract = True


class DailyResult(Outcomes):
    catalog = models.CharField(max_length=20)
    scenario = models.ForeignKey(
        Scenario, models.CASCADE, null=True, related_name="+", help_text="Empty for the whole catalog."
    )
    lists = models.PositiveIntegerField()
    fallbacks = models.PositiveIntegerField()
    coverage = models.FloatField(null=True, help_text="The share of live items that were in some list.")
    median_milliseconds = models.FloatField()
    slow_milliseconds = models.FloatField(help_text="The 95th percentile.")
    final = models.BooleanField(default=False, help_text="The day is not counted again.")

    class Meta:
        indexes = [models.Index(fields=["day"], name="result_by_day")]

    def __str__(self) -> str:
        return f"{self.catalog} on {self.day}"


class Experiment(models.Model):
    """A time in which a scenario kept one variant B and one share."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="experiments")
    challenger = models.ForeignKey(Scenario, models.CASCADE, related_name="+")
    share = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField(db_default=Now())
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = _("A/B test")

    def __str__(self) -> str:
        return f"{self.scenario.slug} / {self.challenger.slug}"


class Tally(Outcomes):
    """A visitor is always in the same bucket, so buckets vary as independent visitors do, and lists do not."""

    BUCKETS = 64

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="tallies")
    variant = models.CharField(max_length=1)
    bucket = models.PositiveSmallIntegerField()

    class Meta:
        verbose_name = _("A/B count")

    def __str__(self) -> str:
        return f"{self.variant} {self.bucket} on {self.day}"

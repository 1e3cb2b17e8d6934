from django.db import models
from django.utils import timezone


class Forecast(models.Model):
    """The coming hours' weather in an area a tenth of a degree across."""

    north = models.SmallIntegerField(help_text="Latitude in tenths of a degree.")
    east = models.SmallIntegerField(help_text="Longitude in tenths of a degree.")
    hours = models.JSONField(default=list, help_text="Pairs of the hour's start, in epoch seconds, and its weather.")
    last_modified = models.CharField(max_length=40, blank=True)
    due_at = models.DateTimeField(default=timezone.now)
    error = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["north", "east"], name="forecast_once_per_area")]

    def __str__(self) -> str:
        return f"Forecast for {self.north / 10}, {self.east / 10}"

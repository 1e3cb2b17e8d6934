from datetime import time

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from recommender.models import VisitorData
from tourism.models.places import Place


class Traveller(VisitorData):
    """What a visitor has told the guide, and what it has recommended to them."""

    class Transport(models.TextChoices):
        WALKING = "walking", _("On foot")
        CYCLING = "cycling", _("By bike")
        TRANSIT = "transit", _("By transit")
        DRIVING = "driving", _("By car")

    visitor = models.UUIDField(unique=True)
    interests = models.JSONField(default=dict, blank=True, help_text="A preference from 0 to 1 by class name.")
    transport = models.CharField(max_length=10, choices=Transport, blank=True)
    surprise = models.FloatField(default=0.5, validators=[MinValueValidator(0), MaxValueValidator(1)])
    occasion = models.CharField(max_length=30, blank=True, help_text="The date and part of the day of the last list.")
    shown = ArrayField(models.BigIntegerField(), default=list, blank=True, help_text="The places of that occasion.")
    recommended = models.JSONField(default=list, blank=True, help_text="Pairs of a place and its earlier occasions.")
    led = models.BigIntegerField(null=True, blank=True, help_text="The first place of the occasion before.")
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return str(self.visitor)


class OptIn(VisitorData):
    """A visitor's wish for suggestions that they did not ask for one by one."""

    QUIET_FROM, QUIET_UNTIL, DAILY_CAP = time(21, 30), time(9), 3

    visitor = models.UUIDField(unique=True)
    subscription = models.JSONField(null=True, blank=True, help_text="See `foundation.push`.")
    quiet_from = models.TimeField(default=QUIET_FROM, help_text="In the time zone where the visitor is.")
    quiet_until = models.TimeField(default=QUIET_UNTIL)
    daily_cap = models.PositiveSmallIntegerField(default=DAILY_CAP)
    latitude = models.FloatField(null=True, blank=True)
    longitude = models.FloatField(null=True, blank=True)
    located_at = models.DateTimeField(null=True, blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return str(self.visitor)

    def is_quiet_at(self, local: time) -> bool:
        if self.quiet_from <= self.quiet_until:
            return self.quiet_from <= local < self.quiet_until
        return local >= self.quiet_from or local < self.quiet_until


class Suggestion(VisitorData):
    class Trigger(models.TextChoices):
        NEARBY = "nearby"
        MEALTIME = "mealtime"
        WEATHER = "weather"

    place = models.ForeignKey(Place, models.CASCADE, related_name="+")
    trigger = models.CharField(max_length=10, choices=Trigger)
    occasion = models.CharField(max_length=40, help_text="Such as one day's lunch, which gets one suggestion.")
    title = models.CharField(max_length=400)
    reason = models.CharField(max_length=300)
    served_list = models.UUIDField()
    time = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["visitor", "place"], name="place_suggested_once"),
            models.UniqueConstraint(fields=["visitor", "occasion"], name="one_suggestion_an_occasion"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"{self.place.get_absolute_url()}?list={self.served_list}"

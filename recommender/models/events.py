from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import BrinIndex
from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _


class VisitorData(models.Model):
    """A row about one anonymous visitor. Every subclass is exported and erased with the visitor."""

    visitor = models.UUIDField(db_index=True)

    class Meta:
        abstract = True


class Event(VisitorData):
    class Type(models.TextChoices):
        VIEW = "view", _("Viewed")
        SAVE = "save", _("Saved")
        ENQUIRY = "enquiry", _("Enquired")
        VISIT = "visit", _("Visited")
        DISMISS = "dismiss", _("Not interested")

    visitor = models.UUIDField()
    catalog = models.CharField(max_length=20)
    item = models.BigIntegerField(help_text="The primary key of the catalog's record.")
    type = models.CharField(max_length=10, choices=Type, default=Type.VIEW)
    time = models.DateTimeField()
    stored_at = models.DateTimeField(db_default=Now(), help_text="Retention counts from here.")
    context = models.JSONField(
        null=True, blank=True, help_text="Any of device, browser, referrer, country, region and weather."
    )
    served_list = models.UUIDField(null=True, blank=True, help_text="The list that led to this event.")
    fingerprint = models.UUIDField(
        null=True, blank=True, help_text="Made from the sender's own event id, so that a resent event is kept once."
    )

    class Meta:
        indexes = [
            models.Index(fields=["visitor", "catalog", "time"], name="event_history"),
            BrinIndex(fields=["stored_at"], name="event_by_age"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["fingerprint"], condition=models.Q(fingerprint__isnull=False), name="event_sent_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.type} of {self.catalog} {self.item}"


class ViewCount(models.Model):
    """Views by people who have not agreed to be followed."""

    pk = models.CompositePrimaryKey("catalog", "day", "item")
    catalog = models.CharField(max_length=20)
    day = models.DateField()
    item = models.BigIntegerField()
    count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.count} views of {self.catalog} {self.item}"


class ServedList(models.Model):
    """One row a list. Ids start with the time, so the primary key is also the index by age."""

    id = models.UUIDField(primary_key=True)
    time = models.DateTimeField(db_default=Now())
    visitor = models.UUIDField(null=True, blank=True)
    partner = models.ForeignKey(
        "foundation.Partner", models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    scenario = models.ForeignKey(
        "Scenario", models.DO_NOTHING, db_constraint=False, db_index=False, related_name="served_lists"
    )
    variant = models.CharField(max_length=1, default="a")
    model_version = models.BigIntegerField(null=True, blank=True, help_text="Empty for a fallback list.")
    items = ArrayField(models.BigIntegerField(), help_text="In the order shown.")
    previous = models.UUIDField(null=True, blank=True, help_text="The list that this one is a further page of.")
    milliseconds = models.FloatField()

    class Meta:
        # Without it, each erasure of a visitor reads a week of lists.
        indexes = [models.Index(fields=["visitor"], condition=models.Q(visitor__isnull=False), name="list_by_visitor")]

    def __str__(self) -> str:
        return str(self.id)

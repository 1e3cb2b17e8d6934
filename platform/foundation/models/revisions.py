from django.db import models


class Revision(models.Model):
    """A counter that triggers raise on every write to the tables it watches; see `foundation.revisions`."""

    name = models.CharField(max_length=20, primary_key=True)
    number = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.name} {self.number}"


class Change(models.Model):
    """The revision at which a record was last written or deleted."""

    pk = models.CompositePrimaryKey("catalog", "record")
    catalog = models.CharField(max_length=20)
    record = models.BigIntegerField()
    revision = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["catalog", "revision"], name="change_by_revision")]

    def __str__(self) -> str:
        return f"{self.catalog} {self.record} at {self.revision}"

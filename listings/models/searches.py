import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class SavedSearch(models.Model):
    """A search that a visitor keeps, and where to send its news. Whoever knows the id may see and delete it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.CharField(_("title"), max_length=200)
    query = models.TextField(_("search parameters"))
    email = models.EmailField(_("e-mail"), blank=True)
    asked_at = models.DateTimeField(_("confirmation sent"), null=True, blank=True)
    confirmed_at = models.DateTimeField(_("confirmed"), null=True, blank=True)
    subscription = models.JSONField(null=True, blank=True)
    # Writers of listings take turns, so these ids rise in the order of their commits and none is skipped.
    last_listing = models.BigIntegerField()
    last_price_change = models.BigIntegerField()
    created_at = models.DateTimeField(_("saved"), auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = _("saved searches")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("listings:saved_search", args=[self.pk])

    @property
    def results_url(self) -> str:
        return f"{reverse('listings:search')}?{self.query}"

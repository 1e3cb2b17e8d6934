from django.db import models
from django.utils.translation import gettext_lazy as _

from listings.models.homes import Listing


class Enquiry(models.Model):
    """A visitor's message. It is stored before it is mailed, and carries no visitor id."""

    listing = models.ForeignKey(Listing, models.SET_NULL, null=True, blank=True, related_name="enquiries")
    subject = models.CharField(_("subject"), max_length=400)
    name = models.CharField(_("name"), max_length=100)
    email = models.EmailField(_("e-mail"))
    phone = models.CharField(_("phone"), max_length=40, blank=True)
    message = models.TextField(_("message"), max_length=5000)
    agent_email = models.EmailField(_("agent"), blank=True, help_text=_("Empty: the site's contact address."))
    created_at = models.DateTimeField(_("received"), auto_now_add=True)
    mailed_at = models.DateTimeField(_("mailed"), null=True, blank=True)
    error = models.TextField(_("why it is not mailed yet"), blank=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = _("enquiry")
        verbose_name_plural = _("enquiries")
        indexes = [models.Index(fields=["id"], condition=models.Q(mailed_at=None), name="enquiry_to_mail")]

    def __str__(self) -> str:
        return f"{self.name}: {self.subject}"

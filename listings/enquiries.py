"""An enquiry is stored first. Mailing it is retried and swept up, so no outage of broker or mail server loses one."""

import smtplib

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from foundation.site import identity
from listings.models import Enquiry


def mail_problem() -> str:
    """Why enquiries may be waiting, for the admin to flag. Empty when mail is set up."""
    if not settings.EMAIL_CONFIGURED:
        return _("No mail server is set up (EMAIL_URL), so enquiries wait here until there is one.")
    if not identity().contact_email:
        return _("The site identity has no contact address, so enquiries without an agent wait here.")
    return ""


def mail_waiting() -> None:
    """Mail every enquiry that is not mailed yet. Raises OSError while the mail server cannot be reached."""
    if not settings.EMAIL_CONFIGURED:
        return
    waiting = Enquiry.objects.filter(mailed_at=None).order_by("id")
    for pk in list(waiting.values_list("pk", flat=True)):
        try:
            with transaction.atomic():
                # The lock keeps two workers from mailing the same one.
                if enquiry := waiting.filter(pk=pk).select_for_update(skip_locked=True).first():
                    enquiry.error = mail(enquiry)
                    enquiry.mailed_at = None if enquiry.error else timezone.now()
                    enquiry.save(update_fields=["error", "mailed_at"])
        except OSError as error:
            waiting.filter(pk=pk).update(error=f"{type(error).__name__}: {error}")
            raise


def mail(enquiry: Enquiry) -> str:
    """To the agent, or failing that to the site's own address. Returns why neither took it."""
    body = render_to_string("listings/mail/enquiry.txt", {"enquiry": enquiry, "site_url": settings.SITE_URL})
    subject = " ".join((_("Enquiry: %s") % enquiry.subject).split())
    refusal = _("There is no agent, and the site identity has no contact address.")
    for address in filter(None, [enquiry.agent_email, identity().contact_email]):
        try:
            EmailMessage(subject, body, to=[address], reply_to=[enquiry.email]).send()
        except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as error:
            refusal = f"{address}: {error}"
        else:
            return ""
    return refusal

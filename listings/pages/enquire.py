import re
from datetime import timedelta

from django import forms
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from foundation import jobs
from foundation.spam import GuardedForm
from foundation.views import same_origin
from listings import tasks
from listings.models import Enquiry, Listing
from recommender.models import Event
from recommender.pages.events import note, served_list_of

MOST_LINKS = 2
SALT = "enquiry"


class EnquiryForm(GuardedForm):
    about = forms.CharField(widget=forms.HiddenInput)
    name = forms.CharField(label=_("Your name"), max_length=100, widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(label=_("E-mail"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
    phone = forms.CharField(
        label=_("Phone (optional)"), max_length=40, required=False, widget=forms.TelInput({"autocomplete": "tel"})
    )
    message = forms.CharField(label=_("Message"), max_length=5000, widget=forms.Textarea({"rows": 3}))

    @classmethod
    def blank(cls, subject: str, listing: Listing | None = None, message: str = "") -> "EnquiryForm":
        """What it is about is signed, so a robot must at least have fetched the page."""
        about = signing.dumps([listing.pk if listing else None, subject[:400]], salt=SALT)
        return cls(initial={"about": about, "message": message}, auto_id="enquiry-%s")

    def clean_about(self) -> list:
        try:
            return signing.loads(self.cleaned_data["about"], salt=SALT)
        except signing.BadSignature:
            raise forms.ValidationError(_("Copy your message, and load the page again.")) from None

    def clean_message(self) -> str:
        if len(re.findall(r"https?://", self.cleaned_data["message"], re.I)) > MOST_LINKS:
            raise forms.ValidationError(_("Please include %d links at most.") % MOST_LINKS)
        return self.cleaned_data["message"]

    def save(self) -> Enquiry:
        """Sending the same message twice in a day, by a double click or a reload, stores it once."""
        pk, subject = self.cleaned_data["about"]
        listing = Listing.objects.filter(pk=pk).first()
        values = {name: self.cleaned_data[name] for name in ("name", "email", "phone", "message")}
        values |= {"subject": subject, "listing": listing}
        with jobs.turn(f"enquiry from {values['email']}"):
            earlier = Enquiry.objects.filter(created_at__gt=timezone.now() - timedelta(days=1), **values).first()
            return earlier or Enquiry.objects.create(agent_email=listing.agent_email if listing else "", **values)


@require_POST
@same_origin
def enquire(request: HttpRequest) -> HttpResponse:
    form, enquiry = EnquiryForm(request, auto_id="enquiry-%s"), None
    if form.is_valid():
        enquiry = form.save()
        tasks.queue(tasks.mail_enquiries)
        if enquiry.listing:
            note(request, enquiry.listing, Event.Type.ENQUIRY)
    template = "listings/enquiry_form.html" if "HX-Request" in request.headers else "listings/enquiry.html"
    return render(request, template, {"form": form, "enquiry": enquiry, "served_list": served_list_of(request)})

import uuid
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from foundation import push
from foundation.spam import GuardedForm, over_limit
from foundation.views import same_origin
from listings import alerts, tasks
from listings.models import SavedSearch
from listings.pages.search import HomeSearch
from recommender.consent import cookie_options
from recommender.pages.sections import SAVED_PAGE_PARTS
from recommender.pages.subscriptions import SubscriptionField

COOKIE = "searches"
MOST = 20
LONGEST_TITLE = 200
CONFIRMATIONS_AN_HOUR = 5


class AlertForm(GuardedForm):
    email = forms.EmailField(
        label=_("E-mail (optional)"),
        help_text=_("We send a link to confirm first, and every alert has a link to stop."),
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    subscription = SubscriptionField()

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if not settings.EMAIL_CONFIGURED:
            del self.fields["email"]

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        if email and over_limit("confirmation", email.lower(), CONFIRMATIONS_AN_HOUR):
            raise forms.ValidationError(_("This address has had several mails from us. Please try again in an hour."))
        return email


def kept_by(request: HttpRequest) -> list[SavedSearch]:
    ids = request.get_signed_cookie(COOKIE, default="")
    return list(SavedSearch.objects.filter(pk__in=ids.split("."))) if ids else []


def title_of(search: HomeSearch) -> str:
    title = ", ".join([search.heading(), *(label for label, _url in search.chosen())])
    # Not Truncator, which leaves combining marks out of its count, while the column counts them.
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1]}…"


@same_origin
def save(request: HttpRequest) -> HttpResponse:
    search = HomeSearch(request.GET)
    if search.errors:
        return redirect(search.url())
    title = title_of(search)
    form = AlertForm(request) if request.method == "POST" else AlertForm()
    # A site with one kind of offer leaves it out of its addresses, and may have others by the time of an alert.
    query, kept = search.changed(sort=None, offer=search.offer).urlencode(safe=","), kept_by(request)
    others = [other for other in kept if other.query != query]
    if form.is_bound and len(others) >= MOST:
        form.add_error(None, _("You have saved %d searches, which is the most. Delete one first.") % MOST)
    if not form.is_valid():
        context = {"form": form, "title": title, "search": search, "push_key": push.public_key()}
        return render(request, "listings/save_search.html", context)

    SavedSearch.objects.filter(pk__in=[other.pk for other in kept if other.query == query]).delete()
    subscription = form.cleaned_data["subscription"]
    email = "" if subscription else form.cleaned_data.get("email", "")
    saved = SavedSearch.objects.create(
        title=title, query=query, email=email, subscription=subscription, **alerts.latest()
    )
    if email:
        tasks.queue(tasks.ask_to_confirm)
    messages.success(
        request, _("Saved. Open the link in our mail to start the alerts.") if email else _("Search saved.")
    )
    response = redirect("saved")
    response.set_signed_cookie(COOKIE, ".".join(each.pk.hex for each in [saved, *others]), **cookie_options())
    return response


@same_origin
def show(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    """Confirming takes a press of a button, since mail scanners open every link."""
    search = get_object_or_404(SavedSearch, pk=pk)
    signed = constant_time_compare(request.GET.get("confirm", ""), alerts.confirmations.signature(str(pk)))
    can_confirm = signed and search.email and not search.confirmed_at
    if request.method == "POST" and can_confirm:
        SavedSearch.objects.filter(pk=pk).update(confirmed_at=timezone.now())
        return redirect(search)
    return render(request, "listings/saved_search.html", {"search": search, "can_confirm": can_confirm})


@same_origin
def delete(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    """Also takes the one-click request of a mail program, and a notification's button."""
    if request.method != "POST":
        return redirect("listings:saved_search", pk)
    SavedSearch.objects.filter(pk=pk).delete()
    if "page" not in request.POST:
        return HttpResponse(_("The search is deleted, and its alerts have stopped."), "text/plain; charset=utf-8")
    messages.success(request, _("The search is deleted, and its alerts have stopped."))
    return redirect("saved")


def listed(request: HttpRequest) -> str:
    searches = kept_by(request)
    return render_to_string("listings/saved_searches.html", {"searches": searches}) if searches else ""


SAVED_PAGE_PARTS.append(listed)

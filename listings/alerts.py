"""Tell people of new listings and price drops in their saved searches. What cannot be sent waits for the next round."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.db.models import Max, Q
from django.http import QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from foundation import jobs, push
from foundation.site import identity
from listings.models import Listing, PriceChange, SavedSearch
from listings.search import ListingFilter

logger = logging.getLogger(__name__)
LISTINGS_IN_A_MAIL = 10
TIME_TO_CONFIRM = timedelta(days=3)
# The browser that saved a search knows its id, so confirming takes a signature that only the mail holds.
confirmations = signing.Signer(salt="saved search")


def latest() -> dict[str, int]:
    highest = Max("id", default=0)
    return Listing.objects.aggregate(last_listing=highest) | PriceChange.objects.aggregate(last_price_change=highest)


def news(search: SavedSearch, now: dict[str, int]) -> tuple[list[int], dict[int, Any]]:
    """The ids of matching listings that are newly on offer, and the earlier price of each that is now cheaper."""
    changes = PriceChange.objects.filter(id__gt=search.last_price_change, id__lte=now["last_price_change"])
    # Newest first, so each listing is left with the price that it had when this search last looked.
    earlier = dict(changes.order_by("-id").values_list("listing", "before"))
    added = Q(id__gt=search.last_listing, id__lte=now["last_listing"])
    matching = ListingFilter(QueryDict(search.query)).qs.filter(added | Q(id__in=changes.values("listing")))
    new, cheaper = [], {}
    for pk, price in matching.filter(id__lte=now["last_listing"]).order_by("-id").values_list("id", "price"):
        if pk > search.last_listing or earlier.get(pk) is None:
            new.append(pk)
        elif price and price < earlier[pk]:
            cheaper[pk] = earlier[pk]
    return new, cheaper


def send_news() -> None:
    with jobs.turn("alerts", wait=False) as ours:
        if not ours:
            return
        now = latest()
        reachable = Q(subscription__isnull=False)
        if settings.EMAIL_CONFIGURED:
            reachable |= Q(confirmed_at__isnull=False)
        for search in SavedSearch.objects.filter(reachable).exclude(**now):
            new, cheaper = news(search, now)
            if not (new or cheaper) or tell(search, new, cheaper):
                SavedSearch.objects.filter(pk=search.pk).update(**now)


def tell(search: SavedSearch, new: list[int], cheaper: dict[int, Any]) -> bool:
    counts = [
        ngettext("%d new listing", "%d new listings", len(new)) % len(new) if new else "",
        ngettext("%d price drop", "%d price drops", len(cheaper)) % len(cheaper) if cheaper else "",
    ]
    summary = ", ".join(filter(None, counts))
    first_drops = list(cheaper)[: max(LISTINGS_IN_A_MAIL - len(new), LISTINGS_IN_A_MAIL // 2)]
    ids = (first_drops + new)[:LISTINGS_IN_A_MAIL]
    listings = list(Listing.objects.live().filter(id__in=ids).order_by("-id"))
    stop_url = settings.SITE_URL + reverse("listings:delete_search", args=[search.pk])
    if search.subscription:
        path = listings[0].get_absolute_url() if len(listings) == 1 else search.results_url
        outcome = push.send(
            search.subscription, push.Message(summary, search.title, path[:2000], str(search.pk), stop_url)
        )
        if outcome is push.Outcome.GONE:
            SavedSearch.objects.filter(pk=search.pk).update(subscription=None)
        return outcome is push.Outcome.SENT
    headers = {"List-Unsubscribe": f"<{stop_url}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    lines = [(listing, cheaper.get(listing.pk)) for listing in listings]
    return mail(search, f"{summary}: {search.title}", "news", {"lines": lines}, headers)


def ask_to_confirm() -> None:
    """The mail holds nothing that the sender chose, so it is of no use for writing to strangers."""
    if not settings.EMAIL_CONFIGURED:
        return
    with jobs.turn("confirmations"):
        for search in SavedSearch.objects.filter(asked_at=None).exclude(email=""):
            subject = _("Confirm your alerts from %s") % identity()
            if mail(search, subject, "confirm", {"signature": confirmations.signature(str(search.pk))}):
                SavedSearch.objects.filter(pk=search.pk).update(asked_at=timezone.now())


def mail(search: SavedSearch, subject: str, template: str, context: dict[str, Any], headers: Any = None) -> bool:
    context = context | {"search": search, "site_url": settings.SITE_URL, "identity": identity()}
    body = render_to_string(f"listings/mail/{template}.txt", context)
    try:
        EmailMessage(" ".join(subject.split()), body, to=[search.email], headers=headers).send()
    except (OSError, ValueError) as error:
        # The error's own text may hold the address.
        logger.warning("An alert was not mailed: %s", type(error).__name__)
        return False
    return True


def prune() -> None:
    now = timezone.now()
    SavedSearch.objects.filter(confirmed_at=None, created_at__lt=now - TIME_TO_CONFIRM).exclude(email="").update(
        email=""
    )
    SavedSearch.objects.filter(created_at__lt=now - timedelta(days=settings.RETENTION_DAYS)).delete()

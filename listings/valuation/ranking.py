"""Keeps an estimate for every live listing, so that a search can sort by value."""

from django.db.models import Case, Exists, F, FloatField, OuterRef, When
from django.db.models.functions import Cast

from foundation import jobs, revisions
from foundation.models import Change
from listings.models import Listing, ListingEstimate
from listings.valuation.estimates import Answer, Question, answers
from listings.valuation.markets import SUBJECT
from recommender import versions

BATCH = 2000
# Further from its estimate than this, a price is a token, a typo or a share of a home, and no bargain.
BELIEVABLE_RATIO = 2.5

share_of_estimate = Case(
    When(price__gt=F("estimate__price") / BELIEVABLE_RATIO, then=Cast("price", FloatField()) / F("estimate__price"))
)
BEST_VALUE = [share_of_estimate.asc(nulls_last=True), "id"]


def refresh(*, wait: bool = True) -> None:
    """Value the listings that are new, or changed, or were valued by another model."""
    with jobs.turn("listing estimates", wait=wait) as ours:
        if not ours or not (version := versions.live(SUBJECT)):
            return
        revision = revisions.current("listings")
        changed = Change.objects.filter(catalog="listings", record=OuterRef("pk"), revision__gt=OuterRef("revision"))
        fresh = ListingEstimate.objects.filter(~Exists(changed), listing=OuterRef("pk"), version=version.pk)
        ids = list(Listing.objects.live().filter(~Exists(fresh)).values_list("id", flat=True))
        for start in range(0, len(ids), BATCH):
            store(list(Listing.objects.filter(id__in=ids[start : start + BATCH]).defer("words")), version.pk, revision)


def store(listings: list[Listing], version: int, revision: int) -> None:
    rows = [ListingEstimate(listing=listing, version=version, revision=revision) for listing in listings]
    for row, answer in zip(rows, answers([Question.about(listing) for listing in listings]), strict=True):
        if isinstance(answer, Answer):
            row.price, row.low, row.high = answer.estimate.price, answer.estimate.low, answer.estimate.high
    fields = ["price", "low", "high", "version", "revision"]
    ListingEstimate.objects.bulk_create(rows, update_conflicts=True, unique_fields=["listing"], update_fields=fields)

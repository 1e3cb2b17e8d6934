"""A visitor's own pages: consent, saved things, and their history."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from foundation.views import go_back, same_origin
from recommender import consent, visitors
from recommender.models import Event
from recommender.pages import marks
from recommender.pages.events import note, served_list_of
from recommender.pages.sections import SAVED_PAGE_PARTS, SECTIONS
from recommender.pages.strips import Strips

EVENT_TYPES = {marks.SAVED: Event.Type.SAVE, marks.DISMISSED: Event.Type.DISMISS}
EVENTS_SHOWN = 100


@require_POST
@same_origin
def answer_prompt(request: HttpRequest) -> HttpResponse:
    response = HttpResponse() if "HX-Request" in request.headers else go_back(request)
    if request.POST.get("answer") == "yes":
        consent.agree(request, response)
        return response
    # Without the cookie, nobody could ask for these rows to be erased later.
    if visitor := consent.remembered_visitor(request):
        visitors.erase(visitor)
    consent.refuse(response)
    return response


@require_POST
@same_origin
def mark(request: HttpRequest, catalog: str, pk: int) -> HttpResponse:
    """Save a record or set it aside, or undo either. A record is never both."""
    if catalog not in SECTIONS:
        raise Http404
    record = get_object_or_404(SECTIONS[catalog].live(), pk=pk)
    added = request.POST.get("mark")
    if (added or request.POST.get("unmark")) not in EVENT_TYPES:
        return HttpResponseBadRequest("Give mark or unmark, as saved or dismissed.")
    if visitor := consent.remembered_visitor(request):
        Event.objects.filter(visitor=visitor, catalog=catalog, item=pk, type__in=EVENT_TYPES.values()).delete()

    lists = {name: [other for other in marks.marked(request, name, catalog) if other != pk] for name in EVENT_TYPES}
    full = added == marks.SAVED and len(lists[marks.SAVED]) >= marks.MOST
    if full:
        lists[marks.SAVED] = [kept.pk for kept in SECTIONS[catalog].in_order(lists[marks.SAVED])]
        full = len(lists[marks.SAVED]) >= marks.MOST
    if added and not full:
        lists[added].insert(0, pk)
        note(request, record, EVENT_TYPES[added])
    refusal = _("You have saved %d, which is the most. Remove one first.") % marks.MOST

    response: HttpResponse
    if "HX-Request" in request.headers:
        state = marks.buttons(request, record, served_list_of(request)) | {name: pk in lists[name] for name in lists}
        response = render(request, "components/marks.html", state | {"dismissible": "dismissible" in request.POST})
        if full:
            trigger_client_event(response, "say", {"value": refusal})
    else:
        response = go_back(request)
        if full:
            messages.warning(request, refusal)
    for name, ids in lists.items():
        marks.keep(response, name, catalog, ids)
    return response


def saved(request: HttpRequest) -> HttpResponse:
    strips = Strips(request)
    shelves = {
        name: [
            (section, records)
            for catalog, section in SECTIONS.items()
            if (records := section.in_order(marks.marked(request, name, catalog)))
        ]
        for name in EVENT_TYPES
    }
    for catalog in SECTIONS:
        strips.shown[catalog].update(marks.marked(request, marks.SAVED, catalog))
    return render(
        request,
        "visitors/saved.html",
        {
            "shelves": shelves,
            "parts": [part(request) for part in SAVED_PAGE_PARTS],
            "strips": [strips.recently_viewed(catalog) for catalog in SECTIONS],
        },
    )


def history(request: HttpRequest) -> HttpResponse:
    visitor = consent.remembered_visitor(request)
    events = Event.objects.filter(visitor=visitor) if visitor else Event.objects.none()
    newest = list(events.order_by("-time")[:EVENTS_SHOWN])
    records = {
        (catalog, record.pk): record
        for catalog, section in SECTIONS.items()
        for record in section.in_order({event.item for event in newest if event.catalog == catalog})
    }
    return render(
        request,
        "visitors/history.html",
        {
            "hide_consent_prompt": True,
            "remembered": visitor is not None,
            "personalised": consent.visitor_of(request) is not None,
            "objects": consent.objects_to_tracking(request),
            "retention_days": settings.RETENTION_DAYS,
            "count": events.count(),
            "events": [(event, records.get((event.catalog, event.item))) for event in newest],
        },
    )


def download_history(request: HttpRequest) -> HttpResponse:
    visitor = consent.remembered_visitor(request)
    headers = {"Content-Disposition": 'attachment; filename="history.json"', "Cache-Control": "no-store"}
    return JsonResponse(visitors.export(visitor) if visitor else {}, headers=headers, json_dumps_params={"indent": 1})


@require_POST
@same_origin
def erase_history(request: HttpRequest) -> HttpResponse:
    response = redirect("history")
    if visitor := consent.remembered_visitor(request):
        visitors.erase(visitor)
        # The next click starts under a new id, which nothing ties to the old one.
        response.delete_cookie(consent.COOKIE)
        consent.agree(request, response, afresh=True)
    for catalog in SECTIONS:
        for name in EVENT_TYPES:
            marks.keep(response, name, catalog, [])
    messages.success(request, _("Your history is erased."))
    return response

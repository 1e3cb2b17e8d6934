"""Turn suggestions on and off, and give the open guide the one that is due."""

from django.core import signing
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseForbidden
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from foundation.views import go_back, same_origin
from recommender import consent
from recommender.pages.subscriptions import SubscriptionField
from tourism import suggestions
from tourism.models import OptIn
from tourism.pages.guide_forms import PositionForm


@require_POST
@same_origin
def start(request: HttpRequest) -> HttpResponse:
    if not (visitor := consent.visitor_of(request)):
        return HttpResponseForbidden("Suggestions need personalisation to be on.")
    try:
        subscription = SubscriptionField().clean(request.POST.get("subscription"))
    except ValidationError as error:
        return HttpResponseBadRequest(" ".join(error.messages))
    OptIn.objects.update_or_create(visitor=visitor, defaults={"subscription": subscription})
    if position := PositionForm(request.POST).position():
        suggestions.locate(visitor, *position)
    return go_back(request)


@require_POST
@same_origin
def nearby(request: HttpRequest) -> HttpResponse:
    """The open page reports where the visitor is, and gets a suggestion to show or nothing."""
    visitor, position = consent.visitor_of(request), PositionForm(request.POST).position()
    if not position:
        return HttpResponseBadRequest("Give a latitude and a longitude.")
    if visitor and suggestions.locate(visitor, *position) and (made := suggestions.suggest(visitor, present=True)):
        return render(request, "tourism/suggestion.html", {"suggestion": made})
    return HttpResponse(status=204)


@require_POST
@same_origin
def stop(request: HttpRequest) -> HttpResponse:
    if visitor := consent.remembered_visitor(request):
        OptIn.objects.filter(visitor=visitor).delete()
    return go_back(request)


@require_POST
@csrf_exempt
def stop_by_token(request: HttpRequest, token: str) -> HttpResponse:
    """For the button on a notification, which has no page behind it."""
    try:
        OptIn.objects.filter(pk=suggestions.stop_tokens.unsign(token)).delete()
    except signing.BadSignature:
        raise Http404 from None
    return HttpResponse(status=204)

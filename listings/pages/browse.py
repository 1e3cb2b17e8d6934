from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from listings.models import Listing
from listings.search import ListingFilter


def search(request: HttpRequest) -> HttpResponse:
    return render(request, "records.html", {"records": ListingFilter(request.GET).qs[:24]})


def detail(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "records.html", {"records": [get_object_or_404(Listing.objects.live(), key=key)]})
